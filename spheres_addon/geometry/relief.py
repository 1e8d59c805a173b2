"""Heights on a lat/lon image, whose rows run from south to north, as radii and normals."""

from dataclasses import dataclass

import numpy as np

from .arrays import Array, blocks, empty_points, lengths, normalised

Steps = tuple[float, float]  # radians from one vertex to the next: along the equator, and along a meridian

_MUCH_FINER = 4  # pixels from one vertex to the next
_ROWS_AT_ONCE = 64


def averaged(heights: Array, steps: Steps) -> Array:
    """Without the detail that a mesh with these steps could only alias.

    The filter halves the shortest wave that the mesh can hold, and hardly touches one twice as long.
    """
    rows, columns = heights.shape
    if max(steps[0] * columns / 2, steps[1] * rows) < _MUCH_FINER * np.pi:
        return heights
    east_limit, north_limit = np.pi / steps[0], np.pi / steps[1]  # waves round a great circle
    orders = np.arange(min(columns // 2 + 1, int(2.5 * east_limit) + 3))
    bands = [slice(start, start + _ROWS_AT_ONCE) for start in range(0, rows, _ROWS_AT_ONCE)]
    waves = np.concatenate([np.fft.rfft(heights[band].astype(float))[:, : len(orders)] for band in bands])

    # A meridian goes on over the pole, half a turn further round.
    circles = np.fft.fft(np.concatenate([waves, waves[::-1] * (-1.0) ** orders]), axis=0)
    circles *= _kept(np.fft.fftfreq(2 * rows, 0.5 / rows) / north_limit)[:, None]
    waves = np.fft.ifft(circles, axis=0)[:rows]
    # Parallels shorten towards a pole, but its slope and curvature, the orders up to 2, are no fine detail.
    lengths_of_rows = np.sin((np.arange(rows) + 0.5) * np.pi / rows)[:, None]
    waves *= _kept(orders / np.maximum(east_limit * lengths_of_rows, min(east_limit, 12)))

    result, low, high = np.empty_like(heights), heights.min(), heights.max()
    for band in bands:
        result[band] = np.clip(np.fft.irfft(waves[band], columns), low, high)
    return result


def _kept(frequency: Array) -> Array:
    return 0.5 ** np.minimum(frequency**4, 100)


def padded(heights: Array) -> Array:
    """With a row for each pole, the mean of its neighbour, and with the first column again at the end."""
    result = np.empty((len(heights) + 2, heights.shape[1] + 1), heights.dtype)
    result[1:-1, :-1], result[1:-1, -1] = heights, heights[:, 0]
    result[0], result[-1] = heights[0].mean(dtype=float), heights[-1].mean(dtype=float)
    return result


@dataclass(frozen=True, eq=False)
class Relief:
    """The radius is 1 + `gain` × (height − `zero`). A result depends on nothing but the direction."""

    heights: Array  # as `padded` gives them
    centre: float  # the longitude at the middle of the image, in degrees
    zero: float
    gain: float
    mesh_step: float

    def radii(self, points: Array) -> Array:
        result = np.empty(len(points))
        for block in blocks(len(points)):
            x, y, z = np.ascontiguousarray(points[block].T)
            result[block] = self._at(np.arctan2(z, np.sqrt(x * x + y * y)), np.arctan2(y, x))
        return result

    def normals(self, points: Array) -> Array:
        """At points of the raised surface, from the heights half a step of the mesh to each side."""
        step = min(max(self.mesh_step / 2, np.pi / 2 / (len(self.heights) - 2)), 0.3)
        result = empty_points(len(points))
        for block in blocks(len(points)):
            radii = lengths(points[block])
            x, y, z = np.ascontiguousarray(points[block].T) / radii
            across, aside = np.sqrt(x * x + y * y), np.tan(step)
            latitude, longitude = np.arctan2(z, across), np.arctan2(y, x)
            beside, turn = np.arctan2(z, np.sqrt(across**2 + aside**2)), np.arctan2(aside, across)
            run = 2 * step * radii
            east = (self._at(beside, longitude + turn) - self._at(beside, longitude - turn)) / run
            north = (self._over(latitude + step, longitude) - self._over(latitude - step, longitude)) / run
            on_axis = across == 0
            cos, sin = (x + np.copysign(on_axis, x)) / (across + on_axis), y / (across + on_axis)
            tilted = x + east * sin + north * z * cos, y - east * cos + north * z * sin, z - north * across
            result[block] = normalised(np.stack(tilted).T)
        return result

    def _over(self, latitude: Array, longitude: Array) -> Array:
        """Where the latitude may have passed a pole."""
        if (beyond := np.abs(latitude) > np.pi / 2).any():
            latitude = np.where(beyond, np.copysign(np.pi, latitude) - latitude, latitude)
            longitude = longitude + np.pi * beyond
        return self._at(latitude, longitude)

    def _at(self, latitude: Array, longitude: Array) -> Array:
        rows, columns = len(self.heights) - 2, self.heights.shape[1] - 1
        x = longitude * (columns / (2 * np.pi)) + (
            (0.5 - self.centre / 360) % 1 * columns + 2 * columns - 0.5
        )
        y = latitude * (rows / np.pi) + (rows + 1) / 2
        y += np.minimum(y - 1, 0) + np.maximum(y - rows, 0)  # a pole is only half a pixel from its row
        left, low = x.astype(np.int64), np.minimum(y.astype(np.int64), rows)
        x -= left
        y -= low
        first, flat = low * (columns + 1) + left % columns, self.heights.ravel()
        a, b, c, d = (flat[offset:].take(first).astype(float) for offset in (0, 1, columns + 1, columns + 2))
        below = a + (b - a) * x
        return (below + (c + (d - c) * x - below) * y - self.zero) * self.gain + 1
