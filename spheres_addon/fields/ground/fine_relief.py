"""Seeded detail goes on below the finest of a source, and is as rough as the source is at each place."""

from collections.abc import Mapping, Sequence
from functools import lru_cache

import numpy as np

from ...frozen import frozen
from ...mesh.arrays import Floats, lengths
from ...parallel import in_blocks
from ..cells import cell_grid
from ..field import FINEST_STEP, HEIGHT, LEVEL, ArraySampler, Bounds, Field, Sampler, Steps, Values, slopes
from ..noise import SINGLE_PRECISION_STEP, Lattice, Points, SeededRandom, as_points, octaves, smoothstep

_MOST_OCTAVES = 7
_FINEST = 2.0**-17  # radians: what single precision holds
_ROUGHNESS_SIDE = 64
_SHALLOWS = 0.01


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
    return lambda directions: grid.locate(directions.T).blend(by_cell)


def roughness_of(source: Field, steps: Steps, finest: float) -> ArraySampler:
    """Return a function for the slope of the source's finest bumps."""
    if source.is_costly:
        return _tabled_roughness(source, min(finest, 0.3))
    return _roughness(source, steps, min(max(finest, min(steps)), 0.3))


def _ridges(lattices: Sequence[Lattice], points: Points) -> Floats:
    """Return octaves of ridges and gullies. Each is stronger on the crests of the one before."""
    total, support = np.zeros_like(points[0]), np.ones_like(points[0])
    for octave, lattice in enumerate(lattices):
        noise = lattice.noise(points)
        crest = 0.34 - 1.4 * np.abs(noise)
        total += (crest + 0.5 * noise) * support / 2**octave
        support = np.clip(0.35 + 0.65 * support + 1.3 * crest, 0.25, 1.8)
    return total


@frozen()
class FineRelief(Field):
    source: Field
    start: float  # the size of the source's finest detail, in radians
    strength: float
    seed: int
    rivers: Field | None = None  # which samples that are close enough to show their beds leave smooth

    has_sea: bool = False

    is_costly = True

    @property
    def bounds(self) -> Mapping[str, Bounds]:
        return self.source.bounds

    def _octave_count(self, most: int, finest: float) -> int:
        return sum(self.start / 2**octave >= finest for octave in range(most))

    @property
    def finest(self) -> float:
        return min(self.source.finest, self.start / 2 ** self._octave_count(_MOST_OCTAVES, _FINEST))

    def sampler(self, steps: Steps) -> Sampler:
        is_close = min(steps) < SINGLE_PRECISION_STEP
        roughness = roughness_of(self.source, steps, self.start)
        sampler, limits = self.source.sampler(steps), self.bounds[HEIGHT]
        count = (
            self._octave_count(32, FINEST_STEP / 2)
            if is_close
            else self._octave_count(_MOST_OCTAVES, _FINEST)
        )
        lattices = octaves(SeededRandom(self.seed, "fine"), 0.5 / self.start, count)
        water = self.rivers.pixel_sampler(steps) if self.rivers and is_close else None

        def detailed(directions: Floats) -> Values:
            values = sampler(directions)
            amount = roughness(directions) * (1 - values.get(LEVEL, 0)) * (1.8 * self.start * self.strength)
            if water:
                amount *= smoothstep(water(directions)[:, 0], 0.5, 0)
            if self.has_sea:  # Detail may fray a coast, but raises no island from the deep.
                amount = amount * smoothstep(values[HEIGHT], -_SHALLOWS, 0)
            heights = values[HEIGHT] + _ridges(lattices, as_points(directions, steps)) * amount
            return values | {HEIGHT: np.clip(heights, *limits)}

        return detailed
