"""A tally reduces the values that fall on each face or tile to one."""

import numpy as np

from ..mesh.arrays import Floats, Ints


class Tally:
    """A value's weight is its area for MEAN and MODE, and the fraction of it that counts for SUM."""

    def __init__(self, count: int, reduction: str) -> None:
        reduction = "MEAN" if reduction == "AVERAGE" else reduction
        self._reduction, self._weights = reduction, np.zeros(count + 1)  # the first is for the face −1
        self._totals = np.full(count + 1, -np.inf if reduction == "MAX" else 0.0)
        self._classes: list[tuple[Ints, Floats, Floats]] = []

    def add(self, faces: Ints, values: Floats, weights: Floats) -> None:
        if not len(faces):
            return
        bins, weights = faces + 1, weights.astype(float, copy=False)
        self._weights += np.bincount(bins, weights, len(self._weights))
        if self._reduction == "MAX":
            np.maximum.at(self._totals, bins, values.astype(float))
        elif self._reduction == "MODE":
            # Neighbours are mostly alike, so joining them first leaves little to sort.
            self._classes.append(by_class(*_joined_runs(bins, values, weights)))
        else:
            self._totals += np.bincount(bins, values * weights, len(self._totals))

    def result(self) -> Floats:
        """Return each face's value, or NaN where nothing fell."""
        weights = np.where(self._weights > 0, self._weights, np.nan)
        match self._reduction:
            case "MEAN":
                found = self._totals / weights
            case "COUNT":
                found = weights
            case "MODE":
                found = self._modes()
            case _:
                found = self._totals
        return np.where(self._weights > 0, found, np.nan)[1:]

    def _modes(self) -> Floats:
        """Return the value with the most weight in each bin. Of equals, it is the least."""
        modes = np.zeros(len(self._weights))
        if self._classes:
            bins, values, weights = by_class(*map(np.concatenate, zip(*self._classes, strict=True)))
            order = np.lexsort([values, -weights, bins])
            winners = order[np.diff(bins[order], prepend=-1) != 0]
            modes[bins[winners]] = values[winners]
        return modes


def by_class(bins: Ints, values: Floats, weights: Floats) -> tuple[Ints, Floats, Floats]:
    """Return each distinct pair of a bin and a value, with the sum of its weights."""
    order = np.lexsort([values, bins])
    return _joined_runs(bins[order], values[order], weights[order])


def _joined_runs(bins: Ints, values: Floats, weights: Floats) -> tuple[Ints, Floats, Floats]:
    starts = np.flatnonzero(np.r_[True, (bins[1:] != bins[:-1]) | (values[1:] != values[:-1])])
    return bins[starts], values[starts], np.add.reduceat(weights, starts)
