"""This registers everything that the add-on adds to Blender, and removes it again."""

import atexit
from collections.abc import Callable
from contextlib import ExitStack
from typing import Any

import bpy

from ..files.cache import clear_file_caches
from .state import changes, old_files, properties, saving, views
from .state.scene import applying, lighting, selection, solid_view
from .ui import add_operators, menus, overlay, record_list, sidebar, sphere_panel
from .ui.tools import (
    descent_tools,
    export_operator,
    image_tools,
    landing_tool,
    layer_tools,
    mesh_tools,
    node_tools,
    picking,
    placing,
    planet_tools,
    sky_tools,
    view_tools,
    world_tools,
)
from .versions import IS_WHEEL

_CLASSES: tuple[Any, ...] = (
    *properties.RECORD_GROUPS,
    record_list.SPHERES_UL_records,
    *add_operators.CLASSES,
    *node_tools.CLASSES,
    menus.SPHERES_MT_worlds,
    menus.SPHERES_MT_balls,
    menus.SPHERES_MT_add,
    menus.SPHERES_MT_object,
    mesh_tools.SPHERES_OT_fix_uvs,
    mesh_tools.SPHERES_OT_export_sculpt_map,
    export_operator.SPHERES_OT_export,
    export_operator.SPHERES_OT_export_struts,
    image_tools.SPHERES_OT_convert_image,
    overlay.SpheresOverlay,
    overlay.SPHERES_PT_overlay,
    *views.CLASSES,
    *layer_tools.CLASSES,
    sphere_panel.SPHERES_OT_rebuild,
    sphere_panel.SPHERES_OT_manual,
    sphere_panel.SPHERES_OT_reload,
    sphere_panel.SPHERES_OT_new_seed,
    sphere_panel.SPHERES_PT_sphere,
    placing.SPHERES_OT_place,
    view_tools.SPHERES_OT_frame_view,
    view_tools.SPHERES_OT_new_sun,
    view_tools.SPHERES_OT_true_colors,
    *sky_tools.CLASSES,
    planet_tools.SPHERES_OT_add_from_pictures,
    world_tools.SPHERES_OT_paint_land,
    world_tools.SPHERES_OT_export_maps,
    descent_tools.SPHERES_OT_make_adaptive,
    descent_tools.SPHERES_OT_fit_to_camera,
    landing_tool.SPHERES_OT_land_here,
    picking.SPHERES_OT_pick,
    sidebar.SpheresSite,
    sidebar.SPHERES_PT_sidebar,
)
_POINTERS = (
    (bpy.types.Scene, "spheres_overlay", overlay.SpheresOverlay),
    (bpy.types.Object, "spheres", views.SpheresRecord),
    (bpy.types.WindowManager, "spheres_site", sidebar.SpheresSite),
)

_registered: list[ExitStack] = []


def register(command: Callable[[list[str]], int] | None = None) -> None:
    if _registered:
        return
    with ExitStack() as undo:
        for cls in _CLASSES:
            bpy.utils.register_class(cls)
            undo.callback(bpy.utils.unregister_class, cls)
        props: Any = bpy.props
        for owner, name, group in _POINTERS:
            setattr(owner, name, props.PointerProperty(type=group))
            undo.callback(delattr, owner, name)
        for host, item in (
            *menus.ENTRIES,
            *old_files.HANDLERS,
            *changes.HANDLERS,
            *saving.HANDLERS,
            *selection.HANDLERS,
            *applying.HANDLERS,
            *solid_view.HANDLERS,
            *lighting.HANDLERS,
        ):
            _extend(undo, host, item)
        if not bpy.app.background:
            view = bpy.types.SpaceView3D
            undo.callback(
                view.draw_handler_remove,
                view.draw_handler_add(overlay.draw, (), "WINDOW", "POST_VIEW"),
                "WINDOW",
            )
        if command:
            utilities: Any = bpy.utils
            undo.callback(
                utilities.unregister_cli_command, utilities.register_cli_command("spheres", command)
            )
        undo.callback(clear_file_caches)
        undo.callback(menus.forget_pictures)
        if IS_WHEEL:  # a wheel that still has operators at exit crashes (4.2) or hangs (4.5)
            atexit.register(unregister)
            undo.callback(atexit.unregister, unregister)
        old_files.migrate_open_file()
        _registered.append(undo.pop_all())


def unregister() -> None:
    while _registered:
        _registered.pop().close()


def _extend(undo: ExitStack, host: Any, item: Callable) -> None:
    host.append(item)
    undo.callback(host.remove, item)
