"""Air scatters light as gas and as dust, and its ozone absorbs.

The Earth's figures are those of Hillaire (2020), "A Scalable and Production Ready Sky and Atmosphere
Rendering Technique", for a depth of 100 km.

Lengths are in radii. A point's height is (r² − 1) / (2 depth), which runs from 0 on the ground to 1. A ray's
`along` is the distance from where it passes nearest the centre, over √(2 depth). In those terms every ray is
a parabola: its height is its least height plus along².
"""

from functools import cache
from math import pi
from typing import Any, NamedTuple

import numpy as np

from ...mesh.arrays import Array, Floats

# These are vertical optical depths, for red, green and blue.
GAS = np.array([5.802, 13.558, 33.1]) * 8e-3
OZONE = np.array([0.650, 1.881, 0.085]) * 15e-3
DUST = 4.4 * 1.2e-3
DUST_ALBEDO, DUST_ASYMMETRY, GROUND_ALBEDO = 4.0 / 4.4, 0.8, 0.1
_GAS_HEIGHT, _DUST_HEIGHT, _OZONE_MIDDLE, _OZONE_REACH = 0.08, 0.012, 0.25, 0.15

# Ozone's broad absorption falls on the green channel alone here, and would turn clouds pink. So green is
# dimmed no more than this blend of red and blue.
GREEN_LIMIT = 0.65, 0.0, 0.35
COLUMNS_SIZE, _COLUMN_STEPS = (128, 128), 96


class Medium(NamedTuple):
    """This record holds an air's vertical optical depths, and its depth in radii."""

    gas: tuple[float, ...]
    ozone: tuple[float, ...]
    dust: float
    depth: float

    @property
    def unit(self) -> float:
        """Return the radii in one unit of `along`."""
        return (2 * self.depth) ** 0.5

    def optical_depths(self, columns: Floats) -> Floats:
        """Return red, green and blue, for columns of gas, dust and ozone in the last axis."""
        matrix = np.array([self.gas, (self.dust,) * 3, self.ozone]) * (self.unit / self.depth)
        return columns @ matrix.astype(np.float32)

    def scattering(self, columns: Floats) -> tuple[Floats, Floats]:
        """Return the optical depths of scattering by gas and by dust."""
        return self.optical_depths(columns * (1, 0, 0)), self.optical_depths(columns * (0, DUST_ALBEDO, 0))


EARTH = Medium(tuple(GAS.tolist()), tuple(OZONE.tolist()), DUST, 0.0157)


def densities(height: Any) -> tuple[Any, Any, Any]:
    """Return the densities of gas, dust and ozone, each of which adds up to 1 over all heights."""
    gas, dust = (np.exp(height * (-1 / scale)) * (1 / scale) for scale in (_GAS_HEIGHT, _DUST_HEIGHT))
    return gas, dust, np.maximum(1 / _OZONE_REACH - abs(height - _OZONE_MIDDLE) * _OZONE_REACH**-2, 0)


def columns_of(heights: Floats, lengths: Floats) -> Floats:
    """Return the gas, dust and ozone in short stretches, as a new last axis."""
    return np.stack(densities(np.maximum(heights, 0)), axis=-1) * lengths[..., None]


def gas_phase(cosine: Any) -> Any:
    return (cosine * cosine + 1) * (3 / (16 * pi))


def dust_phase(cosine: Any) -> Any:
    g = DUST_ASYMMETRY
    return np.power(cosine * (-2 * g) + (1 + g * g), -1.5) * ((1 - g * g) / (4 * pi))


def without_magenta(optical_depths: Floats) -> Floats:
    limited = optical_depths.copy()
    limited[..., 1] = np.minimum(optical_depths[..., 1], optical_depths @ GREEN_LIMIT)
    return limited


def escaping(optical_depths: Floats) -> Floats:
    """Return the share of a stretch's own light that gets out of it."""
    optical_depths = np.maximum(optical_depths, 1e-12)
    return -np.expm1(-optical_depths) / optical_depths


@cache
def column_table() -> Floats:
    """Return the gas, dust and ozone between a point and space, on a rising ray. It serves any air.

    A row stands for √height, and a column for along / (1 + along), both from 0 to 1. A value is the
    column times 1 + along, which keeps it smooth.
    """
    root, share = (np.linspace(0, 1, count) for count in COLUMNS_SIZE)
    height, along = root[:, None, None] ** 2, (share / (1 + 1e-6 - share))[None, :, None]
    end = (1 - height) / (np.sqrt(along * along + 1 - height) + along + 1e-12)
    middles = (np.arange(_COLUMN_STEPS) + 0.5) / _COLUMN_STEPS
    way, lengths = end * middles**2, end * middles * (2 / _COLUMN_STEPS) * (1 + along)
    heights = (height + way * (2 * along + way)).astype(np.float32)
    return columns_of(heights, lengths.astype(np.float32)).sum(axis=2)


def sunlight(medium: Medium, heights: Floats, sines: Floats) -> tuple[Floats, Array]:
    """Return the optical depths towards a sun at these sines of elevation, and where the ground hides it.

    There the depths are those of a ray that grazes the ground.
    """
    along = sines * np.sqrt(1 + 2 * medium.depth * heights) / medium.unit
    is_hidden, along = along < -np.sqrt(heights), np.maximum(along, -np.sqrt(heights))
    rising = _rising_columns(heights, np.abs(along))
    level = _rising_columns(np.maximum(heights - along * along, 0), np.zeros_like(along))
    return medium.optical_depths(np.where(along[..., None] < 0, 2 * level - rising, rising)), is_hidden


def _rising_columns(heights: Floats, along: Floats) -> Floats:
    table, places = column_table(), (np.sqrt(heights), along / (1 + along))
    (row, down), (column, across) = map(between, places, COLUMNS_SIZE)
    upper, lower = (
        table[each, column] * (1 - across[..., None]) + table[each, column + 1] * across[..., None]
        for each in (row, row + 1)
    )
    return (upper + (lower - upper) * down[..., None]) / (1 + along[..., None])


def between(places: Floats, count: int) -> tuple[Any, Floats]:
    """Return the sample before each place in 0..1, and the share of the way to the next."""
    scaled = np.clip(places * (count - 1), 0, count - 1.001).astype(np.float32)
    before = scaled.astype(np.intp)
    return before, scaled - before.astype(np.float32)


def sun_place(sines: Any) -> Any:
    """Return where a sun's elevation lies in a table, from 0 to 1. Samples crowd round the horizon."""
    angle = np.arcsin(sines)
    return np.sign(angle) * np.sqrt(abs(angle) * (0.5 / pi)) + 0.5


def sun_sines(count: int) -> Floats:
    """Return the sines of the elevations that have evenly spread places."""
    signed = np.linspace(-1, 1, count)
    return np.sin(signed * np.abs(signed) * (pi / 2))
