"""This operator reads the latitude and longitude under the mouse."""

from typing import Any, NamedTuple

import bpy
import numpy as np
from bpy.types import Context, Event, Object, Operator, UILayout
from bpy_extras import view3d_utils
from mathutils import Vector

from ....building.parts import parts_by_key
from ....errors import SphereError
from ....form.declaration import Setting
from ....outputs.tiles import tile_at
from ...state import stored
from ...state.properties import as_property
from ...state.scene.placement import lat_lon_on
from ..add_operators import make_active
from ..sidebar import entered_position
from .world_tools import add_stamp

_MOST_OBSTACLES = 32


class Picked(NamedTuple):
    latitude: float
    longitude: float
    tile: int | None
    root: Object

    @property
    def coordinates(self) -> str:
        return f"{self.latitude:.6f}, {self.longitude:.6f}"

    def __str__(self) -> str:
        return self.coordinates + ("" if self.tile is None else f"   tile {self.tile}")


def picked(context: Context, origin: Vector, direction: Vector) -> Picked | None:
    """Return the place on the first sphere along a ray. A placed object answers with where it stands."""
    graph = context.evaluated_depsgraph_get()
    for _ in range(_MOST_OBSTACLES):
        hit, point, _, _, obj, _ = context.scene.ray_cast(graph, origin, direction)
        if not hit:
            break
        if _is_seen_through(obj.original):
            origin = point + direction * (1e-5 * max(point.length, 1))
            continue
        if placed := _placed(obj.original):
            return _at(placed.parent, placed.matrix_world.translation)
        if root := stored.root_of(obj.original):
            return _at(root, point)
        origin = point + direction * 1e-5 * max(point.length, (point - origin).length)
    return None


def _is_seen_through(obj: Object) -> bool:
    if not ((key := stored.record_of(obj).part) and (root := stored.root_of(obj))):
        return False
    part = parts_by_key(stored.as_built(root)).get(key)
    return part is not None and (part.role.is_sky or part.role.follows_camera)


def _placed(obj: Object) -> Any:
    """Return the placed object that this is, or is a part of."""
    while obj.parent and not stored.record_of(obj).placed:
        obj = obj.parent
    return obj if obj.parent and stored.record_of(obj.parent).built else None


def _at(root: Object, point: Vector) -> Picked:
    sphere = stored.as_built(root)
    if "unfold" in sphere.dials_in_use() and root.get("unfold"):
        raise SphereError("set Unfold to 0 to pick coordinates")
    latitude, longitude = map(float, lat_lon_on(root, np.array(point)))
    tile = int(tile_at(sphere, latitude, longitude)) if sphere.has_tiles else None
    return Picked(latitude, longitude, tile, root)


def offer_landing(layout: UILayout) -> None:
    layout.operator("spheres.pick", text="Land Here", icon="TRACKER").land = True


class SPHERES_OT_pick(Operator):
    """Show the latitude and longitude under the mouse, and copy them with a click"""

    bl_idname, bl_label = "spheres.pick", "Pick Coordinates"
    __annotations__ = {
        "stamp": as_property(
            Setting(False, "Stamp", "Put a stamp there, like the active one"), options={"SKIP_SAVE"}
        ),
        "land": as_property(Setting(False, "Land", "Make a landing there"), options={"SKIP_SAVE"}),
    }

    @classmethod
    def description(cls, context: Context, properties: Any) -> str:
        return (
            "Click a place on a world, and get a descent from orbit to there"
            if properties.land
            else cls.__doc__
        )

    @property
    def _hint(self) -> str:
        own = self.properties
        purpose = "land" if own.land else "place a stamp" if own.stamp else "copy the coordinates"
        return f"Click to {purpose}; Esc or right-click to stop"

    def execute(self, context: Context) -> set[Any]:
        return self.invoke(context, None)

    def invoke(self, context: Context, event: Event | None) -> set[Any]:
        if _view(context) is None:
            self.report({"ERROR"}, "pick needs a 3D view; scripts can use position_to_lat_lon")
            return {"CANCELLED"}
        context.window.cursor_modal_set("EYEDROPPER")
        _view(context).header_text_set(self._hint)
        context.window_manager.modal_handler_add(self)
        return {"RUNNING_MODAL"}

    def modal(self, context: Context, event: Event) -> set[Any]:
        if _view(context) is None or (event.type in ("ESC", "RIGHTMOUSE") and event.value == "PRESS"):
            self.cancel(context)
            return {"CANCELLED"}
        # With Alt, the left button navigates where a three-button mouse is emulated.
        clicked = event.type == "LEFTMOUSE" and event.value == "PRESS" and not event.alt
        ray = _ray_under_mouse(context, event) if clicked or event.type == "MOUSEMOVE" else None
        if ray is None:
            return {"PASS_THROUGH"}
        try:
            found = picked(context, *ray)
        except SphereError as error:
            _view(context).header_text_set(str(error))
            return {"PASS_THROUGH"}
        _view(context).header_text_set(f"{found or 'No sphere here'}   |   {self._hint}")
        if not (clicked and found):
            return {"RUNNING_MODAL" if clicked else "PASS_THROUGH"}
        self.cancel(context)
        if self.properties.land:
            return self._land(context, found)
        return self._place_stamp(found) if self.properties.stamp else self._copy(context, found)

    def _copy(self, context: Context, found: Picked) -> set[Any]:
        context.window_manager.clipboard = found.coordinates
        entered: Any = entered_position(context)
        entered.latitude, entered.longitude = found.latitude, found.longitude
        self.report({"INFO"}, f"Copied {found}")
        return {"FINISHED"}

    def _land(self, context: Context, found: Picked) -> set[Any]:
        make_active(context, [found.root])
        operators: Any = bpy.ops
        try:
            return operators.spheres.land_here(
                "EXEC_DEFAULT", True, latitude=found.latitude, longitude=found.longitude
            )
        except RuntimeError as error:
            self.report({"ERROR"}, str(error).removeprefix("Error: "))
            return {"CANCELLED"}

    def _place_stamp(self, found: Picked) -> set[Any]:
        try:
            add_stamp(found.root, found.latitude, found.longitude)
        except SphereError as error:
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        bpy.ops.ed.undo_push(message="Place Stamp")
        return {"FINISHED"}

    def cancel(self, context: Context) -> None:
        context.window.cursor_modal_restore()
        if _view(context):
            _view(context).header_text_set(None)
            _view(context).tag_redraw()


def _view(context: Context) -> Any:
    """Return the 3D view that it was started in. A button in another editor uses the screen's largest."""
    if context.area is None or context.area.type == "VIEW_3D":
        return context.area
    views = (each for each in context.screen.areas if each.type == "VIEW_3D")
    return max(views, key=lambda each: each.width * each.height, default=None)


def _ray_under_mouse(context: Context, event: Event) -> tuple[Vector, Vector] | None:
    """Return the ray, or None over the sidebar or a header, which lie on top of the view."""
    under = [
        region
        for region in _view(context).regions
        if 0 <= event.mouse_x - region.x < region.width and 0 <= event.mouse_y - region.y < region.height
    ]
    if [region.type for region in under] != ["WINDOW"]:
        return None
    region = under[0]
    view = region, region.data, (event.mouse_x - region.x, event.mouse_y - region.y)
    return view3d_utils.region_2d_to_origin_3d(*view), view3d_utils.region_2d_to_vector_3d(*view)
