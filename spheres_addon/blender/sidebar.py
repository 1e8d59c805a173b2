"""The Spheres tab of the 3D view's sidebar."""

from typing import Any

from bpy.types import Panel, PropertyGroup

from ..model.placement import Site
from .properties import as_property


class SpheresSite(PropertyGroup):
    __annotations__ = {name: as_property(each, precision=6) for name, each in Site.settings().items()}


class SPHERES_PT_sidebar(Panel):
    bl_space_type, bl_region_type, bl_category = "VIEW_3D", "UI", "Spheres"
    bl_label = "Latitude and Longitude"

    def draw(self, context: Any) -> None:
        layout: Any = self.layout
        site, fields = context.window_manager.spheres_site, layout.column(align=True)
        place = layout.operator("spheres.place", icon="PINNED")
        for name in Site.settings():
            fields.prop(site, name)
            setattr(place, name, getattr(site, name))
        layout.operator("spheres.pick", icon="EYEDROPPER")
