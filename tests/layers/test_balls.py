"""Each ball has the panels, the dimples and the size of the real one."""

from functools import cache

import checks
import numpy as np
import pytest
from commands import read_3mf, spheres, welded
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree

from spheres_addon import CubeSphere, Icosphere, SphereError, UVSphere, build, layers, preset

# These are the least and the greatest diameters that the rules allow, in millimetres.
DIAMETERS = {
    "football": (680 / np.pi, 700 / np.pi),
    "golf-ball": (42.67, 42.9),
    "tennis-ball": (65.4, 68.6),
    "baseball": (228.6 / np.pi, 235 / np.pi),
    "basketball": (749 / np.pi, 780 / np.pi),
    "mirror-ball": (299, 301),
}


@cache
def grid(resolution=150):
    surface = Icosphere(resolution=resolution).shape()
    return surface.positions, surface.edges


def marks(name, points):
    return preset(name).traits.pattern.pattern.marks(tuple(points.T), 1e-4)


def patches(is_in, points, edges):
    """Return each connected patch's share of the vertices, and its middle."""
    a, b = edges[is_in[edges].all(axis=1)].T
    labels = connected_components(coo_array((np.ones(len(a)), (a, b)), (len(points),) * 2))[1]
    labels = np.unique(labels[is_in], return_inverse=True)[1]
    sizes = np.bincount(labels)
    middles = np.stack([np.bincount(labels, each) for each in points[is_in].T], axis=1)
    return sizes[sizes > 3] / len(points), checks.unit(middles[sizes > 3] + 1e-9)


@pytest.mark.parametrize("name", DIAMETERS)
def test_a_ball_prints_at_its_regulation_size(tmp_path, name):
    assert spheres(f"--preset {name}", tmp_path / "a.stl") == 0
    corners = np.fromfile(tmp_path / "a.stl", "3<f4, (3,3)<f4, <u2", offset=84)["f1"]
    least, most = DIAMETERS[name]
    assert least <= 2 * np.linalg.norm(corners, axis=2).max() <= most


def test_a_ball_is_in_millimetres_in_3mf_and_in_metres_in_gltf(tmp_path):
    for ending in "3mf", "glb":
        assert spheres("--preset tennis-ball --resolution 8 --bake 64", tmp_path / f"a.{ending}") == 0
    mesh = welded(tmp_path / "a.glb")
    assert mesh.extents.max() == pytest.approx(0.067, rel=0.02)
    (mesh,) = read_3mf(tmp_path / "a.3mf").values()
    assert mesh.is_watertight
    assert mesh.extents.max() == pytest.approx(67, rel=0.02)


def test_a_football_is_a_truncated_icosahedron_with_equal_edges():
    points, edges = grid()
    found = marks("football", points)
    assert len(patches(found.height > -0.6 * 0.018, points, edges)[0]) == 32
    shares, middles = patches(found.second > 0.5, points, edges)
    assert len(shares) == 12
    assert shares.sum() == pytest.approx(12 * 0.29507 / (4 * np.pi), rel=0.02)

    # Its corners lie a third of the way along the edges of the icosahedron, and seams join them.
    a, b = np.nonzero(np.abs(middles @ middles.T - 5**-0.5) < 0.01)
    corners = checks.unit(2 * middles[a] + middles[b])
    c, d = KDTree(corners).query_pairs(0.41, output_type="ndarray").T
    assert len(c) == 90
    for share in 0, 0.3, 0.5:
        assert (marks("football", checks.unit(corners[c] * share + corners[d] * (1 - share))).seam == 1).all()


def test_a_golf_ball_has_362_even_dimples_in_its_mesh():
    sphere = preset("golf-ball")
    surface = build(sphere)
    depths = 1 - np.linalg.norm(surface.positions, axis=1) / sphere.radius
    shares, middles = patches(depths > depths.max() / 2, surface.positions, surface.edges)
    spacings = KDTree(middles).query(middles, 2)[0][:, 1]
    assert len(shares) == 362
    assert spacings.max() / spacings.min() < 1.25
    assert 0.15 < depths.max() * sphere.radius * 1000 < 0.3


@pytest.mark.parametrize(("name", "mark"), [("tennis-ball", "seam"), ("baseball", "second")])
def test_one_seam_parts_two_equal_flaps(name, mark):
    points, edges = grid()
    field = preset(name, seam_width=0.09).traits.pattern.pattern
    # Half a turn about a diagonal takes each flap to the other.
    seam, turned = (
        getattr(field.marks(tuple(each.T), 1e-4), mark)
        for each in (points, points[:, [1, 0, 2]] * (1, 1, -1))
    )
    assert np.allclose(seam, turned, atol=1e-4)
    assert len(patches(seam > 0.5, points, edges)[0]) == 1
    first, second = patches(seam < 0.5, points, edges)[0]
    assert first == pytest.approx(second, rel=0.01)


def test_a_baseball_has_108_double_stitches():
    points, edges = grid(260)
    assert len(patches(marks("baseball", points).seam > 0.5, points, edges)[0]) == 216


def test_a_basketball_has_eight_panels():
    points, edges = grid()
    shares = patches(marks("basketball", points).seam < 0.5, points, edges)[0]
    assert len(shares) == 8
    assert shares.max() / shares.min() < 1.4


def test_a_mirror_ball_has_rows_of_equal_tiles():
    points, edges = grid(260)
    shares, middles = patches(marks("mirror-ball", points).seam < 0.5, points, edges)
    assert len(shares) == pytest.approx(4 * 35**2 / np.pi, rel=0.03)
    assert shares.max() / shares.min() < 1.6
    assert np.count_nonzero(np.diff(np.sort(checks.lat_lon(middles)[0])) > 2) == 34


@pytest.mark.parametrize("name", DIAMETERS)
def test_a_pattern_is_continuous_and_within_its_bounds(name):
    field = preset(name).traits.pattern.pattern
    points = np.vstack([grid(40)[0], np.eye(3), -np.eye(3)])
    heights = marks(name, points).height
    least, most = np.multiply(field.bounds["height"], field.reach)
    assert least - 1e-9 <= heights.min() < heights.max() <= most + 1e-9
    assert (
        np.abs(marks(name, checks.unit(points + np.array([1e-6, 2e-6, 3e-6]))).height - heights).max() < 2e-4
    )


@pytest.mark.parametrize("sphere", [CubeSphere(resolution=64), UVSphere(segments=256, rings=128)])
def test_a_pattern_is_in_any_fine_mesh_at_its_depth(sphere):
    surface = build(sphere.changed({"layers": [layers.Pattern(style="TENNIS", seam_width=0.1, depth=0.04)]}))
    radii = np.linalg.norm(surface.positions, axis=1)
    assert (radii.min(), radii.max()) == pytest.approx((0.96, 1), abs=1e-4)


def test_a_coarse_mesh_is_left_round():
    sphere = preset("football", resolution=8)
    assert np.allclose(np.linalg.norm(build(sphere).positions, axis=1), sphere.radius)


@pytest.mark.parametrize("colors", ["red", "#12", "#fff #fff #fff #fff"])
def test_bad_colours_are_refused(colors):
    with pytest.raises(SphereError, match="#ff8800"):
        preset("football", pattern_colors=colors)
