"""A text becomes flat triangles, and so does the halo round it. Each glyph is filled only once."""

from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple, Protocol

import numpy as np

from ...files.fonts import Shaped
from ...mesh.arrays import Floats, Ints
from ..polygons import Triangulator

REGULAR, MEDIUM, BOLD = 420, 540, 680  # weights
MIDDLE = 0.36  # ems from the baseline to the middle of a capital
_HALO = 0.13  # ems
_HALO_TOLERANCE = 0.035


class Font(Protocol):
    def shaped(self, text: str) -> Shaped: ...

    def contours(self, glyph: Any) -> list[Floats]:
        """Return closed outlines, whose last point is their first."""


class Flat(NamedTuple):
    points: Floats
    triangles: Ints


_NOTHING = Flat(np.empty((0, 2)), np.empty((0, 3), int))


def together(pieces: Sequence[Flat]) -> Flat:
    pieces = pieces or [_NOTHING]
    counts, sizes = np.array([(len(each.points), len(each.triangles)) for each in pieces], np.int32).T
    triangles = np.concatenate([each.triangles for each in pieces], dtype=np.int32)
    triangles += np.repeat(np.cumsum(counts, dtype=np.int32) - counts, sizes)[:, None]
    return Flat(np.concatenate([each.points for each in pieces]), triangles)


class Lettering:
    """Its lengths are in ems, from the left end of the baseline. Outlines stray by at most the tolerance."""

    def __init__(self, font: Font, triangulate: Triangulator, tolerance: float) -> None:
        self._font, self._triangulate, self._tolerance = font, triangulate, tolerance
        self._shaped = cache(lambda text: font.shaped("".join(filter(_is_drawn, text))))
        self._letter, self._halo = cache(self._fill_letter), cache(self._fill_halo)

    def width(self, text: str) -> float:
        return self._shaped(text).width

    def letters(self, text: str) -> Flat:
        return self._set(text, self._letter)

    def halo(self, text: str) -> Flat:
        return self._set(text, self._halo)

    def _set(self, text: str, fill: Any) -> Flat:
        glyphs, places, _ = self._shaped(text)
        points, triangles = together(pieces := list(map(fill, glyphs)))
        return Flat(points + np.repeat(places, [len(each.points) for each in pieces], axis=0), triangles)

    def _outlines(self, glyph: Any, tolerance: float) -> list[Floats]:
        """Return its contours without their last points. Outer ones run anticlockwise."""
        contours = [_simplified(each, tolerance)[:-1] for each in self._font.contours(glyph)]
        contours = [each for each in contours if len(each) > 1]
        is_clockwise = contours and max(map(_area, contours), key=abs) < 0
        return [each[::-1] for each in contours] if is_clockwise else contours

    def _fill_letter(self, glyph: Any) -> Flat:
        return _filled(self._outlines(glyph, self._tolerance), self._triangulate)

    def _fill_halo(self, glyph: Any) -> Flat:
        outer = (each for each in self._outlines(glyph, _HALO_TOLERANCE) if _area(each) >= 0)
        return _filled(list(map(_widened, outer)), self._triangulate)


def _is_drawn(letter: str) -> bool:
    return letter.isprintable() or letter in "\u00a0\u200c\u200d"


def _cross(a: Floats, b: Floats) -> Floats:
    return a[..., 0] * b[..., 1] - a[..., 1] * b[..., 0]


def _area(contour: Floats) -> float:
    return float(_cross(contour, np.roll(contour, -1, axis=0)).sum() / 2)


def _simplified(points: Floats, tolerance: float) -> Floats:
    """Return a line with as few of its points as the tolerance allows, by Douglas and Peucker's method."""
    chord, offsets = points[-1] - points[0], points - points[0]
    length = np.hypot(*chord)
    strays = np.abs(_cross(offsets, chord)) / length if length > 1e-9 else np.hypot(*offsets.T)
    if strays[farthest := int(strays.argmax())] <= tolerance:
        return points[[0, -1]]
    first, second = _simplified(points[: farthest + 1], tolerance), _simplified(points[farthest:], tolerance)
    return np.vstack([first[:-1], second])


def _widened(contour: Floats) -> Floats:
    """Return a contour that lies the halo's width further out. Its loops at inner corners lie within it."""
    x, y = (np.roll(contour, -1, axis=0) - contour).T
    after = np.arctan2(-x, y)
    turns = (after - np.roll(after, 1) + np.pi - 1e-6) % (2 * np.pi) - np.pi + 1e-6
    points = []
    for point, end, turn in zip(contour, after, turns, strict=True):
        count = int(abs(turn) / 1.2) + 1
        angles = (
            end - turn * (np.arange(count)[::-1] + 0.5) / count
            if turn > -0.6
            else np.array([end - turn, end])
        )
        reach = _HALO / np.cos(turn / count / 2) if turn > -0.6 else _HALO
        around = point + reach * np.stack([np.cos(angles), np.sin(angles)], axis=1)
        points += list(around) if turn > -0.6 else [around[0], point, around[1]]
    return np.array(points)


def _filled(contours: list[Floats], triangulate: Triangulator) -> Flat:
    """Fill what the contours wind round. A font's strokes may overlap."""
    if not contours or sum(map(len, contours)) < 3:
        return _NOTHING
    starts, ends = np.concatenate(contours), np.concatenate([np.roll(each, -1, axis=0) for each in contours])

    def inner_triangles(points: Floats, edges: Ints) -> Flat:
        places, triangles = triangulate(points, edges)
        middles = places[triangles].mean(axis=1)[:, None]
        a, b = starts - middles, ends - middles
        windings = np.arctan2(_cross(a, b), (a * b).sum(axis=2)).sum(axis=1)
        return Flat(places, triangles[windings > np.pi])

    places, triangles = inner_triangles(
        np.vstack([starts, ends]), np.arange(2 * len(starts)).reshape(2, -1).T
    )
    if not len(triangles):
        return _NOTHING
    # A second pass has only the rim, without the edges that lay within the shape.
    sides = np.sort(np.stack([triangles, np.roll(triangles, -1, axis=1)], axis=2).reshape(-1, 2), axis=1)
    edges, uses = np.unique(sides, axis=0, return_counts=True)
    used, rim = np.unique(edges[uses == 1], return_inverse=True)
    return inner_triangles(places[used], rim.reshape(-1, 2))
