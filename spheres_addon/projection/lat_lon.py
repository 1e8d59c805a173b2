"""This module gives any mesh that is star-shaped about the origin lat/lon UVs, with seam and poles fixed."""

import numpy as np

from ..mesh.arrays import Array, Floats, as_items, blocks, dot, gather, lengths, normalised
from ..mesh.surface import Loops, Surface, faces_of, hinted
from ..mesh.triangulation import triangulated
from ..parallel import in_shares
from .coordinates import NEAR, map_points
from .cut import crossed_faces, cut_faces, seam_normal
from .frame import MapFrame
from .poles import HiddenPole, centred, fan_poles, hidden_poles
from .seams import with_uvs


def vertex_uvs(surface: Surface, centre: float) -> Floats:
    """Return each vertex's UV: u is below 1, exactly 0 on the seam, and NaN at a pole."""
    uvs = map_points(surface.positions) if surface.hints.map_points is None else surface.hints.map_points()
    u = uvs[:, 0]
    if centre % 360:
        u -= np.float32(centre / 360 % 1)
        u += u < 0

    near = np.concatenate(
        [np.flatnonzero(np.abs(u[block] - np.float32(0.5)) > 0.49) + block.start for block in blocks(len(u))]
    )
    points = normalised(surface.positions[near].astype(float))
    offsets = dot(points, seam_normal(centre))
    close = np.flatnonzero(np.abs(offsets) <= NEAR)
    # Beside a dense pole, many vertices of one parallel are that near: only the nearest is on the seam.
    close = close[np.lexsort([np.abs(offsets[close]), uvs[near[close], 1]])]
    _, firsts, parallel = np.unique(uvs[near[close], 1], return_index=True, return_inverse=True)
    nearest = offsets[close[firsts]][parallel]
    same_place = np.abs(offsets[close] - nearest) <= 1e-6 * lengths(points[close] * [1, 1, 0])
    u[near[close[same_place]]] = 0
    return uvs


def spread(surface: Surface, per_vertex: Floats) -> tuple[Array, Loops]:
    """Return each corner's UV from its vertex, and the faces that may need a fix, where u jumps or is NaN.

    A face that spans half the map has a step this long even without its last edge, which goes unseen.
    """
    if surface.hints.columns:
        return gather(per_vertex, surface.corner_verts), _suspect_columns(surface, per_vertex)
    longest_step = 0.45 / (int(surface.face_sizes.max()) - 1)
    uvs = np.empty((len(surface.corner_verts), 2), np.float32)
    source, target = as_items(per_vertex), as_items(uvs)

    def fill(share: slice) -> Array:
        jumps = [np.empty(0, np.int32)]
        for block in blocks(share):
            source.take(surface.corner_verts[block], out=target[block], mode="clip")
            u = np.empty(block.stop - block.start + 1, np.float32)
            u[0], u[1:] = per_vertex[surface.corner_verts[max(block.start - 1, 0)], 0], uvs[block, 0]
            steps = u[1:] - u[:-1]
            jumps.append(
                np.flatnonzero(~(np.abs(steps, out=steps) < longest_step)).astype(np.int32) + block.start
            )
        return np.concatenate(jumps)

    ends = np.concatenate(in_shares(len(uvs), fill))
    # A step from one face to the next says nothing of either.
    ends = ends[surface.face_starts[np.searchsorted(surface.face_starts, ends)] != ends]
    return uvs, Loops(surface.face_starts, faces_of(surface, ends))


def _suspect_columns(surface: Surface, per_vertex: Floats) -> Loops:
    """Return a grid's faces that may need a fix: the two rows that may be fans, and the seam's columns."""
    columns = np.arange(surface.hints.columns, dtype=np.int32)
    rows = np.arange(0, surface.face_count, surface.hints.columns, dtype=np.int32)[:, None]
    row = Loops(surface.face_starts, rows[len(rows) // 2 - 1] + columns)
    u = per_vertex[surface.corner_verts[row.corners], 0]
    crossed = row.reduce(np.fmax, u) - row.reduce(np.fmin, u) > 0.5
    # Near a pole the closest meridian may count as the seam, which changes the columns on both its sides.
    at_seam = crossed | np.roll(crossed, 1) | np.roll(crossed, -1)
    at_seam[[0, -1]] = True
    return Loops(
        surface.face_starts, np.concatenate([rows[:-2] + columns[at_seam], rows[-2:] + columns], axis=None)
    )


def wrapped(u: Floats, loops: Loops) -> Floats:
    """Return `u` with the low corners of each face that straddles the seam carried past 1."""
    straddles = loops.reduce(np.fmax, u) - loops.reduce(np.fmin, u) > 0.5
    return u + (loops.spread(straddles) & (u < 0.5))


def faces_on_seam(surface: Surface, per_vertex: Floats) -> tuple[Loops, Array]:
    uvs, suspects = spread(surface, per_vertex)
    return crossed_faces(surface, suspects, wrapped(uvs[suspects.corners, 0], suspects))


def poles_without_vertex(surface: Surface, per_vertex: Floats) -> list[HiddenPole]:
    if len(set(per_vertex[np.flatnonzero(np.isnan(per_vertex)) // 2, 1].tolist())) == 2:
        return []
    return hidden_poles(surface, spread(surface, per_vertex)[1], per_vertex)


def extended(per_vertex: Floats, divided: Surface) -> Floats:
    """Append the UVs of vertices that a fan or a cut has added. Each is on the seam, or a pole with NaN."""
    added = map_points(divided.positions[len(per_vertex) :])
    added[:, 0] *= 0
    return np.concatenate([per_vertex, added])


def mend(surface: Surface, per_vertex: Floats) -> Surface:
    """Add the UVs and seams to a surface whose faces are final."""
    uvs, suspects = spread(surface, per_vertex)
    uvs[suspects.corners, 0] = centred(wrapped(uvs[suspects.corners, 0], suspects), suspects)
    return with_uvs(hinted(surface, map_points=None, grid_points=None), uvs, suspects, per_vertex)


def lat_lon_layout(surface: Surface, frame: MapFrame, *, cut: bool, triangulate: bool = False) -> Surface:
    """Add lat/lon UVs and seams.

    Triangulation comes after the fans and the cut, and before the UVs, which depend on the faces.
    """
    per_vertex = vertex_uvs(surface, frame.centre)
    if poles := poles_without_vertex(surface, per_vertex):
        surface = fan_poles(surface, poles)
        per_vertex = extended(per_vertex, surface)
    if cut:
        crossed, sides = faces_on_seam(surface, per_vertex)
        if len(sides):
            surface = cut_faces(surface, crossed, sides, frame.centre)
            per_vertex = extended(per_vertex, surface)
    if triangulate:
        surface = triangulated(surface)
    frame.fit_v(per_vertex)
    surface = mend(surface, per_vertex)
    assert surface.uvs is not None
    frame.fit_u(surface.uvs)
    return surface
