"""A lat/lon grid of heights is read as a field."""

from collections.abc import Mapping
from math import ceil

import numpy as np
from numpy.typing import ArrayLike

from ...errors import SphereError
from ...frozen import frozen
from ...mesh.arrays import Array, Floats, Ints
from ..field import HEIGHT, Bounds, Field, Sampler, Steps

_MUCH_FINER = 4  # pixels from one vertex to the next
_ROWS_AT_ONCE = 64
_ENOUGH_ROWS = 4096


def _averaged(heights: Floats, steps: Steps) -> Floats:
    """Return the heights without the detail that a mesh with these steps could only alias.

    The filter halves the shortest wave that the mesh can hold, and hardly touches one twice as long.
    What is left of a huge map fits a smaller one.
    """
    rows, columns = heights.shape
    if max(steps[0] * columns / 2, steps[1] * rows) < _MUCH_FINER * np.pi:
        return heights
    east_limit, north_limit = np.pi / steps[0], np.pi / steps[1]  # waves round a great circle
    orders = np.arange(min(columns // 2 + 1, int(2.5 * east_limit) + 3))
    waves = np.concatenate(
        [np.fft.rfft(heights[band].astype(float))[:, : len(orders)].copy() for band in _bands(rows)]
    )
    new_rows = max(_ENOUGH_ROWS, 64 * ceil(max(east_limit, north_limit)))
    new_rows, new_columns = (
        (new_rows, 2 * new_rows) if min(rows, columns / 2) > 1.5 * new_rows else (rows, columns)
    )
    # A meridian goes on over the pole, half a turn further round.
    circles = np.fft.fft(np.concatenate([waves, waves[::-1] * (-1.0) ** orders]), axis=0)
    frequencies = np.r_[:new_rows, -new_rows:0]
    weights = _kept(frequencies / north_limit) * _moved(frequencies, 2 * rows, 2 * new_rows)
    waves = np.fft.ifft(circles[frequencies] * weights[:, None], axis=0)[:new_rows]
    # Parallels shorten towards a pole, but its slope and curvature, the orders up to 2, are no fine detail.
    lengths_of_rows = np.sin((np.arange(new_rows) + 0.5) * np.pi / new_rows)[:, None]
    waves *= _kept(orders / np.maximum(east_limit * lengths_of_rows, min(east_limit, 12)))
    waves *= _moved(orders, columns, new_columns)
    result, low, high = np.empty((new_rows, new_columns), heights.dtype), heights.min(), heights.max()
    for band in _bands(new_rows):
        result[band] = np.clip(np.fft.irfft(waves[band], new_columns), low, high)
    return result


def _bands(rows: int) -> list[slice]:
    return [slice(start, start + _ROWS_AT_ONCE) for start in range(0, rows, _ROWS_AT_ONCE)]


def _moved(frequencies: Ints, old: int, new: int) -> Array:
    """Return the factors that take waves from the middles of `old` cells to those of `new` ones."""
    return new / old * np.exp(1j * np.pi * frequencies * (1 / new - 1 / old))


def _kept(frequency: Floats) -> Floats:
    return 0.5 ** np.minimum(frequency**4, 100)


def _padded(heights: Floats) -> Floats:
    """Return the grid with the first column again at the end, and each end row's mean as its pole."""
    result = np.empty((len(heights) + 2, heights.shape[1] + 1), heights.dtype)
    result[1:-1, :-1], result[1:-1, -1] = heights, heights[:, 0]
    result[0], result[-1] = heights[0].mean(dtype=float), heights[-1].mean(dtype=float)
    return result


class HeightGrid:
    """A height grid holds checked heights, in rows from south to north, and keeps the last filtered copy."""

    def __init__(self, heights: ArrayLike, name: str, alpha: Floats | None = None) -> None:
        """Check the heights, whose first row is the northernmost, as in an image.

        Where `alpha` is below 1, they fade to the height that stands in for a missing one.
        """
        values = np.asarray(heights)
        if np.ma.is_masked(heights) and values.dtype.kind in "fiu":
            values = np.where(np.ma.getmaskarray(np.asanyarray(heights)), np.float32("nan"), values)
        if values.ndim != 2 or not values.size or values.dtype.kind not in "fiu":
            raise SphereError(f"{name} must be rows and columns of numbers")
        self.values, self.name = values[::-1].astype(np.result_type(values, np.float32), copy=False), name
        self._alpha = None if alpha is None else alpha[::-1]
        self.missing = sum(np.count_nonzero(np.isnan(self.values[band])) for band in _bands(len(values)))
        seen = self.values if self._alpha is None else np.where(self._alpha > 0, self.values, np.nan)
        extremes = [float(each.reduce(seen, axis=None)) for each in (np.fmin, np.fmax)]
        if np.isinf(extremes).any():
            raise SphereError(f"{name} holds an infinite height")
        self.extremes = [] if np.isnan(extremes).any() else extremes
        self._filtered: dict[tuple, Floats] = {}

    @property
    def has_gaps(self) -> bool:
        return bool(self.missing) or self._alpha is not None

    def unfiltered(self, fill: float) -> Floats:
        values = np.nan_to_num(self.values, nan=fill) if self.missing else self.values
        return values if self._alpha is None else values * self._alpha + fill * (1 - self._alpha)

    def filtered(self, steps: Steps, fill: float) -> Floats:
        if (key := (steps, fill if self.has_gaps else None)) not in self._filtered:
            self._filtered = {key: _padded(_averaged(self.unfiltered(fill), steps))}
        return self._filtered[key]


@frozen()
class HeightMap(Field):
    """A height map reads a grid bilinearly, with each pixel as a cell."""

    grid: HeightGrid
    centre: float  # the longitude at the middle of the image, in degrees
    fill: float  # for NaN, and for clear pixels

    @property
    def bounds(self) -> Mapping[str, Bounds]:
        limits = Bounds(*self.grid.extremes or (self.fill, self.fill))
        return {HEIGHT: limits.including(self.fill) if self.grid.has_gaps else limits}

    @property
    def finest(self) -> float:
        return np.pi / len(self.grid.values)

    def sampler(self, steps: Steps) -> Sampler:
        padded = self.grid.filtered(steps, self.fill)
        return lambda directions: {HEIGHT: _bilinear(padded, self.centre, directions)}


def _bilinear(padded: Floats, centre: float, directions: Floats) -> Floats:
    rows, columns = len(padded) - 2, padded.shape[1] - 1
    east, north, up = np.ascontiguousarray(directions.T)
    first_column = (0.5 - centre / 360) % 1 * columns + 2 * columns - 0.5
    x = np.arctan2(north, east) * (columns / (2 * np.pi)) + first_column
    y = np.arctan2(up, np.sqrt(east * east + north * north)) * (rows / np.pi) + (rows + 1) / 2
    y += np.minimum(y - 1, 0) + np.maximum(y - rows, 0)  # a pole is only half a pixel from its row
    left, low = np.floor(x), np.minimum(np.floor(y), rows)
    x -= left
    y -= low
    left -= np.floor(left / columns) * columns
    first, flat = low.astype(np.intp) * (columns + 1) + left.astype(np.intp), padded.ravel()
    a, b, c, d = (
        flat[offset:].take(first).astype(x.dtype, copy=False) for offset in (0, 1, columns + 1, columns + 2)
    )
    below = a + (b - a) * x
    return below + (c + (d - c) * x - below) * y
