"""Custom normals are stored relative to the faces, so that they follow edits and modifiers.

Blender's encoder takes a microsecond or more for each face. It stores two small integers at each corner,
which depend only on the faces round its vertex, and are zero where Blender's own normal is wanted. So it is
run on a patch with just the vertices that need it, and its result is copied into an array of zeros.
"""

from typing import Any

import bpy
import numpy as np
from bpy.types import Mesh

from ...mesh.arrays import Floats, Ints, distinct, dot, gather
from ...mesh.surface import Loops
from ...mesh.topology import find_edges
from . import attributes

LAYER = "custom_normal"

_ROUNDING = 2e-4  # radians: the encoding is no finer


def set_all(mesh: Mesh, domain: str, normals: Floats) -> None:
    setter = (
        mesh.normals_split_custom_set_from_vertices if domain == "POINT" else mesh.normals_split_custom_set
    )
    setter(normals.tolist())


def clear(mesh: Mesh) -> None:
    if LAYER in mesh.attributes:
        mesh.attributes.remove(mesh.attributes[LAYER])
    elif mesh.has_custom_normals:  # before 4.5, only an operator removes them
        context: Any = bpy.context
        with context.temp_override(mesh=mesh):
            bpy.ops.mesh.customdata_custom_splitnormals_clear()


def differing(mesh: Mesh, normals: Floats) -> Ints:
    """Return the vertices at which Blender's own normal is not the wanted one."""
    errors = attributes.read_normals(mesh.vertex_normals) - normals
    return np.flatnonzero(dot(errors, errors) > _ROUNDING**2)


def set_at(mesh: Mesh, normals: Floats, verts: Ints, face_starts: Ints, corner_verts: Ints) -> None:
    """Give these vertices of a smooth mesh their `normals`."""
    if 4 * len(verts) > len(normals):
        set_all(mesh, "POINT", normals)
        return
    wanted = np.zeros(len(normals), bool)
    wanted[verts] = True
    chosen = np.flatnonzero(gather(wanted, corner_verts))
    codes = np.zeros((len(corner_verts), 2), np.int16)
    if len(chosen):
        loops = Loops(
            face_starts, distinct(np.searchsorted(face_starts, chosen.astype(np.int32), "right") - 1)
        )
        used, patch_verts = np.unique(corner_verts[loops.corners], return_inverse=True)
        patch = _encoded(attributes.read(mesh, "position")[used], patch_verts, loops, normals[used])
        codes[chosen] = patch[wanted[used][patch_verts]]
    attributes.write(mesh, LAYER, "INT16_2D", "CORNER", codes)


def _encoded(positions: Floats, corner_verts: Ints, loops: Loops, normals: Floats) -> Ints:
    edges, corner_edges = find_edges(corner_verts, corner_verts[loops.following])
    patch = bpy.data.meshes.new("~patch")  # a name that sorts last is the quickest to add
    try:
        patch.vertices.add(len(positions))
        attributes.write(patch, "position", "FLOAT_VECTOR", "POINT", positions)
        attributes.write_topology(patch, [edges, corner_verts, corner_edges], loops.firsts)
        set_all(patch, "POINT", normals)
        return attributes.read(patch, LAYER)
    finally:
        bpy.data.meshes.remove(patch, do_unlink=False)
