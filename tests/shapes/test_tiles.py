import numpy as np
import pytest
from checks import (
    check_closed,
    check_edges,
    check_facing,
    check_seams,
    check_sphere,
    corner_points,
    face_vectors,
    following,
    lat_lon,
    per_corner,
    per_face,
    unit,
    uv_areas,
    volume,
)
from scipy.spatial import ConvexHull, KDTree

from spheres_addon import Fibonacci, Goldberg, Healpix, Icosphere, SphereError, build, tile_at, tile_data

healpy = pytest.importorskip("healpy")  # it has no Windows build

SOME = (
    Goldberg(resolution=1),
    Goldberg(resolution=7),
    Goldberg(resolution=2, skew=5),
    Healpix(nside=1),
    Healpix(nside=5),
    Healpix(nside=8, ordering="NESTED"),
)


@pytest.mark.parametrize("skew", [0, 1, 3, "equal"])
def test_goldberg_tiles_are_even_at_every_resolution(skew):
    for n in range(1, 33):
        k = n if skew == "equal" else skew
        surface, total = build(Goldberg(resolution=n, skew=k)), n * n + n * k + k * k
        assert np.diff(surface.face_starts).tolist() == [5] * 12 + [6] * (10 * total - 10)
        assert len(surface.positions) == 20 * total
        assert surface.tile_ids.tolist() == [*range(10 * total + 2)]
        areas = np.linalg.norm(face_vectors(surface), axis=1)
        assert areas.max() / areas.min() < 1.035, n
        if not skew or n < 9:
            mapped = Goldberg(resolution=n, skew=k, uv_layout="EQUIRECT", seam=["WRAP", "CUT"][n % 2])
            check_sphere(build(mapped), mapped)


@pytest.mark.parametrize("sphere", SOME)
def test_the_tile_layout_puts_each_tile_alone_in_the_square(sphere):
    surface = build(type(sphere)(**sphere.values() | {"uv_layout": "TILE", "tangents": True}))
    check_seams(surface)
    assert surface.uvs.min() >= 0
    assert surface.uvs.max() <= 1
    assert (uv_areas(surface) > 0.59).all()
    heights = corner_points(surface)[:, 2]
    highest = per_corner(surface, np.maximum.reduceat(heights, surface.face_starts[:-1]))
    on_top = (surface.uvs[:, 1] == 1) & (surface.uvs[:, 0] >= 0.5)
    assert np.allclose(heights[on_top], highest[on_top], atol=1e-3)


@pytest.mark.parametrize("layout", ["TILE", "EQUIRECT"])
def test_parted_tiles_shrink_stay_flat_and_become_prisms(layout):
    common = {"resolution": 6, "skew": 1, "uv_layout": layout, "seam": "CUT", "map_center": 5}
    joined, parted = build(Goldberg(**common)), build(Goldberg(gap=0.2, **common))
    areas = [
        np.bincount(each.tile_ids, np.linalg.norm(face_vectors(each), axis=1)) for each in (joined, parted)
    ]
    assert np.allclose(areas[1] / areas[0], 0.64, atol=0.005)
    check_edges(parted)
    check_facing(parted)

    heights = np.random.default_rng(1).random((8, 16))
    raised = build(sphere := Goldberg(gap=0.2, relief=0.3, **common), heights)
    centres = np.linalg.norm(tile_data(sphere, heights).positions, axis=1)
    assert np.ptp(centres) > 0.2
    assert np.allclose(
        np.linalg.norm(corner_points(raised), axis=1), per_corner(raised, centres[raised.tile_ids])
    )

    prisms = build(sphere := Goldberg(gap=0.2, thickness=0.1, **common))
    check_closed(prisms, euler=2 * 432)
    check_seams(prisms)
    assert volume(prisms) == pytest.approx(volume(parted) * (1 - 0.9**3), rel=1e-4)
    assert layout != "TILE" or prisms.face_count == sphere.face_count()
    assert np.bincount(prisms.tile_ids).min() >= 7


@pytest.mark.parametrize("sphere", SOME)
def test_neighbours_are_symmetric_in_order_and_across_the_mesh_s_edges(sphere):
    tiles, surface = tile_data(sphere), build(type(sphere)(**sphere.values() | {"uv_layout": "NONE"}))
    verts, owners = surface.corner_verts, per_corner(surface, surface.tile_ids)
    sides = list(zip(verts.tolist(), verts[following(surface)].tolist(), strict=True))
    owner_of = dict(zip(sides, owners.tolist(), strict=True))
    rows = tiles.neighbours[surface.tile_ids]
    assert rows[rows >= 0].tolist() == [owner_of[b, a] for a, b in sides]
    assert all(
        tile in tiles.neighbours[other]
        for tile, row in enumerate(tiles.neighbours)
        for other in row[row >= 0]
    )
    assert tiles.ids.tolist() == [*range(surface.face_count)]
    assert tiles.areas.sum() == pytest.approx(4 * np.pi)
    assert np.allclose(lat_lon(tiles.positions)[0], tiles.latitudes)
    assert (tile_at(sphere, tiles.latitudes, tiles.longitudes) == tiles.ids).all()


def test_tile_data_is_that_of_the_finished_sphere():
    sphere = Goldberg(resolution=24, radius=3, axis_scale=(1, 2, 0.5), inside=True)
    tiles, surface = tile_data(sphere), build(sphere)
    middles = per_face(surface, corner_points(surface)) / np.diff(surface.face_starts)[:, None]
    assert np.allclose(tiles.positions, middles, rtol=1e-3, atol=1e-6)
    assert np.allclose(tiles.areas, np.linalg.norm(face_vectors(surface), axis=1), rtol=5e-3)


@pytest.mark.parametrize(("n", "skew"), [(1, 0), (1, 1), (4, 0), (9, 4), (40, 0)])
def test_the_goldberg_tile_at_a_place_holds_it(n, skew):
    sphere = Goldberg(resolution=n, skew=skew)
    surface = sphere.shape()
    points = np.vstack(
        [
            unit(np.random.default_rng(n).normal(size=(3000, 3))),
            surface.positions[:500],
            np.eye(3),
            -np.eye(3),
        ]
    )
    found = tile_at(sphere, *lat_lon(points))
    corners = corner_points(surface)
    inward = np.cross(corners, corners[following(surface)])
    edges = surface.face_starts[found, None] + np.arange(6) % np.diff(surface.face_starts)[found, None]
    assert np.einsum("nkx,nx->nk", inward[edges], points).min() > -1e-12
    assert tile_at(sphere, [[90], [-90]], [0, 360, 77]).tolist() == [[0] * 3, [11] * 3]


@pytest.mark.parametrize(
    ("nside", "nest"),
    [*((n, False) for n in (1, 2, 3, 4, 5, 7, 12, 33)), *((n, True) for n in (1, 2, 4, 32))],
)
def test_healpix_is_healpy_s(nside, nest):
    sphere = Healpix(nside=nside, ordering="NESTED" if nest else "RING")
    surface = build(sphere)
    assert (surface.face_count, len(surface.positions)) == (12 * nside**2, 12 * nside**2 + 2)
    north_west_south_east = healpy.boundaries(nside, surface.tile_ids, nest=nest).swapaxes(1, 2)
    assert np.allclose(
        corner_points(surface).reshape(-1, 4, 3), np.roll(north_west_south_east, 1, axis=1), atol=1e-7
    )
    centres = np.transpose(healpy.pix2vec(nside, np.arange(12 * nside**2), nest=nest))
    assert np.allclose(tile_data(sphere).positions, centres, atol=1e-12)
    latitude, longitude = np.random.default_rng(nside).uniform([-90, -180], [90, 360], (20_000, 2)).T
    latitude[:2] = 90, -90
    assert (
        tile_at(sphere, latitude, longitude) == healpy.ang2pix(nside, longitude, latitude, nest, lonlat=True)
    ).all()


def test_fibonacci_is_the_convex_hull_of_its_points():
    for count in [*range(5, 130), 233, 234, 377, 611, 987, 1598, 4181, 10_007, 50_000]:
        surface = Fibonacci(count=count).shape()
        assert len(surface.positions) == count
        assert surface.positions[[0, -1]].tolist() == [
            [0, 0, 1],
            [0, 0, -1],
        ]
        ours, hull = (
            np.sort(each, axis=1)
            for each in (surface.corner_verts.reshape(-1, 3), ConvexHull(surface.positions).simplices)
        )
        assert len(ours) == len(hull), count
        assert (np.unique(ours, axis=0) == np.unique(hull, axis=0)).all(), count
    nearest = KDTree(surface.positions).query(surface.positions, 2)[0][:, 1]
    assert np.quantile(nearest, 0.001) > 0.9 * nearest.mean()


def test_the_map_is_right_on_the_smallest_fibonacci_spheres():
    for count in range(5, 60):
        sphere = Fibonacci(count=count, seam=["WRAP", "CUT"][count % 2], map_center=count * 37)
        check_sphere(build(sphere), sphere)


@pytest.mark.parametrize(
    ("make", "named"),
    [
        (lambda: Healpix(nside=6, ordering="NESTED"), "power of two"),
        (lambda: build(Healpix(nside=2048)), "limit"),
        (lambda: Goldberg(gap=1), "gap"),
        (lambda: Goldberg(gap=-0.1), "gap"),
        (lambda: Fibonacci(count=4), "at least 5"),
        (lambda: tile_data(Icosphere()), "no tiles"),
        (lambda: tile_at(Healpix(), 100, 0), "swapped"),
    ],
)
def test_refusals(make, named):
    with pytest.raises(SphereError, match=named):
        make()


def test_no_two_fields_of_parted_tiles_are_one_array():
    surface = build(Goldberg(gap=0.1))
    assert not np.shares_memory(surface.corner_verts, surface.corner_edges)
