"""A line's edges are divided into short steps, along great circles or straight in longitude and latitude."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..errors import warn
from ..files.vector.features import Lines
from ..mesh.arrays import Floats, Ints, dot, lengths, normalised, runs
from ..projection.coordinates import directions, east_and_north

_MOST_TURNING = 5  # degrees of longitude in one step, which keeps a parallel round near a pole
_NEARLY_PARALLEL = 0.02, 0.2  # degrees of latitude between the ends of an edge


class Path(NamedTuple):
    """This record holds the points of all lines, one line after another."""

    directions: Floats
    lines: Ints  # which each belongs to
    distances: Floats  # along its line, in radians


def traced(lines: Lines, line_path: str, step: float, check_points: Callable[[int], None]) -> Path:
    """Return points that are at most `step` radians apart. `check_points` may refuse their number."""
    up, is_first = directions(*lines.places.T), lines.is_first
    is_last, onward = np.roll(is_first, -1), np.roll(up, -1, axis=0)
    cosines = dot(up, onward)
    towards = onward - up * cosines[:, None]
    angles = np.where(is_last, 0, np.arctan2(sines := lengths(towards), cosines))
    opposite = sines < 1e-9  # any way will do: north
    towards[opposite], sines[opposite] = east_and_north(up[opposite])[1], 1
    counts = np.ceil(angles / step)

    spans = np.roll(lines.places, -1, axis=0) - lines.places
    straightness = _straightness(lines, line_path, spans) * ~is_last
    is_straight = straightness == 1
    angles[is_straight] = _straight_lengths(lines.places[is_straight, 0], spans[is_straight])
    counts[is_straight] = np.ceil(np.maximum(angles / step, np.abs(spans[:, 1]) / _MOST_TURNING))[is_straight]

    counts = np.where(is_last, 1, np.where(angles > 1e-6, counts, 0)).astype(int)
    check_points(counts.sum())
    edge, piece = runs(np.zeros(len(counts), int), counts)
    turned = piece * (angles / np.maximum(counts, 1))[edge]
    points = up[edge] * np.cos(turned)[:, None] + towards[edge] * (np.sin(turned) / sines[edge])[:, None]
    between = np.flatnonzero((straightness[edge] > 0) & (piece > 0))
    own = edge[between]
    on_map = directions(*(lines.places[own] + spans[own] * (piece[between] / counts[own])[:, None]).T)
    blended = normalised(on_map + (points[between] - on_map) * (1 - straightness[own, None]))
    points[between] = np.where(is_straight[own, None], on_map, blended)

    line = np.cumsum(is_first) - 1
    travelled = np.cumsum(angles) - angles
    travelled -= travelled[is_first][line]
    return Path(points, line[edge], travelled[edge] + turned)


def _straightness(lines: Lines, line_path: str, spans: Floats) -> Floats:
    """Return 1 for an edge that is straight on the map, and 0 for one on a great circle."""
    if line_path != "AUTO" or lines.are_routes:
        return np.full(len(spans), line_path == "STRAIGHT", float)
    is_parallel = (spans[:, 0] == 0) & ~lines.is_polygon_border & ~np.roll(lines.is_first, -1)
    if (is_parallel & (np.abs(spans[:, 1]) > 180) & (np.abs(spans[:, 1]) < 350)).any():
        warn(
            "a line goes the long way along a parallel, as on a map: for a route, set line_path GREAT_CIRCLE"
        )
    # A surveyed parallel strays a little, so an edge passes gradually from one kind to the other.
    nearly = np.interp(np.abs(spans[:, 0]), _NEARLY_PARALLEL, (1, 0)) * (np.abs(spans[:, 1]) <= 180)
    return np.where(lines.is_polygon_border | is_parallel, 1.0, nearly)


def _straight_lengths(latitudes: Floats, spans: Floats) -> Floats:
    """Return a bound on each edge's length in radians, which is exact along a parallel or a meridian."""
    ends = latitudes + spans[:, 0]
    nearest_equator = np.clip(0, np.minimum(latitudes, ends), np.maximum(latitudes, ends))
    eastward = spans[:, 1] * np.cos(np.radians(nearest_equator))
    return np.radians(np.hypot(spans[:, 0], eastward))
