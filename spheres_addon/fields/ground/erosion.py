"""Rivers cut valleys into a field, by the stream-power law. The result is kept for the next change."""

from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ...frozen import frozen
from ...mesh.arrays import Bools, Floats
from ...progress import advance
from ..cells import CellGrid, cell_grid, step_of
from ..field import HEIGHT, LEVEL, Bounds, Field, Sampler, Steps, Values, on_cells
from ..noise import as_points, smoothstep
from .drainage import Drainage, Land

_ROUNDS = 5
_CUTTING = 1400.0  # over the root of the drained share of the sphere: the cells for which a river keeps low
_DEEPEST_GORGE = 0.035  # that a river cuts to drain a basin. What lies deeper is a lake.
_LOWEST_SHARE = 0.01  # of a world with no sea, which its rivers fill as lakes
# These factors on a height above the sea bound the change, so that the coast stays where it is.
_LEAST, _MOST = 1e-4, 40.0
_SPARED = 0.05  # of a height, which erosion always leaves


@frozen()
class Bedrock:
    """This record is all that a simulation depends on."""

    field: Field  # with heights from −1 to 1
    sea: float  # the height of the shore
    side: int  # of the grid of cells

    @property
    def grid(self) -> CellGrid:
        return cell_grid(self.side)

    @property
    def has_land(self) -> bool:
        return len(_source(self).land.cells) > 0


class _Source(NamedTuple):
    heights: Floats  # of all cells
    shore: float
    land: Land


class Landscape(NamedTuple):
    """This record holds the ground after erosion. All but `land` and `drainage` is by the grid's cells."""

    land: Land
    drainage: Drainage
    heights: Floats
    changes: Floats
    is_lake: Bools
    flow: Floats  # the share of the sphere's area that drains through a cell


@lru_cache(maxsize=1)
def _source(ground: Bedrock) -> _Source:
    advance("simulating", 0)
    heights, shore = on_cells(ground.field, ground.grid)[HEIGHT], ground.sea
    if heights.min() > shore:
        shore = float(np.sort(heights)[int(_LOWEST_SHARE * len(heights))])
    return _Source(heights, shore, Land(ground.grid, heights > shore))


@lru_cache(maxsize=1)
def _fully_eroded(ground: Bedrock) -> Floats:
    """Return the land's heights above the shore, where the cutting balances a rise back to the source."""
    all_heights, shore, land = _source(ground)
    heights = source = land.taken(all_heights - shore)
    for done in range(_ROUNDS):
        drainage = land.drainage(heights)
        power = np.sqrt(drainage.gathered(land.areas)).astype(np.float32) * (_CUTTING * ground.side / 256)
        cut = drainage.solved(source / (1 + power), power / (1 + power))
        # Slopes slide into a valley, which widens it. Ridges that have lost height rise again.
        lost = land.smoothed(land.smoothed(source - cut))
        heights = np.minimum(0.65 * cut + 0.35 * land.smoothed(cut), cut * 0.7 + 0.3 * (source - lost))
        heights = np.maximum(heights, _SPARED * source)
        advance("simulating", (done + 1) / (_ROUNDS + 2))
    return heights


@lru_cache(maxsize=1)
def landscape(ground: Bedrock, erosion: float) -> Landscape:
    """Return the ground with valleys of this depth, on which no river runs uphill."""
    before, shore, land = _source(ground)
    heights = land.taken(before - shore)
    if erosion:
        heights = heights + (_fully_eroded(ground) - heights) * erosion
    drainage = land.drainage(heights)
    water = drainage.highest_downstream(heights) - _DEEPEST_GORGE
    after, flow = np.maximum(before, shore) if shore > ground.sea else before.copy(), np.zeros_like(before)
    is_lake = (before <= shore) & (shore > ground.sea)
    is_lake[land.cells] = (water > heights)[:-1]
    after[land.cells] = drainage.lowest_upstream(np.maximum(heights, water))[:-1] + shore
    flow[land.cells] = drainage.gathered(land.areas)[:-1]
    return Landscape(land, drainage, after, after - before, is_lake, flow)


@frozen()
class Eroded(Field):
    """This field adds the simulation's change to its source, whose coasts and fine detail stay sharp."""

    source: Field
    ground: Bedrock  # the same as `source`, but read for the grid of cells
    erosion: float

    is_costly = True

    @property
    def bounds(self) -> Mapping[str, Bounds]:
        return {**self.source.bounds, LEVEL: Bounds(0.0, 1.0)}

    @property
    def finest(self) -> float:
        return min(self.source.finest, step_of(self.ground.side))

    def sampler(self, steps: Steps) -> Sampler:
        found, sampler = landscape(self.ground, self.erosion), self.source.sampler(steps)
        grid, sea, limits = self.ground.grid, self.ground.sea, self.source.bounds[HEIGHT]

        def eroded(directions: Floats) -> Values:
            values = sampler(directions)
            heights = values[HEIGHT].copy()
            level = values[LEVEL].copy() if LEVEL in values else np.zeros_like(heights)
            land = np.flatnonzero(heights > sea)
            places, above = grid.locate(as_points(directions[land], steps)), heights[land] - sea
            lake = smoothstep(places.blend(found.is_lake), 0.1, 0.5)
            changes = places.blend(found.changes)
            changes += (places.blend(found.heights) - heights[land] - changes) * lake
            heights[land] += np.clip(changes, (_LEAST - 1) * above, _MOST * above) * (1 - level[land])
            level[land] = np.maximum(level[land], lake)
            return values | {HEIGHT: np.clip(heights, *limits), LEVEL: level}

        return eroded
