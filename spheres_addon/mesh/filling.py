"""This module triangulates loops in a plane, holes and islands included, with no loop over the points.

Each point is joined to the sides that it sees to its left and right. The points that see one side form, with
it, a "monotone mountain" (Fournier and Montuno), and the mountains tile the region. In a mountain any convex
corner is an ear, so many are clipped at once. Lawson's flips then make the triangles Delaunay's.
"""

import numpy as np

from .arrays import Array, Floats, Ints, runs
from .topology import edge_keys

_ROTATION = np.exp(0.3731j)  # so that no two points have the same y
_MAX_FLIP_ROUNDS = 200  # the thinnest triangles go first


def turning(a: Array, b: Array, c: Array) -> Floats:
    """Return twice the signed area of triangles whose corners are complex numbers."""
    return ((b - a).conj() * (c - a)).imag


def triangles_within(points: Array, following: Ints) -> Ints:
    """Triangulate the region to the left of the side from each complex point to its `following` one."""
    points = points * _ROTATION
    return _flip_to_delaunay(points, _clip_ears(points, *_mountains(points, following)))


def _mountains(points: Array, following: Ints) -> tuple[Ints, Ints]:
    """Return the corners of all mountains, and for each corner the side that its mountain stands on.

    A mountain's corners run anticlockwise, from the end of its side to the start.
    """
    order = np.argsort(points.imag, kind="stable")
    ranks = np.argsort(order)
    low, high = np.minimum(ranks, ranks[following]), np.maximum(ranks, ranks[following])
    sides, spanned_ranks = runs(low + 1, high - low - 1)
    viewers = order[spanned_ranks]
    start, end = points[sides], points[following[sides]]
    fractions = (points[viewers].imag - start.imag) / (end.imag - start.imag)
    across = (start + (end - start) * fractions - points[viewers]).real
    by_distance = np.lexsort([np.abs(across), across > 0, viewers])
    nearest = by_distance[np.diff(2 * viewers[by_distance] + (across[by_distance] > 0), prepend=-1) != 0]
    rises = ranks < ranks[following]
    nearest = nearest[rises[sides[nearest]] == (across[nearest] > 0)]  # from within the region
    bases = np.unique(sides[nearest])
    corners = np.concatenate([viewers[nearest], bases, following[bases]])
    owners = np.concatenate([sides[nearest], bases, bases])
    around = np.lexsort([np.where(rises[owners], -ranks[corners], ranks[corners]), owners])
    return corners[around], owners[around]


def _clip_ears(points: Array, corners: Array, owners: Array) -> Ints:
    triangles = [np.empty((0, 3), int)]
    while len(inner := np.flatnonzero((owners[1:-1] == owners[:-2]) & (owners[1:-1] == owners[2:])) + 1):
        ears = corners[inner[:, None] + np.arange(-1, 2)]
        areas = turning(*points[ears.T])
        ranks = np.zeros(len(corners))  # of two neighbours, only the higher goes in this round
        ranks[inner] = (areas > 0) * (1 + inner * 0.6180339887 % 1)
        chosen = (ranks[inner] > ranks[inner - 1]) & (ranks[inner] > ranks[inner + 1])
        if not chosen.any():  # rounding may leave none convex
            chosen[areas.argmax()] = True
        triangles.append(ears[chosen])
        corners, owners = np.delete(corners, inner[chosen]), np.delete(owners, inner[chosen])
    return np.concatenate(triangles)


def _flip_to_delaunay(points: Array, all_triangles: Ints) -> Ints:
    # An edge can only stop being Delaunay beside one that was not, so later rounds look only there.
    active = np.arange(len(all_triangles))
    for _ in range(_MAX_FLIP_ROUNDS):
        triangles = all_triangles[active]
        starts, ends, tips = (np.roll(triangles, -shift, axis=1).ravel() for shift in range(3))
        order = np.argsort(keys := edge_keys(starts, ends))
        twins = np.flatnonzero(np.diff(keys[order]) == 0)
        one, other = order[twins], order[twins + 1]
        angles = np.abs(np.angle((points[ends] - points[tips]) / (points[starts] - points[tips])))
        excess = angles[one] + angles[other] - np.pi + 1e-12 * np.arange(len(one))
        worst = np.full(len(triangles), 1e-4)  # points on one circle would flip for ever
        for each in one, other:
            np.maximum.at(worst, each // 3, excess)
        chosen = (excess == worst[one // 3]) & (excess == worst[other // 3])
        if not chosen.any():
            break
        is_near = np.zeros(len(points), bool)
        is_near[starts[one[excess > 1e-4]]] = is_near[ends[one[excess > 1e-4]]] = True
        one, other = one[chosen], other[chosen]
        all_triangles[active[one // 3]] = np.stack([tips[one], starts[one], tips[other]], axis=1)
        all_triangles[active[other // 3]] = np.stack([tips[other], ends[one], tips[one]], axis=1)
        active = np.flatnonzero(
            is_near[all_triangles[:, 0]] | is_near[all_triangles[:, 1]] | is_near[all_triangles[:, 2]]
        )
    return all_triangles
