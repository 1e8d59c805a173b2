"""This module reads CSV as people save it."""

import csv
import itertools
import re
import unicodedata
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import chain, product
from pathlib import Path
from typing import TextIO

import numpy as np

from ..errors import SphereError, about, warn
from ..mesh.arrays import Bools, Floats

ROW_LIMIT = 20_000_000
_HEAD = 200  # lines in which to find the header, and to tell which columns hold numbers
_SYNONYMS = {"latitude": "lat", "longitude": "lon", "long": "lon", "lng": "lon", "from": "start", "to": "end"}
_BLANKS = {"", "na", "n/a", "#n/a", "nan", "null", "none", "-", "--"}
PLACE, ROUTE, TILE = ("lat", "lon"), ("start_lat", "start_lon", "end_lat", "end_lon"), ("tile_id",)


def _key(name: str) -> str:
    """Normalise a column's name, so that `Start Latitude (°)` and `startLat` are both `start_lat`."""
    spaced = re.sub(r"(?<=[a-z]{2})(?=[A-Z][a-z])", " ", re.sub(r"[(\[].*", "", name))
    words = [_SYNONYMS.get(each, each) for each in re.findall(r"[^\W_]+", spaced.casefold())]
    return "_".join(each for each in words if each not in ("deg", "degrees", "dd", "decimal"))


def _lines(file: Path) -> TextIO:
    return file.open(encoding="utf-8-sig", errors="replace", newline="")


@dataclass(frozen=True)
class Table:
    what: str
    file: Path
    delimiter: str
    header_lines: int
    names: tuple[str, ...]
    keys: tuple[str, ...]  # the columns that say where a row is
    numeric: tuple[str, ...]  # the names of the others that hold numbers

    def name_for(self, wanted: str) -> str | None:
        alike = (
            name
            for name in self.names
            if wanted.strip().casefold() == name.casefold() or _key(wanted) == _key(name) != ""
        )
        return wanted if wanted in self.names else next(alike, None)


def open_table(what: str, file: Path, *choices: tuple[str, ...]) -> Table:
    """Find the table's header, which is the first line that has one of these sets of columns."""
    with _lines(file) as text:
        head = list(itertools.islice(iter(partial(text.readline, 1 << 16), ""), _HEAD))
    if any("\0" in line for line in head):
        raise SphereError(f"{what} is not plain text: save it as CSV, in UTF-8")
    for (number, line), delimiter, keys in product(enumerate(head, 1), ",;\t|", choices):
        names = [
            each.strip() for each in next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
        ]
        found = list(map(_key, names))
        if set(keys) <= set(found):
            if twice := [key for key in keys if found.count(key) > 1]:
                raise SphereError(f"{what} has two columns for {twice[0]}: rename one")
            with about(what):
                rows = [row for _, row in _rows(head[number:], delimiter)]
            columns = zip(names, found, itertools.zip_longest(*rows, fillvalue=""), strict=False)
            numeric = [
                name for name, key, cells in columns if name and key not in keys and _holds_numbers(cells)
            ]
            return Table(what, file, delimiter, number, tuple(names), keys, tuple(dict.fromkeys(numeric)))
    wanted = ", or ".join(" and ".join(keys) for keys in choices)
    raise SphereError(f"{what} has no header with the columns {wanted}")


def _rows(lines: Iterable[str], delimiter: str) -> Iterator[tuple[int, list[str]]]:
    """Yield the rows that are not blank, each with its line's number."""
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    try:
        yield from ((reader.line_num, row) for row in reader if "".join(row).strip())
    except csv.Error as error:
        raise SphereError(f"a quotation mark is not closed: {error}") from None


def _holds_numbers(cells: Iterable[str]) -> bool:
    filled = [each for each in map(_tidy, cells) if each.lower() not in _BLANKS]
    numbers = [each for each in filled if re.fullmatch(r"[-+]?[.,]?\d[\d.,]*([eE][-+]?\d+)?", each)]
    return 2 * len(numbers) > len(filled)


def _tidy(cell: str) -> str:
    """Remove spaces, and the marks that a spreadsheet adds."""
    bare = re.sub(r"""[\s'’°"=%$€£]""", "", unicodedata.normalize("NFKC", cell))
    return re.sub(r"^(?:[−–](.+)|\((.+)\)|([\d.,]+)-)$", r"-\1\2\3", bare)


def _is_total(first_cell: object) -> bool:
    return str(first_cell).strip(" :").lower() in ("total", "totals", "sum", "grand total")


def read_columns(table: Table, needed: Sequence[str] = (), optional: Sequence[str] = ()) -> Floats:
    """Return (columns, rows): the keys, then the others.

    A row without a key or a needed number is left out.
    """
    keys = list(map(_key, table.names))
    indices = [*map(keys.index, table.keys), *map(table.names.index, (*needed, *optional))]
    required = len(table.keys) + len(needed)
    columns = _read_with_numpy(table, indices)
    if columns is None or not np.isfinite(columns[:required]).all() or _off_globe(table, columns).any():
        columns = _read_cell_by_cell(table, indices, required)
    if not columns.size:
        raise SphereError(f"{table.what} has no row that can be used")
    if columns.shape[1] > ROW_LIMIT:
        raise SphereError(f"{table.what} has more rows than the limit, {ROW_LIMIT:,}")
    return columns


def _off_globe(table: Table, columns: Floats) -> Bools:
    """Return a (keys, rows) mask of the coordinates that are off the globe."""
    bounds = {"lat": (-90, 90), "lon": (-360, 360)}
    low, high = np.array([bounds.get(key[-3:], (-np.inf, np.inf)) for key in table.keys]).T[..., None]
    return (columns[: len(low)] < low) | (columns[: len(low)] > high)


def _read_with_numpy(table: Table, indices: list[int]) -> Floats | None:
    """Read a file that has nothing odd in it. Return None for any other."""
    kinds = [
        (str(column), float if column in indices else "U1" if column else "U11")
        for column in range(len(table.names))
    ]
    try:
        with warnings.catch_warnings(action="ignore"):  # of blank lines
            rows = np.loadtxt(
                table.file, kinds, None, table.delimiter, skiprows=table.header_lines, ndmin=1,
                encoding="latin-1", max_rows=ROW_LIMIT + 1, quotechar='"',
            )  # fmt: skip
    except ValueError:
        return None
    return (
        None if len(rows) and _is_total(rows[-1][0]) else np.stack([rows[str(column)] for column in indices])
    )


def _read_cell_by_cell(table: Table, indices: list[int], required: int) -> Floats:
    width = len(table.names)
    lines, picked = [], []
    with _lines(table.file) as text, about(table.what):
        rows = _rows(itertools.islice(text, table.header_lines, None), table.delimiter)
        for line, row in itertools.islice(rows, ROW_LIMIT + 1):
            lines.append(line + table.header_lines)
            is_odd = (len(row) > width and "".join(row[width:]).strip()) or _is_total(row[0])
            picked.append([row[column] if column < len(row) and not is_odd else "" for column in indices])
        cells = list(zip(*picked, strict=True)) or [()] * len(indices)
        usual = _decimal_mark(chain(*cells[: len(table.keys)]), "") or _decimal_mark(chain(*cells))
        columns = np.array(
            [_numbers(each, usual, lines, is_key=index < len(table.keys)) for index, each in enumerate(cells)]
        )
    if (is_off_globe := _off_globe(table, columns)).any():
        first, key = np.argwhere(is_off_globe.T)[0]

        raise SphereError(
            f"{table.what}, line {lines[first]}: {table.keys[key]} {columns[key, first]:g} is off the globe: "
            "latitudes end at 90; are the columns swapped?"
        )
    usable = np.isfinite(columns[:required]).all(axis=0)
    if usable.any() and not usable.all():
        count, line = np.count_nonzero(~usable), lines[usable.argmin()]
        warn(f"{table.what}: {count:,} of {len(lines):,} rows cannot be used, the first on line {line}")

    return columns[:, usable]


def _decimal_mark(cells: Iterable[str], grouped: str = r"[-+]?[1-9]\d{0,2}[.,]\d{3}") -> str:
    """Return the decimal mark of the first number that leaves no doubt.

    In 1,234 it may also group thousands.
    """
    for cell in (_tidy(each) for each in cells if "," in each or "." in each):
        found = re.fullmatch(r"[-+]?[\d.,]*([.,])\d+([eE][-+]?\d+|[NSEW])?", cell)
        if found and cell.count(found[1]) == 1 and not re.fullmatch(grouped, cell):
            return found[1]
    return ""


def _numbers(cells: Sequence[str], usual_mark: str, lines: list[int], *, is_key: bool) -> list[float]:
    mark = usual_mark if is_key else _decimal_mark(cells) or usual_mark

    def number(cell: str, line: int) -> float:
        if mark != "," and "_" not in cell:
            with suppress(ValueError):
                return float(cell)
        cell, sign = _tidy(cell), 1
        if is_key and (found := re.fullmatch(r"(?i)([\d.,]+)([NSEW])|([NSEW])([\d.,]+)", cell)):
            cell, sign = found[1] or found[4], -1 if (found[2] or found[3]) in "SWsw" else 1
        if not mark and re.fullmatch(r"[-+]?\d{1,3},\d{3}", cell):
            raise SphereError(
                f"on line {line}, {cell} may be a decimal or thousands: write it without the comma"
            )
        grouping = "." if mark == "," else ","
        if not is_key and re.fullmatch(rf"[-+]?\d{{1,3}}(\{grouping}\d{{3}})+(\{mark or '.'}\d*)?", cell):
            cell = cell.replace(grouping, "")
        try:
            return np.nan if "_" in cell else sign * float(cell.replace(",", "."))
        except ValueError:
            return np.nan

    return list(map(number, cells, lines))
