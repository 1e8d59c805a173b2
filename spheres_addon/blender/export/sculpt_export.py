"""Any star-shaped mesh can be written as a sculpt map."""

from pathlib import Path

import numpy as np
from bpy.types import Object
from mathutils import Vector

from ...errors import SphereError
from ...files import image_files
from ...files.writing import replacing
from ...outputs import sculpt_map
from ...projection.coordinates import lat_lon
from ...projection.pixels import encoded
from ..mesh.rays import outer_points


def write_sculpt_map(root: Object, parts: list[Object], path: Path, size: int) -> None:
    directions = sculpt_map.grid_directions(size).reshape(-1, 3)
    points = outer_points(root, parts, directions, np.eye(4))
    if (missed := np.isnan(points[:, 0])).any():
        latitude, longitude = lat_lon(directions[missed.argmax()])
        raise SphereError(
            "a sculpt map needs a surface all round the origin: "
            f"{root.name!r} has none at {latitude:.0f}°, {longitude:.0f}°"
        )
    box = np.array([Vector(corner) for part in parts for corner in part.bound_box])
    colors = sculpt_map.as_colors(points, box.min(axis=0), box.max(axis=0)).reshape(size, size, 3)
    with replacing(path) as draft:
        image_files.write(draft, encoded(colors, np.uint8))
