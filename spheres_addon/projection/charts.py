"""Cube maps and the octahedral map are layouts of flat charts, whose borders are edges of the mesh."""

from collections.abc import Callable
from functools import partial

import numpy as np

from ..mesh.arrays import Floats, Ints, blocks
from ..mesh.surface import Surface, hinted
from .lat_lon import spread
from .seams import with_uvs

# A chart takes points, and for each a direction that picks the chart, and returns u and v. A direction on a
# border gives NaN.
Chart = Callable[[Floats, Floats], tuple[Floats, Floats]]

# Each face of a cube map has its right, up and outward axes here. The order is OpenGL's, in which a direction
# is (x, z, −y).
CUBE_FACES = np.array(
    [
        [[0, 1, 0], [0, 0, 1], [1, 0, 0]],
        [[0, -1, 0], [0, 0, 1], [-1, 0, 0]],
        [[1, 0, 0], [0, 1, 0], [0, 0, 1]],
        [[1, 0, 0], [0, -1, 0], [0, 0, -1]],
        [[1, 0, 0], [0, 0, 1], [0, -1, 0]],
        [[-1, 0, 0], [0, 0, 1], [0, 1, 0]],
    ]
)

# Each layout gives the column, and the row from the bottom, of each cube face in OpenGL's order.
CELLS = {
    "CUBE_STRIP": np.array([[0, 0], [1, 0], [2, 0], [3, 0], [4, 0], [5, 0]]),
    "CUBE_CROSS": np.array([[2, 1], [0, 1], [1, 2], [1, 0], [1, 1], [3, 1]]),
    "CUBE_TALL_CROSS": np.array([[2, 2], [0, 2], [1, 3], [1, 1], [1, 2], [1, 0]]),
    "CUBE_ATLAS": np.array([[0, 1], [1, 1], [2, 1], [0, 0], [1, 0], [2, 0]]),
}
ATLAS_MARGIN = 0.02  # of a cell, on each side


def cube_map_layout(width: int, height: int) -> str:
    """Return the layout that an image's shape implies, or "" if it is no cube map."""
    if width == 6 * height:
        return "CUBE_STRIP"
    return "CUBE_CROSS" if 3 * width == 4 * height else ""


def columns_and_rows(cells: Ints) -> list[int]:
    return (cells.max(axis=0) + 1).tolist()


def _cube(cells: Ints, margin: float, points: Floats, towards: Floats) -> tuple[Floats, Floats]:
    x, y, z = points
    sizes = np.abs(towards)
    along_x, along_y, along_z = (sizes[k] > np.maximum(sizes[k - 1], sizes[k - 2]) for k in range(3))
    major = np.where(along_x, x, np.where(along_z, z, -y))
    face = (major < 0) + 2 * (along_z + 2 * along_y.view(np.int8))
    depth = np.abs(major)
    right = np.where(along_x, y, x) / np.where(along_z, depth, major)
    up = np.where(along_z, y, z) / np.where(along_z, major, depth)
    right[~(along_x | along_y | along_z)] = np.nan
    u, v = (
        ((cell + 0.5).astype(np.float32).take(face) + offset * (0.5 - margin)) / float(count)
        for cell, offset, count in zip(cells.T, (right, up), columns_and_rows(cells), strict=True)
    )
    return u, v


def _octahedral(points: Floats, towards: Floats) -> tuple[Floats, Floats]:
    x, y, z = np.abs(points)
    total = 2 * (x + y + z)
    south = towards[2] < 0
    u = np.copysign(np.where(south, x + z, x) / total, towards[0]) + 0.5
    v = np.copysign(np.where(south, y + z, y) / total, towards[1]) + 0.5
    u[south & ((towards[0] == 0) | (towards[1] == 0))] = np.nan
    return u, v


CHARTS: dict[str, Chart] = {
    "CUBE_STRIP": partial(_cube, CELLS["CUBE_STRIP"], 0.0),
    "CUBE_CROSS": partial(_cube, CELLS["CUBE_CROSS"], 0.0),
    "CUBE_ATLAS": partial(_cube, CELLS["CUBE_ATLAS"], ATLAS_MARGIN),
    "OCTAHEDRAL": _octahedral,
}


def chart_layout(surface: Surface, layout: str) -> Surface:
    """Add the UVs and seams of a chart layout.

    A vertex inside a chart has one UV. A face with a corner on a border takes the chart of its middle.
    """
    chart = CHARTS[layout]
    coordinates = surface.hints.grid_points if layout == "CUBE_ATLAS" else surface.positions
    assert coordinates is not None
    per_vertex = np.empty((len(coordinates), 2), np.float32)
    with np.errstate(divide="ignore", invalid="ignore"):  # on the borders
        for block in blocks(len(coordinates)):
            points = coordinates[block].T.astype(np.float32, order="C")
            per_vertex[block, 0], per_vertex[block, 1] = chart(points, points)

    uvs, suspects = spread(surface, per_vertex)
    corners = coordinates[surface.corner_verts[suspects.corners]].astype(np.float32)
    middles = suspects.spread(suspects.reduce(np.add, corners))
    uvs[suspects.corners] = np.stack(chart(corners.T, middles.T), axis=1)
    return with_uvs(hinted(surface, grid_points=None, map_points=None), uvs, suspects, per_vertex)
