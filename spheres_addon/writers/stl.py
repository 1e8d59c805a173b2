"""A binary STL is a list of triangles, with Z up."""

import struct
from pathlib import Path

import numpy as np

from ..mesh.arrays import blocks, cross, unit_or_up
from ..mesh.triangulation import in_triangles
from .model import Model
from .vertices import facing_out, placed

_FACET = np.dtype([("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("spare", "<u2")])


def write(model: Model, path: Path) -> None:
    count = sum(len(each.corner_verts) - 2 * each.face_count for _, each, _ in model.meshes())
    with path.open("wb") as file:
        file.write(struct.pack("<80sI", b"Spheres", count))
        for _, surface, matrix in model.meshes():
            points = placed(surface.positions, matrix)
            triangles = facing_out(in_triangles(surface, surface.corner_verts), matrix)
            for block in blocks(len(triangles)):
                facets = np.zeros(block.stop - block.start, _FACET)
                facets["corners"] = corners = points.take(triangles[block], axis=0)
                a, b, c = corners.transpose(1, 2, 0).astype(float, order="C").transpose(0, 2, 1)
                facets["normal"] = unit_or_up(cross(b - a, c - a))
                file.write(facets.data)
