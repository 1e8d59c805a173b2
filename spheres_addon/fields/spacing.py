"""The samples of an adaptive mesh lie close together near its eyes, and far apart elsewhere."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from ..mesh.arrays import Floats
from .field import FINEST_STEP, Steps
from .noise import Points


class Eyes(NamedTuple):
    """This record holds places above the ground, as the directions of their feet and their altitudes."""

    feet: Floats  # (eyes, 3)
    altitudes: Floats  # in radii

    def thinned(self, slack: float) -> "Eyes":
        """Return them without each one that has a lower eye within `slack` times its altitude."""
        left, kept = np.argsort(self.altitudes, kind="stable"), []
        while len(left):
            kept.append(left[0])
            gaps = np.linalg.norm(self.feet[left] - self.feet[left[0]], axis=1)
            left = left[gaps > slack * self.altitudes[left]]
        return Eyes(self.feet[kept], self.altitudes[kept])

    def distances(self, points: Points) -> Floats:
        """Return the distance from each point of the ground to the nearest eye."""
        if not points.shape[1]:
            return np.zeros(0)
        # Only an eye that can be the nearest somewhere in the points' box needs a pass over them.
        below, above = points.min(axis=1) - self.feet, self.feet - points.max(axis=1)
        least = (np.maximum(np.maximum(below, above), 0) ** 2).sum(axis=1) + self.altitudes**2
        squares, farthest = np.full(points.shape[1], np.inf), np.inf
        for eye in np.argsort(least):
            if least[eye] >= farthest:
                break
            x, y, z = points - self.feet[eye][:, None]
            np.minimum(squares, x * x + y * y + z * z + self.altitudes[eye] ** 2, out=squares)
            farthest = squares.max()
        return np.sqrt(squares)


class VaryingSteps(tuple[float, float]):
    """These steps are the finest of all to most fields. One that asks `spacing_at` learns the local ones."""

    eyes: Eyes
    angle: float  # that a step spans, seen from the nearest eye
    coarsest: float

    @classmethod
    def near(cls, eyes: Eyes, angle: float, coarsest: float) -> Self:
        steps = cls((FINEST_STEP, FINEST_STEP))
        steps.eyes, steps.angle, steps.coarsest = eyes, angle, coarsest
        return steps

    @cached_property
    def _distinct_eyes(self) -> Eyes:
        return self.eyes.thinned(0.7)

    def at(self, points: Points) -> Floats:
        return np.clip(self._distinct_eyes.distances(points) * self.angle, FINEST_STEP, self.coarsest)


def spacing_at(steps: Steps, points: Points) -> Floats:
    """Return the radians between the samples round each point."""
    return steps.at(points) if isinstance(steps, VaryingSteps) else np.full(points.shape[1], min(steps))


def uniform_steps(steps: Sequence[float]) -> Steps:
    """Return steps that are as fine everywhere as these are anywhere."""
    return steps[0], steps[1]
