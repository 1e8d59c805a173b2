"""The first material slot of each of a sphere's meshes follows its look."""

import re
from collections.abc import Mapping
from functools import cache
from typing import Any, NamedTuple

import bpy
from bpy.types import Material, Object

from ...errors import warn
from ...looks.look import Look
from ..materials.library import is_made_for
from ..mesh.attributes import mesh_of
from ..nodes import ownership
from .assembly import Relatives


class Restyling(NamedTuple):
    obj: Object
    old_look: Look | None  # that its present material was made for
    material: Material | None
    is_new_look: bool  # only then is the user told that a material of theirs stays


def restyle(changes: list[Restyling], relatives: Relatives) -> None:
    """Give each first slot its new material, if it is empty or holds the one that Spheres put there."""
    fresh = {each.material for each in changes if each.material and not each.material.users}
    is_replaceable = cache(is_made_for)
    successors: dict[Material, Material | None] = {}
    for obj, old_look, material, is_new_look in changes:
        slots = mesh_of(obj).materials
        old = slots[0] if slots else None
        if old == material:
            continue
        if old is None or (is_replaceable(old, old_look) and _keeps_ramps(old, material)):
            _fill_first_slot(obj, material, relatives)
            if old:
                successors[old] = material
        elif is_new_look:
            warn(f"your own material {old.name!r} stays: to replace it, remove it and rebuild")
    _release_replaced(successors, fresh)


def _keeps_ramps(old: Material, new: Material | None) -> bool:
    """Return whether the new material has the user's colour ramps, if the old one was made with any."""
    return "ramps" not in ownership.recipe_values(old) or (
        new is not None and "ramps" in ownership.recipe_values(new)
    )


def _fill_first_slot(obj: Object, material: Material | None, relatives: Relatives) -> None:
    """Put the material there. An emptied slot goes, unless it keeps other materials in their places."""
    slots = mesh_of(obj).materials
    if not slots:
        slots.append(material)
    elif (
        material
        or len(slots) > 1
        or any(user.material_slots[0].link == "OBJECT" for user in relatives.sharing(obj))
    ):
        slots[0] = material
    else:
        slots.clear()


def _release_replaced(successors: Mapping[Material, Material | None], fresh: set[Material]) -> None:
    """Remove what is no longer used. Its name passes to its successor, unless that is of another kind."""
    names = {
        new: old.name
        for old, new in successors.items()
        if new in fresh and (not old.name.startswith("Sphere ") or _stem(old.name) == _stem(new.name))
    }
    image_names = {
        new: {label: each.name for label, each in _images_of(old).items()}
        for old, new in successors.items()
        if new in fresh
    }
    for each in {*successors, *fresh}:
        ownership.release(each)
    for material, name in names.items():
        if name not in bpy.data.materials:
            material.name = name
    for material, found in image_names.items():
        for label, image in _images_of(material).items():
            if _stem(name := found.get(label, "")) == _stem(image.name) and name not in bpy.data.images:
                image.name = name


def _stem(name: str) -> str:
    """Return a name without the number that Blender adds where it is taken."""
    return re.sub(r"\.\d{3,}$", "", name)


def _images_of(material: Any) -> dict[str, Any]:
    return {node.label: node.image for node in material.node_tree.nodes if getattr(node, "image", None)}
