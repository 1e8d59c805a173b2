"""Workbooks, JSON records, shapefiles, KML and GPX give what a CSV or GeoJSON gives."""

import json
import zipfile
from datetime import datetime

import numpy as np
import openpyxl
import pytest
import shapefile

from spheres_addon import SphereError
from spheres_addon.files.decoding import Reading
from spheres_addon.files.vector.features import read_lines, read_markers
from spheres_addon.files.vector.regions import read_regions

pytestmark = pytest.mark.filterwarnings("error::spheres_addon.SphereWarning")
KML = """<kml xmlns="http://www.opengis.net/kml/2.2"><Placemark><name>Zürich</name>
<Point><coordinates>8.5,47.5,0</coordinates></Point></Placemark></kml>"""
GPX = """<gpx xmlns="http://www.topografix.com/GPX/1/1">
<wpt lat="47.5" lon="8.5"><name>Zürich</name></wpt></gpx>"""


def write_place(path):
    if path.suffix == ".xlsx":
        book = openpyxl.Workbook()
        for row in ["Places"], [], ["name", "lat", "lon", "day"], ["Zürich", 47.5, 8.5, datetime(2020, 2, 1)]:
            book.active.append(row)
        book.save(path)
    elif path.suffix in (".shp", ".zip"):
        with shapefile.Writer(path.with_suffix(".shp")) as shapes:
            shapes.field("name", "C")
            shapes.point(8.5, 47.5)
            shapes.record("Zürich")
        with zipfile.ZipFile(path.with_suffix(".zip"), "w") as archive:
            for ending in ".shp", ".shx", ".dbf":
                archive.write(path.with_suffix(ending), f"folder/a{ending}")
    else:
        records = json.dumps([{"name": "Zürich", "lat": 47.5, "lon": 8.5}])
        texts = {".json": records, ".csv": "X,Y,name\n8.5,47.5,Zürich", ".kml": KML, ".gpx": GPX}
        path.write_text(texts[path.suffix], encoding="utf-8")


@pytest.mark.parametrize("ending", [".xlsx", ".json", ".csv", ".shp", ".zip", ".kml", ".gpx"])
def test_each_format_gives_the_place_and_its_name(ending, tmp_path):
    write_place(path := tmp_path / f"a{ending}")
    markers = read_markers("markers", path)
    assert (markers.places.tolist(), markers.properties.texts("", "name")) == ([[47.5, 8.5]], ["Zürich"])


def test_xml_loads_no_entities(tmp_path):
    (path := tmp_path / "a.kml").write_text('<!DOCTYPE kml [<!ENTITY a "b">]>' + KML, encoding="utf-8")
    with pytest.raises(SphereError, match="declares entities"):
        read_markers("markers", path)


@pytest.mark.parametrize("ending", [".xlsx", ".zip"])
def test_what_unpacks_past_the_limit_is_refused(ending, tmp_path, monkeypatch):
    write_place(path := tmp_path / f"a{ending}")
    monkeypatch.setattr("spheres_addon.files.decoding.UNPACKED_LIMIT", 100)
    with pytest.raises(SphereError, match="unpacks to more than the limit"):
        read_markers("markers", path)


def test_a_projection_is_undone(tmp_path):
    system = {"type": "name", "properties": {"name": "urn:ogc:def:crs:EPSG::3857"}}
    point = {"type": "Point", "coordinates": [1_113_194.9, 8_399_737.9], "crs": system}
    (path := tmp_path / "a.geojson").write_text(json.dumps(point))
    assert read_markers("markers", path).places[0] == pytest.approx([60, 10])


def test_source_chooses_an_object_of_a_topology(tmp_path):
    polygons = [{"type": "Polygon", "arcs": [[0]]}] * 2
    objects = {
        "counties": {"type": "GeometryCollection", "geometries": polygons},
        "states": polygons[0],
        "nothing": {"type": "MultiPoint", "coordinates": []},
    }
    topology = {"type": "Topology", "arcs": [[[0, 0], [9, 0], [9, 9], [0, 0]]], "objects": objects}
    (path := tmp_path / "a.json").write_text(json.dumps(topology))
    assert [len(read_regions("", path, Reading(each)).rings) for each in ("counties", "states")] == [2, 1]


def test_an_island_on_the_date_line_has_no_border_round_the_globe(tmp_path):
    ring = [[179, -17], [180, -16], [-180, -16], [-179, -17], [179, -17]]
    (path := tmp_path / "a.json").write_text(json.dumps({"type": "Polygon", "coordinates": [ring]}))
    assert np.ptp(read_lines("lines", path).places[:, 1]) == 2
