"""This module rasterises a mesh's UVs, to find each texel's point on the mesh."""

from functools import reduce

import numpy as np

from ..errors import SphereError
from ..mesh.arrays import Floats, Ints, blocks, runs
from ..parallel import BLOCK

_MARGIN = 8  # in texels: so far the nearest face is extrapolated, and beyond that any face


def owners_of(uvs: Floats, width: int, height: int, *, wraps: bool = True) -> Ints:
    """Return the last of these triangles that covers each texel, or −1."""
    owners = np.full((height, width), -1, np.int32)
    for block in blocks(len(uvs)):
        _rasterise(owners, uvs[block].astype(float) * (width, height) - 0.5, block.start, wraps)
    return owners


def _rasterise(grid: Ints, pixels: Floats, first: int, wraps: bool) -> None:
    """Record which triangle owns each texel. Each row of texels crosses a triangle in one run."""
    (height, width), x, y = grid.shape, pixels[..., 0], pixels[..., 1]
    low = np.maximum(np.ceil(y.min(axis=1)), 0).astype(int)
    high = np.minimum(np.floor(y.max(axis=1)), height - 1).astype(int)
    owners, rows = runs(low, high + 1 - low)
    x, y = x[owners], y[owners]
    with np.errstate(divide="ignore", invalid="ignore"):
        along = (rows[:, None] - y) / (np.roll(y, -1, axis=1) - y)
        crossings = np.where((along >= 0) & (along <= 1), x + along * (np.roll(x, -1, axis=1) - x), np.nan)
    left, right = np.ceil(np.fmin.reduce(crossings, axis=1)), np.floor(np.fmax.reduce(crossings, axis=1))
    if not wraps:
        left, right = np.maximum(left, 0), np.minimum(right, width - 1)
    counts, left = np.nan_to_num(right + 1 - left).astype(int), np.nan_to_num(left).astype(int)
    batch_size = max(32 * BLOCK // max(counts.max(initial=0), 1), 1)
    for batch in (slice(start, start + batch_size) for start in range(0, len(rows), batch_size)):
        run, columns = runs(left[batch], counts[batch])
        columns[columns >= width] -= width
        grid.ravel()[(rows[batch] * width)[run] + columns] = (owners[batch] + first)[run]


class Canvas:
    """A canvas interpolates numbers that are given at the corners of triangles. Rows run from the bottom."""

    def __init__(self, uvs: Floats, values: Floats, width: int, height: int, *, wraps: bool) -> None:
        """Rasterise `uvs`, (triangles, 3, 2), with `values`, (triangles, 3, n).

        Mirrored faces are left out.
        """
        self.width, self.height, self._wraps = width, height, wraps
        pixels = uvs.astype(float) * (width, height) - 0.5
        one, other = pixels[:, 1] - pixels[:, 0], pixels[:, 2] - pixels[:, 0]
        areas = one[:, :1] * other[:, 1:] - one[:, 1:] * other[:, :1]
        kept = areas[:, 0] > 1e-7
        if not kept.any():
            raise SphereError("the UVs have no area to paint on")
        pixels, values, one, other, areas = (each[kept] for each in (pixels, values, one, other, areas))
        first, second = values[:, 1] - values[:, 0], values[:, 2] - values[:, 0]
        per_x = (first * other[:, 1:] - second * one[:, 1:]) / areas
        per_y = (second * one[:, :1] - first * other[:, :1]) / areas
        planes = [pixels.mean(axis=1), values.mean(axis=1), per_x, per_y]
        self._planes = np.ascontiguousarray(np.hstack(planes).T, np.float32)
        self._owners = owners_of(uvs[kept], width, height, wraps=wraps)
        self._fill_margins()

    def _fill_margins(self) -> None:
        owners = self._owners.ravel()
        empty = np.flatnonzero(owners < 0)
        for _ in range(_MARGIN):
            beside = (owners.take(empty + step, mode="clip") for step in (1, -1, self.width, -self.width))
            owners[empty] = found = reduce(np.maximum, beside)
            empty = empty[found < 0]
        starts_gap = np.diff(empty, prepend=-2) > 1
        before = np.maximum.accumulate(np.where(starts_gap, empty - 1, -1))
        owners[empty] = np.maximum(owners[np.maximum(before, 0)], 0)

    def values(self, rows: slice) -> Floats:
        """Return the values of these rows, as (n, texels). Outside its face, a value is extrapolated."""
        owners = self._owners[rows].ravel()
        starts = np.flatnonzero(np.diff(owners, prepend=-1))
        planes = np.repeat(self._planes[:, owners[starts]], np.diff(starts, append=len(owners)), axis=1)
        count = len(owners) // self.width
        x = np.tile(np.arange(self.width, dtype=np.float32), count) - planes[0]
        y = np.repeat(np.arange(rows.start, rows.start + count, dtype=np.float32), self.width) - planes[1]
        if self._wraps:
            x -= self.width * np.rint(x / self.width)
        middle, per_x, per_y = np.split(planes[2:], 3)
        return middle + per_x * x + per_y * y
