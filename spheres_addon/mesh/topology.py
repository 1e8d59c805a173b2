"""This module finds edges, and keeps them right through local changes without searching the whole mesh."""

from dataclasses import replace
from functools import partial

import numpy as np

from .arrays import (
    Bools,
    Floats,
    Ints,
    blocks,
    distinct,
    empty_points,
    gather,
    lengths,
    select,
    starts_of,
    with_zeros,
)
from .surface import Loops, Surface, attributes_of, even_starts, remapped, with_attributes


def edge_keys(ends: Ints, other_ends: Ints) -> Ints:
    return np.minimum(ends, other_ends).astype(np.int64) << 32 | np.maximum(ends, other_ends)


def _edges_of(keys: Ints) -> Ints:
    return np.stack([keys >> 32, keys & 0xFFFFFFFF], axis=1).astype(np.int32)


def find_edges(ends: Ints, other_ends: Ints) -> tuple[Ints, Ints]:
    """Return the distinct edges among pairs of vertices, and the index of each pair's edge."""
    keys, which = np.unique(edge_keys(ends, other_ends), return_inverse=True)
    return _edges_of(keys), which.astype(np.int32)


def from_faces(positions: Floats, faces: Ints) -> Surface:
    """Return a surface from rows of vertex indices, for shapes that do not know their edges."""
    corner_verts = faces.astype(np.int32).ravel()
    edges, corner_edges = find_edges(corner_verts, np.roll(faces, -1, axis=1).ravel())
    return Surface(positions, corner_verts, even_starts(*faces.shape), edges, corner_edges)


def with_points(positions: Floats, added: Floats) -> Floats:
    return np.concatenate([positions, added], out=empty_points(len(positions) + len(added)))


def rejoin(edges: Ints, released: Ints, ends: Ints, other_ends: Ints) -> tuple[Ints, Ints]:
    """Replace the `released` edges by these pairs of vertices. Return all edges, and each pair's edge.

    An edge that is still wanted keeps its index; new ones fill the gaps, then go at the end.
    """
    released = distinct(released)
    old_keys = edge_keys(edges[released, 0], edges[released, 1])
    keys, which = np.unique(edge_keys(ends, other_ends), return_inverse=True)
    matches = np.minimum(np.searchsorted(keys, old_keys), len(keys) - 1)
    kept = keys[matches] == old_keys
    indices = np.full(len(keys), -1, np.int32)
    indices[matches[kept]] = released[kept]
    new = indices < 0
    growth = len(keys) - len(released)
    indices[new] = np.concatenate([released[~kept], len(edges) + np.arange(growth)])
    edges = np.concatenate([edges, np.empty((growth, 2), np.int32)])
    edges[indices[new]] = _edges_of(keys[new])
    return edges, indices[which]


def divide_faces(surface: Surface, points: Floats, parents: Ints, sizes: Ints, verts: Ints) -> Surface:
    """Replace faces that have no UVs yet by pieces, which go last and inherit their parent's data.

    The pieces have `sizes` corners each, at `verts`, where `points` are numbered after the old vertices.
    """
    old, pieces = Loops(surface.face_starts, distinct(parents)), Loops(starts_of(sizes))
    edges, piece_edges = rejoin(
        surface.edges, surface.corner_edges[old.corners], verts, verts[pieces.following]
    )
    kept_faces = np.ones(surface.face_count, bool)
    kept_corners = np.ones(len(surface.corner_verts), bool)
    kept_faces[old.faces] = kept_corners[old.corners] = False
    return remapped(
        surface,
        {
            "POINT": lambda data: with_zeros(data, len(data) + len(points)),
            "FACE": lambda data: np.concatenate([select(data, kept_faces), data[parents]]),
        },
        positions=with_points(surface.positions, points),
        corner_verts=np.concatenate([surface.corner_verts[kept_corners], verts], dtype=np.int32),
        face_starts=starts_of(np.concatenate([surface.face_sizes[kept_faces], sizes], dtype=np.int32)),
        edges=edges,
        corner_edges=np.concatenate([surface.corner_edges[kept_corners], piece_edges]),
        hints=replace(surface.hints, map_points=None, columns=0, rim=None, divided=True),
    )


def reversed_faces(surface: Surface) -> Surface:
    """Flip every face. Each keeps its first corner, and so its diagonals."""
    starts = surface.face_starts
    back = np.repeat(starts[:-1] + starts[1:] - 1, surface.face_sizes) - np.arange(starts[-1], dtype=np.int32)
    order = back + 1
    order[starts[:-1]] = starts[:-1]
    return remapped(
        surface,
        {"CORNER": lambda data: gather(data, order)},
        corner_verts=gather(surface.corner_verts, order),
        corner_edges=gather(surface.corner_edges, back),
    )


def joined(first: Surface, second: Surface) -> Surface:
    """Join two surfaces that have the same attributes, without welding."""
    others = attributes_of(second)
    verts = len(first.positions)
    return with_attributes(
        first,
        {each: np.concatenate([values, others[each]]) for each, values in attributes_of(first).items()},
        corner_verts=np.concatenate([first.corner_verts, second.corner_verts + verts]),
        face_starts=np.concatenate([first.face_starts, second.face_starts[1:] + first.face_starts[-1]]),
        edges=np.concatenate([first.edges, second.edges + verts]),
        corner_edges=np.concatenate([first.corner_edges, second.corner_edges + len(first.edges)]),
        hints=replace(first.hints, rim=None),
    )


def transformed(surface: Surface, matrix: Floats) -> Surface:
    """Apply a 4 × 4 matrix. If it mirrors, the faces are flipped so that their fronts stay in front."""
    linear = matrix[:3, :3]

    def unit(rows: Floats) -> Floats:  # A row of zeros stands for no direction, and stays so.
        return rows / np.maximum(lengths(rows), 1e-30)[..., None]

    moved = remapped(
        surface,
        {
            "DIRECTION": lambda rows: unit(rows @ linear.T),
            "NORMAL": lambda rows: unit(rows @ np.linalg.inv(linear)),
        },
        positions=surface.positions @ linear.T + matrix[:3, 3],
    )
    return reversed_faces(moved) if np.linalg.det(linear) < 0 else moved


def border_vertices(surface: Surface) -> Ints:
    """Return the ends of the edges that have one face."""
    if surface.hints.rim is not None:
        return surface.hints.rim
    # Round a face, an edge runs forwards or backwards; its other face, if any, runs the other way.
    forward = gather(np.ascontiguousarray(surface.edges[:, 0]), surface.corner_edges) == surface.corner_verts
    used = np.zeros(2 * len(surface.edges), bool)
    for block in blocks(len(forward)):
        used[2 * surface.corner_edges[block] + forward[block]] = True
    return distinct(surface.edges[np.flatnonzero(used[::2] != used[1::2])].ravel())


def open_sides(surface: Surface) -> tuple[Ints, Ints, Ints]:
    """Return, for each edge that has one face, the corners at its start and its end, and that face."""
    starts = np.flatnonzero(gather(np.bincount(surface.corner_edges) == 1, surface.corner_edges))
    return starts, *next_corners(surface, starts)


def next_corners(surface: Surface, corners: Ints) -> tuple[Ints, Ints]:
    """Return the corner that follows each of these, and its face."""
    faces = np.searchsorted(surface.face_starts, corners.astype(np.int32), side="right") - 1
    is_last = corners + 1 == surface.face_starts[faces + 1]
    return np.where(is_last, surface.face_starts[faces], corners + 1), faces


def with_copied_points(surface: Surface, originals: Ints, positions: Floats) -> Surface:
    """Add vertices that have the attributes of the `originals`, and no face yet."""
    return remapped(
        surface,
        {"POINT": lambda data: np.concatenate([data, data[originals]])},
        positions=np.concatenate([surface.positions, positions], dtype=surface.positions.dtype),
    )


def with_faces(
    surface: Surface, verts: Ints, sizes: Ints, corners: Ints, faces: Ints, shared: Ints
) -> Surface:
    """Add faces that take the attributes of other `corners` and `faces`. They may use the `shared` edges."""
    onward = verts[Loops(starts_of(sizes)).following]
    shared = shared[np.isin(edge_keys(*surface.edges[shared].T), edge_keys(verts, onward))]
    edges, new_edges = rejoin(surface.edges, shared, verts, onward)

    return remapped(
        surface,
        {
            "CORNER": lambda data: np.concatenate([data, data[corners]]),
            "FACE": lambda data: np.concatenate([data, data[faces]]),
            "EDGE": lambda data: with_zeros(data, len(edges)),
        },
        corner_verts=np.concatenate([surface.corner_verts, verts], dtype=np.int32),
        face_starts=np.concatenate(
            [surface.face_starts, surface.face_starts[-1] + np.cumsum(sizes)], dtype=np.int32
        ),
        edges=edges,
        corner_edges=np.concatenate([surface.corner_edges, new_edges]),
        hints=replace(surface.hints, rim=None, columns=0),
    )


def _used_and_renumbered(indices: Ints, count: int) -> tuple[Bools, Ints]:
    """Return a mask of the `count` items that the indices use, and each item's index among those."""
    is_used = np.zeros(count, bool)
    for block in blocks(len(indices)):
        is_used[indices[block]] = True
    return is_used, np.cumsum(is_used, dtype=np.int32) - 1


def only_faces(surface: Surface, kept: Bools) -> Surface:
    """Remove the other faces, and the vertices and edges that only they used. The order stays."""
    sizes = surface.face_sizes
    corners = np.repeat(kept, sizes)
    corner_verts, corner_edges = surface.corner_verts[corners], surface.corner_edges[corners]
    used_verts, vert_numbers = _used_and_renumbered(corner_verts, len(surface.positions))
    used_edges, edge_numbers = _used_and_renumbered(corner_edges, len(surface.edges))
    masks = {"POINT": used_verts, "EDGE": used_edges, "FACE": kept, "CORNER": corners}
    grid = surface.hints.grid_points
    return remapped(
        surface,
        {domain: partial(select, which=mask) for domain, mask in masks.items()},
        corner_verts=gather(vert_numbers, corner_verts),
        corner_edges=gather(edge_numbers, corner_edges),
        face_starts=starts_of(sizes[kept]),
        edges=gather(vert_numbers, select(surface.edges, used_edges).ravel()).reshape(-1, 2),
        hints=replace(
            surface.hints,
            map_points=None,
            columns=0,
            rim=None,
            grid_points=None if grid is None else grid[used_verts],
        ),
    )


def repeated(surface: Surface, positions: Floats) -> Surface:
    """Repeat a shape without attributes as often as it takes to use these positions."""
    copies = np.arange(len(positions) // len(surface.positions), dtype=np.int32)[:, None]
    verts = copies * len(surface.positions)
    return Surface(
        positions,
        (verts + surface.corner_verts).ravel(),
        starts_of(np.tile(surface.face_sizes, len(copies))),
        (verts + surface.edges.ravel()).reshape(-1, 2),
        (copies * len(surface.edges) + surface.corner_edges).ravel(),
    )
