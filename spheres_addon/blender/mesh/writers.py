"""This module writes a surface into an empty Blender mesh: through bmesh when small, in bulk when dense."""

from itertools import pairwise
from typing import Any

import bmesh
from bpy.types import Mesh

from ...mesh.arrays import Array
from ...mesh.surface import Attribute, Surface, attributes_of
from ...mesh.topology import border_vertices
from ..versions import HAS_NORMAL_ATTRIBUTE
from . import attributes, normals

BULK_ABOVE = 2048  # faces
UV_LAYER = "UVMap"


class MeshWriter:
    """A writer writes once, and releases each array as soon as Blender has it.

    That halves the peak memory, if the caller has dropped the surface.
    """

    def __init__(self, surface: Surface) -> None:
        self._layers = {
            each.name or f"extra {each.layer}": (each, values)
            for each, values in attributes_of(surface).items()
        }
        self._indices = [surface.edges, surface.corner_verts, surface.corner_edges]
        self._border = border_vertices(surface) if surface.hints.normals_at_borders else None
        self._face_starts = surface.face_starts
        self._corner_verts = None if surface.normals is None else surface.corner_verts

    def write(self, mesh: Mesh, *, in_bulk: bool = False) -> None:
        """`in_bulk` also takes what bmesh refuses, such as a face that a user has doubled."""
        if in_bulk or len(self._face_starts) - 1 > BULK_ABOVE:
            self._in_bulk(mesh)
        else:
            self._with_bmesh(mesh)
        for name in [name for name, (each, _) in self._layers.items() if each.vector != "NORMAL"]:
            write_layer(mesh, *self._layers.pop(name))
        mesh.update()
        for attribute, vectors in self._layers.values():  # last, as they are relative to all the rest
            if attribute.domain == "POINT" and HAS_NORMAL_ATTRIBUTE:
                verts = normals.differing(mesh, vectors) if self._border is None else self._border
                normals.set_at(mesh, vectors, verts, self._face_starts, self._corner_verts)
            else:
                normals.set_all(mesh, attribute.domain, vectors)

    def _with_bmesh(self, mesh: Mesh) -> None:
        bm = bmesh.new()
        try:
            uv_layer = bm.loops.layers.uv.new(UV_LAYER) if "uvs" in self._layers else None
            verts = list(map(bm.verts.new, self._layers.pop("positions")[1].tolist()))
            for a, b in self._indices[0].tolist():
                bm.edges.new((verts[a], verts[b]))
            corners = [verts[index] for index in self._indices[1].tolist()]
            faces = [bm.faces.new(corners[start:end]) for start, end in pairwise(self._face_starts.tolist())]
            for face in faces:
                face.smooth = face.select = True
            if uv_layer is not None:
                loops: list[Any] = [loop for face in faces for loop in face.loops]
                for loop, uv in zip(loops, self._layers.pop("uvs")[1].tolist(), strict=True):
                    loop[uv_layer].uv = uv
            bm.to_mesh(mesh)
        finally:
            bm.free()

    def _in_bulk(self, mesh: Mesh) -> None:
        mesh.vertices.add(len(self._layers["positions"][1]))
        write_layer(mesh, *self._layers.pop("positions"))
        attributes.write_topology(mesh, self._indices, self._face_starts[:-1])


def write_layer(mesh: Mesh, attribute: Attribute, values: Array) -> None:
    if not attribute.optional or values.any():
        attributes.write(mesh, attributes.layer_of(attribute), attribute.data_type, attribute.domain, values)
    if attribute.data_type == "FLOAT_COLOR" and not mesh.color_attributes.active_color_name:
        mesh.color_attributes.active_color_name = mesh.color_attributes.default_color_name = attribute.layer
    if attribute.layer == UV_LAYER and len(mesh.uv_layers) == 1:
        mesh.uv_layers.active = mesh.uv_layers[0]
        mesh.uv_layers[0].active_render = True
