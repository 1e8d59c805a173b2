"""A legend explains the colours of data. One layout serves its SVG file and its mesh."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple
from xml.etree import ElementTree

import numpy as np

from ..looks.colormaps import CLASS_CODES, codes_of, no_value_code
from ..looks.legend import LEGEND_COLOR
from ..looks.ramps import stops
from ..mesh.arrays import Floats
from ..mesh.surface import Attribute, Surface
from ..mesh.topology import from_faces
from .labels import Typesetter
from .scales import Scale

WIDTH, _FONT_SIZE = 480, 13
_LEFT, _BAR = 36, 340
_MOST_CLASSES, _LONGEST_CLASS, _LONGEST_TITLE = 30, 18, 64
_FRAME_SHARE = 0.3  # of a frame's width


class _Box(NamedTuple):
    x: float
    y: float  # from the top
    width: float
    height: float
    codes: Sequence[str]  # its colours from left to right, as sRGB in hexadecimal


class _Text(NamedTuple):
    text: str
    x: float
    y: float  # of its baseline
    is_centred: bool = False


def _shortened(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"


def _layout(scales: Sequence[Scale], colormap: str, title: str) -> tuple[list[_Box], list[_Text]]:
    """Return the boxes from back to front, and the texts. The first box is the whole page."""
    boxes, texts, top = [], [], 0
    for scale in scales:
        name = title if title and scale is scales[0] else scale.title
        lacks_unit = scale.unit and f"({scale.unit})" not in name
        texts.append(_Text(f"{name} ({scale.unit})" if lacks_unit else name, _LEFT, top + 20))
        if scale.classes:
            entries = [
                (name, CLASS_CODES[index % len(CLASS_CODES)]) for index, name in enumerate(scale.classes)
            ]
            if (more := len(entries) - _MOST_CLASSES) > 0:
                entries[_MOST_CLASSES:] = [(f"and {more:,} more", "ffffff")]
            if scale.has_gaps:
                entries.append(("none", no_value_code(colormap)))
            for index, (name, code) in enumerate(entries):
                x, y = _LEFT + 146 * (index % 3), top + 30 + 20 * (index // 3)
                boxes.append(_Box(x, y, 14, 14, [code]))
                texts.append(_Text(_shortened(name, _LONGEST_CLASS), x + 19, y + 12))
            top = y + 28
            continue
        boxes.append(_Box(_LEFT, top + 30, _BAR, 20, codes_of(colormap)))
        for fraction, text in scale.ticks():
            boxes.append(_Box(_LEFT - 0.5 + _BAR * fraction, top + 50, 1, 5, ["000000"]))
            texts.append(_Text(text, _LEFT + _BAR * fraction, top + 70, is_centred=True))
        if scale.has_gaps:
            boxes.append(_Box(425, top + 30, 30, 20, [no_value_code(colormap)]))
            texts.append(_Text("none", 440, top + 70, is_centred=True))
        top += 84
    return [_Box(0, 0, WIDTH, top, ["ffffff"]), *boxes], texts


def legend(scales: Sequence[Scale], colormap: str, title: str = "") -> str:
    """Return the legend as SVG. The title is that of the first scale."""
    boxes, texts = _layout(scales, colormap, title)
    size = {"width": str(WIDTH), "height": str(boxes[0].height), "viewBox": f"0 0 {WIDTH} {boxes[0].height}"}
    root = ElementTree.Element(
        "svg", size, xmlns="http://www.w3.org/2000/svg", style=f"font: {_FONT_SIZE}px sans-serif"
    )
    gradient = ElementTree.SubElement(ElementTree.SubElement(root, "defs"), "linearGradient", id="colours")
    for place, code in enumerate(codes_of(colormap)):
        ElementTree.SubElement(gradient, "stop", {"offset": f"{place / 12:.4g}", "stop-color": f"#{code}"})
    for *numbers, codes in boxes:
        shape = {key: f"{each:g}" for key, each in zip(("x", "y", "width", "height"), numbers, strict=True)}
        ElementTree.SubElement(
            root, "rect", shape, fill=f"#{codes[0]}" if len(codes) == 1 else "url(#colours)"
        )
    for text, x, y, is_centred in texts:
        place_of_text = {"x": f"{x:g}", "y": f"{y:g}", "text-anchor": "middle" if is_centred else "start"}
        ElementTree.SubElement(root, "text", place_of_text).text = "".join(filter(str.isprintable, text))
    return ElementTree.tostring(root, encoding="unicode") + "\n"


def _linear(codes: Sequence[str]) -> Floats:
    return np.array([stops(f"0 {code}")[0][1:] for code in codes])


def legend_surface(scales: Sequence[Scale], colormap: str, title: str, typeset: Typesetter) -> Surface:
    """Return the legend in widths of a frame, from its lower left corner. What lies on the page is nearer."""
    boxes, texts = _layout(scales, colormap, title)
    pieces: list[tuple[Floats, Any, Floats]] = []
    for index, (x, y, width, height, codes) in enumerate(boxes):
        colors = _linear(codes if len(codes) > 1 else [codes[0]] * 2)
        across = np.repeat(np.linspace(x, x + width, len(colors)), 2)
        points = np.column_stack(
            [across, np.tile([y + height, y], len(colors)), np.full(len(across), min(index, 1))]
        )
        triangles = (2 * np.arange(len(colors) - 1)[:, None] + [0, 2, 3, 0, 3, 1]).reshape(-1, 3)
        pieces.append((points, triangles, np.repeat(colors, 2, axis=0)))
    for text, x, y, is_centred in texts:
        flat, corners = typeset(_shortened(text, _LONGEST_TITLE), 0)
        flat = flat * (1.2 * _FONT_SIZE, -1.2 * _FONT_SIZE)
        left = x if is_centred else x - flat[:, 0].min(initial=0)
        points = np.column_stack([flat + np.array([left, y - 0.35 * _FONT_SIZE]), np.ones(len(flat))])
        pieces.append((points, corners, np.repeat(_linear(["000000"]), len(flat), axis=0)))
    all_points, all_triangles, all_colors = zip(*pieces, strict=True)
    starts = np.cumsum([0, *map(len, all_points)])
    positions = (np.concatenate(all_points) - (0, boxes[0].height, 0)) * (1, -1, 1) * (_FRAME_SHARE / WIDTH)
    surface = from_faces(
        positions.astype(np.float32),
        np.concatenate([each + start for each, start in zip(all_triangles, starts, strict=False)]),
    )
    return replace(
        surface,
        extras={
            Attribute(LEGEND_COLOR, "POINT", "FLOAT_COLOR"): np.concatenate(all_colors, dtype=np.float32)
        },
    )
