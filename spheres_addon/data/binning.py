"""A file's values are sorted into the faces or tiles of a sphere."""

from functools import partial
from math import degrees
from pathlib import Path

import numpy as np

from ..errors import SphereError, warn
from ..fields.field import evaluate
from ..fields.grids import values_at
from ..files.cache import cached_by_file
from ..files.grid_files import Grid, read_array, read_grid
from ..files.paths import check_readable
from ..files.tables import PLACE, TILE, open_table, read_columns
from ..mesh.arrays import BLOCK, Floats, Ints
from ..settings.sphere import Sphere
from .faces import Faces
from .values import Data

_SAMPLES_ACROSS = 8  # a face, of a grid
_MOST_SAMPLES = 16_000_000


def data_from(faces: Faces, file: Path) -> Data:
    sphere, what = faces.sphere, f"data {str(file)!r}"
    sphere.check_size()
    if file.suffix.lower() in (".csv", ".tsv", ".txt"):
        is_count = sphere.data_reduce == "COUNT"
        columns, name = _read_table("data", file, sphere.data_field, is_count, sphere.has_tiles)
        data = _from_table(faces, what, columns, name)
    elif file.suffix.lower() == ".npy":
        check_readable("data", file)
        data = _from_array(faces, what, read_array(what, file))
    else:
        # Only a mean stays right when the file's cells are averaged first.
        finest = degrees(_sample_step(sphere)) if sphere.data_reduce == "MEAN" else 0.0
        data = _from_grid(faces, read_grid("data", file, sphere.data_field, sphere.data_band, finest))
    if np.isnan(data.values).all():
        warn(f"{what} has no value on this sphere")
    return data


@cached_by_file(1)
def _read_table(setting: str, file: Path, field: str, is_count: bool, has_tiles: bool) -> tuple[Floats, str]:
    """Return the columns, with the keys first and the values last, and the name of the values."""
    keys = (TILE, PLACE) if has_tiles else (PLACE, TILE)
    table = open_table(f"{setting} {str(file)!r}", file, *keys)
    if field:
        name, problem = table.name_for(field), f"has no column {field!r}"
    elif is_count:
        columns = read_columns(table)
        return np.vstack([columns, np.ones_like(columns[0])]), "Count"
    else:
        name = table.numeric[0] if len(table.numeric) == 1 else None
        problem = f"has {len(table.numeric)} columns of numbers"
    if name is None:
        remedy = "set data_reduce to COUNT"
        if table.numeric:
            remedy = f"data_field can be {', '.join(table.numeric)}; or {remedy}"
        raise SphereError(f"{table.what} {problem}: {remedy}")
    return read_columns(table, [name]), name


def _from_table(faces: Faces, what: str, columns: Floats, name: str) -> Data:
    sphere, count = faces.sphere, faces.sphere.counts().faces
    if len(columns) == 3:
        cells = faces.cells_at(columns[0], columns[1])
    elif not sphere.has_tiles:
        raise SphereError(f"{what} has tile_id, but {sphere.type_name} has no tiles: use goldberg or healpix")
    elif (unknown := (columns[0] % 1 != 0) | (columns[0] < 0) | (columns[0] >= count)).any():
        raise SphereError(
            f"{what} has tile_id {columns[0][unknown][0]:.12g}, but the tiles are 0 to {count - 1}"
        )
    else:
        cells = columns[0].astype(int)
    tally = _Tally(count, sphere.data_reduce)
    tally.add(cells, columns[-1], np.ones(len(cells)))
    return Data(faces, tally.result(), "Count" if sphere.data_reduce == "COUNT" else name)


def _from_array(faces: Faces, what: str, array: Floats) -> Data:
    sphere, count = faces.sphere, faces.sphere.counts().faces
    array[np.isinf(array)] = np.nan
    if array.ndim == 1 and len(array) == count:
        return Data(faces, array.astype(float))
    if array.ndim == 3 and sphere.data_band <= len(array):
        array = array[sphere.data_band - 1]
    if array.ndim != 2:
        raise SphereError(
            f"{what} has the shape {array.shape}: give one value for each of the {count:,} tiles or faces, "
            "or a lat/lon grid, or as many grids as data_band"
        )
    return _from_grid(
        faces, Grid(array[::-1], sphere.map_center - 180, -90, (360 / array.shape[1], 180 / len(array)))
    )


def _sample_step(sphere: Sphere) -> float:
    across = min(_SAMPLES_ACROSS, max(np.sqrt(_MOST_SAMPLES / sphere.counts().triangles), 1))
    return min(min(sphere.steps()) / across, 0.01)


def _from_grid(faces: Faces, grid: Grid) -> Data:
    """Return a grid's values by face. A cell that is too large to belong to one face is divided."""
    sphere, (rows, columns) = faces.sphere, grid.values.shape
    across, up = (max(int(each / degrees(_sample_step(sphere))), 1) for each in grid.cell)
    if sphere.data_reduce == "COUNT":
        across = up = 1
    longitudes = grid.west + (np.arange(columns * across) + 0.5) * (grid.cell[0] / across)
    tally, at_once = _Tally(sphere.counts().faces, sphere.data_reduce), max(32 * BLOCK // len(longitudes), 1)
    for start in range(0, rows * up, at_once):
        band = np.arange(start, min(start + at_once, rows * up))
        latitudes = grid.south + (band + 0.5) * (grid.cell[1] / up)
        values = np.repeat(grid.values[band // up], across, axis=1)
        row, column = np.nonzero(~np.isnan(values))
        areas = np.maximum(np.cos(np.radians(latitudes)), 0)
        weights = areas[row] if sphere.data_reduce == "MEAN" else np.full(len(row), 1 / (across * up))
        tally.add(
            faces.cells_at(np.clip(latitudes, -90, 90)[row], longitudes[column]), values[row, column], weights
        )
    result = tally.result()
    if sphere.data_reduce in ("MEAN", "MAX") and (missed := np.isnan(result)).any():  # as a thin face may be
        result[missed] = evaluate(partial(values_at, grid), faces.cell_centres()[missed])
    is_count = sphere.data_reduce == "COUNT"
    return Data(faces, result, "Count" if is_count else grid.name, "" if is_count else grid.unit)


class _Tally:
    def __init__(self, count: int, reduction: str) -> None:
        self._reduction, self._weights = reduction, np.zeros(count + 1)  # the first is for the cell −1
        self._totals = np.full(count + 1, -np.inf if reduction == "MAX" else 0.0)

    def add(self, cells: Ints, values: Floats, weights: Floats) -> None:
        self._weights += np.bincount(cells + 1, weights, len(self._weights))
        if self._reduction == "MAX":
            np.maximum.at(self._totals, cells + 1, values.astype(float))
        else:
            self._totals += np.bincount(cells + 1, values * weights, len(self._totals))

    def result(self) -> Floats:
        weights = np.where(self._weights > 0, self._weights, np.nan)
        found = {"MEAN": self._totals / weights, "COUNT": weights}.get(self._reduction, self._totals)
        return np.where(self._weights > 0, found, np.nan)[1:]
