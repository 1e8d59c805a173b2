"""This module finds where a ray from a sphere's centre meets its surface."""

from typing import Any, NamedTuple, cast

import bpy
import numpy as np
from bpy.types import Object
from mathutils import Matrix, Vector
from mathutils.interpolate import poly_3d_calc

from ...errors import SphereError
from ...mesh.arrays import Array, Floats, normalised
from .attributes import mesh_of

# A ray along an edge or through a vertex can slip between the faces, so it is tried again just beside.
_NUDGES = np.array([[0, 0, 0], [3, 2, 1], [-2, 3, -1], [1, -3, 2], [-3, -1, -2]]) * 4e-7


class _Hit(NamedTuple):
    distance: float  # from the centre
    part: Object  # evaluated
    face: int
    point: Vector  # in the part's space


def outer_points(root: Object, parts: list[Object], directions: Floats, frame: Floats) -> Floats:
    """Return the outermost point of the evaluated parts in each direction, or else NaN.

    Both are in the sphere's space, which `frame` takes to the root's.
    """
    units = normalised(directions)
    return (
        units
        * np.array([hit.distance if hit else np.nan for hit in _hits(root, parts, units, frame)])[:, None]
    )


def outer_values(
    root: Object, parts: list[Object], directions: Floats, frame: Floats, attribute: str
) -> list[Floats]:
    """Return, for each of those points, an attribute's values at its face's vertices, and their weights."""

    def around(hit: _Hit | None) -> Floats:
        if hit is None or attribute not in (mesh := mesh_of(hit.part)).attributes:
            return np.array([[0.0], [1.0]])
        values, verts = cast(Any, mesh.attributes[attribute]).data, mesh.polygons[hit.face].vertices
        weights = poly_3d_calc([mesh.vertices[each].co[:] for each in verts], hit.point)
        return np.array([[values[each].value for each in verts], weights])

    return [around(hit) for hit in _hits(root, parts, normalised(directions), frame)]


def _hits(root: Object, parts: list[Object], units: Floats, frame: Floats) -> list[_Hit | None]:
    graph = bpy.context.evaluated_depsgraph_get()
    targets = []
    reach = 0.0
    for part in (each.evaluated_get(graph) for each in parts):
        if not part.is_evaluated or part.original.hide_viewport:
            raise SphereError(f"{part.name!r} is disabled in the viewport, so it has no surface to find")
        to_sphere = (
            Matrix() if part.original == root else root.matrix_world.inverted_safe() @ part.matrix_world
        )
        to_sphere = Matrix(np.linalg.inv(frame).tolist()) @ to_sphere
        reach = max(reach, *(1.01 * (to_sphere @ Vector(corner)).length for corner in part.bound_box))
        targets.append((part, to_sphere, to_sphere.inverted_safe()))

    def outermost(direction: Array) -> _Hit | None:
        for nudge in _NUDGES:
            hits = []
            for part, to_sphere, to_part in targets:
                start = to_part @ Vector((direction + nudge) * reach)
                if not (ray := to_part.translation - start).length:  # A modifier has left it no faces.
                    continue
                is_hit, point, _, face = part.ray_cast(start, ray / ray.length, distance=ray.length)
                if is_hit:
                    hits.append(_Hit((to_sphere @ point).length, part, face, point))
            if hits:
                return max(hits, key=lambda hit: hit.distance)
        return None

    return [outermost(unit) for unit in units]
