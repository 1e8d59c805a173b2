"""These operators give a sphere a camera, a sun and a view transform."""

from math import radians
from typing import Any

import bpy
from bpy.types import Context, Object, UILayout
from mathutils import Matrix

from ....settings.sphere import Sphere
from ....settings.view import View
from ...state import stored
from ...state.assembly import Assembly
from ...state.properties import as_property, values_of
from ...state.scene import lighting
from ...state.scene.true_colors import has_true_colors, show_true_colors
from ...state.scene.viewing import SUN_STRENGTH, aim_camera, aim_sun_beside, reach_of
from ...state.scene.window import preview_with_scene_lights
from ..operator_base import RefusingOperator
from ..settings_layout import paragraph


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
        if stored.is_inside_out(obj):
            far = (obj.matrix_world.translation - eye).length + reach_of(Assembly.of(obj))
            lens.clip_end = max(lens.clip_end, 1.1 * far)


class SPHERES_OT_new_sun(RefusingOperator):
    """Add a sun lamp, which lights the sphere from beside the camera"""

    bl_idname, bl_label = "spheres.new_sun", "Add Sun"

    def run(self, context: Context) -> None:
        add_sun(context.scene)


class SPHERES_OT_true_colors(RefusingOperator):
    """Set the scene's view transform to Standard, under which data has exactly the colours of its map"""

    bl_idname, bl_label = "spheres.true_colors", "Use True Colors"

    def run(self, context: Context) -> None:
        show_true_colors(context.scene)


def offer_true_colors(layout: UILayout, context: Context, root: Object) -> None:
    if stored.as_built(root).traits.has_true_colors and not has_true_colors(context.scene):
        paragraph(layout, context, "The scene's view transform changes the colours of data", "INFO")
        layout.operator("spheres.true_colors", icon="COLOR")


def add_sun(scene: Any) -> None:
    light: Any = bpy.data.lights.new("Sun", "SUN")
    light.energy = SUN_STRENGTH
    lamp = bpy.data.objects.new("Sun", light)
    lamp.visible_camera = True  # so that Cycles shows its disc
    scene.collection.objects.link(lamp)
    from_the_front = Matrix.Rotation(radians(90), 4, "X")
    aim_sun_beside(lamp, scene.camera.matrix_world if scene.camera else from_the_front)
    lamp.location = (
        lamp.rotation_euler.to_matrix().col[2] * 4
    )  # out of the way, on the side that it shines from
    lighting.follow(scene)


def bring_sun(scene: Any) -> None:
    """Light a world that the user has just added."""
    if lighting.sun_in(scene) is None:
        add_sun(scene)
    preview_with_scene_lights()


def needs_sun(sphere: Sphere) -> bool:
    return not sphere.inside and (sphere.traits.needs_sun or sphere.material_in_use() in ("TERRAIN", "GAS"))


def offer_sun(layout: UILayout, context: Context, root: Object) -> None:
    """Say so if a sphere that needs a sun has none, and offer one."""
    sphere = stored.as_built(root)
    if needs_sun(sphere) and lighting.sun_in(context.scene) is None:
        consequence = ", so the air is evenly lit" if sphere.traits.air_depth else ""
        paragraph(layout, context, f"The scene has no sun{consequence}", "INFO")
        layout.operator("spheres.new_sun", icon="LIGHT_SUN")
