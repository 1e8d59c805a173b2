"""A file with every feature of format 1, with keys, paint and edits, must open whole in every later release.

tests/fixtures/make_features_v1.py lists what the file holds.
"""

import json
import shutil
from types import SimpleNamespace

import bpy
import numpy as np
import pytest
import trimesh
from in_blender import ROOT, add, add_sphere, census, evaluated_mesh
from scenes import as_released, assert_same_materials, assert_same_meshes, meshes_of, parts_of, settings_of

from spheres_addon.blender.materials.library import has_recipe_for
from spheres_addon.blender.nodes.sky.tables import table_node
from spheres_addon.blender.state import stored
from spheres_addon.blender.state.assembly import Assembly
from spheres_addon.blender.state.edits import edits_of
from spheres_addon.cli.main import main
from spheres_addon.looks.air import TRACED_KEY

FILE = ROOT / "tests" / "fixtures" / "features_v1.blend"
INPUTS = FILE.with_suffix("")
SIMULATED = {"Eroded", "Preset Terra", "Stamps"}  # which need the full grid of cells
pytestmark = pytest.mark.every_version


@pytest.fixture
def saved(scene):
    bpy.ops.wm.open_mainfile(filepath=str(FILE))
    spheres = {obj.name: obj for obj in bpy.data.objects if obj.spheres.type}
    assert len(spheres) == 28
    return spheres


def kinds_of(root):
    return [item.kind for item in root.spheres.layers]


def rebuild(root):
    bpy.context.view_layer.objects.active = root
    bpy.ops.spheres.rebuild()


def test_each_sphere_opens_unedited_with_its_layers(saved):
    assert [name for name, root in saved.items() if edits_of(root)] == []
    assert [name for name, root in saved.items() if stored.has_pending_changes(root)] == ["Waiting"]
    assert {root.spheres.version for root in saved.values()} == {stored.VERSION}
    assert kinds_of(saved["Keyed Dials"]) == ["TERRAIN", "CLOUDS", "AIR", "RINGS", "NIGHT_LIGHTS", "MARKERS"]
    assert all(item.lit for item in saved["Figure"].spheres.layers)
    assert kinds_of(saved["Figure"]) == ["REGIONS", "MARKERS", "LINES", "GRATICULE"]
    assert [item.colormap for item in saved["Figure"].spheres.layers[:3]] == ["MAGMA"] * 3
    assert [stamp.size for stamp in saved["Stamps"].spheres.layers["Stamps"].stamps] == [30, 12]
    assert len(settings_of(saved["Landing"]).viewpoints) == 1


def test_each_part_and_material_is_still_the_sphere_s_own(saved):
    for name, root in saved.items():
        assembly = Assembly.of(root)
        assert assembly.objects.keys() == assembly.built.keys() == parts_of(root).keys(), name
        for key, obj in assembly.meshes.items():
            if look := assembly.built[key].look:
                assert has_recipe_for(obj.active_material, look), (name, key)


def check_rebuilding(roots):
    objects = census()["objects"]
    for root in roots:
        before = as_released(meshes_of(root))
        rebuild(root)
        after = as_released(meshes_of(root))
        if root.name == "Point Steps":  # It gains a flat column for each face that rises only later.
            old, new = (each.pop("")["position"] for each in (before, after))
            assert np.abs(old[:, None] - new).max(axis=2).min(axis=1).max() < 1e-5
        assert_same_meshes(after, before, root.name, tolerance=2e-3 if root.name == "Stamps" else 1e-5)
    assert census()["objects"] == objects


def test_rebuilding_gives_the_saved_meshes(saved):
    check_rebuilding(root for name, root in saved.items() if name not in {"Waiting", "Landing", *SIMULATED})


@pytest.mark.slow
def test_rebuilding_gives_the_saved_meshes_of_simulated_worlds(saved, full_simulation):
    check_rebuilding(saved[name] for name in ("Landing", *SIMULATED))


def test_saved_air_gets_the_tables_and_saved_clouds_stay_until_a_rebuild(saved):
    def images(obj):
        return {
            each.image.name for each in obj.active_material.node_tree.nodes if getattr(each, "image", None)
        }

    assert settings_of(saved["Keyed Dials"]).air_model == "GLOW"
    parts = parts_of(root := saved["Scattering"])
    assert len({table_node(each.active_material.node_tree).image for each in parts.values()} - {None}) == 1
    assert not any("Air Step" in each.name for each in bpy.data.node_groups)
    assert all(each.get(TRACED_KEY) for each in parts.values())
    clouds = parts["Clouds"].active_material
    settings_of(root).air_density = 2
    assert (parts["Clouds"].active_material, root.spheres.warning) == (clouds, "")
    assert all(name.startswith("Clouds") for name in images(parts["Clouds"]))
    rebuild(root)
    assert images(parts["Clouds"]) == {"Weather"}


def test_a_bake_has_the_saved_pixels(saved):
    for name in "Baked Stamps", "Baked Data":
        assert_same_materials(add_sphere(stored.as_built(saved[name])), saved[name])


def test_keys_dials_ramps_and_paint_outlast_a_change(saved):
    for name in "Keyed Dials", "Edited Ramps", "Painted", "Region Steps":
        settings_of(saved[name]).axis_scale = 1, 1, 0.9
        assert (saved[name].spheres.error, saved[name].spheres.warning) == ("", ""), name
    keyed = saved["Keyed Dials"]
    low = np.linalg.norm(evaluated_mesh(keyed).positions, axis=1).min()
    bpy.context.scene.frame_set(20)
    assert (keyed["sea_level"], keyed["cloud_turn"], keyed["night_amount"]) == (0.5, 45, 2)
    assert np.linalg.norm(evaluated_mesh(keyed).positions, axis=1).min() == pytest.approx(
        low * 1.025, abs=1e-3
    )
    assert saved["Region Steps"]["data_step"] == 2
    nodes = saved["Edited Ramps"].active_material.node_tree.nodes
    assert next(each for each in nodes if each.label == "Sea by Depth").color_ramp.elements[0].color[:] == (
        1,
        0,
        1,
        1,
    )
    assert saved["Painted"].spheres.layers["Land Mask"].file == "Painted Land"


def test_values_wait_for_their_layers_and_a_postponed_change_for_live(saved):
    root = saved["Waiting"]
    settings_of(root).markers = str(INPUTS / "places.csv")
    root.spheres.live = True
    markers = root.spheres.layers["Markers"]
    assert (markers.size, markers.colormap, settings_of(root).ocean) == (0.25, "GREY", 0.25)
    assert root.spheres.layers["Atmosphere"].haze == 3
    assert parts_of(root).keys() == {"", "Markers", "Atmosphere"}


@pytest.mark.parametrize("link", [False, True])
def test_an_appended_or_linked_sphere_is_migrated(scene, link):
    bpy.ops.wm.append(directory=f"{FILE}/Object/", filename="Baked Stamps", link=link)
    bpy.context.view_layer.update()
    root = bpy.data.objects["Baked Stamps"]
    assert kinds_of(root)[:2] == ["TERRAIN", "STAMPS"]
    assert not edits_of(root)
    if not link:
        root.spheres.layers[0].ocean = 0.3
        assert (root.spheres.error, root.spheres.warning) == ("", "")


def test_the_saved_preset_applies(scene):
    operator = bpy.context.window_manager.operator_properties_last("spheres.add_icosphere")
    preset = (INPUTS / "preset.txt").read_text().replace("import bpy", "")
    exec(preset, {"bpy": SimpleNamespace(context=SimpleNamespace(active_operator=operator))})
    values = {
        name: getattr(operator, name)
        for name in ("resolution", "terrain", "clouds", "graticule", "line_width")
    }
    assert operator.stamps[0].size == 20
    root = add("icosphere", **values)
    assert kinds_of(root) == ["TERRAIN", "CLOUDS", "GRATICULE"]
    assert root.spheres.layers[2].width == pytest.approx(0.01)


def test_the_saved_jobs_give_the_same_files(scene, tmp_path):
    shutil.copytree(INPUTS, tmp_path, dirs_exist_ok=True)
    assert main(["--jobs", str(tmp_path / "jobs.toml"), "--report", str(tmp_path / "all.json")]) == 0
    world, globe = (each["settings"] for each in json.loads((tmp_path / "all.json").read_text())["spheres"])
    assert [each["kind"] for each in world["layers"]] == ["terrain", "stamps", "clouds", "air", "rings"]
    assert (world["clouds"], globe["data_reduce"]) == (0.5, "MAX")
    assert len(trimesh.load(tmp_path / "out/world.ply").faces) == 320
    assert (tmp_path / "out/globe.svg").read_text().count("url(#colours") == 2
