"""A surface into an empty Blender mesh: through bmesh when small, in bulk when dense."""

from itertools import pairwise
from typing import Any

import bmesh
import numpy as np
from bpy.types import Mesh

from ...mesh.arrays import Array
from ...mesh.surface import Attribute, Surface, attributes_of
from ..versions import HAS_NORMAL_ATTRIBUTE
from . import attributes

BULK_ABOVE = 2048  # faces
UV_LAYER = "UVMap"


class MeshWriter:
    """Writes once, and lets go of each array as soon as Blender has it.

    That halves the peak memory, if the caller has dropped the surface.
    """

    def __init__(self, surface: Surface) -> None:
        self._layers = {each.name: (each, values) for each, values in attributes_of(surface).items()}
        self._indices = {"edges": surface.edges, "verts": surface.corner_verts, "sides": surface.corner_edges}
        self._face_starts = surface.face_starts

    def write(self, mesh: Mesh, *, normal_attribute: bool = HAS_NORMAL_ATTRIBUTE) -> None:
        (self._in_bulk if len(self._face_starts) - 1 > BULK_ABOVE else self._with_bmesh)(mesh)
        for name in [name for name, (each, _) in self._layers.items() if each.vector != "NORMAL"]:
            write_layer(mesh, *self._layers.pop(name))
        mesh.update()
        for attribute, normals in self._layers.values():  # last, as they may be relative to all the rest
            if normal_attribute:
                write_layer(mesh, attribute, normals)
            elif attribute.domain == "POINT":
                mesh.normals_split_custom_set_from_vertices(normals.tolist())
            else:
                mesh.normals_split_custom_set(normals.tolist())

    def _with_bmesh(self, mesh: Mesh) -> None:
        bm = bmesh.new()
        try:
            uv_layer = bm.loops.layers.uv.new(UV_LAYER) if "uvs" in self._layers else None
            verts = list(map(bm.verts.new, self._layers.pop("positions")[1].tolist()))
            for a, b in self._indices["edges"].tolist():
                bm.edges.new((verts[a], verts[b]))
            corners = [verts[index] for index in self._indices["verts"].tolist()]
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
        mesh.edges.add(len(self._indices["edges"]))
        attributes.write(mesh, ".edge_verts", "INT32_2D", "EDGE", self._indices.pop("edges"))
        mesh.loops.add(len(self._indices["verts"]))
        attributes.write(mesh, ".corner_vert", "INT", "CORNER", self._indices.pop("verts"))
        attributes.write(mesh, ".corner_edge", "INT", "CORNER", self._indices.pop("sides"))
        mesh.polygons.add(len(self._face_starts) - 1)
        mesh.polygons.foreach_set("loop_start", self._face_starts[:-1].view(np.uint32))


def write_layer(mesh: Mesh, attribute: Attribute, values: Array) -> None:
    if not attribute.optional or values.any():
        attributes.write(mesh, attributes.layer_of(attribute), attribute.data_type, attribute.domain, values)
    if attribute.layer == UV_LAYER and len(mesh.uv_layers) == 1:
        mesh.uv_layers.active = mesh.uv_layers[0]
        mesh.uv_layers[0].active_render = True
