"""Dials change a built sphere without a rebuild, and without the add-on."""

import bpy
import numpy as np
import pytest
from checks import lat_lon
from in_blender import add, arrays, census, duplicate, evaluated_mesh, run_example, run_script
from PIL import Image
from rendering import (
    camera_towards,
    cube_directions,
    direction_image,
    from_outside,
    map_directions,
    render,
    save,
    show,
)
from scenes import meshes_of, orphans, parts_of, settings_of

from spheres_addon import Icosphere, node_group, radius_at
from spheres_addon.blender.state.edits import edits_of
from spheres_addon.building.inputs import Inputs
from spheres_addon.layers import DIALS
from spheres_addon.layers.site import Files

pytestmark = [pytest.mark.usefixtures("scene"), pytest.mark.every_version]
LAND = {"resolution": 12, "terrain": "CONTINENTS", "relief": 0.1, "ocean": 0.5}


def turn(root, **dials):
    for name, value in dials.items():
        root[name] = float(value)
    root.update_tag()
    bpy.context.view_layer.update()


def radii(obj):
    return np.linalg.norm(evaluated_mesh(obj).positions, axis=1)


def dials_on(root):
    return {name: root[name] for name in DIALS if name in root}


def place(root, latitude, longitude):
    bpy.ops.object.empty_add()
    marker, bpy.context.view_layer.objects.active = bpy.context.object, root
    bpy.ops.spheres.place(latitude=latitude, longitude=longitude)
    return marker


@pytest.fixture
def world(tmp_path):
    """Return the settings of a world that has every dial."""
    lights = save(tmp_path / "night.png", np.full((4, 8, 3), 0.5))
    return LAND | {
        "clouds": 0.4,
        "atmosphere": 0.05,
        "air_model": "GLOW",
        "night_map": lights,
        "graticule": 45,
    }


def light_and_camera(towards=(-1, 0, 0), width=3):
    bpy.ops.object.light_add(type="SUN", rotation=(0, 1.2, 1))
    bpy.context.object.data.energy = 3
    camera, turned = camera_towards(towards)
    camera.location, camera.data.type, camera.data.ortho_scale = 9 * turned[:, 2], "ORTHO", width


@pytest.mark.parametrize(
    ("type_name", "settings", "names"),
    [
        ("icosphere", {}, "unfold"),
        ("icosphere", {"base": 0.2}, ""),
        ("world_moon", {"resolution": 4}, "relief_amount unfold"),
        (
            "world_earth_like",
            {"resolution": 4},
            "relief_amount sea_level cloud_cover cloud_turn air_amount unfold",
        ),
        ("polar_solid", {"terrain": "MOUNTAINS", "flat_sea": True}, "relief_amount sea_level"),
    ],
)
def test_only_the_dials_that_apply_are_offered(type_name, settings, names):
    assert list(dials_on(add(type_name, dials=True, **settings))) == names.split()
    assert dials_on(add(type_name, **settings)) == {}


@pytest.mark.parametrize("bake", [0, 64])
def test_at_their_defaults_it_looks_as_without_them(bake, world, tmp_path):
    light_and_camera()
    root = add("icosphere", bake=bake, **world)
    before = render(tmp_path, samples=4)
    settings_of(root).dials = True
    assert dials_on(root).keys() == DIALS.keys() - {"data_step"}
    assert np.abs(render(tmp_path, samples=4) - before).mean() < 0.001
    for obj in parts_of(root).values():
        assert np.array_equal(evaluated_mesh(obj).positions, arrays(obj.data).positions)


@pytest.mark.parametrize(("amount", "level"), [(0, 0), (2.5, 0), (1, 0.2), (1, -0.3), (2, -1)])
def test_relief_and_sea_level_give_the_true_surface(amount, level, tmp_path):
    metres = np.random.default_rng(1).uniform(-8000, 4000, (8, 16))
    np.save(tmp_path / "a.npy", metres)
    grid = {"elevation": str(tmp_path / "a.npy"), "exaggeration": 100, "radius": 2, "resolution": 8}
    root = add("icosphere", flat_sea=True, dials=True, **grid)
    rises = radius_at(Icosphere(**grid), *lat_lon(arrays(root.data).positions.astype(float))) / 2 - 1
    sea = abs(level) * (metres.max() if level > 0 else metres.min()) * 100 / 6_371_000
    turn(root, relief_amount=amount, sea_level=level)
    assert radii(root) == pytest.approx(2 * (1 + amount * np.maximum(rises, sea)), abs=1e-5)


@pytest.mark.parametrize("settings", [{}, {"bake": 256}, {"texture": "grey"}], ids=str)
def test_the_coast_follows_the_sea_level(settings, tmp_path):
    if "texture" in settings:
        settings = {"texture": save(tmp_path / "grey.png", np.full((4, 8, 3), (0.5, 0.5, 0.3)))}
    root = add("icosphere", dials=True, **LAND | settings | {"resolution": 40, "relief": 0.001})
    show(root.data.materials[0], "Base Color")
    for level in -0.3, 0.12:
        turn(root, sea_level=level)
        colors, points = from_outside(tmp_path, (1, 0, 0))
        bare = Icosphere(**LAND)
        heights = Inputs(bare, Files()).relief.sampler(points.reshape(-1, 3))["height"]
        is_blue = (colors[..., 2] > colors[..., 0] + 0.03).ravel()
        is_new = (np.abs(heights - level) > 0.04) & (np.abs(heights - level / 2) < abs(level) / 2)
        assert is_new.sum() > 50
        assert (is_blue[is_new] == (level > 0)).mean() > 0.9  # snow is bluish too


@pytest.mark.parametrize(
    ("type_name", "settings"),
    [
        ("uv_sphere", {}),
        ("icosphere", {"resolution": 5, "map_center": 50}),
        ("cube_sphere", {"resolution": 5}),
        ("fibonacci", {"map_center": 180}),
        ("planet", {"resolution": 4}),
        ("octasphere", {"inside": True, "split_seams": True}),
    ],
)
def test_unfolded_it_is_its_map(type_name, settings):
    root = add(type_name, radius=2, dials=True, **settings)
    turn(root, unfold=1)
    angle, mirror = np.radians(settings.get("map_center", 0)), -1 if settings.get("inside") else 1
    axes = np.array([[np.cos(angle), np.sin(angle), 0], [-np.sin(angle), np.cos(angle), 0], [0, 0, 1]])
    area = 0
    for obj in (each for each in parts_of(root).values() if each.type == "MESH"):
        mesh = evaluated_mesh(obj)
        depth, east, north = axes @ (mesh.positions[mesh.corner_verts] * (1, mirror, 1) / 2).T
        assert depth == pytest.approx(1, abs=1e-4)
        assert (np.abs(east).max(), np.abs(north).max()) <= (np.pi + 1e-4, np.pi / 2 + 1e-4)
        assert (east / (2 * np.pi) - mesh.uvs[:, 0] + 1) % 1 == pytest.approx(0.5, abs=0.04)
        assert north / np.pi + 0.5 == pytest.approx(mesh.uvs[:, 1], abs=1e-4)
        area += sum(
            each.area for each in obj.evaluated_get(bpy.context.evaluated_depsgraph_get()).data.polygons
        )
    assert area == pytest.approx(4 * 2 * np.pi**2, rel=0.003)


def test_unfolding_has_no_jump():
    root = add("icosphere", dials=True, **LAND)
    turn(root, unfold=3e-4)
    before = evaluated_mesh(root).positions
    assert before[: len(root.data.vertices)] == pytest.approx(arrays(root.data).positions, abs=3e-3)
    for amount in np.linspace(0.02, 1, 50):
        turn(root, unfold=amount)
        before, moves = (now := evaluated_mesh(root).positions), np.abs(now - before)
        assert moves.max() < 0.2


@pytest.mark.parametrize("settings", [{}, {"image_layout": "EQUIRECT"}, {"per_pixel": True}], ids=str)
def test_a_picture_stays_on_the_unfolded_map(settings, tmp_path):
    texture = direction_image(tmp_path / "a.png", map_directions())
    root = add("icosphere", resolution=12, texture=texture, dials=True, **settings)
    show(root.data.materials[0], "Base Color")
    turn(root, unfold=1)
    light_and_camera(width=2 * np.pi)
    assert np.abs(render(tmp_path)[12:36, :, :3] * 2 - 1 - map_directions(24)).max() < 0.05


@pytest.mark.parametrize(
    "settings", [{"bake": 128, "terrain": "ROCK", "relief": 0}, {"material": "CUBEMAP"}], ids=str
)
def test_mapped_normals_turn_with_the_map(settings, tmp_path):
    if "material" in settings:
        settings = settings | {"normal_map": direction_image(tmp_path / "a.png", cube_directions())}
    root = add("icosphere", resolution=12, dials=True, **settings)
    show(root.data.materials[0], "Normal")
    turn(root, unfold=1)
    light_and_camera(width=2 * np.pi)
    assert np.abs(render(tmp_path, raw=True)[13:35, :, :3] * 2 - 1 - (1, 0, 0)).max() < 0.06


@pytest.mark.parametrize(
    "settings", [{}, {"map_center": -130, "axis_scale": (1, 1.2, 0.9)}, {"inside": True}], ids=str
)
def test_markers_and_placed_objects_stay_on_the_ground(settings, tmp_path):
    sites = [(10, 20), (-50, 170), (60, -100), (-20, -60), (35, 95)]
    (tmp_path / "a.csv").write_text("lat,lon\n" + "\n".join(f"{a},{b}" for a, b in sites))
    root = add(
        "icosphere",
        markers=str(tmp_path / "a.csv"),
        radius=2,
        rotation=(0.4, 0, 1),
        **LAND | settings | {"resolution": 30},
    )
    early = [place(root, *site) for site in sites[:2]]
    settings_of(root).dials = True
    turn(root, unfold=0.5, relief_amount=2)
    settings_of(root).relief = 0.12
    placed = early + [place(root, *site) for site in sites[2:]]
    for dials in (0, 0, 0), (3, 0.1, 0), (1, -0.6, 0), (2, 0.05, 0.4), (0, 0, 1):
        turn(root, **dict(zip(("relief_amount", "sea_level", "unfold"), dials, strict=True)))
        ground = root.evaluated_get(bpy.context.evaluated_depsgraph_get())
        balls = evaluated_mesh(parts_of(root)["Markers"]).positions.reshape(-1, 12, 3).mean(axis=1)
        for marker, ball in zip(placed, balls, strict=True):
            local = root.matrix_world.inverted() @ marker.matrix_world
            _, nearest, normal, _ = ground.closest_point_on_mesh(local.translation)
            assert (nearest - local.translation).length < (0.02 if dials[1] else 0.001)  # a shore bends
            assert (
                np.linalg.norm(ball - local.translation) < 0.02 + 0.04 * dials[0]
            )  # it is on the true surface
            if dials[0] == 0 and "axis_scale" not in settings:
                assert abs(local.col[2].xyz.dot(normal)) > 0.999
                assert local.col[1].z > 0.999 or not dials[2]
    assert all(curve.driver.is_simple_expression for each in placed for curve in each.animation_data.drivers)
    settings_of(root).dials = False
    assert not any(each.constraints or each.animation_data.drivers for each in placed)


@pytest.mark.parametrize("has_map", [False, True])
def test_clouds_drift_east(has_map, tmp_path):
    stripes = save(tmp_path / "a.png", map_directions()[..., [0, 0, 0]] > 0.7)
    root = add(
        "uv_sphere",
        material="FLAT",
        color=(0, 0, 0),
        dials=True,
        **{"cloud_map": stripes} if has_map else {"clouds": 0.5},
    )
    light_and_camera()
    turn(root, cloud_turn=45)
    dialled = render(tmp_path, samples=8)
    turn(root, cloud_turn=0)
    assert np.abs(render(tmp_path, samples=8) - dialled).mean() > 0.01
    root.rotation_euler.z = np.radians(45)
    assert np.abs(render(tmp_path, samples=8) - dialled).mean() < 0.002


def test_cloud_cover_is_the_setting_clouds(tmp_path):
    light_and_camera()
    root = add("uv_sphere", material="FLAT", color=(0, 0, 0), clouds=0.2, dials=True)
    for cover in 0.7, 1, 0:
        turn(root, cloud_cover=cover)
        dialled = render(tmp_path, samples=4)
        settings_of(root).dials, settings_of(root).clouds = False, cover
        assert np.abs(render(tmp_path, samples=4) - dialled).mean() < 0.002
        settings_of(root).dials, settings_of(root).clouds = True, 0.2


@pytest.mark.parametrize("air", [{}, {"air_model": "SCATTER", "clouds": 0}])
def test_air_and_night_lights_can_be_turned_off(air, world, tmp_path):
    """Clouds in scattering air have a shading of their own, which no dial turns off."""
    light_and_camera()
    root = add("icosphere", dials=True, **world | air)
    before = render(tmp_path, samples=4)
    turn(root, air_amount=0, night_amount=0)
    dialled = render(tmp_path, samples=4)
    settings_of(root).atmosphere, settings_of(root).night_map = 0, ""
    assert np.abs(before - dialled).mean() > 0.02
    assert np.abs(render(tmp_path, samples=4) - dialled).mean() < 0.005


def test_keys_survive_changes_and_dials_are_no_edit(world):
    root = add("planet", dials=True, **world | {"resolution": 2})
    for frame, level in (1, 0.0), (11, 0.5):
        root["sea_level"] = level
        root.keyframe_insert('["sea_level"]', frame=frame)
    settings = settings_of(root)
    for name, value in (
        ("chunks", 1),
        ("terrain", "ROCK"),
        ("dials", False),
        ("clouds", 0),
        ("terrain", "CONTINENTS"),
        ("dials", True),
    ):
        setattr(settings, name, value)
        assert (root.spheres.error, root.spheres.warning) == ("", "")
    bpy.context.scene.frame_set(11)
    assert radii(parts_of(root)["PX_0_0"]).min() == pytest.approx(1.05)
    assert edits_of(root) == []
    assert "cloud_cover" not in root
    assert orphans() == []


def test_turning_them_off_leaves_nothing(world):
    root = add("icosphere", **world)
    meshes, counts = meshes_of(root), {kind: len(names) for kind, names in census().items()}
    settings_of(root).dials = True
    settings_of(root).clouds = 0.6
    assert root["cloud_cover"] == pytest.approx(0.6)
    settings_of(root).dials = False
    assert dials_on(root) == {}
    assert {kind: len(names) for kind, names in census().items()} == counts
    assert meshes_of(root)[""].keys() == meshes[""].keys()
    assert not any(obj.modifiers for obj in parts_of(root).values())
    curves = (each for obj in parts_of(root).values() for each in obj.animation_data.drivers)
    assert all(each.data_path.startswith("visible_") for each in curves)  # The air has those.


def test_a_duplicate_has_dials_of_its_own():
    first = add("icosphere", dials=True, graticule=90, **LAND)
    second = duplicate(*parts_of(first).values())
    turn(second, relief_amount=0)
    assert radii(second) == pytest.approx(1)
    assert radii(parts_of(second)["Graticule"]).max() < 1.02
    assert radii(first).max() > 1.03


@pytest.mark.parametrize("value", ["later", 120])
def test_a_property_of_the_user_s_is_not_overwritten(value):
    root = add("icosphere")
    root["unfold"] = value
    settings_of(root).dials = True
    assert "rename" in root.spheres.error
    assert root["unfold"] == value


def test_a_ripple_comes_before_the_dials():
    root = add("icosphere", dials=True)
    settings_of(root).material = "RIPPLE"
    assert [each.name for each in root.modifiers] == ["Ripple", "Dials"]


_FARM = """
import os, sys
import bpy
folder = sys.argv[-1]
bpy.ops.wm.open_mainfile(filepath=folder + "/a.blend", use_scripts=False)
assert not hasattr(bpy.types.Object, "spheres")
bpy.context.scene.render.filepath = folder + "/farm"
bpy.ops.render.render(animation=True)
sys.stdout.flush()
os._exit(0)
"""


def test_an_animation_renders_alike_without_the_add_on(world, tmp_path):
    light_and_camera(width=5)
    bpy.ops.spheres.add_procedural(location=(0, 1.8, 1.8))
    root = add("icosphere", dials=True, **world)
    bpy.ops.mesh.primitive_cube_add(size=0.4)
    bpy.context.view_layer.objects.active = root
    bpy.ops.spheres.place(latitude=20, longitude=60)
    ends = dict(zip(DIALS, (3, 0.2, 0.8, 90, 3, 0.2, 0.8), strict=False))
    scene = bpy.context.scene
    for frame, (name, value) in enumerate(ends.items(), 1):
        root.keyframe_insert(f'["{name}"]', frame=frame)
        root[name] = float(value)
        root.keyframe_insert(f'["{name}"]', frame=frame + 1)
    scene.frame_end, frames = len(ends) + 1, []
    for frame in range(1, scene.frame_end + 1):
        scene.frame_set(frame)
        frames.append(render(tmp_path, samples=2))
    assert (np.abs(np.diff(frames, axis=0)).max(axis=(1, 2, 3)) > 0.05).all()
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "a.blend"), copy=True)
    (tmp_path / "farm.py").write_text(_FARM)
    result = run_script(tmp_path / "farm.py", tmp_path)
    assert result.returncode == 0, result.stderr
    for frame, expected in enumerate(frames, 1):
        assert (
            np.abs(
                np.asarray(Image.open(tmp_path / f"farm{frame:04}.png").convert("RGBA")) / 255 - expected
            ).max()
            < 0.01
        )


def test_the_example_renders_a_flat_map(tmp_path):
    assert run_example("unfold.py", tmp_path, 2, 32).returncode == 0
    widths = [
        (np.asarray(Image.open(each).convert("L")) > 30).any(axis=0).sum()
        for each in sorted(tmp_path.glob("*.png"))
    ]
    assert widths[1] > 2.5 * widths[0] > 0


def test_a_node_group_that_the_user_added_as_a_modifier_stays():
    root = add("goldberg")
    root.modifiers.new("UVs", "NODES").node_group = node_group("Sphere UVs")
    settings_of(root).dials = True
    assert [each.name for each in root.modifiers] == ["UVs", "Dials"]


def test_markers_and_lines_keep_their_width_on_the_map(tmp_path):
    (tmp_path / "a.csv").write_text("lat,lon\n89.5,10\n70,179.9\n0,0")
    root = add("uv_sphere", markers=str(tmp_path / "a.csv"), marker_size=0.1, graticule=90, dials=True)
    turn(root, unfold=1)
    balls = evaluated_mesh(parts_of(root)["Markers"]).positions.reshape(3, 12, 3)
    assert np.linalg.norm(balls - balls.mean(axis=1, keepdims=True), axis=2) == pytest.approx(0.05, abs=1e-4)
    _, east, north = evaluated_mesh(parts_of(root)["Graticule"]).positions.T
    off_lines = np.minimum(np.abs(north), np.abs((east + np.pi / 4) % (np.pi / 2) - np.pi / 4))
    assert off_lines.max() < 0.002
