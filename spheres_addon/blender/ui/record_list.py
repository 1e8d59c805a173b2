"""A list of records is drawn with its buttons, and with the fields of its active item below."""

from typing import Any

from bpy.types import Context, UILayout, UIList, bpy_struct

from ...form.declaration import Setting

_FIELDS_IN_ROW = 3


class SPHERES_UL_records(UIList):
    def draw_item(
        self,
        context: Context,
        layout: UILayout,
        data: Any,
        item: Any,
        icon: Any,
        active_data: Any,
        active_property: Any,
        index: Any = 0,
        flags: Any = 0,
    ) -> None:
        """Show the first few fields, which tell the items apart."""
        words = []
        for name in list(type(item).__annotations__)[:_FIELDS_IN_ROW]:
            value = getattr(item, name)
            if item.bl_rna.properties[name].type == "ENUM":
                value = layout.enum_item_name(item, name, value)
            words.append(f"{value:g}" if isinstance(value, float) else str(value))
        layout.label(text=", ".join(words), translate=False)


def draw_records(layout: UILayout, owner: bpy_struct, setting: Setting) -> None:
    owner = getattr(owner, "properties", owner)  # a list cannot be drawn from an operator itself
    name = setting.name
    layout.label(text=setting.label)
    row = layout.row()
    row.use_property_split = False
    row.template_list(SPHERES_UL_records.__name__, name, owner, name, owner, f"{name}_index", rows=3)
    buttons = row.column(align=True)
    buttons.prop(owner, f"{name}_add", text="", icon="ADD")
    buttons.prop(owner, f"{name}_remove", text="", icon="REMOVE")
    if items := getattr(owner, name):
        active = items[min(getattr(owner, f"{name}_index"), len(items) - 1)]
        for each in setting.record.settings():
            layout.prop(active, each)
