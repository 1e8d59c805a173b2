"""Stamps put land, sea, mountains, craters and pads on a field, each on top of those before.

These formulas are released: see `noise.py` for what they may use.
"""

from collections.abc import Mapping
from functools import cache, lru_cache
from math import cos, radians, sin
from typing import NamedTuple

import numpy as np

from ...frozen import frozen
from ...mesh.arrays import Floats, Ints, runs, starts_of
from ..cells import dot
from ..field import HEIGHT, LEVEL, Bounds, Field, Sampler, Steps, Values
from ..noise import Points, SeededRandom, as_points, fractal, octaves, ridged, smoothstep
from .coasts import greatest_height, least_height

_BOXES = 48  # along each side of the cube that sorts stamps by place
_BOXES_AT_ONCE = 128
_SHEET, _SHEET_REACH = (
    512,
    3.0,
)  # the pixels across the sheets of noise, and half their width in a stamp's radii
_LOWEST_PAD = 0.01  # above the sea


class StampValues(NamedTuple):
    kind: str
    latitude: float
    longitude: float
    size: float
    height: float


class _Hits(NamedTuple):
    """This record has an item for each pair of a point and a stamp that reaches it."""

    out: Floats  # from the stamp's centre: 1 at its size, and 2 at twice that
    rough: Floats  # noise, with a standard deviation of about 0.3
    ridges: Floats  # from 0 to 1
    radius: Floats
    height: Floats  # the stamp's own factor. For a pad it is the level.


class _Effect(NamedTuple):
    """A stamp takes a height h to `kept` × h + `added`, within the two limits."""

    kept: Floats | float = 1.0
    added: Floats | float = 0.0
    least: Floats | float = -np.inf
    most: Floats | float = np.inf
    level: Floats | float = 0.0


def _from_coast(hits: _Hits) -> tuple[Floats, Floats]:
    inside = 1 - hits.out + np.clip(0.8 * hits.rough, -0.7, 0.7) * smoothstep(hits.out, 2, 1.2)
    return inside, inside * np.sqrt(hits.radius * 0.12)  # so that a small island still has some height


def _land(hits: _Hits) -> _Effect:
    peaks = hits.ridges * (0.06 + 0.4 * smoothstep(hits.rough, -0.1, 0.5))
    return _Effect(least=least_height(*_from_coast(hits), peaks, hits.height))


def _sea(hits: _Hits) -> _Effect:
    return _Effect(most=greatest_height(*_from_coast(hits), hits.height))


def _mountain(hits: _Hits) -> _Effect:
    flank = np.maximum(1 - hits.out * (0.62 + np.clip(0.25 * hits.rough, -0.1, 0.2)), 0)
    shape = flank * np.sqrt(flank) * (1 + (hits.ridges - 0.55) * 1.5 * smoothstep(hits.out, 0, 0.5))
    rise = shape * hits.height * 1.2 * hits.radius / (hits.radius + 0.025)
    share = rise / np.sqrt(1 + rise * rise)  # of the way to the highest ground, which it never passes
    return _Effect(kept=1 - share, added=share)


def _crater(hits: _Hits) -> _Effect:
    out = hits.out * (1 + 0.1 * hits.rough * smoothstep(hits.out, 2, 1.2))
    bowl, apron = np.minimum(out, 1), np.clip(2 - out, 0, 1)
    floor = np.minimum(hits.radius * 5, 0.6)  # a large one is flat, with a peak in the middle
    wall = np.maximum(bowl * bowl - floor * floor, 0) / (1 - floor * floor)
    rim = apron * apron * apron * wall * (0.26 + 0.2 * hits.ridges)
    profile = wall * (0.6 + 0.4 * wall) - 1 + rim + 0.6 * floor * smoothstep(bowl, 0.2, 0)
    return _Effect(added=profile * hits.height * 7 * hits.radius / (1 + 11 * hits.radius))


def _pad(hits: _Hits) -> _Effect:
    weight = smoothstep(hits.out, 2, 1)
    return _Effect(kept=1 - weight, added=weight * hits.height, level=weight)


_EFFECTS = {"LAND": _land, "SEA": _sea, "MOUNTAIN": _mountain, "CRATER": _crater, "PAD": _pad}


@cache
def _sheets() -> Floats:
    """Return flat sheets of rough and of ridged noise. Each stamp reads them at its own angle and offset."""
    along = (np.arange(_SHEET, dtype=np.float32) / _SHEET * 2 - 1) * _SHEET_REACH
    points = np.stack(np.broadcast_arrays(along, along[:, None], np.float32(0.5))).reshape(3, -1)
    generator = SeededRandom(0, "stamps")
    rough, ridges = octaves(generator, 1.1, 6), octaves(generator, 1.5, 5)
    bands = np.split(points, 8, axis=1)
    return np.hstack([[fractal(rough, each, 0.66), ridged(ridges, each, 0.5)[0]] for each in bands])


def _read_sheets(x: Floats, y: Floats) -> list[Floats]:
    x, y = ((each / _SHEET_REACH + 1) * (_SHEET / 2) for each in (x, y))
    left, low = np.floor(x), np.floor(y)
    first, across, up, found = (low * _SHEET + left).astype(np.intp), x - left, y - low, []
    for sheet in _sheets():
        a, b, c, d = (sheet[offset:].take(first) for offset in (0, 1, _SHEET, _SHEET + 1))
        below = a + (b - a) * across
        found.append(below + (c + (d - c) * across - below) * up)
    return found


def _placement(stamp: StampValues, seed: int) -> list[float]:
    """Return a stamp's centre, two axes, the offset on the sheets, and the chords of its size and reach."""
    north, east = radians(stamp.latitude), radians(stamp.longitude)
    centre = [cos(north) * cos(east), cos(north) * sin(east), sin(north)]
    to_east = np.array([-sin(east), cos(east), 0])
    to_north = np.array([-sin(north) * cos(east), -sin(north) * sin(east), cos(north)])
    generator = SeededRandom(seed, f"stamp {stamp.latitude:.3f} {stamp.longitude % 360:.3f}")
    (c, s), offset = generator.unit(2), [generator.between(-0.9, 0.9) for _ in range(2)]
    chords = [2 * sin(radians(stamp.size) * factor / 2) for factor in (1, 2)]
    return [*centre, *(to_east * c + to_north * s), *(to_north * c - to_east * s), *offset, *chords]


class _Layout:
    """A layout finds the stamps that reach each point."""

    def __init__(self, stamps: tuple[StampValues, ...], seed: int) -> None:
        table = np.array([_placement(each, seed) for each in stamps], np.float32).T.copy()
        self.centres, self._axes, self._offsets = table[:3], table[3:9], table[9:11]
        self._radii, self._reaches = table[11:]
        self.kinds = np.array([list(_EFFECTS).index(each.kind) for each in stamps], np.int8)
        middles = (np.indices((_BOXES,) * 3, np.float32).reshape(3, -1) + 0.5) * (2 / _BOXES) - 1
        slack = 1.74 / _BOXES  # from the middle of a box to its corners
        boxes = np.flatnonzero(np.abs(np.sqrt(dot(middles, middles)) - 1) < slack)
        middles = middles[:, boxes]
        pairs = []
        for start in range(0, len(boxes), _BOXES_AT_ONCE):
            band = middles[:, start : start + _BOXES_AT_ONCE, None]
            squares = dot(band, band) + 1 - 2 * dot(band, self.centres)  # of the distances to the stamps
            pairs.append(np.argwhere(squares <= (self._reaches + slack) ** 2) + np.array([start, 0]))
        in_box, self._members = np.concatenate(pairs).T.copy()
        self._counts = np.bincount(boxes[in_box], minlength=_BOXES**3)
        self._starts = starts_of(self._counts)

    def pairs(self, points: Points) -> tuple[Ints, Ints, Points]:
        """Return the points and the stamps that reach them, in the order of both, and the offsets between."""
        x, y, z = np.clip((points + 1) * (_BOXES / 2), 0, _BOXES - 1).astype(np.intp)
        boxes = (x * _BOXES + y) * _BOXES + z
        owners, entries = runs(self._starts.take(boxes), self._counts.take(boxes))
        stamps = self._members.take(entries)
        offsets = points.take(owners, axis=1) - self.centres.take(stamps, axis=1)
        near = np.flatnonzero(dot(offsets, offsets) < (self._reaches * self._reaches).take(stamps))
        return owners.take(near), stamps.take(near), offsets.take(near, axis=1)

    def effects(self, stamps: Ints, offsets: Points, heights: Floats) -> Floats:
        """Return each pair's `_Effect`, as five rows."""
        result = np.empty((len(_Effect()), len(stamps)), offsets.dtype)
        kinds = self.kinds.take(stamps)
        for kind, effect in enumerate(_EFFECTS.values()):
            if len(chosen := np.flatnonzero(kinds == kind)):
                found = effect(self._hits(stamps.take(chosen), offsets.take(chosen, axis=1), heights))
                for row, values in zip(result, found, strict=True):
                    row[chosen] = values
        return result

    def _hits(self, stamps: Ints, offsets: Points, heights: Floats) -> _Hits:
        radius, chord = self._radii.take(stamps), np.sqrt(dot(offsets, offsets))
        beyond = np.maximum(chord - radius, 0) / (self._reaches.take(stamps) - radius)
        axes, shifts = self._axes.take(stamps, axis=1), self._offsets.take(stamps, axis=1)
        rough, ridges = _read_sheets(*(dot(axes[3 * k :], offsets) / radius + shifts[k] for k in (0, 1)))
        return _Hits(np.minimum(chord / radius, 1) + beyond, rough, ridges, radius, heights.take(stamps))


_layout = lru_cache(maxsize=2)(_Layout)


def _applied(ground: Floats, owners: Ints, effects: Floats) -> tuple[Floats, Floats]:
    """Return the heights after each point's effects in turn, and how level it must stay."""
    heights, level = ground.copy(), np.zeros(len(ground), np.float32)
    turns = np.flatnonzero(np.diff(owners, prepend=-1))
    following = np.append(owners[1:], -1)
    while len(turns):
        at, (kept, added, least, most, levelled) = owners.take(turns), effects.take(turns, axis=1)
        changed = np.minimum(np.maximum(heights.take(at) * kept + added, least), most)
        heights[at], level[at] = np.clip(changed, -1, 1), np.maximum(level.take(at), levelled)
        turns = turns[following.take(turns) == at] + 1
    return heights, level


@frozen()
class Stamped(Field):
    source: Field
    stamps: tuple[StampValues, ...]
    sea: float  # the height of the shore
    seed: int

    is_costly = True

    @property
    def bounds(self) -> Mapping[str, Bounds]:
        heights = self.source.bounds[HEIGHT].including(-1.0).including(1.0)
        return {**self.source.bounds, HEIGHT: heights, LEVEL: Bounds(0.0, 1.0)}

    @property
    def finest(self) -> float:
        return min(self.source.finest, *(radians(each.size) / 50 for each in self.stamps))

    def sampler(self, steps: Steps) -> Sampler:
        sampler, layout = self.source.sampler(steps), _layout(self.stamps, self.seed)
        heights = self._with_levels(sampler, layout)
        _sheets()  # so that several threads do not each make them

        def stamped(directions: Floats) -> Values:
            values = sampler(directions)
            owners, stamps, offsets = layout.pairs(as_points(directions, steps))
            ground, level = _applied(values[HEIGHT], owners, layout.effects(stamps, offsets, heights))
            return values | {HEIGHT: ground, LEVEL: level}

        return stamped

    def _with_levels(self, sampler: Sampler, layout: _Layout) -> Floats:
        """Return each stamp's factor, or for a pad its level. That follows the ground under its centre."""
        factors = np.array([each.height for each in self.stamps], np.float32)
        heights, pads = factors.copy(), np.flatnonzero(layout.kinds == list(_EFFECTS).index("PAD"))
        if not len(pads):
            return heights
        ground = sampler(layout.centres.T[pads])[HEIGHT]
        owners, stamps, offsets = layout.pairs(layout.centres[:, pads])
        is_earlier = stamps < pads[owners]
        owners, stamps, offsets = owners[is_earlier], stamps[is_earlier], offsets[:, is_earlier]
        while True:  # Each round settles the pads that lie on settled ones.
            under, _ = _applied(ground, owners, layout.effects(stamps, offsets, heights))
            lifted = np.maximum(under, self.sea + _LOWEST_PAD) if self.sea > -1 else under
            levels = (lifted * factors[pads]).astype(np.float32)
            if np.array_equal(levels, heights[pads]):
                return heights
            heights[pads] = levels
