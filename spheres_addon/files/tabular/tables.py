"""This module reads a table as people save it."""

import csv
import io
import re
import warnings
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import field
from functools import cached_property, partial
from itertools import islice, product
from pathlib import Path
from typing import TextIO

import numpy as np

from ...errors import SphereError, warn
from ...frozen import frozen
from ...mesh.arrays import Bools, Floats, Ints
from ..decoding import AS_IT_SEEMS, Reading
from .column_names import columns_named, key_of, note_of
from .no_data import is_usual_mark
from .numbers import are_numbers, decimal_mark, degrees_in, doubtful, is_blank, looks_like_number, numbers_in
from .sources import as_csv

ROW_LIMIT = 20_000_000
PLACE, ROUTE, TILE = ("lat", "lon"), ("start_lat", "start_lon", "end_lat", "end_lon"), ("tile_id",)
_HEAD = 200  # the lines in which to find the header, and the cells that tell whether a column holds numbers
_HEMISPHERE_COLUMNS = "n_s", "e_w", "ns", "ew", "lat_dir", "lon_dir", "lat_ref", "lon_ref"
_HEMISPHERES = {"lat": "NS", "lon": "EW"}

Rows = Iterator[tuple[int, list[str]]]  # each with the number of its first line


def _lines(data: bytes) -> TextIO:
    return io.TextIOWrapper(io.BytesIO(data), "utf-8", newline="")


@frozen()
class Table:
    what: str
    data: bytes = field(repr=False)  # as CSV in UTF-8
    reading: Reading
    delimiter: str
    header_lines: int
    names: tuple[str, ...]
    keys: dict[str, int]  # the columns that say where a row is, with their indices

    @contextmanager
    def rows(self) -> Iterator[Rows]:
        """Yield the rows that are not blank."""
        with _lines(self.data) as text:
            yield self._rows_in(islice(text, self.header_lines, None))

    def _rows_in(self, lines: Iterable[str]) -> Rows:
        reader = csv.reader(lines, delimiter=self.delimiter, skipinitialspace=True, strict=True)
        line = self.header_lines + 1
        try:
            for row in reader:
                if "".join(row).strip():
                    yield line, row
                line = self.header_lines + reader.line_num + 1
        except csv.Error as error:
            if "limit" in str(error):
                raise SphereError(
                    f"{self.what}, line {line}: a cell has over {csv.field_size_limit():,} characters. "
                    "Remove that column, or close its quotation mark"
                ) from None
            raise SphereError(
                f"{self.what}, line {line}: a quotation mark is not closed at the end of its cell. "
                "Close it, and double any within the cell"
            ) from None

    def mark_of(self, cells: Sequence[str]) -> str:
        """Return a column's decimal mark. Where its cells leave that in doubt, the table's others decide."""
        if mark := self.reading.decimal or decimal_mark(cells):
            return mark
        if not (unclear := [each for each in cells if re.search(r"\d[.,]\d{3}(?!\d)", each)]):
            return ""
        if not self._usual_mark and self.delimiter == ";":  # Such a table mostly groups thousands by points.
            raise doubtful(unclear[0])
        return self._usual_mark

    @cached_property
    def _usual_mark(self) -> str:
        with self.rows() as rows:
            places = (row[index] for _, row in rows for index in self.keys.values() if index < len(row))
            mark = decimal_mark(places, may_be_grouped=False)
        with self.rows() as rows:
            return mark or decimal_mark(cell for _, row in rows for cell in row)

    @property
    def may_group_by_points(self) -> bool:
        if self.reading.decimal:
            return self.reading.decimal == ","
        return self.delimiter == ";" and b"." in self.data and self._usual_mark != "."

    @cached_property
    def numeric(self) -> dict[str, int]:
        """Return the other columns that hold numbers, by name. A column that starts blank is read on."""
        others = {
            index: name for index, name in enumerate(self.names) if name and index not in self.keys.values()
        }
        filled: dict[int, list[str]] = {index: [] for index in others}
        undecided = set(others)
        with self.rows() as rows:
            for count, (_, row) in enumerate(rows):
                if count >= _HEAD and not (undecided := {index for index in undecided if not filled[index]}):
                    break
                for index in undecided:
                    if index < len(row) and row[index] and not is_blank(row[index]):
                        filled[index].append(row[index])
        found: dict[str, int] = {}
        for index, cells in filled.items():
            if cells and are_numbers(cells):
                found.setdefault(others[index], index)
        return found


def _opened(what: str, file: Path, reading: Reading) -> tuple[list[str], Callable[..., Table]]:
    """Return a table's first lines, and what makes the table once its header is found."""
    data, decimal = as_csv(what, file, reading.source, reading.encoding)
    with _lines(data) as text:
        head = list(islice(iter(partial(text.readline, 1 << 16), ""), _HEAD))
    if any("\0" in line for line in head):
        raise SphereError(f"{what} is not plain text: save it as CSV or as .xlsx")
    return head, partial(Table, what, data, reading._replace(decimal=decimal or reading.decimal))


def _possible_headers(head: list[str]) -> Iterator[tuple[str, int, list[str]]]:
    """Yield each way to read a header: its delimiter, the lines up to its end, and its names."""
    for start, delimiter in product(range(len(head)), ",;\t|"):
        reader = csv.reader(head[start:], delimiter=delimiter, skipinitialspace=True, strict=True)
        try:
            names = [" ".join(each.split()) for each in next(reader)]
        except csv.Error:  # a title may hold anything
            continue
        yield delimiter, start + reader.line_num, names


def open_any_table(what: str, file: Path, reading: Reading = AS_IT_SEEMS) -> Table:
    """Find the header where no column's name is known. It is the first full row of the commonest width."""
    head, table = _opened(what, file, reading)
    rows = list(_possible_headers(head))
    shapes = Counter((delimiter, len(names)) for delimiter, _, names in rows if len(names) > 1)
    shape = max(shapes, key=lambda each: (shapes[each], each[0] != ",", each[1]), default=(",", 1))
    rows = [each for each in rows if each[0] == shape[0] and 2 * sum(map(bool, each[2])) > shape[1]]
    place = next((index for index, each in enumerate(rows) if len(each[2]) == shape[1]), 0)
    # Rows may leave out their last cells, and the header is then wider than they are.
    if place and len(rows[place - 1][2]) > shape[1] and any(map(looks_like_number, rows[place][2])):
        place -= 1
    # A row of headings over groups of columns has gaps, and the header under it has words only.
    elif len(pair := [each[2] for each in rows[place : place + 2]]) == 2 and pair[0][1:].count("") > pair[
        1
    ].count(""):
        place += not any(map(looks_like_number, pair[1])) and len(pair[1]) == shape[1] and bool(pair[0][0])
    delimiter, lines, names = rows[place] if rows else (",", 0, [])
    return table(delimiter, lines, tuple(names), {})


def open_table_with(what: str, file: Path, reading: Reading, name: str) -> Table:
    """Find the header of a table that has no places, by the name of one of its columns."""
    head, table = _opened(what, file, reading)
    found = [each for each in _possible_headers(head) if columns_named(name, each[2])]
    if not found:
        raise SphereError(f"{what} has no header with the column {name!r}{_header_hint(head)}")
    # A title may have the same word, but stands alone.
    delimiter, lines, names = next((each for each in found if len(list(filter(None, each[2]))) > 1), found[0])
    return table(delimiter, lines, tuple(names), {})


def open_table(what: str, file: Path, reading: Reading, *choices: tuple[str, ...]) -> Table:
    """Find the table's header, which is the first row that has one of these sets of columns."""
    head, table = _opened(what, file, reading)
    for delimiter, lines, names in _possible_headers(head):
        found = set(map(key_of, names))
        if keys := next((each for each in choices if set(each) <= found), None):
            if hemispheres := [each for each in names if key_of(each) in _HEMISPHERE_COLUMNS]:
                raise SphereError(
                    f"{what} has the hemisphere in the column {hemispheres[0]!r}: "
                    "make south and west negative, and remove that column"
                )
            indices = {key: _key_column(what, key, names) for key in keys}
            return table(delimiter, lines, tuple(names), indices)
    for delimiter, lines, names in _possible_headers(head) if PLACE in choices else ():
        if {"x", "y"} <= set(map(key_of, names)):  # as QGIS writes them
            indices = {key: _key_column(what, axis, names) for key, axis in zip(PLACE, "yx", strict=True)}
            return table(delimiter, lines, tuple(names), indices)
    wanted = ", or ".join(" and ".join(keys) for keys in choices)
    raise SphereError(f"{what} has no header with the columns {wanted}{_header_hint(head)}")


def _header_hint(head: list[str]) -> str:
    if head and head[0].count('"') % 2:
        return ": is a quotation mark on line 1 not closed?"
    return ": name them so in its first row"


def _key_column(what: str, key: str, names: list[str]) -> int:
    exact = [index for index, name in enumerate(names) if name.casefold() == key]
    index, *others = exact or [index for index, name in enumerate(names) if key_of(name) == key]
    if others:
        raise SphereError(
            f"{what} has two columns for {key}, {names[index]!r} and {names[others[0]]!r}: rename one"
        )
    if note_of(names[index]).startswith("rad"):
        raise SphereError(f"{what} has {names[index]!r} in radians: convert it to degrees")
    if re.fullmatch("(°|deg|degrees)?(s|w|south|west)", note_of(names[index])):
        raise SphereError(f"{what} counts {names[index]!r} the other way: make south and west negative")
    return index


def read_rows(table: Table, needed: Sequence[int] = (), optional: Sequence[int] = ()) -> tuple[Floats, Ints]:
    """Return the keys and these columns as numbers, and the indices of the rows that can be used."""
    indices = [*table.keys.values(), *needed, *optional]
    required = len(table.keys) + len(needed)
    columns = _read_with_numpy(table, indices)
    if columns is None or not np.isfinite(columns[:required]).all() or _off_globe(table, columns).any():
        columns, kept = _read_cell_by_cell(table, indices, required)
    else:
        kept = np.arange(columns.shape[1])
    if not columns.size:
        raise SphereError(f"{table.what} has no row under its header")
    if columns.shape[1] > ROW_LIMIT:
        raise SphereError(f"{table.what} has more rows than the limit, {ROW_LIMIT:,}")
    return columns, kept


def _off_globe(table: Table, columns: Floats) -> Bools:
    """Return a (keys, rows) mask of the coordinates that are off the globe."""
    limits = np.array([{"lat": 90, "lon": 360}.get(key[-3:], np.inf) for key in table.keys])
    return np.abs(columns[: len(limits)]) > limits[:, None]


def _is_named_total(cell: object) -> bool:
    return str(cell).strip(" :").lower() in ("total", "totals", "sum", "grand total")


def _read_with_numpy(table: Table, indices: list[int]) -> Floats | None:
    """Read a file that has nothing odd in it. Return None for any other."""
    if table.may_group_by_points:
        return None
    if b'"' in table.data:  # NumPy would read on past one that is not closed
        with table.rows() as all_rows:
            deque(all_rows, maxlen=0)
    # Of the unused columns, only the first is kept, and just enough of it to recognise "grand total".
    kinds = [
        (str(column), float if column in indices else "U1" if column else "U11")
        for column in range(len(table.names))
    ]
    try:
        with warnings.catch_warnings(action="ignore"):  # of blank lines
            rows = np.loadtxt(
                _lines(table.data), kinds, None, table.delimiter, skiprows=table.header_lines, ndmin=1,
                encoding=None, max_rows=ROW_LIMIT + 1, quotechar='"',
            )  # fmt: skip
    except ValueError:
        return None
    if len(rows) and _is_named_total(rows[-1][0]):
        return None
    return np.stack([rows[str(column)] for column in indices])


def _read_cell_by_cell(table: Table, indices: list[int], required: int) -> tuple[Floats, Ints]:
    width = len(table.names)
    lines, picked, named_total = [], [], []
    with table.rows() as rows:
        for line, row in islice(rows, ROW_LIMIT + 1):
            is_too_long = len(row) > width and "".join(row[width:]).strip()
            lines.append(line)
            picked.append(
                [row[column] if column < len(row) and not is_too_long else "" for column in indices]
            )
            named_total.append(_is_named_total(row[0]))
    if not picked:
        return np.empty((len(indices), 0)), np.empty(0, int)
    columns = _numbers(table, list(zip(*picked, strict=True)), indices, lines)
    is_total = np.array(named_total) & _sums_places(table, columns)
    columns[:, is_total] = np.nan
    keys = columns[: len(table.keys)]
    keys[_off_globe(table, columns) & is_usual_mark(keys)] = np.nan
    if (is_off_globe := _off_globe(table, columns)).any():
        first, key = map(int, np.argwhere(is_off_globe.T)[0])
        raise SphereError(
            f"{table.what}, line {lines[first]}: {list(table.keys)[key]} {columns[key, first]:g} "
            "is off the globe: "
            "latitudes end at 90, and longitudes at 360; are the columns swapped, or not in degrees?"
        )
    is_usable = np.isfinite(columns[:required]).all(axis=0)
    if not is_usable.all():
        first = int(is_usable.argmin())
        column = int(np.isfinite(columns[:required, first]).argmin())
        fault = _fault_of(table.names[indices[column]], picked[first][column])
        cause = f"the first on line {lines[first]}{', which is a total' if is_total[first] else fault}"
        if not is_usable.any():
            raise SphereError(f"{table.what} has no row that can be used, {cause}")
        warn(f"{table.what}: {np.count_nonzero(~is_usable):,} of {len(lines):,} rows cannot be used, {cause}")
    return columns[:, is_usable], np.flatnonzero(is_usable)


def _fault_of(name: str, cell: str) -> str:
    if not cell.strip():
        return f", which has no {name}, or more cells than the header"
    return f", whose {name} is {cell[:40]!r}"


def _sums_places(table: Table, columns: Floats) -> Bools:
    """Return a mask of the rows whose keys are no place: off the globe, or the sums of all the others'."""
    keys = columns[: len(table.keys)]
    is_sum = np.isclose(2 * keys, np.nansum(keys, axis=1, keepdims=True), rtol=0, atol=0.02).all(axis=0)
    return is_sum | _off_globe(table, columns).any(axis=0)


def _numbers(table: Table, cells: list[tuple[str, ...]], indices: list[int], lines: list[int]) -> Floats:
    """Return the columns of cells as numbers, with NaN for a cell that is none."""
    hemispheres = {index: _HEMISPHERES.get(key[-3:]) for key, index in table.keys.items()}
    columns = np.empty((len(cells), len(lines)))
    for place, (index, column) in enumerate(zip(indices, cells, strict=True)):
        if not (letters := hemispheres.get(index)):
            columns[place] = numbers_in(f"{table.what}, {table.names[index]}", column, table.mark_of)
            continue
        degrees: list[float] = []
        try:
            degrees.extend(map(partial(degrees_in, hemispheres=letters), column))
        except SphereError as error:
            raise SphereError(f"{table.what}, line {lines[len(degrees)]}: {error}") from None
        columns[place] = degrees
    return columns
