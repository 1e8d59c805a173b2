"""A grid is a value for each cell. One that is finer than needed is averaged as it is read."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from ...errors import SphereError
from ...frozen import frozen
from ...mesh.arrays import Floats
from ...projection.pixels import box_taps, sample_bilinear
from ..times import Times
from .cells import Cells, Shape

EARTH_RADIUS = 6_371_000.0
CELL_LIMIT = 1 << 28  # that are held at once
_CELLS_AT_ONCE = 1 << 21
_MOST_CELLS_AT_ONCE = 1 << 25
_ROWS_AT_ONCE = 32  # of an average, whose matrix grows with their square


def earth_or(radius: float) -> float:
    """Return the Earth's mean radius in place of any of its models', and another body's as it is."""
    return EARTH_RADIUS if abs(radius / EARTH_RADIUS - 1) < 0.002 else radius


@frozen()
class Quantity:
    """This record says what a grid's values stand for."""

    name: str = ""
    unit: str = ""
    is_depth: bool = False  # they grow downward
    body_radius: float = EARTH_RADIUS
    classes: tuple[tuple[float, str], ...] = ()  # each with the value that stands for it


@frozen(eq=False)
class Grid:
    values: Floats  # (rows, columns); NaN is no data
    cells: Cells
    quantity: Quantity
    coverage: Floats | None = None  # if it was averaged: the fraction of each cell that has data
    file_step: float = 0.0  # the size of the file's own cells, in degrees

    def interpolated(self, directions: Floats) -> Floats:
        """Return the values in these directions, and NaN where there is no data."""
        return sample_bilinear(self.values, *self.cells.indices_at(directions), self.cells.wraps)

    def nearest(self, directions: Floats) -> Floats:
        """Return the value of the cell in each direction, and NaN where there is no data."""
        x, y = self.cells.indices_at(directions)
        rows, columns = self.cells.shape
        row, column = np.clip(y, 0, rows - 1).astype(int), np.clip(x, 0, columns - 1).astype(int)
        is_inside = (x >= 0) & (x <= columns + 1e-4) & (y >= -1e-4) & (y <= rows + 1e-4)
        return np.where(is_inside, self.values[row, column], np.nan)


@frozen()
class OpenGrid:
    """An open grid is one slice of a file, whose values have not been read."""

    cells: Cells
    quantity: Quantity
    read_rows: Callable[[slice], Floats]  # in single precision; whatever is not finite is no data
    stored_rows: int = 1  # the rows that the file compresses together
    steps: Sequence[Callable[[slice], Floats]] = ()  # of a series: what reads the rows of each
    times: Times | None = None  # of the steps, if the file has them

    def read(self, what: str, finest: float) -> Grid:
        """Return the grid, with cells that are smaller than `finest` degrees averaged to about that."""
        cells = self.cells.coarsened(finest)
        if (count := cells.shape[0] * cells.shape[1]) > CELL_LIMIT:
            raise SphereError(
                f"{what} would need {count:,} cells at once, and the limit is {CELL_LIMIT:,}: "
                "use a coarser copy, or a mean on a coarser sphere"
            )
        if cells.shape != self.cells.shape:
            values, coverage = self._averaged(cells.shape)
            return Grid(values, cells, self.quantity, coverage)
        values = np.empty(cells.shape, np.float32)
        for rows, band in self._bands():
            values[rows] = band
            values[rows][np.isinf(band)] = np.nan
        return Grid(values, cells, self.quantity)

    def _bands(self) -> Iterator[tuple[slice, Floats]]:
        rows, columns = self.cells.shape
        height = max(_CELLS_AT_ONCE // (columns * self.stored_rows), 1) * self.stored_rows
        height = min(height, max(_MOST_CELLS_AT_ONCE // columns, 1))
        for start in range(0, rows, height):
            band = slice(start, min(start + height, rows))
            yield band, self.read_rows(band)[:, :columns]

    def _averaged(self, shape: Shape) -> tuple[Floats, Floats]:
        """Return the mean by area of the data in each new cell, and the fraction of it that has data."""
        mean = _AreaMean(self.cells, shape)
        for rows, band in self._bands():
            for start in range(0, len(band), _ROWS_AT_ONCE):
                mean.add(rows.start + start, band[start : start + _ROWS_AT_ONCE])
        return mean.result()


class _AreaMean:
    """An old cell counts towards each new one by the area that they share."""

    def __init__(self, cells: Cells, shape: Shape) -> None:
        self._row_areas, column_areas = cells.relative_areas()
        self._row_edges = np.linspace(0, cells.shape[0], shape[0] + 1)
        self._columns, overlaps = box_taps(cells.shape[1], shape[1])
        weights = overlaps * column_areas[self._columns]
        self._column_weights = (weights / weights.sum(axis=1, keepdims=True)).astype(np.float32)
        self._totals, self._data_areas = np.zeros((2, *shape), np.float32)
        self._areas = np.zeros((shape[0], 1), np.float32)

    def add(self, first_row: int, values: Floats) -> None:
        old = first_row + np.arange(len(values))
        edges = self._row_edges
        new = slice(np.searchsorted(edges, old[0], "right") - 1, np.searchsorted(edges, old[-1] + 1))
        overlaps = np.minimum(edges[1:][new, None], old + 1) - np.maximum(edges[:-1][new, None], old)
        weights = (np.where(overlaps > 1e-6, overlaps, 0) * self._row_areas[old]).astype(np.float32)
        areas = weights.sum(axis=1, keepdims=True)
        self._areas[new] += areas
        if (has_data := np.isfinite(values)).all():
            self._data_areas[new] += areas
        else:
            values = np.where(has_data, values, np.float32(0))
            self._data_areas[new] += self._narrowed(weights @ has_data.astype(np.float32))
        with np.errstate(over="ignore", invalid="ignore"):  # near the largest float, which then is no data
            self._totals[new] += self._narrowed(weights @ values)

    def _narrowed(self, rows: Floats) -> Floats:
        return np.einsum("rct,ct->rc", rows.take(self._columns, axis=1), self._column_weights)

    def result(self) -> tuple[Floats, Floats]:
        has_data = (self._data_areas > 1e-6 * self._areas) & np.isfinite(self._totals)
        data_areas = np.where(has_data, self._data_areas, np.float32("nan"))
        return self._totals / data_areas, data_areas / self._areas
