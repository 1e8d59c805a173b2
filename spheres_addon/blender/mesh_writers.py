"""A surface into an empty Blender mesh: through bmesh when small, in bulk when dense."""

from itertools import pairwise
from typing import Any

import bmesh
import numpy as np
from bpy.types import Mesh

from ..geometry.arrays import Array
from ..geometry.surface import Surface
from . import attributes
from .versions import HAS_NORMAL_ATTRIBUTE, SEAM_ATTRIBUTE

BULK_ABOVE = 2048  # faces
UV_LAYER = "UVMap"


def write_mesh(mesh: Mesh, surface: Surface, *, normal_attribute: bool = HAS_NORMAL_ATTRIBUTE) -> None:
    """Uses the surface up: each large array is let go once Blender has it, which halves the peak memory."""
    (write_in_bulk if surface.face_count > BULK_ABOVE else write_with_bmesh)(mesh, surface)
    if surface.sharp_edges is not None:
        attributes.write(mesh, "sharp_edge", "BOOLEAN", "EDGE", surface.sharp_edges)
    if surface.tile_ids is not None:
        attributes.write(mesh, "tile_id", "INT", "FACE", _taken(surface, "tile_ids"))
    if surface.tangents is not None:
        attributes.write(mesh, "tangent", "FLOAT_VECTOR", "CORNER", _taken(surface, "tangents"))
    mesh.update()

    for domain, normals, set_relative in (
        ("POINT", surface.normals, mesh.normals_split_custom_set_from_vertices),
        ("CORNER", surface.corner_normals, mesh.normals_split_custom_set),
    ):
        if normals is not None and normal_attribute:
            attributes.write(mesh, "custom_normal", "FLOAT_VECTOR", domain, normals)
        elif normals is not None:
            set_relative(normals.tolist())


def _taken(surface: Surface, name: str) -> Array:
    values = getattr(surface, name)
    setattr(surface, name, None)
    return values


def write_with_bmesh(mesh: Mesh, surface: Surface) -> None:
    bm = bmesh.new()
    try:
        uv_layer = None if surface.uvs is None else bm.loops.layers.uv.new(UV_LAYER)
        verts = list(map(bm.verts.new, surface.positions.tolist()))
        edges = [bm.edges.new((verts[a], verts[b])) for a, b in surface.edges.tolist()]
        corners = [verts[index] for index in surface.corner_verts.tolist()]
        faces = [bm.faces.new(corners[start:end]) for start, end in pairwise(surface.face_starts.tolist())]
        flat = [False] * len(faces) if surface.flat_faces is None else surface.flat_faces.tolist()
        for face, is_flat in zip(faces, flat, strict=True):
            face.smooth, face.select = not is_flat, True
        if surface.uvs is not None and surface.seams is not None:
            loops: list[Any] = [loop for face in faces for loop in face.loops]
            for loop, uv in zip(loops, surface.uvs.tolist(), strict=True):
                loop[uv_layer].uv = uv
            for index in np.flatnonzero(surface.seams).tolist():
                edges[index].seam = True
        bm.to_mesh(mesh)
    finally:
        bm.free()


def write_in_bulk(mesh: Mesh, surface: Surface) -> None:
    mesh.vertices.add(len(surface.positions))
    attributes.write(mesh, "position", "FLOAT_VECTOR", "POINT", _taken(surface, "positions"))
    mesh.edges.add(len(surface.edges))
    attributes.write(mesh, ".edge_verts", "INT32_2D", "EDGE", _taken(surface, "edges"))
    mesh.loops.add(len(surface.corner_verts))
    attributes.write(mesh, ".corner_vert", "INT", "CORNER", _taken(surface, "corner_verts"))
    attributes.write(mesh, ".corner_edge", "INT", "CORNER", _taken(surface, "corner_edges"))
    mesh.polygons.add(surface.face_count)
    mesh.polygons.foreach_set("loop_start", surface.face_starts[:-1].view(np.uint32))
    if surface.flat_faces is not None:
        attributes.write(mesh, "sharp_face", "BOOLEAN", "FACE", surface.flat_faces)
    if surface.uvs is not None and surface.seams is not None:
        attributes.write(mesh, UV_LAYER, "FLOAT2", "CORNER", _taken(surface, "uvs"))
        mesh.uv_layers.active = mesh.uv_layers[UV_LAYER]
        mesh.uv_layers[UV_LAYER].active_render = True
        if surface.seams.any():
            attributes.write(mesh, SEAM_ATTRIBUTE, "BOOLEAN", "EDGE", surface.seams)
