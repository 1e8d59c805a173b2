"""Plates, stamps, fine relief and climate, as `world_at` gives them."""

import zlib
from dataclasses import replace

import numpy as np
import pytest
from checks import unit

import spheres_addon as spheres
from spheres_addon import BIOMES, Icosphere, SphereError, Stamp, radius_at, world_at
from spheres_addon.building.inputs import Inputs
from spheres_addon.fields.cells import cell_grid
from spheres_addon.layers.site import Files
from spheres_addon.projection.coordinates import directions, lat_lon

POINTS = unit(np.random.default_rng(2).normal(size=(60_000, 3)))
PLACES = lat_lon(POINTS)
KINDS = "LAND", "SEA", "MOUNTAIN", "CRATER", "PAD"
WORLD = Icosphere(terrain="CONTINENTS", seed=3, relief=0.1)


def heights(sphere, points=POINTS):
    return Inputs(sphere, Files(), sphere.steps()).relief.sampler(points)["height"]


def degrees_from(latitude, longitude):
    return np.degrees(np.arccos(POINTS @ directions(np.array(latitude), np.array(longitude))))


@pytest.mark.parametrize("ocean", [0, 0.3, 0.7, 1])
@pytest.mark.parametrize("scale", [0.4, 1, 2.5])
def test_plates_flood_the_share_of_the_ocean(ocean, scale):
    radii = radius_at(Icosphere(terrain="PLATES", ocean=ocean, terrain_scale=scale, seed=5), *PLACES)
    assert np.mean(radii == 1) == pytest.approx(ocean, abs=0.015)
    assert radii.min() >= 1


def test_plates_have_no_cliff_at_any_boundary():
    sphere = Icosphere(terrain="PLATES", seed=2)
    assert np.abs(heights(sphere) - heights(sphere, unit(POINTS + 1e-5))).max() < 0.006


@pytest.mark.every_version
def test_plates_and_stamps_are_pinned():
    stamps = [Stamp(kind, 30 * number - 60, 50 * number, 25) for number, kind in enumerate(KINDS)]
    sphere = Icosphere(terrain="PLATES", seed=9, stamps=stamps, fine_relief=1)
    assert zlib.crc32(heights(sphere, cell_grid(20).points.T).astype("<f4").tobytes()) == 3534804876


@pytest.mark.parametrize(
    ("latitude", "longitude", "size"), [(10, 20, 12), (90, 0, 30), (0, 180, 6), (-40, -70, 80)]
)
@pytest.mark.parametrize("kind", KINDS)
def test_a_stamp_does_its_job_and_nothing_beyond_twice_its_size(kind, latitude, longitude, size):
    stamped = replace(WORLD, stamps=[Stamp(kind, latitude, longitude, size)])
    before, after, out = heights(WORLD), heights(stamped), degrees_from(latitude, longitude) / size
    assert (after == before)[out > 2.001].all()
    assert np.abs(after - before)[out > 1.98].max() < 0.03
    middle = out < 0.29
    assert {
        "LAND": (after > 0)[middle].all(),
        "SEA": (after < 0)[middle].all(),
        "MOUNTAIN": (after > before + 0.1)[middle].all(),
        "CRATER": (after < before)[middle].all() and (after > before)[abs(out - 1.15) < 0.03].all(),
        "PAD": np.ptp(after[out < 0.999]) < 1e-6 and after[middle].min() > 0,
    }[kind]


def coast_growth(sphere):
    """Return how many more crossings of the coast a ruler finds when it is eight times as fine."""
    latitudes, longitudes = np.meshgrid(np.linspace(-40, 40, 60), np.linspace(-40, 40, 640), indexing="ij")
    is_land = radius_at(sphere, latitudes, longitudes) > 1
    fine, coarse = (np.count_nonzero(np.diff(each, axis=1)) for each in (is_land, is_land[:, ::8]))
    return fine / coarse


def test_a_stamped_coast_is_as_ragged_as_a_seeded_one():
    stamped = coast_growth(replace(WORLD, ocean=1, stamps=[Stamp("LAND", 0, 0, 25)]))
    assert stamped == pytest.approx(coast_growth(WORLD), rel=0.3)
    assert stamped > 1.15


def test_later_stamps_lie_on_earlier_ones():
    peak, pad, sea = Stamp("MOUNTAIN", 0, 0, 20), Stamp("PAD", 0, 0, 2), Stamp("SEA", 0, 0, 10)
    top = radius_at(replace(WORLD, stamps=[peak]), 0, 0)
    assert radius_at(replace(WORLD, stamps=[peak, pad, pad]), [0, 1.5], 0) == pytest.approx(top)
    assert radius_at(replace(WORLD, stamps=[peak, sea]), 0, 0) == 1
    assert radius_at(replace(WORLD, stamps=[sea, replace(peak, height=3)]), 0, 0) > 1


def test_many_stamps_are_the_same_as_one_after_another():
    chance = np.random.default_rng(4)
    stamps = [
        Stamp("CRATER", *place, chance.uniform(1, 9), 0.1)
        for place in zip(*PLACES, strict=True)
        if chance.random() < 0.001
    ]
    each_alone = sum(heights(Icosphere(stamps=[stamp])) for stamp in stamps)
    assert heights(Icosphere(stamps=stamps)) == pytest.approx(each_alone, abs=1e-6)


def test_a_pad_stays_level_through_erosion_and_fine_relief():
    stamps = [Stamp("LAND", 0, 0, 40), Stamp("PAD", 0, 0, 8)]
    assert (
        np.ptp(heights(replace(WORLD, stamps=stamps, erosion=1, fine_relief=1))[degrees_from(0, 0) < 7.9])
        < 1e-6
    )


@pytest.mark.parametrize(
    ("stamp", "words"),
    [
        (("LAND", 91, 0, 5), "latitude"),
        (("LAND", 0, 400, 5), "longitude"),
        (("LAND", 0, 0, 0), "size"),
        (("HILL", 0, 0, 5), "kind"),
    ],
)
def test_a_bad_stamp_is_refused_by_name(stamp, words):
    with pytest.raises(SphereError, match=f"stamps, number 2: {words}"):
        Icosphere(stamps=[("SEA", 0, 0, 5), stamp])


@pytest.mark.parametrize("terrain", ["MOUNTAINS", "CONTINENTS"])
def test_fine_relief_goes_on_as_roughly_as_a_terrain_would(terrain):
    coarse = Icosphere(terrain=terrain, terrain_detail=6, ocean=0)
    added = heights(replace(coarse, fine_relief=1)) - heights(coarse)
    assert heights(replace(coarse, fine_relief=0.5)) - heights(coarse) == pytest.approx(added / 2, abs=0.03)

    def bumpiness(sphere):
        return np.abs(
            sum(heights(sphere, unit(POINTS + 0.002 * step)) * k for step, k in ((-1, 1), (0, -2), (1, 1)))
        ).mean()

    assert 0.5 < bumpiness(replace(coarse, fine_relief=1)) / bumpiness(replace(coarse, terrain_detail=12)) < 2


def test_fine_relief_roughens_a_grid_only_where_that_is_rough():
    grid = np.full((32, 64), 0.5)
    grid[:12] = np.random.default_rng(1).uniform(0.3, 0.7, (12, 64))
    grid[0, :2] = 0, 1
    plain, fine = (radius_at(Icosphere(fine_relief=each, resolution=64), *PLACES, grid) for each in (0, 1))
    assert np.abs(fine - plain)[PLACES[0] < 0].max() < 1e-9
    assert 0.1 < np.std((fine - plain)[PLACES[0] > 30]) / np.std(plain[PLACES[0] > 30]) < 0.8


def test_warmth_falls_with_latitude_and_height():
    world = world_at(spheres.preset("terra"), *PLACES)
    at_sea, latitudes = ~world.is_land, np.abs(PLACES[0])
    means = [world.temperature[at_sea & (abs(latitudes - each) < 5)].mean() for each in (0, 30, 60, 85)]
    assert means == pytest.approx([27, 20, -1, -23], abs=3)
    is_high = (world.height > 0.4 * 0.012) & (latitudes < 30)
    assert world.temperature[is_high].max() < 10
    assert {BIOMES[each] for each in world.biome} >= set(BIOMES) - {"LAKE"}
    assert {BIOMES[each] for each in world.biome[at_sea]} == {"SEA", "SEA_ICE"}


@pytest.mark.parametrize(("latitude", "windward"), [(48, -1), (-48, -1), (10, 1)])
def test_the_ground_behind_a_range_is_dry(latitude, windward):
    longitudes = np.linspace(-180, 180, 360, endpoint=False) + 0.5
    profile = np.where(abs(longitudes) < 25, 0.02 + 0.8 * np.exp(-((longitudes / 5) ** 2)), -0.3)
    world = world_at(Icosphere(), latitude, [8 * windward, -10 * windward], np.tile(profile, (180, 1)))
    assert world.rain[0] > 2.5 * world.rain[1]


def test_world_at_agrees_with_radius_at_and_keeps_the_shape_of_its_places():
    latitudes, longitudes = np.meshgrid(np.linspace(-90, 90, 40), np.linspace(-180, 180, 50))
    sphere = replace(WORLD, resolution=200, terrain_detail=4)
    world = world_at(sphere, latitudes, longitudes)
    assert {each.shape for each in vars(world).values()} == {(50, 40)}
    assert 1 + np.maximum(world.height, 0) == pytest.approx(radius_at(sphere, latitudes, longitudes))
    assert (world.is_land == (world.height > 0)).all()
    assert world_at(Icosphere(), 0, 0).height == 0
    ramp = np.tile(np.linspace(1, 0, 180)[:, None], (1, 360))
    assert world_at(Icosphere(relief=1), 0, 0, ramp).slope == pytest.approx(
        np.degrees(np.arctan(1 / np.pi / 1.5)), rel=0.02
    )


def test_a_dry_world_is_all_land_and_as_warm_as_any():
    assert world_at(Icosphere(terrain="CRATERS"), *PLACES).is_land.all()
    assert world_at(Icosphere(stamps=[Stamp("MOUNTAIN", 80, 0, 5)]), 0, 0).temperature > 24
    with pytest.warns(spheres.SphereWarning, match="flat_sea"):
        spheres.build(Icosphere(stamps=[Stamp("SEA", 0, 0, 5)]))


def test_fine_relief_raises_no_island_from_the_deep():
    plain = heights(WORLD)
    assert (heights(replace(WORLD, fine_relief=10)) == plain)[plain < -0.01].all()
