"""This module closes a part of a sphere with flat faces, from its open edges to the axis."""

from dataclasses import replace

import numpy as np

from ..arrays import Array, Floats, Ints, as_float32, gather, normalised, starts_of, with_zeros
from ..measures import area_vectors
from ..surface import Change, Loops, Surface, remapped
from ..topology import edge_keys, find_edges, open_sides
from .shell import ready_for_flat_faces


def closed_to_axis(wall: Surface, levels: Ints, heights: Floats) -> Surface:
    """Join each open edge to the axis, by a triangle along a parallel and a quad along a meridian.

    `levels` has the number of each vertex's parallel, and `heights` the z of each of those.
    """
    starts, ends, faces = open_sides(wall)
    if not len(starts):
        return wall
    a, b, count = wall.corner_verts[starts], wall.corner_verts[ends], len(wall.positions)
    positions, is_level = wall.positions.copy(), levels[a] == levels[b]
    for each in a[is_level], b[is_level]:  # Relief must not tilt a level face.
        positions[each, 2] = heights[levels[each]]
    is_pole = ~positions[a, :2].any(axis=1)
    used, originals = np.unique(levels[a[~is_pole]], return_index=True)
    on_axis = np.empty(len(heights), np.int32)
    on_axis[used], on_axis[levels[a[is_pole]]] = count + np.arange(len(used)), a[is_pole]
    added = np.zeros((len(used), 3), positions.dtype)
    added[:, 2] = heights[used]

    quads = np.stack([b, a, on_axis[levels[a]], on_axis[levels[b]]], axis=1)
    is_kept = quads != np.roll(quads, -1, axis=1)
    verts, face_starts = quads[is_kept], starts_of(is_kept.sum(axis=1))
    following = verts[Loops(face_starts).following]
    rim = wall.corner_edges[starts]
    is_new = ~np.isin(keys := edge_keys(verts, following), rim_keys := edge_keys(a, b))
    edges, numbers = find_edges(verts[is_new], following[is_new])
    corner_edges, order = np.empty(len(verts), np.int32), np.argsort(rim_keys)
    corner_edges[is_new] = len(wall.edges) + numbers
    corner_edges[~is_new] = rim[order[np.searchsorted(rim_keys, keys[~is_new], sorter=order)]]
    positions = np.concatenate([positions, added])
    flats = Surface(positions, verts, face_starts, edges, corner_edges)

    wall = ready_for_flat_faces(wall)
    corners, sources = np.stack([ends, starts, starts, ends], axis=1)[is_kept], a[~is_pole][originals]
    own: dict[str, Array] = {"corner_verts": verts, "corner_edges": corner_edges, "edges": edges}
    own |= {"face_starts": wall.face_starts[-1] + face_starts[1:], "flat_faces": np.ones(len(a), bool)}
    if wall.corner_normals is not None:
        own["corner_normals"] = np.repeat(
            as_float32(normalised(area_vectors(flats))), flats.face_sizes, axis=0
        )
    if wall.tangents is not None:
        own["tangents"] = np.repeat(
            as_float32(normalised(positions[b] - positions[a])), flats.face_sizes, axis=0
        )
    inherited: dict[str, Change] = {
        "POINT": lambda data: np.concatenate([data, data[sources]]),
        "CORNER": lambda data: np.concatenate([data, gather(data, corners)]),
        "FACE": lambda data: np.concatenate([data, data[faces]]),
        "EDGE": lambda data: with_zeros(data, len(data) + len(edges)),
    }
    joined = {name: np.concatenate([getattr(wall, name), more]) for name, more in own.items()}
    return remapped(
        wall, inherited, positions=positions, hints=replace(wall.hints, columns=0, rim=None), **joined
    )
