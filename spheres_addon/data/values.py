"""A file's values, one for each face or tile."""

from dataclasses import dataclass, replace
from functools import cached_property, partial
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
from ..mesh.arrays import BLOCK, Floats, Ints, normalised
from ..mesh.columns import with_columns
from ..mesh.surface import Surface
from ..mesh.tiling import tile_centres
from ..mesh.triangulation import triangulated
from ..projection.coordinates import lat_lon
from ..projection.seams import reseamed
from ..settings.sphere import Sphere
from ..settings.types.tile_types import Tiled
from .faces import Faces

_SAMPLES_ACROSS = 8  # a face, of a grid
_MOST_SAMPLES = 16_000_000


@dataclass(frozen=True, eq=False)
class Data:
    faces: Faces
    values: Floats  # by cell; NaN where there is none
    title: str = ""
    unit: str = ""

    @cached_property
    def range(self) -> tuple[float, float]:
        if any(given := self.faces.sphere.data_range):
            return given
        low, high = (float(np.nan_to_num(each.reduce(self.values))) for each in (np.fmin, np.fmax))
        return low, high

    @cached_property
    def shares(self) -> Floats:
        """Of the range, and −1 for no value. One more −1 comes last, for the cell −1."""
        low, high = self.range
        shares = np.clip((self.values - low) / (high - low), 0, 1) if high > low else self.values * 0 + 1
        return np.append(np.nan_to_num(shares, nan=-1), -1).astype(np.float32)

    def fractions_at(self, up: Floats) -> Floats:
        return self.shares[self.faces.cells_at(*lat_lon(up.astype(float)))]

    def onto(self, shape: Surface) -> Surface:
        if shape.hints.is_chunk:
            cells = self.faces.at(tile_centres(shape))
        else:
            cells = np.arange(shape.face_count) if shape.tile_ids is None else shape.tile_ids
        if self.faces.sphere.data_height and shape.tile_ids is None:  # so that a face's pieces rise together
            shape = replace(shape, tile_ids=np.arange(shape.face_count, dtype=np.int32))
        return replace(shape, values=self.values[cells].astype(np.float32), shares=self.shares[cells])


def data_from(faces: Faces, file: Path) -> Data:
    sphere, what = faces.sphere, f"data {str(file)!r}"
    sphere.check_size()
    if file.suffix.lower() in (".csv", ".tsv", ".txt"):
        data = _from_table(
            faces,
            what,
            *_read_table(
                "data", file, sphere.data_field, sphere.data_reduce == "COUNT", isinstance(sphere, Tiled)
            ),
        )
    elif file.suffix.lower() == ".npy":
        check_readable("data", file)
        data = _from_array(faces, what, read_array(what, file))
    else:
        cell = degrees(_sample_step(sphere)) * (sphere.data_reduce == "MEAN")
        data = _from_grid(faces, read_grid("data", file, sphere.data_field, sphere.data_band, cell))
    if np.isnan(data.values).all():
        warn(f"{what} has no value on this sphere")
    return data


@cached_by_file(1)
def _read_table(setting: str, file: Path, field: str, counts: bool, has_tiles: bool) -> tuple[Floats, str]:
    """The keys and then the values, and what those are."""
    table = open_table(f"{setting} {str(file)!r}", file, *(TILE, PLACE)[:: 1 if has_tiles else -1])
    if counts and not field:
        columns = read_columns(table)
        return np.vstack([columns, np.ones_like(columns[0])]), "Count"
    name = table.name_for(field) if field else table.numeric[0] if len(table.numeric) == 1 else None
    if name is None:
        problem = f"has no column {field!r}" if field else f"has {len(table.numeric)} columns of numbers"
        mend = f"data_field can be {', '.join(table.numeric)}; or " * bool(table.numeric)
        raise SphereError(f"{table.what} {problem}: {mend}set data_reduce to COUNT")
    return read_columns(table, [name]), name


def _from_table(faces: Faces, what: str, columns: Floats, name: str) -> Data:
    sphere, count = faces.sphere, faces.sphere.counts().faces
    if len(columns) == 3:
        cells = faces.cells_at(columns[0], columns[1])
    elif not isinstance(sphere, Tiled):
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
    """A cell that is too large to belong to one face is shared out in pieces."""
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


def with_data_columns(surface: Surface, sphere: Sphere, outer_faces: int) -> Surface:
    assert surface.shares is not None and surface.tile_ids is not None
    lifts, scale = surface.shares * sphere.data_height, sphere.radius * sphere.signed_scale()
    rises = (lifts > 1e-5) & (np.arange(surface.face_count) < outer_faces)
    lifts = np.maximum(-lifts, -0.99) if sphere.inside else lifts
    surface = with_columns(
        replace(surface, normals=None, corner_normals=None, flat_faces=np.ones(surface.face_count, bool)),
        np.where(rises, surface.tile_ids, -1),
        lambda points, faces: points + normalised(points / scale) * lifts[faces, None] * scale,
    )
    surface = triangulated(surface) if sphere.triangulate else surface
    return reseamed(surface if isinstance(sphere, Tiled) else replace(surface, tile_ids=None))
