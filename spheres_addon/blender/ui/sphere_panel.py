"""The Sphere panel in the Properties editor, and its button."""

import textwrap
from typing import Any, Literal

from bpy.types import Context, Panel, UILayout

from ...errors import SphereError
from ..state import stored
from ..state.changes import until_changed
from ..state.reconciler import is_edited, rebuild
from .operator_base import RefusingOperator, in_object_mode
from .settings_layout import draw_settings


class SPHERES_OT_rebuild(RefusingOperator):
    """Build the active sphere again from its stored settings. Edits made by hand to its mesh are lost"""

    bl_idname, bl_label = "spheres.rebuild", "Rebuild Sphere"

    def run(self, context: Context) -> None:
        root = stored.root_of(getattr(context, "object", None)) or stored.active_root(context)
        with in_object_mode(context.active_object or root):
            rebuild(root, stored.as_set(root), asked=True)
        stored.record_of(root).warning = ""


class SPHERES_PT_sphere(Panel):
    bl_space_type, bl_region_type, bl_context = "PROPERTIES", "WINDOW", "data"
    bl_label = "Sphere"
    bl_options = {"HIDE_HEADER"}  # noqa: RUF012

    @classmethod
    def poll(cls, context: Context) -> bool:
        return stored.root_of(context.object) is not None

    def draw(self, context: Context) -> None:
        # Only a panel without a header of its own comes before Blender's, at the top.
        outer: Any = self.layout
        header, layout = outer.panel("spheres_sphere")
        header.label(text=self.bl_label)
        if layout:
            self._draw_body(layout, context)

    def _draw_body(self, layout: UILayout, context: Context) -> None:
        root = stored.root_of(context.object)
        record = stored.record_of(root)
        try:
            sphere_type = type(stored.as_built(root))
        except SphereError as error:
            _notice(layout, str(error), "ERROR")
            return
        layout.label(text=sphere_type.label, icon=sphere_type.icon)
        row = layout.row()
        row.prop(record, "live")
        row.operator("spheres.rebuild", text="Rebuild", icon="FILE_REFRESH")
        if context.mode != "OBJECT":
            _notice(layout, "Outside Object Mode, changes wait for Rebuild", "INFO")
        elif until_changed(root, "edited", lambda: is_edited(root)):
            _notice(
                layout,
                "The mesh was edited by hand. Changes wait for Rebuild, which discards those edits",
                "ERROR",
            )
        elif record.accepted != record.built:
            _notice(layout, "Changes wait for Rebuild", "INFO")
        _notice(layout, record.error, "CANCEL")
        _notice(layout, record.warning, "INFO")
        draw_settings(layout, sphere_type, getattr(record, sphere_type.type_name))


def _notice(layout: UILayout, text: str, icon: Literal["ERROR", "INFO", "CANCEL"]) -> None:
    column = layout.column(align=True)
    for number, line in enumerate(textwrap.wrap(text, 36)):
        column.label(text=line, icon="BLANK1" if number else icon)
