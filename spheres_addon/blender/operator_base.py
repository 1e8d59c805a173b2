"""What every operator here shares: a refusal is reported, and is no crash."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import bpy
from bpy.types import Context, Operator

from ..errors import SphereError, warnings_to
from ..progress import progress_to

OUT_OF_MEMORY = "Not enough memory: ask for fewer faces or a smaller image"


class RefusingOperator(Operator):
    bl_options = {"REGISTER", "UNDO"}  # noqa: RUF012

    def run(self, context: Context) -> None:
        raise NotImplementedError

    def execute(self, context: Context) -> set[Any]:
        try:
            with warnings_to(lambda message: self.report({"WARNING"}, message)), showing_progress():
                self.run(context)
        except SphereError as error:
            self.report({"ERROR"}, str(error))
        except MemoryError:
            self.report({"ERROR"}, OUT_OF_MEMORY)
        else:
            return {"FINISHED"}
        return {"CANCELLED"}


@contextmanager
def showing_progress() -> Iterator[None]:
    """Blender's own indicator, at the mouse."""
    manager: Any = bpy.context.window_manager
    manager.progress_begin(0, 1)
    try:
        with progress_to(lambda task, share: manager.progress_update(share)):
            yield
    finally:
        manager.progress_end()


def active_mesh_object(context: Any) -> Any:
    obj = context.active_object
    if obj is None or obj.type != "MESH":
        raise SphereError("the active object must be a mesh")
    return obj


@contextmanager
def in_object_mode(obj: Any) -> Iterator[None]:
    """The active object's mesh holds its true arrays only outside Edit and Sculpt Mode."""
    mode = obj.mode
    if mode != "OBJECT":
        bpy.ops.object.mode_set(mode="OBJECT")
    try:
        yield
    finally:
        if mode != "OBJECT":
            bpy.ops.object.mode_set(mode=mode)
