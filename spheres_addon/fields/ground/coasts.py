"""Stamps and masks make land and sea with the same profiles, so that their coasts match."""

import numpy as np

from ...mesh.arrays import Floats
from ..noise import smoothstep


def least_height(inside: Floats, inland: Floats, peaks: Floats, height: Floats | float = 1.0) -> Floats:
    """Return the height that new land raises the ground to. Off its coast, that falls away to −1.

    `inside` is the distance from the coast, which is −1 where the effect ends. `inland` is in radians.
    """
    inland = np.maximum(inland, 0)
    land = 0.09 * inland / (inland + 0.05) + peaks * smoothstep(inland, 0, 0.11)
    return np.where(
        inside > 0, land * height, 0.06 * np.maximum(inside, -1) - 0.94 * smoothstep(-inside, 0.12, 1)
    )


def greatest_height(inside: Floats, offshore: Floats, depth: Floats | float = 1.0) -> Floats:
    """Return the height that a new sea lowers the ground to. Behind its coast, that rises to 1."""
    offshore, behind = np.maximum(offshore, 0), np.clip(-inside, 0, 1)
    sea = 0.05 * offshore / (offshore + 0.03) + 0.5 * smoothstep(offshore, 0.015, 0.11)
    return np.where(inside > 0, -sea * depth, behind * (0.15 + 0.85 * behind * behind))
