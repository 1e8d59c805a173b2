"""This module measures how round and how even a mesh is, and which way its faces point."""

from itertools import pairwise
from typing import Literal

import numpy as np

from .arrays import Floats, Ints, as_float32, blocks, cross, dot, gather, lengths, normalised, unit_or_up
from .surface import Loops, Surface, faces_by_size
from .topology import border_vertices
from .triangulation import triangulated

# F triangles with their corners on the unit sphere depart from it by at least about this over F.
DEPARTURE_BOUND = 8 * np.pi / (3 * np.sqrt(3))


def triangle_departures(a: Floats, b: Floats, c: Floats) -> Floats:
    """Return how far inside the unit sphere the deepest point of each triangle lies."""
    normal = cross(b - a, c - a)
    nearest = np.abs(dot(normal, a)) / lengths(normal)
    for start, end in (a, b), (b, c), (c, a):
        step = end - start
        moment = cross(start, step)
        foot_beyond = dot(moment, normal) < 0
        nearest[foot_beyond] = lengths(moment[foot_beyond]) / lengths(step[foot_beyond])
    return 1 - nearest


def departure(surface: Surface) -> float:
    """Return the largest distance from the unit sphere to the faces, as Blender triangulates quads."""
    return deepest(surface.positions, triangulated(surface).corner_verts.reshape(-1, 3))


def deepest(positions: Floats, triangles: Ints) -> float:
    by_axis = np.ascontiguousarray(positions.T, float)
    return max(
        float(triangle_departures(*(by_axis.take(verts, axis=1).T for verts in triangles[block].T)).max())
        for block in blocks(len(triangles))
    )


def roundness(surface: Surface) -> float:
    """Return the departure from the unit sphere over the least that as many triangles allow. 1 is perfect."""
    triangles = len(surface.corner_verts) - 2 * surface.face_count
    return departure(surface) * triangles / DEPARTURE_BOUND


def area_vectors(surface: Surface) -> Floats:
    """Return each face's normal, with the face's area as its length."""
    result = np.empty((surface.face_count, 3))
    for size, faces, corners in faces_by_size(surface):
        verts = surface.corner_verts[corners].reshape(-1, size)
        sums = np.empty((len(verts), 3))
        for block in blocks(len(verts)):
            points = surface.positions[verts[block]].astype(float)
            spokes = points[:, 1:] - points[:, :1]
            sums[block] = np.cross(spokes[:, :-1], spokes[:, 1:]).sum(axis=1) / 2
        result[faces] = sums
    return result


def area_ratio(surface: Surface) -> float:
    areas = lengths(area_vectors(surface))
    return float(areas.max() / areas.min())


def face_normals_at_corners(surface: Surface) -> Floats:
    return np.repeat(normalised(area_vectors(surface)), surface.face_sizes, axis=0)


def summed_at(indices: Ints, vectors: Floats, count: int) -> Floats:
    return np.stack([np.bincount(indices, vectors[:, axis], count) for axis in range(3)], axis=1)


def vertex_normals(surface: Surface) -> Floats:
    """Return Blender's smooth normals: those of the faces, weighted by the angle at each corner."""
    loops = Loops(surface.face_starts)
    points = gather(surface.positions, surface.corner_verts)
    onward = normalised(points[loops.following] - points)
    angles = np.arccos(np.clip(-dot(onward, onward[loops.preceding]), -1, 1))
    weighted = face_normals_at_corners(surface) * angles[:, None]
    return normalised(summed_at(surface.corner_verts, weighted, len(surface.positions)))


def _smooth_normals(surface: Surface) -> Floats:
    """Return what `vertex_normals` does, but from the smooth faces alone, and in single precision."""
    weighted = np.zeros((3, len(surface.corner_verts)), np.float32)
    points, flat = np.ascontiguousarray(surface.positions.T), surface.flat_faces
    for size, faces, _ in faces_by_size(surface):
        starts = surface.face_starts[:-1][faces]
        starts = starts if flat is None else starts[~flat[faces]]
        for block in blocks(len(starts)):
            corners = starts[block] + np.arange(size)[:, None]
            places = np.moveaxis(points.take(surface.corner_verts.take(corners), axis=1), 0, 2)
            weighted[:, corners] = _weighted_normals(places)
    count, verts = len(surface.positions), surface.corner_verts.astype(np.intp)
    sums = np.stack([np.bincount(verts, each, count) for each in weighted]).T
    return as_float32(unit_or_up(sums))


def _weighted_normals(places: Floats) -> Floats:
    """Return each face's normal times each corner's angle, for `places` of (corners, faces, 3)."""
    spokes = (places - places[0]).astype(float)
    normals = unit_or_up(sum(cross(one, other) for one, other in pairwise(spokes[1:])))
    onward = unit_or_up(np.roll(spokes, -1, axis=0) - spokes)
    angles = np.arccos(np.clip(-dot(onward, np.roll(onward, 1, axis=0)), -1, 1))
    return normals.T[:, None] * angles


def normals_as_shown(surface: Surface) -> tuple[Literal["POINT", "FACE", "CORNER"], Floats]:
    """Return the normals that Blender shows, on the smallest domain that holds them."""
    if surface.corner_normals is not None:
        return "CORNER", surface.corner_normals
    if surface.normals is not None and not surface.hints.normals_at_borders:
        return "POINT", surface.normals
    if (flat := surface.flat_faces) is not None and flat.all():
        return "FACE", as_float32(unit_or_up(area_vectors(surface)))
    normals = _smooth_normals(surface)
    if surface.normals is not None:
        border = border_vertices(surface)
        normals[border] = surface.normals[border]
    if flat is None or not flat.any():
        return "POINT", normals
    at_corners, loops = (
        gather(normals, surface.corner_verts),
        Loops(surface.face_starts, np.flatnonzero(flat)),
    )
    at_corners[loops.corners] = loops.spread(unit_or_up(area_vectors(surface)[flat]))
    return "CORNER", at_corners


def shading_normals(surface: Surface) -> Floats:
    """Return the normal at each corner, as Blender will show it."""
    domain, normals = normals_as_shown(surface)
    if domain == "POINT":
        return gather(normals, surface.corner_verts)
    return np.repeat(normals, surface.face_sizes, axis=0) if domain == "FACE" else normals
