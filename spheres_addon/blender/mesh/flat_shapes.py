"""Blender's own constrained triangulation and its own font give the flat shapes of regions and labels."""

from itertools import chain
from typing import Any

import bpy
import numpy as np
from mathutils.geometry import delaunay_2d_cdt

from ...mesh.arrays import Floats, Ints
from . import attributes


def triangulate(points: Floats, edges: Ints) -> tuple[Floats, Ints]:
    places: Any
    places, _, triangles, *_ = delaunay_2d_cdt(points.tolist(), edges.tolist(), [], 0, 1e-7, False)
    return np.fromiter(chain.from_iterable(places), float).reshape(-1, 2), np.array(triangles, int).reshape(
        -1, 3
    )


def typeset(text: str, boldness: float) -> tuple[Floats, Ints]:
    curve: Any = bpy.data.curves.new("~text", "FONT")
    obj = bpy.data.objects.new("~text", curve)
    try:
        curve.body, curve.resolution_u = "".join(filter(str.isprintable, text)), 2
        curve.align_x, curve.offset_y, curve.offset = "CENTER", -0.3, boldness
        if not (mesh := obj.to_mesh()) or not mesh.polygons:
            return np.empty((0, 2)), np.empty((0, 3), int)
        mesh.loop_triangles.foreach_get(
            "vertices", corners := np.empty(3 * len(mesh.loop_triangles), np.int32)
        )
        return attributes.read(mesh, "position")[:, :2].astype(float), corners.reshape(-1, 3)
    finally:
        bpy.data.objects.remove(obj)
        bpy.data.curves.remove(curve)
