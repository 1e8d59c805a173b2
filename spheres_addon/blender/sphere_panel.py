"""The Sphere panel in the Properties editor."""

import textwrap
from typing import Any

from bpy.types import Panel

from ..errors import SphereError
from . import stored
from .changes import until_changed
from .properties import draw_settings
from .rebuilding import is_edited


class SPHERES_PT_sphere(Panel):
    bl_space_type, bl_region_type, bl_context = "PROPERTIES", "WINDOW", "data"
    bl_label = "Sphere"
    bl_options = {"HIDE_HEADER"}  # noqa: RUF012

    @classmethod
    def poll(cls, context: Any) -> bool:
        return stored.root_of(context.object) is not None

    def draw(self, context: Any) -> None:
        # Only a panel without a header of its own comes before Blender's, at the top.
        outer: Any = self.layout
        header, layout = outer.panel("spheres_sphere")
        header.label(text=self.bl_label)
        if layout:
            self._draw_body(layout, context)

    def _draw_body(self, layout: Any, context: Any) -> None:
        root = stored.root_of(context.object)
        record = root.spheres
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


def _notice(layout: Any, text: str, icon: str) -> None:
    column = layout.column(align=True)
    for number, line in enumerate(textwrap.wrap(text, 36)):
        column.label(text=line, icon="BLANK1" if number else icon)
