"""Every operator here reports a refusal, and does not crash on one."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import bpy
from bpy.types import Context, Object, Operator

from ...errors import SphereError, warnings_to
from ..feedback import reason_for, showing_progress
from ..state import stored


class RefusingOperator(Operator):
    bl_options = {"REGISTER", "UNDO"}  # noqa: RUF012

    def run(self, context: Context) -> None:
        raise NotImplementedError

    def execute(self, context: Context) -> set[Any]:
        try:
            with warnings_to(lambda message: self.report({"WARNING"}, message)), showing_progress():
                self.run(context)
        except Exception as error:
            self.report({"ERROR"}, reason_for(error))
        else:
            return {"FINISHED"}
        return {"CANCELLED"}


def panel_root(context: Context) -> Object:
    """Return the sphere that the Properties editor shows, which may be pinned, or else the active one."""
    return stored.root_of(getattr(context, "object", None)) or stored.active_root(context)


def active_mesh_object(context: Context) -> Any:
    obj = context.active_object
    if obj is None or obj.type != "MESH":
        raise SphereError("the active object must be a mesh")
    return obj


@contextmanager
def in_object_mode(obj: Object) -> Iterator[None]:
    """Leave Edit or Sculpt Mode for the block, since only then does the mesh hold its true arrays."""
    mode = obj.mode
    if mode != "OBJECT":
        bpy.ops.object.mode_set(mode="OBJECT")
    try:
        yield
    finally:
        if mode != "OBJECT":
            bpy.ops.object.mode_set(mode=mode)
