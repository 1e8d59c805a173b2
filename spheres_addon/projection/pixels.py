"""This module converts stored pixels to linear values and back, and resamples them. Channels come last."""

from functools import cache
from itertools import product
from math import ceil
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from ..mesh.arrays import Array, Floats, Ints, dot
from ..parallel import BLOCK

# With this much weight left, pixels that are all clear keep their colours, which an opaque viewer shows.
_LEAST_WEIGHT = 1e-5
_ROOT_STEPS = 1 << 15


def srgb_to_linear(encoded: Floats) -> Floats:
    return np.where(encoded <= 0.04045, encoded / 12.92, ((np.maximum(encoded, 0) + 0.055) / 1.055) ** 2.4)


def linear_to_srgb(linear: Floats) -> Floats:
    linear = np.clip(linear, 0, 1)
    return np.where(linear < 0.0031308, 12.92 * linear, 1.055 * linear ** (1 / 2.4) - 0.055)


def grey(pixels: Floats) -> Floats:
    """Return the luminance, as a shader turns a colour into a number."""
    if pixels.shape[-1] < 3:
        return pixels[..., 0]
    return dot(pixels, np.array([0.2126, 0.7152, 0.0722], np.float32))


def color_channels(pixels: Array) -> int:
    """Return the number of colour channels. Any channel after them is alpha."""
    return 3 if pixels.shape[-1] >= 3 else 1


def has_alpha(pixels: Array) -> bool:
    return pixels.shape[-1] in (2, 4)


def has_straight_alpha(colors: Array) -> bool:
    """Return whether it has an alpha that its colours are not multiplied by. Floats are, as in an EXR."""
    return has_alpha(colors) and colors.dtype.kind != "f"


def premultiplied(values: Floats) -> Floats:
    """Return the colours weighted by alpha, so that a clear pixel adds nothing to a blend."""
    result = values * (values[..., -1:] + _LEAST_WEIGHT)
    result[..., -1] = values[..., -1]
    return result


def unpremultiplied(values: Floats) -> Floats:
    result = values / (values[..., -1:] + _LEAST_WEIGHT)
    result[..., -1] = values[..., -1]
    return result


@cache
def _srgb_to_linear_table(count: int) -> Floats:
    return srgb_to_linear(np.linspace(0, 1, count)).astype(np.float32)


@cache
def _srgb_bytes_table() -> Array:
    """Return the codes for even steps of a linear value's root, which are far finer than the codes."""
    return np.rint(255 * linear_to_srgb(np.linspace(0, 1, _ROOT_STEPS + 1) ** 2)).astype(np.uint8)


def decoded(pixels: Array, *, is_srgb: bool = False) -> Floats:
    """Return integers as fractions of their type's maximum, and floats as they are.

    With `is_srgb`, the colour channels of 8-bit and 16-bit pixels are also converted to linear.
    """
    if pixels.dtype.kind == "f":
        return pixels.astype(np.result_type(pixels, np.float32), copy=False)
    scale = np.result_type(pixels, np.float32).type(1 / np.iinfo(pixels.dtype).max)
    if not (is_srgb and pixels.dtype in (np.uint8, np.uint16)):
        return pixels * scale
    linear = _srgb_to_linear_table(256**pixels.itemsize).take(pixels)
    count = color_channels(pixels)
    linear[..., count:] = pixels[..., count:] * scale
    return linear


def encoded(values: Floats, dtype: DTypeLike, *, is_srgb: bool = False) -> Array:
    if np.dtype(dtype).kind == "f":
        return values.astype(dtype, copy=False)
    if is_srgb and np.dtype(dtype) == np.uint8 and values.dtype == np.float32 and not has_alpha(values):
        steps = np.sqrt(np.fmin(np.fmax(values, 0), 1)) * _ROOT_STEPS + 0.5
        return _srgb_bytes_table().take(steps.astype(np.intp).T).T
    if is_srgb:
        linear = values
        values = linear_to_srgb(linear)
        count = color_channels(linear)
        values[..., count:] = linear[..., count:]
    limits = np.iinfo(np.dtype(dtype).name)
    most = min(float(limits.max), np.nextafter(2.0**63, 0).item())
    codes = np.clip(np.rint(values * most), float(limits.min), most)
    return np.where(np.isnan(codes), 0, codes).astype(dtype)


def pixel_middles(count: int) -> Floats:
    return (np.arange(count) + 0.5) / count


def box_taps(old: int, new: int) -> tuple[Ints, Floats]:
    """Return each new pixel's old pixels and their weights, under a box as wide as the larger of the two."""
    width = max(old / new, 1)
    starts = pixel_middles(new)[:, None] * old - width / 2
    tap_count = ceil(width) + 1 if old % new else ceil(width)
    taken = np.floor(starts + 1e-9) + np.arange(tap_count)
    weights = np.clip(np.minimum(taken + 1, starts + width) - np.maximum(taken, starts), 0, 1) / width
    return np.clip(taken, 0, old - 1).astype(int), weights.astype(np.float32)


def resized(
    pixels: Array, height: int, width: int, *, is_srgb: bool = False, weigh_by_alpha: bool = False
) -> Floats:
    """Return the pixels decoded and resized. Shrinking averages over areas, and enlarging is bilinear."""
    if pixels.shape[:2] == (height, width):
        return decoded(pixels, is_srgb=is_srgb)

    def linear_rows(taken: Ints) -> Floats:
        values = decoded(pixels[taken], is_srgb=is_srgb)
        return premultiplied(values) if weigh_by_alpha else values

    rows, row_weights = box_taps(len(pixels), height)
    columns, weights = box_taps(pixels.shape[1], width)
    result = np.zeros((height, width, pixels.shape[2]), decoded(pixels[:0]).dtype)
    band_height = max(8 * BLOCK // max(pixels.shape[1], width), 1)
    for band in (slice(start, start + band_height) for start in range(0, height, band_height)):
        wide: Any = sum(
            linear_rows(taken) * weight[:, None, None]
            for taken, weight in zip(rows[band].T, row_weights[band].T, strict=True)
        )
        for taken, weight in zip(columns.T, weights.T, strict=True):
            result[band] += wide.take(taken, axis=1) * weight[:, None]
        if weigh_by_alpha:
            result[band] = unpremultiplied(result[band])
    return result


def with_alpha(pixels: Array) -> Array:
    return np.dstack([pixels, np.broadcast_to(encoded(np.ones(1), pixels.dtype), pixels.shape[:2])])


def sample_bilinear(grid: Floats, x: Floats, y: Floats, wraps: bool) -> Floats:
    """Interpolate bilinearly among the cells that have data.

    Cells are 1 wide. The result is NaN in a cell that has no data, and outside the grid.
    """
    rows, columns = grid.shape
    is_inside = (x >= 0) & (x <= columns + 1e-4) & (y >= -1e-4) & (y <= rows + 1e-4)
    left, low = np.floor(x - 0.5), np.floor(y - 0.5)
    total, weights = np.zeros(len(x)), np.zeros(len(x))
    for column, row in product((left, left + 1), (low, low + 1)):
        across, up = 1 - np.abs(x - 0.5 - column), 1 - np.abs(y - 0.5 - row)
        index = column % columns if wraps else np.clip(column, 0, columns - 1)
        values = grid[np.clip(row, 0, rows - 1).astype(int), index.astype(int)]
        has_data = ~np.isnan(values)
        is_inside &= has_data | (across < 0.5) | (up < 0.5)
        total += np.where(has_data, values, 0) * across * up
        weights += has_data * across * up
    return np.where(is_inside, total / np.maximum(weights, 1e-9), np.nan)
