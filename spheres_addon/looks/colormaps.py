"""A colour map turns a fraction of the range of data into a colour."""

import numpy as np

from ..mesh.arrays import Floats
from .ramps import Stops, stops

# These are even samples in sRGB. Viridis and magma are by van der Walt and Smith, cividis by Nuñez, Anderton
# and Renslow, and cool-warm by Moreland.
_SAMPLES = {
    "VIRIDIS": "440154 481f70 443983 3b528b 31688e 287c8e 21918c 20a486 35b779 5ec962 90d743 c8e020 fde725",
    "MAGMA": "000004 100b2d 2c115f 51127c 721f81 932b80 b73779 d8456c f1605d fc8961 feb078 fed799 fcfdbf",
    "CIVIDIS": "00224e 003170 2a3f6d 434e6c 575d6d 6a6c71 7d7c78 918b78 a59c74 bcae6c d2c060 e9d34e fee838",
    "COOLWARM": "3b4cc0 5470de 6f92f3 8db0fe aac7fd c5d6f2 dddcdc efcebd f7b89c f4987a e7745b d1493f b40426",
    "GREY": "000000 151515 2a2a2a 404040 555555 6a6a6a 808080 959595 aaaaaa bfbfbf d4d4d4 eaeaea ffffff",
}


# A class has the place `FIRST_CLASS` + its index, which lies beyond every colour map.
FIRST_CLASS = 2
CLASS_CODES = (
    *("2f6db5", "ee8a2b", "3c9d4e", "d1403f", "8b66bd", "8c5a44", "e07fc0", "b5b52a", "22b5c9", "f5d547"),
    *("a9c7ec", "fcc48f", "a2d99a", "f5a3a0", "cbb8e0", "14386b", "1d5c2c", "7d1a2b", "4b2a7a", "0e7a78"),
)


def class_stops() -> Stops:
    """Return a ramp with each class's colour in the middle of an equal stretch."""
    return stops(
        " ".join(f"{(index + 0.5) / len(CLASS_CODES)} {code}" for index, code in enumerate(CLASS_CODES))
    )


def codes_of(colormap: str) -> list[str]:
    """Return its evenly spaced colours, as sRGB in hexadecimal."""
    return _SAMPLES[colormap].split()


def stops_of(colormap: str) -> Stops:
    return stops(" ".join(f"{place / 12} {code}" for place, code in enumerate(codes_of(colormap))))


def no_value_code(colormap: str) -> str:
    """Return a colour that is on no part of the map, as sRGB in hexadecimal."""
    return {"GREY": "b0a088", "COOLWARM": "787878"}.get(colormap, "c4c4c4")


def no_value_color(colormap: str) -> tuple[float, ...]:
    return stops(f"0 {no_value_code(colormap)}")[0][1:]


def colors_of(fractions: Floats, colormap: str) -> Floats:
    """Return linear RGBA. A fraction below 0 stands for no value."""
    places, *channels = np.array(stops_of(colormap)).T
    found = [
        np.interp(fractions, places, each, left=none)
        for each, none in zip(channels, no_value_color(colormap), strict=True)
    ]
    colors, is_class = np.stack(found, axis=1, dtype=np.float32), fractions >= FIRST_CLASS
    indices = (fractions[is_class] - FIRST_CLASS).astype(int) % len(CLASS_CODES)
    colors[is_class] = np.array(class_stops())[indices, 1:]
    return colors
