"""A lightmap is a second UV layer with no overlap, for baked lighting.

The bare shape is convex, so the faces that look along one axis cannot overlap when seen along it: that gives
up to six charts. Later steps copy these UVs. A shell's inner wall gets them mirrored, and a rim, a skirt or a
cap gets them without area. Packing then gives each mirrored chart, and each such face, a place of its own.
"""

from dataclasses import replace
from math import ceil

import numpy as np

from ..mesh.arrays import Floats, dot, gather, lengths
from ..mesh.measures import area_vectors
from ..mesh.surface import Loops, Surface
from .charts import CUBE_FACES

_CHART_SPACING = 4  # from one chart to the next, in u, until they are packed
_MARGIN = 0.012  # of the whole square, on each side of a chart
_LOOSE_BAND = 0.15  # of the height, for the faces that have no chart


def with_charts(bare: Surface) -> Surface:
    normals = area_vectors(bare)
    if bare.hints.is_chunk:
        normals = np.broadcast_to(normals.sum(axis=0), normals.shape)
    axes = CUBE_FACES[:, 2].T
    face_charts = (normals @ axes + np.arange(6) * 1e-9 * lengths(normals)[:, None]).argmax(axis=1)
    charts = np.repeat(face_charts, bare.face_sizes)
    points = gather(bare.positions, bare.corner_verts)
    u, v = (dot(points, CUBE_FACES[charts, axis]) for axis in (0, 1))
    return replace(bare, lightmap_uvs=np.stack([u + _CHART_SPACING * charts, v], axis=1, dtype=np.float32))


def packed(surface: Surface) -> Surface:
    if surface.lightmap_uvs is None or not surface.face_count:
        return surface
    loops = Loops(surface.face_starts)
    u, v = surface.lightmap_uvs.T.astype(float)
    x, y = (each - loops.spread(each[loops.firsts]) for each in (u, v))
    areas = loops.spread(loops.reduce(np.add, x * y[loops.following] - y * x[loops.following]))
    is_loose = areas == 0
    result = np.empty((len(u), 2), np.float32)
    charts = np.where(is_loose, -1, 2 * np.rint(u / _CHART_SPACING).astype(int) + (areas < 0))
    used = np.flatnonzero(np.bincount(charts + 1)[1:])
    height = 1 - _LOOSE_BAND if is_loose.any() else 1.0
    for chart, corner, size in zip(used, *_cells(len(used), height), strict=False):
        chart_uvs = np.stack([u * (-1 if chart % 2 else 1), v], axis=1)[charts == chart]
        chart_uvs -= chart_uvs.min(axis=0)
        result[charts == chart] = corner + _MARGIN + chart_uvs / chart_uvs.max(axis=0) * (size - 2 * _MARGIN)
    if is_loose.any():
        loose = Loops(surface.face_starts, np.flatnonzero(is_loose[loops.firsts]))
        corners, sizes = _cells(len(loose.faces), _LOOSE_BAND - _MARGIN)
        corner_numbers = np.arange(len(loose.corners)) - loose.spread(loose.firsts)
        angles = 2 * np.pi * (corner_numbers + 0.5) / loose.spread(loose.sizes)
        in_cell = 0.5 + 0.42 * np.stack([np.cos(angles), np.sin(angles)], axis=1)
        in_band = loose.spread(corners) + in_cell * sizes[0]
        result[loose.corners] = in_band * (1 - 2 * _MARGIN, 1) + (_MARGIN, height)
    return replace(surface, lightmap_uvs=result)


def _cells(count: int, height: float) -> tuple[Floats, Floats]:
    """Return the corners and sizes of `count` nearly square cells, in a band that is 1 wide."""
    columns = max(min(ceil(np.sqrt(count / height)), count), 1)
    size = np.array([1 / columns, height / max(-(-count // columns), 1)])
    return np.stack(np.divmod(np.arange(count), columns)[::-1], axis=1) * size, np.tile(size, (count, 1))
