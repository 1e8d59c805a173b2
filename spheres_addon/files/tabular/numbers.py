"""This module reads numbers as people type them. A cell is read whole, or not at all."""

import re
import unicodedata
from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import suppress

import numpy as np

from ...errors import SphereError, about, warn
from ...mesh.arrays import Floats

_BLANKS = {
    "",
    "na",
    "n/a",
    "#n/a",
    "nan",
    "null",
    "none",
    "-",
    "--",
    "—",
    ":",
    ".",
    "..",
    "...",
    "no data",
    "n.a.",
}
_MARKS = str.maketrans(
    {"−": "-", "–": "-", "º": "°", "˚": "°", "’": "'", "′": "'", "´": "'", "″": '"', "”": '"'}
)
_EXPONENT = r"(?:[eE][-+]?\d+)?"
_AMOUNT = r"\d+(?:[.,]\d*)?|[.,]\d+"
# A statistician's note is a bound, a flag such as Eurostat's p, a footnote's mark, or a range in brackets.
_NOTED = re.compile(
    r"[<>≤≥~≈]=? ?(?P<bounded>.+)|(?P<flagged>.*\d%?)(?: [bcdefnprsuz]{1,3}| ?[*†‡]+| ?[\[(].+[\])])"
)
_ANGLE = re.compile(
    rf"""(?P<before>[NSEW])? \s* (?P<sign>[-+])? \s* (?P<degrees>{_AMOUNT})
    (?: (?:\s*(?:[°:d]|deg)\s*|\s+) (?P<minutes>{_AMOUNT})
        (?: (?:\s*[':]\s*|\s+) (?P<seconds>{_AMOUNT}) \s* (?:"|'')?
          | \s*m\s* (?P<lettered_seconds>{_AMOUNT}) \s*(?-i:s)?  # a capital S is south
          | \s* ['m]? )
      | \s* (?:°|deg)? )
    \s* (?P<after>[NSEW])?""",
    re.VERBOSE | re.IGNORECASE,
)


def is_blank(cell: str) -> bool:
    return (text := _bare(cell).lower()) in _BLANKS or bool(re.fullmatch(": [a-z]{1,3}", text))


def looks_like_number(cell: str) -> bool:
    return bool(re.fullmatch(rf"[-+]?[.,]?\d[\d.,]*{_EXPONENT}", _without_decoration(cell)))


def without_note(cell: str) -> str:
    """Return the number in a cell such as "7.3 p" or "<0.1", or else the cell."""
    found = _NOTED.fullmatch(_bare(cell))
    number = found and (found["bounded"] or found["flagged"])
    return number if number and looks_like_number(number) else cell


def are_numbers(cells: Collection[str]) -> bool:
    """Return whether most of some cells that are not blank are numbers. "<5", "5-9" and ">9" are classes."""
    plain, noted = (
        sum(map(looks_like_number, cells)),
        sum(looks_like_number(without_note(each)) for each in cells),
    )
    if not plain and cells and all(_bare(each).startswith(tuple("<>≤≥")) for each in cells):
        return False
    return noted == len(cells) or (plain > 0 and 2 * noted >= len(cells))


def numbers_in(what: str, cells: Sequence[str], mark_of: Callable[[Sequence[str]], str]) -> Floats:
    """Return a column's numbers, with NaN for a cell that is none."""
    distinct = {
        each: each if _as_float(each) is not None else without_note(each) for each in dict.fromkeys(cells)
    }
    with about(what):
        mark = mark_of(list(distinct.values()))
        numbers = {cell: number_in(text, mark) for cell, text in distinct.items()}
    if noted := [cell for cell, text in distinct.items() if cell != text]:
        warn(
            f"{what}: {len(noted):,} numbers are read without their notes, "
            f"such as {noted[0]!r} as {numbers[noted[0]]:g}"
        )
    return np.fromiter(map(numbers.__getitem__, cells), float, len(cells))


def numbers_listed(setting: str, text: str) -> list[float]:
    """Return the numbers in a setting's text, or NaN for a word that is none. Refuse a doubtful comma."""
    words = re.split(r"[\s;]+|,\s+", text.strip("[]() ").strip())
    if len(words) > 1:
        return [number_in(each, decimal_mark(words) or ".") for each in words]
    if re.fullmatch(r"-?\d,\d{3}|-?\d+,0\d\d|-?9+,9+", words[0]):
        raise SphereError(
            f"{setting} has {text!r}, which may be one number or two: leave the comma out, or add a space"
        )
    return [number_in(each, ".") for each in words[0].split(",") if each]


def doubtful(text: str) -> SphereError:
    return SphereError(
        f"{text} may be a decimal or thousands: set decimal to POINT or COMMA, "
        "whichever comes before fractions"
    )


def _bare(cell: str) -> str:
    """Return the cell in plain characters, without the marks that keep it text in a spreadsheet."""
    text = unicodedata.normalize("NFKC", cell.translate(_MARKS)).strip()
    return re.sub(r"""^(?:=?"([^"]*)"|'([^']*)'?)$""", r"\1\2", text).strip()


def _without_decoration(cell: str) -> str:
    """Return the cell without a currency or percent sign, and with an accountant's minus in front.

    Spaces and apostrophes go only where they group thousands.
    """
    text = re.sub(r"^(?:\((.+)\)|(.*\d)-)$", r"-\1\2", _bare(cell))
    text = re.sub(r"^([-+]?)\s*[$€£]?\s*|\s*[%°$€£]$", r"\1", text)
    if re.fullmatch(r"[-+]?\d{1,3}([ ']\d{3})+([.,]\d*)?", text):
        return re.sub("[ ']", "", text)
    return text


def decimal_mark(cells: Iterable[str], *, may_be_grouped: bool = True) -> str:
    """Return the decimal mark of the first number that leaves no doubt. 1,234 may also group thousands."""
    for cell in (_without_decoration(each) for each in cells if "," in each or "." in each):
        found = re.fullmatch(rf"[-+]?[\d.,]*([.,])\d+{_EXPONENT}[ °]*[NSEW]?", cell)
        is_doubtful = may_be_grouped and re.fullmatch(r"[-+]?[1-9]\d{0,2}[.,]\d{3}", cell)
        if found and cell.count(found[1]) == 1 and not is_doubtful:
            return found[1]
    return ""


def _as_float(text: str) -> float | None:
    if "_" not in text:  # Python would take it to group digits
        with suppress(ValueError):
            return float(text)
    return None


def number_in(cell: str, mark: str) -> float:
    """Return the cell's number, or NaN. `mark` is its column's decimal mark, if that is known."""
    if mark != "," and (plain := _as_float(cell)) is not None:
        return plain
    text, grouping = _without_decoration(cell), "." if mark == "," else ","
    if not mark and re.fullmatch(r"[-+]?[1-9]\d{0,2},\d{3}", text):
        raise doubtful(text)
    if re.fullmatch(rf"[-+]?[1-9]\d{{0,2}}(\{grouping}\d{{3}})+(\{mark or '.'}\d*)?", text):
        text = text.replace(grouping, "")
    number = _as_float(text.replace(",", "."))
    return np.nan if number is None else number


def degrees_in(cell: str, hemispheres: str) -> float:
    """Return a latitude or longitude in degrees, or NaN. `hemispheres` is "NS" or "EW"."""
    if (plain := _as_float(cell)) is not None:
        return plain
    if (plain := _as_float(_without_decoration(cell).replace(",", "."))) is not None and "'" not in _bare(
        cell
    ):
        return plain
    return _angle_in(_bare(cell), hemispheres)


def _angle_in(text: str, hemispheres: str) -> float:
    """Return the degrees of a text with minutes, seconds or a hemisphere's letter, or NaN."""
    if not (found := _ANGLE.fullmatch(text)) or re.fullmatch(r"[-+]?\d+\s+\d+", text):
        return np.nan  # 47 22 may as well be a decimal that lost its point
    letter = ((found["before"] or "") + (found["after"] or "")).upper()
    parts = [each for each in found.group("degrees", "minutes", "seconds", "lettered_seconds") if each]
    amounts = [float(each.replace(",", ".")) for each in parts]
    is_whole_but_last = all(each.isdigit() for each in parts[:-1])
    if (
        len(letter) > 1
        or (letter and found["sign"])
        or not is_whole_but_last
        or max(amounts[1:], default=0) > 60
    ):
        return np.nan
    if letter not in hemispheres:
        kind = "latitude" if hemispheres == "NS" else "longitude"
        raise SphereError(f"{text} is no {kind}: are the columns swapped?")
    size = sum(amount / 60**place for place, amount in enumerate(amounts))
    return -size if letter in ("S", "W") or found["sign"] == "-" else size
