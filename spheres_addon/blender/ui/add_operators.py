"""Each sphere type and each preset has an Add operator."""

from functools import partial
from typing import Any, ClassVar, cast

import bpy
from bpy.types import Collection, Context, Event, Object, OperatorProperties
from bpy_extras.object_utils import object_add_grid_scale_apply_operator
from mathutils import Euler, Matrix

from ...building.crops import with_crop
from ...building.parts import warn_of_notices
from ...errors import SphereError
from ...files.image_sets import file_exists
from ...form.declaration import Setting
from ...settings.placement import Placement
from ...settings.presets import BALLS, PRESETS, Preset
from ...settings.sphere import Sphere
from ...settings.types.catalogue import SPHERE_TYPES
from ...settings.types.grid_types import RANGE_SETTINGS
from ..images.inputs import BLENDER_FILES
from ..linked_files import readable
from ..mesh.updating import thinnest_wall
from ..state import operator_values, stored
from ..state.assembly import Assembly
from ..state.edit_mode import add_in_edit_mode
from ..state.live import without_incomplete
from ..state.properties import as_properties, as_property
from ..state.reconciler import create
from ..state.scene.solid_view import show_coasts
from ..state.scene.window import note_added, show_attribute_colors, show_textures
from .layer_layout import draw_short_layers
from .operator_base import RefusingOperator
from .redo_layers import layer_properties
from .settings_layout import as_length, draw_sections, draw_shape, folded_panel, paragraph
from .tools.view_tools import bring_sun, needs_sun


class AddSphere(RefusingOperator):
    bl_options = {"REGISTER", "UNDO", "PRESET"}  # noqa: RUF012
    sphere_type: ClassVar[type[Sphere]]
    preset: ClassVar[Preset]
    preset_sphere: ClassVar[Sphere]

    @classmethod
    def poll(cls, context: Context) -> bool:
        if cls.sphere_type.in_chunks and context.mode == "EDIT_MESH":
            cls.poll_message_set("A planet is several objects: add it in Object Mode")
            return False
        return context.scene.library is None

    def invoke(self, context: Context, event: Event) -> set[Any]:
        object_add_grid_scale_apply_operator(self, context)
        _forget_lost_files(self.properties, self.sphere_type)
        if not self.properties.is_property_set("sun"):
            self.properties.sun = True
        return self.execute(context)

    def draw(self, context: Context) -> None:
        layout = self.layout
        root = stored.root_of(context.active_object)
        base = operator_values.base_of(self.properties, self.preset_sphere)
        try:
            sphere = operator_values.sphere_of(self.properties, self.preset_sphere)
        except SphereError as error:
            sphere = base  # Its settings stay in view, so that the wrong one can be mended.
            paragraph(layout, context, str(error), "CANCEL")
        draw_shape(layout, context, sphere, self)
        if root and (least := thinnest_wall(Assembly.of(root).body)):
            layout.label(text=f"Thinnest wall: {as_length(least)}")
        if needs_sun(sphere):
            layout.prop(self, "sun")
        draw_sections(layout, sphere, self)
        if body := folded_panel(layout, "Transform"):
            for name in Placement.settings():
                body.prop(self, name)
        draw_short_layers(layout, context, sphere, base, self)

    def run(self, context: Context) -> None:
        sphere = operator_values.sphere_of(self.properties, self.preset_sphere)
        if sphere.layers and not self.properties.stack:
            operator_values.note_layers(self.properties, sphere)
        warn_of_notices(sphere)
        is_ranged = sphere.follows_crop and any(map(self.properties.is_property_set, RANGE_SETTINGS))
        if self.options.is_repeat or not is_ranged:
            sphere = with_crop(sphere, BLENDER_FILES)
        matrix = placement_of(self.properties, context)
        if context.mode == "EDIT_MESH":
            add_in_edit_mode(context.edit_object, sphere, matrix)
        else:
            assembly = self._create(sphere, context.collection, matrix)
            if self.properties.sun and needs_sun(sphere):
                bring_sun(context.scene)
            is_seen = self.preset.values or not bpy.app.background
            if (
                is_seen
                and sphere.traits.has_relief
                and show_coasts(assembly)
                and not sphere.terrain_attributes
            ):
                show_textures()
            note_added(assembly.root)
            make_active(context, list(assembly.objects.values()))
        if sphere.texture or sphere.material == "IMAGE" or sphere.traits.pattern:
            show_textures()
        elif sphere.terrain_attributes:
            show_attribute_colors()

    def _create(self, sphere: Sphere, collection: Collection, matrix: Matrix) -> Assembly:
        build = partial(create, name=self.preset.label, collection=collection, matrix=matrix)
        if not (self.options.is_repeat or self.options.is_invoke):  # A script's incomplete layer is refused.
            return build(sphere)
        assembly, needs = without_incomplete(sphere, build)
        if needs:
            stored.accept(assembly.root, stored.anchored(sphere))
            stored.note_needs(assembly.root, needs)
        return assembly


def placement_of(properties: OperatorProperties, context: Context) -> Matrix:
    """Return the new object's matrix. Fill in what the caller left out, as Blender's primitives do.

    Blender's own helper for this ignores an `align` given without a rotation, and needs a window.
    """
    if not properties.is_property_set("location"):
        properties.location = context.scene.cursor.location
    if not properties.is_property_set("rotation"):
        if not properties.is_property_set("align"):
            properties.align = context.preferences.edit.object_align
        view = getattr(context.space_data, "region_3d", None)
        if properties.align == "CURSOR":
            properties.rotation = context.scene.cursor.matrix.to_euler()
        elif properties.align == "VIEW" and view:
            properties.rotation = view.view_matrix.to_3x3().inverted().to_euler()
    placement = Placement(location=properties.location[:], rotation=properties.rotation[:])
    return Matrix.LocRotScale(placement.location, Euler(placement.rotation), None)


def _forget_lost_files(properties: OperatorProperties, sphere_type: type[Sphere]) -> None:
    """Unset the last run's lost paths, since a refusal would leave no redo panel to mend them in."""
    for name, setting in sphere_type.settings().items():
        last_path = setting.is_path and not properties.is_property_set(name) and getattr(properties, name)
        is_image = setting.takes_image and last_path and last_path in bpy.data.images
        if last_path and not (is_image or file_exists(readable(last_path))):
            properties.property_unset(name)


def _forget_rotation(properties: OperatorProperties, context: Context) -> None:
    properties.property_unset("rotation")


_PLACEMENT, _EACH_TIME = Placement.settings(), {"SKIP_SAVE", "SKIP_PRESET"}
PLACEMENT_PROPERTIES = {
    "align": as_property(_PLACEMENT["align"], options={"SKIP_SAVE"}, update=_forget_rotation),
    "location": as_property(_PLACEMENT["location"], options=_EACH_TIME, subtype="TRANSLATION"),
    "rotation": as_property(
        _PLACEMENT["rotation"], options=_EACH_TIME, subtype="EULER", description="Turns about X, Y and Z"
    ),
}


SUN_PROPERTY = as_property(
    Setting(False, "Sun", "Add a sun lamp, if it is a world and the scene has none"), options=_EACH_TIME
)


def make_active(context: Context, objects: list[Object]) -> None:
    """Select just these new objects, and make the first the active one."""
    obj = objects[0]
    if context.mode != "OBJECT":
        bpy.ops.object.mode_set(mode="OBJECT")
    for selected in list(context.view_layer.objects.selected):
        selected.select_set(False)
    if getattr(context.space_data, "local_view", None):
        for each in objects:
            each.local_view_set(cast(bpy.types.SpaceView3D, context.space_data), True)
    for each in objects:
        each.select_set(True)
    context.view_layer.objects.active = obj
    if context.preferences.edit.use_enter_edit_mode and obj.type == "MESH" and obj.visible_get():
        bpy.ops.object.mode_set(mode="EDIT")


def _operator_for(name: str, preset: Preset) -> type[AddSphere]:
    """Return an Add operator. A world has its own, since Blender remembers each operator's last settings."""
    sphere_type = preset.sphere_type
    sphere = sphere_type(**preset.values)
    properties = (
        as_properties(sphere_type, sphere.values())
        | PLACEMENT_PROPERTIES
        | layer_properties(sphere)
        | {"sun": SUN_PROPERTY}
    )
    members = {
        "bl_idname": f"spheres.add_{name}",
        "bl_label": f"Add {preset.label}",
        "bl_description": preset.tooltip,
        "preset": preset,
        "preset_sphere": sphere,
        "sphere_type": sphere_type,
        "__annotations__": properties,
    }
    return type(f"SPHERES_OT_add_{name}", (AddSphere,), members)


CLASSES = (
    *(_operator_for(name, Preset(cls.label, cls.__doc__, cls, {})) for name, cls in SPHERE_TYPES.items()),
    *(_operator_for(f"world_{name}", preset) for name, preset in PRESETS.items()),
    *(_operator_for(f"ball_{name}", preset) for name, preset in BALLS.items()),
)
