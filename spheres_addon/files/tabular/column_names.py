"""A column is found by its exact name, or by a looser match that only one column has."""

import re
from collections.abc import Sequence

_SYNONYMS = {"latitude": "lat", "longitude": "lon", "long": "lon", "lng": "lon", "from": "start", "to": "end"}
_BRACKETS = r"(?s)[(\[].*"


def key_of(name: str) -> str:
    """Normalise a column's name, so that `Start Latitude (°)` and `startLat` are both `start_lat`."""
    spaced = re.sub(r"(?<=[a-z]{2})(?=[A-Z][a-z])", " ", re.sub(_BRACKETS, "", name))
    words = [_SYNONYMS.get(each, each) for each in re.findall(r"[^\W_]+|[<>+%]", spaced.casefold())]
    return "_".join(each for each in words if each not in ("deg", "degrees", "dd", "decimal"))


def note_of(name: str) -> str:
    """Return what a name has in brackets, such as its unit or its year."""
    return re.sub(r"[\s()\[\]]", "", "".join(re.findall(_BRACKETS, name))).casefold()


def columns_named(wanted: str, names: Sequence[str]) -> list[int]:
    """Return the indices of the names that match best. A note in brackets may be left out, but not differ."""
    key, note = key_of(wanted), note_of(wanted)
    alike = [index for index, name in enumerate(names) if key and key_of(name) == key]
    return (
        [index for index, name in enumerate(names) if name == wanted]
        or [index for index, name in enumerate(names) if name.casefold() == wanted.strip().casefold()]
        or [index for index in alike if note_of(names[index]) == note]
        or [index for index in alike if not note]
    )
