import bpy
import numpy as np
import pytest
from checks import lat_lon
from in_blender import add, census
from rendering import direction, direction_image, from_centre, map_directions, render

import spheres_addon
from spheres_addon.blender.versions import ensure_node_tree

pytestmark = pytest.mark.usefixtures("scene")
VIEWS = (1, 0, 0), (-1, 0.2, 0), (0, 0, 1), (0.3, 1, -1)


@pytest.fixture
def photo(tmp_path):
    return direction_image(tmp_path / "photo.png", map_directions())


def world_views(folder, photo, turn=0.0):
    bpy.data.batch_remove(list(bpy.data.objects))
    bpy.context.scene.world = world = bpy.data.worlds.new("World")
    world.cycles.sampling_method = "NONE"  # saves a second on each render
    tree = ensure_node_tree(world)
    texture = tree.nodes.new("ShaderNodeTexEnvironment")
    texture.image, texture.texture_mapping.rotation.z = bpy.data.images.load(photo), np.radians(turn)
    tree.links.new(texture.outputs[0], tree.nodes["Background"].inputs[0])
    return np.array([from_centre(folder, towards) for towards in VIEWS])


def test_from_its_centre_it_is_the_world_s_environment_texture(photo, tmp_path):
    add("panorama", texture=photo)
    ours = np.array([from_centre(tmp_path, towards) for towards in VIEWS])
    assert np.abs(ours - world_views(tmp_path, photo)).max() < 0.015


@pytest.mark.every_version
def test_it_scrolls_without_the_add_on_or_scripts(scene, photo, tmp_path):
    add("panorama", texture=photo, scroll_east=25)
    scene.render.fps = 30
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "scroll.blend"))
    spheres_addon.unregister()
    try:
        bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "scroll.blend"), use_scripts=False)
        assert bpy.data.materials[0].node_tree.animation_data.drivers[0].driver.is_simple_expression
        bpy.context.scene.frame_set(61)
        ours = np.array([from_centre(tmp_path, towards) for towards in VIEWS])
        assert np.abs(ours - world_views(tmp_path, photo, 50)).max() < 0.015
    finally:
        spheres_addon.register()


def test_scrolling_north_wraps_round(scene, photo, tmp_path):
    add("panorama", texture=photo, scroll_north=60, camera=True)
    for second, latitude in (1, -60), (2, 60), (3, 0):
        scene.frame_set(1 + 24 * second)
        middle = render(tmp_path)[23:25, 23:25, :3].mean(axis=(0, 1)) * 2 - 1
        assert np.abs(middle - direction(latitude, 0)).max() < 0.02


@pytest.mark.every_version
def test_the_camera_frames_the_mask_and_the_rest_is_transparent(scene, photo, tmp_path):
    scene.render.film_transparent, scene.render.resolution_y = True, scene.render.resolution_x
    obj = add("panorama", texture=photo, mask=(0.625, 0.5, 0.75, 0.75), camera=True, location=(3, 2, 1))
    assert scene.camera.parent == obj
    pixels = render(tmp_path)
    shown = pixels[..., 3] == 1
    latitude, longitude = lat_lon(pixels[shown, :3] * 2 - 1)
    assert 0.6 < shown.mean() < 0.95
    assert np.allclose(
        [latitude.min(), latitude.max(), longitude.min(), longitude.max()], [0, 45, 45, 90], atol=2
    )


def test_a_half_sphere_shows_all_of_a_180_degree_picture(tmp_path):
    half = direction_image(tmp_path / "half.png", map_directions()[:, 64:192])
    add("panorama", texture=half, lon_min=-90, lon_max=90)
    ours = from_centre(tmp_path, VIEWS[0])
    whole = direction_image(tmp_path / "whole.png", map_directions())
    assert np.abs(ours - world_views(tmp_path, whole)[0]).max() < 0.015


@pytest.mark.every_version
def test_a_movie_plays_and_repeats(scene, tmp_path):
    # An uncompressed YUV4MPEG2 stream of three grey frames.
    frames = b"".join(b"FRAME\n" + bytes([luma]) * 32 * 16 + bytes([128]) * 256 for luma in (16, 126, 235))
    (movie := tmp_path / "clip.avi").write_bytes(b"YUV4MPEG2 W32 H16 F24:1 Ip A1:1 C420jpeg\n" + frames)
    add("panorama", texture=str(movie), camera=True)
    greys = []
    for frame in 1, 2, 3, 4:
        scene.frame_set(frame)
        greys.append(render(tmp_path)[..., :3].mean())
    assert np.allclose(greys, [0, 0.5, 1, 0], atol=0.07)


@pytest.mark.parametrize(
    ("settings", "named"),
    [
        ({"mask": (0.5, 0, 0.5, 1)}, "mask"),
        ({"mask": (0, 0, 2, 1)}, "mask"),
        ({"lat_min": 10, "lat_max": 10}, "lat_min"),
        ({"lon_min": 10, "lon_max": 10}, "lon_min"),
        ({"texture": "absent.jpg"}, "absent.jpg"),
    ],
)
def test_refusals_leave_nothing(settings, named):
    before = census()
    with pytest.raises(RuntimeError, match=named):
        add("panorama", camera=True, **settings)
    assert census() == before
