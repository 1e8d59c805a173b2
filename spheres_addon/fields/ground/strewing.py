"""Things are strewn on a fixed grid, one to a cell, so that each has its place whoever looks at it.

Only the cells near an eye are ever listed. So the cost follows that ground, and not the planet's size.
"""

from math import ceil, log2, pi
from typing import NamedTuple

import numpy as np

from ...mesh.arrays import Floats, Ints
from ...parallel import in_blocks
from ..cells import FACES, dot, step_of, unit
from ..face_grids import fractions, grid_points, hashes
from ..noise import Points
from ..spacing import Eyes

_NEAREST = 0.14  # of the reach. All things are seen this far, and ever fewer beyond.
_MEAN_SQUARE = 0.18  # of a thing's own reach, over the greatest


class Strewn(NamedTuple):
    points: Points
    hashes: Ints  # From the fourth on, their `fractions` are free for other choices.


def strewn(key: int, spacing: float, eyes: Eyes | None, reach: float) -> Strewn:
    """Return one point for each `spacing` squared: near the eyes, or without any all over, in radii."""
    depth = max(ceil(log2(1.45 / spacing)), 0)
    face, i, j = np.arange(20), np.zeros(20, np.int64), np.zeros(20, np.int64)
    nearest: Floats = np.zeros(20)  # No eye is nearer to any point of the cell.
    for level in range(1, depth + 1):
        face, nearest = np.repeat(face, 4), np.repeat(nearest, 4)
        i, j = (2 * i[:, None] + (0, 0, 1, 1)).ravel(), (2 * j[:, None] + (0, 1, 0, 1)).ravel()
        if eyes and level < depth - 2:
            nearest = _distances(eyes, unit(grid_points(face, i + 0.5, j + 0.5, 2**level))) - 1.3 * step_of(
                2**level
            )
        kept = np.flatnonzero((i + j < 2**level) & (nearest < reach))
        face, i, j, nearest = face[kept], i[kept], j[kept], nearest[kept]
    own, side = hashes(key, face, i, j), 2**depth
    kept = np.flatnonzero(nearest < _own_reach(own, reach))
    face, i, j, own = face[kept], i[kept], j[kept], own[kept]
    u, v = i + fractions(own, 0), j + fractions(own, 1)
    points = grid_points(face, u, v, side)
    # Cells differ in area, so a small one holds its thing less often.
    areas = np.abs(np.linalg.det(FACES))[face] * side / np.sqrt(dot(points, points)) ** 3
    is_kept = (u + v < side) & (fractions(own, 2) < areas / spacing**2)
    points, own = unit(points[:, is_kept]), own[is_kept]
    if eyes:
        is_seen = _distances(eyes, points) < _own_reach(own, reach)
        points, own = points[:, is_seen], own[is_seen]
    return Strewn(points, own)


def _own_reach(own: Ints, reach: float) -> Floats:
    chance = fractions(own, 3)
    return reach * (_NEAREST + (1 - _NEAREST) * chance * chance * chance)


def _distances(eyes: Eyes, points: Points) -> Floats:
    return in_blocks(points.shape[1], lambda block: eyes.distances(points[:, block]))


def expected_count(spacing: float, eyes: Eyes | None, reach: float) -> float:
    """Return about how many points `strewn` gives, without listing any."""
    area = 4 * pi
    if eyes:
        cells = np.unique(np.floor((eyes.feet - eyes.feet[-1])[eyes.altitudes < reach] / reach + 0.5), axis=0)
        area = min(len(cells) * pi * reach * reach * _MEAN_SQUARE, area)
    return area / spacing**2
