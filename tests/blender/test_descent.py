"""Adaptive spheres in a scene, and chunks as assets of their own."""

import json
from pathlib import Path

import bpy
import numpy as np
import pytest
import trimesh
from checks import lat_lon, unit
from commands import spheres as command
from gltf_reader import Glb, bilinear
from in_blender import add, arrays, census, evaluated_mesh, run_example
from mathutils import Matrix, Vector
from PIL import Image
from scenes import orphans, parts_of, settings_of

from spheres_addon import Planet, radius_at, world_at
from spheres_addon.blender.state import stored
from spheres_addon.blender.state.scene.placement import sphere_matrix
from spheres_addon.blender.ui.tools.picking import picked
from spheres_addon.cli.main import main

pytestmark = pytest.mark.usefixtures("scene")
EARTH = 6_371_000


@pytest.fixture(autouse=True)
def in_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def viewpoint(latitude, longitude, altitude):
    return {
        "name": "",
        "latitude": latitude,
        "longitude": longitude,
        "altitude": altitude,
        "heading": 0,
        "field": 360,
    }


def fly(*places):
    """Key the camera at one place on each frame, looking east."""
    scene = bpy.context.scene
    scene.frame_end = len(places)
    for frame, (latitude, longitude, altitude) in enumerate(places, 1):
        bpy.ops.spheres.frame_view(
            latitude=latitude, longitude=longitude, altitude=altitude, heading=90, pitch=-5
        )
        for path in "location", "rotation_euler":
            scene.camera.keyframe_insert(path, frame=frame)


@pytest.mark.every_version
def test_fit_to_camera_converts_a_world_and_leaves_it_where_it_was():
    root = add("world_earth_like", resolution=4, location=(3, 0, 1), rotation=(0.3, 0, 1))
    bpy.ops.spheres.make_adaptive()
    settings_of(root).edge_angle, settings_of(root).origin = 8, "FOCUS"
    fly((10, 20, 0.5), (12, 21, 0.02), (12, 21, 0.02), (13, 22, 0.001))
    before = sphere_matrix(root)
    bpy.ops.spheres.fit_to_camera()
    bpy.context.view_layer.update()
    found = np.array([list(each.values().values()) for each in stored.as_built(root).viewpoints])
    assert found[:, :3] == pytest.approx(np.array([(10, 20, 0.5), (12, 21, 0.02), (13, 22, 0.001)]), abs=1e-4)
    assert found[:, 3] == pytest.approx(90, abs=0.1)
    assert (found[:, 4] < 60).all()
    assert sphere_matrix(root) == pytest.approx(before, abs=1e-5)
    assert bpy.context.scene.camera.data.clip_start < 0.001
    assert set(parts_of(root)) >= {"Clouds", "Atmosphere"}
    assert orphans() == []


def test_a_keyed_sphere_keeps_its_focus():
    root = add("adaptive", origin="FOCUS", edge_angle=10, resolution=2, viewpoints=[viewpoint(5, 5, 1)])
    root.keyframe_insert("rotation_euler", frame=1)
    fly((40, 60, 0.1))
    before = sphere_matrix(root)
    bpy.ops.spheres.fit_to_camera()
    bpy.context.scene.frame_set(2)
    assert sphere_matrix(root) == pytest.approx(before)
    assert [round(each.latitude) for each in stored.as_built(root).viewpoints] == [40, 5]


def test_a_planet_is_replaced():
    old = add("planet", terrain="MOUNTAINS", resolution=2, seed=4)
    bpy.ops.spheres.make_adaptive()
    root = bpy.context.object
    assert (root.spheres.type, settings_of(root).seed, old.children[0].hide_render) == ("adaptive", 4, True)


def test_a_path_through_the_ground_is_built_marked_and_lifted(capfd):
    root, scene = add("adaptive", edge_angle=10, location=(0, 0, 5)), bpy.context.scene
    fly(*[(0, 0, 0.1)] * 40)
    bpy.context.scene.collection.objects.link(rig := bpy.data.objects.new("Rig", None))
    rig.rotation_euler.z = 1
    scene.camera.parent, scene.camera.matrix_parent_inverse = rig, Matrix.Rotation(-0.5, 4, "Z")
    for frame in 20, 21, 22, 25:
        scene.camera.location.x = 0.95
        scene.camera.keyframe_insert("location", frame=frame)
    bpy.ops.spheres.fit_to_camera()
    assert [each.frame for each in scene.timeline_markers] == [20, 21, 22, 25]
    assert "under the ground at frames 20 to 22 and 25" in "".join(capfd.readouterr())
    assert len(settings_of(root).viewpoints) > 1
    bpy.ops.spheres.fit_to_camera(lift=True)
    altitudes = []
    for frame in range(1, 41):
        scene.frame_set(frame)
        altitudes.append((scene.camera.matrix_world.translation - root.location).length - 1)
    assert not scene.timeline_markers
    assert 0 < min(altitudes) < 0.01
    assert [altitudes[0], altitudes[-1]] == pytest.approx([0.1, 0.1], abs=1e-5)


def test_clouds_drift_over_a_focus_and_its_ground_keeps_its_precision():
    sky = {"clouds": 0.5, "atmosphere": 0.02, "dials": True, "terrain": "CONTINENTS", "relief": 0.001}
    root = add(
        "adaptive", radius=EARTH, origin="FOCUS", viewpoints=[viewpoint(10, 20, 2)], edge_angle=20, **sky
    )
    assert stored.as_built(root).dials_in_use().keys() == {"cloud_cover", "cloud_turn", "air_amount"}
    assert np.array_equal(evaluated_mesh(root).positions, arrays(root.data).positions)
    clouds, centre = parts_of(root)["Clouds"], sphere_matrix(root)[:3, 3]
    before, root["cloud_turn"] = evaluated_mesh(clouds).positions, 10.0
    root.update_tag()
    after = evaluated_mesh(clouds).positions
    assert np.linalg.norm(after - before, axis=1).max() == pytest.approx(EARTH * np.radians(10), rel=0.02)
    assert np.linalg.norm(after - centre, axis=1) == pytest.approx(
        np.linalg.norm(before - centre, axis=1), abs=5
    )


def test_place_and_pick_hold_centimetres_at_the_focus_of_a_real_planet():
    relief = {"terrain": "MOUNTAINS", "relief": 0.002, "graticule": 90}
    root = add(
        "adaptive", radius=EARTH, origin="FOCUS", edge_angle=6, viewpoints=[viewpoint(1, 2, 2)], **relief
    )
    bpy.ops.object.empty_add()
    prop, bpy.context.view_layer.objects.active = bpy.context.object, root
    bpy.ops.spheres.place(latitude=1.0001, longitude=2)
    assert prop.matrix_world.translation[:2] == pytest.approx((0, EARTH * np.radians(0.0001)), abs=0.05)
    is_hit, point, *_ = root.ray_cast(prop.matrix_world.translation + Vector((0, 0, 5)), (0, 0, -1))
    assert is_hit
    assert point.z == pytest.approx(prop.matrix_world.translation.z, abs=0.02)
    found = picked(bpy.context, Vector((0, 11.12, 50)), Vector((0, 0, -1)))
    assert found[:2] == pytest.approx((1.0001, 2), abs=1e-6)


@pytest.mark.parametrize("material", [{"palette": "CLIMATE", "rivers": 1}, {"material": "GAS"}])
def test_a_world_looks_the_same_with_its_origin_at_the_focus(material):
    flags = " ".join(f"--{name} {value}" for name, value in material.items())
    for origin in "center", "focus":
        line = f"adaptive --preset earth-like --resolution 16 --edge-angle 8 --origin {origin} {flags}"
        line += " --viewpoint 50 70 1"
        assert (
            main(
                [
                    *line.split(),
                    "--view",
                    "20",
                    "30",
                    "--preview-size",
                    "40",
                    "40",
                    "--preview",
                    f"{origin}.png",
                ]
            )
            == 0
        )
    centred, focused = (np.asarray(Image.open(f"{each}.png"), float) for each in ("center", "focus"))
    assert centred[..., :3].std() > 20
    assert np.abs(centred - focused).mean() < 2


@pytest.mark.slow
def test_the_example_renders_its_descent(tmp_path):
    run_example("descent.py", str(tmp_path), "3", "32", "8")
    frames = [
        np.asarray(Image.open(each).convert("RGB"), float) for each in sorted(tmp_path.glob("descent_*.png"))
    ]
    assert len(frames) == 3
    assert frames[0][:, 0].max() < 10 < frames[0][9, 16].max()  # A planet lies in space.
    assert frames[2][0, :, 2].mean() > frames[2][0, :, 0].mean() + 20  # The sky is blue.


@pytest.mark.every_version
def test_each_chunk_is_a_file_with_its_own_origin_maps_and_collider():
    flags = f"planet --terrain continents --radius {EARTH} --relief 0.01 --chunks 1 --resolution 6 --bake 64"
    assert command(f"{flags} --name World --collider-shape mesh --report r.json", "c/{chunk}.glb") == 0
    chunks = json.loads(Path("r.json").read_text())["spheres"][0]["chunks"]
    assert len(chunks) == len(list(Path("c").iterdir())) == 6
    planet = Planet(terrain="CONTINENTS", radius=EARTH, relief=0.01)
    for chunk in chunks:
        name, meshes = f"World_{chunk['key']}", trimesh.load(chunk["file"], process=False).geometry
        ground, collider = meshes[name], meshes[f"{name}_Collider"]
        assert np.linalg.norm(ground.vertices, axis=1).min() < 1
        points = ground.vertices[:, [0, 2, 1]] * (1, -1, 1) + chunk["origin"]
        assert np.linalg.norm(points, axis=1) == pytest.approx(
            radius_at(planet, *lat_lon(points)), abs=50, rel=0
        )
        assert {tuple(each) for each in collider.triangles_center.round()} == {
            tuple(each) for each in ground.triangles_center.round()
        }
        colors = bilinear(
            Glb(chunk["file"]).picture(name, "baseColorTexture"), ground.visual.uv * (1, -1) + (0, 1)
        )
        is_deep = world_at(planet, *lat_lon(points)).height < -0.001
        assert (colors[is_deep, 2] > colors[is_deep, 0]).mean() > 0.7
        assert np.ptp(ground.visual.uv, axis=0).min() > 0.9


def test_rays_cast_down_on_a_mesh_collider_meet_the_ground():
    root = add("planet", terrain="MOUNTAINS", radius=500, relief=0.1, chunks=1, resolution=8, material="FLAT")
    before = census()
    bpy.ops.spheres.export(filepath="{chunk}.obj", bake=8)
    assert (len(list(Path().glob("*.obj"))), census()) == (6, before)
    bpy.ops.spheres.export(filepath="a.glb", collider_shape="MESH", engine="GODOT")
    chunk = parts_of(root)["PX_0_0"]
    bpy.ops.import_scene.gltf(filepath="a.glb")
    collider = next(each for each in bpy.data.objects if each.name.endswith("PX_0_0-colonly"))
    for up in unit(np.random.default_rng(1).uniform(-0.8, 0.8, (30, 3)) * (0, 1, 1) + (1, 0, 0)):
        on_ground, on_collider = (each.ray_cast(up * 600, -up) for each in (chunk, collider))
        assert on_collider[0]
        assert (on_ground[1] - on_collider[1]).length < 0.01


def test_chunk_files_need_a_planet(capsys):
    assert command("icosphere", "{chunk}.glb") == 2
    assert "use the type planet" in capsys.readouterr().err
