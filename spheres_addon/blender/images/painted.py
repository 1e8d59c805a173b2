"""A height map or a land mask can be an image that the .blend file holds, with paint that is not saved."""

from dataclasses import replace
from typing import Any

import bpy
from bpy.types import Image

from ...files.image_files import ImageData
from ...files.image_sets import file_exists
from ...projection.pixels import linear_to_srgb
from ...settings.sphere import Sphere
from ..paths import resolved
from . import datablocks


def named_image(sphere: Sphere, name: str) -> Image | None:
    """Return the image that a setting names. A file of that name comes first."""
    text = getattr(sphere, name)
    image = bpy.data.images.get(text) if sphere.settings()[name].takes_image else None
    return None if image is None or file_exists(resolved(text)) else image


def file_paths(sphere: Sphere) -> dict[str, str]:
    """Return the sphere's paths without the names of images."""
    return {name: path for name, path in sphere.paths().items() if named_image(sphere, name) is None}


def held_image(sphere: Sphere, name: str) -> Image | None:
    """Return the image that a setting names, or its file's image while that has unsaved paint."""
    if not sphere.settings()[name].takes_image:
        return None
    if image := named_image(sphere, name):
        return image
    image = datablocks.image_in_memory(getattr(sphere, name))
    return image if image and image.is_dirty else None


def values_of(image: Any) -> ImageData:
    """Return the pixels as its file would hold them. Blender decodes a 16-bit sRGB file to linear values."""
    data = datablocks.held_pixels(image)
    if not (image.is_float and image.colorspace_settings.name == "sRGB" and image.source == "FILE"):
        return data
    pixels = data.pixels.copy()
    pixels[..., :3] = linear_to_srgb(pixels[..., :3])
    return replace(data, pixels=pixels)


def keep(sphere: Sphere) -> None:
    """Make the .blend file hold the images that the sphere names, with any paint that has no file."""
    for name in sphere.paths():
        image: Any = named_image(sphere, name)
        if image and not image.library:
            image.use_fake_user = True
            if image.is_dirty and (image.packed_file or image.source == "GENERATED"):
                image.pack()
