"""An NPY file holds a plain array, with no places of its own."""

from pathlib import Path

import numpy as np

from ...errors import SphereError
from ...mesh.arrays import Floats
from .axes import Axis
from .grid import CELL_LIMIT, Grid, Quantity
from .lat_lon_cells import LatLonCells

_HEALPIX_UNSEEN = np.float32(-1.6375e30)  # the standard mark of a pixel without data


def read_array(what: str, file: Path) -> Floats:
    """Return the array in single precision, with NaN for no data."""
    try:
        array = np.load(file, mmap_mode="r", allow_pickle=False)
    except (ValueError, EOFError, OSError):
        raise SphereError(f"{what} is no array of numbers in NPY form, or is cut short") from None
    if (
        not isinstance(array, np.ndarray)
        or array.dtype.kind not in "fiub"
        or not 0 < array.size <= CELL_LIMIT
    ):
        raise SphereError(f"{what} must be one array of numbers, with from 1 to {CELL_LIMIT:,} of them")
    with np.errstate(over="ignore"):
        values = np.array(array, np.float32)
    values[np.isnan(values) | (values == _HEALPIX_UNSEEN)] = np.nan
    return values


def world_grid(values: Floats, centre: float) -> Grid:
    """Return a whole lat/lon image as a grid. North is first, and `centre` is the middle's longitude."""
    rows, columns = values.shape
    cells = LatLonCells(Axis.even(90, -90, rows), Axis.even(centre - 180, centre + 180, columns))
    return Grid(values, cells, Quantity())
