"""This module reads points and lines from CSV or GeoJSON. A place is a latitude and a longitude."""

from collections.abc import Callable, Collection, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..errors import SphereError, warn
from ..mesh.arrays import Bools, Floats, Ints, starts_of
from .cache import cached_by_file
from .column_names import columns_named
from .geojson import LINES, POINTS, is_json, places_of, read_runs
from .properties import Column, Properties, of_features, of_table
from .tables import NOT_UTF8, PLACE, ROUTE, SAVE_AS_UTF8, TILE, open_table, read_rows

MARKER_LIMIT, POINT_LIMIT = 1_000_000, 5_000_000
_MAX_COLUMNS = 32
_NEAR = 1e-3  # degrees
_JUMP = 350  # degrees of longitude: an edge this long is taken to cross the date line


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
    def __init__(self, what: str, file: Path) -> None:
        runs = read_runs(what, file, POINTS)
        self.places = places_of(what, runs)
        self._rows = [run.properties for run in runs for _ in run.positions]
        self.properties = of_features(what, self._rows)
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


@cached_by_file(1)
def read_markers(setting: str, file: Path) -> Markers:
    what = f"{setting} {str(file)!r}"
    if is_json(file):
        points = _GeoJsonPoints(what, file)
        places, names, properties = points.places, points.numeric, points.properties
        columns = [points.column(name) for name in names[:_MAX_COLUMNS]]
    else:
        table = open_table(what, file, PLACE)
        names = list(table.numeric)
        (latitudes, longitudes, *columns), kept = read_rows(
            table, optional=list(table.numeric.values())[:_MAX_COLUMNS]
        )
        properties = of_table(table, kept)
        places = np.stack([latitudes, longitudes], axis=1)
    if len(names) > _MAX_COLUMNS:
        warn(f"{what}: only its first {_MAX_COLUMNS} columns of numbers become attributes")
    _check_count(what, len(places), MARKER_LIMIT)
    return Markers(places, dict(zip(names, columns, strict=False)), properties)


class PointValues(NamedTuple):
    keys: Floats  # (2, rows) of latitudes and longitudes, or (1, rows) of tiles
    column: Column
    properties: Properties  # of the same rows


@cached_by_file(1)
def read_point_values(setting: str, file: Path, field: str, reduction: str, has_tiles: bool) -> PointValues:
    what, is_count = f"{setting} {str(file)!r}", reduction == "COUNT" and not field
    if is_json(file):
        points = _GeoJsonPoints(what, file)
        keys, properties = points.places.T, points.properties
        if not (is_count or (field and reduction == "MODE")):
            return PointValues(keys, _values_in_geojson(what, points, field), properties)
    else:
        table = open_table(what, file, *((TILE, PLACE) if has_tiles else (PLACE, TILE)))
        if not (is_count or (field and reduction == "MODE")):
            index = _value_column(what, field, table.names, lambda: table.numeric)
            columns, kept = read_rows(table, [index])
            return PointValues(columns[:-1], Column(table.names[index], columns[-1]), of_table(table, kept))
        keys, kept = read_rows(table)
        properties = of_table(table, kept)
    column = Column("Count", np.ones(keys.shape[1])) if is_count else properties.column("data_field", field)
    return PointValues(keys, column, properties)


def _values_in_geojson(what: str, points: _GeoJsonPoints, field: str) -> Column:
    name = points.names[_value_column(what, field, points.names, lambda: points.numeric)]
    values = points.column(name)
    if (missing := np.count_nonzero(np.isnan(values))) == len(values):
        raise SphereError(f"{what} has no number as {name!r}: {_remedy(points.numeric)}")
    if missing:
        warn(f"{what}: {missing:,} of {len(values):,} points have no number as {name!r}, and are left out")
    return Column(name, values)


def _value_column(what: str, field: str, names: Sequence[str], numeric: Callable[[], Collection[str]]) -> int:
    """Return the index of the column that `field` names, or else of the only one with numbers."""
    if not field and len(numeric()) != 1:
        raise SphereError(f"{what} has {len(numeric())} columns of numbers: {_remedy(numeric())}")
    matches = columns_named(field or next(iter(numeric())), names)
    if len(matches) > 1:
        alike = " and ".join(repr(names[index]) for index in matches)
        raise SphereError(f"{what} has the columns {alike}: give data_field one's whole name, or rename one")
    if not matches:
        is_spoilt = not field.isascii() and NOT_UTF8 in "".join(names)
        raise SphereError(
            f"{what} has no column {field!r}: {SAVE_AS_UTF8 if is_spoilt else _remedy(numeric())}"
        )
    return matches[0]


def _remedy(numeric: Collection[str]) -> str:
    unquoted = "name a column as data_field, whose numbers must have no quotes in GeoJSON"
    counting = "set data_reduce to COUNT, or for text to MODE"
    return (
        f"data_field can be {', '.join(numeric)}; or {counting}" if numeric else f"{unquoted}; or {counting}"
    )


@cached_by_file(1)
def read_lines(setting: str, file: Path) -> Lines:
    what = f"{setting} {str(file)!r}"
    lines = _lines_in_geojson(what, file) if is_json(file) else _routes(what, file)
    if not (np.diff(lines.places, axis=0).any(axis=1) & ~lines.is_first[1:]).any():
        raise SphereError(
            f"{what} has nothing to draw: a line needs two different places, "
            "and a polygon a side that is not on the date line or at a pole"
        )
    return lines


def _routes(what: str, file: Path) -> Lines:
    table = open_table(what, file, ROUTE)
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


def _lines_in_geojson(what: str, file: Path) -> Lines:
    runs = read_runs(what, file, LINES)
    sizes = np.array([len(run.positions) for run in runs])
    _check_count(what, sizes.sum(), POINT_LIMIT)
    places = places_of(what, runs)
    is_polygon_border = np.repeat([run.is_polygon_border for run in runs], sizes)
    is_first = np.zeros(len(places), bool)
    is_first[starts_of(sizes)[:-1]] = True
    is_cut, turns = _are_cuts(places), _jumps(places) * ~is_first[1:]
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
        places, is_first, is_polygon_border, False, features, numbers, of_features(what, list(rows.values()))
    )


def _are_cuts(places: Floats) -> Bools:
    """Return a mask of the edges along a pole or the map's side, where a polygon is cut and has no border."""
    latitudes, longitudes = places.T
    west, east = longitudes.min(), longitudes.max()
    if west > -_NEAR and east > 180 + _NEAR:  # this map runs from 0 to 360
        is_on_side = (np.abs(np.abs(longitudes - 180) - 180) < _NEAR) & (east > 360 - _NEAR)
    else:
        is_on_side = np.abs(np.abs(longitudes) - 180) < _NEAR
    is_at_pole = np.abs(latitudes) > 90 - _NEAR
    is_along_side = is_on_side[1:] & is_on_side[:-1] & ~_goes_round(places)
    return is_along_side | (is_at_pole[1:] & is_at_pole[:-1] & (latitudes[1:] * latitudes[:-1] > 0))


def _goes_round(places: Floats) -> Bools:
    """Return a mask of the edges that are a whole parallel."""
    northward, eastward = np.abs(np.diff(places, axis=0)).T
    return (northward < _NEAR) & (np.abs(eastward - 360) < 2 * _NEAR)


def _jumps(places: Floats) -> Floats:
    """Return the whole turns by which each edge's longitude jumps.

    RFC 7946 asks that a shape be cut at the date line, but many files step straight from 179 to −179.
    """
    eastward = np.diff(places[:, 1])
    return np.where((np.abs(eastward) > _JUMP) & ~_goes_round(places), np.round(eastward / 360), 0)
