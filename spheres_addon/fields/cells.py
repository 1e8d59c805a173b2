"""Worlds are simulated on a grid of their own, which has no seam and no pole, and is not the mesh's.

Its cells are the vertices of a divided icosahedron. It keeps to the operations that `noise.py` allows.
"""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from itertools import combinations, product
from typing import NamedTuple

import numpy as np

from ..mesh.arrays import Array, Floats, Ints, distinct
from .noise import Points

# Two Fibonacci numbers stand for the golden ratio, so that each point of the grid has whole coordinates.
_CORNERS = np.array(
    [np.roll((0, 987 * y, 1597 * z), turn) for turn, y, z in product(range(3), (1, -1), (1, -1))], np.int64
)
_NEAR_FACES = [
    face
    for face in map(np.array, combinations(_CORNERS, 3))
    if all(a @ b > 0 for a, b in combinations(face, 2)) and tuple(face.sum(axis=0)) > (0, 0, 0)
]
FACES = np.concatenate([_NEAR_FACES, np.negative(_NEAR_FACES)])  # face f + 10 is opposite to face f
_MIDDLES = FACES[:10].sum(axis=1).T[..., None].astype(np.float32)
# A direction's dot products with these are in proportion to its weights for a face's corners.
_TO_WEIGHTS = np.cross(np.roll(FACES, -1, 1), np.roll(FACES, -2, 1)).reshape(20, 9).T.astype(np.float32)
_TWICE_FACE_NUMBERS = np.arange(0, 20, 2, dtype=np.uint8)[:, None]
AROUND = (1, 0), (0, 1), (-1, 1), (-1, 0), (0, -1), (1, -1)


def dot(one: Points | Sequence[Floats], other: Points) -> Floats:
    return one[0] * other[0] + one[1] * other[1] + one[2] * other[2]


def unit(points: Points) -> Points:
    return points / np.sqrt(dot(points, points))


def step_of(side: int) -> float:
    """Return the usual angle from one cell to the next."""
    return 1.2 / side


class Places(NamedTuple):
    """This record holds the three cells round each of some directions, and their weights. Both are (3, n)."""

    cells: Ints
    weights: Floats

    def blend(self, by_cell: Array) -> Floats:
        return dot(by_cell.take(self.cells, mode="clip"), self.weights)

    def nearest(self) -> Ints:
        return np.take_along_axis(self.cells, self.weights.argmax(axis=0)[None], axis=0)[0]


class CellGrid:
    """A grid has 10 × `side`² + 2 cells."""

    def __init__(self, side: int) -> None:
        self.side, self.step = side, step_of(side)
        i, j = np.indices((side + 1, side + 1))
        j = np.minimum(j, side - i)  # beyond a face's third edge, the table repeats that edge
        self._is_in_face = j == np.arange(side + 1)
        i, j = i[self._is_in_face], j[self._is_in_face]
        x, y, z = (
            (a[:, None] * (side - i - j) + b[:, None] * i + c[:, None] * j).ravel() for a, b, c in FACES.T
        )
        _, first, numbers = np.unique((x << 42) + (y << 21) + z, return_index=True, return_inverse=True)
        on_faces = np.stack([x[first], y[first], z[first]]).astype(np.float32)
        self.points: Points = unit(on_faces)
        self.count = len(first)
        squares = dot(on_faces, on_faces)
        areas = 1 / (squares * np.sqrt(squares)).astype(float)
        self.areas = areas / np.cumsum(areas)[-1]  # as shares of the sphere's
        in_order = np.cumsum(self._is_in_face) - 1
        self._table = numbers.astype(np.int32).reshape(20, -1)[:, in_order].reshape(20, side + 1, side + 1)

    @cached_property
    def neighbours(self) -> Ints:
        """Return each cell's six neighbours, as (6, cells). One with only five is its own sixth."""
        side, result = self.side, np.tile(np.arange(self.count, dtype=np.int32), (6, 1))
        i, j = np.nonzero(self._is_in_face)
        own, is_inner, pairs = self._table[:, i, j], (i > 0) & (j > 0) & (i + j < side), []
        inner = own[:, is_inner]
        for slot, (down, right) in enumerate(AROUND):
            row, column = i + down, j + right
            result[slot, inner] = self._table[:, row[is_inner], column[is_inner]]
            on_edge = ~is_inner & (row >= 0) & (column >= 0) & (row + column <= side)
            others = self._table[:, row[on_edge], column[on_edge]]
            pairs.append((own[:, on_edge].astype(np.int64) * self.count + others).ravel())
        # A cell on an edge has its neighbours in several faces.
        keys = distinct(np.concatenate(pairs))
        cells, others = keys // self.count, keys % self.count
        result[np.arange(len(cells)) - np.searchsorted(cells, cells), cells] = others
        return result

    def smoothed(self, by_cell: Floats, rounds: int = 1) -> Floats:
        for _ in range(rounds):
            by_cell = sum((by_cell.take(each) for each in self.neighbours), by_cell) / 7
        return by_cell

    def locate(self, points: Points) -> Places:
        face, a, b, c = face_weights(points)
        scale, width = self.side / (a + b + c), self.side + 1
        u, v = b * scale, c * scale
        i, j = (np.clip(np.floor(each), 0, self.side - 1) for each in (u, v))
        u, v = u - i, v - j
        first = (face * width + i.astype(np.intp)) * width + j.astype(np.intp)
        # A square of the table is two triangles, which share the corners (1, 0) and (0, 1).
        beyond = u + v - 1
        corners = np.stack([np.where(beyond > 0, first + width + 1, first), first + width, first + 1])
        over = np.maximum(beyond, 0)
        return Places(
            self._table.take(corners).astype(np.intp), np.stack([np.abs(beyond), u - over, v - over])
        )


def face_weights(points: Points) -> tuple[Ints, Floats, Floats, Floats]:
    """Return each point's face, and numbers in proportion to its weights for the face's corners."""
    face = _nearest_faces(points)
    rows = [each.take(face, mode="clip") for each in _TO_WEIGHTS]
    a, b, c = (dot(rows[k : k + 3], points) for k in (0, 3, 6))
    return face, a, b, c


def _nearest_faces(points: Points) -> Ints:
    """Return the first face that each point is nearest to. NumPy's `argmax` is slow on columns."""
    nearness = dot(_MIDDLES, points)
    sizes = np.abs(nearness)
    faces = (nearness < 0).view(
        np.uint8
    ) + _TWICE_FACE_NUMBERS  # The lowest bit stands for the opposite face.
    first = (faces | (sizes != sizes.max(axis=0)) * np.uint8(128)).min(axis=0)
    return ((first >> 1) + 10 * (first & 1)).astype(np.intp)


class Vicinity:
    """A vicinity tells quickly which points may lie within `reach` of some others, from a grid of cubes."""

    def __init__(self, points: Points, reach: float) -> None:
        # A cube is at least twice as wide as the reach, so the corners of a box round a point find all.
        self._cubes_in_radius = min(0.5 / reach, 100)
        self._side = int(2 * self._cubes_in_radius * (1 + reach)) + 4
        self._is_near = np.zeros(self._side**3, bool)
        for corner in product((-reach, reach), repeat=3):
            self._is_near[self._cubes_of(points + np.array(corner, np.float32)[:, None])] = True

    def _cubes_of(self, points: Points) -> Ints:
        x, y, z = (points * self._cubes_in_radius + self._side / 2).astype(np.int32)
        return (x * self._side + y) * self._side + z

    def may_hold(self, points: Points) -> Ints:
        """Return the indices of these unit vectors that may be near."""
        return np.flatnonzero(self._is_near.take(self._cubes_of(points)))


@lru_cache(maxsize=4)
def cell_grid(side: int) -> CellGrid:
    return CellGrid(side)
