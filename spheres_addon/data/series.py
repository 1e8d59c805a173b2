"""A series holds every step in time of some values, and stores them on faces for the dial `data_step`."""

from dataclasses import replace

import numpy as np

from ..errors import SphereError, warn
from ..looks.dial_modifier import STEP_COUNT, STEP_PREFIX
from ..mesh.arrays import Floats, Ints
from ..mesh.surface import Attribute, Surface
from .scales import Scale
from .tally import Tally

_NO_DATA_MARKS = -999, -999.9, -9999, -9999.9, -99999
_MOST_VALUES, _MOST_STEPS = 100_000_000, 5000


def check_series(what: str, steps: int, count: int) -> None:
    if steps > _MOST_STEPS or steps * count > _MOST_VALUES:
        raise SphereError(
            f"{what} has {steps:,} steps for {count:,} faces, and data_frames holds "
            f"{_MOST_STEPS:,} steps and {_MOST_VALUES:,} values: use fewer steps, or a coarser sphere"
        )


def warn_of_marks(what: str, values: Floats) -> None:
    if (least := np.fmin.reduce(values)) in _NO_DATA_MARKS:
        warn(f"{what} has the value {least:g}, which counts as data: if it is none, leave it blank")


def reduced(bins: Ints, steps: Ints, shape: tuple[int, int], values: Floats, reduction: str) -> Floats:
    """Return the reduction of the rows for each step and bin, as an array of that shape. −1 is neither."""
    is_used = (bins >= 0) & (steps >= 0) & ~np.isnan(values)
    tally = Tally(shape[0] * shape[1], reduction)
    tally.add((steps * shape[1] + bins)[is_used], values[is_used], np.ones(np.count_nonzero(is_used)))
    return tally.result().reshape(shape)


def with_series(surface: Surface, series: Floats, scale: Scale, bins: Ints) -> Surface:
    """Return the surface with a value and its place on the scale for each step, from its faces' `bins`."""
    check_series(scale.title, len(series), len(bins))
    extras = {Attribute(STEP_COUNT, "FACE", "FLOAT"): np.full(len(bins), len(series), np.float32)}
    for number, values in enumerate(series, 1):
        pairs = np.stack([np.nan_to_num(values), scale.fractions(values)], axis=1, dtype=np.float32)
        extras[Attribute(f"{STEP_PREFIX}{number}", "FACE", "FLOAT2")] = pairs.take(bins, axis=0)
    return replace(surface, extras={**surface.extras, **extras})
