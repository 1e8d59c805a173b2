"""Seeded detail goes on below the finest of a source, and is as rough as the source is at each place."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from ..mesh.arrays import Floats, lengths
from .cells import cell_grid
from .field import HEIGHT, LEVEL, ArraySampler, Bounds, Field, Sampler, Steps, Values, slopes
from .noise import SeededRandom, as_points, octaves
from .parallel import in_blocks

_MOST_OCTAVES = 7
_FINEST = 2.0**-17  # radians: what single precision holds
_ROUGHNESS_SIDE = 64


def _roughness(source: Field, steps: Steps, reach: float) -> ArraySampler:
    """Return a function for the height of the source's bumps of this reach, over that reach."""
    sampler = source.sampler(steps)

    def heights(directions: Floats) -> Floats:
        return sampler(directions)[HEIGHT]

    def roughness(directions: Floats) -> Floats:
        mean, gradient = slopes(heights, directions, reach)
        bend, slope = (heights(directions) - mean) / reach, 0.4 * lengths(gradient)
        return np.sqrt(bend * bend + slope * slope)

    return roughness


@lru_cache(maxsize=2)
def _tabled_roughness(source: Field, reach: float) -> ArraySampler:
    grid = cell_grid(_ROUGHNESS_SIDE)
    exact = _roughness(source, (max(reach, grid.step / 4),) * 2, reach)
    by_cell = grid.smoothed(
        in_blocks(grid.count, lambda block: exact(grid.points.T[block])).astype(np.float32)
    )
    return lambda directions: grid.locate(as_points(directions)).blend(by_cell)


@dataclass(frozen=True)
class FineRelief(Field):
    source: Field
    start: float  # the size of the source's finest detail, in radians
    strength: float
    seed: int

    is_costly = True

    @property
    def bounds(self) -> Mapping[str, Bounds]:
        return self.source.bounds

    @property
    def _octave_count(self) -> int:
        return sum(self.start / 2**octave >= _FINEST for octave in range(_MOST_OCTAVES))

    @property
    def finest(self) -> float:
        return min(self.source.finest, self.start / 2**self._octave_count)

    def sampler(self, steps: Steps) -> Sampler:
        if self.source.is_costly:
            roughness = _tabled_roughness(self.source, min(self.start, 0.3))
        else:
            roughness = _roughness(self.source, steps, min(max(self.start, min(steps)), 0.3))
        sampler, limits = self.source.sampler(steps), self.bounds[HEIGHT]
        lattices = octaves(SeededRandom(self.seed, "fine"), 0.7 / self.start, self._octave_count)

        def detailed(directions: Floats) -> Values:
            values, points = sampler(directions), as_points(directions)
            detail = sum(lattice.noise(points) / 2**octave for octave, lattice in enumerate(lattices))
            amount = roughness(directions) * (1 - values.get(LEVEL, 0)) * (2.0 * self.start * self.strength)
            return values | {HEIGHT: np.clip(values[HEIGHT] + detail * amount, *limits)}

        return detailed
