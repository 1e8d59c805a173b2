import bpy
import numpy as np
import pytest
from cases import WHOLE, by_name, mixtures
from checks import check_sphere, corner_points, unit
from in_blender import add, add_sphere, arrays, assert_same
from scipy.spatial import KDTree

from spheres_addon import Icosphere, build
from spheres_addon.blender.mesh import writers

pytestmark = [pytest.mark.every_version, pytest.mark.usefixtures("scene")]


@pytest.mark.parametrize("cls", WHOLE, ids=by_name)
def test_bmesh_and_bulk_give_the_same_valid_mesh(cls, monkeypatch):
    for sphere in mixtures(cls, 30, seed=2):
        meshes = []
        for threshold in 0, 10**9:
            monkeypatch.setattr(writers, "BULK_ABOVE", threshold)
            meshes.append(add_sphere(sphere).data)
            assert not meshes[-1].validate(verbose=True), sphere
        assert_same(*meshes)
        written = arrays(meshes[0])
        check_sphere(written, sphere)
        assert (written.positions == build(sphere).positions).all()
        assert written.smooth.all() == (sphere.normals != "FLAT")
        for mesh in meshes if sphere.uv_layout != "NONE" else []:
            assert [(layer.name, layer.active, layer.active_render) for layer in mesh.uv_layers] == [
                ("UVMap", True, True)
            ]


@pytest.mark.parametrize(("segments", "rings"), [(4, 3), (32, 16), (12, 7), (64, 48)])
def test_the_uv_sphere_is_blender_s_own(segments, rings):
    bpy.ops.mesh.primitive_uv_sphere_add(segments=segments, ring_count=rings, radius=2)
    theirs = arrays(bpy.context.object.data)
    ours = arrays(add("uv_sphere", segments=segments, rings=rings, radius=2).data)
    one, other = (np.hstack([corner_points(each), each.uvs]) for each in (ours, theirs))
    assert one.shape == other.shape
    assert max(KDTree(one).query(other)[0].max(), KDTree(other).query(one)[0].max()) < 2e-5


@pytest.mark.parametrize(
    "settings",
    [
        {"normals": "EXACT"},
        {"split_seams": True},
        {"seam": "CUT", "map_center": 20},
        {"resolution": 5},
        {"split_seams": True, "inside": True, "resolution": 30},
    ],
)
def test_no_split_cut_or_fan_shows_in_the_shading(settings):
    mesh = arrays(add("cube_sphere", **settings).data)
    facing = -1 if settings.get("inside") else 1
    assert np.abs(mesh.normals - facing * unit(corner_points(mesh))).max() < 2e-3


def test_a_plain_sphere_keeps_blender_s_own_normals():
    assert not add("icosphere").data.has_custom_normals


def test_a_split_smooth_solid_shades_as_the_welded_one():
    welded, split = (
        arrays(add("polar_solid", normals="SMOOTH", split_seams=on).data) for on in (False, True)
    )
    assert np.abs(welded.normals - split.normals).max() < 5e-3


def test_a_mesh_with_arrays_of_several_megabytes_arrives_whole():
    mesh, surface = add("icosphere", resolution=135).data, build(Icosphere(resolution=135))
    assert surface.corner_verts.nbytes > 1 << 22  # from which size huge pages are asked for
    for name, member, wanted in (
        (".corner_vert", "value", surface.corner_verts),
        ("UVMap", "vector", surface.uvs),
    ):
        mesh.attributes[name].data.foreach_get(member, found := np.empty(wanted.size, wanted.dtype))
        np.testing.assert_array_equal(found, wanted.ravel())
