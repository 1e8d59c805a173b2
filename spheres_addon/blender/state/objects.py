"""These are the reconciler's steps for objects: all but their meshes and materials."""

import json
import math
from collections.abc import Iterable, Mapping, Set
from functools import cache
from typing import cast

import bpy
from bpy.types import Mesh, Object
from mathutils import Vector

from ...building.names import name_for
from ...form.framing import Framing
from ...part import Empty, Part
from ...settings.sphere import Sphere
from ..nodes import ownership
from ..nodes.modifiers import generated_modifiers, group_for, update_modifiers
from ..transaction import NewBlocks
from . import stored
from .assembly import Assembly, Relatives
from .dials import update_dials
from .scene.camera import new_camera, update_camera


def restore_deleted(assembly: Assembly, wanted: Mapping[str, Part], relatives: Relatives) -> None:
    for key in assembly.objects:
        if key in wanted and assembly.is_deleted(key, relatives):
            assembly.link(key)
            stored.record_of(assembly.objects[key]).shelved = ""


def shelve(assembly: Assembly, keys: Iterable[str]) -> None:
    """Take these parts out of the scene, but keep them in the file, with what they were built from."""
    for key in keys:
        obj = assembly.objects[key]
        if not (record := stored.record_of(obj)).shelved:
            record.shelved = json.dumps([key, stored.record_of(assembly.root).built])
            for collection in obj.users_collection:
                collection.objects.unlink(obj)


def remove_surplus(assembly: Assembly, kept: Set[str], relatives: Relatives) -> None:
    """Remove the objects of the parts that are no longer wanted. Their children pass to the root."""
    surplus = [assembly.objects.pop(key) for key in assembly.objects.keys() - kept]
    if not surplus:
        return
    for obj in surplus:
        for child in relatives.children[obj]:
            world = child.matrix_world.copy()
            child.parent, child.parent_type = assembly.root, "OBJECT"
            child.matrix_parent_inverse = (
                assembly.root.matrix_world.inverted_safe() @ world @ child.matrix_basis.inverted_safe()
            )
    materials = {slot.material for obj in surplus for slot in obj.material_slots}
    groups = {each.node_group for obj in surplus for each in generated_modifiers(obj)}
    bpy.data.batch_remove([*surplus, *(obj.data for obj in surplus if obj.data.users == 1)])
    for block in materials | groups:
        ownership.release(block)


def match_objects(
    assembly: Assembly,
    sphere: Sphere,
    parts: list[Part],
    meshes: Mapping[str, Mesh],
    new_blocks: NewBlocks,
    *,
    discard: bool = False,
) -> None:
    """Add the missing objects, bring all of them in line with their parts, and store the settings."""
    update_dials(assembly.root, sphere)
    is_unedited, has_dials = cache(ownership.is_unedited), bool(sphere.dials_in_use())
    modifiers = dict.fromkeys(each for part in parts for each in part.modifiers)
    groups = {each: group_for(each, new_blocks) for each in modifiers}
    with ownership.held(groups.values()):
        for part in parts:
            before = assembly.built.get(part.key) if part.key in assembly.objects else None
            if part.key not in assembly.objects:
                name = name_for(assembly.root.name, part)
                assembly.add(
                    part,
                    name,
                    meshes[part.key] if part.geometry else new_camera(name, new_blocks),
                    new_blocks,
                )
            obj = assembly.objects[part.key]
            _match_options(obj, part, before, discard=discard)
            has_other_modifiers = not before or before.modifiers != part.modifiers
            if part.geometry and (discard or has_dials or has_other_modifiers):
                update_modifiers(
                    obj, assembly.root, {each: groups[each] for each in part.modifiers}, is_unedited
                )
    for group in groups.values():
        ownership.release(group)  # it goes if every object kept an edited group in its place
    assembly.built = {key: part for key, part in assembly.built.items() if key in assembly.objects}
    assembly.built |= {part.key: part for part in parts}
    assembly.list_parts()
    stored.store(assembly.root, sphere)


def _match_options(obj: Object, part: Part, before: Part | None, *, discard: bool) -> None:
    if before and before.role != part.role:  # A layer of another kind has taken its name.
        stored.record_of(obj).role = part.role.name
    if before and before.origin != part.origin:
        _move_origin(obj, before, part)
    if before and before.casts_shadow != part.casts_shadow:
        obj.visible_shadow = part.casts_shadow
    if part.properties or (before and before.properties):
        _set_properties(obj, part, before)
    match part.content:
        case Framing() as framing:
            update_camera(obj, framing, discard=discard)
        case Empty(size):
            _resize_empty(obj, cast(Empty, before.content).size if before else None, size)


def _set_properties(obj: Object, part: Part, before: Part | None) -> None:
    if before:
        for key in before.properties.keys() - part.properties.keys():
            obj.pop(key, None)
    for key, value in part.properties.items():
        obj[key] = value
    obj.update_tag()


def _move_origin(obj: Object, before: Part, part: Part) -> None:
    """Move the object with its part's origin. A distance that the user moved it by is kept."""
    obj.location = Vector(part.origin) + (obj.location - Vector(before.origin))


def _resize_empty(obj: Object, old_size: float | None, size: float) -> None:
    """Give the empty its size, unless the user has chosen another."""
    if old_size is None or math.isclose(obj.empty_display_size, old_size, rel_tol=1e-5):
        obj.empty_display_size = size
