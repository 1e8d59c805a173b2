"""This module copies whole arrays into and out of a mesh's attributes."""

from typing import Any, cast

import bpy
import numpy as np
from bpy.types import Mesh, Object

from ...mesh.arrays import Array, Floats, Ints
from ...mesh.surface import Attribute, Surface, empty_surface, hinted
from ..versions import SEAM_ATTRIBUTE
from .huge_pages import advise_huge_pages

# foreach_get and foreach_set are a plain copy only with Blender's own type: (member, type, width).
_LAYOUTS: dict[str, tuple[str, type, int]] = {
    "BOOLEAN": ("value", np.bool_, 1),
    "INT": ("value", np.int32, 1),
    "FLOAT": ("value", np.float32, 1),
    "INT16_2D": ("value", np.int16, 2),
    "INT32_2D": ("value", np.int32, 2),
    "FLOAT2": ("vector", np.float32, 2),
    "FLOAT_VECTOR": ("vector", np.float32, 3),
    "FLOAT_COLOR": ("color", np.float32, 4),
}


def mesh_of(obj: Object) -> Mesh:
    return cast(Mesh, obj.data)


def layer_of(attribute: Attribute) -> str:
    return SEAM_ATTRIBUTE if attribute.name == "seams" else attribute.layer


def write(mesh: Mesh, name: str, data_type: str, domain: str, values: Array) -> None:
    layers: Any = mesh.attributes
    attribute = layers.get(name) or layers.new(name, data_type, domain)
    member, dtype, _ = _LAYOUTS[data_type]
    flat: Array = np.ascontiguousarray(values, dtype).ravel()
    advise_huge_pages(attribute.data, flat.nbytes)
    attribute.data.foreach_set(member, flat)


def is_readable(attribute: bpy.types.Attribute | None) -> bool:
    return attribute is not None and attribute.data_type in _LAYOUTS


def read(mesh: Mesh, name: str) -> Array:
    attribute: Any = mesh.attributes[name]
    member, dtype, width = _LAYOUTS[attribute.data_type]
    values: Array = np.empty(len(attribute.data) * width, dtype)
    attribute.data.foreach_get(member, values)
    return values.reshape(-1, width) if width > 1 else values


def read_normals(normals: bpy.types.bpy_prop_collection) -> Floats:
    """Read one of a mesh's `vertex_normals`, `polygon_normals` and `corner_normals`."""
    values = np.empty(3 * len(normals), np.float32)
    normals.foreach_get("vector", values)
    return values.reshape(-1, 3)


def read_surface(mesh: Mesh) -> Surface:
    """Return the positions and topology of a mesh that has faces."""
    starts = np.full(len(mesh.polygons) + 1, len(mesh.loops), np.int32)
    mesh.polygons.foreach_get("loop_start", starts[:-1].view(np.uint32))
    positions, verts = read(mesh, "position"), read(mesh, ".corner_vert")
    return Surface(positions, verts, starts, read(mesh, ".edge_verts"), read(mesh, ".corner_edge"))


def read_triangulable(mesh: Mesh) -> Surface:
    """Return the positions and topology with Blender's own triangles, since its faces may be concave."""
    if not mesh.polygons:
        return empty_surface()
    mesh.loop_triangles.foreach_get("loops", corners := np.empty(3 * len(mesh.loop_triangles), np.int32))
    return hinted(read_surface(mesh), triangle_corners=corners)


def has_tangents(mesh: Mesh) -> bool:
    found: bpy.types.Attribute = mesh.attributes.get("tangent")
    return found is not None and (found.domain, found.data_type) == ("CORNER", "FLOAT_VECTOR")


def write_topology(mesh: Mesh, indices: list[Ints], first_corners: Ints) -> None:
    """Write the edges, corner vertices and corner edges from `indices`, which is emptied to free them."""
    mesh.edges.add(len(indices[0]))
    write(mesh, ".edge_verts", "INT32_2D", "EDGE", indices.pop(0))
    mesh.loops.add(len(indices[0]))
    for name in ".corner_vert", ".corner_edge":
        write(mesh, name, "INT", "CORNER", indices.pop(0))
    mesh.polygons.add(len(first_corners))
    mesh.polygons.foreach_set("loop_start", first_corners.view(np.uint32))
