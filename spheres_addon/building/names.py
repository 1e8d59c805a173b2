"""Names that Blender keeps whole."""

_LONGEST = 63  # bytes, before Blender 5.0


def with_ending(stem: str, ending: str) -> str:
    """The stem gives way, as the ending says what the object is."""
    return stem.encode()[: _LONGEST - len(ending)].decode(errors="ignore") + ending
