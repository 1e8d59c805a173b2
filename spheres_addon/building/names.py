"""Parts are named after their sphere. Names are shortened so that Blender keeps them whole."""

import re

from ..part import Part

_LONGEST = 63  # bytes, before Blender 5.0


def with_ending(stem: str, ending: str) -> str:
    """Return the name. If it is too long the stem gives way, since the ending says what the object is."""
    return stem.encode()[: _LONGEST - len(ending.encode())].decode(errors="ignore") + ending


def name_for(root_name: str, part: Part) -> str:
    """Return a name that is short enough to keep its ending. A level of detail stays last, for engines."""
    if part.role.is_camera:
        return f"{root_name} {part.key}"
    stem, level = re.split(r"(?=(?:_LOD\d+)?$)", root_name, maxsplit=1)
    ending = f"_{part.key}{level}" if part.key else level
    return with_ending(stem, ending)
