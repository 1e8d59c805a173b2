"""A file's values are sorted into the faces or tiles of a sphere."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from ..errors import SphereError, warn
from ..files.features import PointValues, read_point_values
from ..files.grids.arrays import read_array, world_grid
from ..files.grids.grid import Grid
from ..files.grids.reading import open_series, read_grid
from ..files.grids.slices import Layer, band_of, check_no_slice
from ..files.paths import check_readable
from ..mesh.arrays import Floats
from .faces import Faces
from .grid_binning import sample_step, series_by_face, values_by_face
from .series import check_series, reduced, warn_of_marks
from .values import Data

_POINT_FILES = ".csv", ".tsv", ".txt", ".json", ".geojson"


def data_from(faces: Faces, file: Path) -> Data:
    sphere, what = faces.sphere, f"data {str(file)!r}"
    sphere.check_size()
    layer = Layer("data", sphere.data_field, sphere.data_band, sphere.data_at, sphere.data_frames)
    # Only a mean stays right when the file's cells are averaged first.
    finest = sample_step(sphere) if sphere.takes_means else 0.0
    if file.suffix.lower() in _POINT_FILES:
        check_no_slice(what, layer)
        rows = read_point_values("data", file, layer.field, sphere.data_reduce, sphere.has_tiles)
        data = _from_table(faces, what, rows)
    elif file.suffix.lower() == ".npy":
        check_readable("data", file)
        data = _from_array(faces, what, read_array(what, file), layer)
    elif sphere.data_frames:
        with open_series("data", file, layer, finest) as (count, grids):
            data = _from_grids(faces, what, count, grids)
    else:
        data = _from_grid(faces, what, read_grid("data", file, layer, finest))
    _ = data.scale  # which may warn or refuse
    if np.isnan(data.all_values).all():
        warn(f"{what} has no value on this sphere")
    return data


def _from_table(faces: Faces, what: str, rows: PointValues) -> Data:
    columns, (name, values, classes) = rows.keys, rows.column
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
    if sphere.data_reduce != "COUNT":
        warn_of_marks(what, values)
    steps, step_count = np.zeros(len(bins), int), 1
    if sphere.data_frames:
        if not sphere.data_time_field:
            raise SphereError(
                f"data_frames needs a column as data_time_field: {', '.join(rows.properties.names)}"
            )
        steps, step_count = rows.properties.steps(sphere.data_time_field)
        check_series(what, step_count, count)
    series = reduced(bins, steps, (step_count, count), values, sphere.data_reduce)
    title = "Count" if sphere.data_reduce == "COUNT" else name
    return Data(faces, series[0], title, classes=classes, series=series if sphere.data_frames else None)


def _from_array(faces: Faces, what: str, array: Floats, layer: Layer) -> Data:
    sphere, count = faces.sphere, faces.sphere.counts().faces
    check_no_slice(what, layer)
    if sphere.data_frames:
        if array.ndim != 3:
            raise SphereError(
                f"{what} has the shape {array.shape}: for data_frames, give a lat/lon grid for each step"
            )
        array[np.isinf(array)] = np.nan
        return _from_grids(faces, what, len(array), (world_grid(each, sphere.map_center) for each in array))
    if array.ndim == 3:
        array = array[band_of(what, layer, len(array))]
    if array.ndim != 2 and array.shape != (count,):
        raise SphereError(
            f"{what} has the shape {array.shape}: give one value for each of the {count:,} tiles or faces, "
            "or a lat/lon grid, or as many grids as data_band"
        )
    array[np.isinf(array)] = np.nan
    if np.isnan(array).all():
        raise SphereError(f"{what} has no data: each of its values is marked as missing")
    if array.ndim == 1:
        return Data(faces, array.astype(float))
    return _from_grid(faces, what, world_grid(array, sphere.map_center))


def _from_grid(faces: Faces, what: str, grid: Grid) -> Data:
    values = values_by_face(faces, what, grid)
    if faces.sphere.data_reduce == "COUNT":
        return Data(faces, values, "Count")
    return Data(faces, values, grid.quantity.name, grid.quantity.unit)


def _from_grids(faces: Faces, what: str, count: int, grids: Iterator[Grid]) -> Data:
    check_series(what, count, faces.sphere.counts().faces)
    series, first = series_by_face(faces, grids)
    name, unit = (
        ("Count", "") if faces.sphere.data_reduce == "COUNT" else (first.quantity.name, first.quantity.unit)
    )
    return Data(faces, series[0].astype(float), name, unit, series=series)
