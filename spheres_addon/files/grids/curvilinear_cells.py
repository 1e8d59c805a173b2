"""A curvilinear grid gives the latitude and longitude of every cell, as ocean models and swaths do."""

from functools import cached_property

import numpy as np

from ...mesh.arrays import Bools, Floats, Ints
from ...mesh.tiling import cube_bins
from ...projection.pixels import pixel_middles
from .cells import LEAST_AREA, Cells, Pieces, Shape
from .lattice import areas_of, inner_product, lattice_of, parallelograms, step_at, with_margin

_WITHIN = 0.6  # of a step from a cell's middle: a little over half, since parallelograms leave cracks
_OVER_CRACK = 3
_MOST_STEPS = 12
_MOST_BINS = 512  # along a side of the cube
_OVERLAP = 3  # the rows and columns at a border that may repeat others
_PRODUCTS_AT_ONCE = 1 << 21


class CurvilinearCells(Cells):
    is_costly = True

    def __init__(self, latitudes: Floats, longitudes: Floats) -> None:
        self._lattice = with_margin(lattice_of(latitudes, longitudes))

    @property
    def shape(self) -> Shape:
        return self._lattice.shape[1] - 2, self._lattice.shape[2] - 2

    @cached_property
    def size(self) -> tuple[float, float]:
        height, width = np.percentile(self._sampled_sizes, 99, axis=1).tolist()
        return height, width

    @cached_property
    def _sampled_sizes(self) -> Floats:
        """Return the heights and the widths of some evenly spread cells, in degrees."""
        rows, columns = (np.linspace(0, count - 1, min(count, 100)).astype(int) for count in self.shape)
        middles, *steps = self._parallelograms_at(*(each.ravel() for each in np.meshgrid(rows, columns)))
        squares = [inner_product(each, each) * inner_product(middles, middles) for each in steps]
        return np.degrees(np.sqrt(squares))

    def resized(self, shape: Shape) -> Cells:
        return self  # a mean of places would cross the jumps that such grids have

    def pieces(self, rows: slice, columns: slice, division: Shape) -> Pieces:
        block = self._lattice[:, rows.start : rows.stop + 2, columns.start : columns.stop + 2]
        middles, down, across = parallelograms(block)
        areas = areas_of(middles, down, across)
        if division == (1, 1):
            return Pieces(middles, areas)
        t, s = ((pixel_middles(count) - 0.5).astype(block.dtype) for count in division)
        each_cell = np.s_[:, :, None, :, None]
        points = middles[each_cell] + down[each_cell] * t[:, None, None] + across[each_cell] * s
        points /= np.sqrt(inner_product(points, points)) + LEAST_AREA
        areas = areas.repeat(len(t), axis=0).repeat(len(s), axis=1) / (len(t) * len(s))
        return Pieces(points.reshape(3, *areas.shape), areas)

    def repeated(self, values: Floats) -> Ints:
        """Return the halo of a model's grid: the columns that go round again, and the row past a fold."""
        is_near_border = ~np.isnan(values)
        is_near_border[_OVERLAP:-_OVERLAP, _OVERLAP:-_OVERLAP] = False
        row, column = np.nonzero(is_near_border)
        middles, down, across = self._parallelograms_at(row, column)
        rows, columns = self.shape
        depth = np.minimum(np.minimum(row, rows - 1 - row), np.minimum(column, columns - 1 - column))
        # Cells that meet in one point, as at a pole, share a place but are no copies.
        distinct = np.flatnonzero(areas_of(middles, down, across) > 2 * LEAST_AREA)
        innermost_first = distinct[np.argsort(-depth[distinct], kind="stable")]
        places = np.rint(middles.T[innermost_first] / (np.radians(min(self.size)) / 1000 + 1e-12))
        _, originals = np.unique(places.astype(np.int64), axis=0, return_index=True)
        copies = np.delete(innermost_first, originals)
        return row[copies] * columns + column[copies]

    # A search starts at a cell in the same bin of a cube, and walks along the rows and columns.

    def indices_at(self, directions: Floats) -> tuple[Floats, Floats]:
        bins, starts = self._starts
        start = starts[cube_bins(directions, bins)]
        indices = np.full((2, len(directions)), -1.0)
        near = np.flatnonzero(start >= 0)
        indices[:, near] = self._walk(directions[near], start[near])
        # A walk cannot cross a seam, a fold or a hole, so it is tried again from the nearest rim.
        if len(lost := near[indices[0, near] < 0]):
            indices[:, lost] = self._walk(directions[lost], self._nearest_on_rim(directions[lost]))
        return indices[1], indices[0]

    def _in_lattice(self, row: Ints, column: Ints) -> Ints:
        """Return the cells' flat indices in the lattice, which has a margin."""
        return (row + 1) * self._lattice.shape[2] + column + 1

    def _parallelograms_at(self, row: Ints, column: Ints) -> tuple[Floats, Floats, Floats]:
        width, flat = self._lattice.shape[2], self._lattice.reshape(3, -1)
        index = self._in_lattice(row, column)
        middles = flat.take(index, axis=1)
        down, across = (
            step_at(flat.take(index - stride, axis=1), middles, flat.take(index + stride, axis=1))
            for stride in (width, 1)
        )
        return middles, down, across

    def _walk(self, directions: Floats, starts: Ints) -> Floats:
        """Return the continuous rows and columns, with −1 where no cell is found."""
        found, counts = np.full((2, len(starts)), -1.0), np.array(self.shape)[:, None]
        walking, cells = np.arange(len(starts)), np.stack(np.divmod(starts, self.shape[1]))
        # A walk that never ends goes to and fro over a crack, as between the wedges round a pole.
        for reach in [_WITHIN] * _MOST_STEPS + [_OVER_CRACK]:
            offsets = _offsets_from(*self._parallelograms_at(cells[0], cells[1]), directions[walking].T)
            is_within = (np.abs(offsets) <= reach).all(axis=0)
            found[:, walking[is_within]] = np.clip(cells + 0.5 + offsets, 0, counts)[:, is_within]
            onward = np.clip(cells + np.rint(np.nan_to_num(offsets)), 0, counts - 1).astype(int)
            goes_on = ~is_within & (onward != cells).any(axis=0)
            walking, cells = walking[goes_on], onward[:, goes_on]
        return found

    @cached_property
    def _has_area(self) -> Bools:
        """Return a mask of the cells that have a place, and share it with no neighbour."""
        lattice = self._lattice
        moves_down = (lattice[:, 1:, 1:-1] != lattice[:, :-1, 1:-1]).any(axis=0)
        moves_across = (lattice[:, 1:-1, 1:] != lattice[:, 1:-1, :-1]).any(axis=0)
        has_place = (lattice[:, 1:-1, 1:-1] != 0).any(axis=0)
        return has_place & moves_down[:-1] & moves_down[1:] & moves_across[:, :-1] & moves_across[:, 1:]

    @cached_property
    def _starts(self) -> tuple[int, Ints]:
        """Return the number of bins along a side of the cube, and a cell in or beside each bin, or −1."""
        # The smallest bin is then three cells wide, so every second row and column will reach all bins.
        bins = int(np.clip(14 / (self._sampled_sizes.max() + 1e-9), 1, _MOST_BINS))
        starts = np.full(6 * bins**2, -1)
        rim = self._rim
        middles, down, across = self._parallelograms_at(*np.divmod(rim, self.shape[1]))
        for t, s in np.ndindex(3, 3):
            starts[cube_bins((middles + (t - 1) * _WITHIN * down + (s - 1) * _WITHIN * across).T, bins)] = rim
        row, column = (2 * each for each in np.nonzero(self._has_area[::2, ::2]))
        middles = self._lattice.reshape(3, -1).take(self._in_lattice(row, column), axis=1)
        starts[cube_bins(middles.T, bins)] = row * self.shape[1] + column
        return bins, starts

    @cached_property
    def _rim(self) -> Ints:
        """Return the flat indices of the cells that lack a neighbour, or lie near the grid's border.

        The border counts deeper than a halo, whose copies would be nearer than the side that leads on.
        """
        has_area = np.pad(self._has_area, 1)
        is_inner = has_area[:-2, 1:-1] & has_area[2:, 1:-1] & has_area[1:-1, :-2] & has_area[1:-1, 2:]
        depth = _OVERLAP + 1
        is_inner[:depth] = is_inner[-depth:] = is_inner[:, :depth] = is_inner[:, -depth:] = False
        return np.flatnonzero(self._has_area & ~is_inner)

    def _nearest_on_rim(self, directions: Floats) -> Ints:
        row, column = np.divmod(self._rim, self.shape[1])
        middles = self._lattice[:, row + 1, column + 1].astype(float)
        middles /= np.sqrt(inner_product(middles, middles))
        batches = np.array_split(directions, len(directions) * len(row) // _PRODUCTS_AT_ONCE + 1)
        return self._rim[np.concatenate([(each @ middles).argmax(axis=1) for each in batches])]


def _offsets_from(middles: Floats, down: Floats, across: Floats, targets: Floats) -> Floats:
    """Return how many steps down and across lead from each middle to its target, or NaN if it has no area."""
    way = targets - middles
    down, across = down.astype(float), across.astype(float)
    down_squared, across_squared = inner_product(down, down), inner_product(across, across)
    skew, way_down, way_across = (
        inner_product(down, across),
        inner_product(way, down),
        inner_product(way, across),
    )
    determinant = down_squared * across_squared - skew**2
    has_area = (determinant > 0) & (inner_product(middles, middles) > 0)
    offsets = [way_down * across_squared - way_across * skew, way_across * down_squared - way_down * skew]
    return np.stack(offsets) / np.where(has_area, determinant, np.nan)
