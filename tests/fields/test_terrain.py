import zlib

import numpy as np
import pytest
from cases import WHOLE, by_name
from checks import check_closed, corner_points, per_corner, unit

from spheres_addon import (
    Goldberg,
    Icosphere,
    Planet,
    SphereError,
    build,
    position_to_lat_lon,
    radius_at,
    tile_data,
)
from spheres_addon.fields.ground.terrain import Terrain
from spheres_addon.fields.noise import Lattice, SeededRandom

KINDS = "CONTINENTS", "MOUNTAINS", "CRATERS", "ROCK"
_CHANCE = np.random.default_rng(1)
PLACES = np.degrees(np.arcsin(_CHANCE.uniform(-1, 1, 20_000))), _CHANCE.uniform(-180, 180, 20_000)


def heights(places=PLACES, **settings):
    return (radius_at(Icosphere(relief=0.5, **settings), *places) - 1) / 0.5


@pytest.mark.parametrize(
    ("kind", "checksum"),
    [("CONTINENTS", 3228216895), ("MOUNTAINS", 3618752710), ("CRATERS", 1620968276), ("ROCK", 4014717696)],
)
@pytest.mark.every_version
def test_a_released_world_never_changes(kind, checksum):
    """To the bit, from directions that are exact on every platform."""
    points = np.indices((9, 9, 9)).reshape(3, -1).T - 4.25
    up = points / np.sqrt((points * points).sum(axis=1))[:, None]
    worlds = Terrain(kind, 0, 1, 8, 0.5, 0.6), Terrain(kind, 12345, 0.4, 11, 0.7, 0.2)
    assert (
        zlib.crc32(b"".join(each.pixel_sampler((1, 1))(up).astype("<f4").tobytes() for each in worlds))
        == checksum
    )


@pytest.mark.parametrize("ocean", [0, 0.1, 0.6, 0.95, 1])
def test_the_ocean_has_its_share_for_any_seed(ocean):
    for seed, scale in (0, 1), (1, 0.1), (77, 3), (2**31 - 1, 1):
        found = heights(terrain="CONTINENTS", seed=seed, ocean=ocean, terrain_scale=scale)
        assert found.min() >= 0
        assert abs(np.mean(found == 0) - ocean) < 0.02


@pytest.mark.parametrize("kind", KINDS)
def test_it_is_continuous_bounded_and_differs_by_seed(kind):
    one, other = (heights(terrain=kind, seed=seed) for seed in (1, 2))
    assert np.abs(one).max() <= 1
    assert one.std() > 0.05
    assert abs(np.corrcoef(one, other)[0, 1]) < 0.5
    assert (
        np.abs(heights((PLACES[0] * (1 - 1e-6), PLACES[1] + 1e-4), terrain=kind, seed=1) - one).max() < 0.01
    )


def test_no_direction_shows_in_the_noise():
    points, lattice = (
        _CHANCE.uniform(-50, 50, (3, 30_000)).astype(np.float32),
        Lattice(SeededRandom(1, "test"), 1),
    )
    here = lattice.noise(points)
    steps = unit(_CHANCE.normal(size=(12, 3))).astype(np.float32)[..., None]
    slopes = [np.std(lattice.noise(points + 0.05 * step) - here) for step in steps]
    assert max(slopes) / min(slopes) < 1.06
    assert max(abs(np.corrcoef(lattice.noise(points + 2.5 * step), here)[0, 1]) for step in steps) < 0.03


@pytest.mark.parametrize("cls", [*WHOLE, Planet], ids=by_name)
@pytest.mark.parametrize("kind", KINDS)
def test_every_type_lies_on_the_one_surface(cls, kind):
    sphere = cls(terrain=kind, seed=3, radius=2, axis_scale=(1, 1, 0.5), relief=0.2)
    surface = build(sphere)
    place = position_to_lat_lon(surface.positions, axis_scale=sphere.axis_scale)
    assert np.allclose(np.linalg.norm(surface.positions, axis=1), radius_at(sphere, *place), atol=2e-4)
    check_closed(surface)


def test_a_hex_world_s_tiles_take_their_heights():
    world = Goldberg(resolution=6, gap=0.1, terrain="MOUNTAINS")
    surface, tiles = build(world), tile_data(world)
    expected = radius_at(Icosphere(terrain="MOUNTAINS"), tiles.latitudes, tiles.longitudes)
    assert np.allclose(
        np.linalg.norm(corner_points(surface), axis=1),
        per_corner(surface, expected[surface.tile_ids]),
        atol=1e-5,
    )


def test_flat_sea_raises_what_is_below_zero():
    radii = np.linalg.norm(build(Icosphere(flat_sea=True), [[1.0] * 8, [-30.0] * 8]).positions, axis=1)
    assert (radii.min(), radii.max()) == pytest.approx((1, 1.05))


@pytest.mark.parametrize(
    "settings",
    [
        {"ocean": 1.1},
        {"clouds": -0.1},
        {"terrain_detail": 17},
        {"terrain_scale": 0.001, "terrain_detail": 9},
    ],
)
def test_refusals_name_the_setting(settings):
    with pytest.raises(SphereError, match=list(settings)[-1]):
        Icosphere(terrain="ROCK", **settings)
