"""This module turns lines round a sphere into closed tubes of four sides, or into flat ribbons."""

import numpy as np

from .arrays import Bools, Floats, cross, normalised
from .surface import Surface, even_starts
from .topology import from_faces


def _left_and_up(points: Floats, is_first: Bools) -> tuple[Floats, Floats]:
    """Each line must have two points or more, and none twice in a row."""
    is_last = np.roll(is_first, -1)
    steps = normalised(np.diff(points, axis=0, append=2 * points[-1:]) + 1e-30)
    outgoing = np.where(is_last[:, None], np.roll(steps, 1, axis=0), steps)
    # The incoming step counts a little less, so that a hairpin bend still has a direction.
    along = outgoing + 0.999 * np.where(is_first[:, None], outgoing, np.roll(steps, 1, axis=0))
    left = normalised(cross(points, along) + 1e-30)
    return left, normalised(cross(along, left))


def ribbons(points: Floats, is_first: Bools, width: Floats | float) -> Surface:
    half = _left_and_up(points, is_first)[0] * (width / 2)
    positions = np.stack([points + half, points - half], axis=1, dtype=np.float32).reshape(-1, 3)
    starts = 2 * np.flatnonzero(~np.roll(is_first, -1)).astype(np.int32)
    return from_faces(positions, starts[:, None] + np.array([0, 1, 3, 2], np.int32))


def tubes(points: Floats, is_first: Bools, width: Floats | float) -> Surface:
    """Return a tube for each line, with one corner of its section pointing up."""
    is_last, (left, up) = np.roll(is_first, -1), _left_and_up(points, is_first)
    positions = np.empty((len(points), 4, 3), np.float32)
    for corner, (axis, sign) in enumerate(((left, 1), (up, 1), (left, -1), (up, -1))):
        positions[:, corner] = points + axis * (sign * width / 2)
    rings = np.arange(4 * len(points), dtype=np.int32).reshape(-1, 4)  # both its vertices and its edges
    here = rings[~is_last]
    beside = np.roll(here, -1, axis=1)
    lengthwise = rings.size + rings[: len(here)]
    walls = np.stack([here, beside, beside + 4, here + 4], axis=2)
    wall_edges = np.stack([here, np.roll(lengthwise, -1, axis=1), here + 4, lengthwise], axis=2)
    verts = np.concatenate([walls, rings[is_first, ::-1], rings[is_last]], axis=None)
    return Surface(
        positions.reshape(-1, 3),
        verts,
        even_starts(len(verts) // 4, 4),
        np.concatenate(
            [np.stack(ends, axis=2) for ends in ((rings, np.roll(rings, -1, axis=1)), (here, here + 4))]
        ).reshape(-1, 2),
        np.concatenate([wall_edges, rings[is_first][:, [2, 1, 0, 3]], rings[is_last]], axis=None),
    )
