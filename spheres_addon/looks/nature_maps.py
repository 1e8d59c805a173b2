"""Nodes read a relief's rivers and climate from these lat/lon images, and so do not depend on the mesh."""

from typing import Any, NamedTuple

import numpy as np

from ..fields.climate import RAIN, SEA_LEVEL_TEMPERATURE
from ..fields.images import lat_lon_image
from ..fields.nature import Nature
from ..mesh.arrays import Array
from ..projection.pixels import encoded
from ..settings.declaration import Affects, non_default_settings
from ..settings.groups.directing import DirectingSettings
from ..settings.sphere import Sphere

RIVER_MAP, CLIMATE_MAP = "river_map", "climate_map"

_RIVER_ROWS, _CLIMATE_ROWS = 2048, 512
_MOST_RAIN, _COLDEST, _WARMEST = 6000.0, -25.0, 27.0
_NATURE_SETTINGS = {
    *("terrain", "seed", "terrain_scale", "terrain_detail", "terrain_roughness", "ocean", "flat_sea"),
    *("height_map", "height_channel", "height_zero", "elevation", "elevation_field"),
    *("map_center", "image_layout", "fisheye_angle"),
    *DirectingSettings.settings().keys() - {"fine_relief", "terrain_attributes"},
}


class Weather(NamedTuple):
    """Its values are arrays or sockets."""

    rain: Any
    sea_level_temperature: Any


def nature_settings(sphere: Sphere) -> dict[str, Any]:
    """Return the settings that the images depend on."""
    given = non_default_settings(sphere.settings(), sphere, Affects.MESH)
    return {name: value for name, value in given.items() if name in _NATURE_SETTINGS}


def drawn(name: str, nature: Nature) -> Array:
    if name == RIVER_MAP:
        assert nature.rivers
        return encoded(lat_lon_image(nature.rivers, _RIVER_ROWS), np.uint8)
    values = dict(
        zip(
            nature.climate.channels,
            np.moveaxis(lat_lon_image(nature.climate, _CLIMATE_ROWS), 2, 0),
            strict=True,
        )
    )
    red = np.sqrt(np.maximum(values[RAIN], 0) / _MOST_RAIN)  # so that a desert's rain keeps its digits
    green = (values[SEA_LEVEL_TEMPERATURE] - _COLDEST) / (_WARMEST - _COLDEST)
    return encoded(np.dstack([red, green, np.zeros_like(red)]), np.uint8)


def weather_from(red: Any, green: Any) -> Weather:
    """Return what a pixel of the climate's image stands for."""
    return Weather(red * red * _MOST_RAIN, green * (_WARMEST - _COLDEST) + _COLDEST)
