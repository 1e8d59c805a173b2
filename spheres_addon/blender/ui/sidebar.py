"""The 3D view's sidebar has a Spheres tab."""

from bpy.types import Context, Panel, PropertyGroup

from ...settings.placement import GlobePosition
from ..state.properties import as_property


class SpheresSite(PropertyGroup):
    __annotations__ = {
        name: as_property(each, precision=6) for name, each in GlobePosition.settings().items()
    }


def entered_position(context: Context) -> SpheresSite:
    return context.window_manager.spheres_site  # type: ignore[attr-defined]


class SPHERES_PT_sidebar(Panel):
    bl_space_type, bl_region_type, bl_category = "VIEW_3D", "UI", "Spheres"
    bl_label = "Latitude and Longitude"

    def draw(self, context: Context) -> None:
        layout = self.layout
        site, fields = entered_position(context), layout.column(align=True)
        place = layout.operator("spheres.place", icon="PINNED")
        for name in GlobePosition.settings():
            fields.prop(site, name)
            setattr(place, name, getattr(site, name))
        layout.operator("spheres.pick", icon="EYEDROPPER")
        view = layout.operator("spheres.frame_view", icon="VIEW_CAMERA")
        for name in GlobePosition.settings():
            setattr(view, name, getattr(site, name))
        land = layout.operator("spheres.land_here", icon="TRACKER")
        land.latitude, land.longitude = site.latitude, site.longitude  # type: ignore[attr-defined]
