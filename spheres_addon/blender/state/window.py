"""Blender's window is kept in step with a sphere."""

from typing import Any

import bpy
from bpy.types import Object

from ...settings.sphere import Sphere
from .properties import assign

_last_added: list[int] = []


def note_added(root: Object) -> None:
    _last_added[:] = [root.session_uid]


def follow_in_redo_panel(root: Object, sphere: Sphere) -> None:
    """Copy a change to the redo panel. A redo adds the sphere from the panel's values, and would drop it."""
    operators = bpy.context.window_manager.operators
    last = operators[-1] if operators and _last_added == [root.session_uid] else None
    if last and last.bl_idname.startswith("SPHERES_OT_add_") and hasattr(last.properties, "radius"):
        assign(last.properties, sphere)


def _shadings() -> list[Any]:
    areas = bpy.context.screen.areas if bpy.context.screen and not bpy.app.background else ()
    return [view.shading for area in areas if isinstance(view := area.spaces.active, bpy.types.SpaceView3D)]


def show_textures() -> None:
    """Make Solid view show images. Everything else keeps its material's colour."""
    for shading in _shadings():
        if shading.color_type == "MATERIAL":
            shading.color_type = "TEXTURE"


def show_attribute_colors() -> None:
    """Make Solid view show colour attributes."""
    for shading in _shadings():
        if shading.color_type == "MATERIAL":
            shading.color_type = "VERTEX"


def show_materials() -> None:
    for shading in _shadings():
        if shading.type == "SOLID":
            shading.type = "MATERIAL"


def show_solid() -> None:
    """Switch to Solid view, which alone shows an image that is painted on and is in no material."""
    for shading in _shadings():
        shading.type = "SOLID"
