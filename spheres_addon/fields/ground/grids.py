"""Georeferenced grids are read as fields."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from math import degrees, radians
from pathlib import Path

import numpy as np

from ...errors import warn
from ...files.grids.grid import Grid
from ...files.grids.reading import read_grid
from ...files.grids.slices import Slice
from ...files.grids.units import metres_of_height
from ...frozen import frozen
from ..field import HEIGHT, Bounds, Field, Sampler, Steps
from .height_map import HeightGrid, HeightMap


@frozen()
class Elevation(Field):
    """An elevation gives metres above the body's radius, and 0 where the file has nothing.

    The file is read no finer than samples need.
    """

    file: Path
    variable: str
    mesh_steps: Steps  # its bounds are those of the grid as it is read for these
    file_version: str = ""  # so that a changed file is another field
    finest = 0.0

    @cached_property
    def bounds(self) -> Mapping[str, Bounds]:
        metres = self._in_metres(self.mesh_steps).values
        low, high = (float(each.reduce(metres, axis=None, initial=0)) for each in (np.fmin, np.fmax))
        return {HEIGHT: Bounds(low, high)}

    @property
    def smallest_feature(self) -> float:
        return radians(self._read(self.mesh_steps).file_step)

    @property
    def body_radius(self) -> float:
        return self._read(self.mesh_steps).quantity.body_radius

    @property
    def is_costly(self) -> bool:
        return self._read(self.mesh_steps).cells.is_costly

    def _read(self, steps: Steps) -> Grid:
        chosen = Slice("elevation", self.variable)
        return read_grid("elevation", self.file, chosen, min(degrees(min(steps)) / 1.5, 1))

    def _in_metres(self, steps: Steps) -> Grid:
        grid = self._read(steps)
        quantity = grid.quantity
        if (metres := metres_of_height(quantity.unit.strip() or "m")) is None:
            warn(f"elevation {str(self.file)!r} is in {quantity.unit!r}, which is taken for metres")
        upward = -1 if quantity.is_depth else 1
        values = grid.values * np.float32(upward * (metres or 1))
        # Some planets' grids give the distance from the centre.
        if np.fmin.reduce(values, axis=None) > 0.5 * quantity.body_radius:
            values -= np.float32(quantity.body_radius)
        return replace(grid, values=values)

    def sampler(self, steps: Steps) -> Sampler:
        grid = self._in_metres(steps)
        if (world_map := grid.cells.as_world_map(grid.values)) and not np.isnan(grid.values).any():
            heights, centre = world_map
            return HeightMap(HeightGrid(heights, "elevation"), centre, 0).sampler(steps)
        grid.interpolated(np.eye(3))  # this builds the search tables, before several threads need them
        return lambda directions: {HEIGHT: np.nan_to_num(grid.interpolated(directions))}


class ElevationArray(HeightMap):
    """This elevation gives metres from a plain array. Its bounds include sea level, as a grid's do."""

    @property
    def bounds(self) -> Mapping[str, Bounds]:
        return {HEIGHT: super().bounds[HEIGHT].including(0.0)}
