"""Georeferenced grids are read as fields."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from math import degrees
from pathlib import Path

import numpy as np

from ..errors import warn
from ..files.grid_files import Grid, read_grid
from ..mesh.arrays import Floats
from ..projection.coordinates import lat_lon
from ..projection.pixels import sample_bilinear
from .field import HEIGHT, Bounds, Field, Sampler, Steps
from .height_map import HeightGrid, HeightMap

_METRES = {
    **dict.fromkeys(("", "m", "meter", "metre"), 1.0),
    **dict.fromkeys(("km", "kilometer", "kilometre"), 1000.0),
    **dict.fromkeys(("ft", "foot", "feet", "us survey foot"), 0.3048),
    **{"dm": 0.1, "cm": 0.01, "mm": 0.001, "fathom": 1.8288},
}


def values_at(grid: Grid, directions: Floats) -> Floats:
    """Return the grid's values in these directions, and NaN where it has no data."""
    columns, (latitudes, longitudes) = grid.values.shape[1], lat_lon(directions)
    east = (longitudes - grid.west + 1e-7) % 360
    x, y = east / (360 / columns if grid.wraps else grid.cell[0]), (latitudes - grid.south) / grid.cell[1]
    return sample_bilinear(grid.values, x, y, grid.wraps)


@dataclass(frozen=True)
class Elevation(Field):
    """An elevation gives metres above the body's radius, and 0 where the file has nothing.

    The file is read no finer than samples need.
    """

    file: Path
    variable: str
    mesh_steps: Steps  # its bounds are those of the grid as it is read for these
    finest = 0.0

    @cached_property
    def bounds(self) -> Mapping[str, Bounds]:
        metres = self._in_metres(self.mesh_steps).values
        low, high = (float(each.reduce(metres, axis=None, initial=0)) for each in (np.fmin, np.fmax))
        return {HEIGHT: Bounds(low, high)}

    @property
    def body_radius(self) -> float:
        return self._read(self.mesh_steps).body_radius

    def _read(self, steps: Steps) -> Grid:
        return read_grid("elevation", self.file, self.variable, 1, min(degrees(min(steps)) / 1.5, 1))

    def _in_metres(self, steps: Steps) -> Grid:
        grid = self._read(steps)
        if (unit := grid.unit.strip().lower().removesuffix("s")) not in _METRES:
            warn(f"elevation {str(self.file)!r} is in {grid.unit!r}, which is taken for metres")
        values = grid.values * np.float32(_METRES.get(unit, 1))
        # Some planets' grids give the distance from the centre.
        if np.fmin.reduce(values, axis=None) > 0.5 * grid.body_radius:
            values -= np.float32(grid.body_radius)
        return replace(grid, values=values)

    def sampler(self, steps: Steps) -> Sampler:
        grid = self._in_metres(steps)
        height = grid.cell[1] * len(grid.values)
        is_whole = grid.wraps and np.allclose([grid.south, height], [-90, 180], 0, grid.cell[1] / 20)
        if is_whole and not np.isnan(grid.values).any():
            return HeightMap(HeightGrid(grid.values[::-1], "elevation"), grid.west + 180, 0).sampler(steps)
        return lambda directions: {HEIGHT: np.nan_to_num(values_at(grid, directions))}


class ElevationArray(HeightMap):
    """This elevation gives metres from a plain array. Its bounds include sea level, as a grid's do."""

    @property
    def bounds(self) -> Mapping[str, Bounds]:
        return {HEIGHT: super().bounds[HEIGHT].including(0.0)}
