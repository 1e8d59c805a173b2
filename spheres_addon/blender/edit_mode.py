"""A sphere joins the mesh that is being edited."""

from typing import Any

import bmesh
import bpy
import numpy as np
from bpy.types import Material
from mathutils import Matrix

from ..errors import SphereError, warn
from ..model.build import build
from ..model.look import look_of, to_sphere
from ..model.sphere import Sphere
from . import reuse
from .height_maps import relief_for
from .materials import material_for
from .merging import merge_surface, restate_normals
from .ripple import remove_ripple, ripple_group, ripple_modifiers
from .transaction import all_or_nothing


def add_in_edit_mode(obj: Any, sphere: Sphere, world_matrix: Matrix) -> None:
    if obj.matrix_world.determinant() == 0:
        raise SphereError(f"{obj.name!r} is scaled to nothing, so no sphere fits in it")
    if getattr(sphere, "camera", False):
        warn("a camera can be added only in Object Mode")
    matrix = obj.matrix_world.inverted() @ world_matrix
    with all_or_nothing() as made:
        look = look_of(sphere, np.array(matrix))
        material = material_for(look, made) if look else None
        surface = build(sphere, relief_for(sphere))

    slot = _slot_for(obj, material)
    bm = _ready_bmesh(obj.data, sphere)
    merge_surface(bm, surface, matrix, slot)
    bm.select_history.clear()
    bm.normal_update()
    bmesh.update_edit_mesh(obj.data)
    if sphere.material == "RIPPLE" and not ripple_modifiers(obj, material):
        group = ripple_group(sphere, to_sphere(sphere, np.array(matrix)), made, only=material)
        obj.modifiers.new("Ripple", "NODES").node_group = group


def _ready_bmesh(mesh: Any, sphere: Sphere) -> Any:
    has_vertex_normals = bmesh.from_edit_mesh(mesh).verts.layers.float_vector.get("custom_normal") is not None
    if has_vertex_normals and (sphere.normals != "SMOOTH" or sphere.thickness):
        # One normal for each vertex could not show the new sphere's flat faces.
        bpy.ops.object.mode_set(mode="OBJECT")
        restate_normals(mesh, "CORNER", "corner_normals")
        bpy.ops.object.mode_set(mode="EDIT")
    bpy.ops.mesh.select_all(action="DESELECT")
    return bmesh.from_edit_mesh(mesh)


def _slot_for(obj: Any, material: Material | None) -> int:
    """Undo in Edit Mode leaves the slots alone, so a redo takes over the one that it filled before."""
    slots = obj.data.materials
    if (spare := _spare_slot(obj)) is not None:
        old = slots[spare]
        remove_ripple(obj, old)
        slots[spare] = material
        reuse.release(old)
        return spare if material else 0
    if material is None:
        return 0
    if material.name not in slots:
        if not slots and len(bmesh.from_edit_mesh(obj.data).faces):
            slots.append(None)  # for the faces that were there
        if len(slots) < 2 or slots[-1] is not None or _is_used(obj, len(slots) - 1):
            slots.append(None)
        slots[-1] = material
    return slots.find(material.name)


def _spare_slot(obj: Any) -> int | None:
    slots = obj.data.materials
    last = len(slots) - 1
    return last if slots and reuse.is_untouched(slots[last]) and not _is_used(obj, last) else None


def _is_used(obj: Any, slot: int) -> bool:
    obj.update_from_editmode()
    indices = np.zeros(len(obj.data.polygons), np.int32)
    obj.data.polygons.foreach_get("material_index", indices)
    return bool((indices >= slot).any())
