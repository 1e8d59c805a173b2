"""Text is shaped by HarfBuzz as in a browser: each script in a font that has it, and in its own direction."""

import io
import unicodedata
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from importlib import import_module
from importlib.util import find_spec
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ..errors import SphereError, warn
from ..mesh.arrays import Floats
from .cache import file_version

_LIBRARIES = "uharfbuzz", "fontTools", "brotli", "bidi"
_AS_CJK = "HIRAGANA", "KATAKANA", "HANGUL", "IDEOGRAPHIC", "BOPOMOFO"
_ALONG_CURVE = np.linspace(0, 1, 7)[1:, None]
_UNHANDLED = "BN", "LRE", "RLE", "LRO", "RLO", "PDF", "LRI", "RLI", "FSI", "PDI", ""  # by the library

Run = tuple[str, Any, int]  # its letters, their font and their level


class Glyph(NamedTuple):
    font: Any
    number: int


class Shaped(NamedTuple):
    """Its lengths are in ems, from the left end of the baseline."""

    glyphs: list[Any]
    places: Floats
    width: float


def can_shape() -> bool:
    return all(map(find_spec, _LIBRARIES))


@lru_cache(maxsize=32)
def _face(file: Path, version: str) -> Any:
    data = file.read_bytes()
    if data.startswith((b"wOFF", b"wOF2")):  # HarfBuzz does not open these.
        try:
            packed = import_module("fontTools.ttLib").TTFont(io.BytesIO(data), recalcBBoxes=False)
            packed.flavor = None
            packed.save(unpacked := io.BytesIO())
            data = unpacked.getvalue()
        except Exception:  # The library's errors have no common class.
            data = b""
    if not (face := import_module("uharfbuzz").Face(data)).glyph_count:
        raise SphereError(f"font {str(file)!r} is damaged, or is no TTF, OTF or WOFF file")
    return face


class Shaper:
    """This shapes text in the first of some fonts that has its letters."""

    def __init__(self, preferred: Sequence[Path], others: Sequence[Path], weight: int) -> None:
        self._preferred, self._others, self._weight = preferred, others, weight
        self._font, self._font_for = cache(self._load), cache(self._find)

    def _load(self, file: Path) -> Any:
        font = import_module("uharfbuzz").Font(_face(file, file_version("font", file)))
        font.set_variations({"wght": self._weight})
        return font

    def _find(self, letter: str) -> Any:
        """Return the first font that has the letter. Each is slow to unpack, so its name is asked first."""
        script = _script_of(letter)
        others = sorted(self._others, key=lambda each: (script not in each.name.upper(), each.stat().st_size))
        fonts = map(self._font, (*self._preferred, *others))
        if font := next((each for each in fonts if each.get_nominal_glyph(ord(letter))), None):
            return font
        warn(f"no font has the letter {letter!r}: give a font that does")
        return self._font(self._preferred[0])

    def shaped(self, text: str) -> Shaped:
        harfbuzz, glyphs, places, x = import_module("uharfbuzz"), [], [], 0.0
        for letters, font, level in self._runs(text):
            buffer = harfbuzz.Buffer()
            buffer.add_str(letters)
            buffer.direction = "rtl" if level % 2 else "ltr"
            buffer.guess_segment_properties()
            harfbuzz.shape(font, buffer)
            for info, place in zip(buffer.glyph_infos, buffer.glyph_positions, strict=True):
                glyphs.append(Glyph(font, info.codepoint))
                places.append((x + place.x_offset / font.face.upem, place.y_offset / font.face.upem))
                x += place.x_advance / font.face.upem
        return Shaped(glyphs, np.array(places).reshape(-1, 2), x)

    def _runs(self, text: str) -> list[Run]:
        """Return the stretches that have one font, script and level of direction, from left to right."""
        marked = zip(text, self._styles(text), _levels(text), strict=True)
        runs = [
            ("".join(each[0] for each in group), style[0], level)
            for (style, level), group in groupby(marked, lambda each: each[1:])
        ]
        for least in range(max((each[2] for each in runs), default=0), 0, -1):
            runs = _turned(runs, least)
        return runs

    def _styles(self, text: str) -> Iterator[tuple[Any, str]]:
        """Yield each letter's font and script. A mark, a joiner or a space stays with the one before."""
        style: tuple[Any, str] | None = None
        for letter in text:
            kind = unicodedata.category(letter)
            is_kept = style and (
                kind == "Cf" or (kind[0] in "MZ" and style[0].get_nominal_glyph(ord(letter)))
            )
            if not (is_kept or (style and "VARIATION" in unicodedata.name(letter, ""))):
                style = self._font_for(letter), _script_of(letter) if kind[0] == "L" else "LATIN"
            assert style
            yield style

    def contours(self, glyph: Glyph) -> list[Floats]:
        glyph.font.draw_glyph_with_pen(glyph.number, pen := _Pen())
        return [np.array(each) / glyph.font.face.upem for each in pen.contours]


def _turned(runs: list[Run], least: int) -> list[Run]:
    """Reverse each stretch of runs that have at least this level."""
    groups = ((is_turned, list(group)) for is_turned, group in groupby(runs, lambda run: run[2] >= least))
    return [run for is_turned, group in groups for run in (group[::-1] if is_turned else group)]


def _script_of(letter: str) -> str:
    word = unicodedata.name(letter, "?").split()[0].split("-")[0]
    return "CJK" if word in _AS_CJK else word


def _levels(text: str) -> list[int]:
    """Return each letter's level by Unicode's bidirectional algorithm. An odd one runs from right to left."""
    if not {"R", "AL", "AN"} & set(map(unicodedata.bidirectional, text)):
        return [0] * len(text)
    bidi = import_module("bidi.algorithm")
    # The library drops joiners and knows no isolates, so a mark that keeps its neighbour's level stands in.
    plain = "".join("\u0301" if unicodedata.bidirectional(each) in _UNHANDLED else each for each in text)
    storage, level = bidi.get_empty_storage(), bidi.get_base_level(plain)
    storage |= {"base_level": level, "base_dir": "LR"[level]}
    bidi.get_embedding_levels(plain, storage)
    bidi.explicit_embed_and_overrides(storage)
    bidi.resolve_weak_types(storage)
    bidi.resolve_neutral_types(storage, False)
    bidi.resolve_implicit_levels(storage, False)
    return [each["level"] for each in storage["chars"]]


class _Pen:
    """HarfBuzz draws a glyph with these methods. Curves become short straight pieces."""

    def __init__(self) -> None:
        self.contours: list[list[Any]] = []

    def moveTo(self, point: Any) -> None:
        self.contours.append([point])

    def lineTo(self, point: Any) -> None:
        self.contours[-1].append(point)

    def curveTo(self, *controls: Any) -> None:
        points = np.array([self.contours[-1][-1], *controls])[:, None]
        while len(points) > 1:
            points = points[:-1] + (points[1:] - points[:-1]) * _ALONG_CURVE
        self.contours[-1] += points[0].tolist()

    qCurveTo = curveTo

    def closePath(self) -> None:
        self.contours[-1].append(self.contours[-1][0])
