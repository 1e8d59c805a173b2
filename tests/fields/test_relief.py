import itertools

import numpy as np
import pytest
from cases import WHOLE, WITH_SHELLS, by_name, mixtures
from checks import check_closed, check_edges, check_seams, check_split, face_vectors, per_corner, unit, volume
from rendering import map_directions

import spheres_addon as spheres
from spheres_addon import CubeSphere, Icosphere, SphereError, SphereWarning, UVSphere, build
from spheres_addon.fields.ground import height_map

TILT = np.array([0.48, -0.6, 0.64])


def sampled(formula, rows=256, centre=0):
    north = np.radians(90 - (np.arange(rows) + 0.5) * 180 / rows)[:, None]
    east = np.radians(centre - 180 + (np.arange(2 * rows) + 0.5) * 180 / rows)
    return formula(
        np.stack(
            np.broadcast_arrays(np.cos(north) * np.cos(east), np.cos(north) * np.sin(east), np.sin(north)), -1
        )
    )


def hills(points):
    return 0.5 + 0.3 * points @ TILT + 0.2 * points[..., 0] * points[..., 1]


def radii(surface):
    return np.linalg.norm(surface.positions.astype(float), axis=1)


@pytest.mark.parametrize("centre", [0, 180, -33])
@pytest.mark.parametrize("cls", WHOLE, ids=by_name)
def test_every_vertex_is_where_the_formula_says(cls, centre):
    sizes = {"segments": 64, "rings": 32, "resolution": 16, "nside": 16, "count": 3000}
    settings = {name: sizes[name] for name in cls.density if name in sizes} | {
        "map_center": centre,
        "radius": 3,
    }
    plain = build(cls(**settings))
    raised = build(cls(relief=0.4, height_zero=0.5, height_span=2, **settings), sampled(hills, centre=centre))
    factors = 1 + 0.4 * (hills(unit(plain.positions)) - 0.5) / 2
    assert np.allclose(raised.positions, plain.positions * factors[:, None], atol=3e-5)


def test_pixels_are_cells_that_wrap_and_a_pole_is_its_row_s_mean():
    heights = np.array([[1, 2, 3, 10], [4, 4, 4, 0]])
    found = radii(build(UVSphere(segments=8, rings=8, relief=1), heights)) - 1
    north = np.array([5.5, 1, 1.5, 2, 2.5, 3, 6.5, 10])
    assert np.allclose(found[-2:], [3, 4], atol=1e-5)
    assert np.allclose(found[40:48], north, atol=1e-5)
    assert np.allclose(found[48:56], (north + 4) / 2, atol=1e-5)


@pytest.mark.parametrize("sphere", [Icosphere(resolution=8), UVSphere(), CubeSphere()], ids=by_name)
def test_a_fine_map_is_averaged_and_does_not_alias(sphere):
    noise = np.random.default_rng(1).random((512, 1024))
    stripes = sampled(lambda points: 0.5 + 0.5 * np.cos(64 * np.arcsin(points[..., 2])), 512)
    for heights in noise, stripes:
        assert np.abs((radii(build(sphere, heights)) - 1) / 0.05 - 0.5).max() < 0.04


@pytest.mark.parametrize("inside", [False, True])
@pytest.mark.parametrize("cls", [UVSphere, CubeSphere], ids=by_name)
def test_normals_and_tangents_follow_the_relief(cls, inside):
    size = {"segments": 128, "rings": 64} if cls is UVSphere else {"resolution": 33}
    sphere = cls(normals="EXACT", tangents=True, relief=0.5, inside=inside, axis_scale=(1, 2, 1), **size)
    surface = build(sphere, sampled(lambda points: points @ TILT))
    scale = np.array([1, -2 if inside else 2, 1])
    up = unit(surface.positions / scale)
    slope = 0.5 * (TILT - up * (up @ TILT)[:, None]) / (1 + 0.5 * up @ TILT)[:, None]
    assert np.allclose(surface.normals, unit((up - slope) / scale) * (-1 if inside else 1), atol=2e-3)
    assert np.abs(np.sum(surface.normals[surface.corner_verts] * surface.tangents, axis=1)).max() < 1e-5


def test_nan_counts_as_the_zero_height():
    with pytest.warns(SphereWarning, match="NaN in 4 pixels"):
        assert np.allclose(radii(build(Icosphere(height_zero=7), np.full((2, 2), np.nan))), 1)


@pytest.mark.parametrize(
    ("settings", "named"),
    [
        ({"relief": 1}, "centre: heights runs from -1 to 0.5"),
        ({"relief": -2}, "centre"),
        ({"relief": 0.1, "thickness": 0.1}, "inner wall"),
        ({"thickness": 1}, "less than the radius"),
        ({"thickness": -1}, "thickness"),
        ({"height_span": 0}, "height_span"),
    ],
)
def test_impossible_relief_is_refused(settings, named):
    with pytest.raises(SphereError, match=named):
        build(Icosphere(**settings), [[-1, 0.5]])


@pytest.mark.parametrize("cls", WITH_SHELLS, ids=by_name)
def test_a_shell_is_the_sphere_less_a_smaller_one(cls):
    for sphere in mixtures(cls, 25, seed=5):
        shell = build(cls(**sphere.values() | {"thickness": sphere.radius / 4}))
        check_edges(shell)
        check_closed(shell, euler=4)
        assert volume(shell) == pytest.approx(volume(build(sphere)) * (1 - 0.75**3), rel=1e-5)


@pytest.mark.parametrize(
    ("part", "euler", "share"),
    [
        ({"lat_min": 0}, 2, 0.5),
        ({"lat_min": -30, "lat_max": 30}, 0, 0.5),
        ({"lon_min": 135, "lon_max": -135}, 2, 0.25),
        ({"lat_max": -30, "lon_min": 0}, 2, 0.125),
    ],
)
def test_a_partial_shell_is_closed_by_flat_rims(part, euler, share):
    for triangulate, split in itertools.product([False, True], repeat=2):
        sphere = UVSphere(
            segments=64,
            rings=32,
            thickness=0.2,
            triangulate=triangulate,
            split_seams=split,
            normals="EXACT",
            tangents=True,
            **part,
        )
        shell = build(sphere)
        check_edges(shell)
        check_closed(shell, euler)
        (check_split if split else check_seams)(shell)
        assert shell.face_count == sphere.face_count()
        assert volume(shell) == pytest.approx(share * 4 / 3 * np.pi * (1 - 0.8**3), rel=0.01)
        facing = np.sum(shell.corner_normals * per_corner(shell, unit(face_vectors(shell))), axis=1)
        assert facing.min() > 0.99
        assert facing[per_corner(shell, shell.flat_faces)].min() > 0.99999
        assert np.abs(np.sum(shell.corner_normals * shell.tangents, axis=1)).max() < 1e-4


def test_conversions_agree_with_each_other_and_with_the_mesh():
    latitude, longitude = np.random.default_rng(2).uniform([-85, -180], [85, 360], (500, 2)).T
    shape, layout = {"axis_scale": (1, 2, 3), "inside": True}, {"map_center": 40, "uv_layout": "MERCATOR"}
    points = spheres.lat_lon_to_position(latitude, longitude, radius=6_371_000, **shape)
    uvs = spheres.lat_lon_to_uv(latitude, longitude, **layout)
    for back in spheres.position_to_lat_lon(points, **shape), spheres.uv_to_lat_lon(uvs, **layout):
        assert np.allclose(back, [latitude, (longitude + 180) % 360 - 180], atol=1e-11, rtol=0)
    mesh = build(Icosphere(**shape, map_center=40))
    assert np.allclose(
        spheres.uv_to_position(mesh.uvs, map_center=40, **shape), mesh.positions[mesh.corner_verts], atol=1e-5
    )
    assert spheres.lat_lon_to_position(0, 90).tolist() == [0, 1, 0]
    assert spheres.position_to_uv([0, 2, 0]).tolist() == [0.75, 0.5]
    with pytest.raises(SphereError, match="swapped"):
        spheres.lat_lon_to_position(-95.4, 29.7)


def test_a_huge_map_is_shrunk_with_the_same_result(monkeypatch):
    heights = np.sin(9 * map_directions(1500)).sum(axis=2) + np.random.default_rng(1).random((1500, 3000))
    whole = build(Icosphere(resolution=2), heights).positions
    monkeypatch.setattr(height_map, "_ENOUGH_ROWS", 900)
    assert 0 < np.abs(build(Icosphere(resolution=2), heights).positions - whole).max() < 2e-6
