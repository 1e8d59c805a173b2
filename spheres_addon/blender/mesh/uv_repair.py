"""This module gives other people's meshes lat/lon UVs.

`projection` finds what to divide, and bmesh divides it, keeping all data.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import bmesh
import numpy as np
from bmesh.types import BMesh
from bpy.types import Mesh

from ...errors import SphereError
from ...mesh.arrays import Array, Ints, gather, lengths
from ...mesh.surface import Loops, Surface, faces_of
from ...projection.coordinates import NEAR
from ...projection.cut import seam_normal
from ...projection.lat_lon import faces_on_seam, mend, poles_without_vertex, vertex_uvs
from ...projection.poles import HiddenPole
from ...projection.seams import uv_seam_edges
from ...projection.tangents import along_u
from ..versions import SEAM_ATTRIBUTE
from . import attributes
from .writers import UV_LAYER


def star_shaped_surface(mesh: Mesh) -> Surface:
    if not mesh.polygons:
        raise SphereError(f"{mesh.name!r} has no faces")
    surface = attributes.read_surface(mesh)
    radii = lengths(surface.positions)
    if not radii.min() > 1e-6 * radii.max():
        raise SphereError(
            f"vertex {radii.argmin()} of {mesh.name!r} is at its origin: put the origin in the middle"
        )
    return surface


def fix_uvs(mesh: Mesh, centre: float, *, cut: bool) -> str:
    """Write the active UV layer, and return a message that says what changed."""
    surface = star_shaped_surface(mesh)
    per_vertex = vertex_uvs(surface, centre)
    changes = []
    if poles := poles_without_vertex(surface, per_vertex):
        with _editing(mesh) as bm:
            _add_poles(bm, poles)
        surface = attributes.read_surface(mesh)
        per_vertex = vertex_uvs(surface, centre)
        changes.append(f"pole vertices added: {len(poles)}")
    if cut and len(crossed := faces_on_seam(surface, per_vertex)[0].faces):
        with _editing(mesh) as bm:
            _cut(bm, crossed, centre, NEAR / 2 * float(lengths(surface.positions).min()))
        surface = attributes.read_surface(mesh)
        per_vertex = vertex_uvs(surface, centre)
        changes.append(f"faces cut: {len(crossed)}")

    other_seams = _seams_of_other_layers(mesh, surface)
    surface = mend(surface, per_vertex)
    assert surface.uvs is not None
    assert surface.seams is not None
    layer = (mesh.uv_layers.active or mesh.uv_layers.new(name=UV_LAYER, do_init=False)).name
    attributes.write(mesh, layer, "FLOAT2", "CORNER", surface.uvs)
    attributes.write(mesh, SEAM_ATTRIBUTE, "BOOLEAN", "EDGE", surface.seams | other_seams)
    if attributes.has_tangents(mesh):
        tangents = along_u(surface, attributes.read_normals(mesh.corner_normals), np.ones(3))
        attributes.write(mesh, "tangent", "FLOAT_VECTOR", "CORNER", tangents)
    mesh.update()
    changes.append(f"seam edges: {np.count_nonzero(surface.seams)}")
    return f"Wrote lat/lon UVs for {surface.face_count:,} faces to {layer!r}; {', '.join(changes)}"


def _seams_of_other_layers(mesh: Mesh, surface: Surface) -> Array:
    """Return the marked seams, except those at which the UVs that are being replaced part."""
    if SEAM_ATTRIBUTE not in mesh.attributes:
        return np.zeros(len(surface.edges), bool)
    seams = attributes.read(mesh, SEAM_ATTRIBUTE)
    if mesh.uv_layers.active and len(corners := np.flatnonzero(gather(seams, surface.corner_edges))):
        old = replace(surface, uvs=attributes.read(mesh, mesh.uv_layers.active.name))
        seams[uv_seam_edges(old, Loops(surface.face_starts, faces_of(surface, corners)))] = False
    return seams


@contextmanager
def _editing(mesh: Mesh) -> Iterator[Any]:
    bm = bmesh.new()
    try:
        bm.from_mesh(mesh)
        bm.edges.ensure_lookup_table()
        bm.faces.ensure_lookup_table()
        yield bm
        bm.to_mesh(mesh)
    finally:
        bm.free()


def _add_poles(bm: BMesh, poles: list[HiddenPole]) -> None:
    holders: list[Any] = [
        bm.faces[pole.faces[0]] if pole.edge is None else bm.edges[pole.edge] for pole in poles
    ]
    for pole, holder in zip(poles, holders, strict=True):
        if pole.edge is None:
            original = holder.copy()
            (vertex,) = bmesh.ops.poke(bm, faces=[holder])["verts"]
            vertex.co = pole.point.tolist()
            for loop in vertex.link_loops:
                loop.copy_from_face_interp(original)
            bmesh.ops.delete(bm, geom=list(original.verts), context="VERTS")
            continue
        start, end = holder.verts
        fraction = float(np.linalg.norm(pole.point - np.array(start.co))) / holder.calc_length()
        _, vertex = bmesh.utils.edge_split(holder, start, fraction)
        vertex.co = pole.point.tolist()
        for other in [
            each for face in vertex.link_faces for each in face.verts if each not in (start, end, vertex)
        ]:
            bmesh.ops.connect_verts(bm, verts=[vertex, other])


def _cut(bm: BMesh, indices: Ints, centre: float, on_seam: float) -> None:
    faces = [bm.faces[index] for index in indices.tolist()]
    edges = dict.fromkeys(edge for face in faces for edge in face.edges)
    verts = dict.fromkeys(vertex for face in faces for vertex in face.verts)
    bmesh.ops.bisect_plane(
        bm, geom=[*verts, *edges, *faces], dist=on_seam, plane_no=seam_normal(centre).tolist()
    )
