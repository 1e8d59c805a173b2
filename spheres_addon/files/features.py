"""This module reads points and lines from CSV or GeoJSON. A place is a latitude and a longitude."""

import json
from collections.abc import Iterator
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
_MAX_BYTES, _MAX_COLUMNS = 500_000_000, 32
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
    is_polygon_border: Bools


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
        places = _places(what, runs)
        rows = [run.properties for run in runs for _ in run.positions]
        names = list(
            dict.fromkeys(name for row in rows for name, value in row.items() if type(value) in (int, float))
        )
        columns = [np.array([_number(row.get(name)) for row in rows]) for name in names[:_MAX_COLUMNS]]
    else:
        table = open_table(what, file, PLACE)
        names = list(table.numeric)
        latitudes, longitudes, *columns = read_columns(table, optional=names[:_MAX_COLUMNS])
        places = np.stack([latitudes, longitudes], axis=1)
    if len(names) > _MAX_COLUMNS:
        warn(f"{what}: only its first {_MAX_COLUMNS} columns of numbers become attributes")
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
    places = _places(what, runs)
    is_polygon_border = np.repeat([run.is_polygon_border for run in runs], sizes)
    is_first = np.zeros(len(places), bool)
    is_first[starts_of(sizes)[:-1]] = True
    # A polygon is cut where it meets the date line or a pole, and that cut is no border.
    on_cut = np.abs(places) > (89.999, 179.999)
    is_first[1:] |= (on_cut[1:] & on_cut[:-1]).any(axis=1) & is_polygon_border[1:]
    return Lines(places, is_first, is_polygon_border)


class _Run(NamedTuple):
    positions: list
    properties: dict
    is_polygon_border: bool


def _geometries(what: str, item: Any, properties: dict) -> Iterator[tuple[str | None, Any, dict]]:
    """Yield the type, the object and the feature's properties of each geometry. An empty one has no type."""
    kind = item and item["type"]
    if kind in ("FeatureCollection", "GeometryCollection"):
        for each in item["features" if kind == "FeatureCollection" else "geometries"]:
            yield from _geometries(what, each, properties)
    elif kind == "Feature":
        yield from _geometries(what, item.get("geometry"), dict(item.get("properties") or {}))
    elif kind is None or kind in _DEPTHS:
        yield kind, item, properties
    else:
        raise SphereError(f"{what} holds a {kind!r}, which is no GeoJSON")


def _runs_of_geometry(kind: str, coordinates: Any, properties: dict) -> Iterator[_Run]:
    """Yield each list of positions that is not empty. A polygon's rings are closed if they were open."""
    lists = [coordinates] if _DEPTHS[kind] else [[coordinates]]
    for _ in range(_DEPTHS[kind] - 1):
        lists = list(chain.from_iterable(lists))
    is_ring = kind.endswith("Polygon")
    for positions in lists:
        if positions and positions[0]:
            is_open_ring = is_ring and positions[0] != positions[-1]
            closing = positions[:1] if is_open_ring else positions[:0]
            yield _Run(positions + closing, properties, is_ring)


def _runs(what: str, file: Path, kinds: tuple[str, ...]) -> list[_Run]:
    if file.stat().st_size > _MAX_BYTES:
        raise SphereError(f"{what} is larger than the limit, {_MAX_BYTES // 10**6} MB")
    found: list[_Run] = []
    others = []
    try:
        for kind, geometry, properties in _geometries(what, json.loads(file.read_bytes()), {}):
            if kind in kinds:
                found += _runs_of_geometry(kind, geometry["coordinates"], properties)
            else:
                others.append(kind or "empty")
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
    if (is_invalid := ~((np.abs(north) <= 90.001) & (np.abs(east) <= 720))).any():
        raise SphereError(
            f"{what} has the position [{east[is_invalid][0]:g}, {north[is_invalid][0]:g}], "
            "which is off the globe: latitudes end at 90; are the two swapped, or not in degrees?"
        )
    return np.stack([north, east], axis=1)
