"""Regions are filled on a flat map, and then laid on the ground: as sheets, or as closed prisms."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..files.vector.regions import Regions
from ..mesh.arrays import Floats, Ints, normalised
from ..mesh.surface import Attribute, Surface, empty_surface
from ..mesh.topology import edge_keys, from_faces
from ..projection.coordinates import directions
from .ground import Ground, check_faces, for_dials
from .joining import RegionValues
from .polygons import Triangulator, filled, outline_of, stacked
from .series import with_prisms, with_series

_LONGEST_STEP, _SHORTEST_STEP = 1.5, 0.25  # degrees
SHEET_CLEARANCE = 3e-4  # radii, which leaves lines of the usual width above a region
_LEVEL = 2e-4  # radii, which is more than a triangle sags
_REGION = Attribute("region", "FACE", "INT", is_public=True)
_NO_VALUE = Attribute("value", "FACE", "FLOAT")  # which an export leaves out


class Filled(NamedTuple):
    """This record holds the triangles of all regions, on the unit sphere."""

    up: Floats
    triangles: Ints
    owners: Ints  # of the vertices
    levels: Ints  # of the regions, which lie above those that they overlap


def _step_for(ground: Ground) -> float:
    along_mesh = np.degrees(min(ground.sphere.steps())) / 1.5
    return _LONGEST_STEP if ground.is_even else float(np.clip(along_mesh, _SHORTEST_STEP, _LONGEST_STEP))


def filled_regions(ground: Ground, regions: Regions, triangulate: Triangulator, *, as_prisms: bool) -> Filled:
    step, total, outlines, meshes = _step_for(ground), 0, [], []
    for rings, polygons in zip(regions.rings, regions.polygons, strict=True):
        outlines.append(outline_of(rings, polygons, step))
        meshes.append(filled(outlines[-1], step, triangulate))
        total += len(meshes[-1][1])
        check_faces(ground.sphere, "regions", total * (3 if as_prisms else 1))
    levels, covers = stacked(outlines, meshes)
    for index, later in covers.items():
        meshes[index] = filled(outlines[index], step, triangulate, [outlines[each] for each in later])
    all_places = [places for places, _ in meshes]
    *starts, count = np.cumsum([0, *map(len, all_places)])
    all_triangles = [triangles + start for (_, triangles), start in zip(meshes, starts, strict=True)]
    owners = np.repeat(np.arange(len(all_places)), list(map(len, all_places)))
    longitudes, latitudes = np.concatenate(all_places).T
    triangles = _welded(latitudes, longitudes, owners)[np.concatenate(all_triangles)]
    up = directions(latitudes, longitudes)
    is_kept = (triangles != np.roll(triangles, 1, axis=1)).all(axis=1)
    is_kept &= ground.exists(normalised(up[triangles].sum(axis=1)))
    is_used = np.bincount(triangles[is_kept].ravel(), minlength=count) > 0
    return Filled(up[is_used], (np.cumsum(is_used) - 1)[triangles[is_kept]], owners[is_used], levels)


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


class Prisms(NamedTuple):
    """This record says how far regions lie above the ground, in radii."""

    clearance: float
    height: float = 0.0  # at the top of the scale

    def lifts(self, values: RegionValues | None, count: int, *, at_highest: bool = False) -> Floats:
        if not values:
            return np.full(count, self.clearance + self.height)
        fractions = values.scale.fractions(np.fmax.reduce(values.series) if at_highest else values.series[0])
        return self.clearance + self.height * np.clip(fractions, 0, 1).astype(float)


def regions_on(
    ground: Ground,
    regions: Regions,
    filled: Filled,
    values: RegionValues | None,
    prisms: Prisms,
    *,
    with_steps: bool,
) -> Surface:
    up, triangles, owners, levels = filled
    if not len(triangles):
        return empty_surface()
    heights = _clear_of_ground(ground, up, triangles)
    tops = heights + (prisms.lifts(values, len(levels)) + _LEVEL * levels)[owners]
    if is_prism := bool(prisms.height or ground.is_embedded):
        floors = ground.front * ground.radii(up) - 0.004  # within the ground, so that no gap shows
        triangles, tops = closed(triangles, len(up)), np.concatenate([tops, floors])
        up, owners = np.tile(up, (2, 1)), np.tile(owners, 2)
    positions = ground.placed(up, np.maximum(ground.front * tops, 0.01)).astype(np.float32)
    surface, bins = from_faces(positions, triangles), owners[triangles[:, 0]]
    surface = replace(
        surface,
        flat_faces=np.full(len(triangles), is_prism),
        extras={_REGION: np.array(regions.numbers, np.int32)[bins]},
    )
    if not values:
        surface = replace(
            surface, extras={**surface.extras, _NO_VALUE: np.full(len(bins), np.nan, np.float32)}
        )
    else:
        first, scale = values.series[0], values.scale
        surface = replace(
            surface, values=first[bins].astype(np.float32), value_fractions=scale.fractions(first)[bins]
        )
        surface = with_series(surface, values.series, scale, bins, may_pack=True) if with_steps else surface
    if prisms.height:
        is_top = np.arange(len(up)) < len(up) // 2
        surface = with_prisms(surface, ground.placed(up, is_top * (ground.front * prisms.height)))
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


def closed(triangles: Ints, count: int) -> Ints:
    """Return the top, a floor whose vertices are `count` further on, and the walls between their rims."""
    starts, ends = triangles.ravel(), np.roll(triangles, -1, axis=1).ravel()
    _, which, uses = np.unique(edge_keys(starts, ends), return_inverse=True, return_counts=True)
    a, b = starts[uses[which] == 1], ends[uses[which] == 1]
    walls = np.stack([b, a, a + count, b, a + count, b + count], axis=1).reshape(-1, 3)
    return np.concatenate([triangles, triangles[:, ::-1] + count, walls])
