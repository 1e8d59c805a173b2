"""Images restated for viewers that know only UVs and tangent-space normal maps. Rows run from the bottom."""

import numpy as np

from ..geometry.arrays import Array, dot, normalised
from ..geometry.coordinates import directions
from ..geometry.cube_sphere import CUBE_FACES
from .charts import CELLS, columns_and_rows, cube_map_layout
from .frame import MapFrame


def grey(pixels: Array) -> Array:
    """As a shader turns a colour into a number."""
    return dot(pixels, np.array([0.2126, 0.7152, 0.0722], np.float32))


def srgb(linear: Array) -> Array:
    linear = np.clip(linear, 0, 1)
    return np.where(linear < 0.0031308, 12.92 * linear, 1.055 * linear ** (1 / 2.4) - 0.055)


def _centres(count: int) -> Array:
    return (np.arange(count) + 0.5) / count


def _bilinear(pixels: Array, x: Array, y: Array) -> Array:
    """At places in pixels, from the first pixel's centre."""
    left, low = x.astype(int), y.astype(int)
    right, high = np.minimum(left + 1, pixels.shape[1] - 1), np.minimum(low + 1, len(pixels) - 1)
    across, up = (x - left)[..., None], (y - low)[..., None]
    below, above = (pixels[row, left] * (1 - across) + pixels[row, right] * across for row in (low, high))
    return below * (1 - up) + above * up


def resized(pixels: Array, height: int, width: int) -> Array:
    if pixels.shape[:2] == (height, width):
        return pixels
    y, x = (
        np.clip(_centres(new) * old - 0.5, 0, old - 1)
        for new, old in zip((height, width), pixels.shape, strict=False)
    )
    return _bilinear(pixels, x[None, :], y[:, None])


def cube_to_lat_lon(pixels: Array, frame: MapFrame, *, normals: int = 0) -> Array:
    """A strip or a cross. Object-space `normals` go to tangent space: 1 seen from outside, −1 from inside."""
    cells = CELLS[cube_map_layout(pixels.shape[1], len(pixels))]
    size = len(pixels) // columns_and_rows(cells)[1]
    result = np.empty((2 * size, 4 * size, 3), np.float32)
    longitudes = frame.longitude(_centres(4 * size))
    east = directions(np.zeros(1), longitudes + 90)
    for row, latitude in enumerate(frame.latitude(_centres(2 * size))):
        up = directions(latitude, longitudes)
        face = (up @ CUBE_FACES[:, 2].T).argmax(axis=1)
        local = dot(CUBE_FACES[face], up[:, None])
        within = np.clip((local[:, :2] / local[:, 2:] + 1) * size / 2 - 0.5, 0, size - 1)
        colours = _bilinear(pixels, *(cells[face] * size + within).T)
        if normals:
            axes = np.stack([east * normals, np.cross(up, east) * normals, up], axis=1)
            colours = dot(axes, colours[:, None] - 0.5) + 0.5
        result[row] = colours
    return result


def lat_lon_slopes(heights: Array, frame: MapFrame) -> tuple[Array, Array]:
    """The rise for each radian to the east and to the north."""
    rows, columns = heights.shape
    latitudes = np.radians(frame.latitude((np.arange(-1, rows + 1) + 0.5) / rows))
    padded = np.pad(heights, ((0, 0), (1, 1)), "wrap" if frame.width == 1 else "edge")
    widths = 4 * np.pi * frame.width / columns * np.cos(latitudes[1:-1, None])
    east = (padded[:, 2:] - padded[:, :-2]) / widths.astype(np.float32)
    padded = np.pad(heights, ((1, 1), (0, 0)), "edge")
    return east, (padded[2:] - padded[:-2]) / (latitudes[2:] - latitudes[:-2]).astype(np.float32)[:, None]


def even_slopes(heights: Array, image_area: float) -> tuple[Array, Array]:
    """For any other layout, as if every pixel covered an equal share of `image_area`, in steradians."""
    padded = np.pad(heights, 1, "edge") / (2 * float(np.sqrt(image_area / heights.size)))
    return padded[1:-1, 2:] - padded[1:-1, :-2], padded[2:, 1:-1] - padded[:-2, 1:-1]


def tilted_normals(normal_map: Array | None, slopes: tuple[Array, Array], depth: float) -> Array:
    """A tangent-space normal map with a bump's slopes added."""
    normals = np.stack([-depth * slopes[0], -depth * slopes[1], np.ones_like(slopes[0])], axis=-1)
    if normal_map is not None:
        normals += normal_map * 2 - np.array([1, 1, 2], np.float32)
    return normalised(normals) / 2 + 0.5
