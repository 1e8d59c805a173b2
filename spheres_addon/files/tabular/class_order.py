"""Classes are listed from low to high where their names tell that, and else by the alphabet."""

import re
from collections.abc import Collection

_LADDERS = (
    "none, lowest, very low, low, lower, lower middle, medium, moderate, middle, upper middle, "
    "upper, higher, high, very high, highest, severe, extreme",
    "tiny, very small, small, medium, large, very large, huge",
    "very poor, poor, bad, fair, average, good, very good, excellent",
    "strongly disagree, disagree, neutral, agree, strongly agree",
    "never, rarely, sometimes, often, always",
)


def in_order(names: Collection[str]) -> list[str]:
    if all(name[:1].isdigit() for name in names):  # They are numbered, as in "1. High income".
        return sorted(names, key=_natural)
    words = {name: re.sub(r"[\W_]+", " ", name.casefold()).strip() for name in names}
    for rungs in (each.split(", ") for each in _LADDERS):
        # The longest rung that a name holds is its own, as in "Upper middle income".
        found = {
            name: max((each for each in rungs if f" {each} " in f" {text} "), key=len, default="")
            for name, text in words.items()
        }
        if 2 * sum(map(bool, found.values())) > len(names):
            ranks = {name: [*rungs, ""].index(rung) for name, rung in found.items()}
            return sorted(sorted(names, key=_natural), key=ranks.__getitem__)
    return sorted(names, key=_natural)


def _natural(name: str) -> tuple:
    """Return a key by which "under 5" comes before "5-9", and that before "10-14"."""
    text = name.casefold()
    if found := re.match(
        r"(<|≤|under|below|less than|up to)?(?:>|≥|over|above|[\s=$€£])*(-?\d[\d,]*\.?\d*)", text
    ):
        return 0, float(found[2].replace(",", "")), not found[1], text
    return 1, [each.zfill(20) if each.isdigit() else each for each in re.split(r"(\d+)", text)], name
