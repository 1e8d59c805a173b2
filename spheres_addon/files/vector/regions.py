"""Polygons are read as closed rings on a flat lat/lon map, which may go on past the date line."""

from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ...errors import SphereError
from ...mesh.arrays import Floats, Ints
from ..cache import KEPT_FILES, cached_by_file
from ..decoding import AS_IT_SEEMS, Reading
from ..tabular.properties import Properties, of_features
from .date_line import ring_jumps
from .features import POINT_LIMIT
from .geojson import GEOMETRY_FILES, POLYGONS, Run, has_geometries, places_of, read_runs


class Regions(NamedTuple):
    """Each list has one item for each feature that has polygons."""

    rings: list[list[Floats]]  # each (points, 2) of longitude and latitude, whose last point is its first
    numbers: list[int]  # the feature's place in the file
    properties: Properties
    polygons: list[Ints]  # for each ring, the number of the polygon that it bounds


@cached_by_file(KEPT_FILES)
def read_regions(setting: str, file: Path, reading: Reading = AS_IT_SEEMS) -> Regions:
    what = f"{setting} {str(file)!r}"
    if not has_geometries(file):
        raise SphereError(
            f"{what} must hold polygons, and end in {', '.join(GEOMETRY_FILES)}: a table is the region_table"
        )
    runs = read_runs(what, file, POLYGONS, reading)
    ends = np.cumsum([len(run.positions) for run in runs])
    if ends[-1] > POINT_LIMIT:
        raise SphereError(f"{what} has {ends[-1]:,} points; the limit is {POINT_LIMIT:,}")
    all_rings = zip(runs, np.split(places_of(what, runs)[:, ::-1], ends[:-1]), strict=True)
    features = [list(group) for _, group in groupby(all_rings, lambda each: each[0].feature)]
    firsts = [each[0][0] for each in features]
    return Regions(
        list(map(_on_one_map, features)),
        [run.feature for run in firsts],
        of_features(what, [run.properties for run in firsts], reading),
        [np.cumsum([not run.is_hole for run, _ in each]) for each in features],
    )


def _on_one_map(rings: list[tuple[Run, Floats]]) -> list[Floats]:
    """Return a feature's rings without jumps, and with each hole moved to where its outer ring is."""
    result, middle = [], 0.0
    for run, places in rings:
        ring = _unwrapped(places, is_stated=run.crosses_date_line)
        own = float(ring[:, 0].min() + ring[:, 0].max()) / 2
        turns = round((own - (middle if run.is_hole else 0)) / 360)
        middle = middle if run.is_hole else own - 360 * turns
        result.append(ring - np.array([360 * turns, 0]))
    return result


def _unwrapped(ring: Floats, *, is_stated: bool) -> Floats:
    """Return the ring without jumps at the date line. One round the globe encloses the nearer pole."""
    turns = np.append(0, np.cumsum(ring_jumps(ring, is_stated=is_stated)))
    ring = np.column_stack([ring[:, 0] - 360 * turns, ring[:, 1]])
    if not turns[-1]:
        return ring
    spans, sines = np.abs(np.diff(ring[:, 0])), np.sin(np.radians(ring[1:, 1]))
    side = np.copysign(1, np.sum(spans * sines))
    # The cut to the pole starts at the nearest point, so that it crosses no edge.
    start = int(np.argmax(ring[:-1, 1] * side))
    ring = np.vstack([ring[start:-1], ring[: start + 1] + (ring[-1] - ring[0])])
    return np.vstack([ring, (ring[-1, 0], 90 * side), (ring[0, 0], 90 * side), ring[0]])
