"""The tools that work on anyone's mesh: the UV repair, sculpt maps and the overlay."""

import bpy
import numpy as np
import pytest
from checks import check_closed, check_lat_lon, check_seams, corner_points, unit
from in_blender import add, arrays, census, column
from PIL import Image
from rendering import direction

from spheres_addon.blender.ui.overlay import overlay_points

pytestmark = [pytest.mark.every_version, pytest.mark.usefixtures("scene")]


def asteroid(**settings):
    bpy.ops.mesh.primitive_ico_sphere_add(subdivisions=3, **settings)
    mesh = bpy.context.object.data
    points = column(mesh.vertices, "co", 3) @ np.linalg.qr(np.random.default_rng(3).normal(size=(3, 3)))[0]
    mesh.vertices.foreach_set("co", (points * (1 + 0.25 * np.sin(4 * points[:, :1]))).ravel())
    mesh.update()


MESHES = {
    "ico": lambda: bpy.ops.mesh.primitive_ico_sphere_add(subdivisions=3),
    "uv": lambda: bpy.ops.mesh.primitive_uv_sphere_add(segments=9, ring_count=5, calc_uvs=False),
    "cube": bpy.ops.mesh.primitive_cube_add,
    "cylinder": bpy.ops.mesh.primitive_cylinder_add,
    "pole on an edge": lambda: add("icosphere", resolution=3, orientation="AXES", uv_layout="NONE"),
    "asteroid": asteroid,
}


@pytest.mark.parametrize(("seam", "centre"), [("WRAP", 0), ("CUT", 0), ("CUT", 33.3)])
@pytest.mark.parametrize("name", MESHES)
def test_any_star_shaped_mesh_gets_a_clean_map(name, seam, centre):
    MESHES[name]()
    assert bpy.ops.spheres.fix_uvs(seam=seam, map_center=centre) == {"FINISHED"}
    assert not bpy.context.object.data.validate()
    mesh = arrays(bpy.context.object.data)
    check_closed(mesh)
    check_seams(mesh)
    check_lat_lon(mesh, unit(corner_points(mesh)), centre, seam == "CUT")


@pytest.mark.parametrize("mode", ["OBJECT", "EDIT"])
def test_the_repair_keeps_other_data(mode):
    asteroid()
    obj = bpy.context.object
    mesh, before = obj.data, arrays(obj.data)
    mesh.uv_layers.new(name="Light").data.foreach_set("uv", corner_points(before)[:, :2].ravel())
    obj.vertex_groups.new(name="All").add(range(len(mesh.vertices)), 0.5, "REPLACE")
    obj.shape_key_add()
    obj.shape_key_add().data.foreach_set("co", 2 * before.positions.ravel())
    mesh.materials.append(None), mesh.materials.append(None)
    mesh.polygons.foreach_set("material_index", [1] * len(mesh.polygons))
    bpy.ops.object.mode_set(mode=mode)
    bpy.ops.spheres.fix_uvs(seam="CUT")
    assert obj.mode == mode
    bpy.ops.object.mode_set(mode="OBJECT")

    after = arrays(mesh)
    assert len(after.positions) > len(before.positions)
    assert (after.positions[: len(before.positions)] == before.positions).all()
    assert np.allclose(column(mesh.uv_layers["Light"].data, "uv", 2), corner_points(after)[:, :2], atol=1e-4)
    assert np.allclose([vertex.groups[0].weight for vertex in mesh.vertices], 0.5)
    assert np.allclose(column(mesh.shape_keys.key_blocks[1].data, "co", 3), 2 * after.positions, atol=1e-4)
    assert {face.material_index for face in mesh.polygons} == {1}


def test_a_vertex_at_the_origin_is_refused(tmp_path):
    bpy.ops.mesh.primitive_ico_sphere_add()
    bpy.context.object.data.vertices[7].co = 0, 0, 0
    before = arrays(bpy.context.object.data)
    with pytest.raises(RuntimeError, match="vertex 7"):
        bpy.ops.spheres.fix_uvs()
    with pytest.raises(RuntimeError, match="vertex 7"):
        bpy.ops.spheres.export_sculpt_map(filepath=str(tmp_path / "map.png"))
    assert (arrays(bpy.context.object.data).uvs == before.uvs).all()
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(("name", "size"), [("map.png", 64), ("Mäp one.tga", 17)])
def test_a_sculpt_map_decodes_to_the_shape(name, size, tmp_path):
    axes = np.array([2, 1, 0.5])
    add("octasphere", resolution=64, axis_scale=axes, location=(5, 0, 0), rotation=(1, 0, 0))
    before = census()
    bpy.ops.spheres.export_sculpt_map(filepath=str(tmp_path / name), size=size)
    decoded = (np.asarray(Image.open(tmp_path / name))[::-1, :, :3] / 255 - 0.5) * 2 * axes
    rays = direction(
        np.append(np.arange(size - 1) * 180 / size - 90, 90)[:, None], np.arange(size) * 360 / size - 180
    )
    true = rays / np.linalg.norm(rays / axes, axis=-1, keepdims=True)
    assert (np.abs(decoded - true) <= 2 * axes / 255).all()
    assert census() == before


def test_a_sculpt_map_needs_a_whole_surface_and_a_lossless_file(tmp_path):
    add("uv_sphere", lat_min=0)
    for name, named in ("dome.png", "all round"), ("dome.jpg", ".png or .tga"):
        with pytest.raises(RuntimeError, match=named):
            bpy.ops.spheres.export_sculpt_map(filepath=str(tmp_path / name))
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("tangents", [False, True])
def test_the_overlay_s_lines_point_outward_and_east(scene, tangents):
    scene.spheres_overlay.vertices = scene.spheres_overlay.normals = scene.spheres_overlay.tangents = True
    mesh = add("uv_sphere", tangents=tangents).data
    assert np.allclose(overlay_points(mesh, "vertices"), arrays(mesh).positions, atol=0.01)
    starts, ends = overlay_points(mesh, "normals").reshape(-1, 2, 3).swapaxes(0, 1)
    assert len(starts) == len(mesh.vertices)
    assert np.allclose(unit(ends - starts), unit(starts), atol=0.02)
    starts, ends = overlay_points(mesh, "tangents").reshape(-1, 2, 3).swapaxes(0, 1)
    away = np.abs(starts[:, 2]) < 0.999
    assert np.allclose(unit(ends - starts)[away], unit(np.cross([0, 0, 1], starts[away])), atol=0.11)
