"""This module cuts any surface by a horizontal plane."""

from dataclasses import replace
from functools import reduce

import numpy as np

from ..frozen import frozen
from .arrays import Floats, Ints, distinct, gather, matching, normalised, runs, starts_of
from .filling import triangles_within, turning
from .splicing import patch_of, spliced
from .surface import Loops, Surface, attributes_of, faces_by_size
from .topology import next_corners, only_faces, with_copied_points, with_faces
from .triangulation import triangulated

_ON, _KEPT, _LOST = 1, 2, 4  # where a vertex lies, as bits


@frozen()
class Plane:
    z: float  # in single precision
    side: int  # 1 keeps what is above it, and −1 what is below
    near: float  # a vertex within this is moved on to it, which leaves no sliver


def cut(surface: Surface, plane: Plane, *, cap: bool, triangulate: bool) -> Surface:
    """Return the part of the surface that the plane keeps.

    A new vertex depends only on the two ends of its edge, so chunks still meet.
    """
    heights = (surface.positions[:, 2] - np.float32(plane.z)) * plane.side
    is_lost = heights <= plane.near
    vertex_flags = np.where(is_lost, np.uint8(_ON), np.uint8(_KEPT))
    vertex_flags[heights < -plane.near] = _LOST
    corner_flags = gather(vertex_flags, surface.corner_verts)
    face_flags = np.empty(surface.face_count, np.uint8)
    for size, faces, corners in faces_by_size(surface):
        face_flags[faces] = reduce(np.bitwise_or, corner_flags[corners].reshape(-1, size).T)
    near = np.flatnonzero((face_flags != _KEPT) & (face_flags != _LOST))
    if not len(near):
        return only_faces(surface, face_flags == _KEPT)
    if cap:
        surface = _with_per_face_shading(surface)
    patch = _cut_open(patch_of(surface, near), plane)
    if triangulate:
        patch = triangulated(patch)
    if cap:
        patch = capped(patch, plane.z, triangulate=triangulate)
        if surface.closed and plane.near and not _is_sealed(patch, plane.z):
            # Moving vertices on to the plane made two close walls cross, and a crossed loop cannot be filled.
            return cut(surface, replace(plane, near=0), cap=cap, triangulate=triangulate)
    shared = distinct(surface.corner_edges[Loops(surface.face_starts, near).corners])
    return spliced(surface, face_flags == _KEPT, patch, is_lost, shared)


def _is_sealed(surface: Surface, z: float) -> bool:
    """Return whether each edge in the plane has two faces."""
    is_in_plane = (surface.positions[:, 2] == np.float32(z))[surface.edges].all(axis=1)
    return bool((np.bincount(surface.corner_edges, minlength=len(surface.edges))[is_in_plane] == 2).all())


def _cut_open(surface: Surface, plane: Plane) -> Surface:
    heights = (surface.positions[:, 2] - np.float32(plane.z)) * plane.side
    is_near = np.abs(heights) <= plane.near
    is_lifted = np.zeros(len(heights), bool)
    for _ in range(4):
        positions = surface.positions.copy()
        positions[is_near, 2] = plane.z
        positions[is_lifted, 2] = plane.z + plane.side * plane.near
        result = _clipped(replace(surface, positions=positions), plane)
        # Where a saddle lies on the plane, two loops would share a vertex. It is lifted clear of the plane.
        verts = result.corner_verts[open_sides_in_plane(result, plane.z)[0]]
        if not len(shared := result.positions[np.flatnonzero(np.bincount(verts) > 1)]):
            break
        is_lifted[np.flatnonzero(is_near)[matching(positions[is_near], shared) >= 0]] = True
    return result


def _clipped(surface: Surface, plane: Plane) -> Surface:
    heights = (surface.positions[:, 2].astype(float) - np.float32(plane.z)) * plane.side
    vertex_flags = np.where(heights > 0, _KEPT, np.where(heights < 0, _LOST, _ON)).astype(np.uint8)
    face_flags = np.bitwise_or.reduceat(gather(vertex_flags, surface.corner_verts), surface.face_starts[:-1])
    is_whole = face_flags == _KEPT
    faces = Loops(surface.face_starts, np.flatnonzero((face_flags & _KEPT > 0) & ~is_whole))
    if not len(faces.faces):
        return only_faces(surface, is_whole)
    corners, sizes, owners = _simple_pieces(faces, vertex_flags[surface.corner_verts[faces.corners]])
    pieces = Loops(starts_of(sizes))
    verts = surface.corner_verts[corners]
    flags = vertex_flags[verts]
    is_live = pieces.spread(pieces.count(flags == _KEPT) > 0)
    crosses = flags | flags[pieces.following] == _KEPT | _LOST
    # The columns keep the corners in order: first the corner if it stays, then the crossing after it.
    start, column = np.nonzero(np.stack([(flags != _LOST) & is_live, crosses], axis=1))
    is_crossing = column > 0
    end = pieces.following[start]
    a, b = verts[start[is_crossing]], verts[end[is_crossing]]
    pairs, which = np.unique(np.where(heights[a] > 0, [a, b], [b, a]), axis=1, return_inverse=True)
    new_verts = verts[start]
    new_verts[is_crossing] = len(heights) + which.ravel()
    fractions = np.zeros(len(start))
    fractions[is_crossing] = heights[a] / (heights[a] - heights[b])
    counts = np.bincount(pieces.spread(np.arange(len(sizes)))[start], minlength=len(sizes))
    kept_ends, lost_ends = pairs
    grown = with_copied_points(surface, kept_ends, surface.positions[kept_ends])
    edge_fractions = heights[kept_ends] / (heights[kept_ends] - heights[lost_ends])
    _interpolate_new_rows(grown, surface, "POINT", kept_ends, lost_ends, edge_fractions)
    grown.positions[len(heights) :, 2] = plane.z
    grown = with_faces(
        grown,
        new_verts,
        counts[counts > 0],
        corners[start],
        owners[counts > 0],
        surface.corner_edges[faces.corners],
    )
    _interpolate_new_rows(grown, surface, "CORNER", corners[start], corners[end], fractions)
    is_along = next_corners(surface, corners[start])[0] == corners[end]
    is_along &= ~(is_crossing & (flags[end] == _LOST))
    is_along &= is_crossing | (flags[start] | flags[end] != _ON | _LOST)
    new_edges = grown.corner_edges[len(surface.corner_edges) :][is_along]
    for attribute, values in attributes_of(grown).items():
        if attribute.domain == "EDGE":
            old_edges = gather(surface.corner_edges, gather(corners, start[is_along]))
            values[new_edges] = gather(values, old_edges)
    return only_faces(grown, np.concatenate([is_whole, np.ones(np.count_nonzero(counts), bool)]))


def _simple_pieces(faces: Loops, flags: Ints) -> tuple[Ints, Ints, Ints]:
    """Return the corners, sizes and source faces of pieces that meet the plane at most twice.

    A face that meets it more often is divided into triangles.
    """
    is_simple = faces.count((flags == _ON) | (flags | flags[faces.following] == _KEPT | _LOST)) <= 2
    owners, seconds = runs(faces.firsts[~is_simple] + 1, faces.sizes[~is_simple] - 2)
    fans = np.stack([faces.firsts[~is_simple][owners], seconds, seconds + 1], axis=1).ravel()
    return (
        faces.corners[np.concatenate([np.flatnonzero(faces.spread(is_simple)), fans])],
        np.concatenate([faces.sizes[is_simple], np.full(len(owners), 3)]),
        np.concatenate([faces.faces[is_simple], faces.faces[~is_simple][owners]]),
    )


def _interpolate_new_rows(
    grown: Surface, source: Surface, domain: str, starts: Ints, ends: Ints, fractions: Floats
) -> None:
    """Interpolate the rows that were just added to `grown`, in place. Nothing shares them yet."""
    known = attributes_of(source)
    for attribute, values in attributes_of(grown).items():
        if attribute.domain == domain and values.dtype.kind == "f":
            a, b = (known[attribute][each].astype(float) for each in (starts, ends))
            between = a + ((b - a).T * fractions).T
            values[len(known[attribute]) :] = normalised(between) if attribute.vector else between


def open_sides_in_plane(surface: Surface, z: float) -> tuple[Ints, Ints]:
    """Return the corners at the start and end of each open edge that lies in the plane."""
    is_on = surface.positions[:, 2] == np.float32(z)
    starts = np.flatnonzero(gather(is_on, surface.corner_verts))
    ends, _ = next_corners(surface, starts)
    lies = is_on[surface.corner_verts[ends]]
    _, which, uses = np.unique(surface.corner_edges[starts[lies]], return_inverse=True, return_counts=True)
    return starts[lies][uses[which] == 1], ends[lies][uses[which] == 1]


def _with_per_face_shading(surface: Surface) -> Surface:
    """Restate the shading face by face, since a cap is flat beside smooth faces."""
    if surface.normals is not None:
        surface = replace(surface, normals=None, corner_normals=gather(surface.normals, surface.corner_verts))
    if surface.flat_faces is None:
        surface = replace(surface, flat_faces=np.zeros(surface.face_count, bool))
    return surface


def capped(surface: Surface, z: float, *, triangulate: bool) -> Surface:
    """Fill each closed loop in the plane. A cap has one UV, no tile and no value."""
    ends, starts = open_sides_in_plane(surface, z)  # the cap runs along each edge the other way
    numbers = np.full(len(surface.positions), -1)
    numbers[surface.corner_verts[starts]] = np.arange(len(starts))
    following = numbers[surface.corner_verts[ends]]
    # Pointer doubling finds the loops: a chain that ends is no loop, and a loop's id is its lowest member.
    ahead = np.append(following, -1)
    loop_ids = np.arange(len(starts) + 1)
    order = np.zeros(1, int)
    for _ in range(len(starts).bit_length()):
        order = np.concatenate([order, ahead[order]])
        loop_ids = np.minimum(loop_ids, loop_ids[ahead])
        ahead = ahead[ahead]
    if not (is_closed := ahead[:-1] >= 0).any():
        return surface
    following = (np.cumsum(is_closed) - 1)[following[is_closed]]
    starts, ends = starts[is_closed], ends[is_closed]
    verts = surface.corner_verts[starts]
    points = surface.positions[verts, 0].astype(float) + 1j * surface.positions[verts, 1].astype(float)
    facing = np.sign(turning(points[0], points, points[following]).sum())
    points = points if facing > 0 else points.conj()
    is_convex = (turning(points, points[following], points[following[following]]) > 0).all()
    if is_convex and not (triangulate or loop_ids[:-1].any()):
        faces = order[None, : len(verts)]
    else:
        faces = triangles_within(points, following)
    result = with_faces(
        _with_per_face_shading(surface),
        verts[faces].ravel(),
        np.full(len(faces), faces.shape[1]),
        np.full(faces.size, starts[0]),
        np.zeros(len(faces), int),
        surface.corner_edges[ends],
    )
    return _set_cap_attributes(result, surface, surface.corner_edges[ends], float(facing))


def _set_cap_attributes(result: Surface, before: Surface, rim: Ints, facing: float) -> Surface:
    """Give a new cap its own attributes and a sharp edge, in place."""
    faces, corners = slice(before.face_count, None), slice(len(before.corner_verts), None)
    for attribute, values in attributes_of(result).items():
        if attribute.blank is not None:
            values[faces] = attribute.blank
    assert result.flat_faces is not None
    result.flat_faces[faces] = True
    if result.corner_normals is not None:
        result.corner_normals[corners] = 0, 0, facing
    if result.tangents is not None:
        result.tangents[corners] = 1, 0, 0
    if result.seams is not None:
        result.seams[rim] = True
    return result
