"""Helpers for tests that use Blender."""

import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import bpy
import numpy as np

ROOT = Path(__file__).resolve().parents[1]


def column(items, name, width=1, dtype=np.float32):
    values = np.empty(len(items) * width, dtype)
    items.foreach_get(name, values)
    return values.reshape(-1, width) if width > 1 else values


def arrays(mesh):
    """A mesh as the checks take it, read through Blender's ordinary properties."""
    tangents, tiles = mesh.attributes.get("tangent"), mesh.attributes.get("tile_id")
    return SimpleNamespace(
        positions=column(mesh.vertices, "co", 3),
        corner_verts=column(mesh.loops, "vertex_index", dtype=np.int32),
        corner_edges=column(mesh.loops, "edge_index", dtype=np.int32),
        face_starts=np.append(column(mesh.polygons, "loop_start", dtype=np.int32), np.int32(len(mesh.loops))),
        edges=column(mesh.edges, "vertices", 2, np.int32),
        seams=column(mesh.edges, "use_seam", dtype=bool),
        smooth=column(mesh.polygons, "use_smooth", dtype=bool),
        selected=column(mesh.vertices, "select", dtype=bool),
        uvs=column((mesh.uv_layers.active or mesh.uv_layers[0]).data, "uv", 2) if mesh.uv_layers else None,
        normals=column(mesh.corner_normals, "vector", 3),
        tangents=tangents and column(tangents.data, "vector", 3),
        tile_ids=tiles and column(tiles.data, "value", dtype=np.int32),
    )


def assert_same(one, other):
    for name, values in vars(arrays(one)).items():
        np.testing.assert_array_equal(values, getattr(arrays(other), name), err_msg=name)


def add(type_name, **settings):
    assert getattr(bpy.ops.spheres, f"add_{type_name}")(**settings) == {"FINISHED"}
    return bpy.context.object


def add_sphere(sphere):
    values = sphere.values()
    for name, setting in sphere.settings().items():
        if setting.record:
            values[name] = [{"name": "", **each.values()} for each in values[name]]
    return add(sphere.type_name, **values)


def census():
    kinds = "objects", "meshes", "materials", "images", "volumes", "node_groups", "cameras", "collections"
    # In the background, Solid view's picture goes at each change and comes back at the next save.
    return {
        kind: sorted(
            block.name
            for block in getattr(bpy.data, kind)
            if not (block.name.startswith("Solid View") and block.users)
        )
        for kind in kinds
    }


def run_script(script, *arguments, **options):
    """Runs a script in a new process of the Blender under test."""
    if bpy.app.binary_path:
        start = [bpy.app.binary_path, "--background", "--factory-startup", "--python", script, "--"]
    else:
        start = [sys.executable, script]
    return subprocess.run(
        [*start, *map(str, arguments)], capture_output=True, text=True, timeout=120, **options
    )


def mesh_objects(root):
    """By key: a planet's chunks, or the sphere itself."""
    return (
        {"": root}
        if root.type == "MESH"
        else {each.spheres.chunk: each for each in root.children if each.spheres.chunk}
    )


def in_edit_mode(operator):
    def edit(obj):
        bpy.ops.object.mode_set(mode="EDIT")
        operator()
        bpy.ops.object.mode_set(mode="OBJECT")

    return edit


def duplicate(*objects, linked=False):
    bpy.ops.object.select_all(action="DESELECT")
    for each in objects:
        each.select_set(True)
    bpy.context.view_layer.objects.active = objects[0]
    bpy.ops.object.duplicate(linked=linked)
    return bpy.context.object


def evaluated_mesh(obj):
    return arrays(obj.evaluated_get(bpy.context.evaluated_depsgraph_get()).data)


def run_example(name, *arguments):
    """Runs one of the examples, which take their arguments after `--` wherever they run."""
    return run_script(ROOT / "examples" / name, *([] if bpy.app.binary_path else ["--"]), *arguments)
