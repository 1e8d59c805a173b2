"""A sphere's maps show what the user has done to it in the scene."""

from functools import partial

from bpy.types import Object

from ...looks.bodies.catalogue import look_of
from ...outputs.map_files import write_map_files
from ...outputs.world_maps import AsInScene
from ..images.inputs import BLENDER_FILES
from ..materials.library import is_made_for
from ..materials.ramp_edits import edited_ramps_of, ramp_modes
from ..state import stored
from ..state.assembly import Assembly, Relatives
from ..state.own_materials import warn_of_outdated_paint
from .baking import baked_colors
from .user_edits import deleted_parts, hidden_parts


def as_in_scene(root: Object) -> AsInScene:
    assembly, relatives, look = Assembly.of(root), Relatives(), look_of(stored.as_built(root))
    materials = {slot.material for obj in assembly.body for slot in obj.material_slots if slot.material}
    first = next(iter(materials), None)
    ramps = edited_ramps_of(first, look) if first else {}
    is_painted = first is None or is_made_for(first, look) or (ramps and not ramp_modes(first, look))
    is_own = len(materials) > 1 or not is_painted
    warn_of_outdated_paint(assembly)
    deleted = deleted_parts(assembly, relatives)
    hidden = deleted | hidden_parts(assembly, deleted)
    return AsInScene(ramps, hidden, partial(baked_colors, assembly) if is_own else None)


write_maps = partial(write_map_files, BLENDER_FILES)
