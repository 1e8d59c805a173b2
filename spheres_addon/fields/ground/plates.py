"""Plates drift over the sphere. Where they meet they raise ranges and arcs, and where they part they rift.

These formulas are released: see `noise.py` for what they may use.
"""

from collections.abc import Callable
from itertools import combinations
from math import sqrt
from typing import NamedTuple

import numpy as np

from ...mesh.arrays import Floats
from ...parallel import BLOCK, in_blocks
from ..cells import cell_grid, dot, unit
from ..noise import Lattice, Points, SeededRandom, even_points, fractal, level_of, ridged, smoothstep
from ..rows import Rows

_GRID_SIDE = 144
_REACH = 0.2  # radians from a boundary, beyond which it has no effect
_SHELF, _SLOPE = 0.17, 1.0  # the depths of the crust over which the sea is shallow, and then falls away

Octaves = Callable[[str, float, int], list[Lattice]]


class _Plate(NamedTuple):
    centre: Points  # (3, 1)
    spin: Points  # its axis of rotation, as long as its speed
    buoyancy: float  # continents float high, and the lower of two plates dives under the other


class _Features(NamedTuple):
    """This record holds how strongly each cell shows each landform, from 0 to about 1."""

    buoyancy: Floats
    range: Floats
    arc: Floats
    trench: Floats
    ridge: Floats
    rift: Floats


def _plates(generator: SeededRandom, count: int) -> list[_Plate]:
    def vector() -> Points:
        return np.array(generator.unit(3), np.float32)[:, None]

    plates: list[_Plate] = []
    for number in range(count):
        # The farthest of a few tries keeps the plates from being slivers.
        tries = [vector() for _ in range(3)]
        centre = min(tries, key=lambda new: max((dot(new, old.centre)[0] for old in plates), default=0))
        buoyancy = generator.between(0.5, 1) if number % 5 in (0, 2) else generator.between(-1, -0.4)
        plates.append(_Plate(centre, vector() * generator.between(0.6, 1.1), buoyancy))
    return plates


def _bump(distance: Floats, middle: float, reach: Floats | float) -> Floats:
    return smoothstep(np.abs(distance - middle) / reach, 1, 0)


def _features(plates: list[_Plate], points: Points, size: float, widths: Floats) -> _Features:
    """Add up what each pair of plates does along its boundary. `widths` vary along each range."""
    nearness = np.stack([dot(plate.centre, points) for plate in plates])
    behind = (nearness.max(axis=0) - nearness) / size
    found = _Features(*np.zeros((6, points.shape[1]), np.float32))
    weights = smoothstep(behind, 0.16, 0)
    found.buoyancy[:] = sum(w * plate.buoyancy for w, plate in zip(weights, plates, strict=True)) / sum(
        weights
    )
    is_near = behind < 1.5 * _REACH
    for pair in combinations(range(len(plates)), 2):
        lower, upper = sorted(pair, key=lambda index: plates[index].buoyancy)
        near = np.flatnonzero(is_near[lower] & is_near[upper])
        here, across = points.take(near, axis=1), unit(plates[upper].centre - plates[lower].centre)
        inland = dot(across, here) / size  # from the boundary, into the upper plate
        a, b = behind[lower, near], behind[upper, near]
        # The boundary fades where a third plate takes over.
        presence = smoothstep(np.minimum(a, b), 0.05, 0) * smoothstep(np.maximum(a, b), 1.5 * _REACH, _REACH)
        closing = dot(np.cross(across, plates[lower].spin - plates[upper].spin, axis=0), here)
        meeting, parting = (
            smoothstep(closing, -0.15, 0.55) * presence,
            smoothstep(closing, -0.1, -0.7) * presence,
        )
        is_collision = plates[lower].buoyancy > 0
        width = widths[near] * (0.15 if is_collision else 0.1)
        found.range[near] += meeting * _bump(inland - 0.55 * width, 0, width) * (1 if is_collision else 0.85)
        found.arc[near] += meeting * _bump(inland, 0.035, 0.03)
        found.trench[near] += meeting * _bump(inland, -0.012, 0.024)
        found.ridge[near] += parting * _bump(inland, 0, _REACH) * (0.6 + 0.4 * _bump(inland, 0, 0.05))
        found.rift[near] += parting * _bump(inland, 0, 0.022)
    return _Features(*(np.minimum(each, 1) for each in found))


class Tectonics:
    """An instance gives the heights and tints of one world."""

    def __init__(
        self, seed: int, scale: float, detail: int, gain: float, ocean: float, octaves: Octaves
    ) -> None:
        self._grid, self._gain = cell_grid(_GRID_SIDE), gain
        self._coasts, self._peaks = octaves("crust", 1.7, detail), octaves("peaks", 13, max(detail - 4, 1))
        self._old_ranges, self._tints = octaves("old ranges", 2.6, 2), octaves("tints", 4, min(detail, 6))
        count = round(min(max(15 / (scale * scale), 4), 60))
        size, plates = sqrt(15 / count), _plates(SeededRandom(seed, "plates"), count)
        bending = [octaves(f"bend {axis}", 1.6 * scale / size, 4) for axis in "xyz"]
        widening = octaves("widths", 3, 2)

        def features(block: slice) -> Floats:
            points = self._grid.points[:, block]
            bends = np.stack([fractal(each, points, 0.48) for each in bending])
            widths = np.clip(0.85 + 1.1 * fractal(widening, points, 0.5), 0.4, 1.25)
            return np.stack(_features(plates, unit(points + bends * (0.26 * size)), size, widths)).T

        self._features = _Features(*in_blocks(self._grid.count, features, size=2 * BLOCK).T.copy())
        # The first level tells continents from the ocean's floor. The second also counts arcs and rifts.
        self._levels = [0.0, 0.0]
        self._levels[0] = level_of(self._crust(even_points())[0], ocean)
        self._levels[1] = level_of(self._crust(even_points())[1], ocean)

    def _crust(self, points: Points) -> tuple[Floats, Floats, Floats, _Features]:
        """Return the rise above the sea without and with arcs and rifts, the peaks, and the features."""
        places = self._grid.locate(points)
        here = _Features(*map(places.blend, self._features))
        noise = fractal(self._coasts, points, sqrt(self._gain * sqrt(self._gain))) / 0.3
        crust = 1.15 * here.buoyancy + 0.8 * noise - 0.25 * here.ridge - self._levels[0]
        crust += here.range * smoothstep(crust, -1.3, -0.3) * 0.9
        peaks = ridged(self._peaks, points, self._gain)[0]
        floor = np.maximum(crust, -_SHELF - _SLOPE)  # so that an arc's flanks are as steep in any ocean
        islands = np.maximum(2.4 * peaks - 1.15 - floor, 0) * here.arc * smoothstep(crust, -6, -4)
        rise = floor + islands - here.rift * 0.55 - here.trench * smoothstep(crust, 0.9, 0) * 0.7
        return crust, rise - self._levels[1], peaks, here

    def __call__(self, points: Points, rows: Rows | None) -> tuple[Floats, Floats]:
        crust, rise, peaks, here = self._crust(points)
        deep, tint = smoothstep(-rise, _SHELF, _SHELF + _SLOPE), fractal(self._tints, points, 0.76, rows)
        floor = 0.58 - 0.24 * here.ridge + 0.06 * here.rift + 0.26 * here.trench - 0.1 * peaks + 0.04 * tint
        sea = 0.14 * np.maximum(rise, -_SHELF) - deep * floor
        old = smoothstep(np.abs(fractal(self._old_ranges, points, 0.4, rows) - 0.12), 0.2, 0) * smoothstep(
            here.buoyancy, -0.6, 0.6
        )
        mountains = here.range * (0.34 * here.range + 0.62 * peaks) + peaks * (0.05 + 0.22 * old)
        mountains += here.ridge * 0.12 * smoothstep(here.rift, 0.8, 0)  # the shoulders of a rift
        inland = np.maximum(rise, 0)
        plains = 0.085 * inland / (1 + 0.5 * inland)
        land = plains + mountains * (1 - 1.2 * plains) * smoothstep(inland, 0, 0.9) * (1 - 0.6 * here.rift)
        return np.where(rise > 0, land, sea), 1.1 * tint + 0.12 * np.clip(crust, 0, 2) - 0.1
