"""Each face of an icosahedron carries a triangular grid, which may be far too fine to hold whole.

A point of a grid with some `side` is named by its face and (i, j). Those are its weights for the face's
second and third corner, and the first has the rest of the side.
"""

from functools import cache

import numpy as np

from ..mesh.arrays import Floats, Ints
from .cells import FACES, face_weights
from .noise import Points


@cache
def _folds() -> Ints:
    """Return what each unit of negative weight adds, so that a grid goes on over the next face."""
    folds, corners = np.empty_like(FACES), FACES.reshape(-1, 3)
    for face, corner in np.ndindex(20, 3):
        own, edge = FACES[face, corner], np.delete(FACES[face], corner, axis=0).sum(axis=0)
        others = corners[~(corners[:, None] == FACES[face]).all(axis=2).any(axis=1)]
        folds[face, corner] = edge - own - others[(others @ edge).argmax()]
    return folds


def grid_places(points: Points, side: int) -> tuple[Ints, Floats, Floats]:
    """Return each point's face, and its (i, j) with their fractions."""
    face, a, b, c = face_weights(points)
    scale = side / (a + b + c)
    return face, b * scale, c * scale


def grid_points(face: Ints, i: Ints | Floats, j: Ints | Floats, side: int) -> Points:
    """Return points on the icosahedron. For whole (i, j) they are exact, whichever face names them."""
    weights = side - i - j, i, j
    return sum(
        FACES[face, corner].T * weight + _folds()[face, corner].T * np.minimum(weight, 0)
        for corner, weight in enumerate(weights)
    )  # type: ignore[return-value]


def hashes(key: int, *numbers: Ints) -> Ints:
    """Return 64 mixed bits for each set of whole numbers."""
    mixed = np.full(np.broadcast(*numbers).shape, key, np.uint64)
    for each in numbers:
        mixed = (mixed ^ each.astype(np.uint64)) * np.uint64(0x9E3779B97F4A7C15)
        mixed ^= mixed >> np.uint64(32)
    return mixed


def fractions(mixed: Ints, number: int) -> Floats:
    """Return the nth of many random numbers from 0 to 1 that each hash stands for."""
    mixed = (mixed + np.uint64(number * 0x632BE59BD9B4E019 % 2**64)) * np.uint64(0xD6E8FEB86659FD93)
    mixed ^= mixed >> np.uint64(32)
    return ((mixed * np.uint64(0xD6E8FEB86659FD93)) >> np.uint64(11)) * 2.0**-53
