"""What keeps Blender's window in step with a sphere."""

import bpy
from bpy.types import Object

from ...settings.sphere import Sphere

_last_added: list[int] = []


def note_added(root: Object) -> None:
    _last_added[:] = [root.session_uid]


def follow_in_redo_panel(root: Object, sphere: Sphere) -> None:
    """A redo adds the sphere anew from the panel's values, which would drop a change made elsewhere."""
    operators = bpy.context.window_manager.operators
    last = operators[-1] if operators and _last_added == [root.session_uid] else None
    if last and last.bl_idname == f"SPHERES_OT_add_{sphere.type_name}":
        for name, value in sphere.values().items():
            setattr(last.properties, name, value)


def show_textures() -> None:
    """Solid view then shows images, and everything else in its material's colour as before."""
    for area in bpy.context.screen.areas if bpy.context.screen and not bpy.app.background else ():
        if (
            isinstance(view := area.spaces.active, bpy.types.SpaceView3D)
            and view.shading.color_type == "MATERIAL"
        ):
            view.shading.color_type = "TEXTURE"
