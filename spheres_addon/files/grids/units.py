"""Grids give lengths and heights in these units."""

_METRES = {
    **dict.fromkeys(("m", "meter", "metre"), 1.0),
    **dict.fromkeys(("km", "kilometer", "kilometre"), 1000.0),
    **dict.fromkeys(("ft", "foot", "feet"), 0.3048),
    **dict.fromkeys(("us survey foot", "us survey feet", "us-ft"), 1200 / 3937),
    **{"dm": 0.1, "cm": 0.01, "mm": 0.001, "fathom": 1.8288},
}


def metres_in(unit: str) -> float | None:
    """Return the length of a unit, which may be in the plural, or None if it is no known length."""
    return _METRES.get(unit.lower().replace("_", " ").removesuffix("s"))
