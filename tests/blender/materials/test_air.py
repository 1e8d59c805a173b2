"""Scattering air is held against a brute-force integration, and follows the scene's sun."""

import bpy
import numpy as np
import pytest
from bpy_extras.object_utils import world_to_camera_view
from in_air import EEVEE, add_sun, earth, look, radiance
from in_blender import add
from mathutils import Vector
from rendering import direction, save
from scenes import orphans, parts_of, settings_of
from sky_reference import TOP, sky_radiance

from spheres_addon import node_group
from spheres_addon.blender.nodes.sky.tables import table_node
from spheres_addon.blender.state.scene import lighting
from spheres_addon.looks.air import LAYER_KEY

pytestmark = pytest.mark.usefixtures("scene", "true_air")


@pytest.mark.parametrize(
    ("sun", "view"),
    [
        pytest.param((30, 0), {"altitude": 2e-5, "pitch": 31}, id="noon from the ground"),
        pytest.param(
            (0, 86),
            {"altitude": 2e-5, "pitch": 31, "heading": 90},
            id="sunset from the ground",
            marks=pytest.mark.every_version,
        ),
        pytest.param((0, 86), {"altitude": 2e-5, "pitch": 31, "heading": 270}, id="away from the sunset"),
        pytest.param(
            (0, 90), {"altitude": 2e-5, "pitch": 6, "heading": 96, "field": 14}, id="beside the sunset"
        ),
        pytest.param((30, 0), {"altitude": 2e-5, "pitch": 66, "field": 24}, id="round the noon sun"),
        pytest.param((0, 93), {"altitude": 2e-5, "pitch": 31, "heading": 90}, id="dusk"),
        pytest.param(
            (0, 75), {"altitude": 0.0016, "pitch": -1, "heading": 50, "field": 24}, id="from a plane"
        ),
        pytest.param(
            (0, 40),
            {"altitude": 0.063, "pitch": -19.3, "field": 1},
            id="the limb from orbit",
            marks=pytest.mark.every_version,
        ),
        pytest.param(
            (0, 106),
            {"altitude": 0.063, "pitch": -19.3, "heading": 90, "field": 0.9},
            id="sunrise from orbit",
        ),
        pytest.param((10, 50), {"altitude": 0.063, "pitch": -55}, id="haze from orbit"),
    ],
)
def test_the_radiance_is_that_of_a_brute_force_integration(sun, view, tmp_path):
    root, towards_sun = earth(material="NONE"), direction(*sun)
    black = bpy.data.materials.new("Black")
    if black.node_tree is None:
        black.use_nodes = True
    nodes, haze = black.node_tree.nodes, black.node_tree.nodes.new("ShaderNodeGroup")
    haze.node_tree = node_group("Sphere Haze")
    haze.inputs["Color"].default_value = 0, 0, 0, 1
    black.node_tree.links.new(haze.outputs["Emission"], nodes["Material Output"].inputs[0])
    root.data.materials.append(black)
    add_sun(towards_sun)
    eye, rays = look(root, 4, **view)
    pixels = [(0, 0), (1, 2), (2, 3), (3, 1)]
    expected = np.array([sky_radiance(eye, rays[each], towards_sun) for each in pixels])
    found = radiance(tmp_path)[tuple(np.transpose(pixels))]
    assert (np.abs(found - expected) / expected.max(axis=1, keepdims=True)).max() < 0.05


def test_a_descent_has_no_jump(tmp_path):
    """Each frame is 22% lower than the last. Those on the two sides of the air's top are compared too."""
    root = earth(color=(0.2, 0.2, 0.2))
    add_sun(direction(20, 50), 3)
    shell = max(each.co.length for each in parts_of(root)["Atmosphere"].data.vertices) - 1
    frames = []
    for altitude in np.geomspace(2, 1e-4, 40):
        dip = np.degrees(np.arccos(1 / (1 + altitude)))
        look(root, 16, altitude=altitude, pitch=-dip)
        frames.append(radiance(tmp_path).mean(axis=(0, 1)))
    assert np.abs(np.diff(frames, axis=0)).max() < 0.03
    assert frames[-1][2] > 0.1
    for boundary in shell, TOP - 1:
        sides = []
        for altitude in boundary * 1.05, boundary * 0.9:
            look(root, 16, altitude=altitude, pitch=-40)
            sides.append(radiance(tmp_path))
        assert np.abs(np.subtract(*sides)).mean() < 0.005


@pytest.mark.slow
def test_eevee_shows_the_descent_that_cycles_shows(tmp_path):
    root = earth(color=(0.2, 0.2, 0.2))
    add_sun(direction(20, 50), 3).data.use_shadow = False  # Without a GPU, shadows take minutes.
    for altitude in 2, 0.0175, 0.015, 1e-4:
        look(root, 32, altitude=altitude, pitch=-np.degrees(np.arccos(1 / (1 + altitude))))
        assert np.abs(radiance(tmp_path, EEVEE) - radiance(tmp_path)).mean() < 0.008


def noon_sky(root, folder):
    look(root, 4, altitude=1e-5, pitch=60)
    return radiance(folder).mean(axis=(0, 1))


@pytest.mark.every_version
def test_the_sky_follows_the_sun_s_strength_and_colour_and_the_sphere_s_transform(tmp_path):
    root, sun = earth(), add_sun((1, 0, 0))
    before = noon_sky(root, tmp_path)
    assert before[2] > 1.5 * before[1] > 2.25 * before[0]
    sun.data.energy, sun.data.color = 2, (1, 0.5, 0.25)
    assert noon_sky(root, tmp_path) == pytest.approx(before * (2, 1, 0.5), rel=0.01)
    root.location, root.rotation_euler, root.scale = (5, 6, 7), (0, 0, np.pi / 2), (0.5, 0.5, 0.5)
    settings_of(root).radius = 2
    sun.rotation_euler = Vector((0, 1, 0)).to_track_quat("Z", "Y").to_euler()
    assert noon_sky(root, tmp_path) == pytest.approx(before * (2, 1, 0.5), rel=0.01)


def test_equal_airs_share_a_small_table_and_others_have_their_own(tmp_path):
    first, second = earth(segments=8, rings=4), earth(segments=12, rings=6, radius=3)

    def tables():
        return [each for each in bpy.data.images if each.size[0] > 1000]

    (table,) = tables()
    assert table.packed_file.size < 6e6
    settings_of(second).air_haze = 3
    assert len(tables()) == 2
    assert table_node(first.active_material.node_tree).image == table
    settings_of(second).air_haze = 1
    assert (tables(), orphans()) == ([table], [])


def test_a_material_s_air_has_at_most_400_nodes():
    def count(tree):
        working = (each for each in tree.nodes if each.type not in ("FRAME", "GROUP_INPUT", "GROUP_OUTPUT"))
        return sum(count(each.node_tree) if each.type == "GROUP" else 1 for each in working)

    root = earth(segments=8, rings=4)
    assert max(count(each.active_material.node_tree) for each in parts_of(root).values()) <= 400


@pytest.mark.slow
@pytest.mark.parametrize("amount", [0.3, 2.5])
def test_the_dial_comes_near_an_air_of_that_density(amount, tmp_path):
    root, skies = earth(dials=True), []
    add_sun(direction(0, 60))
    look(root, 4, altitude=2e-5, pitch=35)
    root["air_amount"] = amount
    root.update_tag()
    skies.append(radiance(tmp_path))
    root["air_amount"], settings_of(root).air_density, settings_of(root).air_haze = 1.0, amount, amount
    assert skies[0] == pytest.approx(radiance(tmp_path), rel=0.25)


def test_air_scatters_by_default_and_lies_over_a_sphere_that_had_no_material():
    root = add("icosphere", atmosphere=0.02)
    assert (settings_of(root).air_model, root.spheres.warning) == ("SCATTER", "")
    assert table_node(root.active_material.node_tree).image


def test_density_and_haze_change_the_sky_and_make_no_material(tmp_path):
    root, _ = earth(), add_sun((1, 0, 0))
    before, materials = noon_sky(root, tmp_path), {each.session_uid for each in bpy.data.materials}
    settings_of(root).air_density = 0.2
    assert noon_sky(root, tmp_path)[2] < 0.35 * before[2]
    settings_of(root).air_haze = 50
    hazy = noon_sky(root, tmp_path)
    assert hazy[0] > 0.8 * hazy[2]
    assert {each.session_uid for each in bpy.data.materials} == materials


@pytest.mark.every_version
def test_another_sphere_eclipses_the_sky(tmp_path):
    root, _ = earth(), add_sun((1, 0, 0))
    moon = add("icosphere", radius=0.27, location=(10, 3, 0))
    before = noon_sky(root, tmp_path)
    moon.location.y = 0
    assert noon_sky(root, tmp_path).max() < 0.01 * before.max()
    moon.hide_render = True
    assert noon_sky(root, tmp_path) == pytest.approx(before)


def test_stars_and_excluded_spheres_eclipse_nothing(tmp_path):
    root, _ = earth(), add_sun((1, 0, 0))
    before = noon_sky(root, tmp_path)
    add("planet", material="STAR", radius=5, resolution=2, location=(20, 0, 0))
    moon, hidden = add("icosphere", location=(10, 0, 0)), bpy.data.collections.new("Hidden")
    bpy.context.scene.collection.children.link(hidden)
    moon.users_collection[0].objects.unlink(moon)
    hidden.objects.link(moon)
    hidden.hide_render = True
    assert (noon_sky(root, tmp_path) >= 0.99 * before).all()  # The star itself is in view.


def test_frame_view_keeps_a_starfield_within_the_clipping():
    add("world_starfield").scale = 5, 5, 5
    look(earth())
    assert bpy.context.scene.camera.data.clip_end > 400


@pytest.mark.parametrize("size", [(300, 100), (100, 300)])
@pytest.mark.parametrize("fit", ["AUTO", "HORIZONTAL", "VERTICAL"])
@pytest.mark.parametrize("kind", ["PERSP", "ORTHO"])
def test_frame_view_fits_the_sphere_for_any_camera(kind, fit, size):
    root, scene = add("icosphere", radius=7), bpy.context.scene
    scene.render.resolution_x, scene.render.resolution_y = size
    bpy.ops.spheres.frame_view(latitude=0)
    scene.camera.data.type, scene.camera.data.sensor_fit = kind, fit
    bpy.ops.spheres.frame_view(latitude=20, pitch=0)  # Without an altitude, the pitch only warns.
    bpy.context.view_layer.update()
    places = np.array([world_to_camera_view(scene, scene.camera, each.co) for each in root.data.vertices])
    assert 0.42 < np.abs(places[:, :2] - 0.5).max() < 0.5


def test_without_a_sun_the_air_is_evenly_lit(tmp_path):
    root, skies = earth(), []
    for longitude in 0, 180:
        look(root, 4, longitude=longitude, altitude=1e-4, pitch=60)
        skies.append(radiance(tmp_path))
    assert skies[0].min() > 0.005
    assert skies[0] == pytest.approx(skies[1], rel=0.02)


def test_low_sunlight_is_red_shade_is_blue_and_other_lamps_shine_by_night(tmp_path):
    root, sun = earth(color=(0.8, 0.8, 0.8)), add_sun((1, 0, 0))

    def ground(longitude):
        look(root, 4, longitude=longitude, altitude=1e-4)
        return radiance(tmp_path, samples=4).mean(axis=(0, 1))

    low, noon = ground(82), ground(0)
    assert low[0] / low[2] > 1.15 * noon[0] / noon[2]
    bpy.ops.mesh.primitive_plane_add(size=0.01, location=(1.002, 0, 0), rotation=(0, np.pi / 2, 0))
    bpy.context.scene.cycles.max_bounces = 0
    shade = ground(0)
    assert 0.3 * noon[2] > shade[2] > 2 * shade[0] > 0
    add_sun((-1, 0, 0), 0.5)
    through_air = np.exp([-0.06, -0.14, -0.27])
    assert ground(180) == pytest.approx(0.5 * 0.8 / np.pi * through_air, rel=0.12)  # Its gloss adds a little.
    assert sun.data.energy == 1


def test_going_back_to_a_glow_leaves_nothing():
    root = add("world_earth_like", resolution=4)
    settings_of(root).air_model = "GLOW"
    assert not any(LAYER_KEY in each for each in parts_of(root).values())
    assert orphans() == []
    assert [each.name for each in bpy.data.node_groups] == ["Sphere Sun"]


def is_night_at_x(folder):
    """Return whether night lights show at +X. They show everywhere while the scene has no sun."""
    (root,) = (each for each in bpy.context.scene.objects if each.spheres.built)
    look(root, 4, altitude=1, field=1)
    return radiance(folder).min() > 0.5


@pytest.fixture
def lit(tmp_path):
    return add(
        "icosphere",
        night_map=save(tmp_path / "night.png", np.ones((4, 8, 3))),
        material="FLAT",
        color=(0, 0, 0),
    )


@pytest.mark.every_version
@pytest.mark.parametrize("link", [False, True])
def test_append_and_link_bring_no_sun_along(link, lit, tmp_path):
    add_sun((-1, 0, 0))
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "old.blend"), copy=True)
    bpy.ops.wm.read_homefile(use_empty=True)
    with bpy.data.libraries.load(str(tmp_path / "old.blend"), link=link) as (_, target):
        target.objects = ["Icosphere"]
    bpy.context.scene.collection.objects.link(target.objects[0])
    assert len(bpy.data.lights) == 0
    add_sun((1, 0, 0), 0.01)
    assert not is_night_at_x(tmp_path)


@pytest.mark.parametrize("how", ["exclude", "hide_render"])
def test_a_sun_in_a_collection_that_is_off_is_not_followed(how, lit, tmp_path):
    sun, collection = add_sun((1, 0, 0), 0.01), bpy.data.collections.new("Lights")
    bpy.context.scene.collection.children.link(collection)
    bpy.context.scene.collection.objects.unlink(sun)
    collection.objects.link(sun)
    assert not is_night_at_x(tmp_path)
    setattr(
        bpy.context.view_layer.layer_collection.children[0] if how == "exclude" else collection, how, True
    )
    assert is_night_at_x(tmp_path)


def test_a_sun_in_an_instance_is_found_and_turns_with_it(lit, tmp_path):
    sun, collection = add_sun((1, 0, 0), 0.01), bpy.data.collections.new("Rig")
    bpy.context.scene.collection.objects.unlink(sun)
    collection.objects.link(sun)
    bpy.ops.object.collection_instance_add(collection="Rig")
    instancer = bpy.context.object
    assert not is_night_at_x(tmp_path)
    instancer.rotation_euler.z = np.pi
    assert is_night_at_x(tmp_path)


def test_each_of_two_scenes_keeps_its_own_sun(lit):
    first, second = bpy.context.scene, bpy.data.scenes.new("Second")
    second.collection.objects.link(lit)
    add_sun((1, 0, 0))
    second.collection.objects.link(bpy.data.objects.new("Other", bpy.data.lights.new("Other", "SUN")))

    def drivers():
        for scene in first, second:
            lit.update_tag()
            scene.view_layers[0].update()
            lighting.follow(scene)
        return [
            [
                (each.as_pointer(), each.driver.variables[0].targets[0].id.name)
                for each in scene.animation_data.drivers
            ]
            for scene in (first, second)
        ]

    before = drivers()
    assert [each[0][1] for each in before] == ["Sun", "Other"]
    assert drivers() == before


@pytest.mark.slow
def test_eevee_shows_the_same_after_the_clouds_were_off(tmp_path):
    root = earth(clouds=0.5, atmosphere=0.05, air_model="GLOW", segments=24, rings=12)
    add_sun((1, 0, 0.3), 3).data.use_shadow = False
    look(root, 24, field=40)
    before = radiance(tmp_path, EEVEE)
    assert before.mean() == pytest.approx(radiance(tmp_path, samples=16).mean(), rel=0.2)
    settings_of(root).clouds = 0
    settings_of(root).clouds = 0.5
    assert np.abs(radiance(tmp_path, EEVEE) - before).mean() < 0.002
