"""The first material slot of a sphere's meshes."""

from collections.abc import Mapping
from functools import cache

import bpy
from bpy.types import Material, Mesh

from ...errors import warn
from ..materials import ownership


def restyle(wanted: Mapping[Mesh, Material | None], *, changed: bool) -> None:
    """Each first slot takes its new material, unless it holds someone's own work."""
    fresh = {material for material in wanted.values() if material and not material.users}
    is_untouched = cache(ownership.is_untouched)
    successors: dict[Material, Material | None] = {}
    for mesh, material in wanted.items():
        slots = mesh.materials
        old = slots[0] if slots else None
        if old == material:
            continue
        if old is not None and not is_untouched(old):
            if changed:
                warn(f"your own material {old.name!r} stays: to replace it, remove it and rebuild")
            continue
        if old:
            successors[old] = material
        if len(slots) > 1 or (slots and material):
            slots[0] = material
        elif material:
            slots.append(material)
        else:
            slots.clear()
    chosen_names = {
        new: old.name
        for old, new in successors.items()
        if new in fresh and not old.name.startswith("Sphere ")
    }
    for each in {*successors, *wanted.values()}:
        ownership.release(each)
    for material, name in chosen_names.items():
        if name not in bpy.data.materials:
            material.name = name
