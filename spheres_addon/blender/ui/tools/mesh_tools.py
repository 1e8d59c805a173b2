"""These operators work on anyone's mesh."""

from typing import Any

from bpy.props import BoolProperty, StringProperty
from bpy.types import Context, Event

from ....errors import SphereError
from ....outputs import sculpt_map
from ....settings.sphere import Sphere
from ...export.from_scene import check_outputs
from ...export.sculpt_export import write_sculpt_map
from ...mesh.uv_repair import fix_uvs, star_shaped_surface
from ...paths import resolved
from ...state import stored
from ...state.properties import as_property, as_typed
from ..operator_base import RefusingOperator, active_mesh_object, in_object_mode

_SEAM, _MAP_CENTER = Sphere.settings()["seam"], Sphere.settings()["map_center"]


class SPHERES_OT_fix_uvs(RefusingOperator):
    """Give the active mesh lat/lon UVs about its origin, with a clean seam and poles"""

    bl_idname, bl_label = "spheres.fix_uvs", "Fix Sphere UVs"

    seam: as_property(_SEAM)  # type: ignore[valid-type]
    map_center: as_property(_MAP_CENTER)  # type: ignore[valid-type]

    def run(self, context: Context) -> None:
        obj, centre = active_mesh_object(context), _MAP_CENTER.checked(as_typed(self.map_center))
        if obj.data.library:
            raise SphereError(f"{obj.name!r} is linked from another file, and cannot be changed")
        with in_object_mode(obj):
            self.report({"INFO"}, fix_uvs(obj.data, centre, cut=self.seam == "CUT"))


class SPHERES_OT_export_sculpt_map(RefusingOperator):
    """Write the active mesh as a sculpt map for Second Life or OpenSimulator"""

    bl_idname, bl_label = "spheres.export_sculpt_map", "Export Sculpt Map"
    bl_options = set()  # noqa: RUF012

    filepath: StringProperty(name="File", description="A .png or .tga", subtype="FILE_PATH")  # type: ignore[valid-type]
    check_existing: BoolProperty(default=True, options={"HIDDEN"})  # type: ignore[valid-type]
    size: as_property(sculpt_map.SIZE)  # type: ignore[valid-type]

    def invoke(self, context: Context, event: Event) -> set[Any]:
        self.filepath = self.filepath or "sculpt.png"
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def run(self, context: Context) -> None:
        obj, path = active_mesh_object(context), resolved(self.filepath)
        size = sculpt_map.SIZE.checked(self.size)
        sculpt_map.check_path(path)
        if root := stored.root_of(obj):
            check_outputs(root, [path])
        with in_object_mode(obj):
            star_shaped_surface(obj.data)
            write_sculpt_map(obj, [obj], path, size)
        self.report({"INFO"}, f"Wrote {path}")
