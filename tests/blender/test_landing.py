"""Land Here, the ground's covers, and what is scattered on it."""

from pathlib import Path

import bpy
import numpy as np
import pytest
import trimesh
from checks import lat_lon
from in_blender import add, arrays, census
from mathutils import Vector
from rendering import render
from scenes import orphans, parts_of, settings_of

from spheres_addon import BIOMES, AdaptiveSphere, SphereError, Viewpoint, layers, radius_at, world_at
from spheres_addon.blender.state import stored
from spheres_addon.blender.state.edits import edits_of
from spheres_addon.blender.state.reconciler import rebuild
from spheres_addon.blender.state.scene.placement import sphere_matrix

pytestmark = pytest.mark.usefixtures("scene")
EARTH = 6_371_000
FOREST = -1, 97


def land(world, place, frames=12, scatter=None, **settings):
    """A sphere that has a scatter gets no other, so an idle one keeps a test quick."""
    bpy.context.scene.frame_end = frames
    add(f"world_{world}", resolution=2, location=(4, 0, 1), rotation=(1, 0, 0), **settings)
    bpy.ops.spheres.make_adaptive()
    root = bpy.context.object
    sphere = stored.as_built(root)
    stack = sphere.stack.with_added(scatter) if scatter else sphere.stack
    rebuild(root, sphere.changed({"edge_angle": 14, "resolution": 8, "stack": stack}))
    bpy.ops.spheres.land_here(latitude=place[0], longitude=place[1])
    return root


NOTHING = layers.Scatter(enabled=False)


def instances_of(obj):
    graph = bpy.context.evaluated_depsgraph_get()
    found = (each for each in graph.object_instances if each.is_instance and each.parent.original == obj)
    return np.array([np.array(each.matrix_world) for each in found])


def above_ground(root, points):
    own = (points - sphere_matrix(root)[:3, 3]) @ np.linalg.inv(sphere_matrix(root)[:3, :3]).T
    return np.linalg.norm(own, axis=1) - radius_at(stored.as_built(root), *lat_lon(own))


def camera_path():
    scene, places = bpy.context.scene, []
    for frame in range(scene.frame_start, scene.frame_end + 1):
        scene.frame_set(frame)
        places.append(scene.camera.matrix_world.translation[:])
    return np.array(places)


@pytest.mark.every_version
def test_the_moon_gets_a_real_size_a_slowing_camera_and_hundreds_of_rocks():
    root = land("moon", (10, 20), frames=30)
    sphere, scene = stored.as_built(root), bpy.context.scene
    assert (sphere.radius, sphere.landforms, edits_of(root), orphans()) == (1_737_400, "CRATERS", [], [])
    assert root.ray_cast((0, 0, 5), (0, 0, -1))[1].length < 0.02
    path = camera_path()
    altitudes, speeds = above_ground(root, path), np.linalg.norm(np.diff(path, axis=0), axis=1)
    assert altitudes[0] > sphere.radius
    assert altitudes.min() == altitudes[-1] == pytest.approx(1.7, abs=0.05)
    assert (np.diff(speeds) < 0).all()
    assert scene.camera.data.clip_start < 1 < 4 * sphere.radius < scene.camera.data.clip_end
    sun = next(each for each in scene.objects if each.type == "LIGHT")
    assert 10 < np.degrees(np.arcsin(sun.matrix_world[2][2])) < 35
    places = instances_of(parts_of(root)["Rocks"])[:, :3, 3]
    assert (np.linalg.norm(places, axis=1) < 100).sum() > 300
    assert np.linalg.norm(places, axis=1).min() > 2.9
    assert np.abs(above_ground(root, places[np.linalg.norm(places, axis=1) < 5])).mean() < 0.02


@pytest.mark.parametrize(
    ("world", "place"), [("moon", (90, 0)), ("desert", (25, 180)), ("asteroid", (-30, 50))]
)
def test_any_world_can_be_landed_on_anywhere(world, place):
    root = land(world, place, scatter=NOTHING)
    assert root.ray_cast((0, 0, 5), (0, 0, -1))[1].length < 0.05
    is_hit, point, *_ = root.ray_cast(eye := Vector(camera_path()[-1]), (0, 0, -1))
    assert is_hit
    assert 1 < (eye - point).length < 2.5


def test_a_site_at_sea_is_above_the_water_under_low_clouds_that_drift():
    root = land("earth_like", (10, 20), scatter=NOTHING, ocean=1)
    assert camera_path()[-1, 2] == pytest.approx(1.7, abs=0.01)
    clouds = parts_of(root)["Clouds"]
    assert 3000 < clouds.ray_cast((0, 0, 0), (0, 0, 1))[1].z < 3700
    last = root.evaluated_get(bpy.context.evaluated_depsgraph_get())["cloud_turn"]
    bpy.context.scene.frame_set(1)
    assert 0 < last - root.evaluated_get(bpy.context.evaluated_depsgraph_get())["cloud_turn"] < 0.01
    bpy.ops.spheres.fit_to_camera()
    assert not bpy.context.scene.timeline_markers


def test_a_keyed_camera_is_kept_and_a_refusal_changes_nothing():
    bpy.ops.object.camera_add()
    bpy.context.scene.camera = own = bpy.context.object
    own.keyframe_insert("location", frame=1)
    land("moon", (0, 0), frames=1, scatter=NOTHING)
    assert (bpy.context.scene.camera.name, own.location.length) == ("Landing Camera", 0)
    add("world_star", resolution=2)
    before = census()
    with pytest.raises(RuntimeError, match="no ground to land on"):
        bpy.ops.spheres.land_here()
    assert census() == before


def test_a_second_landing_takes_its_own_camera_again_and_keeps_your_driver():
    root = land("earth_like", (10, 20), frames=3, scatter=NOTHING, ocean=1)
    camera, drift = bpy.context.scene.camera, root.animation_data.drivers.find('["cloud_turn"]').driver
    drift.expression, camera.delta_location = "frame*0.5", (0, 0, 5)
    bpy.ops.spheres.land_here(latitude=0, longitude=0)
    assert (bpy.context.scene.camera, drift.expression) == (camera, "frame*0.5")
    assert camera_path()[-1, 2] == pytest.approx(1.7, abs=0.01)
    camera.location.z = 9
    camera.keyframe_insert("location", frame=2)
    bpy.ops.spheres.land_here(latitude=0, longitude=1)
    assert bpy.context.scene.camera != camera


def scattered(scatter, *eyes, **settings):
    root = add("adaptive", resolution=2)
    ground = {
        "terrain": "CONTINENTS",
        "seed": 3,
        "ocean": 0.25,
        "relief": 0.0014,
        "landforms": "VALLEYS",
        "fine_relief": 1,
    }
    own = {"radius": EARTH, "origin": "FOCUS", "edge_angle": 15, "resolution": 4, "viewpoints": eyes}
    rebuild(root, AdaptiveSphere(**ground | own | settings, layers=[scatter]))
    return root


def places_of(root):
    points = instances_of(parts_of(root)["Scatter"])[:, :3, 3]
    return (points - sphere_matrix(root)[:3, 3]) @ sphere_matrix(root)[:3, :3]


def test_things_stay_put_when_the_viewpoints_change():
    trees, site = layers.Scatter(items="TREES", density=0.05), Viewpoint(*FOREST, 2)
    one, other = (scattered(trees, *each) for each in ([site], [Viewpoint(-1.003, 97, 30), site]))
    near, more = (instances_of(parts_of(each)["Scatter"]) for each in (one, other))
    assert len(more) > len(near) > 50
    gaps = np.linalg.norm(near[:, None, :2, 3] - more[None, :, :2, 3], axis=2)
    assert gaps.min(axis=1).max() < 0.01
    assert more[gaps.argmin(axis=1), :3, :3] == pytest.approx(near[:, :3, :3], abs=0.01)


def test_trees_keep_out_of_water_deserts_and_pads():
    root = add("world_earth_like", resolution=8, clouds=0, atmosphere=0, palette="CLIMATE")
    sphere = stored.as_built(root).changed({"stamps": [("PAD", 10, 20, 25)]})
    rebuild(root, sphere.changed({"stack": sphere.stack.with_added(layers.Scatter(items="TREES"))}))
    places = places_of(root)
    found = world_at(stored.as_built(root), *lat_lon(places))
    assert len(places) > 300
    assert not {BIOMES[each] for each in found.biome} & {"SEA", "SEA_ICE", "ICE", "DESERT", "TUNDRA"}
    assert np.linalg.norm(places - Viewpoint(10, 20, 1).axes()[2], axis=1).min() > 0.2


def test_too_many_instances_are_refused_with_a_density_that_fits():
    eyes = {"radius": EARTH, "viewpoints": [Viewpoint(0, 0, 2)]}
    with pytest.raises(SphereError, match=r"limit is 2,000,000. density (\S+) would fit") as refusal:
        AdaptiveSphere(**eyes, layers=[layers.Scatter(density=1e6)])
    AdaptiveSphere(**eyes, layers=[layers.Scatter(density=float(str(refusal.value).split()[-3]))])


@pytest.mark.every_version
def test_a_collection_keeps_its_size_takes_the_haze_and_may_be_renamed():
    bpy.ops.mesh.primitive_cube_add(location=(50, 0, 0), size=1)
    cube, things = bpy.context.object, bpy.data.collections.new("Things")
    things.objects.link(cube)
    cube.scale.z = 3
    cube.data.materials.append(bpy.data.materials.new("Paint"))
    own = layers.Scatter(items="COLLECTION", collection="Things", density=0.02)
    root = scattered(own, Viewpoint(*FOREST, 2), atmosphere=0.0125, landforms="ROUGH")
    things.name, settings_of(root).seed = "Renamed", 3
    found = instances_of(parts_of(root)["Scatter"])
    assert 0.6 * 3 < found[:, 2, 2].min() < found[:, 2, 2].max() < 1.3 * 3
    assert np.abs(above_ground(root, found[:, :3, 3])).max() < 0.05
    assert "In Air" in [each.label for each in cube.active_material.node_tree.nodes]
    root.spheres.layers["Scatter"].size = 12
    assert instances_of(parts_of(root)["Scatter"])[:, 2, 2].mean() == pytest.approx(12, rel=0.15)


def test_an_export_has_the_nearest_things_and_names_the_rest(tmp_path, monkeypatch, capfd):
    monkeypatch.setattr("spheres_addon.export.exporting._MOST_REALISED", 180 * 20)
    root = scattered(layers.Scatter(density=0.1), Viewpoint(*FOREST, 2), material="FLAT", landforms="ROUGH")
    bpy.ops.spheres.export(filepath=str(tmp_path / "a.glb"))
    assert "cannot hold the farthest" in "".join(capfd.readouterr())
    rocks = trimesh.load(tmp_path / "a.glb", process=False).geometry[f"{root.name}_Scatter"]
    middles = rocks.triangles_center.reshape(20, 180, 3).mean(axis=1)[:, [0, 2, 1]] * (1, -1, 1)
    found = instances_of(parts_of(root)["Scatter"])[:20]
    assert (np.linalg.norm(middles - found[:, :3, 3], axis=1) < 0.3 * found[:, 2, 2]).all()


@pytest.mark.every_version
def test_a_material_of_your_own_replaces_a_cover_and_follows_its_edits(tmp_path):
    root = land("moon", (10, 20), frames=1, scatter=NOTHING)
    mesh, own = arrays(root.data).positions, bpy.data.materials.new("Dust")
    own.use_nodes = True
    ramp = own.node_tree.nodes.new("ShaderNodeValToRGB")
    ramp.color_ramp.elements.new(0.5).color = 0.5, 0, 0, 1
    own.node_tree.links.new(ramp.outputs[0], own.node_tree.nodes["Principled BSDF"].inputs["Base Color"])

    def ground():
        return render(Path(tmp_path))[-12:, :, :3].mean(axis=(0, 1))

    assert np.ptp(ground()) < 0.03
    root.spheres.layers["Fine Relief"].soil = "Dust"
    assert ground()[0] > 3 * ground()[1]
    ramp.color_ramp.elements[1].color, own.name = (0, 0, 0.5, 1), "Renamed"
    bpy.ops.spheres.reload()
    assert ground()[2] > 3 * ground()[0]
    assert (np.array_equal(mesh, arrays(root.data).positions), orphans()) == (True, [repr(own)])
