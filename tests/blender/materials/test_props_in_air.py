"""The air lights what stands in it, hazes what is put in it, and can be taken along as a picture."""

import json

import bpy
import numpy as np
import pytest
from in_air import EEVEE, add_sun, earth, look, radiance
from in_blender import add
from mathutils import Matrix, Vector
from scenes import parts_of, settings_of
from sky_reference import sunlight

from spheres_addon.blender.nodes.ownership import snapshot_of
from spheres_addon.blender.versions import ensure_node_tree
from spheres_addon.cli.main import main
from spheres_addon.files.image_reading import read_image

pytestmark = pytest.mark.usefixtures("scene")
RADIUS = 6371.0
NORTH, EAST = Vector((0, 0, 1)), Vector((0, 1, 0))  # at latitude and longitude 0
PLACE = Vector((RADIUS + 0.3, 0, 0))


def world(**settings):
    """A unit is a kilometre."""
    return earth(**{"radius": RADIUS, "color": (0.1, 0.1, 0.1)} | settings)


def aim(root, elevation, azimuth=90, **others):
    bpy.context.view_layer.objects.active = root
    bpy.ops.spheres.aim_sun(latitude=0, longitude=0, elevation=elevation, azimuth=azimuth, **others)
    bpy.context.view_layer.update()
    return next(each for each in bpy.context.scene.objects if each.type == "LIGHT")


def white_cube(place=PLACE, size=0.2):
    bpy.ops.mesh.primitive_cube_add(size=size, location=place)
    cube, material = bpy.context.object, bpy.data.materials.new("White")
    inputs = ensure_node_tree(material).nodes["Principled BSDF"].inputs
    inputs["Base Color"].default_value, inputs["Specular IOR Level"].default_value = (0.8, 0.8, 0.8, 1), 0
    cube.data.materials.append(material)
    return cube


def face(folder, normal, engine="CYCLES", distance=0.3, place=PLACE, samples=64):
    """Return the colour of the cube's side that has this normal."""
    scene = bpy.context.scene
    if scene.camera is None:
        scene.camera = bpy.data.objects.new("Camera", bpy.data.cameras.new("Camera"))
        scene.collection.objects.link(scene.camera)
    scene.render.resolution_x = scene.render.resolution_y = 6
    scene.camera.matrix_world = Matrix.LocRotScale(
        place + normal * distance, normal.to_track_quat("Z", "Y"), None
    )
    scene.camera.data.angle, scene.camera.data.clip_start, scene.camera.data.clip_end = (
        0.1,
        distance / 10,
        1e5,
    )
    return radiance(folder, engine, samples).mean(axis=(0, 1))


def put_in_air(root, *objects, **options):
    for each in bpy.context.scene.objects:
        each.select_set(each in objects)
    bpy.context.view_layer.objects.active = root
    return bpy.ops.spheres.put_in_air(**options)


@pytest.mark.every_version
def test_a_white_cube_is_orange_at_sunset_and_blue_in_its_shade(tmp_path):
    root, _ = world(), white_cube()
    sun = aim(root, 3)
    red, green, blue = lit = face(tmp_path, EAST)
    assert red > 1.4 * green > 2.8 * blue
    direct = sunlight(np.array([PLACE]) / RADIUS, np.array(sun.matrix_world.col[2].xyz))[0]
    assert lit[0] == pytest.approx(direct[0] * sun.data.energy * 0.8 / np.pi, rel=0.15)
    aim(root, 25)
    red, green, blue = face(tmp_path, -EAST)
    assert blue > 1.05 * green > 1.2 * red > 0.02


@pytest.mark.parametrize("elevation", [4, 50])
def test_the_ground_looks_the_same_whether_or_not_something_stands_in_the_air(elevation, tmp_path):
    aim(root := world(color=(0.3, 0.3, 0.3)), elevation)
    look(root, 6, altitude=0.3)
    alone = radiance(tmp_path).mean(axis=(0, 1))
    white_cube(PLACE + NORTH * 50)
    assert radiance(tmp_path, samples=64).mean(axis=(0, 1)) == pytest.approx(alone, rel=0.08)


def test_a_saved_file_lights_a_prop_that_is_added_without_the_add_on(tmp_path, monkeypatch):
    aim(world(), 3)
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "a.blend"))
    monkeypatch.setattr("spheres_addon.blender.state.scene.lighting.follow_sun", lambda *others: None)
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "a.blend"))
    white_cube()
    red, _, blue = face(tmp_path, EAST)
    assert red > 2.8 * blue


@pytest.mark.every_version
def test_put_in_air_gives_a_far_prop_the_haze_of_the_sphere_s_own_material(tmp_path):
    root, place = world(dials=True, location=(5, 6, 7)), PLACE + Vector((5, 6, 7)) + NORTH * 20
    cube, shot = white_cube(place, 4), {"distance": 22, "place": place + Vector((0.5, 0, 0)), "samples": 4}
    cube.active_material.node_tree.nodes["Principled BSDF"].inputs["Base Color"].default_value = 0, 0, 0, 1
    aim(root, 40)
    assert face(tmp_path, -NORTH, **shot).max() == 0
    put_in_air(root, cube)
    haze = face(tmp_path, -NORTH, **shot)
    cube.hide_render = True
    beyond = face(tmp_path, -NORTH, **shot)
    assert 0.3 * beyond[2] < haze[2] < 0.7 * beyond[2]
    assert haze[2] > 1.5 * haze[0]
    cube.hide_render, root["air_amount"] = False, 0.1
    root.update_tag()
    assert face(tmp_path, -NORTH, **shot)[2] < 0.2 * haze[2]
    settings_of(root).atmosphere = 0
    assert face(tmp_path, -NORTH, **shot).max() < 1e-6


def test_putting_it_in_twice_changes_nothing_and_taking_it_out_restores_it():
    root, cube, bare = world(segments=8, rings=4), white_cube(), white_cube()
    bare.data.materials.clear()
    before = snapshot_of(cube.active_material)
    put_in_air(root, cube, bare)
    once, groups = snapshot_of(cube.active_material), bpy.data.node_groups[:]
    assert once != before
    assert any(each.type == "GROUP" for each in bare.active_material.node_tree.nodes)
    put_in_air(root, cube, bare)
    assert (snapshot_of(cube.active_material), bpy.data.node_groups[:]) == (once, groups)
    put_in_air(root, cube, remove=True)
    assert snapshot_of(cube.active_material) == before


@pytest.mark.every_version
def test_keys_on_a_prop_s_colour_still_count():
    root, cube, scene = world(segments=8, rings=4), white_cube(), bpy.context.scene
    color = cube.active_material.node_tree.nodes["Principled BSDF"].inputs["Base Color"]
    for frame, color.default_value in (1, (1, 0, 0, 1)), (10, (0, 0, 1, 1)):
        color.keyframe_insert("default_value", frame=frame)
    put_in_air(root, cube)
    scene.frame_set(10)
    assert color.node.outputs[0].links[-1].to_node.inputs["Color"].default_value[:] == (0, 0, 1, 1)
    put_in_air(root, cube, remove=True)
    assert not cube.active_material.node_tree.animation_data.drivers


@pytest.mark.every_version
def test_blender_s_own_exporter_still_reads_a_prop_s_material(tmp_path):
    root, cube = world(segments=8, rings=4), white_cube()
    put_in_air(root, cube)
    bpy.ops.export_scene.gltf(
        filepath=str(tmp_path / "a.gltf"), export_format="GLTF_SEPARATE", use_selection=True
    )
    (material,) = json.loads((tmp_path / "a.gltf").read_text())["materials"]
    assert material["pbrMetallicRoughness"]["baseColorFactor"] == pytest.approx([0.8, 0.8, 0.8, 1])
    assert "emissiveFactor" not in material


def test_a_prop_takes_no_planet_along_and_two_airs_split_a_shared_material(tmp_path):
    first, second = world(segments=8, rings=4), world(segments=8, rings=4)
    one, other = white_cube(), white_cube()
    other.active_material = one.active_material
    put_in_air(first, one)
    put_in_air(second, other)
    assert one.active_material != other.active_material
    bpy.data.libraries.write(str(tmp_path / "a.blend"), {one})
    with bpy.data.libraries.load(str(tmp_path / "a.blend")) as (source, _):
        assert source.objects == [one.name]


def test_a_ball_of_ours_in_the_air_still_follows_its_settings():
    root, ball, twin = world(segments=8, rings=4), *(add("icosphere", material="FLAT") for _ in range(2))
    put_in_air(root, ball)
    settings_of(ball).color = 1, 0, 0
    color = ball.active_material.node_tree.nodes["Principled BSDF"].inputs["Base Color"]
    assert (
        color.node.outputs[0].links[-1].to_node.inputs["Color"].default_value[:],
        ball.spheres.warning,
    ) == ((1, 0, 0, 1), "")
    assert len(twin.active_material.node_tree.nodes) == 2


def test_a_linked_material_is_left_alone_and_named(tmp_path, capfd):
    bpy.data.libraries.write(str(tmp_path / "paint.blend"), {white_cube().active_material}, fake_user=True)
    bpy.ops.wm.read_homefile(use_empty=True)
    root, cube = world(segments=8, rings=4), white_cube()
    with bpy.data.libraries.load(str(tmp_path / "paint.blend"), link=True) as (_, target):
        target.materials = ["White"]
    cube.active_material = target.materials[0]
    put_in_air(root, cube)
    assert len(cube.active_material.node_tree.nodes) == 2
    assert "a linked material is left alone: make 'White' local" in "".join(capfd.readouterr())


def test_put_in_air_needs_air_and_objects():
    with pytest.raises(RuntimeError, match="has no air that scatters"):
        put_in_air(add("icosphere"), white_cube())
    with pytest.raises(RuntimeError, match="select the objects first"):
        put_in_air(world(segments=8, rings=4))


@pytest.mark.slow
def test_eevee_lights_what_is_put_in_the_air_nearly_as_cycles_does(tmp_path):
    root, cube = world(), white_cube()
    put_in_air(root, cube)
    for elevation, normal, room in (3, EAST, 0.15), (25, -EAST, 0.4):
        aim(root, elevation).data.use_shadow = False
        found = face(tmp_path, normal, EEVEE, samples=1)
        aim(root, elevation).data.use_shadow = True
        wanted = face(tmp_path, normal)
        assert np.abs(found - wanted).max() < room * wanted.max()


@pytest.mark.parametrize("is_lamp_shown", [False, True])
def test_the_sun_is_one_disc_of_its_size_and_reddened_light(is_lamp_shown, tmp_path):
    root = world()
    sun = aim(root, 6)
    sun.visible_camera, sun.data.angle = is_lamp_shown, np.radians(0.53)
    look(root, 48, 1, altitude=0.3, heading=90, pitch=6)
    pixels = radiance(tmp_path)
    assert (pixels[..., 0] > 100).mean() == pytest.approx(np.pi / 4 * 0.53**2, rel=0.05)
    direct = sunlight(np.array([PLACE]) / RADIUS, np.array(sun.matrix_world.col[2].xyz))[0] * sun.data.energy
    assert pixels.mean(axis=(0, 1)) * np.radians(1) ** 2 == pytest.approx(direct, rel=0.1)


def test_aim_sun_follows_a_turned_sphere_and_a_parent_and_its_keys_make_a_sunrise():
    root, scene = add("icosphere", rotation=(0.3, -0.5, 1)), bpy.context.scene
    sun = add_sun((0, 0, 1))
    bpy.ops.object.empty_add(rotation=(1, 2, 3))
    sun.parent = bpy.context.object

    def elevation_and_azimuth():
        up, east, north = root.matrix_world.to_3x3().transposed() @ sun.matrix_world.col[2].xyz
        return np.degrees([np.arcsin(up), np.arctan2(east, north) % (2 * np.pi)])

    for scene.frame_current, elevation in (1, -5), (21, 15):
        aim(root, elevation, 250, key=True)
        assert elevation_and_azimuth() == pytest.approx((elevation, 250), abs=0.01)
    scene.frame_set(11)
    assert elevation_and_azimuth() == pytest.approx((5, 250), abs=1)
    sun.constraints.new("TRACK_TO").target = root
    with pytest.raises(RuntimeError, match="is turned by Track To"):
        aim(root, 10)


@pytest.mark.parametrize(("elevation", "clouds"), [(35, 0), pytest.param(4, 0.5, marks=pytest.mark.slow)])
def test_a_scene_lit_only_by_the_hdri_matches_one_in_the_air(elevation, clouds, tmp_path):
    root, cube, scene = world(clouds=clouds, cloud_height=0.001), white_cube(), bpy.context.scene
    aim(root, elevation, 70)
    normals = EAST, -EAST, NORTH, Vector((1, 0, 0))
    in_air = np.array([face(tmp_path, each, samples=128) for each in normals])
    scene.camera.location, blocks = PLACE, len(bpy.data.objects)
    bpy.ops.spheres.export_sky(filepath=str(tmp_path / "sky.exr"), width=256)
    assert (len(bpy.data.objects), len(bpy.data.scenes)) == (blocks, 1)
    bpy.data.batch_remove([*parts_of(root).values(), *bpy.data.lights])
    scene.world = bpy.data.worlds.new("HDRI")
    tree = ensure_node_tree(scene.world)
    texture = tree.nodes.new("ShaderNodeTexEnvironment")
    texture.image = bpy.data.images.load(str(tmp_path / "sky.exr"))
    tree.links.new(texture.outputs[0], tree.nodes["Background"].inputs[0])
    # In the picture's frame, east is X, north is Y and up is Z.
    lit = np.array([face(tmp_path, each.yzx, samples=128) for each in normals])
    assert cube.name in scene.objects
    assert (np.abs(lit - in_air).max(axis=1) / in_air.max(axis=1)).max() < 0.1


@pytest.mark.every_version
def test_the_command_writes_a_skybox_with_the_zenith_up_and_the_sun_where_it_stands(tmp_path):
    flags = "uv_sphere --segments 128 --rings 64 --atmosphere 0.0157 --view 0 0 --sun 0 60 --map-width 64"
    assert main([*flags.split(), "--sky", str(tmp_path / "a.hdr")]) == 0
    pixels = read_image("sky", tmp_path / "a.hdr").pixels
    row, column = np.unravel_index(pixels[..., 0].argmax(), (32, 64))
    assert (row, column) == pytest.approx((32 * 120 / 180 - 0.5, 31.5), abs=0.6)
    assert pixels[-1, :, 2].mean() > 2 * pixels[-1, :, 0].mean()
    assert main([*flags.split(), "--map-layout", "cube_faces", "--sky", str(tmp_path / "box.png")]) == 0
    assert len(list(tmp_path.glob("box_*.png"))) == 6
    assert main([*flags.split(), "--sky", str(tmp_path / "a.gif")]) == 2
