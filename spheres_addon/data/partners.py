"""Regions and a table's rows find their partners: by a key, or as the same country."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..mesh.arrays import Ints
from .countries import NO_CODES, counted_with, countries_named

_STRAIGHT_MARKS = str.maketrans("’‘´`‐‑–—", "''''----")


class Partners(NamedTuple):
    """Partners have the same bin, which is the index of one of the table's keys. Without one, it is −1."""

    of_regions: Ints
    of_keys: Ints


def plain_key(text: str) -> str:
    """Return a key in its plain form, which is empty for no code. Programs drop or add zeros in a number."""
    if number := re.fullmatch(r"0*(\d+)(\.0+)?", text):
        return number[1]
    letters = unicodedata.normalize("NFKD", text.translate(_STRAIGHT_MARKS)).casefold()
    # Only Latin's accents are dropped, since the marks of other scripts are letters.
    return "" if text in NO_CODES else re.sub("(?<=[a-z])[\u0300-\u036f]+", "", letters)


def partners_of(own_keys: Sequence[str] | None, countries: Ints | None, keys: Sequence[str]) -> Partners:
    """Join regions, which have keys or countries or both, to a table's distinct keys."""
    bins = {key: index for index, key in reversed(list(enumerate(map(plain_key, keys)))) if key}
    of_keys = [bins.get(plain_key(each), -1) for each in keys]
    of_regions = [bins.get(plain_key(each), -1) for each in own_keys or ()]
    if countries is not None:
        by_country = _by_country(keys, of_keys, set(of_regions))
        # A region that has a key may be a province, and is taken for its country only if it is all of it.
        uses = Counter(countries.tolist())
        found = [
            by_country.get(own, by_country.get(whole, -1)) if own_keys is None or uses[own] == 1 else -1
            for own, whole in zip(countries.tolist(), counted_with(countries).tolist(), strict=True)
        ]
        of_regions = [a if a >= 0 else b for a, b in zip(of_regions or found, found, strict=True)]
        taken, named = set(of_regions), countries_named(keys).tolist()
        of_keys = [
            own if own in taken else by_country.get(country, -1)
            for own, country in zip(of_keys, named, strict=True)
        ]
    return Partners(
        np.array(of_regions, np.int32), np.where(np.isin(of_keys, of_regions), of_keys, -1).astype(np.int32)
    )


def _by_country(keys: Sequence[str], bins: list[int], taken: set[int]) -> dict[int, int]:
    """Return each named country's bin. Of two spellings, the one that a region has already counts."""
    pairs = sorted(zip(countries_named(keys).tolist(), bins, strict=True), key=lambda each: each[1] in taken)
    return {country: own for country, own in pairs if country >= 0}
