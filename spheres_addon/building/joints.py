"""A dome's hubs and panels are sorted into kinds, each by its struts and its angles in their order."""

from typing import NamedTuple

import numpy as np

from ..mesh.arrays import Floats, Ints, cross, dot, lengths, normalised, starts_of
from ..mesh.surface import Loops
from ..projection.coordinates import east_and_north
from .struts import Struts, kinds_of

_TOLERANCE = 0.02  # degrees: angles that differ by less are the same


class Joint(NamedTuple):
    """This record is one kind of hub or panel. Its struts go anticlockwise, seen from outside."""

    count: int  # type: ignore[assignment]
    struts: Ints
    angles: Floats  # in degrees, from each strut to the next. It is NaN where a hub has no panel.


def _sorted_into_kinds(starts: Ints, struts: Ints, angles: Floats) -> tuple[list[Joint], Ints]:
    """Return the kinds among some cycles of struts, and each cycle's kind. A turned cycle is the same."""
    is_open, sizes = np.isnan(angles), np.diff(starts)
    classes = kinds_of(np.where(is_open, -1, angles), _TOLERANCE)
    codes = struts * (classes.max() + 1) + classes
    joints, kinds = list[Joint](), np.empty(len(sizes), int)
    for size in np.unique(sizes)[::-1].tolist():
        chosen = np.flatnonzero(sizes == size)
        turned = starts[chosen, None, None] + (np.arange(size)[:, None] + np.arange(size)) % size
        # An open cycle starts after its gap, and any other where it sorts first.
        rows = np.concatenate([~is_open[turned[..., -1:]], codes[turned]], axis=2).reshape(-1, size + 1)
        ranks = np.unique(rows, axis=0, return_inverse=True)[1].reshape(-1, size)
        _, firsts, numbers, counts = np.unique(
            ranks.min(axis=1), return_index=True, return_inverse=True, return_counts=True
        )
        kinds[chosen] = len(joints) + numbers
        examples = turned[firsts, ranks[firsts].argmin(axis=1)]
        joints += map(Joint, counts.tolist(), struts[examples], angles[examples])
    return joints, kinds


def hubs_of(struts: Struts) -> tuple[list[Joint], Ints]:
    """Return the kinds of hub, and each vertex's. Their angles are those seen along the hub's axis."""
    frame = struts.frame
    points, (own, other) = (
        frame.positions.astype(float),
        np.concatenate([frame.edges, frame.edges[:, ::-1]]).T,
    )
    east, north = east_and_north(normalised(points[own]))
    ways = points[other] - points[own]
    bearings = np.degrees(np.arctan2(dot(ways, north), dot(ways, east)))
    has_panel = np.zeros(len(own), bool)  # to its left
    is_backward = frame.corner_verts != frame.edges[frame.corner_edges, 0]
    has_panel[frame.corner_edges + len(frame.edges) * is_backward] = True
    order, starts = np.lexsort([bearings, own]), starts_of(np.bincount(own))
    angles = (bearings[order][Loops(starts).following] - bearings[order]) % 360
    return _sorted_into_kinds(
        starts, np.tile(struts.kinds, 2)[order], np.where(has_panel[order], angles, np.nan)
    )


def panels_of(struts: Struts) -> tuple[list[Joint], Ints]:
    """Return the kinds of panel, and each face's."""
    frame = struts.frame
    points, following = frame.positions[frame.corner_verts].astype(float), Loops(frame.face_starts).following
    sides = points[following] - points
    angles = np.arctan2(lengths(cross(sides, sides[following])), -dot(sides, sides[following]))
    return _sorted_into_kinds(frame.face_starts, struts.kinds[frame.corner_edges], np.degrees(angles))
