"""Fields of dunes lie between dry, rocky valleys. Each dune has a long back and a steep face in its lee."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ....frozen import frozen
from ....mesh.arrays import Floats
from ...cells import dot
from ...field import HEIGHT, Steps, Values
from ...noise import Lattice, Points, SeededRandom, fractal, octaves, smoothstep
from .landform import DAMP, SAND, STONY, Landform, Samples
from .valleys import Valleys

_SIZES = (2600.0, 0.04), (310.0, 0.075), (42.0, 0.05)  # the metres between crests, and the height over that
_FIELD = 45_000.0  # metres across
_LEE = 0.24  # of the way from one crest to the next
_ROCKY = 1.3  # the strength of the valleys


@frozen()
class Dunes(Landform):
    def shaper(self, steps: Steps) -> Callable[[Samples], Values]:
        own: Any = vars(self) | {"strength": self.strength * _ROCKY, "has_water": False, "rivers": None}
        rocky = Valleys(**own, cliffs=0.95).shaper(steps)
        source, generator = self.source.sampler(steps), SeededRandom(self.seed, "dunes")
        fields, wind = octaves(generator, 1 / (_FIELD * self.metre), 4), np.array(generator.unit(3))
        sizes = [_Crests(generator, wind, length * self.metre, height) for length, height in _SIZES]

        def shaped(samples: Samples) -> Values:
            values = source(samples.points.T)
            shown = smoothstep(samples.spacing / (_FIELD * self.metre), 0.3, 0.1)
            sand = smoothstep(fractal(fields, samples.points, 0.5), -0.2, -0.02)
            sand = 0.53 + (sand - 0.53) * shown
            rises = np.zeros_like(sand)
            for crests in sizes:
                chosen, shown = samples.showing(crests.length)
                rises[chosen] += crests.rises(samples.points.take(chosen, axis=1)) * shown
            heights, stony = (
                self.changed(values, rises * (sand * min(self.strength, 1.3))),
                np.zeros_like(sand),
            )
            bare = np.flatnonzero(sand < 1)
            rock, share = rocky(samples.taken(bare)), 1 - sand[bare]
            heights[bare] += (rock[HEIGHT] - values[HEIGHT][bare]) * share
            stony[bare] = (0.4 + 0.6 * rock[STONY]) * share
            sand[bare] = np.maximum(sand[bare], rock[DAMP] * 0.8)  # It drifts into the dry valleys too.
            return values | {HEIGHT: heights, SAND: sand, STONY: stony}

        return shaped


class _Crests:
    """Dunes of one size lie across the wind, in rows that wind, fork and die out."""

    def __init__(self, generator: SeededRandom, wind: Floats, length: float, height: float) -> None:
        self.length, self._height = length, height * length
        # Where the first wind blows into the ground and so makes no rows, the second takes over.
        first = wind + 0.35 * np.array(generator.unit(3))
        self._winds = [
            each / np.sqrt(dot(each, each)) for each in (first, np.cross(first, generator.unit(3)))
        ]
        self._bends, self._heights = octaves(generator, 0.28 / length, 2), Lattice(generator, 0.6 / length)

    def rises(self, points: Points) -> Floats:
        bend, total = fractal(self._bends, points, 0.55) * 1.7, np.zeros(points.shape[1])
        second = smoothstep(np.abs(dot(self._winds[0], points)), 0.6, 0.8)
        for wind, share in zip(self._winds, (1 - second, second), strict=True):
            turns = dot(wind, points) / self.length + bend
            within = turns - np.floor(turns)
            back, lee = within / (1 - _LEE), (1 - within) / _LEE
            total += share * np.minimum(back * back * (2.3 - 1.3 * back), lee * (0.7 + 0.3 * lee))
        return (total * np.clip(0.65 + 1.1 * self._heights.noise(points), 0, 1.1) - 0.3) * self._height
