"""All layers share one timeline. If all their steps have dates they meet by date, and else by number."""

from collections.abc import Sequence

import numpy as np

from ..files.tabular.properties import RowTimes
from ..files.times import Times
from ..mesh.arrays import Floats, Ints
from .series import check_steps

_FINEST_FIRST = "smhDMY"
NEVER, ALWAYS = (-2.0, -1.0), (0.0, 1e7)  # as spans


def timeline_of(all_times: Sequence[Times]) -> Times:
    if not all(each.unit for each in all_times):
        longest = max(all_times, key=lambda each: (len(each), bool(each.labels[0])))
        return Times(longest.moments, longest.labels)
    by_fineness = sorted(all_times, key=lambda each: _FINEST_FIRST.index(each.unit))
    moments, firsts = np.unique(np.concatenate([each.moments for each in by_fineness]), return_index=True)
    labels = [label for each in by_fineness for label in each.labels]
    check_steps("the timeline", len(moments))
    return Times(moments, [labels[each] for each in firsts], by_fineness[0].unit)


def own_steps(timeline: Times, own: Times) -> Ints:
    """Return a layer's step at each of the timeline's, or −1 outside its time. One holds until the next."""
    if not timeline.unit:
        return np.minimum(np.arange(len(timeline)), len(own) - 1)
    usual_gap = np.median(np.diff(own.moments)) if len(own) > 1 and own.unit in ("s", "m", "h") else 0
    end = max(own.ends[-1], own.moments[-1] + usual_gap)
    return np.where(timeline.moments < end, np.searchsorted(own.moments, timeline.moments, "right") - 1, -1)


def on_timeline(timeline: Times, own: Times, series: Floats) -> Floats:
    """Return a layer's values, which are (steps, bins), for each step of the timeline."""
    steps = own_steps(timeline, own)
    if np.array_equal(steps, np.arange(len(series))):
        return series
    return np.where(steps[:, None] >= 0, series[steps], np.nan)


def held_spans_of(timeline: Times, rows: RowTimes) -> Floats:
    """Return what `spans_of` does, for rows that each stay until the layer's next step."""
    steps = own_steps(timeline, rows.times)
    shown = np.flatnonzero(steps >= 0)
    starts = np.searchsorted(steps[shown], np.arange(len(rows.times) + 1))
    return _spans(timeline, rows, shown[starts[:-1]] + 1, shown[starts[1:] - 1] + 1)


def spans_of(timeline: Times, rows: RowTimes) -> Floats:
    """Return the first and the last step at which each row shows, from 1. It shows within its own period."""
    own = rows.times
    if timeline.unit:
        firsts = np.searchsorted(timeline.moments, own.moments) + 1
        lasts = np.searchsorted(timeline.moments, np.minimum(own.ends, np.append(own.moments[1:], np.inf)))
    else:
        firsts = np.arange(len(own)) + 1
        lasts = np.append(firsts[:-1], len(timeline))
    return _spans(timeline, rows, firsts, lasts)


def _spans(timeline: Times, rows: RowTimes, firsts: Ints, lasts: Ints) -> Floats:
    spans = np.stack([firsts, np.where(lasts < len(timeline), lasts, ALWAYS[1])], axis=1)
    return np.vstack([spans, NEVER])[rows.steps]
