"""A geodesic sphere of any class is a triangular lattice laid over each face of a solid.

The face's corners are the lattice points 0, (n, k) and (n, k) turned by 60°, for `resolution` n and `skew` k,
so it covers T = n² + nk + k² triangles. A point is named by three whole barycentric weights that sum to T.
Whole numbers decide every question of topology exactly: which face owns a triangle, and which points of
neighbouring faces are one. Only then are the weights warped, applied to the corners and normalised.
One patch is made, and `Stitching` copies it to every face.
"""

from collections.abc import Callable
from functools import reduce

import numpy as np

from ..mesh.arrays import Array, Floats, Ints, dot, gather, lengths, normalised, select
from ..mesh.stitching import Stitching
from ..mesh.surface import Surface, even_starts
from .solids import Solid

# A warp changes barycentric weights, (..., 3). It treats the three alike, so that neighbouring faces agree.
Warp = Callable[[Floats], Floats]


def triangle_count(resolution: int, skew: int) -> int:
    """Return the number of triangles on one face of the solid."""
    return resolution**2 + resolution * skew + skew**2


def lattice_patch(resolution: int, skew: int) -> Surface:
    """Return one face's part of the lattice. Its positions are whole-number barycentric weights.

    A triangle belongs to the face that holds its centre, so with a skew some weights are negative.
    A centre on the border counts for the first half of each edge, which the neighbour sees as the second.
    """
    total = triangle_count(resolution, skew)
    width = resolution + skew + 3
    j, i = np.divmod(np.arange(width * width, dtype=np.int32), np.int32(width))
    i, j = i - (skew + 1), j - 1
    # The weights are the point (i, j) in the basis of the face's two edges, times the determinant T.
    second, third = (resolution + skew) * i + skew * j, resolution * j - skew * i
    weights = np.stack([total - second - third, second, third])

    # From each point, one triangle points up and one down. Edge 3p + d leaves point p in direction d.
    shapes = np.array([[0, 1, width], [1, width + 1, width]], np.int32)
    sides = np.array([[0, 2, 1], [4, 3 * width, 2]], np.int32)
    directions = np.array([[0, 1], [0, width], [1, width]], np.int32)
    last = width * (width - 1) - 1
    owned = np.empty((last, 2), bool)
    for column, shape in enumerate(shapes):
        a, b, c = reduce(np.add, [weights[:, step : step + last] for step in shape])
        # The centre's weights must be positive; a zero passes if the next weight is not the smaller.
        owned[:, column] = (a >= (b < c)) & (b >= (c < a)) & (c >= (a < b))
    owned[width - 1 :: width] = False  # these would reach round to the next row
    point, kind = np.divmod(np.flatnonzero(owned).astype(np.int32), np.int32(2))

    used_points, corner_verts = _compacted((point[:, None] + gather(shapes, kind)).ravel())
    used_edges, corner_edges = _compacted((3 * point[:, None] + gather(sides, kind)).ravel())
    numbers = np.zeros(width * width, np.int32)
    numbers[used_points] = np.arange(len(used_points))
    edges = numbers.take(used_edges[:, None] // 3 + gather(directions, used_edges % 3))
    return Surface(weights[:, used_points].T, corner_verts, even_starts(total, 3), edges, corner_edges)


def _compacted(indices: Ints) -> tuple[Ints, Ints]:
    """Return the indices that occur, and each one's rank among them."""
    used = np.zeros(indices.max() + 1, bool)
    used[indices] = True
    return np.flatnonzero(used), (np.cumsum(used, dtype=np.int32) - 1).take(indices)


def _folded(solid: Solid, weights: Array, faces: slice) -> tuple[Ints, Ints]:
    """Restate points beyond a face's edge on its neighbour.

    Return the weights, and the corners for each face.

    Laid flat, the neighbour's far corner is D = B + C − A. So a negative weight a on A is the weight −a on D,
    with a added to the weights of B and C.
    """
    outside = weights < 0
    overshoot = np.minimum(weights.min(axis=1, keepdims=True), 0)
    corners = np.where(outside, solid.beyond[faces, None], solid.faces[faces, None])
    return np.where(outside, -weights, weights + overshoot), corners


def _points(solid: Solid, weights: Array, corners: Array, warp: Warp) -> Floats:
    warped = warp(weights / weights[0].sum())
    a, b, c = (warped[:, k, None] * solid.corners[corners[..., k]] for k in range(3))
    return normalised(a + b + c)


def unlike_triangles(resolution: int, skew: int) -> tuple[Array, Ints]:
    """Return weights and triangles that stand for the whole sphere.

    They cover a third of a face, or without a skew a sixth.
    """
    patch = lattice_patch(resolution, skew)
    triangles = patch.corner_verts.reshape(-1, 3)
    a, b, c = (weights.take(triangles.T).sum(axis=0) for weights in patch.positions.T)
    used, verts = _compacted(select(triangles, (a >= b) & ((a if skew else b) >= c)).ravel())
    return patch.positions[used], verts.reshape(-1, 3)


def first_face(solid: Solid, weights: Array, warp: Warp) -> Floats:
    return _points(solid, *_folded(solid, weights, slice(1)), warp)[0]


def geodesic_topology(solid: Solid, stitching: Stitching) -> tuple[Surface, Array, Array]:
    """Return the surface without positions, and the weights and corners of the points on its faces' rims."""
    total = stitching.patch.face_count
    weights, corners = _folded(solid, stitching.patch.positions[stitching.rim], slice(None))
    # Two weights with their corners, and the third corner, name a point whichever face it is seen from.
    span = 13 * (total + 1)
    codes = np.sort(np.where(weights > 0, (corners + 1) * (total + 1) + weights, 0).astype(np.int64), axis=2)
    keys = (codes[..., 0] * span + codes[..., 1]) * 13 + codes[..., 2] // (total + 1)
    return stitching.join(keys), weights, corners


def geodesic_sphere(solid: Solid, resolution: int, skew: int, warp: Warp) -> Surface:
    """Return a geodesic sphere. The solid's own corners are the first vertices."""
    patch = lattice_patch(resolution, skew)
    stitching = Stitching(patch)
    surface, weights, corners = geodesic_topology(solid, stitching)
    bases = solid.corners[solid.faces]
    inner = warp(patch.positions.T[:, stitching.inner].T / patch.face_count)
    inner = inner / lengths(np.stack([dot(inner, axis) for axis in bases[0].T]).T)[:, None]
    surface.positions = stitching.turned(_points(solid, weights, corners, warp), inner, bases)
    return surface
