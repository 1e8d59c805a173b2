"""A world's materials are its own, so that an edit to one world changes no other."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import bpy
from bpy.types import Material

from ...errors import listed, warn
from ...looks.look import Look
from ...looks.ramps import Stops
from ...part import Part
from ..materials.library import OUTDATED, material_for
from ..materials.ramp_edits import copy_ramp_modes, edited_ramps_of, mark_unedited, ramp_modes
from ..mesh.attributes import mesh_of
from ..nodes import ownership
from ..transaction import NewBlocks
from . import stored
from .assembly import Assembly


def first_materials(assembly: Assembly) -> dict[str, Material]:
    """Return the material in the first slot of each part that has one, by key."""
    slots = {key: mesh_of(obj).materials for key, obj in assembly.meshes.items()}
    return {key: each[0] for key, each in slots.items() if each and each[0]}


def warn_of_outdated_paint(assembly: Assembly) -> None:
    """Warn of each part that a file would show in today's design, while the scene still has a saved one."""
    for key, material in first_materials(assembly).items():
        part = assembly.built[key]
        if (
            part.role.map_name
            and part.look
            and part.look.painted_maps
            and ownership.recipe_values(material).get(OUTDATED)
        ):
            warn(f"{assembly.objects[key].name!r} is written in its new design: press Rebuild to see that")


def separate_materials(assembly: Assembly, *, edited_too: bool) -> None:
    """Give the sphere a copy of each material that it should not share, but does with another sphere."""
    keys_of: dict[Material, list[str]] = {}
    for key, material in first_materials(assembly).items():
        if (look := assembly.built[key].look) and not look.is_shared and ownership.has_recipe(material):
            keys_of.setdefault(material, []).append(key)
    meshes = {obj.data for obj in assembly.meshes.values()}
    for material, keys in keys_of.items():
        if (
            material.users <= len(keys)
            or material.library
            or not (edited_too or ownership.is_unedited(material))
        ):
            continue
        others = (obj for obj in bpy.data.objects if obj.type == "MESH" and obj.data not in meshes)
        if any(material in mesh_of(obj).materials[:] and stored.root_of(obj) for obj in others):
            copy = material.copy()
            for key in keys:
                mesh_of(assembly.objects[key]).materials[0] = copy


def copy_ramps(source: Assembly, target: Assembly) -> None:
    """Give a new sphere's body the colour ramps that the user has edited on another's."""
    old, new = source.body[0], target.body[0]
    old_look, look = (
        next(part.look for part in each.built.values() if part.role.is_body) for each in (source, target)
    )
    if look and old.active_material and (ramps := edited_ramps_of(old.active_material, old_look)):
        plain, new.active_material = new.active_material, material_for(look.with_ramps(ramps), NewBlocks())
        copy_ramp_modes(old.active_material, old_look, new.active_material, look)
        ownership.release(plain)


@dataclass
class RampCarrier:
    """This carries the user's colour ramps from a sphere's old materials to its new ones."""

    ramps: dict[Look, Mapping[str, Stops]] = field(default_factory=dict)  # by the new look
    _sources: list[tuple[Material, Look, Look]] = field(default_factory=list)  # with the old and new look

    def note(self, old: Material | None, old_look: Look | None, part: Part) -> None:
        look = part.look
        if not (old and old_look and look and look.has_ramps) or look in self.ramps:
            return
        self.ramps[look] = {}
        if not (ramps := edited_ramps_of(old, old_look)) or (look.is_baked and ramp_modes(old, old_look)):
            return
        self.ramps[look] = ramps
        self._sources.append((old, old_look, look))
        if not (look.is_baked or old_look.is_baked) and look.editable_ramps() != old_look.editable_ramps():
            warn(f"your ramps {listed(sorted(ramps))} stay: to reset them, remove the material and rebuild")

    def finish(self, materials: Mapping[Look | None, Material]) -> None:
        for old, old_look, look in self._sources:
            if old != materials[look]:
                copy_ramp_modes(old, old_look, materials[look], look)
                mark_unedited(old, self.ramps[look])
