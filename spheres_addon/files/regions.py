"""Polygons are read as closed rings on a flat lat/lon map, which may go on past the date line."""

from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..errors import SphereError
from ..mesh.arrays import Floats
from .cache import cached_by_file
from .features import POINT_LIMIT
from .geojson import POLYGONS, Run, is_json, places_of, read_runs
from .properties import Properties, of_features

_NEAR = 1e-3  # degrees
_JUMP = 350  # degrees of longitude: an edge this long is taken to cross the date line


class Regions(NamedTuple):
    """Each list has one item for each feature that has polygons."""

    rings: list[list[Floats]]  # each (points, 2) of longitude and latitude, whose last point is its first
    numbers: list[int]  # the feature's place in the file
    properties: Properties


@cached_by_file(1)
def read_regions(setting: str, file: Path) -> Regions:
    what = f"{setting} {str(file)!r}"
    if not is_json(file):
        raise SphereError(f"{what} must be GeoJSON or TopoJSON, ending in .json, .geojson or .topojson")
    runs = read_runs(what, file, POLYGONS)
    ends = np.cumsum([len(run.positions) for run in runs])
    if ends[-1] > POINT_LIMIT:
        raise SphereError(f"{what} has {ends[-1]:,} points; the limit is {POINT_LIMIT:,}")
    all_rings = zip(runs, np.split(places_of(what, runs)[:, ::-1], ends[:-1]), strict=True)
    features = [list(group) for _, group in groupby(all_rings, lambda each: each[0].feature)]
    firsts = [each[0][0] for each in features]
    return Regions(
        list(map(_on_one_map, features)),
        [run.feature for run in firsts],
        of_features(what, [run.properties for run in firsts]),
    )


def _on_one_map(rings: list[tuple[Run, Floats]]) -> list[Floats]:
    """Return a feature's rings without jumps, and with each hole moved to where its outer ring is."""
    result, middle = [], 0.0
    for run, places in rings:
        ring = _unwrapped(places)
        own = float(ring[:, 0].min() + ring[:, 0].max()) / 2
        turns = round((own - (middle if run.is_hole else 0)) / 360)
        middle = middle if run.is_hole else own - 360 * turns
        result.append(ring - np.array([360 * turns, 0]))
    return result


def _unwrapped(ring: Floats) -> Floats:
    """Return the ring without jumps at the date line. One round the globe encloses the nearer pole."""
    eastward, northward = np.diff(ring, axis=0).T
    if not (is_jump := np.abs(eastward) > _JUMP).any():
        return ring
    # An edge from one side of the map to the other is a whole parallel if the ring goes on along that side.
    is_meridian = (np.abs(eastward) < _NEAR) & (np.abs(northward) > _NEAR)
    is_parallel = (np.abs(northward) < _NEAR) & (np.abs(np.abs(eastward) - 360) < 2 * _NEAR)
    is_jump &= ~(is_parallel & np.roll(is_meridian, 1) & np.roll(is_meridian, -1))
    turns = np.append(0, np.cumsum(np.round(eastward / 360) * is_jump))
    ring = np.column_stack([ring[:, 0] - 360 * turns, ring[:, 1]])
    if not turns[-1]:
        return ring
    side = np.copysign(1, np.sum(np.abs(np.diff(ring[:, 0])) * np.sin(np.radians(ring[1:, 1]))))
    # The cut to the pole starts at the nearest point, so that it crosses no edge.
    start = int(np.argmax(ring[:-1, 1] * side))
    ring = np.vstack([ring[start:-1], ring[: start + 1] + (ring[-1] - ring[0])])
    return np.vstack([ring, (ring[-1, 0], 90 * side), (ring[0, 0], 90 * side), ring[0]])
