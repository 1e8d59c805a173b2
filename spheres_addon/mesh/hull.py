"""This module finds the convex hull of a few points, by adding the farthest one again and again."""

import numpy as np

from .arrays import Floats, Ints, dot, lengths, unit_or_up
from .surface import Surface, empty_surface
from .topology import from_faces

_SLACK = 1e-6  # of the points' extent: what lies this near a face is in it


def convex_hull(points: Floats) -> Surface:
    """Return the hull as triangles, or an empty surface if the points lie in one plane."""
    centred = points.astype(float) - points.mean(axis=0, dtype=float)
    slack, faces = _SLACK * np.abs(centred).max(), _first_triangles(centred)
    while True:
        a, b, c = centred[faces.T]
        normals = unit_or_up(np.cross(b - a, c - a))
        heights = centred @ normals.T - dot(normals, a)
        if heights.max() <= slack:
            break
        farthest = int(heights.max(axis=1).argmax())
        faces = _with_point(faces, heights[farthest] > slack, farthest)
    if len(faces) == 2:
        return empty_surface()
    used, numbers = np.unique(faces, return_inverse=True)
    return from_faces(points[used], numbers.reshape(-1, 3))


def _first_triangles(points: Floats) -> Ints:
    """Return both sides of a large triangle."""
    first = lengths(points).argmax()
    second = lengths(points - points[first]).argmax()
    third = lengths(np.cross(points - points[first], points[second] - points[first])).argmax()
    return np.array([[first, second, third], [first, third, second]])


def _with_point(faces: Ints, is_seen: np.ndarray, point: int) -> Ints:
    """Replace the faces that the point sees by a fan from their outline."""
    starts, ends = faces[is_seen].ravel(), np.roll(faces[is_seen], -1, axis=1).ravel()
    count = faces.max() + 1
    on_outline = ~np.isin(starts * count + ends, ends * count + starts)
    fan = np.column_stack([starts, ends, np.full(len(starts), point)])[on_outline]
    return np.concatenate([faces[~is_seen], fan])
