"""Our colours are linear Rec. 709. From Blender 5 a file may work in other primaries, such as ACEScg's."""

import bpy
import numpy as np
from mathutils import Color

from ..looks.ramps import Stops
from ..mesh.arrays import Floats


def name() -> str | None:
    """Return the file's working space, or None if it is ours."""
    space = getattr(getattr(bpy.data, "colorspace", None), "working_space", "")
    return space if space and "709" not in space else None


def from_rec709() -> Floats | None:
    if name() is None:
        return None
    return np.array([Color(each).from_rec709_linear_to_scene_linear() for each in np.eye(3).tolist()]).T


def stops_in(stops: Stops) -> Stops:
    """Return a ramp of ours in the working space."""
    return stops if (matrix := from_rec709()) is None else _converted(stops, matrix)


def stops_from(stops: Stops) -> Stops:
    """Return a ramp of the file's in our space."""
    return stops if (matrix := from_rec709()) is None else _converted(stops, np.linalg.inv(matrix))


def _converted(stops: Stops, matrix: Floats) -> Stops:
    rows = np.array(stops)
    rows[:, 1:4] = rows[:, 1:4] @ matrix.T
    return tuple(map(tuple, rows.tolist()))
