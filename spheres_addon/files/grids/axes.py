"""An axis gives the coordinates of a grid's rows, or of its columns.

An index is continuous: cell i reaches from i to i + 1, and has its centre at i + 0.5.
"""

from typing import Self

import numpy as np

from ...frozen import frozen
from ...mesh.arrays import Floats

_EVEN = 0.01  # of a step: coordinates that stray less than this from even steps were only rounded


@frozen(eq=False)
class Axis:
    """The coordinates may ascend or descend."""

    edges: Floats
    centres: Floats
    is_even: bool = False

    @classmethod
    def even(cls, start: float, end: float, count: int) -> Self:
        edges = np.linspace(start, end, count + 1)
        return cls(edges, (edges[:-1] + edges[1:]) / 2, is_even=True)

    @classmethod
    def around(cls, centres: Floats, edges: Floats | None = None) -> Self:
        """Return the axis with these centres. Without `edges`, cells meet halfway between them."""
        if edges is None:
            extended = np.pad(centres, 1, "reflect", reflect_type="odd")
            edges = (extended[:-1] + extended[1:]) / 2
        even = cls.even(edges[0], edges[-1], len(centres))
        strays = np.concatenate([edges - even.edges, centres - even.centres])
        return even if np.abs(strays).max() <= _EVEN * even.widest else cls(edges, centres)

    def __len__(self) -> int:
        return len(self.centres)

    @property
    def span(self) -> float:
        return float(abs(self.edges[-1] - self.edges[0]))

    @property
    def widest(self) -> float:
        return self.span / len(self) if self.is_even else float(np.abs(np.diff(self.edges)).max())

    @property
    def is_ascending(self) -> bool:
        return bool(self.edges[-1] > self.edges[0])

    def edges_of(self, cells: slice, pieces: int) -> Floats:
        """Return the edges of these cells, with each cell divided into equal pieces."""
        return self._at(np.arange(cells.start * pieces, cells.stop * pieces + 1) / pieces)

    def _at(self, indices: Floats) -> Floats:
        return np.interp(indices, np.arange(len(self.edges)), self.edges)

    def indices_of(self, coordinates: Floats) -> Floats:
        """Return the index of each coordinate. Beyond the ends it is below 0, or above the count."""
        count = len(self)
        if self.is_even:
            return (coordinates - self.edges[0]) * (count / (self.edges[-1] - self.edges[0]))
        sign = 1 if self.is_ascending else -1
        knots = np.r_[self.edges[0], self.centres, self.edges[-1]] * sign
        return np.interp(coordinates * sign, knots, np.r_[0, np.arange(count) + 0.5, count], -1, count + 1)

    def resized(self, count: int) -> "Axis":
        """Return an axis over the same span, each of whose cells holds equally many of these."""
        if count == len(self):
            return self
        edges = self._at(np.linspace(0, len(self), count + 1))
        return Axis(edges, (edges[:-1] + edges[1:]) / 2, self.is_even)

    def first(self, count: int) -> "Axis":
        return Axis(self.edges[: count + 1], self.centres[:count], self.is_even)

    def scaled(self, factor: float, offset: float = 0.0) -> "Axis":
        return Axis(self.edges * factor + offset, self.centres * factor + offset, self.is_even)
