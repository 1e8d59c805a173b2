"""A table may be a CSV, a workbook or a list of JSON records. Each becomes CSV in UTF-8."""

import csv
import io
import json
import re
import warnings
from collections.abc import Iterable
from datetime import datetime, time
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from ...errors import SphereError
from ..cache import cached_by_file
from ..decoding import as_utf8, chosen_source, library, unzipped

WORKBOOKS = ".xlsx", ".xlsm"
_OTHER_WORKBOOKS = ".xls", ".xlsb", ".ods", ".numbers"
_MOST_JSON_BYTES = 500_000_000


class Csv(NamedTuple):
    data: bytes
    decimal: str = ""  # its decimal mark, if its format says


@cached_by_file(2)
def as_csv(what: str, file: Path, source: str, encoding: str) -> Csv:
    ending = file.suffix.lower()
    if ending in _OTHER_WORKBOOKS:
        raise SphereError(f"{what} is a kind of workbook that is not read: save it as .xlsx or as CSV")
    if ending in WORKBOOKS:
        return _sheet(what, file, source)
    if ending == ".json":
        if (records := records_in(read_json(what, file, encoding))) is None:
            raise SphereError(f"{what} is no table: it must be a list of objects, one for each row")
        names = list(dict.fromkeys(name for each in records for name in each))
        return _written([names, *(map(each.get, names) for each in records)])
    return Csv(as_utf8(what, file.read_bytes(), encoding))


def read_json(what: str, file: Path, encoding: str) -> Any:
    if file.stat().st_size > _MOST_JSON_BYTES:
        raise SphereError(f"{what} is larger than the limit, {_MOST_JSON_BYTES // 10**6} MB")
    text = as_utf8(what, file.read_bytes(), encoding)
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        if error.msg == "Extra data":
            raise SphereError(
                f"{what} holds several documents, and needs one FeatureCollection or list"
            ) from None
        raise SphereError(
            f"{what} is not valid JSON at line {error.lineno}, column {error.colno}, or is cut short"
        ) from None
    except ValueError:
        raise SphereError(f"{what} has a number with thousands of digits") from None
    except RecursionError:
        raise SphereError(f"{what} is nested too deeply") from None


def records_in(document: Any) -> list[dict] | None:
    """Return the rows of a list of objects, which may be the only list in an object. GeoJSON has none."""
    if isinstance(document, dict) and "type" not in document:
        lists = [each for each in document.values() if isinstance(each, list)]
        document = lists[0] if len(lists) == 1 else None
    is_list = isinstance(document, list) and document and all(isinstance(each, dict) for each in document)
    return document if is_list and "geometry" not in document[0] else None


def _sheet(what: str, file: Path, source: str) -> Csv:
    openpyxl = library(what, "openpyxl")
    with unzipped(what, file), warnings.catch_warnings(), file.open("rb") as stream:
        warnings.filterwarnings("ignore", module="openpyxl")  # of styles that it does not know
        try:
            book = openpyxl.load_workbook(stream, read_only=True, data_only=True)
            for each in book.worksheets:
                each.reset_dimensions()  # Some programs state them wrongly.
            sheets = sorted(book.worksheets, key=_is_no_table)
            sheet = book[chosen_source(what, "sheet", [each.title for each in sheets], source)]
            return _written(map(_as_shown, row) for row in sheet.rows)
        except SphereError:
            raise
        except (LookupError, OSError, SyntaxError, TypeError, ValueError):
            raise SphereError(f"{what} is not laid out as a workbook: save it again as .xlsx") from None


def _is_no_table(sheet: Any) -> tuple[bool, bool]:
    """Return whether it is hidden, and whether it is one column of notes."""
    return sheet.sheet_state != "visible", all(
        len(list(filter(None, row))) < 2 for row in islice(sheet.values, 200)
    )


def _as_shown(cell: Any) -> Any:
    is_percentage = isinstance(cell.value, int | float) and re.search(
        r'(?<!["\\])%', cell.number_format or ""
    )
    return f"{100 * cell.value:.12g}%" if is_percentage else cell.value


def _written(rows: Iterable[Iterable[Any]]) -> Csv:
    def as_text(cell: Any) -> Any:
        return cell.date() if isinstance(cell, datetime) and cell.time() == time() else cell

    csv.writer(text := io.StringIO()).writerows(map(as_text, row) for row in rows)
    return Csv(text.getvalue().encode(errors="replace"), ".")
