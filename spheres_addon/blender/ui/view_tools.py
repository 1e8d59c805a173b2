"""These operators give a sphere a camera and a sun."""

from math import radians
from typing import Any

import bpy
from bpy.types import Context, Object, UILayout
from mathutils import Matrix

from ...settings.groups.conditions import has_rings
from ...settings.view import View
from ..state import lighting, stored
from ..state.assembly import Assembly
from ..state.properties import as_property, values_of
from ..state.viewing import SUN_STRENGTH, aim_camera, aim_sun_beside, reach_of
from .operator_base import RefusingOperator
from .settings_layout import paragraph


class SPHERES_OT_frame_view(RefusingOperator):
    """Put the scene's camera over a place on the active sphere, anywhere from orbit to the ground"""

    bl_idname, bl_label = "spheres.frame_view", "Frame View"
    __annotations__ = {name: as_property(each) for name, each in View.settings().items()}

    def run(self, context: Context) -> None:
        view, root, scene = View(**values_of(View, self)), stored.active_root(context), context.scene
        if scene.camera is None or scene.camera.type != "CAMERA":
            scene.camera = bpy.data.objects.new("Camera", bpy.data.cameras.new("Camera"))
            scene.collection.objects.link(scene.camera)
        context.view_layer.update()
        aim_camera(
            scene.camera, Assembly.of(root), view, scene.render.resolution_x / scene.render.resolution_y
        )
        _clip_beyond_skies(scene)
        if viewport := getattr(context.space_data, "region_3d", None):
            viewport.view_perspective = "CAMERA"


def _clip_beyond_skies(scene: Any) -> None:
    """Keep each inside-out sphere, such as a starfield, within the camera's clipping."""
    eye, lens = scene.camera.matrix_world.translation, scene.camera.data
    for obj in scene.objects:
        record = stored.record_of(obj)
        if record.built and getattr(getattr(record, record.type, None), "inside", False):
            far = (obj.matrix_world.translation - eye).length + reach_of(Assembly.of(obj))
            lens.clip_end = max(lens.clip_end, 1.1 * far)


class SPHERES_OT_new_sun(RefusingOperator):
    """Add a sun lamp, which lights the sphere from beside the camera"""

    bl_idname, bl_label = "spheres.new_sun", "Add Sun"

    def run(self, context: Context) -> None:
        light: Any = bpy.data.lights.new("Sun", "SUN")
        light.energy = SUN_STRENGTH
        lamp = bpy.data.objects.new("Sun", light)
        lamp.visible_camera = True  # so that Cycles shows its disc
        context.scene.collection.objects.link(lamp)
        camera, from_the_front = context.scene.camera, Matrix.Rotation(radians(90), 4, "X")
        aim_sun_beside(lamp, camera.matrix_world if camera else from_the_front)
        lighting.follow(context.scene)


def offer_sun(layout: UILayout, context: Context, root: Object) -> None:
    """Say so if a sphere that needs a sun has none, and offer one."""
    sphere = stored.as_built(root)
    is_world = (
        sphere.atmosphere
        or sphere.night_map
        or has_rings(sphere)
        or sphere.material_in_use() in ("TERRAIN", "GAS")
    )
    if is_world and not sphere.inside and lighting.sun_in(context.scene) is None:
        consequence = ", so the air is evenly lit" if sphere.atmosphere else ""
        paragraph(layout, context, f"The scene has no sun{consequence}", "INFO")
        layout.operator("spheres.new_sun", icon="LIGHT_SUN")
