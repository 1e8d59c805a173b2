"""Blender's own constrained triangulation and its fonts give the flat shapes of regions and labels."""

from itertools import chain
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from mathutils.geometry import delaunay_2d_cdt

from ...data.figure.lettering import Font
from ...errors import warn
from ...files.fonts import Shaped, Shaper, can_shape
from ...mesh.arrays import Floats, Ints
from . import attributes


def triangulate(points: Floats, edges: Ints) -> tuple[Floats, Ints]:
    places: Any
    places, _, triangles, *_ = delaunay_2d_cdt(points.tolist(), edges.tolist(), [], 0, 1e-7, False)
    return np.fromiter(chain.from_iterable(places), float).reshape(-1, 2), np.array(triangles, int).reshape(
        -1, 3
    )


def font_for(file: Path | None, weight: int) -> Font:
    """Return what shapes text in the user's font, or else in Blender's, with Blender's for other scripts."""
    if not can_shape():
        return _BuiltInFont(has_other=file is not None)
    utils: Any = bpy.utils
    folder = Path(utils.system_resource("DATAFILES", path="fonts"))
    preferred = [*filter(None, [file]), folder / "Inter.woff2"]
    return Shaper(preferred, sorted(folder.glob("Noto*")), weight)


class _BuiltInFont:
    """A checkout that is run in a bare Blender lacks HarfBuzz. Blender's own text only lines letters up."""

    def __init__(self, *, has_other: bool) -> None:
        self._has_other = has_other

    def shaped(self, text: str) -> Shaped:
        if self._has_other or any(each > "\u052f" and each.isalpha() for each in text):
            warn("fonts and scripts such as Arabic need uharfbuzz: install Spheres with pip, or from its zip")
        width = max((each[:, 0].max() for each in self.contours(text)), default=0)
        return Shaped([text], np.zeros((1, 2)), float(width))

    def contours(self, glyph: str) -> list[Floats]:
        curve: Any = bpy.data.curves.new("~text", "FONT")
        obj = bpy.data.objects.new("~text", curve)
        try:
            curve.body, curve.resolution_u, curve.fill_mode = glyph, 3, "NONE"
            if not (mesh := obj.to_mesh()) or not mesh.edges:
                return []
            points = attributes.read(mesh, "position")[:, :2].astype(float)
            mesh.edges.foreach_get("vertices", ends := np.empty(2 * len(mesh.edges), np.int32))
            last_points = np.flatnonzero(ends[1::2] < ends[0::2])
            return [np.vstack([each, each[:1]]) for each in np.split(points, last_points[:-1] + 1)]
        finally:
            bpy.data.objects.remove(obj)
            bpy.data.curves.remove(curve)
