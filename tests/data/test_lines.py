"""Lines go where a map draws them, or along great circles."""

import json

import numpy as np
import pytest
from checks import lat_lon

from spheres_addon import Icosphere, SphereError, SphereWarning
from spheres_addon.building.inputs import Inputs
from spheres_addon.building.parts import parts_of
from spheres_addon.layers.site import Files


@pytest.fixture
def drawn(tmp_path):
    """Return the function from a file's content to the latitudes and longitudes along its tubes."""

    def draw(content, name="a.geojson", **settings):
        (tmp_path / name).write_text(content if isinstance(content, str) else json.dumps(content))
        sphere = Icosphere(lines=tmp_path / name, **settings)
        tubes = parts_of(Inputs(sphere, Files()))[-1].surface()
        return lat_lon(tubes.positions.reshape(-1, 4, 3).mean(axis=1).astype(float))

    return draw


def box(west, south, east, north):
    return {"type": "Polygon", "coordinates": [[[west, south], [east, south], [east, north], [west, north]]]}


def line(*positions):
    return {"type": "LineString", "coordinates": positions}


@pytest.mark.parametrize(
    "sides",
    [(-123, 30, -95, 49), (-100, 10, 100, 40), (200, 10, 220, 30), (180, 10, 200, 30), (-170, -80, 170, 89)],
)
def test_a_box_is_as_on_a_map(sides, drawn):
    west, _, east, _ = sides
    latitudes, longitudes = drawn(box(*sides))
    longitudes = (longitudes - west + 1) % 360 + west - 1
    on_sides = np.abs(np.array([longitudes, latitudes] * 2).T - sides) < 1e-3
    assert on_sides.any(axis=1).all()
    assert on_sides.sum(axis=0).min() > 15
    assert longitudes.max() == pytest.approx(east, abs=1e-3)


def test_a_band_round_the_globe_is_two_parallels(drawn):
    latitudes, longitudes = drawn(box(-180, -23.4, 180, 23.4))
    assert np.abs(latitudes) == pytest.approx(23.4, abs=1e-3)
    for parallel in latitudes > 0, latitudes < 0:
        assert np.diff(np.sort(longitudes[parallel])).max() < 1.2


def test_a_shape_that_steps_over_the_date_line_stays_there(drawn):
    _, longitudes = drawn(box(178, -18, -179, -16))
    assert np.abs(longitudes).min() > 177.99


@pytest.mark.parametrize(
    ("content", "line_path", "is_straight"),
    [
        (line([-60, 50], [60, 50]), "AUTO", True),
        (line([-60, 50], [60, 50]), "GREAT_CIRCLE", False),
        (line([-60, 49], [60, 50]), "AUTO", False),
        (line([-60, 49], [60, 50]), "STRAIGHT", True),
        (box(-60, 0, 60, 50), "GREAT_CIRCLE", False),
        ("start_lat,start_lon,end_lat,end_lon\n50,120,50,-120", "AUTO", False),
        ("start_lat,start_lon,end_lat,end_lon\n50,120,50,-120", "STRAIGHT", True),
    ],
)
def test_line_path_chooses_the_way(content, line_path, is_straight, drawn):
    latitudes, _ = drawn(content, "a.csv" if isinstance(content, str) else "a.json", line_path=line_path)
    great_circle = np.degrees(np.arctan(np.tan(np.radians(50)) / np.cos(np.radians(60))))
    assert latitudes.max() == pytest.approx(50 if is_straight else great_circle, abs=0.5)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ([{"lat": 1, "lon": 2}], "a list or a plain value"),
        ({"rows": []}, 'no "type"'),
        ({"type": "Topology"}, "TopoJSON"),
        ({"type": "FeatureCollection", "features": 3}, "no list of features"),
        ({"type": "Polygon", "coordinates": [1, 2]}, "not nested"),
        ({"type": "LineString"}, "missing"),
        (line("12", "34"), "not a longitude and a latitude"),
        (line([1, 2], [1, 2]), "nothing to draw"),
        (box(-180, -90, 180, 90), "nothing to draw"),
        ('{"type": "Point"}\n{"type": "Point"}', "several documents"),
    ],
)
def test_what_draws_nothing_is_refused_by_cause(content, cause, drawn):
    with pytest.raises(SphereError, match=cause):
        drawn(content)


def test_a_line_that_goes_the_long_way_along_a_parallel_warns(drawn):
    with pytest.warns(SphereWarning, match="the long way"):
        drawn({"type": "LineString", "coordinates": [[140, 35], [-122, 35]]})
