"""This module reads a georeferenced grid of any format. Only local files are read."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import numpy as np

from ...errors import SphereError
from ..cache import cached_by_file
from ..paths import check_readable
from .grid import Grid
from .netcdf import is_netcdf, open_netcdf
from .rasters import open_raster
from .slices import Layer


@cached_by_file(3)
def read_grid(setting: str, file: Path, layer: Layer, finest: float) -> Grid:
    """Read one layer. Where the file's cells are smaller than `finest` degrees, they are averaged."""
    what, open_grid = f"{setting} {str(file)!r}", open_netcdf if is_netcdf(file) else open_raster
    with open_grid(what, file, layer) as opened:
        grid = replace(opened.read(what, finest), file_step=min(opened.cells.size))
    if np.isnan(np.fmax.reduce(grid.values, axis=None)):
        raise SphereError(f"{what} has no data: each cell of this layer is marked as missing")
    return grid


@contextmanager
def open_series(
    setting: str, file: Path, layer: Layer, finest: float
) -> Iterator[tuple[int, Iterator[Grid]]]:
    """Yield the number of steps in time, and their grids, which are read one at a time."""
    check_readable(setting, file)
    what, open_grid = f"{setting} {str(file)!r}", open_netcdf if is_netcdf(file) else open_raster
    with open_grid(what, file, layer) as opened:
        yield len(opened.steps), (replace(opened, read_rows=each).read(what, finest) for each in opened.steps)
