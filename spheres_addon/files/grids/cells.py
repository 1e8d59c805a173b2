"""A grid's cells each have a place and an area on the sphere. Whatever uses them does not ask their kind."""

from abc import ABC, abstractmethod
from typing import ClassVar, NamedTuple

import numpy as np

from ...mesh.arrays import Floats, Ints

Shape = tuple[int, int]  # rows and columns
LEAST_AREA = 1e-30  # steradians: a cell that has a place has an area, so that its value counts somewhere


class Pieces(NamedTuple):
    """This record holds a block of cells, each divided into rows and columns of pieces."""

    directions: Floats  # (3, rows, columns), of their middles
    areas: Floats  # (rows, columns), in steradians; 0 for a piece that is not on the globe


class Cells(ABC):
    is_costly: ClassVar[bool] = False  # finding a place costs much more than reading a value

    @property
    @abstractmethod
    def shape(self) -> Shape: ...

    @property
    @abstractmethod
    def size(self) -> tuple[float, float]:
        """Return the height and the width of its large cells, in degrees."""

    @abstractmethod
    def pieces(self, rows: slice, columns: slice, division: Shape) -> Pieces:
        """Return these cells, each divided into this many rows and columns."""

    @abstractmethod
    def indices_at(self, directions: Floats) -> tuple[Floats, Floats]:
        """Return the continuous column and row in each direction. Off the grid, they are out of range."""

    @abstractmethod
    def resized(self, shape: Shape) -> "Cells":
        """Return fewer cells that cover the same ground, or these if they cannot be merged."""

    @property
    def wraps(self) -> bool:
        """Return whether the last column lies beside the first."""
        return False

    def relative_areas(self) -> tuple[Floats, Floats]:
        """Return a factor for each row and each column, whose products weigh neighbouring cells by area."""
        rows, columns = self.shape
        return np.ones(rows), np.ones(columns)

    def repeated(self, values: Floats) -> Ints:
        """Return the flat indices of the cells that only repeat others, and must not count twice."""
        return np.empty(0, int)

    def as_world_map(self, values: Floats) -> tuple[Floats, float] | None:
        """Return the values as a whole, even lat/lon image with north first, and its middle's longitude.

        Return None if the cells are no such image.
        """
        return None

    def coarsened(self, finest: float) -> "Cells":
        """Return cells of about `finest` degrees, where these are much smaller."""
        shape, size = np.array(self.shape), np.array(self.size)
        wanted, least = np.ceil(shape * size / (finest or 1)), np.minimum(shape, 16)
        reduced = np.maximum(wanted, least)
        rows, columns = np.where(finest > 1.5 * size, reduced, shape).astype(int).tolist()
        return self.resized((rows, columns))
