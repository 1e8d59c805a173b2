"""Each seeded terrain gives a height and a tint, both in −1..1; the tint only varies the colour.

These formulas are released: see `noise.py` for what they may use. Nothing is left out on a coarse mesh, so
that every vertex lies on the one true surface. Fine octaves are too low to alias much.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from math import fsum, sqrt

import numpy as np

from ...frozen import frozen
from ...mesh.arrays import Array, Floats
from ..field import HEIGHT, TINT, Bounds, Field, NoiseField, RowSampler, Sampler, Steps, Values
from ..noise import (
    Lattice,
    Points,
    SeededRandom,
    as_points,
    even_points,
    fractal,
    level_of,
    octaves,
    ridged,
    smoothstep,
)
from ..rows import Rows, refined, smooth
from .plates import Tectonics

HeightAndTint = tuple[Floats, Floats]
Formula = Callable[[Points, Rows | None], HeightAndTint]
_CRATER_SHARPNESS = 4  # times the frequency of its grid
_EDGE_FREQUENCY = 12  # of noise that is as sharp as a rock's worn edges


@frozen()
class Terrain(NoiseField):
    kind: str
    seed: int
    scale: float
    detail: int
    roughness: float
    ocean: float

    @property
    def bounds(self) -> Mapping[str, Bounds]:
        return dict.fromkeys((HEIGHT, TINT), Bounds(-1.0, 1.0))

    @property
    def finest(self) -> float:
        return self.scale / 2 ** (self.detail + 1)

    def row_sampler(self, steps: Steps) -> RowSampler:
        formula = _formula(self)

        def values(directions: Floats, rows: Rows | None) -> Values:
            height, tint = formula(as_points(directions, steps), rows)
            return {HEIGHT: np.clip(height, -1, 1), TINT: np.clip(tint, -1, 1)}

        return values

    def octaves(self, purpose: str, frequency: float, count: int) -> list[Lattice]:
        return octaves(SeededRandom(self.seed, purpose), frequency / self.scale, count)


@frozen()
class LevelGround(Field):
    """Level ground has the range of a terrain, which leaves room for what is put on it."""

    height: float
    finest = np.inf

    @property
    def bounds(self) -> Mapping[str, Bounds]:
        return {HEIGHT: Bounds(-1.0, 1.0)}

    def sampler(self, steps: Steps) -> Sampler:
        return lambda directions: {
            HEIGHT: np.full(len(directions), self.height, as_points(directions[:0], steps).dtype)
        }


@lru_cache(maxsize=4)
def _formula(terrain: Terrain) -> Formula:
    return _FORMULAS[terrain.kind](terrain)


def _mountains(terrain: Terrain) -> Formula:
    lattices = terrain.octaves("mountains", 2.2, terrain.detail)

    def formula(points: Points, rows: Rows | None) -> HeightAndTint:
        height, tint = ridged(lattices, points, terrain.roughness)
        return 2 * height - 1, tint

    return formula


def _continents(terrain: Terrain) -> Formula:
    """Cut warped noise at the height that floods the ocean's fraction. Ranges follow belts, inland."""
    bends = (
        terrain.octaves("bend x", 1.9, 1)
        + terrain.octaves("bend y", 1.9, 1)
        + terrain.octaves("bend z", 1.9, 1)
    )
    plates = terrain.octaves("plates", 1.15, terrain.detail)
    belt, climate = terrain.octaves("belts", 2.1, 1), terrain.octaves("climate", 2.4, min(terrain.detail, 3))
    ranges = terrain.octaves("ranges", 10, max(terrain.detail - 4, 1))
    ragged = sqrt(terrain.roughness * sqrt(terrain.roughness))  # coasts are rougher than slopes

    def crust(points: Points) -> tuple[Points, Floats]:
        bent = points + np.stack([bend.noise(points) for bend in bends]) * (0.17 * terrain.scale)
        return bent, fractal(plates, bent, ragged) / 0.3

    sea_level = level_of(crust(even_points())[1], terrain.ocean)

    def formula(points: Points, rows: Rows | None) -> HeightAndTint:
        bent, rise = crust(points)  # It is exact in a picture too, whose coasts must be the mesh's.
        rise -= sea_level
        height = 0.26 * rise / (1 + 1.8 * np.abs(rise)) - 0.82 * smoothstep(-rise, 0.12, 1.1)
        land = np.flatnonzero(rise > 0.08)
        here = bent.take(land, axis=1)
        along_belt = smoothstep(np.abs(belt[0].noise(here) + 0.1 * rise[land] - 0.1), 0.3, 0.0)
        peaks = ridged(ranges, points.take(land, axis=1), terrain.roughness)[0]
        height[land] += peaks * (0.14 + 0.72 * along_belt) * smoothstep(rise[land], 0.08, 0.75)
        return height, 1.1 * fractal(climate, bent, 0.6, rows) + 0.22 * np.clip(rise, 0, 2) - 0.15

    return formula


def _bombarded(
    grids: Sequence[tuple[Lattice, float]], points: Points, surface: HeightAndTint, plains: Floats
) -> HeightAndTint:
    """Return the surface with craters added.

    Each cell of a grid holds a ball, and where that meets the sphere lies a crater with its ejecta. The ball
    stays within its cell, so a point asks one cell of each grid. Grids come with the depth of their craters
    for each radian of width. On `plains`, few have fallen.
    """
    hits = (_hits(lattice, steepness, points) for lattice, steepness in grids)
    hit, room, across, width, age, steepness = (np.concatenate(each) for each in zip(*hits, strict=True))
    out = np.sqrt(np.maximum(1 - room / across, 0))  # 0 in the middle, and 1 where the ejecta end
    bowl, apron = np.minimum(out / 0.66, 1), np.minimum((1 - out) / 0.34, 1)
    floor = np.minimum(width * 5, 0.62)  # a large one is flat, with a peak in the middle
    wall = np.maximum(bowl * bowl - floor * floor, 0) / (1 - floor * floor)
    profile = (
        wall * (0.6 + 0.4 * wall) - 1 + 0.36 * apron * apron * wall + 0.7 * floor * smoothstep(bowl, 0.2, 0)
    )
    age -= np.floor(age)
    kept = np.maximum(1 - plains[hit] * smoothstep(age, 0.05, 0.25), 0.08)
    depth = (1 - 0.8 * age) * kept * steepness * width / (1 + 11 * width)
    fresh = (
        smoothstep(age, 0.14, 0) * apron * (0.2 + 0.4 * bowl) / (1 + 10 * width) + 0.09 * kept * wall * apron
    )
    height, tint = (
        start + np.bincount(hit, change, len(start)).astype(start.dtype)
        for start, change in zip(surface, (profile * depth, fresh), strict=True)
    )
    return height, tint


def _with_craters(
    grids: Sequence[tuple[Lattice, float]],
    points: Points,
    surface: HeightAndTint,
    plains: Floats,
    rows: Rows | None,
) -> HeightAndTint:
    """Return what `_bombarded` does. In a picture, wide craters are worked out at every other pixel."""
    wide = [each for each in grids if rows and rows.stride(_CRATER_SHARPNESS * each[0].frequency) > 1]
    if rows and wide:
        level = np.zeros_like(plains[::2])
        changes = _bombarded(wide, np.ascontiguousarray(points[:, ::2]), (level, level), plains[::2])
        height, tint = refined(np.reshape(changes, (2, -1, rows.columns // 2)), rows.columns).reshape(2, -1)
        surface = surface[0] + height, surface[1] + tint
    narrow = grids[len(wide) :]
    return _bombarded(narrow, points, surface, plains) if narrow else surface


def _hits(lattice: Lattice, steepness: float, points: Points) -> tuple[Array, ...]:
    """Return the points that lie in a ball, and for each how far within, and its crater's size and age."""
    cells, within, numbers = lattice.cell_randoms(points)
    reach, middle = 0.39 + 0.105 * numbers[3], numbers[:3]
    middle *= 0.5 - reach
    middle += 0.5
    within -= middle
    within *= within
    room = reach * reach - (within[0] + within[1] + within[2])
    hit = np.flatnonzero(room > 0)
    cells += middle
    x, y, z = cells.take(hit, axis=1) - lattice.shift
    off, reach = np.sqrt(x * x + y * y + z * z) - lattice.frequency, reach[hit]  # from the surface
    across = np.maximum(reach * reach - off * off, 1e-6)
    return (
        hit,
        room[hit],
        across,
        np.sqrt(across) / lattice.frequency,
        reach * 977,
        np.full_like(off, steepness),
    )


def _crater_grids(
    terrain: Terrain, frequency: float, sizes: int, each: int, depth: float
) -> list[tuple[Lattice, float]]:
    generator, grids, steepness = SeededRandom(terrain.seed, "craters"), [], depth / terrain.scale
    for size in range(sizes):
        cells = frequency * 2**size / terrain.scale
        grids += [(Lattice(generator, cells * (1 + step / each)), steepness) for step in range(each)]
        steepness *= min(1.7 * terrain.roughness, 1.3)
    return grids


def _craters(terrain: Terrain) -> Formula:
    grids = _crater_grids(terrain, 1.0, max(terrain.detail - 2, 1), 3, 10)
    highlands = terrain.octaves("highlands", 1.3, min(terrain.detail, 4))

    def formula(points: Points, rows: Rows | None) -> HeightAndTint:
        rolling = fractal(highlands, points, 0.56, rows)
        plains = smoothstep(rolling, -0.05, -0.25)
        surface = 0.3 * np.maximum(rolling, -0.2), 0.05 + 0.25 * rolling - 0.55 * plains
        return _with_craters(grids, points, surface, plains, rows)

    return formula


def _rock(terrain: Terrain) -> Formula:
    """Cut a solid with planes, and give it worn edges, lumps and a few craters."""
    generator = SeededRandom(terrain.seed, "facets")
    longest, planes = generator.unit(3), []
    for _ in range(round(min(max(26 / terrain.scale, 12), 80))):
        normal = generator.unit(3)
        along = fsum(a * b for a, b in zip(normal, longest, strict=True))
        distance = generator.between(0.62, 0.82) + 0.42 * along * along
        planes.append([each / distance for each in normal])
    lumps = terrain.octaves("lumps", 1.4, terrain.detail)
    grids = _crater_grids(terrain, 1.3, max(terrain.detail - 4, 1), 2, 2.6)

    def inverse_radius(points: Points) -> Floats:
        x, y, z = points
        nearness = np.full_like(x, 1e-3)  # the 32nd power of 1 / radius, which rounds the planes' edges
        for a, b, c in planes:
            power = np.maximum(x * a + y * b + z * c, 0.1)
            for _ in range(5):
                power *= power
            nearness += power
        for _ in range(5):
            nearness = np.sqrt(nearness)
        return nearness

    def formula(points: Points, rows: Rows | None) -> HeightAndTint:
        nearness = smooth(inverse_radius, points, _EDGE_FREQUENCY, rows)
        lumpy = fractal(lumps, points, terrain.roughness, rows)
        surface = 3 * (1 / nearness - 0.9) + 0.5 * lumpy, 0.4 * lumpy
        height, tint = _with_craters(grids, points, surface, np.zeros_like(lumpy), rows)
        return height / np.sqrt(1 + 0.5 * height * height), 0.6 * tint - 0.22

    return formula


def _plates(terrain: Terrain) -> Formula:
    return Tectonics(
        terrain.seed, terrain.scale, terrain.detail, terrain.roughness, terrain.ocean, terrain.octaves
    )


_FORMULAS = {
    "PLATES": _plates,
    "CONTINENTS": _continents,
    "MOUNTAINS": _mountains,
    "CRATERS": _craters,
    "ROCK": _rock,
}
