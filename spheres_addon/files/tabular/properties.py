"""The properties of features and the columns of a table are read by name: as numbers, classes or times."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache
from itertools import compress
from typing import NamedTuple

import numpy as np

from ...errors import SphereError, warn
from ...frozen import frozen
from ...mesh.arrays import Floats, Ints
from ..decoding import AS_IT_SEEMS, Reading
from ..times import NoTime, Times, Timing
from .class_order import in_order
from .coded import Coded, coded
from .column_names import columns_named, key_of
from .dates import is_date, seconds_in_unit, steps_of, time_column
from .no_data import without_marks
from .numbers import are_numbers, decimal_mark, is_blank, numbers_in
from .table_columns import TableColumns
from .tables import Table

_TIME_WORDS = {"time", "timestamp", "datetime", "date", "updated", "created"}
_MOST_NAMED = 30  # columns in a message
# A table that has a column for each date gets these two in their place.
STACKED_TIME, STACKED_VALUE = "\0time", "Value"


class Column(NamedTuple):
    name: str
    values: Floats  # NaN where there is none. With classes, each is the index of one.
    classes: tuple[str, ...] = ()
    unit: str = ""
    are_dates: bool = False  # as Unix times
    class_codes: tuple[float, ...] = ()  # in ascending order, if the values are those and not indices


class RowTimes(NamedTuple):
    steps: Ints  # of each row, from 0. A row that has none of the wanted steps has −1.
    times: Times


@frozen()
class Properties:
    what: str
    names: Sequence[str]
    coded_of: Callable[[int], Coded]  # by the index of a name
    mark_of: Callable[[Sequence[str]], str]  # gives the decimal mark of a column
    reading: Reading
    # This gives a long column's numbers quickly, if there is nothing else in it.
    plain_numbers_of: Callable[[int], Floats | None] = lambda index: None

    def index_of(self, setting: str, field: str) -> int:
        matches = columns_named(field, self.names)
        if len(matches) > 1:
            alike = " and ".join(repr(self.names[index]) for index in matches)
            raise SphereError(f"{self.what} has the columns {alike}: give {setting} one's whole name")
        if not matches:
            raise SphereError(f"{self.what} has no column {field!r}: {setting} can be {self.choices()}")
        return matches[0]

    def choices(self) -> str:
        names = list(filter(None, self.names))
        return ", ".join(names[:_MOST_NAMED]) + " and more" * (len(names) > _MOST_NAMED) or "left out"

    def has(self, field: str) -> bool:
        return bool(columns_named(field, self.names))

    def coded(self, setting: str, field: str) -> Coded:
        return self.coded_of(self.index_of(setting, field))

    def texts(self, setting: str, field: str) -> list[str]:
        return self.coded(setting, field).by_row()

    def holds_numbers(self, index: int) -> bool:
        if self.plain_numbers_of(index) is not None:
            return True
        filled = [each for each in self.coded_of(index).texts if not is_blank(each)]
        return bool(filled) and are_numbers(filled)

    def column(self, setting: str, field: str) -> Column:
        """Return numbers if most of the cells are, and else dates or classes."""
        name = self.names[index := self.index_of(setting, field)]
        if (values := self.plain_numbers_of(index)) is not None:
            return self.as_column(name, values)
        texts, codes = self.coded_of(index)
        filled = {each for each in texts if not is_blank(each)}
        if filled and all(re.match(r"\d{4}-\d\d-\d\d", each) for each in filled):
            steps, times = self._steps(Coded(texts, codes), "HOUR")
            return Column(name, np.append(times.moments, np.nan)[steps], are_dates=True)
        if not are_numbers(filled):
            # Among other texts, NA is North America or Namibia.
            classes = in_order(filled | ({"NA", "None"} & set(texts)))
            by_text = {each: float(index) for index, each in enumerate(classes)}
            return Column(
                name, np.array([by_text.get(each, np.nan) for each in texts])[codes], tuple(classes)
            )
        values = numbers_in(f"{self.what}, {name}", texts, self.mark_of)
        if odd := sorted(filled.intersection(compress(texts, np.isnan(values).tolist()))):
            warn(f"{self.what}: {len(odd):,} texts as {name!r} are no numbers, such as {odd[0]!r}")
        unit = "%" if 2 * sum("%" in each for each in filled) > len(filled) else ""
        return self.as_column(name, values[codes])._replace(unit=unit)

    def as_column(self, name: str, values: Floats) -> Column:
        values[np.abs(values) > 1e300] = np.nan
        values = without_marks(f"{self.what}, {name}", values, self.reading.no_data)
        is_time = _TIME_WORDS & set(key_of(name).split("_"))
        return Column(name, values, are_dates=bool(is_time and seconds_in_unit(values[~np.isnan(values)])))

    def numbers(self, setting: str, field: str) -> Floats:
        if (column := self.column(setting, field)).classes:
            raise SphereError(f"{self.what} has text as {column.name!r}, and {setting} needs numbers")
        return column.values

    def time_field(self, timing: Timing) -> str:
        """Return the column that has the wanted steps, or "" if the rows stay still."""
        if STACKED_TIME in self.names:
            return STACKED_TIME
        if not timing.is_wanted:
            return ""
        field = timing.field or (time_column(self.names) if timing.finds_field else "")
        if field and (timing.is_required or self.has(field)):
            return field
        if timing.is_required:
            raise NoTime(
                f"{self.what} needs the column of its steps in time: data_time_field can be {self.choices()}"
            )
        return ""

    def row_times(self, timing: Timing) -> RowTimes | None:
        if not (field := self.time_field(timing)):
            return None
        column = self.coded("data_time_field", field)
        if all(map(is_blank, column.texts)):
            raise SphereError(f"{self.what} has no step in time as {field!r}")
        steps, times = self._steps(column, timing.step)
        if missing := np.count_nonzero(steps < 0):
            warn(f"{self.what}: {missing:,} rows have no time as {field!r}, and are left out")
        if not timing.time:
            return RowTimes(steps, times)
        index = times.index_of(self.what, timing.time)
        return RowTimes(np.where(steps == index, 0, -1), times.only(index))

    def _steps(self, column: Coded, step: str) -> RowTimes:
        is_known = np.array([not is_blank(each) for each in column.texts])
        steps = np.full(len(is_known), -1, np.int32)
        known = list(compress(column.texts, is_known.tolist()))
        steps[is_known], times = steps_of(self.what, known, self.reading.date_order, step)
        return RowTimes(steps[column.codes], times)

    def stacked(self) -> tuple["Properties", Ints] | None:
        """Return a table that has a column for each date with a row for each, and those rows' own."""
        dates = [index for index, name in enumerate(self.names) if is_date(name)]
        if len(dates) < 2:
            return None
        others = [index for index in range(len(self.names)) if index not in dates]
        columns = list(map(self.coded_of, dates))
        rows = np.tile(np.arange(count := len(columns[0].codes)), len(dates))
        added = (
            Coded([self.names[each] for each in dates], np.repeat(np.arange(len(dates)), count)),
            coded([cell for each in columns for cell in each.by_row()]),
        )

        def coded_of(index: int) -> Coded:
            return added[index] if index < 2 else self.coded_of(others[index - 2]).at(rows)

        names = [STACKED_TIME, STACKED_VALUE, *(self.names[each] for each in others)]
        return replace(self, names=names, coded_of=coded_of, plain_numbers_of=lambda index: None), rows


def of_features(what: str, rows: Sequence[dict], reading: Reading = AS_IT_SEEMS) -> Properties:
    distinct = {id(row): row for row in rows}.values()
    names = list(dict.fromkeys(name for row in distinct for name in row))

    def mark_of(cells: Sequence[str]) -> str:
        return reading.decimal or decimal_mark(cells)

    coded_of = cache(lambda index: coded([row.get(names[index]) for row in rows]))
    return Properties(what, names, coded_of, mark_of, reading)


def of_table(table: Table, kept: Ints | None = None) -> Properties:
    """Return the columns of all rows, or of those with the `kept` indices."""
    columns = TableColumns(table, kept)
    return Properties(table.what, table.names, columns.coded, table.mark_of, table.reading, columns.numbers)
