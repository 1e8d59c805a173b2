"""A file's values are sorted into the faces or tiles of a sphere."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..errors import SphereError, warn
from ..files.decoding import Reading
from ..files.grids.arrays import read_array, world_grid
from ..files.grids.grid import Grid
from ..files.grids.netcdf import has_classes
from ..files.grids.reading import open_steps, read_grid
from ..files.grids.slices import Slice, band_of, check_no_slice
from ..files.paths import check_readable
from ..files.tabular.properties import Column
from ..files.times import NoTime, Times, numbered
from ..files.vector.features import POINT_FILES, PointValues, read_point_values
from ..mesh.arrays import Floats
from .faces import Faces
from .grid_binning import MEANS, sample_step, series_by_face, values_by_face
from .scales import ScaleOptions, scale_of
from .series import check_series, reduced
from .values import Data


class Binning(NamedTuple):
    """This record says which of a file's values are taken, and how several become one."""

    slice: Slice
    reduction: str
    scale: ScaleOptions
    reading: Reading
    shows_classes: bool = (
        True  # its material has their colours. Else a grid's classes are shown by their codes.
    )


class _Binned(NamedTuple):
    column: Column  # whose values are (steps, bins)
    times: Times | None = None


def data_from(faces: Faces, file: Path, binning: Binning) -> Data:
    sphere, what, chosen, reduction = faces.sphere, f"data {str(file)!r}", binning.slice, binning.reduction
    sphere.check_size()
    if file.suffix.lower() in POINT_FILES:
        check_no_slice(what, chosen)
        rows = read_point_values(
            "data", file, chosen.field, reduction, sphere.has_tiles, binning.reading, chosen.timing.is_wanted
        )
        column, times = _from_table(faces, what, rows, binning)
    elif file.suffix.lower() == ".npy":
        check_readable("data", file)
        column, times = _from_array(faces, what, read_array(what, file), chosen, reduction)
    else:
        column, times = _from_file_of_grids(faces, what, file, binning)
    column = column._replace(classes=()) if column.class_codes and not binning.shows_classes else column
    series, scale = column.values, scale_of(binning.scale, column._replace(name=column.name or "Value"))
    if np.isnan(series).all():
        warn(f"{what} has no value on this sphere")
    return Data(faces, series[0].astype(float), scale, series if chosen.is_series and times else None, times)


def _from_file_of_grids(faces: Faces, what: str, file: Path, binning: Binning) -> _Binned:
    chosen, reduction = binning.slice, binning.reduction
    if reduction not in ("SUM", "COUNT") and has_classes(what, file, chosen):
        reduction = "MODE" if reduction in MEANS else reduction  # A mean of classes is no class.
    # Only a mean stays right when the file's cells are averaged first.
    finest = sample_step(faces.sphere) if reduction in MEANS else 0.0
    if not chosen.timing.is_wanted:
        return _Binned(_from_grid(faces, what, read_grid("data", file, chosen, finest), reduction))
    with open_steps("data", file, chosen, finest) as (times, grids):
        if times and chosen.is_series:
            return _Binned(_from_grids(faces, what, len(times), grids, reduction), times)
        return _Binned(_from_grid(faces, what, next(grids), reduction), times)


def _from_table(faces: Faces, what: str, rows: PointValues, binning: Binning) -> _Binned:
    columns, column = rows.keys, rows.column
    sphere, count = faces.sphere, faces.sphere.counts().faces
    if len(columns) == 2:
        bins = faces.bins_at(columns[0], columns[1])
    elif not sphere.has_tiles:
        raise SphereError(f"{what} has tile_id, but {sphere.type_name} has no tiles: use goldberg or healpix")
    elif (unknown := (columns[0] % 1 != 0) | (columns[0] < 0) | (columns[0] >= count)).any():
        raise SphereError(
            f"{what} has tile_id {columns[0][unknown][0]:.12g}, but the tiles are 0 to {count - 1}"
        )
    else:
        bins = columns[0].astype(int)
    steps, times = rows.properties.row_times(binning.slice.timing) or (np.zeros(len(bins), int), None)
    check_series(what, step_count := len(times) if times else 1, count)
    series = reduced(bins, steps, (step_count, count), column.values, binning.reduction)
    return _Binned(
        Column("Count", series) if binning.reduction == "COUNT" else column._replace(values=series), times
    )


def _from_array(faces: Faces, what: str, array: Floats, chosen: Slice, reduction: str) -> _Binned:
    sphere, count = faces.sphere, faces.sphere.counts().faces
    check_no_slice(what, chosen)
    if chosen.is_series and (array.ndim == 3 or chosen.timing.is_required):
        if array.ndim != 3:
            raise NoTime(
                f"{what} has the shape {array.shape}: for data_frames, give a lat/lon grid for each step"
            )
        array[np.isinf(array)] = np.nan
        grids = (world_grid(each, sphere.map_center) for each in array)
        return _Binned(_from_grids(faces, what, len(array), grids, reduction), numbered(len(array)))
    if array.ndim == 3:
        array = array[band_of(what, chosen, len(array))]
    if array.ndim != 2 and array.shape != (count,):
        raise SphereError(
            f"{what} has the shape {array.shape}: give one value for each of the {count:,} tiles or faces, "
            "or a lat/lon grid, or as many grids as data_band"
        )
    array[np.isinf(array)] = np.nan
    if np.isnan(array).all():
        raise SphereError(f"{what} has no data: each of its values is marked as missing")
    if array.ndim == 1:
        return _Binned(Column("", array.astype(float)[None]))
    return _Binned(_from_grid(faces, what, world_grid(array, sphere.map_center), reduction))


def _from_grid(faces: Faces, what: str, grid: Grid, reduction: str) -> Column:
    return _titled(values_by_face(faces, what, grid, reduction)[None], grid, reduction)


def _from_grids(faces: Faces, what: str, count: int, grids: Iterator[Grid], reduction: str) -> Column:
    check_series(what, count, faces.sphere.counts().faces)
    return _titled(*series_by_face(faces, grids, reduction), reduction)


def _titled(series: Floats, grid: Grid, reduction: str) -> Column:
    if reduction == "COUNT":
        return Column("Count", series)
    quantity = grid.quantity
    if reduction == "SUM" or not quantity.classes:
        return Column(quantity.name, series, unit=quantity.unit)
    codes, names = zip(*quantity.classes, strict=True)
    return Column(quantity.name, series, names, class_codes=codes)
