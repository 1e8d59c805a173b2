import itertools

import numpy as np
import pytest
from cases import WHOLE, by_name, mixtures, shapes
from checks import check_sphere, corner_points, face_vectors, following, per_corner, unit, uv_areas

from spheres_addon import CubeSphere, Icosphere, Octasphere, PolarSolid, UVSphere, build
from spheres_addon.projection.frame import MapFrame
from spheres_addon.projection.lat_lon import lat_lon_layout
from spheres_addon.shapes.uv_sphere import uv_sphere


@pytest.mark.parametrize("cls", WHOLE, ids=by_name)
def test_the_map_is_right_at_every_resolution(cls):
    for settings, seam, triangulate in itertools.product(shapes(cls), ["WRAP", "CUT"], [False, True]):
        sphere = cls(uv_layout="EQUIRECT", seam=seam, triangulate=triangulate, **settings)
        check_sphere(build(sphere), sphere)


@pytest.mark.parametrize("cls", WHOLE, ids=by_name)
def test_settings_work_in_any_combination(cls):
    for sphere in mixtures(cls, 120):
        check_sphere(build(sphere), sphere)


@pytest.mark.parametrize("cls", [UVSphere, Icosphere, CubeSphere], ids=by_name)
def test_a_mesh_of_many_blocks_is_right(cls):
    sizes = {"segments": 301, "rings": 150, "resolution": 67}
    sphere = cls(
        **{name: sizes[name] for name in cls.density[:2] if name in sizes}, seam="CUT", map_center=33
    )
    check_sphere(build(sphere), sphere)


@pytest.mark.parametrize("r", [1, 2, 3, 8])
def test_split_counts(r):
    game = build(UVSphere(segments=4 * r, rings=2 * r, triangulate=True, split_seams=True))
    assert (game.face_count, len(game.positions)) == (8 * r * (2 * r - 1), (4 * r + 1) * (2 * r + 1) - 2)
    octa = build(Octasphere(resolution=r, split_seams=True))
    assert len(octa.positions) == 4 * r * r + 2 * r + 7
    assert sorted(octa.uvs[octa.uvs[:, 1] == 1, 0]) == [1 / 8, 3 / 8, 5 / 8, 7 / 8]


def test_a_face_that_holds_a_pole_becomes_a_fan_and_an_edge_is_divided():
    cube = build(CubeSphere(resolution=3))
    assert (cube.face_count, len(cube.positions)) == (54 + 6, 56 + 2)
    ico = build(Icosphere(resolution=3, orientation="AXES"))
    assert (ico.face_count, len(ico.positions)) == (180 + 4, 92 + 2)


def test_the_map_centre_moves_the_uvs_and_never_the_shape():
    plain, turned = build(Icosphere()), build(Icosphere(map_center=77))
    assert (plain.positions == turned.positions).all()
    assert (plain.corner_verts == turned.corner_verts).all()


def test_a_vertex_near_the_seam_counts_as_on_it():
    assert build(UVSphere(seam="CUT", map_center=0.0004)).face_count == 512
    assert build(UVSphere(seam="CUT", map_center=0.1)).face_count == 512 + 16


@pytest.mark.parametrize("centre", [0, 0.01, 0.045])
def test_crowded_meridians_beside_a_pole_keep_their_own_u(centre):
    cap = lat_lon_layout(uv_sphere(4000, 4, (89.9, 90)), MapFrame(centre), cut=True)
    assert (uv_areas(cap) > 0).all()
    assert cap.uvs.max() <= 1


@pytest.mark.parametrize("centre", [0, 50])
def test_tangents_point_east_of_each_corner_s_u(centre):
    surface = build(Octasphere(tangents=True, map_center=centre))
    longitude = np.radians(centre + (surface.uvs[:, 0] - 0.5) * 360)
    east = np.stack([-np.sin(longitude), np.cos(longitude), 0 * longitude], axis=1)
    assert np.allclose(surface.tangents, east, atol=1e-5)


@pytest.mark.parametrize("inside", [False, True])
@pytest.mark.parametrize("cls", [UVSphere, PolarSolid], ids=by_name)
def test_tangents_follow_growing_u_on_an_ellipsoid(cls, inside):
    surface = build(cls(segments=256, tangents=True, inside=inside, axis_scale=(2, 0.7, 1)))
    onward, points = following(surface), corner_points(surface)
    eastward = (surface.uvs[onward, 0] > surface.uvs[:, 0]) & (surface.uvs[onward, 1] == surface.uvs[:, 1])
    assert np.sum(unit(points[onward] - points) * surface.tangents, axis=1)[eastward].min() > 0.995


@pytest.mark.parametrize("inside", [False, True])
def test_exact_normals_are_the_true_surface_s(inside):
    scale = np.array([2, 0.5, 1])
    ellipsoid = build(Icosphere(normals="EXACT", axis_scale=scale, inside=inside))
    gradient = unit(ellipsoid.positions / scale**2)
    assert np.allclose(ellipsoid.normals, -gradient if inside else gradient, atol=1e-6)
    solid = build(PolarSolid(normals="EXACT", axis_scale=scale, inside=inside))
    assert np.allclose(solid.corner_normals, per_corner(solid, unit(face_vectors(solid))), atol=1e-5)
