"""Colour maps, and the legend that explains one."""

from xml.etree import ElementTree

import numpy as np

from ..data.values import Data
from ..mesh.arrays import Floats
from .palettes import Stops, stops

# Even samples in sRGB. Viridis and magma are by van der Walt and Smith, cividis by Nuñez, Anderton and
# Renslow, and cool-warm by Moreland.
_SAMPLES = {
    "VIRIDIS": "440154 481f70 443983 3b528b 31688e 287c8e 21918c 20a486 35b779 5ec962 90d743 c8e020 fde725",
    "MAGMA": "000004 100b2d 2c115f 51127c 721f81 932b80 b73779 d8456c f1605d fc8961 feb078 fed799 fcfdbf",
    "CIVIDIS": "00224e 003170 2a3f6d 434e6c 575d6d 6a6c71 7d7c78 918b78 a59c74 bcae6c d2c060 e9d34e fee838",
    "COOLWARM": "3b4cc0 5470de 6f92f3 8db0fe aac7fd c5d6f2 dddcdc efcebd f7b89c f4987a e7745b d1493f b40426",
    "GREY": "000000 151515 2a2a2a 404040 555555 6a6a6a 808080 959595 aaaaaa bfbfbf d4d4d4 eaeaea ffffff",
}


def stops_of(colormap: str) -> Stops:
    return stops(" ".join(f"{place / 12} {code}" for place, code in enumerate(_SAMPLES[colormap].split())))


def no_value(colormap: str) -> str:
    """A colour that is on no part of the map."""
    return "b0a088" if colormap == "GREY" else "787878" if colormap == "COOLWARM" else "c4c4c4"


def neutral(colormap: str) -> tuple[float, ...]:
    return stops(f"0 {no_value(colormap)}")[0][1:]


def colors_of(shares: Floats, colormap: str) -> Floats:
    """As light, with an alpha of 1."""
    places, *channels = np.array(stops_of(colormap)).T
    found = [
        np.interp(shares, places, each, left=none)
        for each, none in zip(channels, neutral(colormap), strict=True)
    ]
    return np.stack(found, axis=1, dtype=np.float32)


def legend(data: Data, colormap: str) -> str:
    """As SVG."""
    root = ElementTree.Element(
        "svg", xmlns="http://www.w3.org/2000/svg", viewBox="0 0 480 84", width="480", height="84"
    )
    root.set("style", "font: 13px sans-serif")

    def add(
        tag: str, text: str = "", parent: ElementTree.Element = root, **values: object
    ) -> ElementTree.Element:
        element = ElementTree.SubElement(
            parent, tag, {key.replace("_", "-"): str(each) for key, each in values.items()}
        )
        element.text = "".join(letter for letter in text if letter.isprintable()) or None
        return element

    gradient = add("linearGradient", parent=add("defs"), id="colours")
    for place, code in enumerate(_SAMPLES[colormap].split()):
        add("stop", parent=gradient, offset=round(place / 12, 4), stop_color=f"#{code}")
    add("rect", width=480, height=84, fill="white")
    add("text", (data.title or "Value") + f" ({data.unit})" * bool(data.unit), x=36, y=20)
    add("rect", x=36, y=30, width=340, height=20, fill="url(#colours)")
    low, high = data.range
    digits = 4 + max(int(np.log10(max(abs(low), abs(high)) / (high - low))), 0) if high > low else 4
    for share in np.linspace(0, 1, 5) if high > low else [1]:
        add("rect", x=35.5 + 340 * share, y=50, width=1, height=5)
        add(
            "text",
            f"{float(f'{low + share * (high - low):.{digits}g}'):.9g}",
            x=36 + 340 * share,
            y=70,
            text_anchor="middle",
        )
    if np.isnan(data.values).any():
        add("rect", x=425, y=30, width=30, height=20, fill=f"#{no_value(colormap)}")
        add("text", "none", x=440, y=70, text_anchor="middle")
    return ElementTree.tostring(root, encoding="unicode") + "\n"
