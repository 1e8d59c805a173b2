"""A legend explains the colours of data."""

from xml.etree import ElementTree

import numpy as np

from ..looks.colormaps import codes_of, no_value_code
from .values import Data


def legend(data: Data, colormap: str) -> str:
    """Return the legend as SVG."""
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
    for place, code in enumerate(codes_of(colormap)):
        add("stop", parent=gradient, offset=round(place / 12, 4), stop_color=f"#{code}")
    add("rect", width=480, height=84, fill="white")
    title = data.title or "Value"
    add("text", f"{title} ({data.unit})" if data.unit else title, x=36, y=20)
    add("rect", x=36, y=30, width=340, height=20, fill="url(#colours)")
    low, high = data.range
    digits = 4 + max(int(np.log10(max(abs(low), abs(high)) / (high - low))), 0) if high > low else 4
    ticks = np.linspace(0, 1, 5) if high > low else np.array([1])
    for fraction in ticks:
        add("rect", x=35.5 + 340 * fraction, y=50, width=1, height=5)
        add(
            "text",
            f"{float(f'{low + fraction * (high - low):.{digits}g}'):.9g}",
            x=36 + 340 * fraction,
            y=70,
            text_anchor="middle",
        )
    if np.isnan(data.values).any():
        add("rect", x=425, y=30, width=30, height=20, fill=f"#{no_value_code(colormap)}")
        add("text", "none", x=440, y=70, text_anchor="middle")
    return ElementTree.tostring(root, encoding="unicode") + "\n"
