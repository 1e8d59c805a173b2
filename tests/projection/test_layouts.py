import itertools

import numpy as np
import pytest
from checks import (
    check_edges,
    check_facing,
    check_lat_lon,
    check_seams,
    corner_points,
    following,
    lat_lon,
    per_corner,
    per_face,
    unit,
    uv_areas,
)

from spheres_addon import CubeSphere, Icosphere, Octasphere, SphereError, UVSphere, build


@pytest.mark.parametrize("n", [1, 2, 3, 8])
@pytest.mark.parametrize("layout", ["CUBE_STRIP", "CUBE_CROSS"])
def test_cube_maps_follow_opengl_s_table(layout, n):
    surface = build(CubeSphere(resolution=n, uv_layout=layout))
    points = corner_points(surface)[:, [0, 2, 1]] * [1, 1, -1]
    middles = per_corner(surface, per_face(surface, points))
    axis = np.abs(middles).argmax(axis=1)
    face = 2 * axis + (middles[np.arange(len(axis)), axis] < 0)
    x, y, z = points.T / np.abs(points).max(axis=1)
    s, t = (np.choose(face, row) / 2 + 0.5 for row in ([-z, z, x, x, x, -x], [-y, -y, z, -z, -y, -y]))
    expected = (face + s) / 6, 1 - t
    if layout == "CUBE_CROSS":
        expected = (
            (np.choose(face, [2, 0, 1, 1, 1, 3]) + s) / 4,
            (np.choose(face, [1, 1, 2, 0, 1, 1]) + 1 - t) / 3,
        )
    assert np.allclose(surface.uvs.T, expected, atol=1e-6)
    assert (uv_areas(surface) > 0).all()


@pytest.mark.parametrize("n", [1, 2, 5, 16])
def test_the_atlas_is_six_even_grids_that_fill_nine_tenths(n):
    surface = build(CubeSphere(resolution=n, uv_layout="CUBE_ATLAS"))
    areas = uv_areas(surface)
    assert areas.sum() >= 0.9
    assert np.allclose(areas, areas[0], rtol=1e-4)
    assert len(np.unique(surface.uvs, axis=0)) == 6 * (n + 1) ** 2


@pytest.mark.parametrize("n", [1, 2, 3, 8])
def test_the_octahedral_map_decodes_to_each_corner_s_direction(n):
    surface = build(Octasphere(resolution=n, uv_layout="OCTAHEDRAL"))
    x, y = surface.uvs.T * 2.0 - 1
    z = 1 - np.abs(x) - np.abs(y)
    x, y = (each - np.copysign(np.maximum(-z, 0), each) for each in (x, y))
    assert np.allclose(unit(np.stack([x, y, z], axis=1)), corner_points(surface), atol=1e-6)
    assert (uv_areas(surface) > 0).all()
    assert uv_areas(surface).sum() == pytest.approx(1)


def test_mercator_is_the_web_s_and_stops_at_its_edge():
    plain, surface = (
        build(Icosphere(resolution=20, uv_layout=each, tangents=True)) for each in ("EQUIRECT", "MERCATOR")
    )
    latitude = np.radians(np.clip(lat_lon(corner_points(surface))[0], -85.0511287798, 85.0511287798))
    assert np.allclose(surface.uvs[:, 1], 0.5 + np.arcsinh(np.tan(latitude)) / 2 / np.pi, atol=2e-6)
    assert (surface.uvs[:, 0] == plain.uvs[:, 0]).all()
    assert (surface.tangents == plain.tangents).all()


@pytest.mark.parametrize("layout", ["CUBE_STRIP", "CUBE_CROSS", "CUBE_ATLAS"])
@pytest.mark.parametrize("inside", [False, True])
def test_tangents_follow_growing_u_in_a_chart(layout, inside):
    surface = build(
        CubeSphere(resolution=32, spacing="LINEAR", uv_layout=layout, tangents=True, inside=inside)
    )
    onward, points = following(surface), corner_points(surface)
    du, dv = (surface.uvs[onward] - surface.uvs).T
    rightward = (du > 0) & (np.abs(dv) < 1e-6)
    rightward &= np.diff(np.sort(np.abs(points)))[:, 1] > 0  # where the cross's faces join, u turns a corner
    assert np.sum(unit(points[onward] - points) * surface.tangents, axis=1)[rightward].min() > 0.995


LATITUDES = (-90, 90), (0, 90), (-90, -20), (-30, 45)
LONGITUDES = (-180, 180), (-90, 90), (150, -120), (0, 360), (100, 180), (-180, -170), (10, 350)


@pytest.mark.parametrize(("segments", "rings"), [(3, 2), (8, 3), (17, 6)])
def test_parts_of_a_sphere_keep_their_place_or_fill_the_image(segments, rings):
    for (south, north), (west, east), seam in itertools.product(LATITUDES, LONGITUDES, ["WRAP", "CUT"]):
        part = {"lat_min": south, "lat_max": north, "lon_min": west, "lon_max": east, "seam": seam}
        span = (east - west) % 360 or 360
        world, fitted = (
            build(UVSphere(segments=segments, rings=rings, uv_fit=fit, **part)) for fit in ("WORLD", "RANGE")
        )
        for surface in world, fitted:
            check_edges(surface)
            check_facing(surface)
            check_seams(surface)
        check_lat_lon(world, unit(corner_points(world)), cut=seam == "CUT")
        assert fitted.face_count == segments * rings
        assert (uv_areas(fitted) > 0).all()
        latitude, longitude = lat_lon(corner_points(fitted))
        u, v = fitted.uvs.T
        assert np.allclose(v, (latitude - south) / (north - south), atol=1e-6)
        assert np.allclose(((west + u * span - longitude + 180) % 360)[np.abs(latitude) < 90], 180, atol=1e-3)
        assert np.allclose([u.min(), u.max()], [0, 1], atol=1e-5)


@pytest.mark.parametrize(
    "part", [{"lat_min": 20, "lat_max": -20}, {"lat_max": 91}, {"lon_min": 5, "lon_max": 5}, {"lon_max": 270}]
)
def test_an_empty_or_overfull_range_is_refused(part):
    with pytest.raises(SphereError, match=next(iter(part))):
        UVSphere(**part)
