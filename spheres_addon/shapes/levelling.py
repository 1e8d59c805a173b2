"""A dome's vertices are moved with the icosahedron's symmetry, until one ring of them is level.

Like struts move alike, so the dome keeps the fewest lengths. For 3V and 4V this is David Kruschke's dome.
"""

from dataclasses import replace

import numpy as np

from ..mesh.arrays import Floats, Ints, normalised
from ..mesh.snapping import snapped
from ..mesh.surface import Surface
from .solids import Solid

_ROUNDS = 12


def _symmetries(solid: Solid, points: Floats) -> tuple[Floats, Ints]:
    """Return the rotations and mirrors that the points have, and where each of those takes every point."""
    orders = (0, 1, 2), (1, 2, 0), (2, 0, 1), (0, 2, 1), (2, 1, 0), (1, 0, 2)
    matrices = np.linalg.inv(solid.corners[solid.faces[0]]) @ solid.corners[solid.faces[:, orders]].reshape(
        -1, 3, 3
    )
    images = np.array([(points @ each @ points.T).argmax(axis=1) for each in matrices])
    is_kept = np.abs(points @ matrices - points[images]).max(axis=(1, 2)) < 1e-9
    return matrices[is_kept], images[is_kept]


def levelled(sphere: Surface, solid: Solid, z: float, step: float) -> tuple[Surface, float] | None:
    """Return the sphere with the ring nearest to `z` made level, and that ring's height; or None."""
    if (found := snapped(sphere, z, step)) is None:
        return None
    points = sphere.positions
    ring = (found[0].positions[found[1]] @ points.T).argmax(axis=1)
    matrices, images = _symmetries(solid, points)
    # Each move raises one vertex of the ring, and does the like to every vertex that is like it.
    moves = np.zeros((len(ring), len(points), 3))
    np.add.at(moves, (np.arange(len(ring)), images[:, ring]), matrices[:, None, 2])
    for _ in range(_ROUNDS):
        along = moves - points * (moves * points).sum(axis=2, keepdims=True)
        rises = along[:, ring, 2] - along[:, ring, 2].mean(axis=1, keepdims=True)
        amounts = np.linalg.lstsq(rises.T, points[ring, 2].mean() - points[ring, 2], rcond=1e-9)[0]
        points = normalised(points + np.tensordot(amounts, along, 1))
    if np.ptp(points[ring, 2]) > 1e-11 or np.abs(points - sphere.positions).max() > step / 2:
        return None
    return replace(sphere, positions=points), float(points[ring, 2].mean())
