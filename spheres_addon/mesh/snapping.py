"""A dome of whole faces, with a level base ring."""

from dataclasses import replace

import numpy as np

from .arrays import Floats, Ints, dot, lengths
from .measures import area_vectors
from .surface import Surface
from .topology import border_vertices, only_faces, open_sides

_TRIES = 24
_CLEAR = 1e-6


def snapped(shape: Surface, z: float, step: float) -> tuple[Surface, Ints] | None:
    """The unit shape above the nearest ring, which is moved along meridians on to the plane; and that ring.

    `step` is the length of an edge. A ring goes once round the axis, and moving it must fold no face.
    """
    heights = shape.positions[:, 2].round(9)
    lowest = np.minimum.reduceat(heights[shape.corner_verts], shape.face_starts[:-1])
    levels = np.unique(lowest[np.abs(np.arcsin(np.clip(lowest, -1, 1)) - np.arcsin(z)) < step])
    was_open = shape.positions[border_vertices(shape)]
    domes = (
        _dome(only_faces(shape, lowest >= level), z, was_open)
        for level in levels[:: len(levels) // _TRIES + 1]
    )
    found = min(filter(None, domes), key=lambda dome: dome[2], default=None)
    return found[:2] if found and found[2] < step else None


def _dome(kept: Surface, z: float, was_open: Floats) -> tuple[Surface, Ints, float] | None:
    """With its ring, and the farthest that any vertex has moved."""
    starts, ends, _ = open_sides(kept)
    a, b = kept.corner_verts[starts], kept.corner_verts[ends]
    around = kept.positions[:, 0] + 1j * kept.positions[:, 1]
    turns = np.angle(around[b] * around[a].conj())
    if len(was_open):  # of a range of the globe, only the lower parallel can be the ring
        is_ring = (turns > _CLEAR) & (kept.positions[a, 2] < kept.positions[:, 2].min() + _CLEAR)
        a, b = a[is_ring], b[is_ring]
    elif not len(a) or turns.min() < _CLEAR or not np.isclose(turns.sum(), 2 * np.pi):
        return None
    ring, positions = np.union1d(a, b), kept.positions.copy()
    if not len(ring):
        return None
    moved = around[ring] / np.abs(around[ring]) * np.sqrt(1 - z * z)
    positions[ring] = np.stack([moved.real, moved.imag, np.full(len(ring), z)], axis=1)
    dome, is_low = replace(kept, positions=positions), positions[:, 2] < z + _CLEAR
    before = area_vectors(kept)
    is_sound = (
        np.count_nonzero(is_low) == len(ring)
        and np.count_nonzero(is_low[kept.edges].all(axis=1)) == len(a)
        and np.add.reduceat(is_low[kept.corner_verts].astype(int), kept.face_starts[:-1]).max() <= 2
        and (dot(area_vectors(dome), before) > 0.15 * dot(before, before)).all()
    )
    return (dome, ring, float(lengths(positions[ring] - kept.positions[ring]).max())) if is_sound else None


def levelled(wall: Surface, ring: Ints, z: float) -> Surface | None:
    """With the ring in the plane, each vertex as far from the centre as it was. None if that folds it."""
    positions = wall.positions.copy()
    across = np.hypot(*positions[ring, :2].T.astype(float))
    room = across**2 + positions[ring, 2].astype(float) ** 2 - z * z
    positions[ring, 2] = z
    if room.min() <= 0 or np.count_nonzero(positions[:, 2] <= np.float32(z)) > len(ring):
        return None
    positions[ring, :2] *= (np.sqrt(room) / across)[:, None]
    return replace(wall, positions=positions)
