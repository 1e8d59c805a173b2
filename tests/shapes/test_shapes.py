import numpy as np
import pytest
import trimesh
from cases import WHOLE, by_name, shapes
from checks import check_closed, check_edges, check_facing, lat_lon, unit
from scipy.spatial import KDTree

from spheres_addon import CubeSphere, Icosphere, Octasphere, PolarSolid, UVSphere, build


def bare(cls, **settings):
    return build(cls(uv_layout="NONE", **settings))


def assert_same_points(one, other):
    assert len(one) == len(other)
    assert KDTree(one).query(other)[0].max() < 1e-6


def sizes(surface):
    return surface.face_count, len(surface.positions)


@pytest.mark.parametrize("cls", WHOLE, ids=by_name)
def test_every_shape_is_closed_and_has_the_faces_it_announces(cls):
    for settings in shapes(cls, [*range(10), 30]):
        for triangulate in False, True:
            surface = bare(cls, triangulate=triangulate, **settings)
            check_edges(surface)
            check_closed(surface)
            check_facing(surface)
            assert surface.face_count == cls(triangulate=triangulate, **settings).face_count()


@pytest.mark.parametrize("n", [1, 2, 3, 4, 5, 8, 17])
def test_counts_follow_the_formulas(n):
    assert sizes(bare(UVSphere, segments=n + 2, rings=n + 1)) == ((n + 2) * (n + 1), (n + 2) * n + 2)
    assert sizes(bare(Octasphere, resolution=n)) == (8 * n * n, 4 * n * n + 2)
    assert sizes(bare(Icosphere, resolution=n)) == (20 * n * n, 10 * n * n + 2)
    assert sizes(bare(CubeSphere, resolution=n)) == (6 * n * n, 6 * n * n + 2)


def test_a_polar_solid_rounds_its_grid_up():
    assert sizes(bare(PolarSolid, segments=11, rings=5, sides=5)) == (15 * 6, 15 * 5 + 2)


def test_four_sides_give_the_octahedron():
    assert np.allclose(np.abs(bare(PolarSolid).positions).sum(axis=1), 1, atol=1e-6)


@pytest.mark.parametrize("sides", [3, 5, 6, 9])
def test_a_polar_solid_is_the_bipyramid_even_when_cut(sides):
    surface = build(PolarSolid(sides=sides, seam="CUT", map_center=17))
    angles = np.pi + 2 * np.pi * np.arange(sides) / sides
    corners = [*np.stack([np.cos(angles), np.sin(angles), 0 * angles], axis=1), (0, 0, 1), (0, 0, -1)]
    hull = trimesh.convex.convex_hull(corners)
    heights = surface.positions @ hull.face_normals.T - np.sum(
        hull.face_normals * hull.triangles_center, axis=1
    )
    assert np.abs(heights.max(axis=1)).max() < 1e-6


@pytest.mark.parametrize("times", [0, 1, 3])
def test_linear_icosphere_is_the_classic_recipe(times):
    classic = trimesh.creation.icosahedron()
    for _ in range(times):
        classic = classic.subdivide()
    ours = bare(Icosphere, resolution=2**times, spacing="LINEAR", orientation="AXES")
    assert_same_points(ours.positions, unit(classic.vertices))


def test_the_icosahedron_stands_on_a_pole_with_a_northern_edge_on_the_seam():
    latitude, longitude = lat_lon(bare(Icosphere, resolution=1).positions)
    assert np.allclose(np.sort(latitude)[[0, -1]], [-90, 90])
    assert np.isclose(np.abs(longitude[(latitude > 0) & (latitude < 90)]).max(), 180)


def test_geodesic_spacing_divides_an_edge_into_equal_arcs():
    points = bare(Octasphere, resolution=9, spacing="GEODESIC").positions
    longitude = np.sort(lat_lon(points[points[:, 2] == 0])[1])
    assert len(longitude) == 36
    assert np.allclose(np.diff(longitude), 10, atol=1e-4)


@pytest.mark.parametrize("n", [1, 4, 7])
def test_cube_spacings_follow_their_formulas(n):
    grid = np.stack(np.meshgrid(*[np.linspace(-1, 1, n + 1)] * 3), axis=-1).reshape(-1, 3)
    cube = grid[np.abs(grid).max(axis=1) == 1]
    a, b = np.roll(cube, 1, axis=1) ** 2, np.roll(cube, 2, axis=1) ** 2
    for spacing, expected in {
        "LINEAR": unit(cube),
        "EQUAL_ANGLE": unit(np.tan(np.pi / 4 * cube)),
        "SPHERIFIED": cube * np.sqrt(1 - a / 2 - b / 2 + a * b / 3),
    }.items():
        assert_same_points(bare(CubeSphere, resolution=n, spacing=spacing).positions, expected)


def test_a_triangulated_cube_sphere_keeps_the_cube_s_symmetry():
    surface = bare(CubeSphere, resolution=6, triangulate=True)
    middles = surface.positions[surface.edges].mean(axis=1)
    assert_same_points(middles, middles * [-1, 1, 1])
    assert_same_points(middles, np.roll(middles, 1, axis=1))
