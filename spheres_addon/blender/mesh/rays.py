"""This module finds where a ray from a sphere's centre meets its surface."""

import bpy
import numpy as np
from bpy.types import Object
from mathutils import Matrix, Vector

from ...errors import SphereError
from ...mesh.arrays import Array, Floats, normalised

# A ray along an edge or through a vertex can slip between the faces, so it is tried again just beside.
_NUDGES = np.array([[0, 0, 0], [3, 2, 1], [-2, 3, -1], [1, -3, 2], [-3, -1, -2]]) * 4e-7


def outer_points(root: Object, parts: list[Object], directions: Floats) -> Floats:
    """Return the outermost point of the evaluated parts in each direction, in `root`'s space, or else NaN."""
    graph = bpy.context.evaluated_depsgraph_get()
    targets = []
    reach = 0.0
    for part in (each.evaluated_get(graph) for each in parts):
        if not part.is_evaluated or part.original.hide_viewport:
            raise SphereError(f"{part.name!r} is disabled in the viewport, so it has no surface to find")
        to_root = Matrix() if part.original == root else root.matrix_world.inverted_safe() @ part.matrix_world
        reach = max(reach, *(1.01 * (to_root @ Vector(corner)).length for corner in part.bound_box))
        targets.append((part, to_root, to_root.inverted_safe()))

    def distance(direction: Array) -> float:
        for nudge in _NUDGES:
            distances = []
            for part, to_root, to_part in targets:
                start = to_part @ Vector((direction + nudge) * reach)
                ray = to_part.translation - start
                hit, point, _, _ = part.ray_cast(start, ray / ray.length, distance=ray.length)
                if hit:
                    distances.append((to_root @ point).length)
            if distances:
                return max(distances)
        return np.nan

    units = normalised(directions)
    return units * np.array([distance(unit) for unit in units])[:, None]
