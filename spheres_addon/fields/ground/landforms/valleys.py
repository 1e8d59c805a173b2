"""Valleys are cut level by level, each into the sides of the larger ones, and so the land drains.

The ground is a floor, and a height above that. Each level's streams run down the floor of the last, and take
a share of the height that is left. Where that is 0, as beside a larger stream, nothing changes.
"""

from collections.abc import Callable
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np

from ....frozen import frozen
from ....mesh.arrays import Floats, Ints
from ....projection.coordinates import east_and_north
from ...cells import step_of, unit
from ...field import FINEST_STEP, HEIGHT, Steps, Values
from ...noise import Points, SeededRandom, smoothstep
from ..fine_relief import roughness_of
from ..relief_stack import GRID_SIDE
from ..rivers import WATER, distances_to
from .landform import BANK, DAMP, FAR, STONY, Landform, Samples, wave
from .networks import LONGEST, Bends, Network

_DEPTH = 20.0  # of the largest valleys, over the height of the source's finest bumps
_MEAN_HEIGHT = 0.5  # of the finished ground in that depth. It is taken off, so the source's mean stays.
_RATIO = 3.3  # of one level's cells to the next's
_FINEST_CELL, _FINEST_WITH_WATER = 30.0, 700.0  # metres
_CUT = 0.86  # the share of the height above a floor that the next level may cut
_STEEPEST = 0.4  # a level's depth over its cell
_HALF_WIDTH = 0.0022  # of a level's largest streams, in cells
_LEAST_FLOOR, _MEANDER = 0.022, 0.05  # in cells: half of a floor's width, and the size of a stream's bends
_MEAN_RAISED, _MEAN_RISE = 0.17, 0.45  # which stand for a level that is too fine to show
_TRUE_WIDTH = 0.06  # of a world's river, over the width that shows it from orbit
_STRATUM = 90.0  # metres from one cliff to the next above it


class _Land(NamedTuple):
    values: Values  # of the source
    floor: Floats
    above: Floats  # the height above the floor
    depth: Floats  # of the largest valleys
    damp: Floats
    bank: Floats
    half_width: Floats  # of the stream with that bank


@frozen()
class Valleys(Landform):
    cliffs: float = 0.5  # At 1, each stratum ends in a level bench.

    def shaper(self, steps: Steps) -> Callable[[Samples], Values]:
        cut, hummocks = (
            _Cutter(self, steps, networks_of(self)),
            self.rolling("hummocks", 9, (0.06, 0.07, 0.06)),
        )

        def shaped(samples: Samples) -> Values:
            land = cut(samples)
            heights, stony = self._with_cliffs(land, samples)
            dryness = smoothstep(land.bank / land.half_width, 0, 1.5)
            if len(near := np.flatnonzero((dryness < 1) & (land.half_width > samples.spacing / 2))):
                level = self._water_level(cut, samples.taken(near), land.bank[near] + land.half_width[near])
                share = (1 - dryness[near]) * smoothstep(
                    land.half_width[near] / samples.spacing[near], 0.5, 1
                )
                heights[near] += (level - heights[near]) * share
            values = land.values | {HEIGHT: heights}
            # A stream that is narrower than the samples would show as specks.
            water = np.clip(0.5 - land.bank / (4 * samples.spacing), 0, 1)
            water *= smoothstep(land.half_width / samples.spacing, 0.15, 0.5)
            heights = self.changed(
                values, hummocks(samples) * dryness * (1 - 0.7 * land.damp) * (1 + 2 * stony)
            )
            return values | {HEIGHT: heights, WATER: water, BANK: land.bank, DAMP: land.damp, STONY: stony}

        return shaped

    def _with_cliffs(self, land: _Land, samples: Samples) -> tuple[Floats, Floats]:
        """Return the heights, and how stony they are. Hard strata stand out, yet nothing runs uphill."""
        heights, stratum = land.floor + land.above, _STRATUM * self.metre / self.gain
        ruggedness = smoothstep(land.depth / stratum, 1.5, 9) * (1 - land.damp)
        turns = heights / stratum
        turns += 0.25 * wave(turns * 0.23)
        shown = smoothstep(samples.spacing / (_STRATUM * self.metre), 1.5, 0.5)
        rises = wave(turns) * (stratum / 8 * self.cliffs) * ruggedness * shown
        return heights + rises, ruggedness * (0.5 + 0.5 * shown * wave(turns + 0.4))

    def _water_level(self, cut: "_Cutter", samples: Samples, distances: Floats) -> Floats:
        """Return the height in the middle of each sample's stream, found by a step of Newton's method."""
        reach, axes = 0.05 * self.metre, [each.T for each in east_and_north(samples.points.T)]
        beside = (cut(samples._replace(points=samples.points + axis * reach)) for axis in axes)
        east, north = ((each.bank + each.half_width - distances) / reach for each in beside)
        way = (axes[0] * east + axes[1] * north) * (distances / np.maximum(east * east + north * north, 0.1))
        length = np.sqrt((way * way).sum(axis=0))
        way *= np.minimum(3 * distances / (length + 1e-30), 1)
        middle = cut(samples._replace(points=unit(samples.points - way)))
        sunk = np.minimum(0.12 * middle.half_width, 1.5 * self.metre)
        return self.changed(middle.values | {HEIGHT: middle.floor}, -sunk)


class _Cutter:
    """An instance cuts some levels of valleys into the source."""

    def __init__(self, valleys: Valleys, steps: Steps, networks: list[Network]) -> None:
        self._valleys, self._networks = valleys, networks
        self._source, self._roughness = (
            valleys.source.sampler(steps),
            roughness_of(valleys.source, steps, valleys.start),
        )
        self._rivers = valleys.rivers and distances_to(valleys.rivers)
        self._bends = Bends(SeededRandom(valleys.seed, "rivers"), 0.15 * step_of(GRID_SIDE))

    def __call__(self, samples: Samples) -> _Land:
        land = self._uncut(samples.points)
        for network in self._networks:
            self._cut(land, network, samples)
        return land

    def depth_of(self, network: Network, above: Floats) -> Floats:
        # Soil creeps, and so the smallest gullies are shallow.
        most = _STEEPEST * network.cell / self._valleys.gain / (1 + 120 * self._valleys.metre / network.cell)
        wanted = above * _CUT
        return wanted * most / np.sqrt(most * most + wanted * wanted)

    def _uncut(self, points: Points) -> _Land:
        valleys, values = self._valleys, self._source(points.T)
        heights, freedom = values[HEIGHT].astype(float), valleys.freedom(values)
        depth = self._roughness(points.T) * (_DEPTH * valleys.start * valleys.strength) * freedom
        room = np.maximum(heights * 1.8, 0) if valleys.has_coast else heights + 1
        room = np.minimum(room, np.maximum(1 - heights, 0) * 1.2)
        depth = depth * room / np.sqrt(depth * depth + room * room + 1e-30)
        count = len(heights)
        land = _Land(
            values,
            heights - _MEAN_HEIGHT * depth,
            depth.copy(),
            depth,
            np.zeros(count),
            np.full(count, FAR),
            np.full(count, valleys.metre),
        )
        if self._rivers:
            near, distances, widths = self._rivers(unit(self._bends(self._bends(points), 0.3)))
            land.above[near] *= smoothstep(distances / step_of(GRID_SIDE), 0.03, 0.35)
            land.damp[near] = smoothstep(distances / step_of(GRID_SIDE), 0.1, 0.02)
            self._add_streams(land, near, distances, widths * _TRUE_WIDTH)
        return land

    def _cut(self, land: _Land, network: Network, samples: Samples) -> None:
        depth, (chosen, shown) = self.depth_of(network, land.above), samples.showing(0.7 * network.cell)
        raised, rise = np.full(len(depth), _MEAN_RAISED), np.full(len(depth), _MEAN_RISE)
        if len(chosen):
            found = network.read(bent := network.bends(samples.points.take(chosen, axis=1)))
            steepness = smoothstep(depth[chosen] * self._valleys.gain / network.cell, 0.02, 0.2)
            # Gentle land has wide floors and round hills, and steep land has gorges and sharp ridges.
            floor = (_LEAST_FLOOR + 0.07 * (1 - steepness)) * np.minimum(found.order / 2, 1)
            across = np.clip((found.distance - floor) / (0.56 - floor), 0, 1)
            profile = across * (2 - across - steepness * 0.55 * (1 - across)) * smoothstep(across, -0.1, 0.12)
            raised[chosen] += (found.raised - _MEAN_RAISED) * shown
            rise[chosen] += (profile * found.crest - _MEAN_RISE) * shown
            metres = network.cell / self._valleys.metre
            wetness = smoothstep(across, 0.16, 0) * (
                found.order / LONGEST * shown * min(0.2 + metres / 1500, 1)
            )
            land.damp[chosen] = np.maximum(land.damp[chosen], wetness * smoothstep(depth[chosen], 0, 1e-5))
            if self._valleys.has_water and metres > _FINEST_WITH_WATER:
                near = np.flatnonzero((found.distance < 0.1) & (found.order > 1) & (land.depth[chosen] > 0))
                wound = network.read(network.bends(bent.take(near, axis=1), _MEANDER))
                widths = np.maximum(wound.order - 1, 0) * (_HALF_WIDTH * network.cell / (LONGEST - 1))
                widths *= smoothstep(self._valleys.freedom(land.values)[chosen[near]], 0.2, 0.6)
                self._add_streams(land, chosen[near], wound.distance * network.cell, widths)
        land.floor[:] += land.above - depth * (1 - raised)
        land.above[:] = depth * (1 - raised) * rise

    def _add_streams(self, land: _Land, chosen: Ints, distances: Floats, half_widths: Floats) -> None:
        """Note each stream that is nearer than the last, in its own widths, so that a large one prevails."""
        is_nearer = distances * land.half_width[chosen] < (land.bank + land.half_width)[chosen] * half_widths
        chosen = chosen[is_nearer]
        land.bank[chosen], land.half_width[chosen] = (
            (distances - half_widths)[is_nearer],
            half_widths[is_nearer],
        )


@lru_cache(maxsize=2)
def networks_of(valleys: Valleys) -> list[Network]:
    """Return each level's network, from the coarsest. They keep their tiles for the next change."""
    networks: list[Network] = []
    generator, side = SeededRandom(valleys.seed, "valleys"), max(1.0 / valleys.start, 40)

    def floors(cutter: _Cutter, level: int, points: Points) -> Floats:
        land = cutter(Samples(points, np.zeros(points.shape[1])))
        return land.floor + land.above - cutter.depth_of(networks[level], land.above)

    while 1.2 / side > _FINEST_CELL * valleys.metre:
        cutter = _Cutter(valleys, (FINEST_STEP, FINEST_STEP), networks.copy())
        networks.append(Network(round(side), generator, partial(floors, cutter, len(networks))))
        side *= _RATIO
    return networks
