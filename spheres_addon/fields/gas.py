"""A gas giant's bands are stirred by jets, eddies and storms."""

from collections.abc import Mapping

import numpy as np

from ..frozen import frozen
from ..mesh.arrays import Array, Floats
from .field import Bounds, NoiseField, RowSampler, Steps, Values
from .noise import Lattice, Points, SeededRandom, as_points, fractal, octaves, smoothstep
from .rows import Rows

BAND = "band"  # 0 in a dark belt, and 1 in a bright zone
STORM = "storm"  # 1 in the great storm
_ROWS = np.linspace(-1, 1, 4096, dtype=np.float32)
_FLATTENING = 1.7  # jets draw everything out along the parallels
_STIRS = 3
Storm = tuple[list[float], float]  # its eye and its size


@frozen()
class GasBands(NoiseField):
    seed: int
    turbulence: float

    finest = 0.003

    @property
    def bounds(self) -> Mapping[str, Bounds]:
        return dict.fromkeys((BAND, STORM), Bounds(0.0, 1.0))

    def row_sampler(self, steps: Steps) -> RowSampler:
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

        def values(directions: Floats, rows: Rows | None) -> Values:
            points = as_points(directions)
            points[2] *= _FLATTENING
            points /= np.sqrt((points * points).sum(axis=0))
            low, high = points[2].min(initial=1), points[2].max(initial=-1)
            near = [(eye, size) for eye, size in storms if low - 2 * size < eye[2] < high + 2 * size]
            points = stirred(points, near)
            white, storm = _storm_cover(points, storms[0], near, mottle)
            for stir in range(_STIRS):
                jet: Array = _at_latitude(jets, points)
                reach = strength * 0.085 * (0.22 + np.minimum(np.abs(jet), 1)) / 1.45**stir
                east, north = (fractal(eddies[2 * stir + k], points, 0.5, rows) * reach for k in range(2))
                x, y, z = points
                east += jet * 0.035
                points = np.stack([x - y * east, y + x * east, z + north])
            band = _at_latitude(bands, points)
            band += fractal(mottle, points * np.array([[0.45], [0.45], [1.3]], np.float32), 0.65) * (
                0.04 + 0.26 * strength
            )
            band += (0.95 - band) * white * min(2 * strength, 1)
            return {BAND: np.clip(band, 0, 1), STORM: storm * float(smoothstep(np.array(strength), 0.2, 0.5))}

        return values


def _at_latitude(table: Floats, flattened: Points) -> Floats:
    """Interpolate a table that has a value for each of `_ROWS`."""
    x, y, z = flattened
    z = z / _FLATTENING
    places = np.clip((z / np.sqrt(x * x + y * y + z * z) + 1) * ((len(table) - 1) / 2), 0, len(table) - 1.001)
    below, table = np.floor(places), table.astype(np.float32, copy=False)
    indices = below.astype(np.intp)
    return table.take(indices) + np.diff(table).take(indices) * (places - below)


def _storm_cover(
    points: Points, great: Storm, near: list[Storm], mottle: list[Lattice]
) -> tuple[Floats, Floats]:
    """Return how white the storms make each point, and how far it lies within the great one."""
    white, within_great = np.zeros((2, points.shape[1]), np.float32)
    for storm in near:
        within = _within(points, *storm)
        chosen = np.flatnonzero(within > -0.3)  # Its rough rim reaches no farther.
        roughening = fractal(mottle, points.take(chosen, axis=1), 0.6) if len(chosen) else 0
        within = within[chosen] + 0.3 * roughening
        if storm == great:
            within_great[chosen] = smoothstep(within, 0.45, 0.8)
        cover = (
            smoothstep(within, 0.25, 0.5) * (0.6 + roughening)
            if storm == great
            else 0.75 * smoothstep(within, 0.45, 0.9)
        )
        white[chosen] = np.maximum(white[chosen], cover)
    return white, within_great


def _storms(generator: SeededRandom, strength: float) -> list[Storm]:
    """Return the storms. The first is the great one, and it faces longitude 0."""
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


def stirred(points: Points, storms: list[Storm]) -> Points:
    """Return the points turned about each storm's eye, most near it, and one way in each hemisphere."""
    x, y, z = result = points.copy()
    for eye, size in storms:
        a, b, c = map(float, eye)  # NumPy's own doubles would make all of this double.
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
