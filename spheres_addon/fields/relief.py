"""A field of heights as the radii and normals of a surface."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..mesh.arrays import Floats, lengths, normalised
from .field import Field, Sampler, Steps, evaluate, in_blocks, slopes


@dataclass(frozen=True)
class Relief:
    """The radius is 1 + `gain` × (height − `zero`). A field's second channel, if any, is a tint."""

    heights: Field
    steps: Steps
    zero: float
    gain: float
    extremes: tuple[float, float] = (-1.0, 1.0)  # of the heights
    flat_sea: bool = False
    facts: str = ""  # for a refusal: where its heights come from

    @cached_property
    def _sampler(self) -> Sampler:
        return self.heights.sampler(self.steps)

    @property
    def _reach(self) -> float:
        return min(max(min(self.steps), self.heights.finest) / 2, 0.3)

    @property
    def bounds(self) -> tuple[float, float]:
        """No radius lies outside these."""
        low, high = sorted(self.radii_of(np.array(self.extremes)).tolist())
        return low, high

    def ready(self) -> None:
        """Before threads use it."""
        _ = self._sampler

    def values(self, points: Floats) -> Floats:
        """The field's own."""
        return evaluate(self._sampler, points)

    def sample(self, up: Floats) -> Floats:
        """The same, for one block of directions."""
        return self._sampler(up)

    def radii_of(self, values: Floats) -> Floats:
        return (
            self._rises((values[:, 0] if values.ndim == 2 else values).astype(float, copy=False)) * self.gain
            + 1
        )

    def _rises(self, values: Floats) -> Floats:
        rises = (values[:, 0] if values.ndim == 2 else values) - self.zero
        return np.maximum(rises, 0) if self.flat_sea else rises

    def radii(self, points: Floats) -> Floats:
        self.ready()
        return evaluate(self._radii, points)

    def normals(self, points: Floats) -> Floats:
        """At points of the raised surface, from the heights half a step to each side."""
        self.ready()
        return in_blocks(len(points), lambda block: self._normals(points[block]))

    def tilts(self, up: Floats) -> Floats:
        """For one block of directions: the normal less the upward one, where that is 1 high."""
        rises, gradient = slopes(lambda at: self._rises(self._sampler(at)), up, self._reach)
        return gradient * (-self.gain / (rises * self.gain + 1))[:, None]

    def _radii(self, directions: Floats) -> Floats:
        return self.radii_of(self._sampler(directions))

    def _normals(self, points: Floats) -> Floats:
        radii = lengths(points)
        up = np.asfortranarray(points) / radii[:, None]
        return normalised(up - slopes(self._radii, up, self._reach)[1] / radii[:, None])
