"""Lines are thin tubes that follow the ground, or rise from it in arcs."""

from typing import NamedTuple

import numpy as np

from ..files.vector.features import Lines
from ..mesh.arrays import Bools, Floats, Ints
from ..mesh.surface import Surface, empty_surface
from ..mesh.tubes import ribbons, tubes
from ..projection.coordinates import directions
from .ground import Ground, above_base, check_faces, for_dials
from .line_paths import traced
from .rows import RowValues, with_row_values

_LONGEST_STEP = np.radians(1)


class Stroke(NamedTuple):
    """This record says how lines are drawn. Its lengths are in radii."""

    width: float
    lift: float = 0.0  # that clears what lies under them
    path: str = "GREAT_CIRCLE"
    arc_height: float = 0.0
    shares: Floats | None = None  # of the width, by feature
    values: RowValues = RowValues()
    is_flat: bool = False  # unless it is embedded


def graticule_lines(spacing: float) -> Lines:
    steps = np.arange(-int(180 / spacing), int(180 / spacing) + 1) * spacing
    meridians = steps[(steps > -180 + 1e-6) | (steps[-1] < 180 - 1e-6)]  # the date line is drawn once
    parallels = steps[np.abs(steps) < 90 - 1e-6]
    along, around = np.array([-90.0, 0, 90]), np.linspace(-180, 180, 361)
    places = np.concatenate(
        [
            np.stack(np.broadcast_arrays(along, meridians[:, None]), axis=2).reshape(-1, 2),
            np.stack(np.broadcast_arrays(parallels[:, None], around), axis=2).reshape(-1, 2),
        ]
    )
    return Lines(
        places,
        (places[:, 0] == -90) | ((places[:, 1] == -180) & (np.arange(len(places)) >= 3 * len(meridians))),
        np.ones(len(places), bool),
    )


def borders_in(lines: Lines) -> Lines:
    """Return the polygons' outlines, with each edge that two share just once."""
    ends = np.round(directions(*lines.places.T) * 1e7).astype(np.int64) @ np.array([1, 1 << 21, 1 << 42])
    edges = np.flatnonzero(~lines.is_first[1:] & lines.is_polygon_border[1:])
    pairs = np.sort(np.stack([ends[edges], ends[edges + 1]], axis=1), axis=1)
    starts_edge = np.zeros(len(ends), bool)
    starts_edge[edges[np.unique(pairs, axis=0, return_index=True)[1]]] = True
    ends_edge = np.roll(starts_edge, 1)
    kept = starts_edge | ends_edge
    features = None if lines.features is None else lines.features[kept]
    return lines._replace(
        places=lines.places[kept], is_first=~ends_edge[kept], is_polygon_border=kept[kept], features=features
    )


def lines_on(ground: Ground, lines: Lines, stroke: Stroke, setting: str) -> Surface:
    sphere = ground.sphere
    step = (
        _LONGEST_STEP
        if ground.is_even
        else min(_LONGEST_STEP, max(min(sphere.steps()) / 2, stroke.width / 2))
    )
    up, line, along = traced(
        lines, stroke.path, step, lambda points: check_faces(sphere, setting, 4 * points)
    )
    firsts = np.flatnonzero(lines.is_first)
    length = np.maximum.reduceat(along, np.flatnonzero(np.diff(line, prepend=-1)))[line]
    arc = 4 * stroke.arc_height * along * (1 - along / np.maximum(length, 1e-12))
    lift = np.where(lines.is_polygon_border[firsts][line], 0, arc)
    rows = None if lines.features is None else lines.features[firsts][line]
    shares = np.ones(len(up)) if stroke.shares is None else stroke.shares[rows]
    shown = np.flatnonzero(ground.exists(up) & (shares > 0))
    is_first = (np.diff(shown, prepend=-2) > 1) | (np.diff(line[shown], prepend=-1) > 0)
    is_alone = is_first & np.append(is_first[1:], True)
    if not len(shown := shown[~is_alone]):
        return empty_surface()
    up, is_first = up[shown], is_first[~is_alone]
    heights = ground.front * ground.radii(up)
    supports: Ints = np.arange(len(up))
    if not ground.is_embedded:
        # Each point is as high as its neighbours' ground, so that no ridge comes through between them.
        supports = _highest_neighbours(heights, is_first)
        clearance = 0.55 * stroke.width / min(sphere.axis_scale) + step * step / 4
        heights = heights[supports] + clearance + stroke.lift
    radii = ground.front * (heights + lift[shown])
    points = ground.placed(up, np.maximum(radii, 0.01))
    sweep = ribbons if stroke.is_flat and not ground.is_embedded else tubes
    surface = sweep(points, is_first, sphere.radius * stroke.width * shares[shown, None])
    if rows is not None:
        surface = with_row_values(
            surface, stroke.values, np.repeat(rows[shown], len(surface.positions) // len(points))
        )
    return above_base(for_dials(surface, ground, up[supports], points), ground)


def line_middles(lines: Lines, path: str) -> tuple[Floats, Floats, Ints]:
    """Return the middle of each line, its length in radians, and its feature."""
    assert lines.features is not None
    up, line, along = traced(lines, path, _LONGEST_STEP, lambda points: None)
    starts = np.flatnonzero(np.diff(line, prepend=-1))
    length = np.maximum.reduceat(along, starts)
    order = np.lexsort((np.abs(along - length[line] / 2), line))
    return up[order[starts]], length, lines.features[lines.is_first]


def _highest_neighbours(heights: Floats, is_first: Bools) -> Ints:
    """Return the index of the highest of each point and the two beside it on its line."""
    own = np.arange(len(heights))
    choices = np.stack([own, np.where(is_first, own, own - 1), np.where(np.roll(is_first, -1), own, own + 1)])
    return choices[heights[choices].argmax(axis=0), own]
