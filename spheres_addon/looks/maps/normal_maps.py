"""A normal map is checked, and normals are stored as its colours."""

import numpy as np
from numpy.typing import DTypeLike

from ...errors import SphereError
from ...fields.images import ImageField, lat_lon_image
from ...mesh.arrays import Array, Floats, normalised
from ...projection.image_layouts import projection_named
from ...projection.pixels import encoded, pixel_middles


def check_normal_map(pixels: Array, what: str) -> None:
    if pixels.shape[2] < 3:
        raise SphereError(f"{what} is grey, but a normal map has three colours: is it a bump map?")


def normal_colors(normals: Floats, dtype: DTypeLike = np.uint8) -> Array:
    """Return the normals as stored colours. Where there is no normal, the surface is flat."""
    return encoded(normalised(normals + np.array([0, 0, 1e-9], normals.dtype)) / 2 + 0.5, dtype)


def as_lat_lon_colors(normals: ImageField) -> Array:
    """Return the normals as a lat/lon image, with the sphere's own normal where the map has none."""
    rows = max(round(np.pi / normals.finest), 256)
    pixels = lat_lon_image(normals, rows)
    if not normals.projection.is_whole:
        own = projection_named("EQUIRECT").directions(
            0, pixel_middles(2 * rows), pixel_middles(rows)[:, None]
        )
        pixels = np.where(pixels.any(axis=2, keepdims=True), pixels, own.reshape(pixels.shape))
    return normal_colors(pixels)
