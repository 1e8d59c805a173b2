import itertools

import numpy as np
import pytest
import trimesh
from checks import check_sphere, face_vectors
from scipy.spatial import KDTree

from spheres_addon import CubeSphere, Icosphere, Octasphere, SphereError, UVSphere, build
from spheres_addon.mesh import measures


def bare(cls, **settings):
    return build(cls(uv_layout="NONE", **settings))


def departure(surface, radius=1):
    """By trimesh's nearest point on each triangle."""
    corners = surface.positions.astype(float)[surface.corner_verts].reshape(-1, 3, 3) * (1e3 / radius)
    nearest = trimesh.triangles.closest_point(corners, np.zeros((len(corners), 3)))
    return radius * (1 - np.linalg.norm(nearest, axis=1).min() / 1e3)


def roundness(surface):
    return departure(surface) * surface.face_count / 4.837


def area_ratio(surface):
    areas = np.linalg.norm(face_vectors(surface), axis=1)
    return areas.max() / areas.min()


@pytest.mark.parametrize("n", [16, 17, 23, 31, 32, 63, 64, 128])
def test_the_default_spacings_meet_their_figures(n):
    ico = bare(Icosphere, resolution=n)
    assert roundness(ico) <= 1.03
    assert area_ratio(ico) <= 1.08
    assert roundness(bare(Octasphere, resolution=n)) <= 1.09


def test_the_cube_sphere_s_quads_have_one_area():
    assert max(area_ratio(bare(CubeSphere, resolution=n)) for n in [*range(1, 34), 63, 64, 200]) <= 1.006


@pytest.mark.parametrize(("cls", "skew"), [(Octasphere, 0), *((Icosphere, skew) for skew in range(8))])
def test_roundest_never_loses(cls, skew):
    for n in range(1, 18):
        lattice = {"resolution": n} | ({"skew": skew} if skew else {})
        best, *others = (
            cls(spacing=each, **lattice).departure() for each in ("ROUNDEST", "LINEAR", "GEODESIC")
        )
        assert best <= min(others) + 1e-12, n


def test_our_measures_agree_with_trimesh_s():
    for cls in UVSphere, CubeSphere, Octasphere:
        assert measures.departure(bare(cls)) == pytest.approx(
            departure(bare(cls, triangulate=True)), rel=1e-6
        )
    classic = bare(Icosphere, resolution=16, spacing="LINEAR")
    assert measures.area_ratio(classic) == pytest.approx(area_ratio(classic))


def test_any_skew_gives_a_sphere_and_exchanging_gives_its_mirror_image():
    for n, skew in itertools.product([1, 2, 3, 4, 6, 11], repeat=2):
        sphere, total = Icosphere(resolution=n, skew=skew, seam="CUT"), n * n + n * skew + skew * skew
        check_sphere(build(sphere), sphere)
        one, other = bare(Icosphere, resolution=n, skew=skew), bare(Icosphere, resolution=skew, skew=n)
        assert (one.face_count, len(one.positions)) == (20 * total, 10 * total + 2)
        assert sorted(np.bincount(one.edges.ravel())) == [5] * 12 + [6] * (10 * total - 10)
        assert KDTree(one.positions).query(other.positions * [1, -1, 1])[0].max() < 1e-6


@pytest.mark.parametrize("tolerance", [5, 0.3, 0.11, 0.02, 0.003, 0.0004])
@pytest.mark.parametrize(
    ("cls", "own"),
    [(UVSphere, {}), (Octasphere, {}), (Icosphere, {}), (Icosphere, {"skew": 2}), (CubeSphere, {})],
)
def test_tolerance_picks_the_lowest_resolution_that_meets_it(cls, own, tolerance):
    common = {"radius": 2, "triangulate": True, **own}
    chosen = cls(tolerance=tolerance, **common)
    assert departure(build(chosen), 2) <= tolerance
    assert chosen.departure() == pytest.approx(
        departure(bare(cls, tolerance=tolerance, **common), 2), rel=0.01
    )
    for level in range(max(chosen.level - 3, 2 if cls is UVSphere else 1), chosen.level):
        size = {"segments": 2 * level, "rings": level} if cls is UVSphere else {"resolution": level}
        assert departure(bare(cls, **size, **common), 2) > tolerance


@pytest.mark.parametrize("cls", [UVSphere, Octasphere, Icosphere, CubeSphere])
@pytest.mark.parametrize(
    ("tolerance", "why"), [(-1, "at least 0"), (1e-9, "single precision"), (1e-7, "32,000,000")]
)
def test_an_unreachable_tolerance_is_refused_with_the_smallest_that_works(cls, tolerance, why):
    with pytest.raises(SphereError, match=why) as refusal:
        cls(tolerance=tolerance)
    smallest = float(str(refusal.value).split()[-1])
    if tolerance < 0 and cls in (UVSphere, Icosphere):
        sphere = cls(tolerance=smallest)
        assert sphere.departure_at(sphere.level) < smallest
        assert sphere.face_count() > 28_000_000
    assert 1.5e-7 < smallest < 6e-7
