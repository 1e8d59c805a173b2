"""A field gives a value for every direction. Whatever uses one does not ask where it came from."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from math import cos, sin
from typing import Protocol

import numpy as np

from ..mesh.arrays import BLOCK, Array, Floats, normalised
from ..progress import advance
from ..projection.coordinates import east_and_north

Steps = tuple[float, float]  # radians from one sample to the next: along the equator, and along a meridian

# From unit vectors, (n, 3), to (n,) or (n, channels). A value depends on nothing but its own direction.
Sampler = Callable[[Floats], Floats]

_MOST_THREADS = 16  # beyond that they mostly wait for the interpreter's lock


class Field(Protocol):
    @property
    def finest(self) -> float:
        """The size of its smallest detail, in radians."""

    def sampler(self, steps: Steps) -> Sampler:
        """Without the detail that samples this far apart could only alias."""


def in_blocks(count: int, work: Callable[[slice], Array], *, size: int = BLOCK, task: str = "") -> Array:
    """The results of `work` on slices of `count` items, joined. Progress is reported for a named `task`.

    Blocks stay in the processor's cache, and NumPy releases the interpreter's lock, so threads scale.
    """
    pieces = -(-count // size)
    if pieces <= 1:
        return work(slice(0, count))
    slices = [slice(count * each // pieces, count * (each + 1) // pieces) for each in range(pieces)]
    result: Array | None = None
    with ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_THREADS)) as pool:
        try:
            for block, values in zip(slices, pool.map(work, slices), strict=True):
                if result is None:
                    result = np.empty((count, *values.shape[1:]), values.dtype)
                result[block] = values
                if task and pieces > 64:
                    advance(task, block.stop / count)
        finally:
            pool.shutdown(cancel_futures=True)
    assert result is not None
    return result


def evaluate(sampler: Sampler, points: Floats) -> Floats:
    """In the direction of each point, which may be at any distance."""
    return in_blocks(len(points), lambda block: sampler(normalised(points[block])))


def slopes(sampler: Sampler, up: Floats, reach: float) -> tuple[Floats, Floats]:
    """The mean of the values this far to four sides, and their gradient along the sphere."""
    ahead, mean, gradient = up * cos(reach), np.zeros(len(up), up.dtype), np.zeros_like(up)
    for axis in east_and_north(up):
        aside = axis * sin(reach)
        forth, back = sampler(ahead + aside), sampler(ahead - aside)
        mean += (forth + back) / 4
        gradient += axis * ((forth - back) / (2 * reach))[:, None]
    return mean, gradient
