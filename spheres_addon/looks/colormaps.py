"""A colour map turns a fraction of the range of data into a colour."""

import re
from collections.abc import Sequence

import numpy as np

from ..errors import SphereError
from ..form.traits import ColorMap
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
# These are Cynthia Brewer's, from colorbrewer2.org.
_BREWER = {
    "BLUES": "f7fbff deebf7 c6dbef 9ecae1 6baed6 4292c6 2171b5 08519c 08306b",
    "GREENS": "f7fcf5 e5f5e0 c7e9c0 a1d99b 74c476 41ab5d 238b45 006d2c 00441b",
    "ORANGES": "fff5eb fee6ce fdd0a2 fdae6b fd8d3c f16913 d94801 a63603 7f2704",
    "PURPLES": "fcfbfd efedf5 dadaeb bcbddc 9e9ac8 807dba 6a51a3 54278f 3f007d",
    "REDS": "fff5f0 fee0d2 fcbba1 fc9272 fb6a4a ef3b2c cb181d a50f15 67000d",
    "BUPU": "f7fcfd e0ecf4 bfd3e6 9ebcda 8c96c6 8c6bb1 88419d 810f7c 4d004b",
    "RDPU": "fff7f3 fde0dd fcc5c0 fa9fb5 f768a1 dd3497 ae017e 7a0177 49006a",
    "YLGN": "ffffe5 f7fcb9 d9f0a3 addd8e 78c679 41ab5d 238443 006837 004529",
    "YLGNBU": "ffffd9 edf8b1 c7e9b4 7fcdbb 41b6c4 1d91c0 225ea8 253494 081d58",
    "YLORBR": "ffffe5 fff7bc fee391 fec44f fe9929 ec7014 cc4c02 993404 662506",
    "YLORRD": "ffffcc ffeda0 fed976 feb24c fd8d3c fc4e2a e31a1c bd0026 800026",
    "BRBG": "543005 8c510a bf812d dfc27d f6e8c3 f5f5f5 c7eae5 80cdc1 35978f 01665e 003c30",
    "PIYG": "8e0152 c51b7d de77ae f1b6da fde0ef f7f7f7 e6f5d0 b8e186 7fbc41 4d9221 276419",
    "PUOR": "7f3b08 b35806 e08214 fdb863 fee0b6 f7f7f7 d8daeb b2abd2 8073ac 542788 2d004b",
    "RDBU": "67001f b2182b d6604d f4a582 fddbc7 f7f7f7 d1e5f0 92c5de 4393c3 2166ac 053061",
    "RDYLBU": "a50026 d73027 f46d43 fdae61 fee090 ffffbf e0f3f8 abd9e9 74add1 4575b4 313695",
    "RDYLGN": "a50026 d73027 f46d43 fdae61 fee08b ffffbf d9ef8b a6d96a 66bd63 1a9850 006837",
    "SPECTRAL": "9e0142 d53e4f f46d43 fdae61 fee08b ffffbf e6f598 abdda4 66c2a5 3288bd 5e4fa2",
}
_MOST_STOPS = 32  # of a ramp in Blender

# A class that has a name has the place `FIRST_CLASS` + its index, which lies beyond every colour map.
FIRST_CLASS = 2
CLASS_CODES = (
    *("2f6db5", "ee8a2b", "3c9d4e", "d1403f", "8b66bd", "8c5a44", "e07fc0", "b5b52a", "22b5c9", "f5d547"),
    *("a9c7ec", "fcc48f", "a2d99a", "f5a3a0", "cbb8e0", "14386b", "1d5c2c", "7d1a2b", "4b2a7a", "0e7a78"),
)


def codes_in(text: str) -> tuple[str, ...]:
    """Return the colours that the setting `colors` lists, as sRGB in hexadecimal."""
    words = [each.lstrip("#").lower() for each in re.findall(r"[^\s,;]+", text)]
    are_codes = all(re.fullmatch("([0-9a-f]{3}){1,2}", each) for each in words)
    if not are_codes or len(words) == 1 or len(words) > len(CLASS_CODES):
        raise SphereError(f"colors must be 2 to {len(CLASS_CODES)} colours such as #1f78b4, not {text!r}")
    return tuple(each if len(each) == 6 else "".join(2 * digit for digit in each) for each in words)


def _resampled(codes: Sequence[str], count: int) -> list[str]:
    """Return this many colours from the first to the last. They blend in sRGB, as a designer expects."""
    channels = np.array([list(bytes.fromhex(each)) for each in codes]).T
    places = np.linspace(0, len(codes) - 1, count)
    rows = np.stack([np.interp(places, np.arange(len(codes)), each) for each in channels], axis=1)
    return [bytes(each).hex() for each in rows.round().astype(np.uint8)]


def codes_of(colormap: ColorMap) -> list[str]:
    """Return its evenly spaced colours, or that of each of its classes."""
    codes = list(colormap.own or (_SAMPLES | _BREWER)[colormap.name].split())
    if colormap.classes:
        codes = _resampled(codes, colormap.classes)
    elif colormap.own or colormap.name in _BREWER:
        codes = _resampled(codes, (_MOST_STOPS - 1) // (len(codes) - 1) * (len(codes) - 1) + 1)
    return codes[::-1] if colormap.is_reversed else codes


def ranks_classes(colormap: ColorMap) -> bool:
    """Return whether classes that have names take its colours in their order, and not unrelated ones."""
    return colormap.name in _BREWER and not (colormap.own or colormap.classes)


def named_class_codes(colormap: ColorMap) -> Sequence[str]:
    return colormap.own or CLASS_CODES


def stretches(codes: Sequence[str]) -> Stops:
    """Return a ramp in which each colour starts an equal stretch."""
    return stops(" ".join(f"{index / len(codes)} {code}" for index, code in enumerate(codes)))


def stops_of(colormap: ColorMap) -> Stops:
    codes = codes_of(colormap)
    if colormap.classes:
        return stretches(codes)
    return stops(" ".join(f"{place / (len(codes) - 1)} {code}" for place, code in enumerate(codes)))


def no_value_code(colormap: ColorMap) -> str:
    """Return a colour that is on no part of the map, as sRGB in hexadecimal."""
    return {"GREY": "b0a088", "COOLWARM": "787878"}.get("" if colormap.own else colormap.name, "c4c4c4")


def no_value_color(colormap: ColorMap) -> tuple[float, ...]:
    return stops(f"0 {no_value_code(colormap)}")[0][1:]


def colors_of(fractions: Floats, colormap: ColorMap) -> Floats:
    """Return linear RGBA. A fraction below 0 stands for no value."""
    places, *channels = np.array(stops_of(colormap)).T
    along = np.floor(fractions * colormap.classes) / colormap.classes if colormap.classes else fractions
    found = [
        np.interp(along, places, each, left=none)
        for each, none in zip(channels, no_value_color(colormap), strict=True)
    ]
    colors, is_class = np.stack(found, axis=1, dtype=np.float32), fractions >= FIRST_CLASS
    named = np.array(stretches(named_class_codes(colormap)))
    colors[is_class] = named[(fractions[is_class] - FIRST_CLASS).astype(int) % len(named), 1:]
    return colors
