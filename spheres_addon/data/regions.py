"""Regions are filled on a flat map, and then laid on the ground: as sheets, or as closed prisms."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..files.regions import Regions
from ..mesh.arrays import BLOCK, Bools, Floats, Ints, normalised, runs
from ..mesh.surface import Attribute, Surface, empty_surface
from ..mesh.topology import edge_keys, from_faces
from ..projection.coordinates import directions
from .joining import RegionValues
from .overlays import Ground, check_faces, for_dials
from .series import with_series

# This takes points and the edges between them. It returns the points, with any crossings, and triangles.
Triangulator = Callable[[Floats, Ints], tuple[Floats, Ints]]

_LONGEST_STEP, _SHORTEST_STEP = 1.5, 0.25  # degrees
_CLEARANCE = 3e-4  # radii, which leaves lines of the usual width above a region
_REGION = Attribute("region", "FACE", "INT")


class Filled(NamedTuple):
    """This record holds the triangles of all regions, on the unit sphere."""

    up: Floats
    triangles: Ints
    owners: Ints  # of the vertices


def _border(rings: list[Floats], step: float) -> tuple[Floats, Ints]:
    """Return the rings' points, with more where an edge is longer than the step, and their edges."""
    starts, ends = (np.concatenate([ring[part] for ring in rings]) for part in (np.s_[:-1], np.s_[1:]))
    counts = np.maximum(np.ceil(np.abs(ends - starts).max(axis=1) / step), 1).astype(int)
    edge, piece = runs(np.zeros(len(counts), int), counts)
    points = starts[edge] + (ends - starts)[edge] * (piece / counts[edge])[:, None]
    ring_ends = np.cumsum(counts)[np.cumsum([len(ring) - 1 for ring in rings]) - 1]
    following = np.arange(1, len(points) + 1)
    following[ring_ends - 1] = np.append(0, ring_ends[:-1])
    # The triangulation holds single precision, and the test of its triangles must see the same edges.
    return points.astype(np.float32).astype(float), np.stack([np.arange(len(points)), following], axis=1)


def _are_inside(places: Floats, points: Floats, edges: Ints) -> Bools:
    """Return which places have an odd number of edges to their east."""
    order = np.argsort(places[:, 1])
    x, y = places[order].T
    crossings = np.zeros(len(places), int)
    for start in range(0, len(edges), BLOCK):
        (x0, y0), (x1, y1) = points[edges[start : start + BLOCK].T].transpose(0, 2, 1)
        low, high = np.searchsorted(y, np.minimum(y0, y1)), np.searchsorted(y, np.maximum(y0, y1))
        edge, place = runs(low, high - low)
        slopes = (x1 - x0) / np.where(y1 == y0, 1, y1 - y0)
        is_crossed = x0[edge] + (y[place] - y0[edge]) * slopes[edge] > x[place]
        crossings += np.bincount(order[place[is_crossed]], minlength=len(places))
    return crossings % 2 == 1


def _filled(rings: list[Floats], step: float, triangulate: Triangulator) -> tuple[Floats, Ints]:
    """Return one region's places and triangles, by the even-odd rule. Inner points let it curve."""
    if not (rings := [ring for ring in rings if len(ring) > 3]):
        return np.empty((0, 2)), np.empty((0, 3), int)
    points, edges = _border(rings, step)
    low, high = np.floor(points.min(axis=0) / step), np.ceil(points.max(axis=0) / step)
    lattice = (np.mgrid[low[0] : high[0], low[1] : high[1]].reshape(2, -1).T + (0.4137, 0.5711)) * step  # noqa: RUF005
    places, triangles = triangulate(np.vstack([points, lattice[_are_inside(lattice, points, edges)]]), edges)
    return places, triangles[_are_inside(places[triangles].mean(axis=1), points, edges)]


def _step_for(ground: Ground) -> float:
    along_mesh = np.degrees(min(ground.sphere.steps())) / 1.5
    return _LONGEST_STEP if ground.is_even else float(np.clip(along_mesh, _SHORTEST_STEP, _LONGEST_STEP))


def filled_regions(ground: Ground, regions: Regions, triangulate: Triangulator) -> Filled:
    step, count, total = _step_for(ground), 0, 0
    all_places, all_triangles = [], []
    for rings in regions.rings:
        places, triangles = _filled(rings, step, triangulate)
        all_places.append(places)
        all_triangles.append(triangles + count)
        count, total = count + len(places), total + len(triangles)
        check_faces(ground.sphere, "regions", total * (3 if ground.sphere.region_height else 1))
    owners = np.repeat(np.arange(len(all_places)), list(map(len, all_places)))
    longitudes, latitudes = np.concatenate(all_places).T
    triangles = _welded(latitudes, longitudes, owners)[np.concatenate(all_triangles)]
    up = directions(latitudes, longitudes)
    is_kept = (triangles != np.roll(triangles, 1, axis=1)).all(axis=1)
    is_kept &= ground.exists(normalised(up[triangles].sum(axis=1)))
    is_used = np.bincount(triangles[is_kept].ravel(), minlength=count) > 0
    return Filled(up[is_used], (np.cumsum(is_used) - 1)[triangles[is_kept]], owners[is_used])


def _welded(latitudes: Floats, longitudes: Floats, owners: Ints) -> Ints:
    """Return each vertex's first twin in its region. Twins lie at a pole or on the date line."""
    is_pole = np.abs(latitudes) > 90 - 1e-4
    chosen = np.flatnonzero(is_pole | (np.abs(np.abs(longitudes) - 180) < 1e-4))
    keys = np.stack(
        [owners[chosen], np.round(np.where(is_pole, np.sign(latitudes) * 90, latitudes)[chosen] * 1e4)]
    )
    _, firsts, which = np.unique(keys, axis=1, return_index=True, return_inverse=True)
    result = np.arange(len(owners))
    result[chosen] = chosen[firsts[which.ravel()]]
    return result


def lifts_of(ground: Ground, values: RegionValues | None, count: int) -> Floats:
    """Return how far each region's top lies above the ground, in radii."""
    fractions = np.clip(values.scale.fractions(values.series[0]), 0, 1) if values else np.ones(count)
    return _CLEARANCE + ground.sphere.region_height * fractions.astype(float)


def regions_on(ground: Ground, regions: Regions, filled: Filled, values: RegionValues | None) -> Surface:
    (up, triangles, owners), sphere = filled, ground.sphere
    if not len(triangles):
        return empty_surface()
    heights = _clear_of_ground(ground, up, triangles)
    tops = heights + lifts_of(ground, values, len(regions.rings))[owners]
    if is_prism := bool(sphere.region_height) or sphere.embed_overlays:
        floors = ground.front * ground.radii(up) - 0.004  # within the ground, so that no gap shows
        triangles, tops = _closed(triangles, len(up)), np.concatenate([tops, floors])
        up, owners = np.tile(up, (2, 1)), np.tile(owners, 2)
    positions = ground.placed(up, np.maximum(ground.front * tops, 0.01)).astype(np.float32)
    surface, bins = from_faces(positions, triangles), owners[triangles[:, 0]]
    surface = replace(
        surface,
        flat_faces=np.full(len(triangles), is_prism),
        values=np.full(len(bins), np.nan, np.float32),
        extras={_REGION: np.array(regions.numbers, np.int32)[bins]},
    )
    if values:
        first, scale = values.series[0], values.scale
        surface = replace(
            surface, values=first[bins].astype(np.float32), value_fractions=scale.fractions(first)[bins]
        )
        surface = with_series(surface, values.series, scale, bins) if sphere.data_frames else surface
    return for_dials(surface, ground, up, positions)


def _clear_of_ground(ground: Ground, up: Floats, triangles: Ints) -> Floats:
    """Return the vertices' radii, negated on an inside-out sphere. No ridge comes through between them."""
    heights = ground.front * ground.radii(up)
    if not ground.is_even:
        corners = up[triangles]
        for weights in (1, 1, 1), (1, 1, 0), (0, 1, 1), (1, 0, 1):
            shares = np.array(weights) / sum(weights)
            excess = ground.front * ground.radii(normalised(shares @ corners)) - heights[triangles] @ shares
            raised = np.zeros_like(heights)
            np.maximum.at(raised, triangles[excess > 0], excess[excess > 0, None])
            heights = heights + raised
    return heights


def _closed(triangles: Ints, count: int) -> Ints:
    """Return the top, a floor whose vertices are `count` further on, and the walls between their rims."""
    starts, ends = triangles.ravel(), np.roll(triangles, -1, axis=1).ravel()
    _, which, uses = np.unique(edge_keys(starts, ends), return_inverse=True, return_counts=True)
    a, b = starts[uses[which] == 1], ends[uses[which] == 1]
    walls = np.stack([b, a, a + count, b, a + count, b + count], axis=1).reshape(-1, 3)
    return np.concatenate([triangles, triangles[:, ::-1] + count, walls])
