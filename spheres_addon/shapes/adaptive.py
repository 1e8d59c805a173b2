"""An octahedron's triangles are halved, level by level, wherever an eye sees them too large.

Each triangle has an apex and a base, and is halved from its apex. Two triangles that share their base are
halved together or not at all, so no crack can form. The edges keep to the seam, and meet at the poles.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..frozen import frozen
from ..mesh.arrays import Bools, Floats, Ints, blocks, dot, normalised
from ..mesh.surface import Surface, even_starts

MARGIN = 1.5  # edge lengths from a triangle's middle, which its own and its neighbours' edges lie within
_MOST_LEVELS = 64  # Edges are then shorter than a thousand-millionth of the radius.


@frozen()
class Eye:
    """An eye is a viewpoint, in the space of the sphere at radius 1."""

    position: Floats
    reach: float  # Farther ground lies behind the horizon.
    clearance: float  # No ground is nearer.
    sides: Floats  # (planes, 3) the outward normals of its field; none if it sees all round
    is_wide: bool  # its field is more than half of the circle


class TooManyFaces(Exception):
    pass


@frozen()
class Criterion:
    """A criterion tells which triangles to halve."""

    eyes: tuple[Eye, ...]  # the nearest to the ground first
    angle: float  # in radians
    falloff: float  # how quickly edges grow beyond what is seen. Too quick a growth would hold back what is.

    def wanted(self, corners: list[Floats]) -> Bools:
        """Return whether some eye sees each triangle too large. Each corner is (triangles, 3)."""
        a, b, c = corners
        longest = np.sqrt(np.maximum.reduce([dot(each, each) for each in (a - b, b - c, c - a)]))
        # Within this distance of its middle, an eye may see an edge span more than the angle.
        limits, middles = longest * (1 / self.angle + MARGIN), (a + b + c) / 3
        result, middles = np.zeros(len(a), bool), np.ascontiguousarray(middles.T)
        for eye in self._distinct_eyes(float(limits.min()), float(limits.max())):
            offsets = middles - eye.position[:, None]
            distances = np.sqrt(dot(offsets.T, offsets.T))
            if len(near := np.flatnonzero((distances < limits) & ~result)):
                seen = self._lengthened(eye, offsets.take(near, axis=1).T, distances[near], longest[near])
                result[near] = seen < limits[near]
        return result

    def _lengthened(self, eye: Eye, offsets: Floats, distances: Floats, margins: Floats) -> Floats:
        """Return the distances from the eye, lengthened for points that it cannot see."""
        hidden = distances - eye.reach
        if len(eye.sides):
            beyond = [dot(offsets, side) for side in eye.sides]
            hidden = np.maximum(hidden, (np.minimum if eye.is_wide else np.maximum).reduce(beyond))
        return distances + self.falloff * np.maximum(hidden - 2 * margins, 0)

    def _distinct_eyes(self, least: float, most: float) -> list[Eye]:
        """Return the eyes that matter at these distances. Those that nearly coincide count as one."""
        found: dict[tuple, Eye] = {}
        for eye in (each for each in self.eyes if each.clearance < most):
            key = (
                *np.round(eye.position / (0.01 * least)).tolist(),
                *np.round(eye.sides * 200).ravel().tolist(),
            )
            first = found.setdefault(key, eye)
            found[key] = replace(first, reach=max(first.reach, eye.reach))
        return list(found.values())


class _Level(NamedTuple):
    """Each array is (3, triangles). Item k of the last two lies between the corners k and k + 1."""

    corners: Ints  # the apex, and then the base's two ends, anticlockwise
    edges: Ints
    neighbours: Ints  # on this level, or else −1


def _octahedron() -> tuple[Floats, Ints, _Level]:
    points = np.array([[1, 0, 0], [0, 1, 0], [-1, 0, 0], [0, -1, 0], [0, 0, 1], [0, 0, -1]], float)
    here, east, west = ((np.arange(4, dtype=np.int32) + step) % 4 for step in (0, 1, -1))
    north, south = 0 * here + 4, 0 * here + 5
    edges = np.hstack([[here, east], [north, here], [south, here]]).T
    level = _Level(
        np.hstack([[north, here, east], [south, east, here]]),
        np.hstack([[here + 4, here, east + 4], [east + 8, here, here + 8]]),
        np.hstack([[west, here + 4, east], [east + 4, here, west + 4]]),
    )
    return points, edges, level


class _Rows:
    """This array grows by doubling."""

    def __init__(self, rows: Floats) -> None:
        self._rows, self.count = rows, len(rows)

    def add(self, rows: Floats) -> None:
        if (end := self.count + len(rows)) > len(self._rows):
            grown = np.empty((2 * end, 3))
            grown[: self.count] = self.all
            self._rows = grown
        self._rows[self.count : end], self.count = rows, end

    @property
    def all(self) -> Floats:
        return self._rows[: self.count]


def _halved(level: _Level, chosen: Ints, middles: Ints, first_edge: int) -> tuple[_Level, Ints]:
    """Return the chosen triangles' halves, and their new edges. Triangle r gives the halves 2r and 2r + 1."""
    (apex, left, right), edges, around = (each.take(chosen, axis=1) for each in level)
    own = 2 * np.arange(len(chosen), dtype=np.int32)
    first_half = np.full(level.corners.shape[1] + 1, -2, np.int32)  # So both halves of none are negative.
    first_half[chosen] = own
    on_left, across, on_right = first_half.take(around)
    spoke, left_part, right_part = first_edge + own, first_edge + own + 1, first_edge + across + 1
    halves = (
        ((middles, apex, left), (middles, right, apex)),
        ((spoke, edges[0], left_part), (right_part, edges[2], spoke)),
        ((own + 1, on_left + 1, across + 1), (across, np.maximum(on_right, -1), own)),
    )
    new_edges = np.stack([middles, apex, left, middles], axis=1).reshape(-1, 2)
    return _Level(*(np.stack(each, axis=-1).reshape(3, -1) for each in halves)), new_edges


def adaptive_sphere(
    least_levels: int, criterion: Criterion, raised: Callable[[Floats], Floats], face_limit: int
) -> Surface:
    """Return the unit sphere. `raised` takes directions to the points that the eyes see there."""
    start, first_edges, level = _octahedron()
    directions, points, edges = _Rows(start), _Rows(raised(start)), [first_edges]
    finished: list[tuple[Ints, Ints]] = []
    for depth in range(_MOST_LEVELS + 1):
        is_halved = _to_halve(level, points.all, criterion, is_forced=depth < least_levels) & (
            depth < _MOST_LEVELS
        )
        finished.append((level.corners.T[~is_halved], level.edges.T[~is_halved]))
        if not len(chosen := np.flatnonzero(is_halved)):
            break
        if 2 * directions.count + len(chosen) > face_limit:
            raise TooManyFaces
        partners = level.neighbours[1].take(chosen)
        owners, middle_of = chosen[chosen < partners], np.empty(len(is_halved), np.int32)
        middle_of[owners] = middle_of[partners[chosen < partners]] = directions.count + np.arange(len(owners))
        left, right = (directions.all.take(each.take(owners), axis=0) for each in level.corners[1:])
        directions.add(middles := normalised(left + right))
        points.add(raised(middles) if criterion.eyes else middles)
        level, new_edges = _halved(level, chosen, middle_of.take(chosen), sum(map(len, edges)))
        edges.append(new_edges)
    corner_verts, corner_edges = (np.concatenate(each).ravel() for each in zip(*finished, strict=True))
    is_used = np.zeros(sum(map(len, edges)), bool)
    is_used[corner_edges] = True
    return Surface(
        np.asfortranarray(directions.all),
        corner_verts,
        even_starts(len(corner_verts) // 3, 3),
        np.concatenate(edges)[is_used],
        (np.cumsum(is_used, dtype=np.int32) - 1).take(corner_edges),
    )


def _to_halve(level: _Level, points: Floats, criterion: Criterion, *, is_forced: bool) -> Bools:
    partners = level.neighbours[1]
    if is_forced or not criterion.eyes:
        return np.full(len(partners), is_forced)
    wanted = np.concatenate(
        [
            criterion.wanted([points.take(each[block], axis=0) for each in level.corners])
            for block in blocks(len(partners))
        ]
    )
    return (wanted | wanted.take(partners)) & (partners >= 0)
