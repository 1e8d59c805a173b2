"""`solid` closes a part of a sphere."""

from math import radians, sin

import checks
import numpy as np
import pytest

from spheres_addon import SphereError, UVSphere, build

PARTS = {
    "wedge": (-90, 90, 0, 60),
    "half": (-90, 90, -90, 90),
    "bitten": (-90, 90, -135, 135),
    "slice": (-20, 40, -180, 180),
    "cap": (30, 90, -180, 180),
    "eighth": (0, 90, 0, 90),
    "block": (-60, -10, 100, 170),
}


def part(name, **settings):
    ranges = dict(zip(("lat_min", "lat_max", "lon_min", "lon_max"), PARTS[name], strict=True))
    return UVSphere(solid=True, radius=2, segments=96, rings=48, **ranges, **settings)


@pytest.mark.parametrize("name", PARTS)
@pytest.mark.parametrize("options", [{}, {"triangulate": True, "tangents": True}, {"uv_layout": "NONE"}])
def test_a_solid_part_has_its_volume(name, options):
    south, north, west, east = map(radians, PARTS[name])
    surface = build(part(name, **options))
    checks.check_edges(surface)
    checks.check_closed(surface)
    expected = 8 * (east - west) / 2 * (sin(north) - sin(south) - (sin(north) ** 3 - sin(south) ** 3) / 3)
    assert checks.volume(surface) == pytest.approx(expected, rel=5e-3)
    assert np.linalg.norm(checks.face_vectors(surface), axis=1).min() > 0


@pytest.mark.parametrize("name", PARTS)
def test_a_solid_part_is_closed_with_relief(name):
    checks.check_closed(build(part(name, terrain="ROCK")))


def test_a_solid_takes_no_thickness():
    with pytest.raises(SphereError, match="thickness"):
        part("wedge", thickness=0.1)


def test_a_solid_may_take_its_density_from_a_tolerance():
    sphere = UVSphere(solid=True, tolerance=0.01, lat_min=0)
    assert build(sphere).face_count > build(UVSphere(tolerance=0.01, lat_min=0)).face_count
