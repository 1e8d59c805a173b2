"""Nodes read a relief's rivers and climate from these lat/lon images, and so do not depend on the mesh."""

from typing import Any, NamedTuple

import numpy as np

from ..fields.ground.climate import RAIN, SEA_LEVEL_TEMPERATURE
from ..fields.ground.nature import Nature
from ..fields.images import lat_lon_image
from ..form.declaration import Affects
from ..mesh.arrays import Array
from ..projection.pixels import encoded

RIVER_MAP, CLIMATE_MAP = "river_map", "climate_map"
MADE_FROM = {RIVER_MAP: Affects.CLIMATE | Affects.RIVERS, CLIMATE_MAP: Affects.CLIMATE}

_RIVER_ROWS, _CLIMATE_ROWS = 2048, 512
_MOST_RAIN, _COLDEST, _WARMEST = 6000.0, -25.0, 27.0


class Weather(NamedTuple):
    """Its values are arrays or sockets."""

    rain: Any
    sea_level_temperature: Any


def drawn(name: str, nature: Nature) -> Array:
    if name == RIVER_MAP:
        assert nature.rivers
        return lat_lon_image(nature.rivers, _RIVER_ROWS, dtype=np.uint8)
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
