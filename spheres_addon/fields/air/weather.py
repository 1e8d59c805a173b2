"""Seeded weather is a map of how cloudy each place tends to be.

The air at each place is traced back through a steady wind of jets and lows. Large noise is read where it came
from, which draws it out into fronts and spirals. Fine noise is read nearly in place, so that it stays sharp.

The map holds a score, which is the logit of each place's rank. So any cover has one threshold.
"""

from collections.abc import Sequence
from functools import lru_cache
from math import pi, radians
from typing import Any

import numpy as np

from ...mesh.arrays import Array, Floats
from ...parallel import in_blocks
from ...projection.coordinates import directions
from ..noise import Lattice, Points, SeededRandom, fractal, octaves, smoothstep
from ..rows import refined

ROWS = 1024
SCORE_RANGE = 6.5  # to each side of 0, over the map's values from 0 to 1
EDGE = 0.49  # the score from where a cloud begins to where it shows

_GROWTH, _HALF_OPAQUE = 1.2, 7
_STORM_TRACK, _LOWS_IN_TRACK, _STEPS = 47, 7, 12
_RANK_SAMPLES = 512


def optical_depth(score: Any, cover: Any) -> Any:
    """Return a cloud's optical depth. It just shows, with an opacity of 0.04, over that share of the sky."""
    odds = (1 + 1e-9 - cover) / (cover + 1e-9) + 1e-9
    excess = np.maximum(score - np.log(odds) + EDGE, 0)
    return excess * excess * _GROWTH


def opacity_of(depth: Any) -> Any:
    """Return the share of the light that a cloud turns back. Most of what its drops scatter goes on."""
    return depth / (depth + _HALF_OPAQUE)


def score_of(opacity: Any) -> Any:
    """Return the score that gives this opacity at a cover of a half."""
    return np.sqrt(opacity / (1 - opacity) * (_HALF_OPAQUE / _GROWTH)) - EDGE


@lru_cache(maxsize=2)
def weather_map(seed: int, rows: int) -> Array:
    """Return the scores, as a lat/lon image of bytes."""
    generator, coarse = SeededRandom(seed, "weather"), _grid(rows // 4)
    drift: Floats = _origins(coarse, _wind(generator, coarse)) - coarse
    poleward = -drift[2] * np.clip(coarse[2] * 4, -1, 1)
    broad = _noise(octaves(generator, 2.6, 2), coarse + drift, 0.8) * 0.75
    broad += _belts(np.abs(coarse[2] + _noise(octaves(generator, 3, 2), coarse, 0.6) * 0.13))
    broad += np.tanh(poleward * 5) * 0.42
    # Small cumulus stands in fields, in air that has come from nearer the pole.
    fields = smoothstep(_noise(octaves(generator, 6, 2), coarse + drift / 2, 0.8) - poleward * 2, -0.05, 0.45)

    middle, drift = _grid(rows // 2), _doubled(drift)
    cloudiness: Floats = _doubled(broad) + _noise(octaves(generator, 9, 3), middle + drift, 0.75) * 0.62
    cloudiness += _noise(octaves(generator, 18, 3), middle + drift * 0.22, 0.8) * 0.55

    cloudiness, puffs = _doubled(cloudiness), _noise(octaves(generator, 120, 2), _grid(rows), 0.9)
    room = (
        _doubled(_doubled(fields)) * smoothstep(cloudiness, 0.45, -0.15) * smoothstep(cloudiness, -1.3, -0.5)
    )
    cloudiness += puffs * 0.2 + np.maximum(puffs - 0.08, 0) * room * 1.5
    return _ranked(cloudiness[:-1])[..., None]


def _grid(rows: int) -> Points:
    """Return directions, in rows from pole to pole."""
    latitudes = np.linspace(-pi / 2, pi / 2, rows + 1, dtype=np.float32)[:, None]
    longitudes = np.linspace(-pi, pi, 2 * rows, endpoint=False, dtype=np.float32)
    across = np.cos(latitudes)
    return np.array(
        np.broadcast_arrays(across * np.cos(longitudes), across * np.sin(longitudes), np.sin(latitudes))
    )


def _doubled(values: Floats) -> Floats:
    """Return the values on a grid that is twice as fine."""
    wide = refined(values, 2 * values.shape[-1])
    result = np.empty((*wide.shape[:-2], 2 * wide.shape[-2] - 1, wide.shape[-1]), np.float32)
    result[..., ::2, :], result[..., 1::2, :] = wide, (wide[..., :-1, :] + wide[..., 1:, :]) / 2
    return result


def _noise(lattices: Sequence[Lattice], points: Points, gain: float) -> Floats:
    flat = points.reshape(3, -1)
    values = in_blocks(flat.shape[1], lambda block: fractal(lattices, flat[:, block], gain))
    return values.reshape(points.shape[1:])


def _belts(sines: Floats) -> Floats:
    """Return a wet equator, dry subtropics and wet storm tracks."""
    return (
        smoothstep(sines, 0.2, 0.02) * 0.55
        + smoothstep(sines, 0.42, 0.76) * 0.5
        - smoothstep(sines, 0.85, 1) * 0.15
    )


def _wind(generator: SeededRandom, points: Points) -> Points:
    """Return how far the air moves in all, in radians. It runs along the contours of a stream function."""
    rows, latitudes = points.shape[1] - 1, np.arcsin(points[2])
    jets = np.exp(-(((abs(latitudes) - radians(_STORM_TRACK)) / 0.24) ** 2)) * 0.3
    jets -= np.exp(-((latitudes / 0.3) ** 2)) * 0.1
    stream = _noise(octaves(generator, 3.5, 3), points, 0.33) * 0.036 - jets.cumsum(axis=0) * (pi / rows)
    for side in -1, 1:
        for number in range(_LOWS_IN_TRACK):
            latitude = side * generator.between(_STORM_TRACK - 9, _STORM_TRACK + 13)
            longitude = (number + generator.between(0, 0.8)) * 360 / _LOWS_IN_TRACK
            eye = directions(np.array([latitude]), np.array([longitude]))[0].astype(np.float32)
            size, turn = generator.between(0.06, 0.12), generator.between(4, 8)
            # Its turning falls off as 1 / (1 + r² / size²), and ends a few sizes away.
            squared = 2 - 2 * np.tensordot(eye, points, 1)
            stream += np.log((squared + size**2) / (squared + 0.25)) * (side * turn * size**2 / 2)
    north = np.gradient(stream, pi / rows, axis=0)
    east = (np.roll(stream, -1, axis=1) - np.roll(stream, 1, axis=1)) * (rows / (2 * pi))
    eastward = np.array([-points[1], points[0], np.zeros_like(north)])
    squared_width = np.maximum(1 - points[2] ** 2, 1e-4)
    northward = np.cross(points, eastward, axis=0)
    return northward * (east / squared_width) - eastward * (north / np.sqrt(squared_width))


def _origins(points: Points, wind: Points) -> Points:
    """Return where the air at each point was."""
    rows, columns = points.shape[1] - 1, points.shape[2]
    steps = np.concatenate([wind, wind[..., :1]], axis=2).reshape(3, -1) / _STEPS

    def traced(block: slice) -> Floats:
        place = points[:, block]
        for _ in range(_STEPS):
            up, row = np.modf((np.arcsin(place[2].clip(-1, 1)) / pi + 0.5).clip(0, 0.99999) * rows)
            right, column = np.modf(
                (np.arctan2(place[1], place[0]) / (2 * pi) + 0.5).clip(0, 0.99999) * columns
            )
            first = (row * (columns + 1) + column).astype(np.intp)
            a, b, c, d = (steps.take(first + each, axis=1) for each in (0, 1, columns + 1, columns + 2))
            place = place - (a + (b - a) * right) * (1 - up) - (c + (d - c) * right) * up
            place /= np.sqrt((place * place).sum(axis=0))
        return place.swapaxes(0, 1)

    return in_blocks(rows + 1, traced, size=32).swapaxes(0, 1)


def _ranked(values: Floats) -> Array:
    """Return each value's score as a byte, from its rank by area."""
    rows = np.arcsin(np.linspace(-1, 1, _RANK_SAMPLES)) / pi + 0.5
    sample = np.sort(values[(rows * (len(values) - 1)).astype(int), ::8], axis=None)
    ranks = 1 / (1 + np.exp(np.linspace(SCORE_RANGE, -SCORE_RANGE, 256)))
    levels = sample[(ranks * len(sample)).astype(int)]
    codes = np.interp(np.linspace(levels[0], levels[-1], 4096), levels, np.arange(256) + 0.5).astype(np.uint8)
    return codes.take(((values - levels[0]) * (4095 / (levels[-1] - levels[0]))).astype(np.intp), mode="clip")
