"""A new surface goes into a mesh: in place of all that it holds, or layer by layer beside someone's edits."""

from collections.abc import Callable, Iterable

import numpy as np
from bpy.types import Mesh, Object

from ...building.checking import MeshFacts
from ...building.solids import narrowest_opening
from ...mesh.arrays import Array
from ...mesh.surface import Surface, attributes_of
from ...part import Geometry, Part, digest_of
from ..versions import is_marked
from . import attributes, fingerprint, normals
from .writers import MeshWriter, write_layer

_THINNEST, _OPENING = "_spheres_thinnest_wall", "_spheres_opening"
_DIGEST = "_spheres_digest"  # of the geometry that the mesh was last written from


def thinnest_wall(objects: Iterable[Object]) -> float | None:
    """Return the thinnest of these objects' walls as they were built, if any is a shell."""
    return min((obj.data[_THINNEST] for obj in objects if is_marked(obj.data, _THINNEST)), default=None)


def opening_width(objects: Iterable[Object]) -> float | None:
    """Return the width of the opening in these objects' base as they were built, if they are a shell."""
    return narrowest_opening(obj.data.get(_OPENING) for obj in objects)


def _note_facts(mesh: Mesh, surface: Surface) -> None:
    for key, value in (_THINNEST, surface.hints.thinnest_wall), (_OPENING, surface.hints.opening):
        if value is not None:
            mesh[key] = value
        elif is_marked(mesh, key):
            del mesh[key]
    fingerprint.remember_nan(mesh, surface)


def is_written_from(mesh: Mesh, geometry: Geometry) -> bool:
    """Return whether writing the geometry again would change nothing. The mesh may have been edited since."""
    return bool(geometry.digest) and mesh.get(_DIGEST) == _mark(mesh, geometry)


def _mark(mesh: Mesh, geometry: Geometry) -> str:
    """Return the digest tied to the mesh's fingerprint, since an earlier release updates only the latter."""
    return f"{geometry.digest} {digest_of(geometry.versions)} {fingerprint.saved_checksum(mesh)}"


def facts_of(mesh: Mesh) -> MeshFacts:
    return MeshFacts(fingerprint.built_face_count(mesh), mesh.get(_THINNEST), mesh.get(_OPENING))


def write_part(mesh: Mesh, part: Part, edited: set[str] | None) -> None:
    """Write the part's surface beside the `edited` layers or, if that is None, in place of all."""
    mesh[_DIGEST] = ""  # so that a mesh which fails midway is written again
    if edited is None:
        _replace_geometry(mesh, part.local_surface)
    else:
        _update_layers(mesh, part.local_surface(), edited)
    mesh[_DIGEST] = _mark(mesh, part.geometry)


def has_positions(mesh: Mesh, surface: Surface) -> bool:
    """Return whether its vertices are the surface's, apart from rounding."""
    if len(mesh.vertices) != len(surface.positions):
        return False
    slack = 2e-5 * np.abs(surface.positions).max(initial=0)
    return np.allclose(attributes.read(mesh, "position"), surface.positions, rtol=0, atol=slack)


def accept_transformed(mesh: Mesh, part: Part, surface: Surface) -> None:
    """Let a mesh that Blender has transformed count as built from the part's surface, which is so too."""
    edited = fingerprint.edited_layers(mesh)
    if mesh.vertices and has_topology(mesh, surface) and has_positions(mesh, surface):
        edited -= {"position"} | ({fingerprint.NORMALS} if _has_normals(mesh, surface) else set())
        attributes.write(mesh, "position", "FLOAT_VECTOR", "POINT", surface.positions)
    if "position" in edited or fingerprint.TOPOLOGY in edited:
        fingerprint.store_keeping_edits(mesh, fingerprint.of_surface(surface), edited)
    else:
        _update_layers(mesh, surface, edited)
    mesh[_DIGEST] = _mark(mesh, part.geometry)


def _has_normals(mesh: Mesh, surface: Surface) -> bool:
    """Return whether the mesh's custom normals are the surface's, as nearly as a transform keeps them."""
    for attribute, values in attributes_of(surface).items():
        if attribute.layer == fingerprint.NORMALS:
            wanted = values[surface.corner_verts] if attribute.domain == "POINT" else values
            found = attributes.read_normals(mesh.corner_normals)
            return found.shape == wanted.shape and np.allclose(found, wanted, atol=0.1)
    return False


def _replace_geometry(mesh: Mesh, build: Callable[[], Surface]) -> None:
    surface = build()
    source, writer = fingerprint.of_surface(surface), MeshWriter(surface)
    _note_facts(mesh, surface)
    del surface  # the writer frees each array as soon as Blender has it
    if mesh.vertices:
        mesh.clear_geometry()
    writer.write(mesh)
    fingerprint.remember(mesh, source)


def has_topology(mesh: Mesh, surface: Surface) -> bool:
    if (len(mesh.vertices), len(mesh.polygons)) != (len(surface.positions), surface.face_count):
        return False
    found = attributes.read_surface(mesh)
    return (
        np.array_equal(found.corner_verts, surface.corner_verts)
        and np.array_equal(found.face_starts, surface.face_starts)
        and len(found.edges) == len(surface.edges)
    )


def _update_layers(mesh: Mesh, surface: Surface, edited: set[str]) -> None:
    """Write only what is outdated. The mesh has the surface's topology, and none of that is `edited`."""
    source = fingerprint.of_surface(surface)
    _note_facts(mesh, surface)
    if not (outdated := fingerprint.outdated_layers(mesh, source) - edited):
        return
    table = {
        fingerprint.key_of(each.layer): (each, values) for each, values in attributes_of(surface).items()
    }
    for name in [each.name for each in mesh.attributes]:
        if fingerprint.key_of(name) in outdated - source.keys() - {fingerprint.NORMALS}:
            mesh.attributes.remove(mesh.attributes[name])
    for key in (outdated & source.keys() & table.keys()) - {fingerprint.NORMALS}:
        attribute, values = table[key]
        write_layer(
            mesh, attribute, _in_edge_order(mesh, surface, values) if attribute.domain == "EDGE" else values
        )
    if mesh.uv_layers and not mesh.uv_layers.active:
        mesh.uv_layers.active = mesh.uv_layers[0]
    mesh.update()
    if fingerprint.NORMALS in outdated:
        normals.clear(mesh)
        if fingerprint.NORMALS in table:
            attribute, values = table[fingerprint.NORMALS]
            normals.set_all(mesh, attribute.domain, values)
    fingerprint.store_keeping_edits(mesh, source, edited)


def _in_edge_order(mesh: Mesh, surface: Surface, values: Array) -> Array:
    """Return the values in the mesh's order of edges, since some of Blender's tools number them anew."""
    result = np.empty_like(values)
    result[attributes.read(mesh, ".corner_edge")] = values[surface.corner_edges]
    return result
