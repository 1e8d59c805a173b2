"""Points and lines are read from a table or from geometries. A place is a latitude and a longitude."""

from collections.abc import Callable, Collection, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ...errors import Incomplete, SphereError, warn, warnings_to
from ...mesh.arrays import Bools, Floats, Ints, starts_of
from ..cache import KEPT_FILES, cached_by_file
from ..decoding import AS_IT_SEEMS, Reading
from ..tabular.column_names import columns_named
from ..tabular.dates import is_date, time_column
from ..tabular.no_data import without_marks
from ..tabular.properties import STACKED_VALUE, Column, Properties, of_features, of_table
from ..tabular.sources import WORKBOOKS
from ..tabular.tables import PLACE, ROUTE, TILE, open_table, read_rows
from .date_line import NEAR, jumps, ring_jumps, spans_map
from .geojson import GEOMETRY_FILES, LINES, POINTS, Run, has_geometries, places_of, read_runs

MARKER_LIMIT, POINT_LIMIT = 1_000_000, 5_000_000
_MAX_COLUMNS = 32
POINT_FILES = ".csv", ".tsv", ".txt", ".xls", *WORKBOOKS, *GEOMETRY_FILES


class Markers(NamedTuple):
    places: Floats
    numbers: dict[str, Floats]  # by column
    properties: Properties


class Lines(NamedTuple):
    """An edge leads from a place to the next. If straight, it runs through the longitudes between theirs."""

    places: Floats
    is_first: Bools  # of its line
    is_polygon_border: Bools
    are_routes: bool = False  # and not lines that were drawn on a map
    features: Ints | None = None  # of each place, as an index into the next two
    numbers: Mapping[str, Floats] = {}
    properties: Properties | None = None


class _GeoJsonPoints:
    def __init__(self, what: str, file: Path, reading: Reading) -> None:
        runs = read_runs(what, file, POINTS, reading)
        self.places = places_of(what, runs)
        self._rows = [run.properties for run in runs for _ in run.positions]
        self.properties = of_features(what, self._rows, reading)
        self.names = list(dict.fromkeys(name for run in runs for name in run.properties))
        numeric = (
            name for run in runs for name, value in run.properties.items() if type(value) in (int, float)
        )
        self.numeric = list(dict.fromkeys(numeric))

    def column(self, name: str) -> Floats:
        return np.array([_number(row.get(name)) for row in self._rows])


def _number(value: object) -> float:
    return float(value) if isinstance(value, int | float) and abs(value) < 1e300 else np.nan


def _check_count(what: str, count: int, limit: int) -> None:
    if count > limit:
        raise SphereError(f"{what} has {count:,} points; the limit is {limit:,}")


@cached_by_file(KEPT_FILES)
def read_markers(setting: str, file: Path, reading: Reading = AS_IT_SEEMS) -> Markers:
    what = f"{setting} {str(file)!r}"
    if has_geometries(file):
        points = _GeoJsonPoints(what, file, reading)
        places, names, properties = points.places, points.numeric, points.properties
        columns = [points.column(name) for name in names[:_MAX_COLUMNS]]
    else:
        table = open_table(what, file, reading, PLACE)
        names = list(table.numeric)
        (latitudes, longitudes, *columns), kept = read_rows(
            table, optional=list(table.numeric.values())[:_MAX_COLUMNS]
        )
        properties = of_table(table, kept)
        places = np.stack([latitudes, longitudes], axis=1)
    if len(names) > _MAX_COLUMNS:
        warn(f"{what}: only its first {_MAX_COLUMNS} columns of numbers become attributes")
    _check_count(what, len(places), MARKER_LIMIT)
    with warnings_to(lambda message: None):  # A column that is shown says so itself.
        numbers = {
            name: without_marks(what, each, reading.no_data)
            for name, each in zip(names, columns, strict=False)
        }
    return Markers(places, numbers, properties)


class PointValues(NamedTuple):
    keys: Floats  # (2, rows) of latitudes and longitudes, or (1, rows) of tiles
    column: Column
    properties: Properties  # of the same rows


@cached_by_file(KEPT_FILES)
def read_point_values(
    setting: str, file: Path, field: str, reduction: str, has_tiles: bool, reading: Reading, is_timed: bool
) -> PointValues:
    what, is_count = f"{setting} {str(file)!r}", reduction == "COUNT" and not field
    if has_geometries(file):
        points = _GeoJsonPoints(what, file, reading)
        keys, properties = points.places.T, points.properties
        if not (is_count or (field and reduction == "MODE")):
            return PointValues(keys, _values_in_geojson(what, points, field), properties)
    else:
        table = open_table(what, file, reading, *((TILE, PLACE) if has_tiles else (PLACE, TILE)))
        is_by_date = is_timed and not field and sum(map(is_date, table.names)) > 1
        if not (is_count or is_by_date or (field and reduction == "MODE")):
            times = time_column(table.names) if is_timed else ""
            index = _value_column(
                what, field, table.names, lambda: [each for each in table.numeric if each != times]
            )
            columns, kept = read_rows(table, [index])
            properties = of_table(table, kept)
            return PointValues(
                columns[:-1], properties.as_column(table.names[index], columns[-1]), properties
            )
        keys, kept = read_rows(table)
        properties = of_table(table, kept)
        if is_by_date and (stacked := properties.stacked()):
            keys, properties, field = keys[:, stacked[1]], stacked[0], STACKED_VALUE
    column = Column("Count", np.ones(keys.shape[1])) if is_count else properties.column("data_field", field)
    return PointValues(keys, column, properties)


def _values_in_geojson(what: str, points: _GeoJsonPoints, field: str) -> Column:
    name = points.names[_value_column(what, field, points.names, lambda: points.numeric)]
    values = (column := points.properties.column("data_field", name)).values
    if column.classes or (missing := np.count_nonzero(np.isnan(values))) == len(values):
        raise SphereError(f"{what} has no number as {name!r}: {_remedy(points.numeric)}")
    if missing:
        warn(f"{what}: {missing:,} of {len(values):,} points have no number as {name!r}, and are left out")
    return column


def _value_column(what: str, field: str, names: Sequence[str], numeric: Callable[[], Collection[str]]) -> int:
    """Return the index of the column that `field` names, or else of the only one with numbers."""
    if not field and len(numeric()) != 1:
        raise Incomplete(f"{what} has {len(numeric())} columns of numbers: {_remedy(numeric())}")
    matches = columns_named(field or next(iter(numeric())), names)
    if len(matches) > 1:
        alike = " and ".join(repr(names[index]) for index in matches)
        raise SphereError(f"{what} has the columns {alike}: give data_field one's whole name, or rename one")
    if not matches:
        raise SphereError(f"{what} has no column {field!r}: {_remedy(numeric())}")
    return matches[0]


def _remedy(numeric: Collection[str]) -> str:
    counting = "set data_reduce to COUNT, or for text to MODE"
    return (
        f"data_field can be {', '.join(numeric)}; or {counting}"
        if numeric
        else f"name a column as data_field; or {counting}"
    )


@cached_by_file(KEPT_FILES)
def read_lines(setting: str, file: Path, reading: Reading = AS_IT_SEEMS) -> Lines:
    what = f"{setting} {str(file)!r}"
    lines = (_lines_in_geojson if has_geometries(file) else _routes)(what, file, reading)
    if not (np.diff(lines.places, axis=0).any(axis=1) & ~lines.is_first[1:]).any():
        raise SphereError(
            f"{what} has nothing to draw: a line needs two different places, "
            "and a polygon a side that is not on the date line or at a pole"
        )
    return lines


def _routes(what: str, file: Path, reading: Reading) -> Lines:
    table = open_table(what, file, reading, ROUTE)
    columns, kept = read_rows(table)
    places, properties, numbers = columns.T.reshape(-1, 2), of_table(table, kept), {}
    for name in list(table.numeric)[:_MAX_COLUMNS]:
        try:
            numbers[name] = properties.numbers("an attribute", name)
        except SphereError as error:  # The routes do not need it.
            warn(f"a column is left out: {error}")
    _check_count(what, len(places), POINT_LIMIT)
    starts, ends = places[0::2, 1], places[1::2, 1]
    ends -= 360 * np.round((ends - starts) / 360)  # a route takes the shorter way round
    return Lines(
        places,
        np.arange(len(places)) % 2 == 0,
        np.zeros(len(places), bool),
        True,
        np.arange(len(places)) // 2,
        numbers,
        properties,
    )


def _lines_in_geojson(what: str, file: Path, reading: Reading) -> Lines:
    runs = read_runs(what, file, LINES, reading)
    sizes = np.array([len(run.positions) for run in runs])
    _check_count(what, int(sizes.sum()), POINT_LIMIT)
    places = places_of(what, runs)
    is_polygon_border = np.repeat([run.is_polygon_border for run in runs], sizes)
    is_first = np.zeros(len(places), bool)
    is_first[starts_of(sizes)[:-1]] = True
    northward, eastward = np.diff(places, axis=0).T
    goes_round = spans_map(eastward, northward)
    is_cut, turns = _are_cuts(places, goes_round), jumps(eastward, goes_round) * ~is_first[1:]
    _turn_rings(turns, runs, places)
    is_first[1:] |= is_cut & is_polygon_border[1:]
    places[1:, 1] -= 360 * np.cumsum(turns)
    rows = {run.feature: run.properties for run in runs}
    features = np.repeat(np.searchsorted(list(rows), [run.feature for run in runs]), sizes)
    numeric = dict.fromkeys(
        name for row in rows.values() for name, value in row.items() if type(value) in (int, float)
    )
    numbers = {
        name: np.array([_number(row.get(name)) for row in rows.values()])
        for name in list(numeric)[:_MAX_COLUMNS]
    }
    return Lines(
        places,
        is_first,
        is_polygon_border,
        False,
        features,
        numbers,
        of_features(what, list(rows.values()), reading),
    )


def _turn_rings(turns: Floats, runs: list[Run], places: Floats) -> None:
    """Give the edges of polygons the turns that they have as regions. Few have an edge long enough to ask."""
    starts = starts_of(np.array([len(run.positions) for run in runs]))
    is_long = np.abs(np.diff(places[:, 1])) > 180
    is_long[starts[1:-1] - 1] = False
    for index in set((np.searchsorted(starts, np.flatnonzero(is_long), "right") - 1).tolist()):
        if runs[index].is_polygon_border:
            edges = slice(starts[index], starts[index + 1] - 1)
            ring = places[starts[index] : starts[index + 1], ::-1]
            turns[edges] = ring_jumps(ring, is_stated=runs[index].crosses_date_line)


def _are_cuts(places: Floats, goes_round: Bools) -> Bools:
    """Return a mask of the edges along a pole or the map's side, where a polygon is cut and has no border."""
    latitudes, longitudes = places.T
    west, east = longitudes.min(), longitudes.max()
    if west > -NEAR and east > 180 + NEAR:  # this map runs from 0 to 360
        is_on_side = (np.abs(np.abs(longitudes - 180) - 180) < NEAR) & (east > 360 - NEAR)
    else:
        is_on_side = np.abs(np.abs(longitudes) - 180) < NEAR
    is_at_pole = np.abs(latitudes) > 90 - NEAR
    is_along_side = is_on_side[1:] & is_on_side[:-1] & ~goes_round
    return is_along_side | (is_at_pole[1:] & is_at_pole[:-1] & (latitudes[1:] * latitudes[:-1] > 0))
