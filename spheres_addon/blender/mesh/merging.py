"""This module adds a surface to a BMesh that already holds something: a caller's own, or Edit Mode's."""

from typing import Any

import bpy
import numpy as np
from bmesh.types import BMesh
from bpy.types import Mesh
from mathutils import Matrix

from ...errors import SphereError
from ...mesh.surface import Surface
from ...mesh.topology import transformed
from . import attributes
from .writers import UV_LAYER, MeshWriter


def merge_surface(bm: BMesh, surface: Surface, matrix: Matrix | None, material_index: int = 0) -> None:
    transform = np.eye(4) if matrix is None else np.array(matrix.to_4x4())
    if not np.isfinite(transform).all() or np.linalg.det(transform) == 0:
        raise SphereError("the matrix must be finite, and must not flatten the sphere")
    mesh = bpy.data.meshes.new("Sphere")
    try:
        MeshWriter(transformed(surface, transform)).write(mesh)
        _match_normal_attribute(mesh, bm)
        if mesh.uv_layers and bm.loops.layers.uv.active is not None:
            mesh.uv_layers[UV_LAYER].name = bm.loops.layers.uv.active.name
        if material_index:
            attributes.write(
                mesh, "material_index", "INT", "FACE", np.full(len(mesh.polygons), material_index)
            )
        bm.from_mesh(mesh)
    finally:
        bpy.data.meshes.remove(mesh)


def _match_normal_attribute(mesh: Mesh, bm: BMesh) -> None:
    """Store normals as plain vectors if the BMesh does, since new faces without any would get zeros."""
    domains: list[tuple[str, Any, str]] = [
        ("POINT", bm.verts, "vertex_normals"),
        ("FACE", bm.faces, "polygon_normals"),
        ("CORNER", bm.loops, "corner_normals"),
    ]
    for domain, elements, source in domains:
        if "custom_normal" in elements.layers.float_vector:
            restate_normals(mesh, domain, source)


def restate_normals(mesh: Mesh, domain: str, source: str) -> None:
    normals = attributes.read_normals(getattr(mesh, source))
    if "custom_normal" in mesh.attributes:
        mesh.attributes.remove(mesh.attributes["custom_normal"])
    attributes.write(mesh, "custom_normal", "FLOAT_VECTOR", domain, normals)
