"""A field of heights as the radii and normals of a surface."""

import numpy as np

from ..mesh.arrays import Floats, lengths, normalised
from ..projection.coordinates import east_and_north
from .field import Field, Steps, evaluate, in_blocks


class Relief:
    """The radius is 1 + `gain` × (height − `zero`)."""

    def __init__(self, heights: Field, steps: Steps, zero: float, gain: float) -> None:
        self._heights, self._zero, self._gain = heights.sampler(steps), zero, gain
        self._reach = min(max(min(steps), heights.finest) / 2, 0.3)

    def radii(self, points: Floats) -> Floats:
        return evaluate(self._radii, points)

    def normals(self, points: Floats) -> Floats:
        """At points of the raised surface, from the heights half a step to each side."""
        return in_blocks(len(points), lambda block: self._normals(points[block]))

    def _radii(self, directions: Floats) -> Floats:
        return (self._heights(directions) - self._zero) * self._gain + 1

    def _normals(self, points: Floats) -> Floats:
        radii = lengths(points)
        up = np.asfortranarray(points) / radii[:, None]
        ahead, normals = up * np.cos(self._reach), up
        for axis in east_and_north(up):
            aside = axis * np.sin(self._reach)
            rise = self._radii(ahead + aside) - self._radii(ahead - aside)
            normals = normals - axis * (rise / (2 * self._reach * radii))[:, None]
        return normalised(normals)
