"""Woods grow where the terrain look shows green. The material and the scattered trees both ask here."""

from typing import NamedTuple

import numpy as np

from ..fields.field import Values
from ..fields.ground.climate import COOLING, RAIN, SEA_LEVEL_TEMPERATURE, TOP_METRES, wetness
from ..fields.ground.landforms.landform import DAMP, SAND, STONY
from ..fields.ground.relief import Relief
from ..fields.noise import SeededRandom, as_points, fractal, octaves, smoothstep
from ..fields.spacing import spacing_at
from ..form.form import Form
from ..mesh.arrays import Floats
from .bodies.terrain import TerrainLook, terrain_attribute
from .nature_maps import Weather
from .palettes import palette_of

_PATCH = 1400.0  # metres across a wood or a meadow


class Vegetation(NamedTuple):
    woods: Floats  # the share of the ground under trees
    lushness: Floats  # from 0 where nothing grows, to 1
    temperature: Floats  # in °C
    colors: Floats  # of the ground, seen from afar


def vegetation(sphere: Form, relief: Relief, values: Values, up: Floats) -> Vegetation:
    """Return what grows in these directions, where the relief has these values."""
    terrain, palette = terrain_attribute(relief, values, up), palette_of(sphere)
    height, _, polar = terrain.T
    weather = Weather(np.full(len(up), 900.0), 27 - 48 * polar * polar)
    if palette.reads_climate:
        found = relief.nature.climate.sampler(relief.steps)(up)
        weather = Weather(found[RAIN], found[SEA_LEVEL_TEMPERATURE])
    colors = TerrainLook(palette=palette).plain_colors(terrain, weather)
    temperature = weather[1] - np.maximum(height, 0) * (COOLING * TOP_METRES)
    red, green, blue = colors.T + 1e-6
    lushness = smoothstep(green / red, 0.72, 1.7) * smoothstep(blue / green, 0.7, 0.5)
    if palette.reads_climate:
        lushness = smoothstep(wetness(weather[0], temperature), 0.33, 1.2) * smoothstep(temperature, -5, -1)
    points, patch = as_points(up), _PATCH * sphere.metre
    patches = fractal(octaves(SeededRandom(sphere.seed, "woods"), 1 / patch, 4), points, 0.7)
    vigour = (
        0.72 * lushness - 0.45 - 0.3 * values.get(DAMP, 0) * (2 * lushness - 1) - 0.15 * values.get(STONY, 0)
    )
    blur = smoothstep(spacing_at(relief.steps, up.T) / patch, 0.1, 0.8)
    woods = smoothstep((vigour + patches * (1 - blur)) / (0.1 + 0.4 * blur), -1, 1)
    woods = (0.015 + 0.985 * woods) * smoothstep(lushness, 0, 0.08) * (1 - values.get(SAND, 0)) * (height > 0)
    return Vegetation(woods, lushness, temperature, colors)
