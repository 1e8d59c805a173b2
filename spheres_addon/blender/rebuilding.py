"""Building a sphere again in the objects and meshes that it already has."""

from collections.abc import Iterator
from contextlib import ExitStack
from itertools import islice
from typing import Any

import bpy
from bpy.types import Material

from ..errors import SphereError, warn, warnings_to
from ..geometry.surface import Surface
from ..model.build import build_parts
from ..model.look import look_of
from ..model.sphere import Sphere
from . import fingerprint, reuse, stored
from .height_maps import relief_for
from .materials import material_for
from .objects import fill, furnish, new_chunk
from .operator_base import RefusingOperator, in_object_mode
from .sites import keeping_placed
from .transaction import Made, all_or_nothing


class SPHERES_OT_rebuild(RefusingOperator):
    """Build the active sphere again from its stored settings. Edits made by hand to its mesh are lost"""

    bl_idname, bl_label = "spheres.rebuild", "Rebuild Sphere"

    def run(self, context: Any) -> None:
        root = stored.root_of(getattr(context, "object", None)) or stored.active_root(context)
        with in_object_mode(context.active_object or root):
            rebuild(root, stored.as_set(root), asked=True)
        root.spheres.warning = ""


def is_edited(root: Any) -> bool:
    parts = stored.parts_of(root)
    return parts.keys() != stored.as_built(root).parts().keys() or any(
        map(fingerprint.is_edited, parts.values())
    )


def linked_duplicates(root: Any) -> list[Any]:
    """The other spheres that show one of this one's meshes."""
    shared = {part.data for part in stored.parts_of(root).values() if part.data.users > 1}
    users = (obj for obj in bpy.data.objects if obj.data in shared and not obj.library) if shared else ()
    roots = dict.fromkeys(stored.root_of(obj) for obj in users)
    return [each for each in roots if each and each != root and each.type == root.type]


def rebuild(root: Any, sphere: Sphere, *, asked: bool = False) -> None:
    """All that can be refused comes before the first change."""
    if root.library or any(part.data.library for part in stored.parts_of(root).values()):
        raise SphereError(f"{root.name!r} is linked from another file, and cannot be changed")
    sphere = stored.anchored(sphere)
    old, twins = stored.as_built(root), linked_duplicates(root)
    with warnings_to(lambda message: None):
        old_look = look_of(old)
    look = look_of(sphere)
    restyled = asked or look != old_look
    with all_or_nothing() as made:
        material = material_for(look, made) if look and restyled else None
        surfaces = build_parts(sphere, relief_for(sphere))
        with ExitStack() as afterwards:
            for each in root, *twins:
                afterwards.enter_context(keeping_placed(each))
            parts = _refilled(root, surfaces, old, made)
            for each in root, *twins:
                furnish(each, _matched(each, parts, made), sphere, made)
    if restyled:
        _restyle([part.data for part in parts.values()], material, changed=look != old_look)


def _refilled(root: Any, surfaces: Iterator[tuple[str, Surface]], old: Sphere, made: Made) -> dict[str, Any]:
    """Chunks are replaced one by one. If memory runs out midway, the old ones are built again."""
    old_parts = stored.parts_of(root)
    parts = fill(root, islice(surfaces, 1), made)
    try:
        parts |= fill(root, surfaces, made)
    except MemoryError:
        fill(root, build_parts(old, relief_for(old)), Made())
        raise
    for key in parts.keys() - old_parts.keys() if old_parts else ():
        for material in next(iter(old_parts.values())).data.materials:
            parts[key].data.materials.append(material)
    return parts


def _matched(root: Any, model: dict[str, Any], made: Made) -> dict[str, Any]:
    """Adds and removes chunks until the object has the model's parts."""
    parts = stored.parts_of(root)
    surplus = [parts.pop(key) for key in parts.keys() - model.keys()]
    for chunk in surplus:
        for child in chunk.children:
            inverse = chunk.matrix_local @ child.matrix_parent_inverse
            child.parent = root
            child.matrix_parent_inverse = inverse
    bpy.data.batch_remove([*surplus, *(chunk.data for chunk in surplus if chunk.data.users == 1)])
    for key, part in model.items():
        parts[key] = parts.get(key) or new_chunk(root, key, part.data, made)
    return parts


def _restyle(meshes: list[Any], material: Material | None, *, changed: bool) -> None:
    """The first slot takes the new material, unless it holds someone's own work."""
    replaced, is_new = set(), material is not None and not material.users
    for slots in (mesh.materials for mesh in meshes):
        old = slots[0] if slots else None
        if old is not None and not reuse.is_untouched(old):
            if changed:
                warn(f"your own material {old.name!r} stays: to replace it, remove it and rebuild")
            continue
        replaced.add(old)
        if len(slots) > 1 or (slots and material):
            slots[0] = material
        elif material:
            slots.append(material)
        else:
            slots.clear()
    names = [
        each.name for each in replaced - {None, material} if each and not each.name.startswith("Sphere ")
    ]
    for each in replaced | {material}:
        reuse.release(each)
    if is_new and material and names and names[0] not in bpy.data.materials:
        material.name = names[0]  # the user chose it
