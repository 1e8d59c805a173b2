"""A height map or a land mask can be an image that the .blend file holds, with paint that is not saved."""

from dataclasses import replace
from typing import Any

import bpy
from bpy.types import Image, Object

from ...files.image_files import ImageData
from ...files.image_sets import file_exists
from ...projection.pixels import linear_to_srgb
from ...settings.sphere import Sphere
from ..paths import resolved
from ..versions import is_marked
from . import datablocks

_LINKS, _PAINTED = "_spheres_images", "_spheres_painted"


def named_image(sphere: Sphere, name: str) -> Image | None:
    """Return the image that a setting names. A file of that name comes first."""
    text = getattr(sphere, name)
    image = bpy.data.images.get(text) if sphere.settings()[name].takes_image else None
    return None if image is None or file_exists(resolved(text)) else image


def file_paths(sphere: Sphere) -> dict[str, str]:
    """Return the sphere's paths without the names of images."""
    return {name: path for name, path in sphere.paths().items() if named_image(sphere, name) is None}


def held_image(sphere: Sphere, name: str) -> Image | None:
    """Return the image that a setting names, or its file's image if that was painted on."""
    if not sphere.settings()[name].takes_image:
        return None
    if image := named_image(sphere, name):
        return image
    image = datablocks.image_in_memory(getattr(sphere, name))
    return image if image and (image.is_dirty or is_marked(image, _PAINTED)) else None


def values_of(image: Any) -> ImageData:
    """Return the pixels as its file would hold them. Blender decodes a 16-bit sRGB file to linear values."""
    data = datablocks.held_pixels(image)
    if not (image.is_float and image.colorspace_settings.name == "sRGB" and image.source == "FILE"):
        return data
    pixels = data.pixels.copy()
    pixels[..., :3] = linear_to_srgb(pixels[..., :3])
    return replace(data, pixels=pixels)


def link(root: Object, sphere: Sphere) -> None:
    """Point from the root to the images that it names, so that they go along with it to another file."""
    images = {name: image for name in sphere.paths() if (image := named_image(sphere, name))}
    if images:
        root[_LINKS] = images
    elif is_marked(root, _LINKS):
        del root[_LINKS]


def present_names(root: Object) -> dict[str, str]:
    """Return the names that its images have now, by setting. The user or an Append may have changed them."""
    return {name: image.name for name, image in root.get(_LINKS, {}).items() if image}


def keep(sphere: Sphere) -> None:
    """Make the .blend file hold the sphere's images, with any paint that is saved nowhere else."""
    for name in sphere.paths():
        image: Any = held_image(sphere, name)
        if image and not image.library:
            image.use_fake_user = True
            if image.is_dirty:
                image.pack()
                image[_PAINTED] = True
