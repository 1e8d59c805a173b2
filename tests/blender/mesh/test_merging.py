import bpy
import numpy as np
import pytest
from checks import check_facing, corner_points, unit, volume
from in_blender import add, arrays, census

from spheres_addon import CubeSphere, Icosphere, SphereError, add_to_bmesh, build

import bmesh  # isort: skip
from mathutils import Matrix  # isort: skip

pytestmark = [pytest.mark.every_version, pytest.mark.usefixtures("scene")]


def as_arrays(bm):
    bm.to_mesh(mesh := bpy.data.meshes.new("result"))
    assert not mesh.validate()
    return arrays(mesh)


@pytest.mark.parametrize("resolution", [2, 40])
def test_a_sphere_joins_a_caller_s_bmesh_under_a_matrix(resolution):
    bm = bmesh.new()
    bm.loops.layers.uv.new("Mine")
    held = bmesh.ops.create_cube(bm, size=1, calc_uvs=True)["verts"][0]
    cube, before = as_arrays(bm), census()
    matrix = Matrix.Translation((5, 0, 0)) @ Matrix.Rotation(1, 4, "X") @ Matrix.Scale(2, 4)
    add_to_bmesh(bm, sphere := CubeSphere(resolution=resolution), matrix)
    assert census() == before
    assert held.is_valid
    assert bm.loops.layers.uv.keys() == ["Mine"]
    both, alone = as_arrays(bm), build(sphere)
    assert np.allclose(
        both.positions[8:], alone.positions @ np.array(matrix)[:3, :3].T + (5, 0, 0), atol=1e-6
    )
    assert (both.uvs == np.vstack([cube.uvs, alone.uvs])).all()


def test_a_mirroring_matrix_keeps_faces_and_normals_outward():
    add_to_bmesh(bm := bmesh.new(), Icosphere(normals="EXACT", tangents=True), Matrix.Diagonal((-2, 1, 1, 1)))
    mesh = as_arrays(bm)
    check_facing(mesh)
    assert volume(mesh) > 0
    assert np.abs(mesh.normals - unit(corner_points(mesh) / (4, 1, 1))).max() < 2e-3
    assert np.abs(np.sum(mesh.normals * mesh.tangents, axis=1)).max() < 2e-3


def test_a_flat_matrix_is_refused():
    with pytest.raises(SphereError, match="matrix"):
        add_to_bmesh(bmesh.new(), Icosphere(), Matrix.Scale(0, 4))


@pytest.mark.parametrize("new_normals", ["SMOOTH", "EXACT", "FLAT"])
@pytest.mark.parametrize("old_normals", ["SMOOTH", "EXACT", "FLAT"])
def test_edit_mode_keeps_what_was_there(scene, old_normals, new_normals):
    alone = arrays(add("icosphere", normals=new_normals).data)
    host = add("cube_sphere", resolution=4, normals=old_normals, location=(1, 0, 0), rotation=(0, 0, 1))
    host.scale = 2, 2, 2
    host.data.uv_layers[0].name = "Painted"
    old, before = arrays(host.data), census()
    bpy.ops.object.mode_set(mode="EDIT")
    scene.cursor.location = 0, 0, 7
    add("icosphere", normals=new_normals)
    assert bpy.context.mode == "EDIT_MESH"
    assert census() == before
    bpy.ops.object.mode_set(mode="OBJECT")

    both, verts, corners = arrays(host.data), len(old.positions), len(old.uvs)
    assert host.data.uv_layers.keys() == ["Painted"]
    assert not host.data.validate()
    assert (both.uvs == np.vstack([old.uvs, alone.uvs])).all()
    assert not both.selected[:verts].any()
    assert both.selected[verts:].all()
    world = np.array(host.matrix_world)
    assert np.allclose(
        both.positions[verts:] @ world[:3, :3].T + world[:3, 3],
        alone.positions + np.array([0, 0, 7]),
        atol=1e-5,
    )
    assert np.abs(both.normals[:corners] - old.normals).max() < 2e-3
    assert np.abs(unit(both.normals[corners:] @ world[:3, :3].T) - alone.normals).max() < 2e-3


def test_edit_mode_puts_the_sphere_in_every_shape_key():
    bpy.ops.mesh.primitive_cube_add()
    host = bpy.context.object
    host.shape_key_add(), host.shape_key_add()
    bpy.ops.object.mode_set(mode="EDIT")
    add("octasphere", radius=3)
    bpy.ops.object.mode_set(mode="OBJECT")
    assert [round(key.data[-1].co.length, 4) for key in host.data.shape_keys.key_blocks] == [3, 3]
