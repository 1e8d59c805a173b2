"""The grid of cells, drainage, erosion and rivers."""

import heapq
import zlib
from dataclasses import replace

import numpy as np
import pytest
from checks import unit

import spheres_addon as spheres
from spheres_addon import Icosphere, SphereError, radius_at, world_at
from spheres_addon.building.inputs import Inputs
from spheres_addon.fields.cells import cell_grid
from spheres_addon.fields.ground import erosion
from spheres_addon.fields.ground.drainage import Land
from spheres_addon.fields.ground.rivers import network_of
from spheres_addon.layers.site import Files
from spheres_addon.projection.coordinates import lat_lon

PLACES = lat_lon(unit(np.random.default_rng(1).normal(size=(20_000, 3))))


def relief(sphere):
    return Inputs(sphere, Files(), sphere.steps()).relief


@pytest.mark.parametrize("side", [1, 2, 7, 16])
def test_the_grid_is_a_divided_icosahedron(side):
    grid = cell_grid(side)
    assert grid.count == 10 * side**2 + 2
    pairs = {(a, b) for row in grid.neighbours.tolist() for a, b in enumerate(row) if a != b}
    assert len(pairs) == 60 * side**2
    assert pairs == {(b, a) for a, b in pairs}
    points = np.hstack([unit(np.random.default_rng(side).normal(size=(999, 3))).T, np.eye(3), grid.points])
    places = grid.locate(points.astype(np.float32))
    blended = unit(np.stack([places.blend(each) for each in grid.points], axis=1))
    assert np.abs(blended - points.T).max() < 0.13 / side**2
    assert (places.nearest()[-grid.count :] == np.arange(grid.count)).all()


@pytest.mark.parametrize("levels", [3, 10_000])
def test_pits_fill_as_a_priority_flood_fills_them(levels):
    grid, chance = cell_grid(12), np.random.default_rng(levels)
    heights = (chance.integers(1, levels + 1, grid.count) * (grid.points[2] > -0.8)).astype(np.float32)
    filled = np.where(heights > 0, np.inf, 0)
    waiting = [(0.0, cell) for cell in np.flatnonzero(heights == 0)]
    while waiting:
        level, cell = heapq.heappop(waiting)
        for other in grid.neighbours[:, cell]:
            if filled[other] == np.inf:
                filled[other] = max(level, heights[other])
                heapq.heappush(waiting, (filled[other], other))
    land = Land(grid, heights > 0)
    drainage = land.drainage(land.taken(heights))
    assert (drainage.highest_downstream(land.taken(heights))[:-1] == filled[land.cells]).all()
    at_mouths = drainage.gathered(land.areas)[:-1][drainage.receivers[:-1] == land.sea]
    assert at_mouths.sum() == pytest.approx(land.areas.sum())


def assert_rivers_drain(sphere):
    nature = relief(sphere).nature
    network, grid, found = network_of(nature.rivers), nature.ground.grid, nature.landscape
    cells, below = network.cells, network.cells[network.downstream]
    assert len(cells) > 50
    assert ((grid.neighbours[:, cells] == below).any(axis=0) | (cells == below)).all()
    ends = network.downstream
    for _ in range(12):
        ends = ends[ends]
    heights = relief(replace(sphere, fine_relief=0)).sampler(grid.points.T[cells])["height"]
    assert ((heights <= nature.ground.sea) | found.is_lake[cells])[ends].all()
    assert (found.heights[below] <= found.heights[cells]).all()
    # The finished ground keeps the source's coast, which may leave a river's last cells a hair too low.
    assert np.mean(heights[network.downstream] <= heights + 1e-4) > 0.99


@pytest.mark.parametrize("amount", [0, 0.4, 1])
@pytest.mark.parametrize("terrain", ["PLATES", "CONTINENTS", "MOUNTAINS", "CRATERS"])
def test_every_river_runs_downhill_to_the_sea_or_a_lake(terrain, amount):
    assert_rivers_drain(Icosphere(terrain=terrain, erosion=amount, rivers=1))


@pytest.mark.every_version
def test_terra_keeps_its_heights_and_drains(full_simulation):
    terra = spheres.preset("terra")
    directions = cell_grid(20).points.T
    assert zlib.crc32(relief(terra).sampler(directions)["height"].astype("<f4").tobytes()) == 1832234718
    assert_rivers_drain(terra)


def test_erosion_cuts_valleys_and_keeps_the_coast(full_simulation):
    plain, half, full = (world_at(Icosphere(terrain="PLATES", erosion=each), *PLACES) for each in (0, 0.5, 1))
    assert (plain.is_land == full.is_land).all()
    assert (plain.height == full.height)[~plain.is_land].all()
    in_valley, on_ridge = full.flow > 5e-5, full.is_land & (full.flow < 2.5e-6)
    cut, half_cut = plain.height - full.height, plain.height - half.height
    in_valley, on_ridge = ((cut[each] / plain.height[each]).mean() for each in (in_valley, on_ridge))
    assert in_valley > 1.3 * on_ridge > 0
    assert half_cut.mean() == pytest.approx(cut.mean() / 2, rel=0.25)


def test_no_direction_of_the_grid_shows_in_the_rivers():
    """Over stretches of eight cells, rivers run along the grid's rows no more often than between them."""
    nature = relief(Icosphere(terrain="MOUNTAINS", flat_sea=False, erosion=1, rivers=1)).nature
    grid, land, ahead = nature.ground.grid, nature.landscape.land, nature.landscape.drainage.receivers
    for _ in range(3):
        ahead = ahead[ahead]
    starts = np.flatnonzero(ahead[:-1] < land.sea)
    here, points = land.cells[starts], grid.points.T
    way = unit(points[land.cells[ahead[starts]]] - points[here])
    nearest = np.max(
        [np.sum(way * unit(points[each[here]] - points[here] + 1e-9), axis=1) for each in grid.neighbours], 0
    )
    assert np.mean(nearest > np.cos(np.radians(15))) == pytest.approx(0.5, abs=0.1)


def test_the_mesh_the_palette_and_the_relief_do_not_simulate_again():
    sphere = Icosphere(terrain="PLATES", seed=77, erosion=0.6, rivers=0.5)
    before, runs = radius_at(sphere, *PLACES), erosion.landscape.cache_info().misses
    other = spheres.Healpix(terrain="PLATES", seed=77, erosion=0.6, rivers=0.2, palette="ICE", relief=0.1)
    assert radius_at(other, *PLACES) - 1 == pytest.approx(2 * (before - 1))
    assert erosion.landscape.cache_info().misses == runs


def test_rivers_need_land():
    with pytest.raises(SphereError, match="rivers need land"):
        spheres.build(Icosphere(terrain="PLATES", ocean=1, rivers=0.5))
    with pytest.raises(SphereError, match="relief must not be negative"):
        spheres.build(Icosphere(terrain="PLATES", relief=-0.1, erosion=1))
    with pytest.warns(spheres.SphereWarning, match="needs land"):
        spheres.build(Icosphere(rivers=0.5))
