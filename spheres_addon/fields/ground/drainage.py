"""Water runs from each cell of the land to a neighbour, and in the end to the sea.

Pits are joined over their lowest passes, as in Cordonnier and others (2019). Work along the rivers doubles
its stride at each step, so that the longest river takes about ten steps of whole arrays.
"""

from collections.abc import Iterator

import numpy as np

from ...frozen import frozen
from ...mesh.arrays import Bools, Floats, Ints
from ..cells import CellGrid, dot


@frozen()
class Drainage:
    """Its arrays have one item for each cell of the land, and a last one for the whole sea."""

    receivers: Ints

    def _strides(self) -> Iterator[Ints]:
        """Yield the cell that lies 1, 2, 4 and more steps downstream of each."""
        ahead, sea = self.receivers, len(self.receivers) - 1
        while True:
            yield ahead
            if ahead.min() == sea:
                return
            ahead = ahead.take(ahead)

    def gathered(self, amounts: Floats) -> Floats:
        """Return each cell's own amount plus that of all cells upstream."""
        for ahead in self._strides():
            amounts = amounts + np.bincount(ahead, amounts, len(amounts))
        return amounts

    def solved(self, constants: Floats, factors: Floats) -> Floats:
        """Return the heights that are each a constant plus a factor times the receiver's. The sea's is 0."""
        for ahead in self._strides():
            constants, factors = constants + factors * constants.take(ahead), factors * factors.take(ahead)
        return constants

    def highest_downstream(self, heights: Floats) -> Floats:
        for ahead in self._strides():
            heights = np.maximum(heights, heights.take(ahead))
        return heights

    def lowest_upstream(self, heights: Floats) -> Floats:
        heights = heights.copy()
        for ahead in self._strides():
            lower = np.flatnonzero(heights < heights.take(ahead))
            np.minimum.at(heights, ahead[lower], heights[lower])
        return heights


class Land:
    """This class numbers the cells of the land among themselves, with the sea as one more."""

    def __init__(self, grid: CellGrid, is_land: Bools) -> None:
        self.cells = np.flatnonzero(is_land)
        self.sea = len(self.cells)
        numbers = np.full(grid.count, self.sea, np.int32)
        numbers[self.cells] = np.arange(self.sea)
        around, points = grid.neighbours[:, self.cells], grid.points[:, self.cells]
        self._neighbours = numbers.take(around)
        self._weights = np.empty(around.shape, np.float32)
        for slot, others in enumerate(around):
            offsets = grid.points.take(others, axis=1) - points
            # A random weight on each edge hides the grid's directions.
            self._weights[slot] = (0.45 + _randoms(self.cells, others)) / np.sqrt(
                dot(offsets, offsets) + 1e-12
            )
        self.areas = self.taken(grid.areas)

    def taken(self, by_cell: Floats) -> Floats:
        """Return the land's values, and 0 for the sea."""
        return np.append(by_cell[self.cells], by_cell.dtype.type(0))

    def smoothed(self, values: Floats) -> Floats:
        means = sum((values.take(each) for each in self._neighbours), values[:-1]) / 7
        return np.append(means, values[-1:])

    def drainage(self, heights: Floats) -> Drainage:
        """Return the steepest ways down. A pit spills over its lowest pass."""
        receivers, steepest = np.arange(self.sea + 1), np.zeros(self.sea, np.float32)
        for others, weights in zip(self._neighbours, self._weights, strict=True):
            slopes = (heights[:-1] - heights.take(others)) * weights
            np.copyto(receivers[:-1], others, where=slopes > steepest)
            np.maximum(steepest, slopes, out=steepest)
        self._spill(receivers, heights)
        return Drainage(receivers)

    def _spill(self, receivers: Ints, heights: Floats) -> None:
        """Join each pit's basin to a neighbouring one, in Borůvka's rounds, until all reach the sea."""
        pits = np.flatnonzero(receivers == np.arange(len(receivers)))  # the last is the sea
        numbers = np.zeros(len(receivers), np.int32)
        numbers[pits] = np.arange(len(pits))
        basin_of = numbers.take(_ends(receivers))
        passes = self._passes(basin_of, heights)
        basins: Ints = basin_of.take(passes)
        sea = len(pits) - 1
        while count := passes.shape[1]:
            # Where an index repeats, the last assignment stands. So this finds each basin's first pass.
            lowest = np.full(len(pits), -1)
            lowest[basins.T.ravel()[::-1]] = np.arange(2 * count)[::-1]
            spilling = np.flatnonzero(lowest[:sea] >= 0)
            edge, side = np.divmod(lowest[spilling], 2)
            joined = np.arange(len(pits))
            joined[spilling] = into = basins[1 - side, edge]
            stays = (joined[into] == spilling) & (spilling < into)  # one of two that chose each other
            joined[spilling[stays]] = spilling[stays]
            _turn_round(receivers, passes[side, edge][~stays], passes[1 - side, edge][~stays])
            basins = _ends(joined).take(basins)
            is_border = basins[0] != basins[1]
            passes, basins = passes[:, is_border], basins[:, is_border]

    def _passes(self, basin_of: Ints, heights: Floats) -> Ints:
        """Return the pairs of neighbours that lie in two basins, as (2, pairs), from the lowest up."""
        own = np.arange(self.sea, dtype=np.int32)
        is_pass = (basin_of.take(self._neighbours) != basin_of[:-1]) & (self._neighbours > own)
        pairs = np.stack([np.broadcast_to(own, is_pass.shape)[is_pass], self._neighbours[is_pass]])
        # Positive floats sort as their bits do. The pair's number settles ties, so any sort is stable.
        levels = heights.take(pairs).max(axis=0).astype(np.float32).view(np.int32).astype(np.int64)
        return pairs[:, np.sort((levels << 32) + np.arange(len(levels))) & 0xFFFFFFFF]


def _randoms(one: Ints, other: Ints) -> Floats:
    """Return a number from 0 to 1 for each pair."""
    hashes = one.astype(np.uint32) * np.uint32(0x2C1B3C6D) ^ other.astype(np.uint32) * np.uint32(0x297A2D39)
    hashes ^= hashes >> 15
    return (hashes * np.uint32(0x7FEB352D) >> 8).astype(np.float32) / 2**24


def _ends(following: Ints) -> Ints:
    """Return the item at which each one's chain ends."""
    while not np.array_equal(further := following.take(following), following):
        following = further
    return following


def _turn_round(receivers: Ints, cells: Ints, targets: Ints) -> None:
    """Drain each cell to its target, and reverse the way from that cell down to its pit."""
    while len(cells):
        below = receivers[cells]
        receivers[cells] = targets
        goes_on = below != cells
        cells, targets = below[goes_on], cells[goes_on]
