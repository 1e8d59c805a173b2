"""Exports, maps and cameras take the scene as it is at the current frame."""

import json
from pathlib import Path

import bpy
import numpy as np
import pytest
import trimesh
from in_blender import add, census, evaluated_mesh
from PIL import Image
from rendering import map_directions, save
from scenes import parts_of, settings_of
from specimens import distance, imported, photo, write_samples

from spheres_addon.blender.versions import ensure_node_tree
from spheres_addon.cli.main import main

pytestmark = [pytest.mark.usefixtures("scene"), pytest.mark.every_version]

WORLD = {"terrain": "CONTINENTS", "terrain_detail": 2, "resolution": 12, "relief": 0.1, "flat_sea": True}


@pytest.fixture(autouse=True)
def _in_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("spheres_addon.looks.look.USUAL_STEP", 2 * np.pi / 64)


def radii(points):
    return np.linalg.norm(points, axis=1)


def keyed_flood():
    root = add("icosphere", **WORLD, dials=True)
    for frame, level in (1, 0.0), (11, 0.6):
        root["sea_level"] = level
        root.keyframe_insert('["sea_level"]', frame=frame)
    bpy.context.scene.frame_set(6)
    return root


def test_a_file_and_the_maps_have_the_keyed_sea_level_of_this_frame():
    shown = radii(evaluated_mesh(keyed_flood()).positions)
    bpy.ops.spheres.export(filepath="a.stl")
    bpy.ops.spheres.export_maps(filepath="{map}.png", width=256)
    np.testing.assert_allclose(np.sort(radii(trimesh.load("a.stl").vertices)), np.sort(shown), atol=1e-5)
    land = np.average(
        np.asarray(Image.open("land.png")).reshape(128, -1).mean(axis=1) / 255,
        weights=np.sin(np.linspace(0, np.pi, 128)),
    )
    assert land == pytest.approx(np.mean(shown > shown.min() + 1e-5), abs=0.02)


def test_cameras_allow_for_a_risen_sea(scene):
    root = keyed_flood()
    lowest = evaluated_mesh(root).positions
    x, y, z = lowest[radii(lowest).argmin()]
    place = {"latitude": np.degrees(np.arctan2(z, np.hypot(x, y))), "longitude": np.degrees(np.arctan2(y, x))}
    bpy.ops.spheres.frame_view(**place, altitude=0.01)
    assert scene.camera.location.length == pytest.approx(radii(lowest).min() + 0.01, abs=2e-3)
    scene.frame_end = 10
    bpy.ops.spheres.make_adaptive()
    settings_of(root).edge_angle = 20
    bpy.ops.spheres.fit_to_camera()
    assert min(each.frame for each in scene.timeline_markers) == 8


def test_make_adaptive_keeps_a_planet_s_dials_and_ramps():
    def sea_ramp(obj):
        return next(
            each for each in obj.active_material.node_tree.nodes if each.label == "Sea by Depth"
        ).color_ramp

    root = add("planet", **WORLD, chunks=1, dials=True)
    root["sea_level"], sea_ramp(root.children[0]).elements[0].color = 0.25, (1, 0, 0, 1)
    bpy.ops.spheres.make_adaptive()
    assert (bpy.context.object["sea_level"], sea_ramp(bpy.context.object).elements[0].color[:]) == (
        0.25,
        (1, 0, 0, 1),
    )


def test_a_blend_keeps_keys_and_what_is_hidden_and_other_formats_leave_that_out():
    root = keyed_flood()
    settings_of(root).clouds, parts_of(root)["Clouds"].hide_render = 0.3, False
    parts_of(root)["Clouds"].hide_render = True
    for frame in 1, 11:
        root.rotation_euler.z = frame / 10
        root.keyframe_insert("rotation_euler", frame=frame)
    bpy.context.scene.collection.objects.link(parent := bpy.data.objects.new("Orbit", None))
    root.parent, parent.location.x = parent, 5
    for name in "a.glb", "a.blend":
        bpy.ops.spheres.export(filepath=name)
    assert len(trimesh.load("a.glb").geometry) == 1
    imported("a.blend")
    bpy.context.scene.frame_set(11)
    root = bpy.data.objects["Icosphere"]
    assert (root["sea_level"], root.rotation_euler.z) == pytest.approx((0.6, 1.1))
    assert (parts_of(root)["Clouds"].hide_render, root.matrix_world.translation.x) == (True, 5)


@pytest.mark.parametrize("ending", ["glb", "fbx", "usdc"])
def test_a_ball_of_100_mm_is_that_in_a_format_with_units(ending, scene):
    if ending == "usdc" and not bpy.app.build_options.usd:
        pytest.skip("this Blender has no USD")
    scene.unit_settings.scale_length = 0.001
    add("uv_sphere", radius=50)
    bpy.ops.spheres.export(filepath=f"a.{ending}")
    imported(f"a.{ending}")
    bpy.context.view_layer.update()
    assert max(max(each.dimensions) for each in bpy.data.objects) == pytest.approx(0.1)


def test_an_export_has_the_scene_s_mesh_and_not_a_file_s_later_one():
    root = add("icosphere", height_map=save("h.png", map_directions(8)[..., 2] > 0), relief=0.5)
    save("h.png", np.zeros((9, 18)))
    bpy.ops.spheres.export(filepath="a.stl")
    assert radii(trimesh.load("a.stl").vertices).max() == pytest.approx(
        radii(evaluated_mesh(root).positions).max()
    )


def test_the_colour_map_has_regions_and_the_user_s_own_material(tmp_path):
    write_samples(tmp_path)
    root = add("icosphere", material="FLAT", regions="lands.geojson", region_color=(0, 1, 0), dials=True)
    root.scale, root["unfold"] = (2, 1, 0.5), 1.0
    root.update_tag()
    tree = root.active_material.node_tree
    place, shader = tree.nodes.new("ShaderNodeTexCoord"), tree.nodes["Principled BSDF"]
    shader.inputs["Metallic"].default_value = 1
    tree.links.new(place.outputs["Object"], shader.inputs["Base Color"])
    bpy.ops.spheres.export_maps(filepath="{map}.png", width=72)
    colors, up = np.asarray(Image.open("color.png"))[..., :3] / 255, map_directions(36)
    np.testing.assert_allclose(colors[10:20, 28:31], np.broadcast_to((0, 1, 0), (10, 3, 3)), atol=0.01)
    np.testing.assert_allclose(colors[:, 44:] ** 2.2, up[:, 44:].clip(0, 1), atol=0.06)


@pytest.mark.parametrize("is_new", [True, False])
def test_an_export_has_the_colours_that_the_user_s_nodes_work_out(is_new):
    root = add("icosphere", **WORLD)
    if is_new:
        root.active_material = bpy.data.materials.new("Mine")
    tree = ensure_node_tree(root.active_material)
    place, shader = tree.nodes.new("ShaderNodeTexCoord"), tree.nodes["Principled BSDF"]
    tree.links.new(place.outputs["Object"], shader.inputs["Base Color"])
    wanted, before = photo(), census()
    bpy.ops.spheres.export(filepath="a.glb", bake=128)
    assert census() == before
    imported("a.glb")
    assert distance(photo(), wanted) < 0.02


def test_a_region_over_a_pole_fills_the_map_s_last_row():
    ring = [[x, -70] for x in range(-180, 181, 10)] + [[180, -90], [-180, -90], [-180, -70]]
    Path("ice.geojson").write_text(json.dumps({"type": "Polygon", "coordinates": [ring]}))
    add("icosphere", material="FLAT", regions="ice.geojson", region_color=(0, 1, 0))
    bpy.ops.spheres.export_maps(filepath="{map}.png", width=512)
    assert np.asarray(Image.open("color.png"))[-20:, :, 0].max() < 10


def test_a_coarser_level_has_the_ids_of_the_finest_tiles():
    assert (
        main(["goldberg", "--resolution", "8", "--lods", "2", "--output", "{lod}.glb", "--tiles", "a.json"])
        == 0
    )
    centres = np.array([each["position"] for each in json.loads(Path("a.json").read_text())["tiles"]])
    (mesh,) = trimesh.load("1.glb", process=False).geometry.values()
    x, y, z = mesh.vertices.T
    ids = mesh.vertex_attributes["_TILE_ID"].ravel().astype(int)
    assert np.degrees(np.arccos(np.sum(centres[ids] * np.stack([x, -z, y], axis=1), axis=1))).max() < 15
