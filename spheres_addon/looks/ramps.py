"""A colour ramp is a list of stops."""

import numpy as np

from ..projection.pixels import decoded

Stops = tuple[tuple[float, ...], ...]  # each a place in 0..1, linear red, green and blue, and alpha


def stops(text: str) -> Stops:
    """Return the stops of a text with places and sRGB colours in hexadecimal, which may end in an alpha."""
    words = text.split()
    codes = np.array([list(bytes.fromhex(word.ljust(8, "f"))) for word in words[1::2]], np.uint8)
    rows = decoded(codes, is_srgb=True).tolist()
    return tuple((float(place), *row) for place, row in zip(words[::2], rows, strict=True))
