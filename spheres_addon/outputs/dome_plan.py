"""A dome's plan shows it from above, spread out so that its steep sides have room. It fills a page of A4."""

import numpy as np

from ..building.joints import hubs_of, panels_of
from ..building.struts import Struts, letters
from ..errors import SphereError
from ..mesh.arrays import normalised
from ..mesh.surface import Loops

_COLORS = "#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#7a3b9c", "#555555"
_MIDDLE, _REACH, _KEY_TOP, _KEY_ROWS = 105, 96, 222, 10  # The page's unit is the millimetre.


def _text(place: complex, size: float, words: object, color: str = "black", anchor: str = "middle") -> str:
    return (
        f'<text x="{place.real:.2f}" y="{place.imag + 0.35 * size:.2f}" font-size="{size:.2f}" '
        f'fill="{color}" text-anchor="{anchor}">{words}</text>'
    )


def _disc(place: complex, radius: float, outline: str) -> str:
    middle = f'cx="{place.real:.2f}" cy="{place.imag:.2f}"'
    return f'<circle {middle} r="{radius:.2f}" fill="white" stroke="{outline}"/>'


def _color(kind: int) -> str:
    return _COLORS[kind % len(_COLORS)]


def _key(struts: Struts) -> list[str]:
    words = "Seen from above and outside. Letters are struts, circled numbers are hubs, and P marks panels."
    lines, counts = [_text(complex(12, _KEY_TOP - 8), 3.4, words, anchor="start")], np.bincount(struts.kinds)
    for kind in range(min(len(counts), 2 * _KEY_ROWS)):
        cut, angle = struts.cut_lengths[kind], struts.angles[kind]
        words = f"{letters(kind)}: cut {counts[kind]} at {cut:.6g}, ends at {angle:.1f}°"
        place = complex(12 + 96 * (kind // _KEY_ROWS), _KEY_TOP + 6.4 * (kind % _KEY_ROWS))
        lines.append(_text(place, 4.2, words, _color(kind), "start"))
    if len(counts) > 2 * _KEY_ROWS:
        place = complex(12, _KEY_TOP + 6.4 * _KEY_ROWS)
        lines.append(_text(place, 3.4, "The list of struts has the rest.", anchor="start"))
    return lines


def plan_of(struts: Struts) -> str:
    """Return the plan as SVG."""
    frame = struts.frame
    if frame.closed:
        raise SphereError("plan needs a dome: give the sphere a base")
    x, y, z = normalised(frame.positions.astype(float)).T
    places = np.arccos(z.clip(-1, 1)) * np.exp(-1j * np.arctan2(y, x))
    places = places * (_REACH / np.abs(places).max()) + _MIDDLE * (1 + 1j)
    ends, loops = places[frame.edges], Loops(frame.face_starts)
    size = min(float(np.median(np.abs(ends[:, 0] - ends[:, 1]))) / 7, 5)
    middles = loops.reduce(np.add, places[frame.corner_verts]) / loops.sizes
    lines = [
        '<svg xmlns="http://www.w3.org/2000/svg" width="210mm" height="297mm" viewBox="0 0 210 297" '
        f'font-family="sans-serif" stroke-width="{size / 9:.2f}">',
        '<rect width="210" height="297" fill="white"/>',
    ]
    for (a, b), kind in zip(ends.tolist(), struts.kinds.tolist(), strict=True):
        way = f'x1="{a.real:.2f}" y1="{a.imag:.2f}" x2="{b.real:.2f}" y2="{b.imag:.2f}"'
        middle, color = (a + b) / 2, _color(kind)
        label = _disc(middle, 0.55 * size, "none") + _text(middle, size, letters(kind), color)
        lines.append(f'<g class="strut"><line {way} stroke="{color}"/>{label}</g>')
    lines += (
        f'<g class="hub">{_disc(place, 0.62 * size, "black")}{_text(place, 0.85 * size, kind + 1)}</g>'
        for place, kind in zip(places.tolist(), hubs_of(struts)[1].tolist(), strict=True)
    )
    lines += (
        _text(place, 0.65 * size, f"P{kind + 1}", "#777777")
        for place, kind in zip(middles.tolist(), panels_of(struts)[1].tolist(), strict=True)
    )
    return "\n".join([*lines, *_key(struts), "</svg>\n"])
