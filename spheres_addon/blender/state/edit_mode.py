"""A sphere joins the mesh that is being edited."""

from typing import Any, cast

import bmesh
import bpy
import numpy as np
from bpy.types import Material, Mesh, NodesModifier, Object
from mathutils import Matrix

from ...building.parts import GROUND, one_piece, parts_by_key
from ...errors import SphereError, warn
from ...looks.look import look_of, ripple_of
from ...settings.sphere import Sphere
from ..images.inputs import inputs_for
from ..materials.library import material_for
from ..mesh.attributes import mesh_of
from ..mesh.merging import merge_surface, restate_normals
from ..nodes import ownership
from ..nodes.ripple import remove_ripple, ripple_group, ripple_modifiers
from ..transaction import all_or_nothing
from .edits import listed


def add_in_edit_mode(obj: Object, sphere: Sphere, world_matrix: Matrix) -> None:
    if obj.matrix_world.determinant() == 0:
        raise SphereError(f"{obj.name!r} is scaled to nothing, so no sphere fits in it")
    if getattr(sphere, "camera", False):
        warn("a camera can be added only in Object Mode")
    if sphere.bake:
        warn("bake works only in Object Mode")
    if left_out := [
        key for key, part in parts_by_key(sphere).items() if part.surface and part.role not in GROUND
    ]:
        warn(f"{listed(left_out).lower()} can be added only in Object Mode")
    matrix = obj.matrix_world.inverted() @ world_matrix
    with all_or_nothing() as new_blocks:
        look = look_of(sphere, np.array(matrix))
        material = material_for(look, new_blocks) if look else None
        surface = one_piece(sphere, inputs_for(sphere))

    slot = _slot_for(obj, material)
    bm = _ready_bmesh(mesh_of(obj), sphere)
    merge_surface(bm, surface, matrix, slot)
    bm.select_history.clear()
    bm.normal_update()
    bmesh.update_edit_mesh(mesh_of(obj))
    if (ripple := ripple_of(sphere, np.array(matrix))) and not ripple_modifiers(obj, material):
        modifier = cast(NodesModifier, obj.modifiers.new("Ripple", "NODES"))
        modifier.node_group = ripple_group(ripple, new_blocks, only=material)


def _ready_bmesh(mesh: Mesh, sphere: Sphere) -> Any:
    has_vertex_normals = bmesh.from_edit_mesh(mesh).verts.layers.float_vector.get("custom_normal") is not None
    if has_vertex_normals and (sphere.normals != "SMOOTH" or sphere.thickness):
        # One normal for each vertex could not show the new sphere's flat faces.
        bpy.ops.object.mode_set(mode="OBJECT")
        restate_normals(mesh, "CORNER", "corner_normals")
        bpy.ops.object.mode_set(mode="EDIT")
    bpy.ops.mesh.select_all(action="DESELECT")
    return bmesh.from_edit_mesh(mesh)


def _slot_for(obj: Object, material: Material | None) -> int:
    """Undo in Edit Mode leaves the slots alone, so a redo takes over the one that it filled before."""
    slots = mesh_of(obj).materials
    if (spare := _spare_slot(obj)) is not None:
        old = slots[spare]
        remove_ripple(obj, old)
        slots[spare] = material
        ownership.release(old)
        return spare if material else 0
    if material is None:
        return 0
    if material.name not in slots:
        if not slots and len(bmesh.from_edit_mesh(mesh_of(obj)).faces):
            slots.append(None)  # for the faces that were there
        if len(slots) < 2 or slots[-1] is not None or _is_used(obj, len(slots) - 1):
            slots.append(None)
        slots[-1] = material
    return slots.find(material.name)


def _spare_slot(obj: Object) -> int | None:
    slots = mesh_of(obj).materials
    last = len(slots) - 1
    return last if slots and ownership.is_unedited(slots[last]) and not _is_used(obj, last) else None


def _is_used(obj: Object, slot: int) -> bool:
    obj.update_from_editmode()
    indices = np.zeros(len(mesh_of(obj).polygons), np.int32)
    mesh_of(obj).polygons.foreach_get("material_index", indices)
    return bool((indices >= slot).any())
