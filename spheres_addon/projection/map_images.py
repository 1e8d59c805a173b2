"""Images restated for viewers that know only UVs and tangent-space normal maps. Rows run from the bottom."""

import numpy as np

from ..mesh.arrays import Array, Floats, dot, normalised
from .frame import MapFrame


def grey(pixels: Floats) -> Floats:
    """As a shader turns a colour into a number."""
    return dot(pixels, np.array([0.2126, 0.7152, 0.0722], np.float32))


def srgb(linear: Floats) -> Floats:
    linear = np.clip(linear, 0, 1)
    return np.where(linear < 0.0031308, 12.92 * linear, 1.055 * linear ** (1 / 2.4) - 0.055)


def pixel_middles(count: int) -> Floats:
    return (np.arange(count) + 0.5) / count


def bilinear(pixels: Floats, x: Array, y: Array) -> Floats:
    """At places in pixels, from the first pixel's centre."""
    left, low = x.astype(int), y.astype(int)
    right, high = np.minimum(left + 1, pixels.shape[1] - 1), np.minimum(low + 1, len(pixels) - 1)
    across, up = (x - left)[..., None], (y - low)[..., None]
    below, above = (pixels[row, left] * (1 - across) + pixels[row, right] * across for row in (low, high))
    return below * (1 - up) + above * up


def resized(pixels: Floats, height: int, width: int) -> Floats:
    if pixels.shape[:2] == (height, width):
        return pixels
    y, x = (
        np.clip(pixel_middles(new) * old - 0.5, 0, old - 1)
        for new, old in zip((height, width), pixels.shape, strict=False)
    )
    return bilinear(pixels, x[None, :], y[:, None])


def lat_lon_slopes(heights: Floats, frame: MapFrame) -> tuple[Floats, Floats]:
    """The rise for each radian to the east and to the north."""
    rows, columns = heights.shape
    latitudes = np.radians(frame.latitude((np.arange(-1, rows + 1) + 0.5) / rows))
    padded = np.pad(heights, ((0, 0), (1, 1)), "wrap" if frame.width == 1 else "edge")
    widths = 4 * np.pi * frame.width / columns * np.cos(latitudes[1:-1, None])
    east = (padded[:, 2:] - padded[:, :-2]) / widths.astype(np.float32)
    padded = np.pad(heights, ((1, 1), (0, 0)), "edge")
    return east, (padded[2:] - padded[:-2]) / (latitudes[2:] - latitudes[:-2]).astype(np.float32)[:, None]


def even_slopes(heights: Floats, image_area: float) -> tuple[Floats, Floats]:
    """For any other layout, as if every pixel covered an equal share of `image_area`, in steradians."""
    padded = np.pad(heights, 1, "edge") / (2 * float(np.sqrt(image_area / heights.size)))
    return padded[1:-1, 2:] - padded[1:-1, :-2], padded[2:, 1:-1] - padded[:-2, 1:-1]


def tilted_normals(normal_map: Floats | None, slopes: tuple[Array, Array], depth: float) -> Floats:
    """A tangent-space normal map with a bump's slopes added."""
    normals = np.stack([-depth * slopes[0], -depth * slopes[1], np.ones_like(slopes[0])], axis=-1)
    if normal_map is not None:
        normals += normal_map * 2 - np.array([1, 1, 2], np.float32)
    return normalised(normals) / 2 + 0.5
