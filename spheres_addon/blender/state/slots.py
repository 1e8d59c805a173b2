"""The first material slot of a sphere's meshes."""

from functools import cache
from typing import NamedTuple

import bpy
from bpy.types import Material, Object

from ...errors import warn
from ...looks import recipes
from ...looks.look import Look
from ..mesh.attributes import mesh_of
from ..nodes import ownership
from .assembly import Relatives


class Restyling(NamedTuple):
    obj: Object
    old_look: Look | None  # that its mesh was given
    material: Material | None


def restyle(changes: list[Restyling], relatives: Relatives, *, explain: bool) -> None:
    """A first slot takes its new material only if it is empty, or holds the one that Spheres put there."""
    fresh = {each.material for each in changes if each.material and not each.material.users}
    is_replaceable = cache(is_made_for)
    successors: dict[Material, Material | None] = {}
    for obj, old_look, material in changes:
        slots = mesh_of(obj).materials
        old = slots[0] if slots else None
        if old == material:
            continue
        if old is not None and not is_replaceable(old, old_look):
            if explain:
                warn(f"your own material {old.name!r} stays: to replace it, remove it and rebuild")
            continue
        if old:
            successors[old] = material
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
    chosen_names = {
        new: old.name
        for old, new in successors.items()
        if new in fresh and not old.name.startswith("Sphere ")
    }
    for each in {*successors, *fresh}:
        ownership.release(each)
    for material, name in chosen_names.items():
        if name not in bpy.data.materials:
            material.name = name


def is_made_for(material: Material, look: Look | None) -> bool:
    return (
        bool(look) and ownership.is_unedited(material) and recipes.shows(ownership.recipe_of(material), look)
    )
