"""This module makes a dome of whole faces, with a horizontal base ring."""

from dataclasses import replace

import numpy as np

from .arrays import Floats, Ints, dot, lengths
from .measures import area_vectors
from .surface import Surface
from .topology import border_vertices, only_faces, open_sides

_MAX_CANDIDATES = 24
_TOLERANCE = 1e-6


def snapped(shape: Surface, z: float, step: float) -> tuple[Surface, Ints] | None:
    """Return the unit shape above the ring nearest to the plane, and that ring; or None if no ring will do.

    The ring is moved along meridians on to the plane. It goes once round the axis, and moving it must fold no
    face. `step` is the length of an edge.
    """
    heights = shape.positions[:, 2].round(9)
    lowest = np.minimum.reduceat(heights[shape.corner_verts], shape.face_starts[:-1])
    candidates = np.unique(lowest[np.abs(np.arcsin(np.clip(lowest, -1, 1)) - np.arcsin(z)) < step])
    old_border = shape.positions[border_vertices(shape)]
    domes = (
        _dome(only_faces(shape, lowest >= ring_z), z, old_border)
        for ring_z in candidates[:: len(candidates) // _MAX_CANDIDATES + 1]
    )
    best = min(filter(None, domes), key=lambda dome: dome[2], default=None)
    if best is None:
        return None
    dome, ring, farthest_move = best
    return (dome, ring) if farthest_move < step else None


def _dome(kept: Surface, z: float, old_border: Floats) -> tuple[Surface, Ints, float] | None:
    """Return the dome, its ring and the farthest that any vertex has moved, or None if it is not valid."""
    starts, ends, _ = open_sides(kept)
    a, b = kept.corner_verts[starts], kept.corner_verts[ends]
    xy = kept.positions[:, 0] + 1j * kept.positions[:, 1]
    angles = np.angle(xy[b] * xy[a].conj())
    if len(old_border):  # of a range of the globe, only the lower parallel can be the ring
        is_ring = (angles > _TOLERANCE) & (kept.positions[a, 2] < kept.positions[:, 2].min() + _TOLERANCE)
        a, b = a[is_ring], b[is_ring]
    elif not len(a) or angles.min() < _TOLERANCE or not np.isclose(angles.sum(), 2 * np.pi):
        return None
    ring = np.union1d(a, b)
    positions = kept.positions.copy()
    if not len(ring):
        return None
    moved = xy[ring] / np.abs(xy[ring]) * np.sqrt(1 - z * z)
    positions[ring] = np.stack([moved.real, moved.imag, np.full(len(ring), z)], axis=1)
    dome = replace(kept, positions=positions)
    is_low = positions[:, 2] < z + _TOLERANCE
    before = area_vectors(kept)
    is_valid = (
        np.count_nonzero(is_low) == len(ring)
        and np.count_nonzero(is_low[kept.edges].all(axis=1)) == len(a)
        and np.add.reduceat(is_low[kept.corner_verts].astype(int), kept.face_starts[:-1]).max() <= 2
        and (dot(area_vectors(dome), before) > 0.15 * dot(before, before)).all()
    )
    return (dome, ring, float(lengths(positions[ring] - kept.positions[ring]).max())) if is_valid else None


def with_ring_in_plane(wall: Surface, ring: Ints, z: float) -> Surface | None:
    """Move the ring into the plane, keeping its distances from the centre. Return None if that folds it."""
    positions = wall.positions.copy()
    across = np.hypot(*positions[ring, :2].T.astype(float))
    new_across_squared = across**2 + positions[ring, 2].astype(float) ** 2 - z * z
    positions[ring, 2] = z
    if new_across_squared.min() <= 0 or np.count_nonzero(positions[:, 2] <= np.float32(z)) > len(ring):
        return None
    positions[ring, :2] *= (np.sqrt(new_across_squared) / across)[:, None]
    return replace(wall, positions=positions)
