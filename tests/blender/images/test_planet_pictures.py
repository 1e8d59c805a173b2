"""A folder of pictures becomes a planet."""

import bpy
import numpy as np
import pytest
from in_air import add_sun, look, radiance
from rendering import save
from scenes import parts_of, settings_of

from spheres_addon.errors import SphereError
from spheres_addon.layers.planet_pictures import pictures_in

pytestmark = pytest.mark.usefixtures("scene")
GREY = np.full((4, 8, 3), 0.5)


@pytest.mark.parametrize(
    "names",
    [
        "earth-blue-marble earth-night clouds earth-water earth-topology",
        "8k_earth_daymap 8k_earth_nightmap 8k_earth_clouds 8k_earth_specular_map 8k_earth_elevation",
        "earthmap1k earthlights1k earthcloudmap earthspec1k earthbump1k",
        "world.topo.bathy.200412 BlackMarble_2016 cloud_combined_2048 world.watermask gebco_08_rev_elev",
        "2_no_clouds_4k 5_night_4k fair_clouds_4k water_4k elev_bump_4k",
        "earth_daylight earth_night clouds_transparent land_ocean_mask earth_topo_bathy",
        "EarthDay EarthNight EarthClouds EarthMask EarthDEM",
    ],
)
def test_the_usual_names_get_their_roles(names, tmp_path):
    for name in *names.split(), "night-sky", "._earth_day":
        save(tmp_path / f"{name}.png", GREY)
    roles = {role: file.stem for role, file in pictures_in(tmp_path).items()}
    assert roles == dict(zip(("day", "night", "cloud", "water", "height"), names.split(), strict=True))


@pytest.mark.parametrize(
    ("names", "message"),
    [
        ("", "has no day picture"),
        ("night clouds", "has no day picture, only 'clouds.png' and 'night.png'"),
        ("day albedo night", "'albedo.png' and 'day.png' could each be the day picture"),
        ("a b", "'a.png' and 'b.png' could each"),
    ],
)
def test_a_folder_without_one_day_picture_is_refused_with_the_names(names, message, tmp_path):
    for name in names.split():
        save(tmp_path / f"{name}.png", GREY)
    with pytest.raises(RuntimeError, match=message):
        bpy.ops.spheres.add_from_pictures(directory=str(tmp_path))
    assert not bpy.data.objects
    with pytest.raises(SphereError, match="is not a folder"):
        pictures_in(tmp_path / "missing")


def test_a_file_s_name_picks_one_of_two_day_pictures(tmp_path):
    for name in "day", "albedo":
        save(tmp_path / f"{name}.png", GREY)
    assert pictures_in(tmp_path, "albedo.png") == {"day": tmp_path / "albedo.png"}


@pytest.mark.parametrize("water", [1, 0])
def test_its_cities_are_warm_its_deserts_dark_and_only_its_sea_shines(water, tmp_path):
    is_land = np.broadcast_to(abs(np.arange(128) - 64)[:, None] < 24, (64, 128, 1))
    night = np.where(is_land, (0.2, 0.25, 0.4), 0.02)
    night[30:34, 62:66] = 0.9
    save(tmp_path / "day.png", np.where(is_land, (0.8, 0.6, 0.4), (0.05, 0.1, 0.3)))
    save(tmp_path / "night.png", night)
    save(tmp_path / "mask.png", np.where(is_land, 1.0 - water, water).repeat(3, axis=2))
    save(tmp_path / "clouds.png", GREY * 0)
    bpy.ops.spheres.add_from_pictures(directory=str(tmp_path))
    root = bpy.context.object
    assert bool(settings_of(root).specular_map) == bool(water) != bool(settings_of(root).roughness_map)
    assert 3 < (parts_of(root)["Clouds"].dimensions.z / 2 - 1) * 6371 < 15
    add_sun((-1, 0, 0))
    look(root, 4, 1, altitude=1)
    red, green, blue = radiance(tmp_path).mean(axis=(0, 1))
    assert red > 1.5 * green > 3 * blue > 0.1
    look(root, 4, 1, altitude=1, longitude=30)
    assert radiance(tmp_path).max() < 1e-3
