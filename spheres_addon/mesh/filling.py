"""Triangles that fill loops in a plane, holes and islands included, with no loop over the points.

Each point is joined to the sides that it sees to its left and right. The points that see one side form, with
it, a "monotone mountain" (Fournier and Montuno), and the mountains tile the region. In a mountain any convex
corner is an ear, so many are clipped at once. Lawson's flips then make the triangles Delaunay's.
"""

import numpy as np

from .arrays import Array, Floats, Ints, runs
from .topology import edge_keys

_TURN = np.exp(0.3731j)  # so that no two points are level
_MOST_ROUNDS = 200  # the thinnest triangles go first


def turning(a: Array, b: Array, c: Array) -> Floats:
    """Twice the signed area of triangles whose corners are complex numbers."""
    return ((b - a).conj() * (c - a)).imag


def triangles_within(points: Array, following: Ints) -> Ints:
    """Points are complex. The region lies to the left of the side from each to its `following` one."""
    points = points * _TURN
    return _flipped(points, _clipped(points, *_mountains(points, following)))


def _mountains(points: Array, following: Ints) -> tuple[Ints, Ints]:
    """Each one's corners, anticlockwise from the end of its side to the start; and the side of each."""
    order = np.argsort(points.imag, kind="stable")
    ranks = np.argsort(order)
    low, high = np.minimum(ranks, ranks[following]), np.maximum(ranks, ranks[following])
    sides, levels = runs(low + 1, high - low - 1)
    seers, start, end = order[levels], points[sides], points[following[sides]]
    across = (
        start + (end - start) * ((points[seers].imag - start.imag) / (end.imag - start.imag)) - points[seers]
    ).real
    by_distance = np.lexsort([np.abs(across), across > 0, seers])
    nearest = by_distance[np.diff(2 * seers[by_distance] + (across[by_distance] > 0), prepend=-1) != 0]
    rises = ranks < ranks[following]
    nearest = nearest[rises[sides[nearest]] == (across[nearest] > 0)]  # from within the region
    bases = np.unique(sides[nearest])
    corners, owners = (
        np.concatenate([seers[nearest], bases, following[bases]]),
        np.concatenate([sides[nearest], bases, bases]),
    )
    around = np.lexsort([np.where(rises[owners], -ranks[corners], ranks[corners]), owners])
    return corners[around], owners[around]


def _clipped(points: Array, corners: Array, owners: Array) -> Ints:
    triangles = [np.empty((0, 3), int)]
    while len(inner := np.flatnonzero((owners[1:-1] == owners[:-2]) & (owners[1:-1] == owners[2:])) + 1):
        ears = corners[inner[:, None] + np.arange(-1, 2)]
        areas = turning(*points[ears.T])
        ranks = np.zeros(len(corners))  # of two neighbours, only the higher goes in this round
        ranks[inner] = (areas > 0) * (1 + inner * 0.6180339887 % 1)
        chosen = (ranks[inner] > ranks[inner - 1]) & (ranks[inner] > ranks[inner + 1])
        chosen[areas.argmax()] |= not chosen.any()  # rounding may leave none convex
        triangles.append(ears[chosen])
        corners, owners = np.delete(corners, inner[chosen]), np.delete(owners, inner[chosen])
    return np.concatenate(triangles)


def _flipped(points: Array, every: Ints) -> Ints:
    active = np.arange(len(every))  # only round an edge that was at fault can another come to be
    for _ in range(_MOST_ROUNDS):
        triangles = every[active]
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
        every[active[one // 3]] = np.stack([tips[one], starts[one], tips[other]], axis=1)
        every[active[other // 3]] = np.stack([tips[other], ends[one], tips[one]], axis=1)
        active = np.flatnonzero(is_near[every[:, 0]] | is_near[every[:, 1]] | is_near[every[:, 2]])
    return every
