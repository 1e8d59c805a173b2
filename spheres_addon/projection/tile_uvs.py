"""The TILE layout puts each tile alone in the unit square, with its northernmost corner at the top."""

from dataclasses import replace

import numpy as np

from ..mesh.arrays import Floats, dot, gather
from ..mesh.surface import Surface, faces_by_size

NEARLY_NORTH = np.array([1e-4, 2e-4, 1])  # a little off, so that rounding never decides between two corners


def _outline(size: int) -> Floats:
    """Return a tile's UVs. A quad fills the square, and any other tile is a regular polygon within it."""
    if size == 4:
        return np.array([[1, 1], [0, 1], [0, 0], [1, 0]], np.float32)
    angles = 2 * np.pi * np.arange(size) / size
    return (0.5 + np.stack([-np.sin(angles), np.cos(angles)], axis=1) / 2).astype(np.float32)


def tile_layout(surface: Surface) -> Surface:
    heights = gather(dot(surface.positions, NEARLY_NORTH), surface.corner_verts)
    uvs = np.empty((len(heights), 2), np.float32)
    for size, _, corners in faces_by_size(surface):
        turned = np.stack([np.roll(_outline(size), top, axis=0) for top in range(size)])
        uvs[corners] = gather(turned, heights[corners].reshape(-1, size).argmax(axis=1)).reshape(-1, 2)
    return replace(surface, uvs=uvs, seams=np.full(len(surface.edges), surface.closed))
