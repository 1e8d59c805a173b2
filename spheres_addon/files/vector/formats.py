"""A shapefile, KML or GPX is restated as GeoJSON."""

import io
import json
import re
import struct
from collections.abc import Iterator, Mapping
from pathlib import Path, PurePosixPath
from typing import Any

from ...errors import SphereError
from ..decoding import Reading, as_utf8, chosen_source, library, unzipped
from ..paths import SHAPEFILE_PARTS, with_companions

OTHER_FORMATS = ".shp", ".zip", ".kml", ".kmz", ".gpx"
Json = dict[str, Any]


def read_other_format(what: str, file: Path, reading: Reading) -> Json:
    match file.suffix.lower():
        case ".shp":
            return _shapefile(
                what, {each.suffix.lower(): each.read_bytes() for each in with_companions(file)}, reading
            )
        case ".kml":
            return _collection(_placemarks(_xml(what, file.read_bytes())), what)
        case ".gpx":
            return _collection(_waypoints_and_tracks(_xml(what, file.read_bytes())), what)
    with unzipped(what, file) as archive:
        members = [each for each in map(PurePosixPath, archive.namelist()) if "__MACOSX" not in each.parts]
        layers = {each.stem: each for each in members if each.suffix.lower() in (".shp", ".kml")}
        chosen = layers[chosen_source(what, "layer", list(layers), reading.source)]
        parts = {
            each.suffix.lower(): archive.read(str(each))
            for each in members
            if each == chosen
            or (each.with_suffix("") == chosen.with_suffix("") and each.suffix.lower() in SHAPEFILE_PARTS)
        }
    if ".kml" in parts:
        return _collection(_placemarks(_xml(what, parts[".kml"])), what)
    return _shapefile(what, parts, reading)


def _shapefile(what: str, parts: Mapping[str, bytes], reading: Reading) -> Json:
    pyshp = library(what, "shapefile")
    # The library gets streams, since it would fetch a path that looks like a URL.
    streams = {name: io.BytesIO(parts[f".{name}"]) for name in ("shp", "shx", "dbf") if f".{name}" in parts}
    try:
        with pyshp.Reader(**streams, encoding="ascii", encodingErrors="surrogateescape") as reader:
            shapes = [each.__geo_interface__ if each.points else None for each in reader.iterShapes()]
            rows = (
                {each.oid: each.as_dict(date_strings=False) for each in reader.iterRecords()}
                if "dbf" in streams
                else None
            )
    except (pyshp.ShapefileException, pyshp.GeoJSON_Error, struct.error, LookupError, ValueError):
        raise SphereError(f"{what} is cut short, or is no shapefile") from None
    # The texts are decoded together, since one of them says too little of their encoding.
    stated = "utf-8" if re.fullmatch(rb"(?i)\s*utf-?8\s*", parts.get(".cpg", b"")) else ""
    text = json.dumps(rows, ensure_ascii=False, default=str).encode("ascii", "surrogateescape")
    properties = json.loads(as_utf8(what, text, reading.encoding or stated))
    features = [
        _feature(shape, properties[str(number)] if properties else {})
        for number, shape in enumerate(json.loads(json.dumps(shapes)))
        if properties is None or str(number) in properties  # The others are marked as deleted.
    ]
    system = parts.get(".prj", b"").decode(errors="replace").strip()
    return {"type": "FeatureCollection", "features": features, "crs": {"properties": {"name": system}}}


def _xml(what: str, data: bytes) -> Any:
    safe = library(what, "defusedxml.ElementTree")
    try:
        return safe.fromstring(data)
    except safe.ParseError as error:
        raise SphereError(f"{what} is not valid XML at line {error.position[0]}, or is cut short") from None
    except (ValueError, LookupError):
        raise SphereError(f"{what} declares entities or an unknown encoding, which are not read") from None


def _feature(geometry: Json | None, properties: Json) -> Json:
    return {"type": "Feature", "geometry": geometry, "properties": properties}


def _collection(features: Iterator[Json], what: str) -> Json:
    try:
        return {"type": "FeatureCollection", "features": list(features)}
    except (ValueError, TypeError, IndexError):
        raise SphereError(f"{what} has a position that is not a longitude and a latitude") from None


def _placemarks(root: Any) -> Iterator[Json]:
    def positions(element: Any) -> list[list[float]]:
        text = re.sub(r"\s*,\s*", ",", element.findtext("{*}coordinates", ""))
        return [list(map(float, each.split(",")[:2])) for each in text.split()]

    for mark in root.iterfind(".//{*}Placemark"):
        properties = {"name": mark.findtext("{*}name", "")}
        properties |= {
            each.get("name", ""): each.findtext("{*}value") for each in mark.iterfind(".//{*}Data")
        }
        properties |= {each.get("name", ""): each.text for each in mark.iterfind(".//{*}SimpleData")}
        rings = (
            [
                *each.iterfind("{*}outerBoundaryIs/{*}LinearRing"),
                *each.iterfind("{*}innerBoundaryIs/{*}LinearRing"),
            ]
            for each in mark.iterfind(".//{*}Polygon")
        )
        tracks = (
            [list(map(float, at.text.split()[:2])) for at in each.iterfind("{*}coord")]
            for each in mark.iterfind(".//{*}Track")
        )
        found = {
            "MultiPoint": [point for each in mark.iterfind(".//{*}Point") for point in positions(each)],
            "MultiLineString": [*map(positions, mark.iterfind(".//{*}LineString")), *tracks],
            "MultiPolygon": [list(map(positions, each)) for each in rings],
        }
        geometries = [{"type": kind, "coordinates": each} for kind, each in found.items() if each]
        yield _feature({"type": "GeometryCollection", "geometries": geometries}, properties)


def _waypoints_and_tracks(root: Any) -> Iterator[Json]:
    def position(point: Any) -> list[float]:
        return [float(point.get("lon")), float(point.get("lat"))]

    def properties(element: Any) -> Json:
        return {
            name: text
            for name in ("name", "type", "ele", "time")
            if (text := element.findtext(f"{{*}}{name}"))
        }

    for point in root.iterfind("{*}wpt"):
        yield _feature({"type": "Point", "coordinates": position(point)}, properties(point))
    for line in *root.iterfind("{*}trk"), *root.iterfind("{*}rte"):
        pieces = [each.findall("{*}trkpt") for each in line.iterfind("{*}trkseg")] or [
            line.findall("{*}rtept")
        ]
        yield _feature(
            {"type": "MultiLineString", "coordinates": [list(map(position, each)) for each in pieces]},
            properties(line),
        )
