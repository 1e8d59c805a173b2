"""A binary PLY is one mesh of triangles, with Z up. Many readers take its faces to be all of one size."""

from pathlib import Path

import numpy as np

from ..mesh.arrays import Array, Floats, Ints, blocks
from ..mesh.measures import normals_as_shown
from ..mesh.surface import Surface
from ..mesh.triangulation import in_triangles
from ..projection.pixels import encoded
from .model import Model, Node, color_attribute
from .vertices import Column, as_vertices, facing_out, placed, turned

_FACE = np.dtype([("size", "u1"), ("vertices", "<u4", 3)])
_POINTS, _NORMALS, _COLORS, _UVS = "x y z", "nx ny nz", "red green blue alpha", "s t"


def write(model: Model, path: Path) -> None:
    surfaces = [each for _, each, _ in model.meshes()]
    wanted = {
        _POINTS: True,
        # Flat normals would part every face, and readers find those by themselves.
        _NORMALS: not all(each.flat_faces is not None and each.flat_faces.all() for each in surfaces),
        _COLORS: any(map(color_attribute, surfaces)),
        _UVS: any(each.uvs is not None for each in surfaces),
    }
    groups = [names for names, is_wanted in wanted.items() if is_wanted]
    meshes = [_mesh(*each, groups) for each in model.meshes()]
    header = [
        "ply\nformat binary_little_endian 1.0\ncomment Spheres",
        f"element vertex {sum(len(columns[_POINTS]) for columns, _ in meshes)}",
        *(
            f"property {'uchar' if each == _COLORS else 'float'} {name}"
            for each in groups
            for name in each.split()
        ),
        f"element face {sum(len(triangles) for _, triangles in meshes)}",
        "property list uchar uint vertex_indices\nend_header\n",
    ]
    with path.open("wb") as file:
        file.write("\n".join(header).encode())
        for columns, _ in meshes:
            for block in blocks(len(columns[_POINTS])):
                file.write(np.hstack([columns[each][block].view(np.uint8) for each in groups]).data)
        first = 0
        for columns, triangles in meshes:
            for block in blocks(len(triangles)):
                faces = np.empty(block.stop - block.start, _FACE)
                faces["size"], faces["vertices"] = 3, triangles[block] + first
                file.write(faces.data)
            first += len(columns[_POINTS])


def _mesh(node: Node, surface: Surface, matrix: Floats, groups: list[str]) -> tuple[dict[str, Array], Ints]:
    columns: dict[str, Column] = {_POINTS: ("POINT", placed(surface.positions, matrix))}
    if _NORMALS in groups:
        domain, normals = normals_as_shown(surface)
        columns[_NORMALS] = domain, turned(normals, matrix)
    if _COLORS in groups:
        columns[_COLORS] = _colors(node, surface)
    if _UVS in groups:
        no_uvs = "POINT", np.zeros((len(surface.positions), 2), np.float32)
        columns[_UVS] = (
            no_uvs if surface.uvs is None else ("CORNER", surface.uvs.astype(np.float32, copy=False))
        )
    vertices = as_vertices(surface, columns)
    return vertices.columns, facing_out(in_triangles(surface, vertices.of_corners), matrix)


def _colors(node: Node, surface: Surface) -> Column:
    if attribute := color_attribute(surface):
        return attribute.domain, encoded(surface.extras[attribute], np.uint8, is_srgb=True)
    color = next((each.color for each in node.materials if each), (1, 1, 1))
    code = encoded(np.array([*color, 1.0]), np.uint8, is_srgb=True)
    return "POINT", np.tile(code, (len(surface.positions), 1))
