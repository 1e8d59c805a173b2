"""This module reads a georeferenced grid of any format. Only local files are read."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import numpy as np

from ...errors import SphereError
from ..cache import cached_by_file
from ..paths import check_readable
from ..times import NoTime, Times, numbered
from .grid import Grid
from .netcdf import is_netcdf, open_netcdf
from .rasters import open_raster
from .slices import Slice


@cached_by_file(3)
def read_grid(setting: str, file: Path, chosen: Slice, finest: float) -> Grid:
    """Read one slice. Where the file's cells are smaller than `finest` degrees, they are averaged."""
    what, open_grid = f"{setting} {str(file)!r}", open_netcdf if is_netcdf(file) else open_raster
    with open_grid(what, file, chosen) as opened:
        grid = replace(opened.read(what, finest), file_step=min(opened.cells.size))
    if np.isnan(np.fmax.reduce(grid.values, axis=None)):
        raise SphereError(f"{what} has no data: each cell of this slice is marked as missing")
    return grid


@contextmanager
def open_steps(
    setting: str, file: Path, chosen: Slice, finest: float
) -> Iterator[tuple[Times | None, Iterator[Grid]]]:
    """Yield the wanted steps in time if the file has any, and their grids, which are read one at a time."""
    check_readable(setting, file)
    what, open_grid = f"{setting} {str(file)!r}", open_netcdf if is_netcdf(file) else open_raster
    with open_grid(what, file, chosen) as opened:
        readers, timing = opened.steps or [opened.read_rows], chosen.timing
        times = opened.times or (numbered(len(readers)) if opened.steps else None)
        if times is None and timing.is_required:
            raise NoTime(f"{what} has no steps in time")
        if times and timing.time:
            index = times.index_of(what, timing.time)
            readers, times = [readers[index]], times.only(index)
        yield times, (replace(opened, read_rows=each).read(what, finest) for each in readers)
