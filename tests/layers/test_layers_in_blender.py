"""Layers on an object, in its files and on the command line."""

import json
import re
from pathlib import Path

import bpy
import numpy as np
import pytest
from gltf_reader import Glb
from in_blender import add, arrays, census, column, evaluated_mesh
from rendering import save
from scenes import mesh_arrays, meshes_of, orphans, parts_of, settings_of

import spheres_addon as spheres
from spheres_addon.blender.mesh.writers import MeshWriter
from spheres_addon.blender.state import operator_values, stored
from spheres_addon.blender.state.views import offered_columns
from spheres_addon.cli.main import main
from spheres_addon.layers import KINDS

pytestmark = pytest.mark.usefixtures("scene", "files")


@pytest.fixture
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("a.csv").write_text("lat,lon,people,name\n0,0,100,I\n0,90,300,L\n45,0,500,T\n")
    Path("b.csv").write_text("lat,lon,mag,year,name\n-30,10,2,2001,V\n-30,100,8,2002,X\n")
    Path("t.csv").write_text("code,value\nA,2\nB,4\n")
    for name, kind, shape in (
        ("r", "Polygon", lambda x: [[[x, -9], [x + 9, -9], [x + 9, 9], [x, 9], [x, -9]]]),
        ("l", "LineString", lambda x: [[x, 20], [x + 20, 20]]),
    ):
        features = [
            {
                "type": "Feature",
                "properties": {"iso": code},
                "geometry": {"type": kind, "coordinates": shape(x)},
            }
            for x, code in ((0, "A"), (60, "B"))
        ]
        Path(f"{name}.json").write_text(json.dumps({"type": "FeatureCollection", "features": features}))


@pytest.fixture
def written(monkeypatch):
    """The names of the meshes that are written."""
    names, write = [], MeshWriter.write
    monkeypatch.setattr(
        MeshWriter, "write", lambda writer, mesh: (names.append(mesh.name), write(writer, mesh))
    )
    return names


def layer(root, kind, **settings):
    before = set(root.spheres.layers.keys())
    assert bpy.ops.spheres.add_layer(kind=kind) == {"FINISHED"}
    (name,) = set(root.spheres.layers.keys()) - before
    for key, value in settings.items():
        setattr(root.spheres.layers[name], key, value)
        assert not root.spheres.error
        name = value if key == "name" else name
    return root.spheres.layers[name]


def shares(obj):
    return np.unique(column(obj.data.attributes["value_share"].data, "value").round(4)).tolist()


def radii(obj):
    return np.linalg.norm(arrays(obj.data).positions, axis=1)


@pytest.mark.every_version
@pytest.mark.parametrize("kind", KINDS)
def test_each_kind_is_added_turned_off_and_removed(kind):
    root = add("icosphere", terrain="ROCK", terrain_detail=2, material="FLAT")
    before = census()
    item = layer(root, kind.upper())
    index = root.spheres.layers.find(item.name)
    assert item.kind == kind.upper()
    assert ("needs" in root.spheres.warning) == bool(KINDS[kind]().needs)
    item.enabled = False
    assert census() == before
    bpy.ops.spheres.remove_layer(index=index)
    assert root.spheres.layers.keys() == ["Terrain"]


@pytest.mark.every_version
def test_an_item_and_its_short_name_are_one_value():
    root = add("icosphere", markers="a.csv", colormap="MAGMA")
    item = root.spheres.layers[0]
    item.size, item.color[2] = 0.25, 1
    settings_of(root).marker_size_field = "people"
    assert (settings_of(root).marker_size, settings_of(root).marker_color[2]) == (0.25, 1)
    assert (item.size_field, item.colormap) == ("people", "MAGMA")
    item.size = 5
    assert (item.size, root.spheres.error[:12]) == (0.25, "size must be")
    with pytest.raises(AttributeError, match="did you mean size"):
        item.sise = 1
    item.colormap = "GREY"
    settings_of(root).colormap = "CIVIDIS"
    assert (item.colormap, root.spheres.warning[:24]) == ("GREY", "colormap changes nothing")


def test_each_layer_has_its_own_scale_labels_and_legend():
    root = add(
        "icosphere", markers="a.csv", marker_color_field="people", data_range=(0, 1000), regions="r.json"
    )
    layer(root, "MARKERS", name="Quakes", file="b.csv", color_field="mag", range=(0, 10), label_field="name")
    parts = parts_of(root)
    assert shares(parts["Markers"]) == pytest.approx([0.1, 0.3, 0.5])
    assert shares(parts["Quakes"]) == pytest.approx([0.2, 0.8])
    assert parts["Quakes"].name == "Icosphere_Quakes"
    assert arrays(parts["Labels"].data).positions[:, 2].max() < 0  # only the quakes, which are southern
    root.spheres.layers["Quakes"].show_legend = True
    first = mesh_arrays(parts_of(root)["Legend"].data)
    root.spheres.layers["Quakes"].colormap = "GREY"
    assert np.ptp(mesh_arrays(parts_of(root)["Legend"].data)["legend_color"][:, :3], axis=1).max() < 1e-6
    settings_of(root).show_legend = True
    assert np.ptp(mesh_arrays(parts_of(root)["Legend"].data)["position"][:, 1]) > 1.7 * np.ptp(
        first["position"][:, 1]
    )


def test_a_line_is_labelled_at_its_middle():
    root = add("icosphere")
    layer(root, "LINES", file="l.json", label_field="iso")
    latitudes, longitudes = spheres.position_to_lat_lon(arrays(parts_of(root)["Labels"].data).positions)
    assert np.abs(latitudes - 21).max() < 1.5
    assert np.minimum(np.abs(longitudes - 10), np.abs(longitudes - 70)).max() < 1.5


def test_a_change_rebuilds_only_its_own_parts_and_those_on_it(written):
    root = add(
        "icosphere", terrain="ROCK", data="a.csv", markers="a.csv", marker_color_field="people", graticule=90
    )
    layer(root, "MARKERS", file="b.csv")
    for name, setting, value, expected in (
        ("Markers", "scale", "LOG", ["_Markers"]),
        ("Markers2", "size", 0.1, ["_Markers2"]),
        ("Markers2", "name", "Quakes", []),
        ("Graticule", "color", (1, 0, 0), []),
        ("Values", "scale", "LOG", [""]),
        ("Terrain", "relief", 0.1, ["", "_Markers", "_Graticule", "_Quakes"]),
    ):
        written.clear()
        setattr(root.spheres.layers[name], setting, value)
        assert [each.removeprefix("Icosphere") for each in written] == expected
    root = add("icosphere", markers="a.csv", marker_color_field="people")
    written.clear()
    settings_of(root).data_scale = "LOG"
    assert len(written) == 1


@pytest.mark.every_version
def test_work_on_a_part_stays_with_its_layer_when_layers_move_and_go():
    root = add("icosphere", markers="a.csv")
    layer(root, "MARKERS", file="b.csv")
    second = parts_of(root)["Markers2"]
    second.modifiers.new("Mine", "WIREFRAME")
    bpy.ops.spheres.move_layer(index=1, step=-1)
    assert (root.spheres.layers.keys(), Path(settings_of(root).markers).name) == (
        ["Markers2", "Markers"],
        "b.csv",
    )
    bpy.ops.spheres.remove_layer(index=1)
    root.spheres.layers[0].name = "Quakes / 地震"
    assert parts_of(root) == {"": root, "Quakes / 地震": second}
    bpy.ops.spheres.remove_layer(index=0)
    assert "waits" in root.spheres.warning
    assert second.modifiers


@pytest.mark.every_version
def test_a_part_with_work_on_it_leaves_the_scene_while_its_layer_is_off(tmp_path):
    root = add("icosphere", markers="a.csv")
    parts_of(root)["Markers"].modifiers.new("Mine", "WIREFRAME")
    root.spheres.layers[0].enabled = False
    layer(root, "CLOUDS")
    assert bpy.context.scene.objects.keys() == ["Icosphere", "Icosphere_Clouds"]
    bpy.ops.spheres.export(filepath="a.glb")
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "a.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "a.blend"))
    root = bpy.data.objects["Icosphere"]
    item = root.spheres.layers[0]
    item.name, item.color, item.size, item.enabled = "Quakes", (0, 0, 1), 0.5, True
    part = bpy.context.scene.objects["Icosphere_Quakes"]
    assert (part.modifiers.keys(), part.active_material.diffuse_color[:3]) == (["Mine"], (0, 0, 1))
    assert (radii(part).max(), root.spheres.warning) == (pytest.approx(1.25, abs=0.03), "")
    item.enabled = False
    bpy.ops.spheres.remove_layer(index=0)
    assert "waits" in root.spheres.warning


@pytest.mark.parametrize("kind", ["RINGS", "CLOUDS"])
def test_the_first_of_two_equal_layers_can_be_removed(kind):
    root = add("icosphere")
    layer(root, kind)
    layer(root, kind, variation=0)
    bpy.ops.spheres.remove_layer(index=0)
    assert (len(root.children), root.children[0].active_material is None, orphans()) == (1, False, [])


def test_a_script_may_use_the_list_s_own_methods():
    root = add("icosphere", clouds=0.2, atmosphere=0.1, graticule=90)
    root.spheres.layers.remove(0)
    root.spheres.layers[0].height = 0.25
    assert parts_of(root).keys() == {"", "Atmosphere", "Graticule"}
    assert settings_of(root).atmosphere == 0.25


def test_each_list_of_stamps_is_its_own():
    root = add("icosphere", resolution=8)
    layer(root, "STAMPS").stamps.add().size = 30
    layer(root, "STAMPS").stamps.add().latitude = 90
    assert [(each.size, each.latitude) for each in settings_of(root).stamps] == [(30, 0)]
    assert [each.stamps[0].latitude for each in stored.as_built(root).layers] == [0, 90]
    bpy.ops.spheres.remove_layer(index=0)
    assert [each.latitude for each in settings_of(root).stamps] == [90]


@pytest.mark.every_version
def test_a_layer_waits_for_what_it_lacks_and_blocks_nothing():
    root = add("icosphere")
    item = layer(root, "REGIONS", file="r.json", table="t.csv")
    assert "region_key" in item.needs
    settings_of(root).radius = 2
    assert radii(root).max() == pytest.approx(2)
    assert not stored.has_pending_changes(root)
    sphere = stored.as_accepted(root)
    assert offered_columns(sphere.layers[0], "key") == ["iso=code"]
    assert offered_columns(sphere.layers[0], "field") == ["code", "value"]
    item.key = "iso=code"
    assert (item.needs, root.spheres.warning, shares(parts_of(root)["Regions"])) == ("", "", [0, 1])


def test_a_grid_s_variables_are_offered():
    import netCDF4

    with netCDF4.Dataset("a.nc", "w") as grid:
        for name in "lat", "lon":
            grid.createDimension(name, 2)
        for name in "rain", "wind":
            grid.createVariable(name, "f4", ("lat", "lon"))
    for kind in "values", "elevation":
        assert offered_columns(KINDS[kind](file=Path("a.nc").absolute()), "field") == ["rain", "wind"]
    assert offered_columns(KINDS["markers"](file="gone.csv"), "size_field") == []


def test_a_fault_in_a_file_names_the_layer_and_leaves_the_sphere():
    root = add("icosphere", markers="a.csv")
    item = layer(root, "MARKERS", name="Quakes", file="b.csv")
    before = census(), root.spheres.accepted
    for path in "t.csv", "gone.csv":
        item.file = path
        assert root.spheres.error.startswith("layer 'Quakes': ")
        assert (census(), root.spheres.accepted) == before


def test_a_missing_file_blocks_only_the_changes_that_need_it():
    save(Path("h.png"), np.linspace(0, 1, 32).reshape(4, 8))
    root = add("icosphere", height_map="h.png", markers="a.csv", clouds=0.2, dials=True, material="FLAT")
    before = meshes_of(root)
    for name in "h.png", "a.csv":
        Path(name).unlink()
    for name, value in (
        ("color", (1, 0, 0)),
        ("marker_color", (0, 1, 0)),
        ("atmosphere", 0.1),
        ("clouds", 0.5),
    ):
        setattr(settings_of(root), name, value)
        assert not root.spheres.error, name
    for key, mesh in before.items():
        np.testing.assert_array_equal(meshes_of(root)[key]["position"], mesh["position"])
    assert radii(parts_of(root)["Atmosphere"]).min() > 1.15
    settings_of(root).marker_size = 0.1
    assert "cannot be read" in root.spheres.error


def test_a_count_of_data_leaves_a_region_table_alone_and_that_stays_still_beside_steps():
    regions = {
        "regions": "r.json",
        "region_table": "t.csv",
        "region_key": "iso=code",
        "region_field": "value",
    }
    root = add(
        "icosphere", data="b.csv", data_reduce="COUNT", data_frames=True, data_time_field="year", **regions
    )
    root["data_step"] = 2.0
    root.update_tag()
    part = parts_of(root)["Regions"].evaluated_get(bpy.context.evaluated_depsgraph_get())
    assert set(column(part.data.attributes["value"].data, "value")) == {2, 4}
    settings_of(root).data_time_field = "yaer"
    assert "yaer" in root.spheres.error


@pytest.mark.parametrize(
    ("type_name", "settings"),
    [
        ("icosphere", {}),
        ("uv_sphere", {"terrain": "ROCK"}),
        ("goldberg", {"gap": 0.1}),
        ("planet", {"resolution": 2}),
    ],
)
def test_later_values_lie_on_top_as_a_sheet_of_their_faces(type_name, settings):
    root = add(type_name, data="a.csv", **settings)
    item = layer(root, "VALUES", file="b.csv", field="mag")
    sheet = parts_of(root)["Values2"]
    assert (len(sheet.data.polygons), shares(sheet)) == (2, [0, 1])
    ground = spheres.radius_at(
        stored.as_built(root), *spheres.position_to_lat_lon(arrays(sheet.data).positions)
    )
    np.testing.assert_allclose(radii(sheet) - ground, 3e-4, atol=2e-5)
    item.height = 0.5
    assert radii(sheet).max() > 1.45
    item.frames, item.time_field = True, "year"
    assert len(evaluated_mesh(parts_of(root)["Values2"]).positions)
    assert (root.spheres.error, item.needs) == ("", "")


def test_later_regions_and_lines_lie_above_earlier_ones():
    root = add("icosphere", regions="r.json", lines="l.json")
    layer(root, "REGIONS", file="r.json")
    layer(root, "LINES", file="l.json")
    parts = parts_of(root)
    for lower, upper in ("Regions", "Regions2"), ("Lines", "Lines2"):
        assert radii(parts[upper]).min() >= radii(parts[lower]).max() - 1e-6


def test_the_graticule_has_its_own_width_and_colour():
    root = add("icosphere", graticule=90, lines="l.json", line_width=0.01)
    item = root.spheres.layers["Graticule"]
    item.width, item.color = 0.02, (1, 0, 0)
    parts = parts_of(root)
    assert np.ptp(radii(parts["Graticule"])) == pytest.approx(2 * np.ptp(radii(parts["Lines"])), rel=0.02)
    assert parts["Graticule"].active_material.diffuse_color[:3] == (1, 0, 0)


def test_data_leaves_an_adaptive_ground_its_near_detail():
    def groups(**settings):
        nodes = add(
            "adaptive", resolution=2, terrain="CONTINENTS", **settings
        ).active_material.node_tree.nodes
        return {node.node_tree.name for node in nodes if node.type == "GROUP"} | {
            node.type for node in nodes if node.name != "Solid View"
        }

    assert groups() <= groups(data="a.csv", data_opacity=0.5)


def test_the_climate_palette_says_that_a_texture_hides_it():
    root = add("icosphere", terrain="PLATES", palette="CLIMATE")
    settings_of(root).texture = save(Path("a.png"), np.ones((2, 4, 3)))
    assert "palette CLIMATE shows only" in root.spheres.warning


@pytest.mark.every_version
def test_layers_and_waiting_values_outlast_saving_in_another_folder(tmp_path):
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "a.blend"))
    root = add("icosphere", markers="//a.csv", arc_height=0.5)
    layer(root, "MARKERS", file="//b.csv")
    (tmp_path / "deeper").mkdir()
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "deeper" / "a.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "deeper" / "a.blend"))
    root = bpy.data.objects["Icosphere"]
    root.spheres.layers["Markers2"].size = 0.1
    assert not root.spheres.error
    assert layer(root, "LINES").arc_height == 0.5
    assert orphans() == []


def test_a_redo_keeps_the_layers_that_the_panel_added():
    root = add("icosphere", markers="a.csv")
    layer(root, "MARKERS", name="Quakes", file="b.csv")
    operator = bpy.context.window_manager.operator_properties_last("spheres.add_icosphere")
    operator_values.show(operator, stored.as_built(root))
    operator.marker_size, operator.add_layer = 0.5, "AIR"
    sphere = operator_values.sphere_of(operator, spheres.Icosphere())
    assert sphere.stack.names == ("Markers", "Quakes", "Atmosphere")
    assert [each.size for each in sphere.layers[:2]] == [0.5, 0.01]
    operator.remove_layer = "AIR"
    assert operator.atmosphere == 0


def test_an_operator_takes_a_preset_s_records():
    operator = bpy.context.window_manager.operator_properties_last("spheres.add_octasphere")
    preset = spheres.Octasphere(stamps=[("PAD", 1, 2, 3)])
    assert operator_values.sphere_of(operator, preset) == preset


def test_flags_and_job_files_give_the_same_layers():
    flags = "icosphere --markers a.csv --markers b.csv --legend a.svg --report a.json"
    flags += " --layer markers name=a/b file=b.csv color_field=mag range=0,10 colormap=grey"
    flags += " --layer stamps stamps=pad,0,0,9 --layer air enabled=off"
    assert main([*flags.split(), "-o", "a.glb"]) == 0
    Path("jobs").mkdir()
    Path("jobs/a.toml").write_text(
        '[[sphere]]\ntype = "icosphere"\noutput = "a.stl"\nreport = "a.json"\n'
        '[[sphere.layers]]\nkind = "markers"\nfile = "../a.csv"\n'
        """[[sphere.layers]]\nkind = "Markers"\nfile = '..\\b.csv'\n"""
    )
    assert main(["--jobs", "jobs/a.toml"]) == 0
    one, other = (
        json.loads(Path(each).read_text())["spheres"][0]["settings"]["layers"]
        for each in ("a.json", "jobs/a.json")
    )
    assert [Path(each["file"]).resolve() for each in other] == [Path(each["file"]) for each in one[:2]]
    glb = Glb("a.glb")
    assert [len(glb.corners(f"a_{name}")["POSITION"]) for name in ("Markers", "Markers2", "a/b")] == [
        60,
        40,
        40,
    ]
    assert re.findall(r">(\d+)<", Path("a.svg").read_text()) == ["0", "2", "4", "6", "8", "10"]


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--layer marker file=a.csv", "did you mean markers"),
        ("--layer markers file=a.csv colour=1,0,0", "did you mean color"),
        ("--layer markers a.csv", "NAME=VALUE"),
        ("--layer markers size=0.1", "needs a file"),
        ("--layer markers name=Q file=gone.csv", "layer 'Q'"),
        ("--layer values name=Q file=b.csv", "layer 'Q'.*: field can be mag, year"),
        ("--help marker", "did you mean markers"),
    ],
)
def test_a_wrong_flag_writes_nothing(flags, cause, capsys):
    assert main(["icosphere", *flags.split(), "-o", "a.glb"]) == 2
    assert re.search(cause, capsys.readouterr().err)
    assert not Path("a.glb").exists()


@pytest.mark.parametrize("type_name", spheres.settings.types.catalogue.SPHERE_TYPES)
def test_help_fits_one_screen_and_has_the_rest_on_request(type_name, capsys):
    assert main([type_name, "--help"]) == 0
    assert len(capsys.readouterr().out.splitlines()) <= 32
    main([type_name, "--help", "all"])
    text = capsys.readouterr().out
    for setting in spheres.settings.types.catalogue.sphere_type(type_name).settings().values():
        assert f"--{setting.flag_name.replace('_', '-')}" in text


def test_a_new_layer_goes_last_but_before_what_works_on_it():
    root = add("icosphere", terrain="ROCK", terrain_detail=2, fine_relief=1, graticule=90)
    for kind in "MARKERS", "LAND_MASK":
        layer(root, kind)
    assert root.spheres.layers.keys() == ["Terrain", "Land Mask", "Fine Relief", "Graticule", "Markers"]


def test_seeded_layers_keep_their_shapes_when_they_move_and_go():
    root = add("icosphere", terrain="MOUNTAINS", clouds=0.3, dials=True)
    layer(root, "TERRAIN", style="CRATERS")
    layer(root, "CLOUDS", cover=0.7)
    both = radii(root)
    for _ in range(2):
        bpy.ops.spheres.move_layer(index=0, step=3)
    np.testing.assert_allclose(radii(root), both, atol=1e-6)
    assert (
        parts_of(root)["Clouds"].modifiers[0].node_group != parts_of(root)["Clouds2"].modifiers[0].node_group
    )
    root.spheres.layers["Terrain"].enabled = False
    alone = radii(root)
    bpy.ops.spheres.remove_layer(index=root.spheres.layers.find("Terrain"))
    np.testing.assert_array_equal(radii(root), alone)
    assert orphans() == []


def test_adding_and_removing_a_layer_leaves_the_others_as_they_were():
    regions = {
        "regions": "r.json",
        "region_table": "t.csv",
        "region_key": "iso=code",
        "region_field": "value",
    }
    root = add("icosphere", data_reduce="MAX", markers="a.csv", label_field="iso", **regions)
    layer(root, "VALUES", file="a.csv")
    assert root.spheres.layers["Regions"].reduce == "MAX"
    root.spheres.layers["Regions"].enabled = False
    assert not root.spheres.error
    bpy.ops.spheres.remove_layer(index=0)
    assert parts_of(root).keys() == {"", "Markers"}


def test_an_assignment_finds_its_layer_after_a_script_has_added_the_first_stamp():
    root = add("icosphere", markers="a.csv")
    layer(root, "MARKERS", file="b.csv")
    settings_of(root).stamps.add()
    root.spheres.layers["Markers2"].size = 0.5
    assert [root.spheres.layers[name].size for name in ("Markers", "Markers2")] == pytest.approx([0.01, 0.5])
    settings_of(root).stamps_remove = True
    assert root.spheres.layers.keys() == ["Stamps", "Markers", "Markers2"]


def test_turning_a_layer_off_keeps_a_mesh_that_could_not_be_built_again():
    root = add("icosphere", markers="a.csv")
    Path("a.csv").unlink()
    root.spheres.layers[0].enabled = False
    assert len(bpy.context.scene.objects) == 1
    root.spheres.layers[0].enabled = True
    assert len(bpy.context.scene.objects["Icosphere_Markers"].data.polygons) == 60
