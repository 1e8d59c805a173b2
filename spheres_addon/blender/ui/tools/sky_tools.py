"""These operators aim the sun, put objects in the air, and export the sky."""

from typing import Any

import bpy
import numpy as np
from bpy.types import Context, Event, Material, Object

from ....errors import SphereError, listed
from ....form.declaration import Kind, Setting
from ....outputs.skies import sky_files
from ....outputs.world_maps import MapOptions
from ....settings.view import SunPosition
from ...export.from_scene import check_outputs
from ...export.sky import render_scene_sky
from ...materials.hazing import set_air
from ...nodes.sky.props import group_for
from ...paths import resolved
from ...state import stored
from ...state.assembly import Assembly
from ...state.properties import as_property, values_of
from ...state.scene import lighting
from ...state.scene.air import match_air, medium_of, name_air
from ...state.scene.placement import lat_lon_on
from ...state.scene.viewing import aim_sun
from ...transaction import NewBlocks
from ..operator_base import RefusingOperator, in_object_mode, panel_root
from .view_tools import add_sun

_SURFACES = "MESH", "CURVE", "SURFACE", "FONT", "META", "CURVES", "POINTCLOUD"


def _world(context: Context) -> Object:
    """Return the panel's sphere. While a prop is active, the scene's only world with air will do."""
    if not stored.root_of(getattr(context, "object", None)):
        worlds = [each for each in context.scene.objects if stored.record_of(each).built and medium_of(each)]
        if len(worlds) == 1:
            return worlds[0]
    return panel_root(context)


class SPHERES_OT_aim_sun(RefusingOperator):
    """Turn the scene's sun, so that it stands at this height and bearing in the sky of a place"""

    bl_idname, bl_label = "spheres.aim_sun", "Aim Sun"
    __annotations__ = {
        **{name: as_property(each) for name, each in SunPosition.settings().items()},
        "key": as_property(Setting(False, "Insert Key", "Key the lamp's rotation at this frame")),
    }

    def invoke(self, context: Context, event: Event) -> set[Any]:
        own, root, camera = self.properties, stored.root_of(context.object), context.scene.camera
        if root and camera and not own.is_property_set("latitude", ghost=False):
            (own.latitude,), (own.longitude,) = lat_lon_on(root, np.array([camera.matrix_world.translation]))
        return context.window_manager.invoke_props_dialog(self)

    def run(self, context: Context) -> None:
        position = SunPosition(**values_of(SunPosition, self))
        root, scene = _world(context), context.scene
        if lighting.sun_in(scene) is None:
            add_sun(scene)
        context.view_layer.update()
        found: Any = lighting.sun_in(scene)
        lamp = found.lamp
        if found.instancer or lamp.library:
            raise SphereError(f"the sun {lamp.name!r} is linked or in an instance, and cannot be turned here")
        if steering := [
            each.name
            for each in lamp.constraints
            if each.enabled and each.influence and each.type != "COPY_LOCATION"
        ]:
            raise SphereError(
                f"the sun {lamp.name!r} is turned by {listed(steering)}: turn that constraint off"
            )
        aim_sun(lamp, Assembly.of(root), position)
        lamp.visible_camera = True  # Cycles then shows its disc from space too.
        if self.properties.key or scene.tool_settings.use_keyframe_insert_auto:
            lamp.keyframe_insert(
                "rotation_quaternion" if lamp.rotation_mode == "QUATERNION" else "rotation_euler"
            )


class SPHERES_OT_put_in_air(RefusingOperator):
    """Give the other selected objects the active sphere's haze, and in EEVEE its sunlight and skylight"""

    bl_idname, bl_label = "spheres.put_in_air", "Put in Air"
    __annotations__ = {
        "remove": as_property(
            Setting(False, "Take Out", "Take the haze off them again"), options={"SKIP_SAVE"}
        )
    }

    def run(self, context: Context) -> None:
        shown = (each for obj in context.selected_objects for each in _shown_by(obj))
        objects = [each for each in dict.fromkeys(shown) if each.type in _SURFACES]
        if self.properties.remove:
            set_air(objects, None)
            return
        root, new_blocks = stored.active_root(context), NewBlocks()
        if not medium_of(root):
            raise SphereError(f"{root.name!r} has no air that scatters: give it the layer Air")
        if root.library:
            raise SphereError(
                f"{root.name!r} is linked from another file: make a library override of it first"
            )
        if not objects:
            raise SphereError("select the objects first, and then Shift-click the sphere")
        _fill_empty_slots(objects)
        set_air(objects, group_for(name_air(context.scene, root), root.name, new_blocks))
        match_air(Assembly.of(root), new_blocks)
        self.report({"INFO"}, f"The air of {root.name!r} now lies over the selection")


def _shown_by(obj: Object) -> list[Object]:
    """Return the object, its children and what they instance, apart from spheres with air of their own."""
    family = [obj] if medium_of(obj) else [obj, *obj.children_recursive]
    instanced = (each.instance_collection.objects for each in family if each.instance_collection)
    family += (each for objects in instanced for inner in objects for each in _shown_by(inner))
    return [each for each in family if not medium_of(each)]


def _fill_empty_slots(objects: list[Any]) -> None:
    """Give what has no material one that looks like none."""
    plain: Material | None = None
    for data in (each.data for each in objects if not (each.data.library or each.data.override_library)):
        if not data.materials or None in data.materials[:]:
            plain = plain or bpy.data.materials.new("In Air")
            if not data.materials:
                data.materials.append(plain)
            for index, material in enumerate(data.materials):
                data.materials[index] = material or plain


class SPHERES_OT_export_sky(RefusingOperator):
    """Write the view all round the scene's camera, as an HDRI or a skybox"""

    bl_idname, bl_label = "spheres.export_sky", "Export Sky"
    bl_options = {"PRESET"}  # noqa: RUF012
    __annotations__ = {
        "filepath": as_property(Setting("", "File", "An .exr or .hdr, or a .png or .jpg", kind=Kind.PATH)),
        "check_existing": as_property(Setting(True, "Check Existing", ""), options={"HIDDEN"}),
        "width": as_property(MapOptions.settings()["map_width"]),
        "map_layout": as_property(MapOptions.settings()["map_layout"]),
    }

    def invoke(self, context: Context, event: Event) -> set[Any]:
        self.properties.filepath = self.properties.filepath or "sky.exr"
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def run(self, context: Context) -> None:
        root, own = _world(context), self.properties
        if not own.filepath:
            raise SphereError("filepath is missing: name the file to write")
        path, options = resolved(own.filepath), MapOptions(map_width=own.width, map_layout=own.map_layout)
        path = path if path.suffix else path.with_suffix(".exr")
        check_outputs(root, sky_files(path, options))
        with in_object_mode(context.active_object or root):
            files = render_scene_sky(context, root, path, options)
        self.report({"INFO"}, f"Wrote {', '.join(map(str, files))}")


CLASSES = SPHERES_OT_aim_sun, SPHERES_OT_put_in_air, SPHERES_OT_export_sky
