"""Georeferenced grids as fields."""

from dataclasses import dataclass, replace
from math import degrees
from pathlib import Path

import numpy as np

from ..errors import warn
from ..files.grid_files import Grid, read_grid
from ..mesh.arrays import Floats
from ..projection.coordinates import lat_lon
from ..projection.pixels import between_cells
from .field import Sampler, Steps
from .height_map import HeightGrid, HeightMap

_METRES = {
    **dict.fromkeys(("", "m", "meter", "metre"), 1.0),
    **dict.fromkeys(("km", "kilometer", "kilometre"), 1000.0),
    **dict.fromkeys(("ft", "foot", "feet", "us survey foot"), 0.3048),
    **{"dm": 0.1, "cm": 0.01, "mm": 0.001, "fathom": 1.8288},
}


def values_at(grid: Grid, directions: Floats) -> Floats:
    """NaN where it has no data."""
    columns, (latitudes, longitudes) = grid.values.shape[1], lat_lon(directions)
    east = (longitudes - grid.west + 1e-7) % 360
    x, y = east / (360 / columns if grid.wraps else grid.cell[0]), (latitudes - grid.south) / grid.cell[1]
    return between_cells(grid.values, x, y, grid.wraps)


@dataclass(frozen=True)
class Elevation:
    """Metres above the body's radius, and 0 where the file has nothing. It is read no finer than needed."""

    file: Path
    field: str
    finest = 0.0

    def grid(self, steps: Steps) -> Grid:
        return read_grid("elevation", self.file, self.field, 1, min(degrees(min(steps)) / 1.5, 1))

    def metres(self, grid: Grid) -> Floats:
        if (unit := grid.unit.strip().lower().removesuffix("s")) not in _METRES:
            warn(f"elevation {str(self.file)!r} is in {grid.unit!r}, which is taken for metres")
        values = grid.values * np.float32(_METRES.get(unit, 1))
        is_from_centre = (
            np.fmin.reduce(values, axis=None) > 0.5 * grid.body_radius
        )  # as some planets' grids are
        return values - np.float32(grid.body_radius) if is_from_centre else values

    def sampler(self, steps: Steps) -> Sampler:
        grid = self.grid(steps)
        values = self.metres(grid)
        is_whole = grid.wraps and np.allclose(
            [grid.south, grid.cell[1] * len(values)], [-90, 180], 0, grid.cell[1] / 20
        )
        if is_whole and not np.isnan(values).any():
            return HeightMap(HeightGrid(values[::-1], "elevation"), grid.west + 180, 0).sampler(steps)
        in_metres = replace(grid, values=values)
        return lambda directions: np.nan_to_num(values_at(in_metres, directions))
