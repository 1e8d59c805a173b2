"""A sphere as a new object: one mesh, or an empty with a mesh object for each chunk."""

import re
from collections.abc import Iterable
from typing import Any

import bpy
from bpy.types import Collection, Mesh, Object
from mathutils import Matrix

from ..geometry.surface import Surface
from ..model.build import build_parts
from ..model.look import look_of
from ..model.sphere import Sphere
from . import fingerprint, stored
from .height_maps import relief_for
from .materials import material_for
from .mesh_writers import write_mesh
from .panorama_camera import update_camera
from .ripple import update_ripple
from .transaction import Made, all_or_nothing

_LONGEST_NAME = 63  # bytes, before Blender 5.0


def create_object(sphere: Sphere, name: str, collection: Collection, matrix: Matrix) -> Object:
    name, sphere = _name(name), stored.anchored(sphere)
    with all_or_nothing() as made:
        look, relief = look_of(sphere), relief_for(sphere)
        material = material_for(look, made) if look else None
        root = made(bpy.data.objects.new(name, None if sphere.in_chunks else made(bpy.data.meshes.new(name))))
        root.matrix_world = matrix
        collection.objects.link(root)
        if sphere.in_chunks:
            root.empty_display_size = 1.25 * sphere.radius
        parts = fill(root, build_parts(sphere, relief), made)
        for part in parts.values() if material else ():
            part.data.materials.append(material)
        furnish(root, parts, sphere, made)
    return root


def fill(root: Any, surfaces: Iterable[tuple[str, Surface]], made: Made) -> dict[str, Any]:
    """Writes each surface over its part's mesh, and adds the chunks that are missing."""
    existing, parts = stored.parts_of(root), {}
    for key, surface in surfaces:
        parts[key] = existing.get(key) or new_chunk(root, key, None, made)
        mesh, expected = parts[key].data, fingerprint.of_surface(surface)
        if mesh.vertices:
            parts[key].shape_key_clear()
            parts[key].vertex_groups.clear()
            mesh.clear_geometry()
        write_mesh(mesh, surface)
        fingerprint.remember(mesh, expected)
        del surface  # before the next is built
    return parts


def _name(whole: str, key: str = "") -> str:
    """Short enough to keep its ending. A level of detail stays last, where engines look for it."""
    stem, level = re.split(r"(?=(?:_LOD\d+)?$)", whole, maxsplit=1)
    ending = f"_{key}{level}" if key else level
    return stem.encode()[: _LONGEST_NAME - len(ending)].decode(errors="ignore") + ending


def new_chunk(root: Any, key: str, mesh: Mesh | None, made: Made) -> Any:
    name = _name(root.name, key)
    chunk: Any = made(bpy.data.objects.new(name, mesh or made(bpy.data.meshes.new(name))))
    chunk.parent, chunk.spheres.chunk = root, key
    for collection in root.users_collection:
        collection.objects.link(chunk)
    return chunk


def furnish(root: Any, parts: dict[str, Any], sphere: Sphere, made: Made) -> None:
    """Brings all but the meshes and the material in line with the settings."""
    for part in parts.values():
        update_ripple(part, sphere, made)
    update_camera(root, sphere, made)
    stored.store(root, sphere)
