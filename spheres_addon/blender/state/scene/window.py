"""Blender's window is kept in step with a sphere."""

from typing import Any

import bpy
from bpy.types import Object

from ....settings.sphere import Sphere
from .. import operator_values

_NEAREST_CLIP = 3e-8  # as a share of the farthest
_last_added: list[int] = []


def note_added(root: Object) -> None:
    _last_added[:] = [root.session_uid]


def follow_in_redo_panel(root: Object, sphere: Sphere) -> None:
    """Copy a change to the redo panel. A redo adds the sphere from the panel's values, and would drop it."""
    operators = bpy.context.window_manager.operators
    last = operators[-1] if operators and _last_added == [root.session_uid] else None
    if last and last.bl_idname.startswith("SPHERES_OT_add_") and hasattr(last.properties, "stack"):
        operator_values.show(last.properties, sphere)


def _viewports() -> list[Any]:
    windows = () if bpy.app.background else bpy.context.window_manager.windows
    areas = (area for window in windows for area in window.screen.areas)
    return [view for area in areas if isinstance(view := area.spaces.active, bpy.types.SpaceView3D)]


def _shadings() -> list[Any]:
    return [each.shading for each in _viewports()]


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


def preview_with_scene_lights() -> None:
    """Light Material Preview as a render. Its studio would show the night side, beyond a black stripe."""
    for shading in _shadings():
        shading.use_scene_lights = shading.use_scene_world = True


def show_solid() -> None:
    """Switch to Solid view, which alone shows an image that is painted on and is in no material."""
    for shading in _shadings():
        shading.type = "SOLID"


def reach_in_viewports(distance: float) -> None:
    """Let each viewport see this far. Its near clip follows, or its depth could not tell surfaces apart."""
    for view in _viewports():
        if view.clip_end < distance:
            view.clip_start, view.clip_end = max(view.clip_start, distance * _NEAREST_CLIP), distance


def look_through_camera() -> None:
    for view in _viewports():
        view.region_3d.view_perspective = "CAMERA"
