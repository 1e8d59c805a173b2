"""A skirt is a wall round an open surface, which hides the crack between it and its neighbours."""

from collections.abc import Callable

import numpy as np

from .arrays import Floats
from .surface import Surface, hinted
from .topology import open_sides, with_copied_points, with_faces


def with_skirt(surface: Surface, hem: Callable[[Floats], Floats]) -> Surface:
    """Add a skirt, which stretches the rim's UVs and normals. `hem` gives the point below each rim point."""
    starts, ends, faces = open_sides(surface)
    a, b = surface.corner_verts[starts], surface.corner_verts[ends]
    below = np.empty(len(surface.positions), np.int32)
    below[a] = len(surface.positions) + np.arange(len(a))
    skirted = with_faces(
        with_copied_points(surface, a, hem(surface.positions[a])),
        np.stack([b, a, below[a], below[b]], axis=1).ravel(),
        np.full(len(a), 4),
        np.stack([ends, starts, starts, ends], axis=1).ravel(),
        faces,
        surface.corner_edges[starts],
    )
    return hinted(skirted, rim=np.concatenate([np.sort(a), below[a]]))
