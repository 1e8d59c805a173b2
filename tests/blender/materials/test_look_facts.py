"""What the manual promises of each look.

Nodes and painted maps share formulas and palettes, so comparing them cannot show a fault in those.
"""

import bpy
import numpy as np
import pytest
from checks import lat_lon, unit
from gltf_reader import degrees_between
from in_blender import add
from rendering import from_outside, map_directions, save
from scenes import parts_of
from surfaces import exported, rendered, to_linear, to_srgb

from spheres_addon import Icosphere, radius_at

pytestmark = pytest.mark.usefixtures("scene")
LAND = {
    "resolution": 24,
    "terrain": "CONTINENTS",
    "seed": 4,
    "ocean": 0.5,
    "relief": 0.01,
    "terrain_detail": 4,
}
EQUATOR = (1, 0.5, 0)
MEDIA = "nodes", "bake", "export"


def seen(medium, channel, folder, above=EQUATOR, **settings):
    """Return one channel of a world as the medium shows it, and the direction of each value."""
    obj = add("icosphere", **LAND | settings, bake=0 if medium == "nodes" else 256)
    values, points = rendered(obj, channel, folder, above)
    if medium == "export":
        values = getattr(exported(obj, folder, points, above), channel)
    return values, points


def sea_and_inland(points):
    """Return which points are at sea and which are well above it, from the terrain's true heights."""
    radii = radius_at(Icosphere(**LAND), *lat_lon(points))
    return radii == 1, radii > 1.0005


@pytest.mark.parametrize("medium", MEDIA)
def test_the_earth_has_snow_at_the_poles(medium, tmp_path):
    for pole in 1, -1:
        colors, points = seen(medium, "color", tmp_path, (0, 0, pole))
        assert np.median(colors[np.abs(lat_lon(points)[0]) > 80], axis=0).min() > 0.8


@pytest.mark.parametrize("medium", MEDIA)
def test_the_earth_s_sea_is_blue_and_its_land_is_not(medium, tmp_path):
    colors, points = seen(medium, "color", tmp_path)
    is_sea, is_inland = sea_and_inland(points)
    is_blue = colors[:, 2] > colors[:, 0] + 0.1
    assert is_blue[is_sea].mean() > 0.9
    assert is_blue[is_inland].mean() < 0.05


@pytest.mark.parametrize("medium", MEDIA)
def test_the_earth_s_sea_is_glossy_and_its_land_is_matt(medium, tmp_path):
    roughness, points = seen(medium, "roughness", tmp_path)
    is_sea, is_inland = sea_and_inland(points)
    assert np.median(roughness[is_sea]) < 0.45
    assert np.median(roughness[is_inland]) > 0.9


@pytest.mark.every_version
@pytest.mark.parametrize("medium", MEDIA)
def test_lava_s_sea_glows_red_and_its_land_is_dark(medium, tmp_path):
    light, points = seen(medium, "emission", tmp_path, palette="LAVA")
    is_sea, is_inland = sea_and_inland(points)
    red, _, blue = light[is_sea].mean(axis=0)
    assert red > 0.3
    assert red > 3 * blue
    assert light[is_inland].mean() < 0.01


@pytest.mark.parametrize("medium", MEDIA)
def test_the_earth_does_not_glow(medium, tmp_path):
    assert seen(medium, "emission", tmp_path)[0].max() == 0


@pytest.mark.parametrize("medium", ["bake", "export"])
def test_baked_terrain_is_shaded_as_the_true_surface_slopes(medium, tmp_path):
    hills = {"terrain": "MOUNTAINS", "terrain_detail": 2, "relief": 0.03}
    normals, up = seen(medium, "normal", tmp_path, **hills)
    world = Icosphere(**LAND | hills)
    steps = 0.01 * np.eye(3)
    rises = [radius_at(world, *lat_lon(up + step)) - radius_at(world, *lat_lon(up - step)) for step in steps]
    expected = unit(up - np.stack(rises, axis=1) / 0.02)
    assert degrees_between(normals, expected).mean() < 0.35 * degrees_between(up, expected).mean()


def test_a_desert_is_sand_and_rust_even_in_its_basins(tmp_path):
    red, green, blue = seen("nodes", "color", tmp_path, palette="DESERT")[0].T
    assert (red > green).all()
    assert (green > blue).all()


def test_an_ice_world_has_white_land_at_the_equator(tmp_path):
    colors, points = seen("nodes", "color", tmp_path, palette="ICE")
    assert np.median(colors[sea_and_inland(points)[1]], axis=0).min() > 0.7


@pytest.mark.parametrize("terrain", ["CRATERS", "ROCK"])
def test_craters_and_rock_are_grey_unless_a_palette_is_chosen(terrain, tmp_path):
    colors, _ = seen("nodes", "color", tmp_path, terrain=terrain)
    assert np.ptp(colors, axis=1).max() < 0.05
    assert colors.std() > 0.01


@pytest.mark.parametrize("share", [0.2, 0.7])
def test_seeded_clouds_cover_their_share_of_the_sky(share, tmp_path):
    clouds = parts_of(add("icosphere", clouds=share))["Clouds"]
    views = [rendered(clouds, "alpha", tmp_path, above)[0] for above in (*np.eye(3), *-np.eye(3))]
    assert np.mean(np.array(views) > 0.04) == pytest.approx(share, abs=0.08)


@pytest.mark.every_version
def test_sunlit_clouds_are_white_over_black_ground(tmp_path):
    add("icosphere", resolution=16, material="FLAT", color=(0, 0, 0), clouds=1)
    bpy.ops.object.light_add(type="SUN")
    bpy.context.object.data.energy = np.pi  # A white surface that faces it then renders as 1.
    colors, points = from_outside(tmp_path, (0, 0, 1))
    assert np.median(to_linear(colors) / points[..., 2:], axis=(0, 1)) == pytest.approx([0.9] * 3, abs=0.05)


@pytest.mark.parametrize(
    "settings",
    [{}, {"bake": 128}, {"image_layout": "EQUIRECT", "uv_layout": "MERCATOR"}, {"bake": 128, **LAND}],
    ids=["as it is", "baked", "projected", "on terrain"],
)
def test_a_night_map_is_exported_as_emission(settings, tmp_path):
    lights = save(tmp_path / "lights.png", map_directions(64) / 2 + 0.5)
    obj = add("icosphere", **{"resolution": 24} | settings, night_map=lights)
    points = map_directions(16)[5:11, 13:19].reshape(-1, 3)
    assert np.abs(exported(obj, tmp_path, points, (1, 0, 0)).emission - (points / 2 + 0.5)).max() < 0.02


def test_exported_lava_has_night_lights_on_top_of_its_glow(tmp_path):
    lights = save(tmp_path / "lights.png", np.full((4, 8, 3), (0, 0, 0.5)))
    glow, _ = seen("export", "emission", tmp_path, palette="LAVA")
    both, _ = seen("export", "emission", tmp_path, palette="LAVA", night_map=lights)
    assert np.abs(both - to_srgb(to_linear(glow) + to_linear(np.array([0, 0, 0.5])))).mean() < 0.005


@pytest.mark.every_version
def test_exported_air_is_an_even_haze_of_its_colour(tmp_path):
    air = parts_of(add("icosphere", atmosphere=0.1, atmosphere_color=(1, 0.5, 0.25)))["Atmosphere"]
    file = exported(air, tmp_path, np.array([[1, 0.1, 0.2], [0.3, 0.9, 0.3]]), (1, 0, 0))
    assert np.allclose(to_linear(file.color), (1, 0.5, 0.25), atol=0.01)
    assert np.allclose(file.alpha, 1 - 0.88 ** (1 / 3), atol=0.005)
