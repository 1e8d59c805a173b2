"""Warmth falls with latitude and height. Prevailing winds carry rain inland, and ranges wring it out."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import Any

import numpy as np

from ...frozen import frozen
from ...mesh.arrays import Bools, Floats, Ints
from ..cells import CellGrid, cell_grid, unit
from ..field import HEIGHT, Bounds, Field, Sampler, Steps, Values, on_cells
from ..noise import SeededRandom, as_points, fractal, octaves, smoothstep
from .erosion import Bedrock

RAIN = "rain"  # in mm a year
SEA_LEVEL_TEMPERATURE = "sea_level_temperature"  # the year's mean, in °C
COOLING = 6.5e-3  # °C for each metre of height
TOP_METRES = 7000.0  # that the height 1 stands for, where the source has no unit

BIOMES = (
    *("SEA", "SEA_ICE", "LAKE", "ICE", "TUNDRA", "TAIGA", "DESERT", "GRASSLAND"),
    *("TEMPERATE_FOREST", "SAVANNA", "TROPICAL_FOREST"),
)

# These are the Earth's belts, by the sine of the latitude.
_TEMPERATURES = (0, 27), (0.3, 26), (0.5, 20.5), (0.71, 10), (0.87, -1), (0.96, -12), (1, -25)
_EASTWARD = (0, -0.8), (0.3, -1), (0.46, -0.3), (0.56, 0.6), (0.72, 1), (0.88, 0.6), (0.95, -0.4), (1, -0.4)
_POLEWARD = (0, 0), (0.12, -0.4), (0.4, -0.45), (0.55, 0.2), (0.8, 0.3), (0.95, -0.2), (1, 0)
_RISING_AIR = (0, 1.3), (0.13, 0.9), (0.27, 0.16), (0.47, 0.1), (0.62, 0.6), (0.78, 1), (0.92, 0.9), (1, 0.5)
_SEASONS = -0.1, 0.1  # how far the belts move
_STRIDE, _STRIDES = 0.022, 48  # how the air is followed upwind: the radians of a step, and their number


def _from_table(rows: Sequence[tuple[float, float]], places: Floats) -> Floats:
    """Interpolate between the rows. NumPy's own function may round differently on each processor."""
    result = np.full_like(places, rows[0][1])
    for (start, low), (end, high) in pairwise(rows):
        result += np.clip((places - start) / (end - start), 0, 1) * (high - low)
    return result


def _grid_of(ground: Bedrock) -> CellGrid:
    return cell_grid(max(ground.side * 3 // 8, 8))


def _season(grid: CellGrid, heights: Floats, is_sea: Floats, belts: Floats, warmth: Floats) -> Floats:
    """Return a season's rain, for belts that lie at these sines of the latitude."""
    x, y, z = points = grid.points
    from_equator, across = np.abs(belts), np.sqrt(x * x + y * y + 1e-6)
    east, north = np.stack([-y, x, 0 * z]) / across, np.stack([-x * z, -y * z, 1 - z * z]) / across
    poleward = _from_table(_POLEWARD, from_equator) * np.sign(belts)
    wind = east * _from_table(_EASTWARD, from_equator) + north * poleward
    upwind = grid.locate(unit(points - wind * _STRIDE))
    climb, rising = heights - upwind.blend(heights), _from_table(_RISING_AIR, from_equator)
    # A warm sea to the east of a continent feeds storms even under the dry belt.
    over_sea = is_sea
    to_east = grid.locate(unit(points + east * (1.5 * _STRIDE) - north * z * _STRIDE))
    for _ in range(12):
        over_sea = is_sea + (1 - is_sea) * to_east.blend(over_sea) * 0.86
    rising += (over_sea - is_sea) * smoothstep(from_equator, 0.8, 0.55) * smoothstep(rising, 0.8, 0.1) * 0.6
    lifted = np.maximum(climb, 0)
    kept = (0.993 - 0.012 * rising) * np.maximum(1 - 3.0 * lifted, 0.3)
    # Where air rises, forests give much of their rain back.
    gained = 0.3 * is_sea + 0.03 * (over_sea - is_sea) + 0.028 * rising * rising * (1 - is_sea)
    humidity = np.full_like(heights, 0.5)
    for _ in range(_STRIDES):
        humidity = upwind.blend(humidity) * kept
        humidity += (1 - humidity) * gained
    in_the_lee = 1 / (1 + 22 * np.maximum(-climb, 0))
    return humidity * warmth * (rising * in_the_lee + np.minimum(14 * lifted, 1.3) * (0.3 + rising))


@lru_cache(maxsize=2)
def _simulated(ground: Bedrock, seed: int) -> Values:
    grid = _grid_of(ground)
    highest = max(ground.field.bounds[HEIGHT].high - ground.sea, 0.5)
    above = (on_cells(ground.field, grid)[HEIGHT] - ground.sea) / highest
    heights, is_sea = grid.smoothed(np.maximum(above, 0)), (above <= 0).astype(np.float32)
    # The belts wander, as currents and pressure make them do.
    sines = grid.points[2]
    wander = fractal(octaves(SeededRandom(seed, "belts"), 1.8, 4), grid.points, 0.55)
    sines = sines + wander * (0.13 - 0.1 * sines * sines)
    temperatures = _from_table(_TEMPERATURES, np.abs(sines))
    warmth = 250 + 2700 * smoothstep(temperatures, -22, 40)  # warm air holds more water
    rains = [
        _season(grid, heights, is_sea, sines + shift * (1 - sines * sines), warmth) for shift in _SEASONS
    ]
    return {RAIN: grid.smoothed(sum(rains, 0 * warmth) / len(rains), 2), SEA_LEVEL_TEMPERATURE: temperatures}


@frozen()
class Climate(Field):
    ground: Bedrock
    seed: int

    @property
    def bounds(self) -> Mapping[str, Bounds]:
        return {RAIN: Bounds(0.0, 10_000.0), SEA_LEVEL_TEMPERATURE: Bounds(-25.0, 27.0)}

    @property
    def finest(self) -> float:
        return _grid_of(self.ground).step

    def sampler(self, steps: Steps) -> Sampler:
        grid, by_cell = _grid_of(self.ground), _simulated(self.ground, self.seed)

        def values(directions: Floats) -> Values:
            places = grid.locate(as_points(directions))
            return {name: places.blend(each) for name, each in by_cell.items()}

        return values


def wetness(rain: Any, temperature: Any) -> Any:
    """Return the rain over what a forest needs at this temperature. Both may be sockets."""
    return rain / (np.maximum(temperature, -2) * 32 + 330)


def biomes(temperature: Floats, rain: Floats, is_sea: Bools, is_lake: Bools) -> Ints:
    """Return indices into `BIOMES`, after Whittaker's chart. The first rule that holds decides."""
    wet = wetness(rain, temperature)
    rules = {
        "SEA_ICE": is_sea & (temperature < -13),
        "SEA": is_sea,
        "LAKE": is_lake,
        "ICE": temperature < -13,
        "TUNDRA": temperature < -5,
        "DESERT": wet < 0.33,
        "SAVANNA": (wet < 0.95) & (temperature > 19),
        "GRASSLAND": wet < 0.75,
        "TAIGA": temperature < 4,
        "TEMPERATE_FOREST": temperature <= 19,
    }
    numbers = [BIOMES.index(name) for name in rules]
    return np.select(list(rules.values()), numbers, BIOMES.index("TROPICAL_FOREST")).astype(np.int32)
