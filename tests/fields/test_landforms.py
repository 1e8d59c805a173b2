"""Landforms, measured on windows of an Earth-sized world."""

import numpy as np
import pytest
from scipy import ndimage

from spheres_addon import AdaptiveSphere, SphereError, Viewpoint, build, layers, radius_at, world_at
from spheres_addon.building.inputs import Inputs
from spheres_addon.fields.cells import FACES
from spheres_addon.fields.field import sample
from spheres_addon.fields.ground.landforms.networks import Network
from spheres_addon.fields.ground.landforms.valleys import networks_of
from spheres_addon.layers.site import Files
from spheres_addon.projection.coordinates import directions, east_and_north, lat_lon

EARTH = 6_371_000
LAND = 4, -6
KINDS = "VALLEYS", "CRATERS", "DUNES"


def world(landforms, **settings):
    ground = {"terrain": "CONTINENTS", "seed": 3, "ocean": 0.25, "relief": 0.0014}
    return AdaptiveSphere(**ground | {"radius": EARTH, "landforms": landforms, "fine_relief": 1} | settings)


def window(place, metres, count):
    """Return the latitudes and longitudes of a square grid."""
    up, steps = directions(*np.array(place, float)[:, None]), (np.arange(count) - count // 2) * metres / EARTH
    east, north = east_and_north(up)
    return lat_lon(up + east * steps[None, :, None] + north * steps[:, None, None])


def heights(sphere, place, metres, count, **options):
    return radius_at(sphere, *window(place, metres, count), **options) - EARTH


def channels(sphere, latitudes, longitudes):
    relief = Inputs(sphere, Files(), steps=(1e-8, 1e-8)).relief
    values = sample(relief.sampler, directions(latitudes.ravel(), longitudes.ravel()))
    return {name: each.reshape(latitudes.shape) for name, each in values.items()}


def in_hollows(ground):
    water = np.pad(np.full_like(ground[1:-1, 1:-1], np.inf), 1, constant_values=-np.inf)
    water, before = np.maximum(water, ground), None
    while not np.array_equal(water, before):
        water, before = np.maximum(ground, ndimage.minimum_filter(water, 3)), water
    return (water > ground).mean()


@pytest.mark.parametrize("metres", [900, 85])
def test_valleys_drain_where_rough_ground_does_not(metres):
    spacing = np.degrees(metres / EARTH)
    valleys = heights(world("VALLEYS"), LAND, metres, 120, spacing=spacing)
    rough = heights(world("ROUGH", fine_relief=3), LAND, metres, 120)
    assert in_hollows(valleys) < min(0.08, in_hollows(rough))
    assert np.ptp(valleys - heights(world("ROUGH", fine_relief=0), LAND, metres, 120)) > 300


@pytest.mark.parametrize("landforms", KINDS)
def test_the_ground_has_no_step_at_a_pole_the_seam_or_the_edges_and_corners_of_a_grid(landforms):
    sphere, corners = world(landforms, ocean=0), FACES[0].astype(float)
    places = [(90, 0), (20, 180), LAND]
    if landforms == "VALLEYS":
        network = networks_of(Inputs(sphere, Files()).relief.field)[2]
        places += [lat_lon(each @ vars(network)["_turn"]) for each in (corners[0], corners[0] + corners[1])]
    for place in places:
        line = directions(*np.array(place, float)[:, None])
        for metres in 1, 1 / 3000:  # A cliff turns out to be a slope, and a step does not.
            line = line + east_and_north(line)[0] * np.arange(-3000, 3000)[:, None] * metres / EARTH
            rises = np.abs(np.diff(radius_at(sphere, *lat_lon(line))))
            line = line[[rises.argmax()]]
        assert rises.max() < 0.02


@pytest.mark.parametrize("landforms", KINDS)
def test_coasts_and_pads_stay(landforms):
    pad = [("PAD", *LAND, 0.5)]
    plain, shaped = world("ROUGH", stamps=pad, fine_relief=0), world(landforms, stamps=pad)
    places = np.random.default_rng(1).uniform((-80, -180), (80, 180), (3000, 2)).T
    assert np.array_equal(*(world_at(each, *places, spacing=0.1).is_land for each in (plain, shaped)))
    assert np.ptp(heights(shaped, LAND, 50, 20)) < 1e-3


@pytest.mark.parametrize("landforms", KINDS)
def test_the_ground_depends_on_the_place_alone(landforms):
    far, near = (world(landforms, viewpoints=[Viewpoint(*LAND, each)], edge_angle=8) for each in (1e6, 2))
    ground = heights(far, LAND, 3, 12)
    networks_of.cache_clear()
    latitudes, longitudes = window(LAND, 3, 12)
    assert np.array_equal(radius_at(near, latitudes[::-1], longitudes[::-1])[::-1] - EARTH, ground)
    assert np.abs(heights(far, LAND, 3, 12, spacing=0.05) - ground).max() > 1


def test_the_mesh_is_the_true_ground_near_an_eye_and_a_second_build_simulates_nothing():
    sphere = world("VALLEYS", viewpoints=[eye := Viewpoint(*LAND, 2)], edge_angle=5, origin="FOCUS")
    points = build(sphere).positions.astype(float)
    made = Network.tiles_made
    build(sphere)
    assert Network.tiles_made == made
    near = (points[np.linalg.norm(points, axis=1) < 6] + (0, 0, radius_at(sphere, *LAND))) @ eye.axes()
    assert np.linalg.norm(near, axis=1) == pytest.approx(radius_at(sphere, *lat_lon(near)), abs=1e-3, rel=0)


def test_a_spacing_spares_the_finer_levels():
    networks_of.cache_clear()
    before = Network.tiles_made
    heights(sphere := world("VALLEYS"), LAND, 900, 20, spacing=0.01)
    assert 0 < Network.tiles_made - before < 20
    with pytest.raises(SphereError, match="spacing must be"):
        radius_at(sphere, 0, 0, spacing=-1)


def test_a_stream_has_a_true_width_and_is_level_from_bank_to_bank():
    sphere, places = world("VALLEYS"), window(LAND, 60, 150)
    found = channels(sphere, *places)["bank"] * EARTH
    places = window([each.flat[found.argmin()] for each in places], 1, 121)
    banks, ground = channels(sphere, *places)["bank"] * EARTH, radius_at(sphere, *places)
    assert 2 < -banks.min() < 60
    across, slopes = np.gradient(banks), np.gradient(ground)
    tilts = np.abs(across[0] * slopes[0] + across[1] * slopes[1]) / np.hypot(*across)
    assert np.median(tilts[banks < -1]) < 0.002
    assert ground[banks < 0].mean() < ground[(banks > -banks.min()) & (banks < -2 * banks.min())].mean()


def test_craters_come_in_every_size_down_to_a_metre():
    for metres in 0.3, 5, 120:
        ground = heights(world("CRATERS", relief=0.003), LAND, metres, 160)
        bowls = ndimage.gaussian_laplace(ground - ndimage.gaussian_filter(ground, 12), 1.5) / metres
        assert 8 < ndimage.label(bowls > 0.08)[1] < 400
        assert np.median(np.abs(bowls)) < bowls.max() / 8  # The dust between them is smooth.


def test_dunes_have_a_steep_lee_and_lie_between_rocky_ground():
    sphere, places = world("DUNES", ocean=0), window(LAND, 4000, 30)
    sand = channels(sphere, *places)["sand"]
    assert 0.2 < (sand == 1).mean() < 0.9
    middle = ndimage.minimum_filter(sand, 3).argmax()
    ground = heights(sphere, [each.flat[middle] for each in places], 6, 200)
    slopes = np.reshape(np.gradient(ground - ndimage.gaussian_filter(ground, 40), 6), (2, -1))
    along = np.linalg.svd(slopes, full_matrices=False)[0][:, 0] @ slopes
    assert abs(np.mean(along**3)) / along.std() ** 3 > 0.5


@pytest.mark.parametrize("landforms", KINDS)
def test_landforms_go_on_below_a_real_elevation(landforms, tmp_path):
    rows, columns = np.indices((180, 360))
    np.save(tmp_path / "metres.npy", 1500 + 1400 * np.sin(rows) * np.cos(columns))
    source = layers.Elevation(file=str(tmp_path / "metres.npy"))
    plain = heights(AdaptiveSphere(radius=EARTH, layers=[source]), LAND, 3000, 60)
    sphere = AdaptiveSphere(radius=EARTH, layers=[source, layers.FineRelief(landforms=landforms)])
    change = heights(sphere, LAND, 3000, 60, spacing=0.005) - plain
    assert abs(change.mean()) < 150
    assert change.std() > 10
