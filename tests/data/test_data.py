import json
import zlib
from dataclasses import replace

import numpy as np
import pytest
from cases import WHOLE, WITH_SHELLS, by_name, mixtures
from checks import check_closed, check_edges, corner_points, lat_lon, unit, volume
from rendering import direction

from spheres_addon import (
    Goldberg,
    Healpix,
    Icosphere,
    PolarSolid,
    SphereError,
    SphereWarning,
    UVSphere,
    build,
    radius_at,
    tile_at,
    tile_data,
)
from spheres_addon.building.inputs import Inputs
from spheres_addon.building.parts import parts_of
from spheres_addon.layers.site import Files

CLEAN = "name,lat,lon,depth\nA,10.5,20.25,1234.5\nB,-33.125,151,7\n"


@pytest.fixture
def saved(tmp_path):
    def save_text(text, ending="csv"):
        (path := tmp_path / f"{zlib.crc32(text.encode())}.{ending}").write_bytes(text.encode())
        return str(path)

    return save_text


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        "Places, as measured\n\n" + CLEAN.replace("\nB", "\n\n,,,\nB"),
        "DEPTH (m);Longitude;Latitude\n1.234,5;20,25;10,5\n7;151;-33,125\n",
        'lng\tLat\tdepth\n20.25\t10.5\t"1,234.5"\n 151 \t−33.125\t7\n',
        '"Long", "Latitude (°)", "depth", "name"\n20.25°E, 10.5 N, 1234.5, "a, b"\n151E, 33.125S, 7, é\n',
    ],
)
def test_a_csv_as_people_save_it_gives_the_same(text, saved):
    world = Goldberg(data=saved(text), data_field="depth")
    values = tile_data(world).values
    assert values[tile_at(world, [10.5, -33.125], [20.25, 151])].tolist() == [1234.5, 7]
    assert np.isnan(values).sum() == 160


def test_rows_that_cannot_be_used_are_counted_once(saved):
    with pytest.warns(SphereWarning, match="3 of 5 rows.*line 5") as caught:
        build(Icosphere(data=saved(CLEAN + "\nC,,3,4\nD,1,2,deep\nE,1,5,2,5,3\n")))
    assert len(caught) == 1
    with pytest.warns(SphereWarning, match="1 of 3 rows.*line 4"):
        build(Icosphere(data=saved(CLEAN + "Total,-22.625,171.25,1241.5\n")))


@pytest.mark.parametrize(
    ("text", "settings", "cause"),
    [
        ("lat,lon,v\n151,-33,1\n", {}, "line 2.*swapped"),
        (CLEAN, {"data_field": "mag"}, "no column 'mag'.*depth"),
        ("lat,lon,a,b\n1,2,3,4\n", {}, "a, b"),
        ("a,b\n1,2\n", {}, "no header"),
        ("lat,lon,v\n", {"data_reduce": "COUNT"}, "no row"),
        ('lat,lon,v\n1,2,"1,234"\n', {}, "decimal or thousands"),
        ("tile_id,v\n162,1\n", {}, "0 to 161"),
    ],
)
def test_bad_tables_are_refused_by_cause(text, settings, cause, saved):
    with pytest.raises(SphereError, match=cause):
        build(Goldberg(data=saved(text), **settings))


@pytest.mark.parametrize("reduction", ["MEAN", "SUM", "COUNT", "MAX"])
def test_rows_fall_into_healpy_s_pixels(reduction, tmp_path):
    healpy, rows = (
        pytest.importorskip("healpy"),
        np.random.default_rng(1).uniform(-89, 89, (300, 3)) * (1, 2, 1),
    )
    np.savetxt(tmp_path / "a.csv", rows, delimiter=",", header="lat,lon,v", comments="")
    surface = build(
        Healpix(data=tmp_path / "a.csv", data_reduce=reduction, uv_layout="EQUIRECT", triangulate=True)
    )
    pixels = healpy.ang2pix(4, rows[:, 1], rows[:, 0], lonlat=True)
    reduce = {"MEAN": np.mean, "SUM": np.sum, "COUNT": len, "MAX": np.max}[reduction]
    expected = [reduce(rows[pixels == each, 2]) if each in pixels else np.nan for each in surface.tile_ids]
    assert np.allclose(surface.values, expected, equal_nan=True, atol=1e-4)


def test_healpix_is_looked_up_at_any_size():
    healpy = pytest.importorskip("healpy")
    assert tile_at(Healpix(nside=2048), 12.3, 45.6) == healpy.ang2pix(2048, 45.6, 12.3, lonlat=True)
    with pytest.raises(SphereError, match="limit"):
        build(Healpix(nside=2048))


@pytest.mark.parametrize("cls", WITH_SHELLS, ids=by_name)
def test_columns_are_closed_and_as_high_as_their_values(cls, tmp_path):
    for sphere in (each for each in mixtures(cls, 4) if not each.inside):
        values = np.random.default_rng(1).choice([np.nan, 0, 5, 10], sphere.counts().faces)
        values[:2] = 0, 10
        np.save(tmp_path / "a.npy", values)
        surface = build(replace(sphere, data=tmp_path / "a.npy", data_height=0.5, split_seams=False))
        check_edges(surface)
        assert surface.closed
        assert volume(surface) > volume(build(sphere))
        radii = np.linalg.norm(corner_points(surface) / sphere.axis_scale, axis=1) / sphere.radius
        tops = np.maximum.reduceat(radii, surface.face_starts[:-1])
        assert cls is PolarSolid or np.allclose(
            tops,
            1 + np.nan_to_num(surface.values) / 20,
            atol=1e-5 if np.ptp(sphere.axis_scale) == 0 else 0.02,
        )


def part(sphere, key):
    return next(each for each in parts_of(Inputs(sphere, Files())) if each.key == key).surface()


def test_markers_stand_on_the_relief_with_their_numbers(saved):
    point = {
        "type": "Feature",
        "properties": {"position": 3, "name": "x"},
        "geometry": {"type": "MultiPoint", "coordinates": [[20.25, 10.5, 9], [151, -33.125]]},
    }
    for path, name, numbers in (
        (saved(CLEAN), "depth", [1234.5, 7]),
        (saved(json.dumps(point), "geojson"), "position_", [3, 3]),
    ):
        world = Icosphere(
            resolution=64,
            terrain="MOUNTAINS",
            terrain_detail=3,
            markers=path,
            axis_scale=(1, 1, 2),
            inside=True,
        )
        markers, places = part(world, "Markers"), ([10.5, -33.125], [20.25, 151])
        middles = markers.positions.reshape(2, 12, 3).mean(axis=1)
        assert np.allclose(
            middles, unit(direction(*places) * (1, -1, 2)) * radius_at(world, *places)[:, None], atol=2e-3
        )
        assert {each.layer: values[::12].tolist() for each, values in markers.extras.items()} == {
            name: numbers
        }
        assert volume(markers) > 0


@pytest.mark.parametrize("cls", WHOLE, ids=by_name)
def test_lines_follow_great_circles_above_the_ground(cls, saved):
    routes = saved("start_lat,start_lon,end_lat,end_lon\n30,170,30,-170\n70,0,70,180\n5,5,5,5\n")
    world = cls(terrain="MOUNTAINS", relief=0.1, lines=routes, uv_layout="NONE")
    tubes = part(world, "Lines")
    check_edges(tubes)
    check_closed(tubes, euler=4)
    middles = tubes.positions.reshape(-1, 4, 3).mean(axis=1).astype(float)
    planes = unit(np.cross(direction([30, 70], [170, 0]), direction([30, 70], [-170, 180])))
    assert volume(tubes) > 0
    assert np.abs(middles @ planes.T).min(axis=1).max() < 1e-6
    assert lat_lon(middles)[0].min() > 29.99
    assert lat_lon(middles)[0].max() > 89
    ground = build(replace(world, triangulate=True))
    corners = corner_points(ground).reshape(-1, 3, 3)
    weights = np.linalg.solve(corners.transpose(0, 2, 1)[:, None], middles[None, :, :, None])[..., 0]
    assert weights.sum(axis=2)[(weights >= 0).all(axis=2)].min() > 1


def test_arcs_outlines_and_the_graticule(saved):
    arc = part(
        Icosphere(lines=saved("start_lat,start_lon,end_lat,end_lon\n0,0,0,90\n"), arc_height=0.2), "Lines"
    )
    assert np.linalg.norm(arc.positions, axis=1).max() == pytest.approx(1 + 0.1 * np.pi, abs=0.003)
    ring = [[170, 0], [180, 0], [180, 10], [170, 10], [170, 0]]
    shapes = [
        {"type": "MultiPolygon", "coordinates": [[ring]]},
        {"type": "LineString", "coordinates": [[0, 20], [180, -20]]},
    ]
    outlines = part(
        Icosphere(lines=saved(json.dumps({"type": "GeometryCollection", "geometries": shapes}), "json")),
        "Lines",
    )
    check_closed(outlines, euler=6)  # the side on the date line is a cut, and no border
    lines = part(Icosphere(graticule=30), "Graticule")
    assert lines.closed
    assert len(lines.positions) - len(lines.edges) + lines.face_count == 2 * (12 + 5)
    assert lat_lon(part(UVSphere(graticule=30, lat_min=0), "Graticule").positions)[0].min() > -0.1
    for text, cause in (
        ('{"type": "Poi', "cut short"),
        ("[1]", "not laid out"),
        ('{"type":"Point","coordinates":[1,99]}', "swapped"),
    ):
        with pytest.raises(SphereError, match=cause):
            build(Icosphere(markers=saved(text, "geojson")))
