"""A figure's heading and legends are written as SVG, for a web page."""

import unicodedata
from typing import Any
from xml.etree import ElementTree

import numpy as np

from ...mesh.arrays import Floats
from ...projection.pixels import encoded
from .layout import Box, Card, Figure, heading_of, linear, panel_of
from .lettering import BOLD

_ZOOM = 1.5
_GLOBE = 296  # the radius for which sizes are drawn: that of a preview


def _estimated_width(text: str, weight: int) -> float:
    """The reader's browser chooses the font, so this errs on the wide side."""
    ems = sum(1 if unicodedata.east_asian_width(each) == "W" else 0.54 for each in text)
    return ems * (1.08 if weight == BOLD else 1)


def _hex(color: Floats) -> str:
    return "#" + encoded(np.array([color[:3]], np.float32), np.uint8, is_srgb=True).tobytes().hex()


def _add(parent: ElementTree.Element, tag: str, **values: Any) -> ElementTree.Element:
    texts = {
        key.replace("_", "-"): each if isinstance(each, str) else f"{each:.5g}"
        for key, each in values.items()
    }
    return ElementTree.SubElement(parent, tag, texts)


def legend_svg(figure: Figure) -> str:
    figure = figure._replace(dates=figure.dates if len(figure.dates) == 1 else ())
    cards = [card for make in (heading_of, panel_of) if (card := make(figure, _estimated_width))]
    width, height = max(each.width for each in cards), sum(each.height for each in cards)
    size = {
        "width": f"{width * _ZOOM:.0f}",
        "height": f"{height * _ZOOM:.0f}",
        "viewBox": f"0 0 {width:g} {height:g}",
    }
    root = ElementTree.Element(
        "svg", size, xmlns="http://www.w3.org/2000/svg", style="font-family: sans-serif"
    )
    definitions, top = _add(root, "defs"), 0.0
    _add_box(root, definitions, Box(0, 0, width, height, linear("ffffff")))
    for card in cards:
        _add_card(_add(root, "g", transform=f"translate(0 {top:g})"), definitions, card)
        top += card.height
    return ElementTree.tostring(root, encoding="unicode") + "\n"


def _add_box(parent: ElementTree.Element, definitions: ElementTree.Element, box: Box) -> None:
    fill = _hex(box.colors[0])
    if len(box.colors) > 1:
        gradient = _add(definitions, "linearGradient", id=(name := f"colours{len(definitions) or ''}"))
        for index, color in enumerate(box.colors):
            _add(gradient, "stop", offset=index / (len(box.colors) - 1), stop_color=_hex(color))
        fill = f"url(#{name})"
    _add(parent, "rect", x=box.x, y=box.y, width=box.width, height=box.height, fill=fill)


def _add_card(group: ElementTree.Element, definitions: ElementTree.Element, card: Card) -> None:
    for box in card.boxes:
        _add_box(group, definitions, box)
    for places, corners, color in card.samples:
        points = " ".join(f"{x:.2f},{y:.2f}" for x, y in places + corners * (_GLOBE, -_GLOBE))
        _add(group, "polygon", points=points, fill=_hex(np.array(color)))
    for each in card.texts:
        style = {"font_size": each.size, "font_weight": round(each.weight, -2), "fill": f"#{each.code}"}
        element = _add(
            group, "text", x=each.x, y=each.y, text_anchor="middle" if each.align else "start", **style
        )
        element.text = "".join(filter(str.isprintable, each.text))
