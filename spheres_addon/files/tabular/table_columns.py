"""A table's columns are read in as few passes, and with as little memory, as its cells allow."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from itertools import islice, zip_longest

import numpy as np

from ...errors import SphereError
from ...mesh.arrays import Floats, Ints
from .coded import Coded, Coder
from .tables import Table

_BATCH = 2000  # rows
_FEW = 20_000  # distinct texts. A column that has more is read only when it is asked for.


class TableColumns:
    def __init__(self, table: Table, kept: Ints | None) -> None:
        self._table, self._kept = table, kept
        self._numbers: dict[int, Floats | None] = {}

    def coded(self, index: int) -> Coded:
        if (column := self._short_columns.get(index)) is None:
            coder = Coder()
            for batch in self._batches():
                coder.add(batch[index])
            column = coder.result()
        return column if self._kept is None else column.at(self._kept)

    def numbers(self, index: int) -> Floats | None:
        """Return a column with many distinct cells, if each is blank or a number that leaves no doubt."""
        if index in self._short_columns or not self._has_only_decimal_points:
            return None
        if index not in self._numbers:
            self._numbers[index] = None
            with suppress(ValueError):
                batches = [np.array([each or "nan" for each in at[index]], float) for at in self._batches()]
                self._numbers[index] = np.concatenate(batches)[
                    slice(None) if self._kept is None else self._kept
                ]
        return self._numbers[index]

    @cached_property
    def _has_only_decimal_points(self) -> bool:
        table = self._table
        if table.reading.decimal:
            return table.reading.decimal == "."
        return table.delimiter == "," and not re.search(rb'"[-\d.]+,\d+"', table.data)

    @cached_property
    def _short_columns(self) -> dict[int, Coded]:
        coders = {index: Coder() for index in range(len(self._table.names))}
        for batch in self._batches():
            for index, coder in coders.items():
                coder.add(batch[index])
            coders = {index: coder for index, coder in coders.items() if len(coder) <= _FEW}
        return {index: coder.result() for index, coder in coders.items()}

    def _batches(self) -> Iterator[list[tuple[str, ...]]]:
        """Yield the columns of some rows at a time."""
        table, width = self._table, len(self._table.names)
        with table.rows() as rows:
            while batch := list(islice(rows, _BATCH)):
                columns = list(zip_longest(*(row for _, row in batch), fillvalue=""))
                # After a stray comma, cells are in the wrong columns. Kept rows were checked already.
                if self._kept is None and any("".join(each).strip() for each in columns[width:]):
                    line = next(line for line, row in batch if "".join(row[width:]).strip())
                    raise SphereError(
                        f"{table.what}, line {line}: it has more cells than the header. "
                        f"Put quotation marks round a cell that holds {table.delimiter!r}"
                    )
                yield columns + [("",) * len(batch)] * (width - len(columns))
