"""Rivers are drawn as smooth lines along the cells that carry the most water, and lakes as patches."""

from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ...frozen import frozen
from ...mesh.arrays import Floats, Ints
from ..cells import Vicinity, dot, unit
from ..field import Bounds, Field, Sampler, Steps, Values, sample
from ..noise import Points, as_points, smoothstep
from .climate import RAIN, Climate
from .erosion import landscape

WATER = "water"  # the share of a sample that a river or a lake covers
_USUAL_RAIN = 900.0


class Network(NamedTuple):
    """A network has a node for each cell of a river, and then one in the sea for each mouth."""

    cells: Ints
    points: Points
    downstream: Ints  # a node in the sea is its own
    upstream: Ints  # the largest tributary. A spring is its own.
    half_widths: Floats
    nearby: Ints  # for each cell of the grid, the largest node at it or beside it, or −1


@frozen()
class Rivers(Field):
    climate: Climate
    erosion: float
    amount: float

    is_costly = True

    @property
    def bounds(self) -> Mapping[str, Bounds]:
        return {WATER: Bounds(0.0, 1.0)}

    @property
    def finest(self) -> float:
        return self.climate.ground.grid.step / 3

    def sampler(self, steps: Steps) -> Sampler:
        grid, network = self.climate.ground.grid, network_of(self)
        is_lake, blur = (
            landscape(self.climate.ground, self.erosion).is_lake,
            float(np.clip(min(steps), 0.02 * grid.step, 0.7 * grid.step)),
        )

        wet = Vicinity(grid.points[:, (network.nearby >= 0) | is_lake], 1.3 * grid.step)

        def values(directions: Floats) -> Values:
            points, result = as_points(directions, steps), np.zeros(len(directions), np.float32)
            points = points.take(chosen := wet.may_hold(points), axis=1)
            places = grid.locate(points)
            water = smoothstep(places.blend(is_lake), 0.4, 0.6)
            for nodes in network.nearby.take(places.cells):
                near = np.flatnonzero(nodes >= 0)
                here, nodes = points.take(near, axis=1), nodes[near]
                covers = [_cover(network, each, here, blur) for each in (nodes, network.upstream[nodes])]
                water[near] = np.maximum(water[near], np.maximum(*covers))
            result[chosen] = water
            return {WATER: result}

        return values


def lakes_of(rivers: Rivers) -> Callable[[Points], Floats]:
    """Return a function that is above a half in a lake."""
    ground = rivers.climate.ground
    is_lake = landscape(ground, rivers.erosion).is_lake
    return lambda points: smoothstep(ground.grid.locate(points).blend(is_lake), 0.48, 0.52)


def distances_to(rivers: Rivers) -> Callable[[Points], tuple[Ints, Floats, Floats]]:
    """Return a function for the points near a river, their distances from it, and its half-widths there."""
    grid, network = rivers.climate.ground.grid, network_of(rivers)
    node_at = np.full(grid.count, -1)
    node_at[network.cells] = np.arange(len(network.cells))

    def distances(points: Points) -> tuple[Ints, Floats, Floats]:
        cells = grid.locate(points).nearest()
        near = np.flatnonzero(network.nearby[cells] >= 0)
        least, widths = np.full(len(near), grid.step), np.zeros(len(near))
        for nodes in node_at.take([cells[near], *grid.neighbours[:, cells[near]]]):
            chosen = np.flatnonzero(nodes >= 0)
            found = _distance(network, nodes[chosen], points.take(near[chosen], axis=1))
            nearer = chosen[found < least[chosen]]
            least[nearer], widths[nearer] = found[found < least[chosen]], network.half_widths[nodes[nearer]]
        return near, least, widths

    return distances


def _distance(network: Network, nodes: Ints, points: Points) -> Floats:
    """Return the distance to the stretch below each node."""
    start = network.points.take(nodes, axis=1)
    along, offset = network.points.take(network.downstream[nodes], axis=1) - start, points - start
    offset -= along * np.clip(dot(offset, along) / (dot(along, along) + 1e-14), 0, 1)
    return np.sqrt(dot(offset, offset))


def _cover(network: Network, nodes: Ints, points: Points, blur: float) -> Floats:
    """Return how much of a sample this wide the stretch below each node covers."""
    distance, half_width = _distance(network, nodes, points), network.half_widths[nodes]
    overlap = np.minimum(distance + half_width, blur / 2) - np.maximum(distance - half_width, -blur / 2)
    return np.maximum(overlap / blur, 0)


@lru_cache(maxsize=1)
def network_of(rivers: Rivers) -> Network:
    grid = rivers.climate.ground.grid
    found = landscape(rivers.climate.ground, rivers.erosion)
    land, receivers = found.land, found.drainage.receivers
    rain = sample(rivers.climate.sampler((grid.step,) * 2), grid.points.T[land.cells])[RAIN]
    # Water is measured in the area that would give as much under the usual rain.
    water = found.drainage.gathered(land.areas * np.pad(rain.astype(float), (0, 1)) / _USUAL_RAIN)[:-1]
    least = max(1.2e-5 / (0.01 + rivers.amount * rivers.amount), 3 / grid.count)
    chosen = np.flatnonzero(water > least)
    chosen = chosen[np.argsort(water[chosen], kind="stable")]  # so that the last of several is the largest
    mouths = np.flatnonzero(receivers[chosen] == land.sea)
    around = grid.neighbours[:, land.cells[chosen[mouths]]]
    in_sea = np.take_along_axis(around, found.heights[around].argmin(axis=0)[None], axis=0)[0]
    cells, nodes = np.append(land.cells[chosen], in_sea), np.arange(len(chosen))

    node_of = np.zeros(len(receivers), int)
    node_of[chosen] = nodes
    downstream, upstream = np.arange(len(cells)), np.arange(len(cells))
    downstream[nodes] = node_of[receivers[chosen]]
    downstream[mouths] = len(chosen) + np.arange(len(mouths))
    upstream[downstream[nodes]] = nodes

    points = grid.points[:, cells]
    for _ in range(2):
        points = unit(2 * points + points[:, downstream] + points[:, upstream])
    size = np.sqrt(np.sqrt(np.append(water[chosen], water[chosen[mouths]]) / least))
    half_widths = (np.minimum(0.13 * size - 0.075, 0.32) * grid.step).astype(np.float32)
    nearby = np.full(grid.count, -1, np.int32)
    nearby[grid.neighbours[:, cells[nodes]].T] = nodes[:, None]
    nearby[cells[nodes]] = nodes
    return Network(cells, points, downstream, upstream, half_widths, nearby)
