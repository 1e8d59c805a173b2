"""All landforms leave coasts and pads alone, and leave out what their samples are too far apart to show.

They keep to the operations that `noise.py` allows.
"""

from abc import abstractmethod
from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np

from ....frozen import frozen
from ....mesh.arrays import Floats, Ints
from ...field import HEIGHT, LEVEL, Bounds, Field, Sampler, Steps, Values
from ...noise import Lattice, Points, SeededRandom, smoothstep
from ...spacing import spacing_at
from ..rivers import WATER, Rivers, lakes_of

# These channels say what covers the ground, from 0 to 1.
DAMP, SAND, STONY = COVER_CHANNELS = "damp", "sand", "stony"
BANK = "bank"  # the radians to the nearest stream's water, and negative in it
FAR = 1.0  # from any bank


class Samples(NamedTuple):
    points: Points  # in double precision
    spacing: Floats  # in radians

    def taken(self, chosen: Ints) -> "Samples":
        return Samples(self.points.take(chosen, axis=1), self.spacing[chosen])

    def showing(self, size: float) -> tuple[Ints, Floats]:
        """Return the samples that can show a feature this wide, and how much of it each does."""
        chosen = np.flatnonzero(self.spacing < size / 1.5)
        return chosen, smoothstep(self.spacing[chosen], size / 1.5, size / 3)


@frozen()
class Landform(Field):
    source: Field  # with heights from −1 to 1
    start: float  # the size of the source's finest detail, in radians
    strength: float
    seed: int
    gain: float  # the radii in a height of 1
    metre: float  # in radians
    has_coast: bool  # at the height 0
    has_water: bool
    rivers: Rivers | None = None

    is_costly = True

    @property
    def bounds(self) -> Mapping[str, Bounds]:
        shares = dict.fromkeys((*COVER_CHANNELS, WATER), Bounds(0.0, 1.0))
        return {**self.source.bounds, **shares, BANK: Bounds(-FAR, FAR)}

    @property
    def finest(self) -> float:
        return min(self.source.finest, self.metre / 2)

    @abstractmethod
    def shaper(self, steps: Steps) -> Callable[[Samples], Values]:
        """Return a function for the source's values with the new heights, and any channels of its own."""

    def sampler(self, steps: Steps) -> Sampler:
        shaper, limits = self.shaper(steps), self.bounds[HEIGHT]
        lakes = self.rivers and lakes_of(self.rivers)

        def values(directions: Floats) -> Values:
            points = directions.T.astype(float, order="C")
            found, none = shaper(Samples(points, spacing_at(steps, points))), np.zeros(len(directions))
            absent = dict.fromkeys((*COVER_CHANNELS, WATER), none) | {BANK: none + FAR}
            if lakes:
                found[WATER] = np.maximum(found.get(WATER, none), lakes(points))
            return absent | found | {HEIGHT: np.clip(found[HEIGHT], *limits)}

        return values

    def freedom(self, values: Values) -> Floats:
        """Return 1 where the ground may change, and 0 on a pad or a lake."""
        return 1 - values.get(LEVEL, np.zeros(len(values[HEIGHT])))

    def changed(self, values: Values, rises: Floats) -> Floats:
        """Return the heights after a rise in radii, which fades towards a pad and moves no coast."""
        heights, change = values[HEIGHT], rises * self.freedom(values) / self.gain
        if self.has_coast:
            room = np.maximum(heights, 0) * np.where(change < 0, 0.9, 9)
            change *= room / (room + np.abs(change) + 1e-30)
        return heights + change

    def rolling(self, purpose: str, widest: float, slopes: tuple[float, ...]) -> Callable[[Samples], Floats]:
        """Return a function for noise in radii. Each octave is a third as wide as the last, in metres."""
        generator = SeededRandom(self.seed, purpose)
        lattices = [Lattice(generator, 3**octave / (widest * self.metre)) for octave in range(len(slopes))]

        def rises(samples: Samples) -> Floats:
            total = np.zeros(len(samples.spacing))
            for lattice, slope in zip(lattices, slopes, strict=True):
                chosen, shown = samples.showing(1.5 / lattice.frequency)
                noise = lattice.noise(samples.points.take(chosen, axis=1))
                total[chosen] += noise * shown * (slope / lattice.frequency)
            return total

        return rises


def wave(turns: Floats) -> Floats:
    """Return what is nearly a sine, from parabolas."""
    within = turns - np.floor(turns) - 0.5
    return within * (8 - 16 * np.abs(within))
