"""A country is recognised by its codes and its English names. `scripts/build_countries.py` makes the file."""

import json
import re
import unicodedata
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..errors import Incomplete
from ..files.tabular.properties import Properties
from ..mesh.arrays import Ints

COUNTRIES = Path(__file__).with_name("countries.topojson")
_SPELT_OUT = {"rep": "republic", "dem": "democratic", "is": "islands", "island": "islands", "st": "saint"}
_LEFT_OUT = "the", "of", "and"
NO_CODES = "-99", "-099", "-99.0"  # as in Natural Earth
_TWO_COUNTRIES = "congo", "korea"
_MOST_TEXTS = 2000  # in a column of countries


def _sorted_words(text: str) -> str:
    """Return the words in order of the alphabet, so that "Korea, Rep." is the "Republic of Korea"."""
    if number := re.fullmatch(r"'?0*(\d+)(\.0+)?", text):
        return number[1]
    letters = re.sub("['’`\u0300-\u036f]|(?<=\\b\\w)\\.", "", unicodedata.normalize("NFKD", text).casefold())
    words = (_SPELT_OUT.get(each, each) for each in re.findall(r"-?\d+|[^\W\d_]+", letters))
    # A code may be such a word, as AND and IS are.
    return letters if len(letters) <= 3 else " ".join(sorted(each for each in words if each not in _LEFT_OUT))


class _Index(NamedTuple):
    numbers: dict[str, int]  # by key
    within: Ints  # for each, the country whose statistics usually count it. The last is for the number −1.


@cache
def _index() -> _Index:
    document = json.loads(COUNTRIES.read_bytes())
    numbers = {
        _sorted_words(name): number for number, names in enumerate(document["names"]) for name in names
    }
    within = np.append(np.arange(len(document["names"])), -1)
    for part, whole in document["within"].items():
        within[numbers[_sorted_words(part)]] = numbers[_sorted_words(whole)]
    return _Index(numbers, within)


def countries_named(texts: Sequence[str]) -> Ints:
    """Return the country that each text names, or −1. One that is named exactly is not named loosely too."""
    exact = [_index().numbers.get(_sorted_words(each), -1) for each in texts]
    taken = set(exact)
    loose = map(_loosely_named, texts)
    return np.array([a if a >= 0 or b in taken else b for a, b in zip(exact, loose, strict=True)], np.int32)


def _loosely_named(text: str) -> int:
    """Read past a note in brackets that cannot change the country, and Eurostat's codes as in A,NR,DE."""
    numbers = _index().numbers
    if found := re.fullmatch(r"(?:[A-Z0-9_-]+,)+([A-Z]{2})", text):
        return numbers.get(_sorted_words(found[1]), -1)
    name, _, note = text.replace("[", "(").partition("(")
    is_doubtful = _sorted_words(name) in _TWO_COUNTRIES or (
        not note[:1].isdigit() and _sorted_words(note.strip(")] ")) in numbers
    )
    return -1 if is_doubtful else numbers.get(_sorted_words(name), -1)


def counted_with(countries: Ints) -> Ints:
    return _index().within[countries]


def _columns(properties: Properties, least_share: float, left_out: str = "") -> dict[str, Ints]:
    """Return each row's country by each column that mostly names some. The first tells most apart."""
    found, ranks = {}, {}
    for index, name in enumerate(properties.names):
        if name == left_out or properties.plain_numbers_of(index) is not None:
            continue
        texts, codes = properties.coded_of(index)
        countries = countries_named(texts) if len(texts) <= _MOST_TEXTS else np.full(len(texts), -1)
        count, known = len(set(countries.tolist()) - {-1}), len(set(texts) - {"", *NO_CODES})
        # Three in ten small numbers are some country's code.
        is_numeric = properties.holds_numbers(index)
        if count and (countries >= 0).sum() >= (0.7 if is_numeric else least_share) * known:
            found[name] = countries[codes]
            ranks[name] = not is_numeric and count > 1, count, not is_numeric
    return {name: found[name] for name in sorted(found, key=ranks.__getitem__, reverse=True)}


def countries_of_regions(properties: Properties) -> Ints | None:
    """Return each region's country, or None if they are no countries. Other columns fill the best's gaps."""
    if not (columns := list(_columns(properties, 0.7).values())):
        return None
    countries = columns[0]
    for other in columns[1:]:  # One may name the sovereign, whose own region has that country.
        countries = np.where((countries < 0) & ~np.isin(other, countries), other, countries)
    return countries if (countries >= 0).mean() >= 0.6 else None


def country_column(rows: Properties, value_column: str) -> str:
    """Return the column of a table that names countries."""
    columns = _columns(rows, 0.5, value_column)
    if not columns:
        raise Incomplete(
            f"{rows.what} has no column of countries' codes or English names: "
            f"region_key can be {rows.choices()}"
        )
    (name, best), *others = columns.items()
    for other_name, other in others:
        both = (best >= 0) & (other >= 0)
        is_text = not rows.holds_numbers(rows.names.index(other_name))
        if is_text and len(np.unique(other)) > 1 and 2 * np.count_nonzero(both & (best != other)) > len(best):
            raise Incomplete(
                f"{rows.what} has countries as {name!r} and {other_name!r}: give one as region_key"
            )
    return name
