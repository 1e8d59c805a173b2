"""This module raises faces as columns."""

from collections.abc import Callable

import numpy as np

from .arrays import Floats, Ints, lengths, normalised
from .measures import summed_at
from .surface import Loops, Surface
from .topology import only_faces, with_copied_points, with_faces

_TAPER = 0.02


def with_columns(surface: Surface, groups: Ints, raised: Callable[[Floats, Ints], Floats]) -> Surface:
    """Raise the faces of each group together, on walls round their rim. The faces of group −1 stay.

    `raised` is given points and, for each, a face that it belongs to. It returns their new positions.
    """
    loops = Loops(surface.face_starts, np.flatnonzero(groups >= 0))
    if not len(loops.faces):
        return surface
    group = loops.spread(groups[loops.faces]).astype(np.int64) << 32
    faces = loops.spread(loops.faces)
    verts, edges = surface.corner_verts[loops.corners], surface.corner_edges[loops.corners]
    _, firsts, tops = np.unique(group | verts, return_index=True, return_inverse=True)
    tops = tops + len(surface.positions)
    _, sides, uses = np.unique(group | edges, return_index=True, return_counts=True)
    start = sides[uses == 1]
    end = loops.following[start]
    # Each column narrows a little, so that no two walls coincide.
    feet = surface.positions[verts[firsts]]
    _, owners = np.unique(group[firsts], return_inverse=True)
    middles = summed_at(owners, feet, 0) / np.bincount(owners)[:, None]
    narrowed = normalised(feet + _TAPER * (middles[owners] - feet)) * lengths(feet)[:, None]
    built = with_faces(
        with_copied_points(surface, verts[firsts], raised(narrowed, faces[firsts])),
        np.concatenate([tops, np.stack([verts[start], verts[end], tops[end], tops[start]], axis=1).ravel()]),
        np.concatenate([loops.sizes, np.full(len(start), 4)]),
        np.concatenate([loops.corners, loops.corners[np.stack([start, end, end, start], axis=1).ravel()]]),
        np.concatenate([loops.faces, faces[start]]),
        edges[start],
    )
    return only_faces(built, np.concatenate([groups < 0, np.ones(built.face_count - len(groups), bool)]))
