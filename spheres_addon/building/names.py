"""Names are shortened so that Blender keeps them whole."""

_LONGEST = 63  # bytes, before Blender 5.0


def with_ending(stem: str, ending: str) -> str:
    """Return the name. If it is too long the stem gives way, since the ending says what the object is."""
    return stem.encode()[: _LONGEST - len(ending)].decode(errors="ignore") + ending
