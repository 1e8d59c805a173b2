"""A picture of a field is drawn in rows round the sphere. What is smooth along them needs few samples.

Only pictures are made so. A mesh's vertices always take a field's exact values.
"""

from collections.abc import Callable

import numpy as np

from ..mesh.arrays import Floats

_SAMPLES_IN_CELL = 3  # of a noise's lattice, which leaves errors of about 2% of that octave
_LONGEST_STRIDE = 16  # The widest octaves are the highest, so they get more samples than that.
_FEWEST_COLUMNS = 16


def stride_for(columns: int, most: float) -> int:
    """Return the largest power of two up to `most` by which rows of this length can be thinned."""
    stride = 1
    while 2 * stride <= most and columns % (2 * stride) == 0 and columns >= 2 * stride * _FEWEST_COLUMNS:
        stride *= 2
    return stride


def refined(values: Floats, columns: int) -> Floats:
    """Return closed rows with this many columns, which is a power of two times theirs."""
    while values.shape[-1] < columns:
        ring = np.concatenate([values[..., -2:], values, values[..., :3]], axis=-1)
        # These are the weights of the polynomial through the six nearest samples.
        between = (ring[..., 2:-3] + ring[..., 3:-2]) * (150 / 256)
        between -= (ring[..., 1:-4] + ring[..., 4:-1]) * (25 / 256)
        between += (ring[..., :-5] + ring[..., 5:]) * (3 / 256)
        doubled = np.empty((*values.shape[:-1], 2 * values.shape[-1]), values.dtype)
        doubled[..., ::2], doubled[..., 1::2] = values, between
        values = doubled
    return values


class Rows:
    """This says that some points, (3, n), are whole rows of a picture. They may have been bent smoothly."""

    def __init__(self, columns: int, spacing: float) -> None:
        self.columns, self._spacing = columns, spacing  # the widest angle from one point to the next

    def stride(self, frequency: float) -> int:
        """Return the step from one point to the next that detail of this frequency needs."""
        return stride_for(
            self.columns, min(1 / (_SAMPLES_IN_CELL * frequency * self._spacing), _LONGEST_STRIDE)
        )

    def thinned(self, function: Callable[[Floats], Floats], points: Floats, frequency: float) -> Floats:
        """Return the function's rows at as few of the points as detail of this frequency needs."""
        stride = self.stride(frequency)
        return function(np.ascontiguousarray(points[:, ::stride])).reshape(-1, self.columns // stride)


def smooth(
    function: Callable[[Floats], Floats], points: Floats, frequency: float, rows: Rows | None
) -> Floats:
    """Return the function's values. It has no finer detail than noise of this frequency."""
    return (
        refined(rows.thinned(function, points, frequency), rows.columns).ravel() if rows else function(points)
    )
