"""Blender loads an image's file for its materials, and gives back the pixels that it holds."""

from contextlib import suppress
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from bpy.types import Image

from ...errors import SphereError
from ...files.image_files import check_pixels
from ...files.image_reading import named
from ...mesh.arrays import Array, Floats
from ...projection.pixels import encoded, has_alpha
from ...quiet import silenced
from ..transaction import NewBlocks


def opened(setting: str, file: Path, new_blocks: NewBlocks, *, data: bool) -> Image:
    image, size = None, (0, 0)
    with silenced(), suppress(RuntimeError):
        image = new_blocks.add(bpy.data.images.load(str(file)))
        if data:
            image.colorspace_settings.is_data = True
        if data or image.alpha_mode == "STRAIGHT":  # which keeps the colours of clear pixels
            image.alpha_mode = "CHANNEL_PACKED"
        size = image.size[0], image.size[1]
    if image is None or not all(size):
        raise SphereError(f"{named(setting, file)} is not an image that Blender can read, or is cut short")
    check_pixels(named(setting, file), *size)
    if data and image.source == "MOVIE":
        raise SphereError(f"{named(setting, file)} is a movie: give a still image")
    return image


def pixels_of(image: Image) -> Array:
    """Return the pixels as Blender holds them: bytes or floats, in rows from the bottom."""
    width, height = image.size
    pixels = np.empty((height, width, image.channels), np.float32)
    source: Any = image.pixels
    source.foreach_get(pixels.ravel())
    pixels = pixels if image.depth in (16, 32, 64, 128) and not _is_opaque(pixels) else pixels[..., :3]
    return pixels if image.is_float else encoded(pixels, np.uint8)


def _is_opaque(pixels: Floats) -> bool:
    return not has_alpha(pixels) or bool(pixels[..., -1].min() == 1)
