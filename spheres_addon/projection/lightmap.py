"""A second UV layer with no overlap, for baked light.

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

_APART = 4  # from one chart to the next, in u, until they are packed
_MARGIN = 0.012  # of the whole square, on each side of a chart
_LOOSE_BAND = 0.15  # of the height, for the faces that have no chart


def with_charts(bare: Surface) -> Surface:
    normals = area_vectors(bare)
    if bare.hints.is_chunk:
        normals = np.broadcast_to(normals.sum(axis=0), normals.shape)
    charts = np.repeat(
        (normals @ CUBE_FACES[:, 2].T + np.arange(6) * 1e-9 * lengths(normals)[:, None]).argmax(axis=1),
        bare.face_sizes,
    )
    points = gather(bare.positions, bare.corner_verts)
    u, v = (dot(points, CUBE_FACES[charts, axis]) for axis in (0, 1))
    return replace(bare, lightmap_uvs=np.stack([u + _APART * charts, v], axis=1, dtype=np.float32))


def packed(surface: Surface) -> Surface:
    if surface.lightmap_uvs is None or not surface.face_count:
        return surface
    loops, (u, v) = Loops(surface.face_starts), surface.lightmap_uvs.T.astype(float)
    x, y = (each - loops.spread(each[loops.firsts]) for each in (u, v))
    areas = loops.spread(loops.reduce(np.add, x * y[loops.following] - y * x[loops.following]))
    is_loose, result = areas == 0, np.empty((len(u), 2), np.float32)
    charts = np.where(is_loose, -1, 2 * np.rint(u / _APART).astype(int) + (areas < 0))
    used = np.flatnonzero(np.bincount(charts + 1)[1:])
    height = 1 - _LOOSE_BAND * is_loose.any()
    for chart, corner, size in zip(used, *_cells(len(used), height), strict=False):
        places = np.stack([u * (-1 if chart % 2 else 1), v], axis=1)[charts == chart]
        places -= places.min(axis=0)
        result[charts == chart] = corner + _MARGIN + places / places.max(axis=0) * (size - 2 * _MARGIN)
    if is_loose.any():
        loose = Loops(surface.face_starts, np.flatnonzero(is_loose[loops.firsts]))
        corners, sizes = _cells(len(loose.faces), _LOOSE_BAND - _MARGIN)
        turns = (
            2
            * np.pi
            * (np.arange(len(loose.corners)) - loose.spread(loose.firsts) + 0.5)
            / loose.spread(loose.sizes)
        )
        within = 0.5 + 0.42 * np.stack([np.cos(turns), np.sin(turns)], axis=1)
        result[loose.corners] = (loose.spread(corners) + within * sizes[0]) * (1 - 2 * _MARGIN, 1) + (
            _MARGIN,
            height,
        )
    return replace(surface, lightmap_uvs=result)


def _cells(count: int, height: float) -> tuple[Floats, Floats]:
    """The corners and sizes of so many, nearly square, in a band that is 1 wide."""
    columns = max(min(ceil(np.sqrt(count / height)), count), 1)
    size = np.array([1 / columns, height / max(-(-count // columns), 1)])
    return np.stack(np.divmod(np.arange(count), columns)[::-1], axis=1) * size, np.tile(size, (count, 1))
