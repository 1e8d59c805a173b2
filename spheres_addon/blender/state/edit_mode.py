"""A sphere joins the mesh that is being edited."""

from dataclasses import replace
from typing import Any

import bmesh
import bpy
import numpy as np
from bpy.types import Material, Mesh, Object
from mathutils import Matrix

from ...building.parts import one_piece, parts_by_key
from ...errors import SphereError, listed, warn
from ...looks.bodies.catalogue import look_of, modifiers_of
from ...settings.sphere import Sphere
from ..images.inputs import inputs_for
from ..materials.library import material_for
from ..mesh.attributes import mesh_of
from ..mesh.merging import merge_surface, restate_normals
from ..nodes import ownership
from ..nodes.modifiers import add_modifier, generated_modifiers, group_for, remove_generated_modifiers
from ..transaction import all_or_nothing


def add_in_edit_mode(obj: Object, sphere: Sphere, world_matrix: Matrix) -> None:
    if obj.matrix_world.determinant() == 0:
        raise SphereError(f"{obj.name!r} is scaled to nothing, so no sphere fits in it")
    _warn_of_what_is_left_out(sphere)
    sphere = replace(sphere, dials=False)
    matrix = obj.matrix_world.inverted() @ world_matrix
    with all_or_nothing() as new_blocks:
        look = look_of(sphere, np.array(matrix))
        material = material_for(look, new_blocks, mesh_of(obj).materials) if look else None
        surface = one_piece(inputs_for(sphere))

    slot = _slot_for(obj, material)
    bm = _ready_bmesh(mesh_of(obj), sphere)
    merge_surface(bm, surface, matrix, slot)
    bm.select_history.clear()
    bm.normal_update()
    bmesh.update_edit_mesh(mesh_of(obj))
    if not generated_modifiers(obj, material):
        for modifier in modifiers_of(sphere, np.array(matrix)):
            add_modifier(obj, modifier.name, group_for(modifier, new_blocks, only=material))


def _warn_of_what_is_left_out(sphere: Sphere) -> None:
    if sphere.framing():
        warn("a camera can be added only in Object Mode")
    if sphere.bake:
        warn("bake works only in Object Mode")
    if sphere.dials or sphere.traits.has_steps:
        warn("dials work only in Object Mode")
    parts = parts_by_key(sphere).values()
    if others := [part.key for part in parts if part.geometry and not part.role.is_body]:
        warn(f"{listed(others).lower()} can be added only in Object Mode")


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
    """Return the material's slot. Undo in Edit Mode leaves slots alone, so a redo reuses its own."""
    slots = mesh_of(obj).materials
    if (spare := _spare_slot(obj)) is not None:
        old = slots[spare]
        remove_generated_modifiers(obj, old)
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
