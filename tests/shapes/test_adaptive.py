"""The adaptive sphere is closed, and as fine as its viewpoints ask."""

from dataclasses import replace

import numpy as np
import pytest
import trimesh
from checks import lat_lon, unit

from spheres_addon import AdaptiveSphere, Icosphere, SphereError, Viewpoint, build, radius_at

EARTH = 6_371_000
HILLS = {"terrain": "MOUNTAINS", "relief": 0.004, "fine_relief": 1}


def eye_of(sphere, viewpoint):
    ground = radius_at(sphere, viewpoint.latitude, viewpoint.longitude)
    return viewpoint.axes()[2] * (ground + viewpoint.altitude)


def spans(surface, eye):
    """Return each edge's angle from the eye in degrees, and its middle as seen from there."""
    ends = surface.positions.astype(float)[surface.edges] - eye
    rays = unit(ends)
    return np.degrees(2 * np.arcsin(np.linalg.norm(rays[:, 0] - rays[:, 1], axis=1) / 2)), ends.mean(axis=1)


@pytest.mark.parametrize("resolution", [1, 2, 5, 32])
def test_without_viewpoints_it_is_at_least_as_dense_as_an_octasphere(resolution):
    sphere = AdaptiveSphere(resolution=resolution)
    assert 8 * resolution**2 <= build(sphere).face_count == sphere.face_count() < 16 * resolution**2


@pytest.mark.parametrize("place", [(90, 0), (-90, 33), (0, 180), (41, -180), (0, 0), (35.26, 45)])
@pytest.mark.parametrize("field", [360, 50])
def test_it_is_closed_and_manifold_with_whole_uvs(place, field):
    viewpoints = [(*place, 1e-4, 30, field), (10, 170, 0.01)]
    surface = build(AdaptiveSphere(viewpoints=viewpoints, edge_angle=9, resolution=2))
    mesh = trimesh.Trimesh(surface.positions, surface.corner_verts.reshape(-1, 3), process=False)
    assert mesh.is_watertight
    assert mesh.is_winding_consistent
    assert mesh.euler_number == 2
    assert mesh.volume > 3
    ends = np.sort(surface.edges[surface.corner_edges], axis=1)
    assert (ends == np.sort(mesh.edges, axis=1)).all()
    assert np.ptp(surface.uvs.reshape(-1, 3, 2)[..., 0], axis=1).max() < 0.3


@pytest.mark.parametrize("relief", [{}, HILLS])
def test_no_edge_above_the_horizon_spans_more_than_the_angle(relief):
    viewpoints = Viewpoint(20, 30, 0.5), Viewpoint(25, 31, 0.01), Viewpoint(35, 45, 2e-4)
    sphere = AdaptiveSphere(viewpoints=viewpoints, edge_angle=3, resolution=4, **relief)
    surface = build(sphere)
    for each in viewpoints:
        angles, middles = spans(surface, eye := eye_of(sphere, each))
        is_seen = np.linalg.norm(middles, axis=1) < np.sqrt(eye @ eye - (0.996 if relief else 1) ** 2)
        assert 2.4 < angles[is_seen].max() <= 3


def test_it_is_coarse_behind_the_horizon_and_outside_the_field():
    sphere = AdaptiveSphere(viewpoints=[(0, 0, 1e-3, 90, 60)], edge_angle=2, resolution=4)
    surface = build(sphere)
    angles, middles = spans(surface, np.array([1.001, 0, 0]))
    is_near, bearings = (
        np.linalg.norm(middles, axis=1) < 0.04,
        np.degrees(np.arctan2(middles[:, 2], middles[:, 1])),
    )
    assert angles[is_near & (abs(bearings) < 30)].max() <= 2
    assert surface.face_count < 0.4 * build(replace(sphere, viewpoints=[(0, 0, 1e-3)])).face_count
    assert np.count_nonzero(surface.positions[:, 0] < 0) < 0.01 * surface.face_count


def test_faces_grow_with_the_logarithm_of_the_nearness():
    def faces(altitudes):
        viewpoints = [(35, 20, each) for each in altitudes]
        return build(
            AdaptiveSphere(radius=EARTH, viewpoints=viewpoints, edge_angle=6, resolution=2)
        ).face_count

    far, middle, near = faces([20_000]), faces([200]), faces([2])
    assert near - middle == pytest.approx(middle - far, rel=0.3)
    assert faces(np.geomspace(2 * EARTH, 2, 250)) < 1.5 * near


@pytest.mark.parametrize("place", [(48.8566, 2.3522), (90, 0), (-12, 180)])
def test_the_focus_holds_a_millimetre_on_the_earth(place):
    sphere = AdaptiveSphere(radius=EARTH, viewpoints=[(*place, 2)], edge_angle=6, origin="FOCUS")
    points = build(sphere).positions.astype(float)
    near = points[np.linalg.norm(points, axis=1) < 100]
    assert len(near) > 1000
    assert np.abs(np.linalg.norm(near - (0, 0, -EARTH), axis=1) - EARTH).max() < 1e-3


def test_the_focus_has_north_along_y_and_the_true_relief():
    viewpoint = Viewpoint(30, 60, 2)
    sphere = AdaptiveSphere(radius=EARTH, viewpoints=[viewpoint], edge_angle=6, origin="FOCUS", **HILLS)
    points = build(sphere).positions.astype(float)
    near = points[np.linalg.norm(points, axis=1) < 100]
    on_globe = (near + np.array([0, 0, radius_at(sphere, 30, 60)])) @ viewpoint.axes()
    assert np.linalg.norm(on_globe, axis=1) == pytest.approx(
        radius_at(sphere, *lat_lon(on_globe)), abs=2e-3, rel=0
    )
    assert lat_lon(on_globe)[0][near[:, 1].argmax()] > 30.0008


@pytest.mark.parametrize("terrain", ["CONTINENTS", "PLATES", "CRATERS"])
def test_close_up_it_is_the_same_world_without_steps(terrain):
    settings = {"terrain": terrain, "ocean": 0.0, "relief": 0.002, "radius": EARTH, "erosion": 0.5}
    latitudes = np.linspace(-80, 80, 500)
    assert radius_at(AdaptiveSphere(**settings), latitudes, 7) == pytest.approx(
        radius_at(Icosphere(**settings), latitudes, 7), abs=2, rel=0
    )
    metre = radius_at(AdaptiveSphere(**settings), 20 + np.linspace(0, 2e-5, 200), 7)
    assert np.abs(np.diff(metre, 2)).max() < 2e-3


def test_fine_relief_is_as_steep_at_a_hundred_millionth_of_the_radius():
    sphere, latitudes = AdaptiveSphere(**HILLS), np.linspace(-60, 60, 2000)

    def bends(step):
        low, middle, high = (radius_at(sphere, latitudes + np.degrees(step) * each, 5) for each in (-1, 0, 1))
        return np.abs(low - 2 * middle + high).mean() / step

    assert bends(1e-8) == pytest.approx(bends(1e-5), rel=0.6)


def test_a_grid_is_read_at_its_own_fineness():
    grid = np.zeros((1000, 2000))
    grid[499, 1000] = 1
    sphere = AdaptiveSphere(viewpoints=[(0.09, 0.09, 0.002)], edge_angle=4, resolution=2, relief=0.001)
    assert np.linalg.norm(build(sphere, grid).positions, axis=1).max() == pytest.approx(1.001, abs=5e-5)


def test_bad_requests_name_the_viewpoint_or_the_angle_that_fits():
    with pytest.raises(SphereError, match="viewpoints, number 2: it is under the ground"):
        AdaptiveSphere(viewpoints=[(0, 0, 1), (0, 0, -1)])
    with pytest.raises(SphereError, match=r"edge_angle (\S+) would fit") as refusal:
        AdaptiveSphere(radius=EARTH, viewpoints=[(0, 0, 2)], edge_angle=0.05)
    fitting = float(str(refusal.value).split()[-3])
    assert 20e6 < AdaptiveSphere(radius=EARTH, viewpoints=[(0, 0, 2)], edge_angle=fitting).face_count() < 32e6
    with pytest.raises(SphereError, match="RIPPLE needs the centre"):
        AdaptiveSphere(origin="FOCUS", material="RIPPLE")


def test_thousands_of_viewpoints_are_refused_without_a_trial(monkeypatch):
    monkeypatch.setattr("spheres_addon.settings.types.adaptive._trial_faces", None)
    with pytest.raises(SphereError, match=r"edge_angle \S+ would fit"):
        AdaptiveSphere(radius=EARTH, viewpoints=[(0, each / 100, 10) for each in range(2500)])


@pytest.mark.parametrize(("degrees", "field"), [(1e-4, 360), (0.005, 70)])
def test_the_quick_count_of_many_viewpoints_refuses_nothing_that_fits(degrees, field, monkeypatch):
    path = [(each * degrees / 101, 20, 20, 50, field) for each in range(101)]
    true = AdaptiveSphere(radius=EARTH, viewpoints=path, edge_angle=8).fitted_shape(None).face_count
    sphere = AdaptiveSphere(radius=EARTH, viewpoints=path, edge_angle=8)
    monkeypatch.setattr("spheres_addon.settings.types.adaptive.FACE_LIMIT", 0)
    assert 0.3 * true < sphere.face_count() < 1.05 * true
