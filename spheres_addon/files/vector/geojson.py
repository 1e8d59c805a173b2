"""This module reads the geometries of a file as runs of positions."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain
from operator import itemgetter
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ...errors import SphereError, warn
from ...mesh.arrays import Floats
from ..decoding import Reading, chosen_source
from ..tabular.sources import read_json
from .formats import OTHER_FORMATS, read_other_format
from .systems import in_degrees
from .topojson import as_geojson, object_names

POINTS = "Point", "MultiPoint"
POLYGONS = "Polygon", "MultiPolygon"
LINES = "LineString", "MultiLineString", *POLYGONS
GEOMETRY_FILES = ".json", ".geojson", ".topojson", *OTHER_FORMATS
_GEOJSON_WORDS = rb'"(geometry|geometries|coordinates|arcs)"\s*:'
# This says how deeply each type nests its positions.
_DEPTHS = dict(zip((*POINTS, *LINES), (0, 1, 1, 2, 2, 3), strict=True))
_MEMBERS = {"FeatureCollection": "features", "GeometryCollection": "geometries"}


class Run(NamedTuple):
    """A run is one list of positions: a feature's points, a line, or a polygon's ring."""

    positions: list
    properties: dict
    is_polygon_border: bool
    feature: int = 0  # its feature's place in the file
    is_hole: bool = False
    crosses_date_line: bool = False  # as its file says
    system: str = ""  # The first run of a file has its coordinate system.


def has_geometries(file: Path) -> bool:
    """Return whether a file holds geometries, and is no table. JSON may be either."""
    if file.suffix.lower() == ".json":
        with file.open("rb") as stream:
            start = stream.read(1 << 16).replace(b"\0", b"")
        return not (
            re.match(rb'[^[{]*(\{\s*"[^"]*"\s*:\s*)?\[\s*\{', start) and not re.search(_GEOJSON_WORDS, start)
        )
    return file.suffix.lower() in GEOMETRY_FILES


def read_runs(what: str, file: Path, kinds: tuple[str, ...], reading: Reading) -> list[Run]:
    """Return the runs of these kinds of geometry, and warn of the others."""
    if file.suffix.lower() in OTHER_FORMATS:
        document = read_other_format(what, file, reading)
    else:
        document = read_json(what, file, reading.encoding)
    found: list[Run] = []
    others = []
    try:
        for number, feature in enumerate(_features(what, document, kinds, reading.source)):
            for kind, geometry, properties in _geometries(what, feature, {}):
                if kind in kinds:
                    runs = _runs_of(what, kind, geometry.get("coordinates"), properties, number)
                    crosses = _crosses_date_line(feature) or _crosses_date_line(geometry)
                    found += (run._replace(crosses_date_line=True) for run in runs) if crosses else runs
                else:
                    others.append(kind or "empty")
    except RecursionError:
        raise _no_geojson(what, "it is nested too deeply") from None
    if not found:
        raise SphereError(
            f"{what} has no {' or '.join(kinds)}: points are for markers and data, "
            "polygons for regions, and all but points for lines"
        )
    if others:
        warn(f"{what}: {len(others):,} geometries are left out: {', '.join(sorted(set(others)))}")
    return [found[0]._replace(system=_system_of(document)), *found[1:]]


def _system_of(document: Any) -> str:
    with suppress(LookupError, TypeError):
        stated = document["crs"]["properties"]
        return str(stated["name"] if "name" in stated else f"EPSG:{stated['code']}")
    return ""


def _crosses_date_line(feature: Any) -> bool:
    """Return whether its `bbox` says so, by having its west beyond its east."""
    with suppress(LookupError, TypeError):
        return bool(feature["bbox"][0] > feature["bbox"][len(feature["bbox"]) // 2])
    return False


def _features(what: str, document: Any, kinds: tuple[str, ...], source: str) -> list:
    if isinstance(document, dict) and document.get("type") == "Topology":
        try:
            document = as_geojson(
                document, chosen_source(what, "object", object_names(document, kinds), source)
            )
        except SphereError:
            raise
        except (LookupError, TypeError, ValueError, AttributeError):
            raise SphereError(f"{what} is not laid out as TopoJSON: export it again") from None
    is_collection = isinstance(document, dict) and document.get("type") == "FeatureCollection"
    return (
        document["features"] if is_collection and isinstance(document.get("features"), list) else [document]
    )


def _no_geojson(what: str, cause: str) -> SphereError:
    return SphereError(f"{what} is not laid out as GeoJSON: {cause}. Export it as GeoJSON, or as CSV")


def _geometries(what: str, item: Any, properties: dict) -> Iterator[tuple[str | None, Any, dict]]:
    """Yield the type, the object and the feature's properties of each geometry. An empty one has no type."""
    if item is None or item == {}:
        yield None, item, properties
        return
    if not isinstance(item, dict):
        raise _no_geojson(what, "it has a list or a plain value where a feature or a geometry belongs")
    kind = item.get("type")
    if not isinstance(kind, str):
        raise _no_geojson(what, 'it has an object with no "type"')
    if kind in _MEMBERS:
        if not isinstance(members := item.get(_MEMBERS[kind]), list):
            raise _no_geojson(what, f"its {kind} has no list of {_MEMBERS[kind]}")
        for each in members:
            yield from _geometries(what, each, properties)
    elif kind == "Feature":
        own = item.get("properties")
        own = own if isinstance(own, dict) else {}
        if "id" in item:  # It reads as a text, so that it becomes no attribute.
            own = {"id": str(item["id"])} | own
        yield from _geometries(what, item.get("geometry"), own)
    elif kind in _DEPTHS:
        yield kind, item, properties
    else:
        raise _no_geojson(what, f"it holds the type {kind!r}")


def _runs_of(what: str, kind: str, coordinates: Any, properties: dict, feature: int) -> Iterator[Run]:
    """Yield each list of positions that is not empty. A polygon's rings are closed if they were open."""
    lists = [coordinates] if _DEPTHS[kind] else [[coordinates]]
    for depth in range(max(_DEPTHS[kind], 1)):
        lists = list(chain.from_iterable(lists)) if depth else lists
        if not all(isinstance(each, list) for each in lists):
            raise _no_geojson(
                what, f"the coordinates of a {kind} are missing, or are not nested as its type asks"
            )
    is_ring = kind.endswith("Polygon")
    polygons = coordinates if kind == "MultiPolygon" else [coordinates]
    outer_rings = {id(rings[0]) for rings in polygons if rings} if is_ring else set()
    for positions in lists:
        if positions and positions[0] not in ([], None):
            is_open_ring = is_ring and positions[0] != positions[-1]
            yield Run(
                positions + positions[:1] if is_open_ring else positions,
                properties,
                is_ring,
                feature,
                is_ring and id(positions) not in outer_rings,
            )


def places_of(what: str, runs: list[Run]) -> Floats:
    """Return the latitude and the longitude of each position."""
    positions = list(chain.from_iterable(run.positions for run in runs))
    try:
        if set(map(type, positions)) != {list}:  # the digits of a text would pass for two numbers
            raise TypeError
        north, east = (
            np.fromiter(map(itemgetter(axis), positions), float, len(positions)) for axis in (1, 0)
        )
    except (LookupError, TypeError, ValueError, OverflowError):
        raise _no_geojson(what, "it has a position that is not a longitude and a latitude") from None
    east, north = in_degrees(what, runs[0].system, east, north)
    if (is_invalid := ~((np.abs(north) <= 90.001) & (np.abs(east) <= 720))).any():
        raise SphereError(
            f"{what} has the position [{east[is_invalid][0]:g}, {north[is_invalid][0]:g}], "
            "which is off the globe: latitudes end at 90; are the two swapped, or not in degrees?"
        )
    return np.stack([north, east], axis=1)
