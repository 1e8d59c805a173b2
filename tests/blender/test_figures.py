"""Regions, joined tables, sized markers, labels, scales, legends and steps in time."""

import json
from pathlib import Path
from xml.etree import ElementTree

import bpy
import netCDF4
import numpy as np
import pytest
import trimesh
from bpy_extras.object_utils import world_to_camera_view
from checks import lat_lon, unit
from commands import spheres as command
from gltf_reader import Glb
from in_blender import add, arrays
from PIL import Image
from rendering import from_outside
from scenes import orphans, parts_of, settings_of

from spheres_addon import Icosphere, radius_at
from spheres_addon.blender.mesh import attributes
from spheres_addon.blender.state.edits import edits_of
from spheres_addon.building.inputs import Inputs
from spheres_addon.cli.main import main
from spheres_addon.data.scales import ScaleOptions, scale_of
from spheres_addon.files.tabular.properties import Column, of_features
from spheres_addon.files.times import Timing
from spheres_addon.layers.site import Files

pytestmark = pytest.mark.usefixtures("scene")


@pytest.fixture(autouse=True)
def in_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    features = [
        feature([box(10 * number, 0, 10 * number + 8, 20)], code=code, name=f"<{code}&>", v=number)
        for number, code in enumerate(["AA", "BB", "CC", "004"])
    ]
    save("r.json", features)


def box(west, south, east, north):
    return [[west, south], [east, south], [east, north], [west, north], [west, south]]


def box_area(west, south, east, north):
    return np.radians(east - west) * (np.sin(np.radians(north)) - np.sin(np.radians(south)))


def feature(rings, kind="Polygon", **properties):
    return {"type": "Feature", "properties": properties, "geometry": {"type": kind, "coordinates": rings}}


def save(name, features):
    Path(name).write_text(json.dumps({"type": "FeatureCollection", "features": features}))


def mesh_of(root, key):
    found = arrays(parts_of(root)[key].data)
    return trimesh.Trimesh(found.positions, found.corner_verts.reshape(-1, 3), process=False)


def by_region(root, name="value", mesh=None):
    mesh = mesh or parts_of(root)["Regions"].data
    _, firsts = np.unique(attributes.read(mesh, "region"), return_index=True)
    return attributes.read(mesh, name)[firsts]


def evaluated(obj):
    obj.update_tag()
    return obj.evaluated_get(bpy.context.evaluated_depsgraph_get()).data


def texts_in(path):
    return [each.text for each in ElementTree.parse(path).iter() if each.text]


PARALLEL = [[longitude, -70] for longitude in [*range(-175, 180, 5), -175]]
SHAPES = {
    "a box with a hole": (
        [box(0, 0, 60, 50), box(10, 10, 30, 20)],
        box_area(0, 0, 60, 50) - box_area(10, 10, 30, 20),
    ),
    "a jump at the date line": (
        [
            [[170, 0], [179, 0], [-179, 0], [-160, 0], [-160, 9], [-179, 9], [179, 9], [170, 9]],
            box(-170, 2, -165, 4),
        ],
        box_area(170, 0, 200, 9) - box_area(0, 2, 5, 4),
    ),
    "a band": ([box(-180, -20, 180, 30)], box_area(-180, -20, 180, 30)),
    "a cap that is cut": ([box(-180, 60, 180, 90)], box_area(-180, 60, 180, 90)),
    "a ring round a pole": ([[[179, -70], [-179, -70], *PARALLEL[:-1]]], box_area(0, -90, 360, -70)),
    "a cell across the date line": ([[[170, 0], [-170, 1], [-170, 9], [170, 8]]], box_area(0, 0.5, 20, 8.5)),
    "a coarse ring round a pole": ([[[0, 70], [90, 70], [180, 70], [-90, 70]]], box_area(0, 70, 360, 90)),
    "a bow tie": ([[[0, -1], [4, 1], [4, -1], [0, 1]]], box_area(0, -1, 4, 1) / 2),
}


@pytest.mark.every_version
@pytest.mark.parametrize("name", SHAPES)
def test_a_region_has_its_true_area_whatever_its_winding(name):
    rings, area = SHAPES[name]
    save("a.json", [feature(rings), feature([ring[::-1] for ring in rings])])
    root = add("world_globe", regions="a.json", resolution=2)
    mesh, regions = mesh_of(root, "Regions"), attributes.read(parts_of(root)["Regions"].data, "region")
    outward = mesh.area_faces * np.sum(mesh.face_normals * unit(mesh.triangles_center), axis=1)
    assert np.bincount(regions, outward) == pytest.approx([area, area], rel=0.002)
    assert np.linalg.norm(mesh.triangles_center, axis=1).min() > 1


@pytest.mark.parametrize("name", SHAPES)
def test_a_region_has_that_area_without_blender_too(name):
    save("a.json", [feature(SHAPES[name][0])])
    (site,) = Inputs(Icosphere(regions="a.json"), Files()).sites
    filled = site.source(site.layer).filled()
    a, b, c = filled.up[filled.triangles.T]
    assert np.sum(np.cross(b - a, c - a) * a) / 2 == pytest.approx(SHAPES[name][1], rel=0.002)


@pytest.mark.parametrize("name", list(SHAPES)[:-1])
def test_prisms_are_closed_and_as_high_as_their_values(name):
    save("a.json", [feature(SHAPES[name][0], v=5)])
    root = add("icosphere", regions="a.json", region_field="v", data_range=(0, 10), region_height=0.2)
    mesh = mesh_of(root, "Regions")
    assert mesh.is_volume
    assert np.linalg.norm(mesh.vertices, axis=1).max() == pytest.approx(1.1, abs=1e-3)


def test_a_later_region_lies_on_top_and_a_region_s_own_parts_unite():
    nested = [feature([box(-size, -size, size, size)]) for size in (25, 20, 15, 10, 5)]
    save("a.json", [*nested, feature([[box(50, 0, 70, 9)], [box(60, 0, 80, 9)]], "MultiPolygon")])
    root = add("icosphere", regions="a.json")
    part = parts_of(root)["Regions"]
    regions = attributes.read(part.data, "region")
    for number, longitude in enumerate(np.radians([23, 18, 13, 8, 3])):
        up = np.array([np.cos(longitude), np.sin(longitude), 0.01])
        assert regions[part.ray_cast(2 * up, -up)[3]] == number
    assert mesh_of(root, "Regions").area_faces[regions == 5].sum() == pytest.approx(
        box_area(50, 0, 80, 9), rel=0.002
    )


def test_a_line_that_is_nearly_a_parallel_stays_near_it():
    def highest(end):
        save("a.json", [feature([[-120, 49], [-60, end]], "LineString")])
        return lat_lon(arrays(parts_of(add("icosphere", lines="a.json"))["Lines"].data).positions)[0].max()

    assert [highest(each) for each in (49, 49.001, 49.5)] == pytest.approx([49, 49, 53.3], abs=0.15)


def test_the_globe_has_its_countries_under_any_data():
    Path("t.csv").write_text("country,v\nFrance,1\nAtlantis,2\n")
    assert command("--preset globe --resolution 4 --region-table t.csv --report a.json", "a.glb") == 0
    assert {"a_Regions", "a_Regions_Borders"} < Glb("a.glb").nodes.keys()
    assert json.loads(Path("a.json").read_text())["spheres"][0]["unmatched"]["Regions"]["rows"] == [
        "Atlantis"
    ]
    np.save("v.npy", np.ones((2, 4)))
    assert set(parts_of(add("world_globe", resolution=4, data="v.npy"))) == {
        "",
        "Regions_Borders",
        "Graticule",
    }


def test_regions_lie_above_a_relief():
    relief = {"terrain": "MOUNTAINS", "terrain_detail": 5, "resolution": 32}
    middles = mesh_of(add("icosphere", regions="r.json", **relief), "Regions").triangles_center
    gaps = np.linalg.norm(middles, axis=1) - radius_at(Icosphere(**relief), *lat_lon(middles))
    assert gaps.min() > 0
    assert gaps.mean() < 0.005


def test_topojson_gives_what_geojson_gives():
    topology = {
        "type": "Topology",
        "transform": {"scale": [2, 2], "translate": [0, 0]},
        "arcs": [[[0, 0], [4, 0], [0, 10]], [[0, 0], [0, 10], [4, 0]]],
        "objects": {
            "a": {
                "type": "GeometryCollection",
                "geometries": [{"type": None}, {"type": "Polygon", "arcs": [[0, -2]], "id": 7}],
            }
        },
    }
    Path("a.topojson").write_text(json.dumps(topology))
    root = add("icosphere", regions="a.topojson", region_field="id")
    assert mesh_of(root, "Regions").area == pytest.approx(box_area(0, 0, 8, 20), rel=0.002)
    assert (by_region(root).tolist(), by_region(root, "region").tolist()) == ([7], [1])


@pytest.mark.parametrize(
    "table", ["iso,x\n bb ,2.5\n4,7\nZZ,1\n", '\ufeffBy iso\r\n"ISO";"x"\r\nBB;2,5\r\n004;7\r\nZZ;1\r\n']
)
def test_a_table_is_joined_and_the_unmatched_are_named(table, capfd):
    Path("t.csv").write_bytes(table.encode())
    root = add("icosphere", regions="r.json", region_table="t.csv", region_key="code=iso", region_field="x")
    np.testing.assert_array_equal(by_region(root), [np.nan, 2.5, np.nan, 7])
    assert "1 rows ('ZZ') and 2 regions ('AA', 'CC') found no partner" in capfd.readouterr().out
    assert not edits_of(root)
    settings_of(root).regions = ""
    assert (root.children, orphans()) == ((), [])


def test_labels_may_come_from_the_table():
    Path("t.csv").write_text("code,town,x\nCC,Cee,1\nZZ,Zed,2\nAA,Ay,3\n")
    root = add("icosphere", regions="r.json", region_table="t.csv", region_key="code", label_field="town")
    assert set(attributes.read(parts_of(root)["Labels"].data, "label")) == {0, 2}


def test_a_repeated_key_needs_a_reduction():
    Path("t.csv").write_text("code,x\nAA,1\naa,4\n")
    join = {"regions": "r.json", "region_table": "t.csv", "region_key": "code", "region_field": "x"}
    with pytest.raises(RuntimeError, match="several rows for 'AA'"):
        add("icosphere", **join)
    assert [by_region(add("icosphere", data_reduce=each, **join))[0] for each in ("SUM", "AVERAGE")] == [
        5,
        2.5,
    ]


def test_scales_place_values_and_have_round_ticks():
    def scale(kind, values):
        return scale_of(ScaleOptions(kind), Column("v", np.array(values, float)))

    with pytest.warns(match="cannot show the 2 values"):
        logarithmic = scale("LOG", [1, 10, 1000, 0, -4])
    assert logarithmic.fractions(np.array([10, 0.0])) == pytest.approx([1 / 3, -1])
    assert [text for _, text in logarithmic.ticks()] == ["1", "10", "100", "1000"]
    assert scale("CENTERED", [-1, 4]).fractions(np.array([0, -1, 4.0])) == pytest.approx([0.5, 0.375, 1])
    assert scale("CENTERED", [-4, 1]).fractions(np.array([0, -4, 1.0])) == pytest.approx([0.5, 0, 0.625])
    skewed = np.arange(101.0) ** 4
    assert scale("QUANTILE", skewed).fractions(skewed) == pytest.approx(np.linspace(0, 1, 101), abs=1e-6)
    assert [text for _, text in scale("LINEAR", [-1.37, 28.9]).ticks()] == ["0", "5", "10", "15", "20", "25"]


def test_text_gives_distinct_colours_and_stays_text_in_the_legend(tmp_path):
    flags = "icosphere --regions r.json --region-field name --legend-title <a&b> --legend a.svg"
    assert command(flags, "a.glb") == 0
    assert texts_in("a.svg") == ["<a&b>", "<004&>", "<AA&>", "<BB&>", "<CC&>"]
    colors = Glb("a.glb").corners("a_Regions")["COLOR_0"]
    assert len(np.unique(colors.reshape(-1, colors.shape[-1]), axis=0)) == 4


def test_markers_and_lines_take_size_and_colour_from_columns():
    Path("m.csv").write_text("lat,lon,mag,kind\n0,0,1,a\n,5,3,x\n0,90,4,b\n0,180,,a\n")
    Path("l.csv").write_text("start_lat,start_lon,end_lat,end_lon,n\n0,0,0,10,10\n0,50,0,60,5\n")
    fields = {
        "marker_size_field": "mag",
        "marker_color_field": "kind",
        "line_width_field": "n",
        "line_color_field": "n",
    }
    parts = parts_of(
        add("icosphere", markers="m.csv", lines="l.csv", marker_size=0.1, line_width=0.02, **fields)
    )
    assert np.ptp(arrays(parts["Markers"].data).positions[:, 2].reshape(2, -1), axis=1) == pytest.approx(
        [0.05, 0.1]
    )
    assert attributes.read(parts["Markers"].data, "value_share")[[0, -1]].tolist() == [2, 3]
    heights, numbers = arrays(parts["Lines"].data).positions[:, 2], attributes.read(parts["Lines"].data, "n")
    assert [np.ptp(heights[numbers == each]) for each in (10, 5)] == pytest.approx([0.02, 0.01])
    assert attributes.read(parts["Lines"].data, "value_share")[[0, -1]].tolist() == [1, 0]


@pytest.mark.every_version
def test_labels_are_upright_and_the_weightier_of_two_stays():
    Path("m.csv").write_text("lat,lon,n,name\n0,0,1,Small town\n0.5,2,9,LLLLLL\n0,40,1,Far\n")
    root = add("icosphere", markers="m.csv", label_field="name", marker_size_field="n")
    mesh, data = mesh_of(root, "Labels"), parts_of(root)["Labels"].data
    labels = attributes.read(data, "label")
    assert set(labels) == {1, 2}
    assert (
        np.sum(mesh.face_normals * mesh.triangles_center, axis=1)[mesh.area_faces > 1e-9] > 0
    ).mean() > 0.99
    own = (labels == 1) & (attributes.read(data, "value_share") == 0)
    latitudes, longitudes = lat_lon(mesh.triangles_center[own])
    assert np.ptp(longitudes) > 2 * np.ptp(latitudes)
    # An L has its weight at its foot.
    heights = mesh.triangles[own][..., 2]
    assert np.average(heights.mean(axis=1), weights=mesh.area_faces[own]) < heights.min() + 0.45 * np.ptp(
        heights
    )
    assert not bpy.data.curves


def test_data_lies_over_a_base_map_in_nodes_and_in_exports(tmp_path):
    Image.new("RGB", (16, 8), (255, 0, 0)).save("red.png")
    Path("d.csv").write_text("lat,lon,v\n0,0,10\n")
    flags = "--data d.csv --texture red.png --colormap grey --data-opacity 0.5"
    assert main(f"healpix --nside 1 {flags} --output a.blend".split()) == 0
    bpy.ops.object.light_add(type="SUN", rotation=(0, np.pi / 2, np.pi / 4))
    for above, is_data in ((1, 0, 0), True), ((0, 1, 0), False):
        red, green, _ = from_outside(tmp_path, above)[0][24, 24][:3]
        assert red > 0.2
        assert (green > 0.6 * red) == is_data
    assert command(f"healpix --nside 1 {flags}", "a.glb") == 0
    picture = Glb("a.glb").picture("a", "baseColorTexture")
    assert picture[len(picture) // 2, picture.shape[1] // 2, :3] == pytest.approx([1, 0.735, 0.735], abs=0.01)
    assert picture[len(picture) // 2, 3, :3] == pytest.approx([1, 0, 0], abs=0.01)


@pytest.mark.every_version
@pytest.mark.parametrize(
    ("kind", "size"), [("PERSP", (400, 200)), ("PERSP", (200, 400)), ("ORTHO", (400, 200))]
)
def test_the_legend_stays_in_the_corner_of_the_frame(kind, size, scene):
    root = add("icosphere", regions="r.json", region_field="v", show_legend=True, location=(1, 2, 3))
    scene.render.resolution_x, scene.render.resolution_y = size
    bpy.ops.spheres.frame_view(latitude=30, longitude=70)
    scene.camera.data.type, scene.camera.data.lens = kind, 80
    legend = parts_of(root)["Legend"]
    points = [legend.matrix_world @ each.co for each in evaluated(legend).vertices]
    places = np.array([world_to_camera_view(scene, scene.camera, each) for each in points])
    assert (places[:, 0].min(), places[:, 0].max()) == pytest.approx((0.02, 0.42), abs=0.002)
    assert places[:, 1].min() == pytest.approx(0.02 * size[0] / size[1], abs=0.002)
    assert not edits_of(root)


def test_a_preview_shows_the_legend_and_an_export_leaves_it_out():
    flags = "icosphere --regions r.json --region-field v --show-legend"
    assert command(f"{flags} --preview a.png --preview-size 200 100", "a.glb") == 0
    assert np.asarray(Image.open("a.png"))[87, 61].min() > 240
    assert set(trimesh.load("a.glb").geometry) == {"a", "a_Regions"}


@pytest.mark.every_version
@pytest.mark.parametrize("source", ["s.nc", "s.npy", "s.csv"])
def test_the_dial_blends_the_steps_on_one_range(source):
    levels = np.array([10.0, 30.0, 20.0])
    np.save("s.npy", levels[:, None, None] * np.ones((3, 6, 12)))
    with netCDF4.Dataset("s.nc", "w") as file:
        for name, values in {"time": range(3), "lat": range(-75, 90, 30), "lon": range(15, 360, 30)}.items():
            file.createDimension(name, len(values))
            file.createVariable(name, "f4", name)[:] = values
        file.createVariable("v", "f4", ("time", "lat", "lon"))[:] = np.load("s.npy")
    rows = (
        f"{tile},{month},{level}\n"
        for month, level in zip((9, 10, 11), levels, strict=True)
        for tile in range(12)
    )
    Path("s.csv").write_text("tile_id,month,v\n" + "".join(list(rows)[::-1]))
    root = add("healpix", nside=1, data=source, data_field="v", data_frames=True, data_time_field="month")
    for step, value in (1, 10), (1.25, 15), (2, 30), (3, 20), (99, 20):
        root["data_step"] = float(step)
        assert attributes.read(evaluated(root), "value") == pytest.approx(value)
        assert attributes.read(evaluated(root), "value_share") == pytest.approx((value - 10) / 20, abs=1e-6)
    assert all(each.driver.type == "SUM" for each in root.animation_data.drivers)  # which needs no Python


def test_a_joined_table_has_steps_too():
    Path("t.csv").write_text("code,year,x\nAA,2001,4\nAA,2000,2\nBB,2001,6\n")
    join = {"region_table": "t.csv", "region_key": "code", "region_field": "x", "data_time_field": "year"}
    root = add("icosphere", regions="r.json", data_frames=True, **join)
    for step, shares in (1, [0, -1]), (1.4, [0.2, -1]), (2, [0.5, 1]):
        root["data_step"] = float(step)
        root.update_tag()
        assert by_region(root, "value_share", evaluated(parts_of(root)["Regions"]))[:2] == pytest.approx(
            shares
        )


def test_odd_columns_are_read_with_care(capfd):
    Path("l.csv").write_text('start_lat,start_lon,end_lat,end_lon,n\n0,0,0,10,"1,200"\n')
    assert "Lines" in parts_of(add("icosphere", lines="l.csv"))
    assert "a column is left out" in capfd.readouterr().out
    rows = of_features("rows", [{"t": f"2020-{month}", "c": code} for month, code in ((10, "NA"), (2, "EU"))])
    assert rows.row_times(Timing(True, field="t"))[0].tolist() == [1, 0]
    assert rows.column("field", "c").classes == ("EU", "NA")
    ticks = scale_of(ScaleOptions("QUANTILE"), Column("v", np.linspace(1001, 1041, 50))).ticks()
    assert [text for _, text in ticks] == ["1001", "1011", "1021", "1031", "1041"]


def test_thousands_in_a_table_with_semicolons_are_not_taken_for_decimals():
    join = {"regions": "r.json", "region_table": "t.csv", "region_key": "code", "region_field": "x"}
    Path("t.csv").write_text("code;x;y\nAA;48.718;3,1\nBB;950;2\n")
    assert by_region(add("icosphere", **join))[:2].tolist() == [48718, 950]
    Path("t.csv").write_text("code;x\nAA;48.718\nBB;950\n")
    with pytest.raises(RuntimeError, match="may be a decimal or thousands"):
        add("icosphere", **join)
