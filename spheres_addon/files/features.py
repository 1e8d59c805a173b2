"""Points and lines, from CSV or GeoJSON. A place is a latitude and a longitude."""

import json
from itertools import chain
from operator import itemgetter
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ..errors import SphereError, warn
from ..mesh.arrays import Bools, Floats, starts_of
from .cache import cached_by_file
from .tables import PLACE, ROUTE, open_table, read_columns

MARKER_LIMIT, POINT_LIMIT = 1_000_000, 5_000_000
_MOST_BYTES, _MOST_COLUMNS = 500_000_000, 32
_DEPTHS = {
    "Point": 0,
    "MultiPoint": 1,
    "LineString": 1,
    "MultiLineString": 2,
    "Polygon": 2,
    "MultiPolygon": 3,
}


class Markers(NamedTuple):
    places: Floats
    numbers: dict[str, Floats]  # by column


class Lines(NamedTuple):
    places: Floats
    is_first: Bools  # of its line
    is_outline: Bools


def _is_json(file: Path) -> bool:
    return file.suffix.lower() in (".json", ".geojson")


def _check_count(what: str, count: int, limit: int) -> None:
    if count > limit:
        raise SphereError(f"{what} has {count:,} points; the limit is {limit:,}")


@cached_by_file(1)
def read_markers(setting: str, file: Path) -> Markers:
    what = f"{setting} {str(file)!r}"
    if _is_json(file):
        runs = _runs(what, file, ("Point", "MultiPoint"))
        places, rows = _places(what, runs), [run.properties for run in runs for _ in run.positions]
        names = list(
            dict.fromkeys(name for row in rows for name, value in row.items() if type(value) in (int, float))
        )
        columns = [np.array([_number(row.get(name)) for row in rows]) for name in names[:_MOST_COLUMNS]]
    else:
        table = open_table(what, file, PLACE)
        names = list(table.numeric)
        latitudes, longitudes, *columns = read_columns(table, optional=names[:_MOST_COLUMNS])
        places = np.stack([latitudes, longitudes], axis=1)
    if len(names) > _MOST_COLUMNS:
        warn(f"{what}: only its first {_MOST_COLUMNS} columns of numbers become attributes")
    _check_count(what, len(places), MARKER_LIMIT)
    return Markers(places, dict(zip(names, columns, strict=False)))


def _number(value: object) -> float:
    return float(value) if isinstance(value, int | float) and abs(value) < 1e300 else np.nan


@cached_by_file(1)
def read_lines(setting: str, file: Path) -> Lines:
    what = f"{setting} {str(file)!r}"
    if not _is_json(file):
        places = read_columns(open_table(what, file, ROUTE)).T.reshape(-1, 2)
        _check_count(what, len(places), POINT_LIMIT)
        return Lines(places, np.arange(len(places)) % 2 == 0, np.zeros(len(places), bool))
    runs = _runs(what, file, ("LineString", "MultiLineString", "Polygon", "MultiPolygon"))
    sizes = np.array([len(run.positions) for run in runs])
    _check_count(what, sizes.sum(), POINT_LIMIT)
    places, is_outline = _places(what, runs), np.repeat([run.is_outline for run in runs], sizes)
    is_first = np.zeros(len(places), bool)
    is_first[starts_of(sizes)[:-1]] = True
    # A polygon is cut where it meets the date line or a pole, and that cut is no border.
    on_cut = np.abs(places) > (89.999, 179.999)
    is_first[1:] |= (on_cut[1:] & on_cut[:-1]).any(axis=1) & is_outline[1:]
    return Lines(places, is_first, is_outline)


class _Run(NamedTuple):
    positions: list
    properties: dict
    is_outline: bool


def _runs(what: str, file: Path, kinds: tuple[str, ...]) -> list[_Run]:
    if file.stat().st_size > _MOST_BYTES:
        raise SphereError(f"{what} is larger than the limit, {_MOST_BYTES // 10**6} MB")
    found, others = [], []

    def visit(item: Any, properties: dict) -> None:
        kind = item and item["type"]
        if kind in ("FeatureCollection", "GeometryCollection"):
            for each in item["features" if kind[0] == "F" else "geometries"]:
                visit(each, properties)
        elif kind == "Feature":
            visit(item.get("geometry"), dict(item.get("properties") or {}))
        elif kind in kinds:
            lists = [item["coordinates"]] if _DEPTHS[kind] else [[item["coordinates"]]]
            for _ in range(_DEPTHS[kind] - 1):
                lists = list(chain.from_iterable(lists))
            for run in (each for each in lists if each and each[0]):
                is_ring = kind.endswith("Polygon")
                found.append(_Run(run + run[:1] * (is_ring and run[0] != run[-1]), properties, is_ring))
        elif kind is None or kind in _DEPTHS:
            others.append(kind or "empty")
        else:
            raise SphereError(f"{what} holds a {kind!r}, which is no GeoJSON")

    try:
        visit(json.loads(file.read_bytes()), {})
    except (json.JSONDecodeError, UnicodeDecodeError) as error:
        raise SphereError(f"{what} is not valid JSON, or is cut short: {error}") from None
    except SphereError:
        raise
    except (KeyError, TypeError, ValueError, RecursionError) as error:
        raise SphereError(f"{what} is not laid out as GeoJSON: {type(error).__name__} {error}") from None
    if not found:
        raise SphereError(
            f"{what} has no {' or '.join(kinds)}: points are for markers, and the rest for lines"
        )
    if others:
        warn(f"{what}: {len(others):,} geometries are left out: {', '.join(sorted(set(others)))}")
    return found


def _places(what: str, runs: list[_Run]) -> Floats:
    positions = list(chain.from_iterable(run.positions for run in runs))
    try:
        north, east = (
            np.fromiter(map(itemgetter(axis), positions), float, len(positions)) for axis in (1, 0)
        )
    except (LookupError, TypeError, ValueError, OverflowError):
        raise SphereError(f"{what} has a position that is not a longitude and a latitude") from None
    if (astray := ~((np.abs(north) <= 90.001) & (np.abs(east) <= 720))).any():
        raise SphereError(
            f"{what} has the position [{east[astray][0]:g}, {north[astray][0]:g}], which is off the globe: "
            "latitudes end at 90; are the two swapped, or not in degrees?"
        )
    return np.stack([north, east], axis=1)
