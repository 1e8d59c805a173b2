"""Seeded clouds are a density for every direction."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ..mesh.arrays import Floats
from .field import Bounds, Field, Sampler, Steps
from .noise import Lattice, Points, SeededRandom, as_points, even_points, fractal, octaves, ramp

DENSITY = "density"

_STORMS = 9


@dataclass(frozen=True)
class Clouds(Field):
    """Its density is spread evenly over 0..1 by area, so the fraction f of the sky lies above 1 − f."""

    seed: int
    finest = 0.004
    is_costly = True

    @property
    def bounds(self) -> Mapping[str, Bounds]:
        return {DENSITY: Bounds(0.0, 1.0)}

    def sampler(self, steps: Steps) -> Sampler:
        generator = SeededRandom(self.seed, "clouds")
        storms = [(generator.unit(3), generator.between(0.2, 0.42)) for _ in range(_STORMS)]
        winds = [Lattice(generator, 3.0) for _ in range(2)]
        lattices = [each for each in octaves(generator, 2.2, 8) if each.frequency * min(steps) < 0.7]

        def density(points: Points) -> Floats:
            x, y, z = stirred(points, storms)
            east, north = (wind.noise(points) * 0.16 for wind in winds)
            belts = 0.12 * ramp(np.abs(z), 0.4, 0.75) + 0.08 * ramp(np.abs(z), 0.2, 0)
            return fractal(lattices, np.stack([x - y * east, y + x * east, 1.8 * (z + north)]), 0.78) + belts

        ranks = np.sort(density(even_points()[:, ::2]))[::40]
        fractions = np.linspace(0, 1, len(ranks))
        return lambda directions: {DENSITY: np.interp(density(as_points(directions)), ranks, fractions)}


def stirred(points: Points, storms: list[tuple[list[float], float]]) -> Points:
    """Return the points turned about each storm's eye, most near it, and one way in each hemisphere."""
    x, y, z = result = points.copy()
    for (a, b, c), size in storms:
        nearness = 1 - (1 - (x * a + y * b + z * c)) * (2 / (size * size))
        near = np.flatnonzero(nearness > 0)
        # This is the tangent of half the angle, which gives the cosine and sine without rounding unevenly.
        half = nearness[near] * nearness[near] * nearness[near] * (1.5 if c > 0 else -1.5)
        cos, sin = (1 - half * half) / (1 + half * half), 2 * half / (1 + half * half)
        p, q, r = x[near], y[near], z[near]
        along = (p * a + q * b + r * c) * (1 - cos)
        x[near] = p * cos + (b * r - c * q) * sin + a * along
        y[near] = q * cos + (c * p - a * r) * sin + b * along
        z[near] = r * cos + (a * q - b * p) * sin + c * along
    return result
