"""The properties of features and the columns of a table are read by name: as numbers or as classes."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from ..errors import SphereError, about, warn
from ..mesh.arrays import Floats, Ints
from .column_names import columns_named
from .numbers import decimal_mark, is_blank, looks_like_number, number_in
from .tables import NOT_UTF8, SAVE_AS_UTF8, Table

_MOST_NAMED = 30  # columns in a message


class Column(NamedTuple):
    name: str
    values: Floats  # NaN where there is none. With classes, each is the index of one.
    classes: tuple[str, ...] = ()


@dataclass(frozen=True)
class Properties:
    what: str
    names: Sequence[str]
    cells_of: Callable[[int], list[Any]]  # by the index of a name
    may_group_by_points: bool = False  # as a table with semicolons does, whose decimal mark is mostly a comma

    def index_of(self, setting: str, field: str) -> int:
        matches = columns_named(field, self.names)
        if len(matches) > 1:
            alike = " and ".join(repr(self.names[index]) for index in matches)
            raise SphereError(f"{self.what} has the columns {alike}: give {setting} one's whole name")
        if not matches:
            choices = ", ".join(self.names[:_MOST_NAMED]) + (
                " and more" if len(self.names) > _MOST_NAMED else ""
            )
            is_spoilt = not field.isascii() and NOT_UTF8 in "".join(self.names)
            remedy = SAVE_AS_UTF8 if is_spoilt else f"{setting} can be {choices or 'left out'}"
            raise SphereError(f"{self.what} has no column {field!r}: {remedy}")
        return matches[0]

    def has(self, field: str) -> bool:
        return bool(columns_named(field, self.names))

    def texts(self, setting: str, field: str) -> list[str]:
        texts = [_as_text(each) for each in self.cells_of(self.index_of(setting, field))]
        if any(NOT_UTF8 in each for each in texts):
            raise SphereError(f"{self.what} has a spoilt text as {field!r}: {SAVE_AS_UTF8}")
        return texts

    def column(self, setting: str, field: str) -> Column:
        """Return numbers if most of the cells are, and else classes in the order of the alphabet."""
        name, texts = self.names[self.index_of(setting, field)], self.texts(setting, field)
        filled = {each for each in set(texts) if not is_blank(each)}
        if 2 * sum(map(looks_like_number, filled)) < len(filled):
            # Among other texts, NA is North America or Namibia.
            classes = sorted(filled | ({"NA"} & set(texts)), key=lambda each: (each.casefold(), each))
            by_text = {each: float(index) for index, each in enumerate(classes)}
            return Column(name, np.array([by_text.get(each, np.nan) for each in texts]), tuple(classes))
        with about(f"{self.what}, {name}"):
            mark = decimal_mark(texts) or self._usual_mark(filled)
            by_text = {each: number_in(each, mark) for each in filled}
        values = np.array([by_text.get(each, np.nan) for each in texts])
        if odd := [each for each in sorted(filled) if np.isnan(by_text[each])]:
            warn(f"{self.what}: {len(odd):,} texts as {name!r} are no numbers, such as {odd[0]!r}")
        return Column(name, np.where(np.isfinite(values), values, np.nan))

    def _usual_mark(self, texts: set[str]) -> str:
        """Return the decimal mark of the other columns, for one that leaves it in doubt."""
        doubtful = [each for each in texts if re.search(r"\d[.,]\d{3}(?!\d)", each)]
        if not (doubtful and self.may_group_by_points):
            return ""
        mark = decimal_mark(cell for index in range(len(self.names)) for cell in self.cells_of(index))
        if not mark:
            raise SphereError(f"{min(doubtful)} may be a decimal or thousands: write it without grouping")
        return mark

    def numbers(self, setting: str, field: str) -> Floats:
        if (column := self.column(setting, field)).classes:
            raise SphereError(f"{self.what} has text as {column.name!r}, and {setting} needs numbers")
        return column.values

    def steps(self, field: str) -> tuple[Ints, int]:
        """Return each row's step in time from 0, or −1, and their number. Names keep the file's order."""
        texts = self.texts("data_time_field", field)
        known = list(dict.fromkeys(each for each in texts if each))
        if all(map(looks_like_number, known)):
            mark = decimal_mark(known)
            known.sort(key=lambda each: number_in(each, mark))
        elif all(each[:4].isdigit() for each in known):  # dates, with the year first
            known.sort(key=lambda each: [int(digits) for digits in re.findall(r"\d+", each)])
        if not known:
            raise SphereError(f"{self.what} has no step in time as {field!r}")
        numbers = {each: number for number, each in enumerate(known)}
        return np.array([numbers.get(each, -1) for each in texts]), len(known)


def _as_text(cell: object) -> str:
    if cell is None:
        return ""
    return f"{cell:.15g}" if isinstance(cell, float) else " ".join(str(cell).split())


def of_features(what: str, rows: Sequence[dict]) -> Properties:
    distinct = {id(row): row for row in rows}.values()
    names = list(dict.fromkeys(name for row in distinct for name in row))
    return Properties(what, names, lambda index: [row.get(names[index]) for row in rows])


def of_table(table: Table, kept: Ints | None = None) -> Properties:
    """Return the columns of all rows, or of those with the `kept` indices."""

    def cells_of(index: int) -> list[str]:
        with table.rows() as rows:
            cells = [row[index] if index < len(row) else "" for _, row in rows]
        return cells if kept is None else list(map(cells.__getitem__, kept.tolist()))

    return Properties(table.what, table.names, cells_of, may_group_by_points=table.delimiter == ";")
