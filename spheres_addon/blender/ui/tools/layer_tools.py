"""These operators add, move and remove a sphere's layers."""

import zlib
from collections.abc import Callable
from itertools import groupby
from typing import Any

from bpy import props
from bpy.types import Context, Menu

from ....errors import SphereError, warn
from ....files.tabular.column_names import columns_named
from ....form.declaration import Kind
from ....layers import KINDS
from ....settings.short_names import shared_names_of
from ....settings.stack import Stack
from ...state import live, stored
from ...state.views import offered_columns
from ..operator_base import RefusingOperator, panel_root

_make: Any = props  # Blender's stubs say that these functions return nothing
# Blender saves an item's number with an operator's last settings, so it must not depend on the order.
# A button holds it as a float, so it must be small.
KIND_ITEMS = [
    (name.upper(), kind.label, kind.__doc__, kind.icon, zlib.crc32(name.encode()) % 2**23 + 1)
    for name, kind in KINDS.items()
]


def _change_stack(context: Context, change: Callable[[Stack], Stack]) -> None:
    record = stored.record_of(root := panel_root(context))
    live.follow(root, lambda sphere: sphere.changed({"stack": change(sphere.stack)}))
    if record.error:
        raise SphereError(record.error)
    if stored.has_pending_changes(root) and record.warning:
        warn(record.warning)


def _order_without(context: Context, stack: Stack, index: int) -> tuple[list[int], int]:
    """Return the indices of the stack's other layers, and that of the one which this item shows."""
    names = stored.record_of(panel_root(context)).layers.keys()
    if not 0 <= index < len(names):
        raise SphereError(f"there is no layer with the index {index}: the sphere has {len(names)}")
    own = stack.names.index(names[index])
    return [each for each in range(len(stack.layers)) if each != own], own


def _without_foreign_columns(stack: Stack) -> Stack:
    """Return the stack with no layer that follows a shared column which only a removed layer's file had."""
    for index, layer in enumerate(stack.layers):
        for name in shared_names_of(type(layer)):
            is_followed = (
                layer.settings()[name].kind is Kind.COLUMN and getattr(layer, name) and not layer.owns(name)
            )
            offered = offered_columns(layer, name) if is_followed else []
            if offered and not columns_named(getattr(layer, name), offered):
                stack = stack.with_layer(index, **{name: ""})
    return stack


class SPHERES_OT_add_layer(RefusingOperator):
    """Add a layer to the active sphere"""

    bl_idname, bl_label = "spheres.add_layer", "Add Layer"
    bl_options = {"UNDO"}  # noqa: RUF012
    __annotations__ = {"kind": _make.EnumProperty(name="Kind", items=KIND_ITEMS)}

    @classmethod
    def description(cls, context: Context, properties: Any) -> str:
        return KINDS[properties.kind.lower()].__doc__ or ""

    def run(self, context: Context) -> None:
        _change_stack(context, lambda stack: stack.with_appended(KINDS[self.properties.kind.lower()]()))


class SPHERES_OT_move_layer(RefusingOperator):
    """Move the layer. A later one works on those before it, or lies on top of them"""

    bl_idname, bl_label = "spheres.move_layer", "Move Layer"
    bl_options = {"UNDO", "INTERNAL"}  # noqa: RUF012
    __annotations__ = {
        "index": _make.IntProperty(name="Index", description="Of the layer, from 0"),
        "step": _make.IntProperty(name="Step", description="How many places later it goes", default=1),
    }

    def run(self, context: Context) -> None:
        index, step = self.properties.index, self.properties.step

        def moved(stack: Stack) -> Stack:
            order, own = _order_without(context, stack, index)
            order.insert(max(own + step, 0), own)
            return stack.rearranged(order)

        _change_stack(context, moved)


class SPHERES_OT_remove_layer(RefusingOperator):
    """Remove the layer"""

    bl_idname, bl_label = "spheres.remove_layer", "Remove Layer"
    bl_options = {"UNDO", "INTERNAL"}  # noqa: RUF012
    __annotations__ = {"index": _make.IntProperty(name="Index", description="Of the layer, from 0")}

    def run(self, context: Context) -> None:
        def removed(stack: Stack) -> Stack:
            return _without_foreign_columns(
                stack.rearranged(_order_without(context, stack, self.properties.index)[0])
            )

        _change_stack(context, removed)


class SPHERES_MT_add_layer(Menu):
    bl_label = "Add Layer"

    def draw(self, context: Context) -> None:
        row, sphere = self.layout.row(), stored.as_accepted(panel_root(context))
        for family, kinds in groupby(filter(sphere.takes, KINDS.values()), lambda kind: kind.family):
            column = row.column()
            column.label(text=family.value)
            for kind in kinds:
                button: Any = column.operator("spheres.add_layer", text=kind.label, icon=kind.icon)
                button.kind = kind.kind.upper()


CLASSES = SPHERES_OT_add_layer, SPHERES_OT_move_layer, SPHERES_OT_remove_layer, SPHERES_MT_add_layer
