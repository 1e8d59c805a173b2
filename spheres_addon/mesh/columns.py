"""Faces raised as columns."""

from collections.abc import Callable

import numpy as np

from .arrays import Floats, Ints, lengths, normalised
from .measures import summed_at
from .surface import Loops, Surface
from .topology import only_faces, with_copied_points, with_faces

_TAPER = 0.02


def with_columns(surface: Surface, groups: Ints, raised: Callable[[Floats, Ints], Floats]) -> Surface:
    """The faces of each group rise together, on walls round their rim; those of group −1 stay.

    `raised` gives the new place of each point, and is told a face that it belongs to.
    """
    loops = Loops(surface.face_starts, np.flatnonzero(groups >= 0))
    if not len(loops.faces):
        return surface
    group, faces = loops.spread(groups[loops.faces]).astype(np.int64) << 32, loops.spread(loops.faces)
    verts, edges = surface.corner_verts[loops.corners], surface.corner_edges[loops.corners]
    _, firsts, tops = np.unique(group | verts, return_index=True, return_inverse=True)
    _, sides, uses = np.unique(group | edges, return_index=True, return_counts=True)
    start, tops = sides[uses == 1], tops + len(surface.positions)
    end = loops.following[start]
    # Each narrows a little, so that no two walls lie in one place.
    feet, (_, owners) = surface.positions[verts[firsts]], np.unique(group[firsts], return_inverse=True)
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
