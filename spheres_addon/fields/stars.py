"""These are a star's surface, and the galactic band of a starfield."""

from collections.abc import Mapping

import numpy as np

from ..frozen import frozen
from ..mesh.arrays import Floats
from .field import Bounds, NoiseField, RowSampler, Steps, Values
from .noise import Lattice, SeededRandom, as_points, fractal, octaves, smoothstep
from .rows import Rows, smooth

BRIGHTNESS, WARMTH = "brightness", "warmth"


@frozen()
class StarSurface(NoiseField):
    """Granules are bright cells between dark lanes. Spots lie in groups, in two belts beside the equator."""

    seed: int

    finest = 0.003

    @property
    def bounds(self) -> Mapping[str, Bounds]:
        return {BRIGHTNESS: Bounds(0.0, 1.0)}

    def row_sampler(self, steps: Steps) -> RowSampler:
        generator = SeededRandom(self.seed, "star")
        granules, network = [Lattice(generator, each) for each in (52, 66)], octaves(generator, 7, 3)
        regions, spots = octaves(generator, 2.6, 1), octaves(generator, 11, 4)

        def values(directions: Floats, rows: Rows | None) -> Values:
            points = as_points(directions)
            lanes = np.minimum(
                *(np.abs(smooth(each.noise, points, each.frequency, rows)) for each in granules)
            )
            brightness = 0.68 + 0.13 * smoothstep(lanes, 0, 0.22) + 0.05 * fractal(network, points, 0.6, rows)
            belt = smoothstep(np.abs(np.abs(points[2]) - 0.28), 0.3, 0.08)
            activity = smoothstep(fractal(regions, points, 1, rows), 0.05, 0.45) * belt
            field = fractal(spots, points, 0.5, rows) + 0.62 * activity
            brightness += 0.12 * activity * smoothstep(field, 0.3, 0.7)  # bright faculae surround the spots
            brightness *= (1 - 0.45 * smoothstep(field, 0.8, 0.86) * smoothstep(activity, 0, 0.3)) * (
                1 - 0.8 * smoothstep(field, 0.96, 1.03)
            )
            return {BRIGHTNESS: np.clip(brightness, 0, 1)}

        return values


@frozen()
class GalacticBand(NoiseField):
    """The band is a disc of stars seen from within, with a bulge at its centre and lanes of dust."""

    seed: int

    finest = 0.005

    @property
    def bounds(self) -> Mapping[str, Bounds]:
        return dict.fromkeys((BRIGHTNESS, WARMTH), Bounds(0.0, 1.0))

    def row_sampler(self, steps: Steps) -> RowSampler:
        generator = SeededRandom(self.seed, "galaxy")
        tilt = generator.between(0.35, 0.9) * (1 if generator.integer() % 2 else -1)
        clumps, dust, warp = (octaves(generator, *each) for each in ((3, 6), (5, 6), (2, 3)))

        def values(directions: Floats, rows: Rows | None) -> Values:
            x, y, z = points = as_points(directions)
            off_plane = z * float(np.cos(tilt)) + y * float(np.sin(tilt))
            bulge = np.exp((x - 1) * 9 - (off_plane / 0.2) ** 2)  # the centre is at longitude 0
            disc = np.exp(-np.abs(off_plane) / 0.12) * (0.36 + 0.2 * x)
            glow = (disc + 0.55 * bulge) * np.exp(0.9 * fractal(clumps, points, 0.72, rows))
            lane = np.exp(-(((off_plane + 0.09 * fractal(warp, points, 0.5, rows)) / 0.085) ** 2))
            dimming = smoothstep(fractal(dust, points, 0.68, rows) + 0.55 * lane, 0.1, 0.85) * smoothstep(
                np.abs(off_plane), 0.45, 0.05
            )
            return {
                BRIGHTNESS: np.sqrt(np.clip(glow * np.exp(-2.6 * dimming), 0, 1)),  # the root suits 8 bits
                WARMTH: np.clip(0.2 + 0.9 * bulge + 0.6 * dimming, 0, 1),
            }

        return values
