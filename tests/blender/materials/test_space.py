"""Rings, gas giants, stars and starfields, and previews that are aimed."""

import bpy
import numpy as np
import pytest
from in_blender import add, arrays
from mathutils import Vector
from PIL import Image
from rendering import camera_towards, direction, from_outside, render, save
from scenes import orphans, parts_of, settings_of
from surfaces import exported, rendered

from spheres_addon import Icosphere, radius_at
from spheres_addon.cli.main import main
from spheres_addon.looks.bodies.starfield import CATALOGUES, StarfieldLook

pytestmark = pytest.mark.usefixtures("scene")
ABOVE = (-1, 0.4, 0.6)


@pytest.fixture(autouse=True)
def small_maps(monkeypatch, tmp_path):
    monkeypatch.setattr("spheres_addon.looks.bodies.seeded.SeededLook.rows", 192)
    monkeypatch.setattr("spheres_addon.looks.look.USUAL_STEP", 2 * np.pi / 384)
    monkeypatch.chdir(tmp_path)


def from_above(folder, width=5):
    camera, turn = camera_towards((0, 0, -1))
    camera.location, camera.data.type, camera.data.ortho_scale = 9 * turn[:, 2], "ORTHO", width
    return render(folder, samples=32)[..., :3]


def add_sun(towards):
    bpy.ops.object.light_add(type="SUN", rotation=Vector(towards).to_track_quat("Z", "Y").to_euler())
    bpy.context.object.data.energy = 3


def test_rings_span_their_radii_and_face_north():
    rings = arrays(parts_of(add("icosphere", radius=2, ring_span=(1.2, 2)))["Rings"].data)
    radii = np.linalg.norm(rings.positions[rings.corner_verts], axis=1)
    assert radii == pytest.approx(2.4 + 1.6 * rings.uvs[:, 0])
    assert rings.normals[:, 2] == pytest.approx(1)


def test_rings_and_planet_shade_each_other(tmp_path):
    root = add(
        "icosphere",
        resolution=16,
        material="FLAT",
        ring_span=(1.1, 2.4),
        ring_map=save("a.png", np.ones((1, 8, 3))),
    )
    add_sun((1, 0, 0.4))
    bpy.context.scene.cycles.max_bounces = 0
    colors = from_above(tmp_path)
    assert colors[24, 8].max() < 0.02 < 0.5 < colors[24, 40].min()
    shaded = from_outside(tmp_path, (1, 0, -1))[0].mean()
    settings_of(root).ring_span = (0, 0)
    assert shaded < 0.5 * from_outside(tmp_path, (1, 0, -1))[0].mean()
    assert orphans() == []


@pytest.mark.parametrize("is_upright", [False, True])
def test_a_strip_runs_outward_in_blender_and_in_an_export(is_upright, tmp_path):
    strip = np.repeat([[(1, 0, 0, 1), (0, 1, 0, 0), (0, 0, 1, 1)]], 8, axis=1)
    add(
        "icosphere",
        ring_span=(1.2, 2.4),
        ring_map=save("a.png", strip.swapaxes(0, 1) if is_upright else strip),
    )
    bpy.ops.spheres.export(filepath="a.glb")
    add_sun((0, 0, 1))
    for _ in range(2):
        inner, gap, outer = from_above(tmp_path)[24, [37, 41, 45]]
        assert (inner.argmax(), outer.argmax()) == (0, 2)
        assert gap.max() < 0.1
        bpy.ops.wm.read_homefile(use_empty=True)
        bpy.ops.import_scene.gltf(filepath="a.glb")
        add_sun((0, 0, 1))


@pytest.mark.parametrize(
    "settings", [{"ring_span": (0.9, 2)}, {"ring_span": (1.1, 2), "terrain": "ROCK", "relief": 0.3}]
)
def test_rings_that_touch_the_ground_are_refused(settings):
    with pytest.raises(RuntimeError, match="rings touch the ground"):
        add("icosphere", **settings)
    assert len(bpy.data.objects) == 0


@pytest.mark.parametrize("bake", [0, 384])
@pytest.mark.parametrize(
    ("material", "channel", "bound"), [("GAS", "color", 0.02), ("STAR", "emission", 0.035)]
)
def test_a_seeded_look_reaches_exports_and_bakes(material, channel, bound, bake, tmp_path):
    obj = add("cube_sphere", resolution=16, material=material, seed=2)
    values, points = rendered(obj, channel, tmp_path, ABOVE)
    settings_of(obj).bake = bake
    assert np.abs(getattr(exported(obj, tmp_path, points, ABOVE), channel) - values).mean() < bound
    assert values.std(axis=0).max() > 0.015


def test_a_star_s_limb_is_darker_and_redder(tmp_path):
    add("icosphere", resolution=16, material="STAR")
    colors = from_above(tmp_path, 2)
    middle, limb = colors[20:28, 20:28].mean(axis=(0, 1)), colors[22:26, 1].mean(axis=0)
    assert limb[1] < 0.8 * middle[1]
    assert limb[2] / limb[0] < middle[2] / middle[0]


def test_a_starfield_s_nodes_show_the_painted_stars_and_let_the_sun_in(tmp_path):
    root = add("world_starfield")
    assert not root.visible_shadow
    camera_towards((1, 0, 0.2))[0].data.angle = 0.12
    by_nodes = render(tmp_path, samples=64)[..., :3]
    settings_of(root).bake = 4096
    baked = render(tmp_path, samples=16)[..., :3]
    assert np.corrcoef(by_nodes.ravel(), baked.ravel())[0, 1] > 0.9


def test_stars_are_even_over_the_sky_and_mostly_faint(monkeypatch):
    catalogue = CATALOGUES[1]._replace(evenness=1.0, range=200)
    magnitudes = StarfieldLook(seed=5).catalogue_pixels(catalogue)[..., 3].reshape(72, 6, 72).astype(float)
    middle, corner = magnitudes[27:45, :, 27:45], magnitudes[:12, :, :12]
    assert (corner > 0).mean() / (middle > 0).mean() == pytest.approx(0.28, abs=0.06)  # as their areas are
    peaks = 2 ** (magnitudes[magnitudes > 0] / 255 * 14 - 1)
    assert (peaks > 2.5).sum() / (peaks > 6.3).sum() == pytest.approx(3, abs=0.4)


@pytest.mark.parametrize("bake", [0, 32])
def test_night_black_and_strength_reach_renders_and_exports(bake, tmp_path):
    lights = save("night.png", np.repeat([[(0.1,) * 3], [(0.5,) * 3]], 16, axis=0).repeat(64, axis=1))
    obj = add(
        "uv_sphere",
        material="FLAT",
        color=(0, 0, 0),
        night_map=lights,
        night_black=0.02,
        night_strength=0.5,
        bake=bake,
    )
    colors, points = from_outside(tmp_path, (1, 0, 0), raw=True)
    assert colors[points[..., 2] > 0.3].max() == 0
    assert colors[points[..., 2] < -0.3] == pytest.approx(1.4 * 0.5 * (0.214 - 0.02) / 0.98, abs=0.01)
    bpy.context.view_layer.objects.active = obj
    bpy.ops.spheres.export(filepath="a.glb")
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.ops.import_scene.gltf(filepath="a.glb")
    colors, _ = from_outside(tmp_path, (1, 0, 0), raw=True)
    assert colors[points[..., 2] > 0.3].max() == 0
    assert colors[points[..., 2] < -0.3] == pytest.approx(0.5 * (0.214 - 0.02) / 0.98, abs=0.01)


def test_cloud_height_is_above_the_radius():
    clouds = parts_of(add("world_earth_like", resolution=32, cloud_height=0.01))["Clouds"]
    assert np.linalg.norm(arrays(clouds.data).positions, axis=1) == pytest.approx(1.01, abs=0.002)


def test_frame_view_stands_over_the_ground_and_looks_along_its_heading():
    shape = {"resolution": 64, "terrain": "MOUNTAINS", "terrain_detail": 2, "radius": 10}
    add("icosphere", location=(1, 2, 3), **shape)
    bpy.ops.spheres.frame_view(latitude=30, longitude=50, altitude=0.2, heading=90, pitch=0)
    camera, up = np.array(bpy.context.scene.camera.matrix_world), direction(30, 50)
    assert camera[:3, 3] - (1, 2, 3) == pytest.approx(
        up * (radius_at(Icosphere(**shape), 30, 50) + 0.2), abs=0.01
    )
    assert -camera[:3, 2] == pytest.approx(direction(0, 140), abs=1e-5)
    assert camera[:3, 1] == pytest.approx(up, abs=1e-5)


def test_a_view_from_under_the_ground_is_refused(capfd):
    assert main(["icosphere", "--preview", "a.png", "--view-altitude", "-1"]) == 2
    assert "under the ground" in capfd.readouterr().err


def test_a_preview_is_aimed_and_sized():
    flags = "icosphere --material flat --preview a.png --preview-size 60 40 --view 0 90 --sun 0 180"
    assert main(flags.split()) == 0
    pixels = np.asarray(Image.open("a.png").convert("RGBA"))
    assert pixels.shape == (40, 60, 4)
    assert pixels[20, 20, 0] < 5 < 100 < pixels[20, 42, 0]
    assert pixels[0, 0, 3] == 0


def test_a_preview_faces_the_data(tmp_path):
    (tmp_path / "a.csv").write_text("lat,lon\n-40,170\n-30,-170")
    assert (
        main(
            [
                "icosphere",
                "--markers",
                "a.csv",
                "--marker-size",
                "0.5",
                "--preview",
                "a.png",
                "--preview-size",
                "32",
                "32",
            ]
        )
        == 0
    )
    red, green, *_ = np.asarray(Image.open("a.png"))[16, 16].astype(int)
    assert red > green + 60


def test_a_world_is_offered_a_sun():
    add("world_earth_like", resolution=4)
    bpy.ops.spheres.new_sun()
    assert [each.type for each in bpy.data.lights] == ["SUN"]
