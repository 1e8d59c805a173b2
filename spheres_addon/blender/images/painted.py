"""A height map or a land mask can be an image that the .blend file holds, with paint that is not saved."""

from dataclasses import replace
from typing import Any

import bpy
from bpy.types import Image, Object

from ...files.image_files import ImageData
from ...files.image_sets import file_exists
from ...projection.pixels import linear_to_srgb
from ...settings.sphere import Sphere
from .. import linked_files
from ..linked_files import readable
from ..paths import resolved
from ..versions import is_marked
from . import datablocks

_LINKS, _PAINTED = "_spheres_images", "_spheres_painted"


def named_image(text: str) -> Image | None:
    """Return the image that a setting's text names. A file of that name comes first."""
    image: Image | None = bpy.data.images.get(text)
    return None if image is None or file_exists(readable(text)) else image


def _image_texts(sphere: Sphere) -> dict[str, str]:
    return {name: text for name, text in sphere.paths().items() if sphere.setting_at(name).takes_image}


def named_images(sphere: Sphere) -> dict[str, Image]:
    """Return the images that the sphere's settings name, by their addresses."""
    return {name: image for name, text in _image_texts(sphere).items() if (image := named_image(text))}


def file_paths(sphere: Sphere) -> dict[str, str]:
    """Return the sphere's paths without the names of images."""
    images = named_images(sphere)
    return {name: path for name, path in sphere.paths().items() if name not in images}


def held_image(text: str) -> Image | None:
    """Return the image that a setting's text names, or its file's image if that was painted on."""
    if image := named_image(text):
        return image
    image = datablocks.image_in_memory(text)
    return image if image and (image.is_dirty or is_marked(image, _PAINTED)) else None


def held_version(text: str) -> str:
    image = held_image(text)
    return datablocks.pixel_version(image) if image else ""


def values_of(image: Any) -> ImageData:
    """Return the pixels as its file would hold them. Blender decodes a 16-bit sRGB file to linear values."""
    data = datablocks.held_pixels(image)
    if not (image.is_float and image.colorspace_settings.name == "sRGB" and image.source == "FILE"):
        return data
    pixels = data.pixels.copy()
    pixels[..., :3] = linear_to_srgb(pixels[..., :3])
    return replace(data, pixels=pixels)


def link(root: Object, built: Sphere, accepted: Sphere) -> None:
    """Point from the root to its images and files, so that they go along with it to another .blend file."""
    waiting = {
        f"waiting {name}": image for name, image in named_images(accepted).items() if accepted != built
    }
    if images := named_images(built) | waiting:
        root[_LINKS] = images
    elif is_marked(root, _LINKS):
        del root[_LINKS]
    files = {
        path: each.files(name, resolved(path))
        for each in (built, accepted)
        for name, path in file_paths(each).items()
    }
    for image in filter(datablocks.is_loaded_by_spheres, linked_files.link(root, files)):
        datablocks.release(image)


def renamed_images(root: Object, built: Sphere) -> dict[str, str]:
    """Return the new name of each of its images that the user or an Append has renamed, by the old one."""
    old = _image_texts(built)
    links = ((old.get(name), image) for name, image in root.get(_LINKS, {}).items())
    return {name: image.name for name, image in links if name and image and image.name != name}


def keep(sphere: Sphere) -> None:
    """Make the .blend file hold any paint on the sphere's images that is saved nowhere else."""
    for text in _image_texts(sphere).values():
        image: Any = held_image(text)
        if image and image.is_dirty and not image.library:
            image.pack()
            image[_PAINTED] = True
