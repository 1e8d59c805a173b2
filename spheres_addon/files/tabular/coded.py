"""A column is held as its distinct texts and a code for each row, so that each text is read only once."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import count
from typing import NamedTuple

import numpy as np

from ...mesh.arrays import Ints


class Coded(NamedTuple):
    texts: list[str]  # in the order in which they first occur
    codes: Ints

    def at(self, rows: Ints) -> "Coded":
        used, codes = np.unique(self.codes[rows], return_inverse=True)
        return Coded([self.texts[each] for each in used.tolist()], codes)

    def by_row(self) -> list[str]:
        return list(map(self.texts.__getitem__, self.codes.tolist()))


class Coder:
    """This takes a column's cells, a batch at a time."""

    def __init__(self) -> None:
        self._numbers: defaultdict[str, int] = defaultdict(count().__next__)
        self._batches = [np.empty(0, np.int32)]

    def __len__(self) -> int:
        return len(self._numbers)

    def add(self, cells: Iterable[str]) -> None:
        self._batches.append(np.fromiter(map(self._numbers.__getitem__, cells), np.int32))

    def result(self) -> Coded:
        """Return the column. Cells that differ only in their spaces are the same."""
        plain: defaultdict[str, int] = defaultdict(count().__next__)
        merged = np.array([plain[" ".join(each.split())] for each in self._numbers], np.int32)
        return Coded(list(plain), merged[np.concatenate(self._batches)])


def coded(cells: Sequence[object]) -> Coded:
    coder = Coder()
    coder.add(
        "" if each is None else f"{each:.15g}" if isinstance(each, float) else str(each) for each in cells
    )
    return coder.result()
