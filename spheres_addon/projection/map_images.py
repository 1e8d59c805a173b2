"""This module converts images for viewers that know only UVs and tangent-space normal maps.

Rows run from the bottom.
"""

import numpy as np

from ..mesh.arrays import Array, Floats, normalised
from .frame import MapFrame


def lat_lon_slopes(heights: Floats, frame: MapFrame) -> tuple[Floats, Floats]:
    """Return the rise for each radian to the east and to the north."""
    rows, columns = heights.shape
    latitudes = np.radians(frame.latitude((np.arange(-1, rows + 1) + 0.5) / rows))
    padded = np.pad(heights, ((0, 0), (1, 1)), "wrap" if frame.width == 1 else "edge")
    widths = 4 * np.pi * frame.width / columns * np.cos(latitudes[1:-1, None])
    east = (padded[:, 2:] - padded[:, :-2]) / widths.astype(np.float32)
    padded = np.pad(heights, ((1, 1), (0, 0)), "edge")
    return east, (padded[2:] - padded[:-2]) / (latitudes[2:] - latitudes[:-2]).astype(np.float32)[:, None]


def even_slopes(heights: Floats, image_area: float) -> tuple[Floats, Floats]:
    """Return the slopes in any other layout, as if the pixels divided `image_area` steradians equally."""
    padded = np.pad(heights, 1, "edge") / (2 * float(np.sqrt(image_area / heights.size)))
    return padded[1:-1, 2:] - padded[1:-1, :-2], padded[2:, 1:-1] - padded[:-2, 1:-1]


def tilted_normals(normal_map: Floats | None, slopes: tuple[Array, Array], depth: float) -> Floats:
    """Return a tangent-space normal map with a bump's slopes added."""
    normals = np.stack([-depth * slopes[0], -depth * slopes[1], np.ones_like(slopes[0])], axis=-1)
    if normal_map is not None:
        normals += normal_map * 2 - np.array([1, 1, 2], np.float32)
    return normalised(normals) / 2 + 0.5
