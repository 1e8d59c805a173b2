"""Materials agree with the scene's lamps, its shutter and its colour spaces."""

import struct

import bpy
import numpy as np
import pytest
from in_blender import add
from mathutils import Vector
from PIL import Image
from rendering import camera_towards, from_outside, render, save, show
from scenes import parts_of
from specimens import distance, photo

import spheres_addon as spheres
from spheres_addon.blender.nodes.sun import LIGHT_KEY

pytestmark = [pytest.mark.usefixtures("scene"), pytest.mark.every_version]

AIR = {"material": "FLAT", "color": (0, 0, 0), "atmosphere": 0.025, "air_model": "SCATTER"}


@pytest.fixture(autouse=True)
def _in_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def add_sun(towards, strength, scene=None):
    lamp = bpy.data.objects.new("Lamp", bpy.data.lights.new("Lamp", "SUN"))
    lamp.data.energy, lamp.rotation_euler = strength, Vector(towards).to_track_quat("Z", "Y").to_euler()
    (scene or bpy.context.scene).collection.objects.link(lamp)
    return lamp


def sunlight():
    bpy.context.view_layer.update()
    return np.array(bpy.context.evaluated_depsgraph_get().scene_eval[LIGHT_KEY])


def test_a_second_sun_lights_the_clouds(tmp_path):
    add("icosphere", **AIR, clouds=1)
    add_sun((-1, 0, 0), 5)
    add_sun((1, 0, 0), 2)
    colors, _ = from_outside(tmp_path, (1, 0, 0))
    assert np.median(colors) > 0.5


def test_a_sun_in_the_background_scene_is_found(scene):
    add("icosphere", **AIR)
    scene.background_set = bpy.data.scenes.new("Set")
    add_sun((1, 0, 0), 2, scene.background_set)
    np.testing.assert_allclose(sunlight(), 2)


@pytest.mark.parametrize("kelvin", [None, 3000, 10000])
def test_the_air_has_the_colour_that_a_sun_s_nodes_give(kelvin, scene, tmp_path):
    scene.render.engine, light = "CYCLES", add_sun((1, 0, 0), 1).data
    light.use_nodes = True
    color = light.node_tree.nodes["Emission"].inputs[0]
    color.default_value = 1, 0.5, 0.1, 1
    if kelvin:
        (node := light.node_tree.nodes.new("ShaderNodeBlackbody")).inputs[0].default_value = kelvin
        light.node_tree.links.new(node.outputs[0], color)
    bpy.ops.mesh.primitive_plane_add(size=9, rotation=(0, np.pi / 2, 0))
    on_white = from_outside(tmp_path, (1, 0, 0), raw=True)[0].mean(axis=(0, 1))
    add("icosphere", **AIR)
    np.testing.assert_allclose(sunlight() / sunlight().sum(), on_white / on_white.sum(), atol=0.04)


def test_drifting_clouds_have_motion_blur(scene):
    root = add("icosphere", material="FLAT", color=(0, 0, 0), clouds=0.5, dials=True)
    for frame in 0, 1, 2:
        root["cloud_turn"] = 120.0 * frame
        root.keyframe_insert('["cloud_turn"]', frame=frame)
    scene.frame_set(1)
    edges = []
    for scene.render.use_motion_blur in False, True:
        edges.append(np.abs(np.diff(photo(sun=(1, 0, 0))[18:30, 16:32], axis=1)).mean())
    assert edges[1] < 0.7 * edges[0]


@pytest.mark.skipif(bpy.app.version < (5, 0), reason="Blender 5 brought working spaces")
@pytest.mark.parametrize("settings", [{"data": "a.npy"}, {"terrain": "CONTINENTS"}, {"material": "GAS"}])
def test_colours_are_the_same_in_acescg(settings):
    np.save("a.npy", np.indices((8, 16))[0].astype(float))
    pictures = []
    for space in "Linear Rec.709", "ACEScg":
        bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
        bpy.ops.wm.set_working_color_space(working_space=space)
        add("icosphere", **settings)
        pictures.append(photo())
    assert np.abs(np.subtract(*pictures)).max() < 0.02


def adobe_rgb_profile():
    """The primaries and the gamma are those of Adobe's specification, under D50."""
    columns = {b"rXYZ": (0.60974, 0.31111, 0.01947), b"gXYZ": (0.20528, 0.62567, 0.06087)}
    columns[b"bXYZ"] = 0.14919, 0.06322, 0.74457
    tags = {
        key: b"XYZ " + struct.pack(">4x3i", *(round(65536 * x) for x in each))
        for key, each in columns.items()
    }
    tags |= dict.fromkeys((b"rTRC", b"gTRC", b"bTRC"), b"curv" + struct.pack(">4xIH2x", 1, 563))
    table, body, start = struct.pack(">I", len(tags)), b"", 132 + 12 * len(tags)
    for key, data in tags.items():
        table, body = table + key + struct.pack(">II", start + len(body), len(data)), body + data
    header = struct.pack(">I4xI", start + len(body), 0x02100000) + b"mntrRGB XYZ " + bytes(12) + b"acsp"
    return header.ljust(68, b"\0") + struct.pack(">3i", 63190, 65536, 54061).ljust(60, b"\0") + table + body


def test_an_adobe_rgb_picture_has_its_true_colours_in_the_scene_and_in_a_file(tmp_path):
    Image.new("RGB", (8, 4), (100, 160, 60)).save("wide.jpg", quality=100, icc_profile=adobe_rgb_profile())
    linear = (np.array([100, 160, 60]) / 255) ** 2.2 @ [[1.3983, 0, 0], [-0.3983, 1, -0.0429], [0, 0, 1.0429]]
    wanted = 1.055 * linear ** (1 / 2.4) - 0.055
    root = add("icosphere", texture="wide.jpg")
    bpy.ops.spheres.export(filepath="a.gltf")
    show(root.active_material, "Base Color")
    np.testing.assert_allclose(from_outside(tmp_path, (1, 0, 0))[0].mean(axis=(0, 1)), wanted, atol=0.015)
    np.testing.assert_allclose(
        np.asarray(Image.open(next(tmp_path.glob("a*.png"))))[0, 0, :3] / 255, wanted, atol=0.015
    )


def test_a_bump_map_shows_no_squares_from_close_by(tmp_path):
    root = add(
        "uv_sphere", bump_map=save("bumps.png", np.random.default_rng(0).random((16, 32))), bump_depth=0.1
    )
    show(root.active_material, "Normal")
    camera, _ = camera_towards((-1, 0, 0))
    camera.location, camera.data.type, camera.data.ortho_scale = (5, 0, 0), "ORTHO", 0.5
    normals = render(tmp_path, raw=True)[..., :3]
    assert np.abs(np.diff(normals, axis=1)).max() < 0.12 * np.ptp(normals[..., 1])


def test_exported_clouds_are_those_of_the_scene():
    root = add("icosphere", material="FLAT", color=(0, 0, 0), clouds=0.5)
    bpy.ops.spheres.export_maps(filepath="{map}.png", width=512)
    wanted = photo()
    bpy.data.batch_remove(parts_of(root).values())
    add("icosphere", material="FLAT", color=(0, 0, 0), cloud_map="clouds.png")
    assert distance(photo(), wanted) < 0.02


@pytest.mark.usefixtures("full_simulation")
def test_hex_world_s_tiles_have_the_colours_of_their_biomes(tmp_path):
    root = add("world_hex_world")
    sphere = spheres.preset("hex_world")
    tiles = spheres.tile_data(sphere)
    names = np.array(spheres.BIOMES)[spheres.world_at(sphere, tiles.latitudes, tiles.longitudes).biome]
    show(root.active_material, "Base Color")
    sandy = {"DESERT": [], "TROPICAL_FOREST": []}
    for above in *np.eye(3)[:2], *-np.eye(3)[:2]:
        colors, points = from_outside(tmp_path, above)
        nearest = (points @ (tiles.positions / np.linalg.norm(tiles.positions, axis=1)[:, None]).T).argmax(
            axis=2
        )
        for name, found in sandy.items():
            found += (colors[..., 0] > colors[..., 1] + 0.06)[names[nearest] == name].tolist()
    assert np.mean(sandy["DESERT"]) > 0.8 > 0.15 > np.mean(sandy["TROPICAL_FOREST"])
