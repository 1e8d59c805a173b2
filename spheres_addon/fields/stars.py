"""These are a star's surface, and the galactic band of a starfield."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ..mesh.arrays import Floats
from .field import Bounds, Field, Sampler, Steps, Values
from .noise import Lattice, SeededRandom, as_points, fractal, octaves, ramp

BRIGHTNESS, WARMTH = "brightness", "warmth"


@dataclass(frozen=True)
class StarSurface(Field):
    """Granules are bright cells between dark lanes. Spots lie in groups, in two belts beside the equator."""

    seed: int

    finest = 0.003
    is_costly = True

    @property
    def bounds(self) -> Mapping[str, Bounds]:
        return {BRIGHTNESS: Bounds(0.0, 1.0)}

    def sampler(self, steps: Steps) -> Sampler:
        generator = SeededRandom(self.seed, "star")
        granules, network = [Lattice(generator, each) for each in (52, 66)], octaves(generator, 7, 3)
        regions, spots = octaves(generator, 2.6, 1), octaves(generator, 11, 4)

        def values(directions: Floats) -> Values:
            points = as_points(directions)
            lanes = np.minimum(*(np.abs(each.noise(points)) for each in granules))
            brightness = 0.68 + 0.13 * ramp(lanes, 0, 0.22) + 0.05 * fractal(network, points, 0.6)
            belt = ramp(np.abs(np.abs(points[2]) - 0.28), 0.3, 0.08)
            activity = ramp(fractal(regions, points, 1), 0.05, 0.45) * belt
            field = fractal(spots, points, 0.5) + 0.62 * activity
            brightness += 0.12 * activity * ramp(field, 0.3, 0.7)  # bright faculae surround the spots
            brightness *= (1 - 0.45 * ramp(field, 0.8, 0.86) * ramp(activity, 0, 0.3)) * (
                1 - 0.8 * ramp(field, 0.96, 1.03)
            )
            return {BRIGHTNESS: np.clip(brightness, 0, 1)}

        return values


@dataclass(frozen=True)
class GalacticBand(Field):
    """The band is a disc of stars seen from within, with a bulge at its centre and lanes of dust."""

    seed: int

    finest = 0.005
    is_costly = True

    @property
    def bounds(self) -> Mapping[str, Bounds]:
        return dict.fromkeys((BRIGHTNESS, WARMTH), Bounds(0.0, 1.0))

    def sampler(self, steps: Steps) -> Sampler:
        generator = SeededRandom(self.seed, "galaxy")
        tilt = generator.between(0.35, 0.9) * (1 if generator.integer() % 2 else -1)
        clumps, dust, warp = (octaves(generator, *each) for each in ((3, 6), (5, 6), (2, 3)))

        def values(directions: Floats) -> Values:
            x, y, z = points = as_points(directions)
            off_plane = z * float(np.cos(tilt)) + y * float(np.sin(tilt))
            bulge = np.exp((x - 1) * 9 - (off_plane / 0.2) ** 2)  # the centre is at longitude 0
            disc = np.exp(-np.abs(off_plane) / 0.12) * (0.36 + 0.2 * x)
            glow = (disc + 0.55 * bulge) * np.exp(0.9 * fractal(clumps, points, 0.72))
            lane = np.exp(-(((off_plane + 0.09 * fractal(warp, points, 0.5)) / 0.085) ** 2))
            dimming = ramp(fractal(dust, points, 0.68) + 0.55 * lane, 0.1, 0.85) * ramp(
                np.abs(off_plane), 0.45, 0.05
            )
            return {
                BRIGHTNESS: np.sqrt(np.clip(glow * np.exp(-2.6 * dimming), 0, 1)),  # the root suits 8 bits
                WARMTH: np.clip(0.2 + 0.9 * bulge + 0.6 * dimming, 0, 1),
            }

        return values
