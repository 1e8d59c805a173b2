"""The Fibonacci lattice runs from pole to pole, and is triangulated as its convex hull without a search.

Neighbours differ by Fibonacci numbers. For two in a row, a < b, the points i, i + a, i + b and i + a + b
form a quad. Far enough from the poles it folds along its long diagonal, i to i + a + b, which makes two
triangles. They are on the hull unless a quad of the next size folds that way too, and takes their edge a.
"""

from functools import cache
from itertools import combinations

import numpy as np

from ..mesh.arrays import Array, Floats, Ints, blocks, cross, dot, empty_points
from ..mesh.surface import Surface
from ..mesh.topology import from_faces
from .solids import GOLDEN_RATIO

# The first few points break that pattern. Their triangles are searched for among the first several.
IRREGULAR, _SEARCHED = 4, 20


def fibonacci(count: int) -> Surface:
    """Return the hull of points from the north pole to the south, each a golden angle further east."""
    points = empty_points(count)
    for block in blocks(count):
        steps = np.arange(block.start, block.stop)
        across = 2 * np.sqrt(steps * (count - 1.0 - steps)) / (count - 1)
        turns = steps * (2 - GOLDEN_RATIO)
        angles = (turns - np.floor(turns)) * (2 * np.pi)
        points[block, 0], points[block, 1] = across * np.cos(angles) + 0.0, across * np.sin(angles) + 0.0
        points[block, 2] = (count - 1 - 2 * steps) / (count - 1)
    if count <= 2 * _SEARCHED:
        return from_faces(points, _hull(points, count))
    north = _hull(points[:_SEARCHED], IRREGULAR)
    # Counting from the other end turns the lattice over without mirroring it.
    return from_faces(
        points, np.concatenate([north, *_regular_triangles(points), count - 1 - north], dtype=np.int32)
    )


def polar_triangles(count: int) -> Ints:
    """Return the triangles at the north pole that break the pattern."""
    triangles = fibonacci(count).corner_verts.reshape(-1, 3)
    return triangles[triangles.min(axis=1) < IRREGULAR]


@cache
def _triples(count: int) -> Ints:
    return np.array(list(combinations(range(count), 3)))


def _hull(points: Floats, first: int) -> Ints:
    """Return the hull's triangles that have one of the `first` points, by trying every triangle.

    A triangle is on the hull when all other points lie on one side of its plane; that side is its back.
    """
    triples = _triples(len(points))
    triples = triples[triples[:, 0] < first]
    a, b, c = points[triples.T]
    heights = dot(cross(b - a, c - a)[:, None], points - a[:, None])
    np.put_along_axis(heights, triples, 0, axis=1)
    return np.concatenate([triples[heights.max(axis=1) <= 0], triples[heights.min(axis=1) >= 0][:, ::-1]])


def _regular_triangles(points: Floats) -> list[Array]:
    """Return the hull's triangles between the two polar caps, as runs of consecutive first points i.

    Quads of one size fold along their long diagonal from i = `firsts[size]` to its mirror image in the
    south, and get more upright towards the equator, so that range has no holes. Each gives the triangles
    (i, i + a, i + a + b) and (i, i + b, i + a + b). In the middle of the range, `taken`, the next size folds
    too and uses up their edge a, which leaves a run on each side. Every edge so gets exactly two triangles.
    """
    numbers = [1, 2]
    while sum(numbers[-2:]) < min(len(points) / 2, 8 * len(points) ** 0.5):
        numbers.append(sum(numbers[-2:]))
    short, long = np.array(numbers[:-1]), np.array(numbers[1:])
    firsts = [*_first_folds(points, short, long).tolist(), len(points)]
    triangles = []

    for size, (a, b) in enumerate(zip(short.tolist(), long.tolist(), strict=True)):
        start = max(firsts[size], IRREGULAR)
        end = len(points) - a - b
        for middle, shift, is_anticlockwise in (a, b, size % 2 == 1), (b, 0, size % 2 == 0):
            taken = firsts[size + 1] + shift, end - b - firsts[size + 1] + shift
            spans = (
                [(start, taken[0]), (taken[1], end - start)]
                if taken[0] < taken[1]
                else [(start, end - start)]
            )
            steps = np.array([0, middle, a + b] if is_anticlockwise else [0, a + b, middle], np.int32)
            for low, high in spans:
                triangles.append(
                    np.arange(max(low, start), min(high, end - start), dtype=np.int32)[:, None] + steps
                )
    return triangles


def _first_folds(points: Floats, short: Ints, long: Ints) -> Ints:
    """Find each size's first quad that folds along its long diagonal, by bisection to the equator."""
    low, high = np.zeros_like(short), (len(points) - short - long + 1) // 2
    # Fibonacci steps go east and west in turn, so each size is the mirror image of the one before.
    handed = (-1) ** np.arange(len(short))
    while (undecided := low < high).any():
        middle = (low + high) // 2
        a, b, far = (points[middle + step] - points[middle] for step in (short, long, short + long))
        # The long diagonal is the outer one when the corner b lies below the plane of the other three.
        folds = dot(cross(far, a), b) * handed < 0
        low, high = np.where(undecided & ~folds, middle + 1, low), np.where(folds, middle, high)
    return low
