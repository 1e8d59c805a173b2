"""A figure has a heading and a panel of legends. Both are laid out in the pixels of a frame 640 wide."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from ...looks.colormaps import codes_of, colors_of, no_value_code
from ...looks.ramps import stops
from ...mesh.arrays import Floats
from ..scales import Scale
from .lettering import BOLD, REGULAR

FRAME = 640
# A sample of a size has room for a globe of this radius, and for a close view.
_GLOBE, _LARGEST_SAMPLE = 340, 26
_PANEL, _PAD, _LETTERS, _LINE = 256, 9, 13, 17
_INNER = _PANEL - 2 * _PAD
_MOST_CLASSES = 24
_MANY_DATES = 200  # from which their words are set once, and not for each step
_INK, _PALE_INK = "1a1a1a", "555555"

Measure = Callable[[str, int], float]  # a text's width in ems, at a weight


class SizeKey(NamedTuple):
    """This record explains the sizes of markers, lines or arrows."""

    title: str
    samples: Sequence[tuple[str, Floats]]  # each a text and the corners of a shape, in radii
    color: tuple[float, ...]  # linear
    length: float = 0  # of a line's sample, in pixels, whose corners then give only its width


class Figure(NamedTuple):
    keys: Sequence[Scale | SizeKey]
    title: str = ""
    caption: str = ""
    dates: Sequence[str] = ()  # of each step


class Box(NamedTuple):
    x: float
    y: float  # from the top
    width: float
    height: float
    colors: Floats  # linear, from left to right


class Text(NamedTuple):
    text: str
    x: float
    y: float  # of its baseline
    align: float = 0  # the share of its width that lies left of x
    size: float = _LETTERS
    weight: int = REGULAR
    code: str = _INK
    span: tuple[int, int] | None = None  # the steps at which it shows, if not all


class Sample(NamedTuple):
    places: Floats  # of its corners, in pixels
    corners: Floats  # from those places, in radii
    color: tuple[float, ...]


def linear(code: str) -> Floats:
    return np.array([stops(f"0 {code}")[0][1:]])


class Card:
    """A card is a white sheet that is filled from the top."""

    def __init__(self, measure: Measure) -> None:
        self._measure = measure
        self.boxes: list[Box] = []
        self.texts: list[Text] = []
        self.samples: list[Sample] = []
        self.width, self.height = 0.0, float(_PAD)

    def width_of(self, text: str, size: float = _LETTERS, weight: int = REGULAR) -> float:
        return self._measure(text, weight) * size

    def shortened(self, text: str, room: float, size: float = _LETTERS, weight: int = REGULAR) -> str:
        while len(text) > 1 and self.width_of(text, size, weight) > room:
            text = text.rstrip("…")[: min(len(text) - 2, 200)] + "…"
        return text

    def add_paragraph(self, text: str, room: float, size: float, weight: int, code: str = _INK) -> None:
        lines: list[str] = []
        for paragraph in text.splitlines():
            lines.append("")
            # Scripts without spaces may break anywhere.
            words = (
                piece
                for word in paragraph.split()
                for piece in ([f" {word}"] if self.width_of(word, size, weight) < room else [" ", *word])
            )
            for word in words:
                if self.width_of((lines[-1] + word).strip(), size, weight) > room:
                    lines.append("")
                lines[-1] += word
        for line in map(str.strip, lines):
            self.texts.append(Text(line, _PAD, self.height + 0.95 * size, 0, size, weight, code))
            self.width = max(self.width, self.width_of(line, size, weight) + 2 * _PAD)
            self.height += 1.28 * size


def heading_of(figure: Figure, measure: Measure, size: float = 1) -> Card | None:
    """Return the title and the date."""
    card = Card(measure)
    card.add_paragraph(figure.title, 0.96 * FRAME / size - 2 * _PAD, 21, BOLD)
    if any(figure.dates):
        _add_dates(card, figure.dates)
    card.height += _PAD - 3
    return card if card.texts else None


def _add_dates(card: Card, dates: Sequence[str], size: float = 17) -> None:
    """Add each step's date. Of many, each word has a fixed place, and stays for as long as it is the same."""
    rows = [each.split() for each in dates]
    if len(dates) < _MANY_DATES or len(set(map(len, rows))) > 1:
        rows = [[each] for each in dates]
    x = float(_PAD)
    for words in zip(*rows, strict=True):
        room = max(card.width_of(each, size) for each in set(words))
        align = 0.5 if len(rows[0]) > 1 else 0
        firsts = [index for index, word in enumerate(words) if not index or word != words[index - 1]]
        for first, last in zip(firsts, [*firsts[1:], 10**7], strict=True):
            place = x + align * room, card.height + 0.95 * size
            card.texts.append(Text(words[first], *place, align, size, REGULAR, _PALE_INK, (first + 1, last)))
        x += room + size / 4
    card.width, card.height = max(card.width, x + _PAD), card.height + 1.28 * size


def panel_of(figure: Figure, measure: Measure) -> Card | None:
    """Return the legends and the caption."""
    card = Card(measure)
    for key in figure.keys:
        card.add_paragraph(key.title, _INNER, _LETTERS, BOLD)
        card.height += 4
        if isinstance(key, SizeKey):
            _add_samples(card, key)
        else:
            (_add_classes if key.classes else _add_bar)(card, key)
        card.height += 5
    card.add_paragraph(figure.caption, _INNER, 11, REGULAR, _PALE_INK)
    card.width, card.height = _PANEL, card.height + _PAD - 5
    return card if card.texts else None


def _add_bar(card: Card, scale: Scale) -> None:
    top, colormap = card.height, scale.colormap
    length = _INNER - (44 if scale.has_gaps else 0)
    if colormap.classes:
        share = length / colormap.classes
        codes = enumerate(codes_of(colormap))
        card.boxes += [Box(_PAD + index * share, top, share, 12, linear(code)) for index, code in codes]
    else:
        card.boxes.append(Box(_PAD, top, length, 12, colors_of(np.linspace(0, 1, 121), colormap)[:, :3]))
    ticks, numbers = scale.ticks(), list[Text]()
    # The ends come first, so that a crowded bar keeps those.
    for fraction, text in ticks if colormap.classes else ticks[:1] + ticks[1:][-1:] + ticks[1:-1]:
        x, half = _PAD + length * fraction, card.width_of(text) / 2
        middle = min(max(x, _PAD - 3 + half), _PAD + length + 3 - half)
        card.boxes.append(Box(x - 0.5, top + 12, 1, 4, linear(_INK)))
        # Every break of classes is written, on a second line if need be.
        for y in (top + 29, top + 43)[: 1 + bool(colormap.classes)]:
            beside = (each for each in numbers if each.y == y)
            if all(abs(middle - each.x) > half + card.width_of(each.text) / 2 + 3 for each in beside):
                numbers.append(Text(text, middle, y, 0.5))
                break
    card.texts += sorted(numbers, key=lambda each: each.x)
    if scale.has_gaps:
        card.boxes.append(Box(_PANEL - _PAD - 27, top, 24, 12, linear(no_value_code(colormap))))
        card.texts.append(Text("none", _PANEL - _PAD - 15, top + 29, 0.5))
    card.height = max((each.y for each in numbers), default=top + 29) + 4


def _add_classes(card: Card, scale: Scale) -> None:
    colors = colors_of(scale.class_places(np.arange(len(scale.classes), dtype=float)), scale.colormap)
    entries = list(zip(scale.classes, colors[:, None], strict=True))
    if (more := len(entries) - _MOST_CLASSES) > 0:
        entries[_MOST_CLASSES:] = [(f"and {more:,} more", linear("ffffff"))]
    if scale.has_gaps:
        entries.append(("none", linear(no_value_code(scale.colormap))))
    widest = max(card.width_of(name) for name, _ in entries) + 22
    columns = int(np.clip(_INNER // widest, 1 + (len(entries) > 12), 3))
    rows = -(-len(entries) // columns)
    for index, (name, color) in enumerate(entries):
        x, y = _PAD + _INNER / columns * (index // rows), card.height + _LINE * (index % rows)
        card.boxes.append(Box(x, y, 12, 12, color))
        card.texts.append(Text(card.shortened(name, _INNER / columns - 18), x + 16, y + 10.7))
    card.height += _LINE * rows


def _add_samples(card: Card, key: SizeKey) -> None:
    x, bottom = float(_PAD), card.height
    extents = np.array([np.ptp(corners, axis=0) for _, corners in key.samples]) * (not key.length, 1)
    extents *= max(_GLOBE, (0.5 if key.length else 1) * _LARGEST_SAMPLE / extents.max())
    tallest = max(12.0, float(extents[:, 1].max()))
    for (text, corners), extent in zip(key.samples, extents.tolist(), strict=True):
        across = key.length or extent[0]
        if x > _PAD and x + across + card.width_of(text) + 4 > _PANEL - 4:
            x, bottom = _PAD, bottom + tallest + 3
        places = np.sign(corners) * (key.length / 2, 0) + (x + across / 2, bottom + tallest / 2)
        card.samples.append(Sample(places, corners * (not key.length, 1), key.color))
        card.texts.append(Text(text, x + across + 4, bottom + tallest / 2 + 4.7))
        x += across + card.width_of(text) + 14
    card.height = bottom + tallest + 3
