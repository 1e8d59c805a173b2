"""A gas giant's bands are stirred by jets, eddies and storms."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ..mesh.arrays import Floats
from .clouds import stirred
from .field import Bounds, Field, Sampler, Steps, Values
from .noise import Points, SeededRandom, as_points, fractal, octaves, ramp

BAND = "band"  # 0 in a dark belt, and 1 in a bright zone
STORM = "storm"  # 1 in the great storm
_ROWS = np.linspace(-1, 1, 4096, dtype=np.float32)
_FLATTENING = 1.7  # jets draw everything out along the parallels
_STIRS = 3


@dataclass(frozen=True)
class GasBands(Field):
    seed: int
    turbulence: float

    finest = 0.003
    is_costly = True

    @property
    def bounds(self) -> Mapping[str, Bounds]:
        return dict.fromkeys((BAND, STORM), Bounds(0.0, 1.0))

    def sampler(self, steps: Steps) -> Sampler:
        generator, strength = SeededRandom(self.seed, "gas"), self.turbulence
        line = np.stack([0 * _ROWS, 0 * _ROWS, _ROWS * (1 + 0.4 * _ROWS * _ROWS)])
        wide = np.tanh(5 * fractal(octaves(generator, 5, 2), line, 0.5))
        bands = 0.55 + (0.16 + 0.26 * strength) * wide * (1 - 0.7 * _ROWS**2)
        bands += 0.3 * fractal(octaves(generator, 17, 5), line, 0.7) - 0.22 * _ROWS**6
        # The jets run between the bands, where eddies grow too.
        jets = np.convolve(np.gradient(wide, _ROWS), np.hanning(201) / 100, "same") / 12
        storms = _storms(generator, strength)
        eddies = [octaves(generator, 7 * 1.9**stir, 2) for stir in range(2 * _STIRS)]
        mottle = octaves(generator, 22, 4)

        def values(directions: Floats) -> Values:
            points = as_points(directions)
            points[2] *= _FLATTENING
            points /= np.sqrt((points * points).sum(axis=0))
            points = stirred(points, storms)
            roughening = fractal(mottle, points, 0.6)
            great, *ovals = (_within(points, *each) + 0.3 * roughening for each in storms)
            for stir in range(_STIRS):
                jet = np.interp(_latitude_sine(points), _ROWS, jets).astype(np.float32)
                reach = strength * 0.085 * (0.22 + np.minimum(np.abs(jet), 1)) / 1.45**stir
                east, north = (fractal(eddies[2 * stir + k], points, 0.5) * reach for k in range(2))
                x, y, z = points
                east += jet * 0.035
                points = np.stack([x - y * east, y + x * east, z + north])
            band = np.interp(_latitude_sine(points), _ROWS, bands)
            band += fractal(mottle, points * np.array([[0.45], [0.45], [1.3]], np.float32), 0.65) * (
                0.04 + 0.26 * strength
            )
            white = np.max(
                [
                    ramp(great, 0.25, 0.5) * (0.6 + roughening),
                    *(0.75 * ramp(each, 0.45, 0.9) for each in ovals),
                ],
                axis=0,
            )
            band += (0.95 - band) * white * min(2 * strength, 1)
            return {
                BAND: np.clip(band, 0, 1),
                STORM: ramp(great, 0.45, 0.8) * ramp(np.array(strength), 0.2, 0.5),
            }

        return values


def _latitude_sine(flattened: Points) -> Floats:
    x, y, z = flattened
    z = z / _FLATTENING
    return z / np.sqrt(x * x + y * y + z * z)


def _storms(generator: SeededRandom, strength: float) -> list[tuple[list[float], float]]:
    """Return each storm's eye and size. The first is the great one, and it faces longitude 0."""
    places = [(generator.between(-0.62, -0.48), generator.between(-0.5, 0.5), 0.06 + 0.3 * strength)]
    for _ in range(26):
        places.append(
            (generator.between(-1.25, 1.25), generator.between(-3.2, 3.2), generator.between(0.02, 0.07))
        )
    return [
        ([np.cos(north) * np.cos(east), np.cos(north) * np.sin(east), np.sin(north)], size)
        for north, east, size in places
    ]


def _within(points: Points, eye: list[float], size: float) -> Floats:
    """Return 1 at a storm's eye, and 0 at its rim."""
    x, y, z = points
    return 1 - (1 - (x * float(eye[0]) + y * float(eye[1]) + z * float(eye[2]))) * (2 / (size * size))
