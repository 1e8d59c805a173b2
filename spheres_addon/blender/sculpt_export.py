"""Any star-shaped mesh as a sculpt map."""

from pathlib import Path
from typing import Any

import numpy as np
from bpy.props import BoolProperty, StringProperty
from bpy.types import Context, Event
from mathutils import Vector

from ..errors import SphereError
from ..files import replacing
from ..geometry.coordinates import lat_lon
from ..model import sculpt_map
from . import images
from .operator_base import RefusingOperator, active_mesh_object, in_object_mode
from .properties import as_property
from .rays import outer_points
from .uv_repair import star_shaped_surface


class SPHERES_OT_export_sculpt_map(RefusingOperator):
    """Write the active mesh as a sculpt map for Second Life or OpenSimulator"""

    bl_idname, bl_label = "spheres.export_sculpt_map", "Export Sculpt Map"
    bl_options = set()  # noqa: RUF012

    filepath: StringProperty(name="File", description="A .png or .tga", subtype="FILE_PATH")  # type: ignore[valid-type]
    check_existing: BoolProperty(default=True, options={"HIDDEN"})  # type: ignore[valid-type]
    size: as_property(sculpt_map.SIZE)  # type: ignore[valid-type]

    def invoke(self, context: Any, event: Event) -> set[Any]:
        self.filepath = self.filepath or "sculpt.png"
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def run(self, context: Context) -> None:
        obj, path = active_mesh_object(context), images.resolved(self.filepath)
        size = sculpt_map.SIZE.checked(self.size)
        sculpt_map.check_path(path)
        with in_object_mode(obj):
            star_shaped_surface(obj.data)
            write_sculpt_map(obj, [obj], path, size)
        self.report({"INFO"}, f"Wrote {path}")


def write_sculpt_map(root: Any, parts: list[Any], path: Path, size: int) -> None:
    directions = sculpt_map.grid_directions(size).reshape(-1, 3)
    points = outer_points(root, parts, directions)
    if (missed := np.isnan(points[:, 0])).any():
        latitude, longitude = lat_lon(directions[missed.argmax()])
        raise SphereError(
            "a sculpt map needs a surface all round the origin: "
            f"{root.name!r} has none at {latitude:.0f}°, {longitude:.0f}°"
        )
    box = np.array([Vector(corner) for part in parts for corner in part.bound_box])
    colours = sculpt_map.encoded(points, box.min(axis=0), box.max(axis=0)).reshape(size, size, 3)
    with replacing(path) as draft:
        images.save_pixels(
            draft, colours, data=True, file_format=sculpt_map.FILE_FORMATS[path.suffix.lower()]
        )
