"""Grids give lengths, heights and pressures in these units."""

import re

_METRES = {
    **dict.fromkeys(("m", "meter", "metre"), 1.0),
    **dict.fromkeys(("km", "kilometer", "kilometre"), 1000.0),
    **dict.fromkeys(("ft", "foot", "feet"), 0.3048),
    **dict.fromkeys(("us survey foot", "us survey feet", "us-ft"), 1200 / 3937),
    **{"dm": 0.1, "cm": 0.01, "mm": 0.001, "fathom": 1.8288},
}


_PASCALS = {"pa": 1.0, "kpa": 1e3, "bar": 1e5, "dbar": 1e4} | dict.fromkeys(
    ("hpa", "mb", "mbar", "millibar"), 100.0
)
_GRAVITY = 9.80665


def pascals_in(unit: str) -> float | None:
    return _PASCALS.get(unit.lower().removesuffix("s"))


def metres_of_height(unit: str) -> float | None:
    """Return what `metres_in` does, or the height of a unit of geopotential."""
    is_geopotential = re.fullmatch(r"m2(s-2|/s2)|J(kg-1|/kg)", re.sub(r"[\s*^.]", "", unit))
    return 1 / _GRAVITY if is_geopotential else 1.0 if unit == "gpm" else metres_in(unit)


def metres_in(unit: str) -> float | None:
    """Return the length of a unit, which may be in the plural, or None if it is no known length."""
    return _METRES.get(unit.lower().replace("_", " ").removesuffix("s"))
