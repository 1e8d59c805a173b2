"""These operators paint a world's land, place its stamps, and export its maps."""

from functools import partial
from typing import Any

import bpy
from bpy.types import Context, Event, Object

from ....errors import SphereError, warn
from ....form.declaration import Kind, Setting
from ....layers.ground.stamps import Stamp
from ....outputs.world_maps import MapOptions
from ...export.from_scene import check_outputs
from ...export.world_maps import as_in_scene, write_maps
from ...images import datablocks
from ...images.painted import held_image
from ...paths import resolved
from ...state import saving, stored
from ...state.assembly import Assembly
from ...state.dials import as_posed
from ...state.properties import as_property
from ...state.scene.window import show_solid
from ...transaction import NewBlocks
from ..add_operators import make_active
from ..operator_base import RefusingOperator

_BLANK_SIZE = 2048, 1024


def _settings_of(root: Object) -> Any:
    record = stored.record_of(root)
    return getattr(record, record.type)


def add_stamp(root: Object, latitude: float, longitude: float) -> None:
    """Add a stamp at a place. It is like the active one of the list, or else a mountain."""
    settings, record = _settings_of(root), stored.record_of(root)
    like = settings.stamps[min(settings.stamps_index, len(settings.stamps) - 1)] if settings.stamps else None
    values = {name: getattr(like, name) for name in Stamp.settings()} if like else {}
    with stored.quietly():  # so that it is built once
        stamp = settings.stamps.add()
        for name, value in (values | {"latitude": latitude}).items():
            setattr(stamp, name, value)
        settings.stamps_index = len(settings.stamps) - 1
    stamp.longitude = longitude
    if record.error:
        raise SphereError(record.error)


class SPHERES_OT_paint_land(RefusingOperator):
    """Paint the active sphere's land in white and its sea in black. Reload Files shows the result"""

    bl_idname, bl_label = "spheres.paint_land", "Paint Land"

    def run(self, context: Context) -> None:
        saving.adopt(root := stored.active_root(context))
        sphere = stored.as_built(root)
        if sphere.uv_layout != "EQUIRECT" or not sphere.map_frame().is_whole:
            raise SphereError("painting needs UVs that are a whole lat/lon map: set uv_layout to EQUIRECT")
        if Assembly.of(root).body != [root]:
            raise SphereError(
                "painting needs a sphere in one piece: paint on another, and use its image here"
            )
        if mask := sphere.stack.value("land_mask"):
            image = held_image(mask) or datablocks.load("land_mask", mask, NewBlocks())
        else:
            image = _blank_mask(root)
        stored.link_files(root)
        paint = context.scene.tool_settings.image_paint
        paint.mode, paint.canvas = "IMAGE", image
        make_active(context, [root])
        bpy.ops.object.mode_set(mode="TEXTURE_PAINT")
        show_solid()
        _take_white(context.scene.tool_settings)


def _take_white(tools: Any) -> None:
    """Give the brush white for land, and black as its second colour."""
    # Blender 5.0 moved the shared colours from the tool settings to each mode.
    shared = getattr(tools.image_paint, "unified_paint_settings", None) or tools.unified_paint_settings
    for owner in filter(None, (shared, tools.image_paint.brush)):
        owner.color, owner.secondary_color = (1, 1, 1), (0, 0, 0)


def _blank_mask(root: Object) -> Any:
    image: Any = bpy.data.images.new(f"{root.name} Land", *_BLANK_SIZE, is_data=True)
    image.generated_color = 0.5, 0.5, 0.5, 1
    _settings_of(root).land_mask = image.name
    if error := stored.record_of(root).error:
        bpy.data.images.remove(image)
        raise SphereError(error)
    return image


class SPHERES_OT_export_maps(RefusingOperator):
    """Write the active sphere's height, colour, normal, land, rivers and other maps as plain images"""

    bl_idname, bl_label = "spheres.export_maps", "Export Maps"
    __annotations__ = {
        "filepath": as_property(
            Setting("", "File", "A .png or .exr, with {map} in its name", kind=Kind.PATH)
        ),
        "width": as_property(MapOptions.settings()["map_width"]),
        "map_layout": as_property(MapOptions.settings()["map_layout"]),
    }

    def invoke(self, context: Context, event: Event) -> set[Any]:
        if (root := stored.root_of(context.active_object)) is None:
            return self.execute(context)
        self.properties.filepath = f"{bpy.path.clean_name(root.name)}_{{map}}.png"
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def run(self, context: Context) -> None:
        root, own = stored.active_root(context), self.properties
        saving.adopt(root)
        if not own.filepath:
            raise SphereError("filepath is missing: name the files to write")
        path = resolved(own.filepath)
        path = path if path.suffix else path.with_suffix(".png")
        path = path if "{map}" in str(path) else path.with_stem(path.stem + "_{map}")
        options = MapOptions(map_width=own.width, map_layout=own.map_layout)
        if stored.has_pending_changes(root):
            warn("the changes that wait for Rebuild are not exported")
        for line in write_maps(
            as_posed(root), path, options, partial(check_outputs, root), as_in_scene(root)
        ):
            self.report({"INFO"}, line)
