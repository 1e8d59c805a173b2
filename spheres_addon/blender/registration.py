"""Everything that the add-on adds to Blender, and its removal."""

import atexit
from collections.abc import Callable
from contextlib import ExitStack
from typing import Any

import bpy

from . import add_operators
from .versions import IS_WHEEL

_registered: list[ExitStack] = []


def register(command: Callable[[list[str]], int]) -> None:
    if _registered:
        return
    with ExitStack() as undo:
        for cls in add_operators.CLASSES:
            bpy.utils.register_class(cls)
            undo.callback(bpy.utils.unregister_class, cls)
        _extend(undo, bpy.types.VIEW3D_MT_mesh_add, add_operators.draw_menu_entry)
        utilities: Any = bpy.utils
        undo.callback(utilities.unregister_cli_command, utilities.register_cli_command("spheres", command))
        if IS_WHEEL:  # a wheel that still has operators at exit crashes (4.2) or hangs (4.5)
            atexit.register(unregister)
            undo.callback(atexit.unregister, unregister)
        _registered.append(undo.pop_all())


def unregister() -> None:
    while _registered:
        _registered.pop().close()


def _extend(undo: ExitStack, host: Any, item: Callable) -> None:
    host.append(item)
    undo.callback(host.remove, item)
