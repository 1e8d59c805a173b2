"""Image files and arrays as Blender's images, each loaded once."""

import os
import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from bpy.types import Image

from ...errors import SphereError
from ...files.integrity import check_whole
from ...files.paths import check_readable, located
from ...mesh.arrays import Array, Floats
from ...pipeline import recipes
from ..quiet import silenced
from ..transaction import NewBlocks
from ..versions import is_marked

_STAMP, _GENERATED, _IDENTITY = "_spheres_file_stamp", "_spheres_generated", "_spheres_identity"


def portable_path(path: str) -> str:
    """A path from the .blend file may have been saved on Windows."""
    return path.replace("\\", "/") if path.startswith("//") else path


def resolved(path: str) -> Path:
    return Path(os.path.realpath(located(bpy.path.abspath(portable_path(path)), Path.cwd())))


def stamp(setting: str, path: str) -> str:
    """Changes when the file does."""
    check_readable(setting, file := resolved(path))
    status = file.stat()
    return f"{status.st_size} {status.st_mtime_ns}"


def load_new(setting: str, path: str, new_blocks: NewBlocks, *, data: bool) -> Image:
    check_readable(setting, file := resolved(path))
    image = None
    with suppress(RuntimeError):
        image = new_blocks.add(bpy.data.images.load(str(file)))
        if data:
            image.colorspace_settings.is_data = True
            image.alpha_mode = "CHANNEL_PACKED"
    if image is None or not all(image.size):
        raise SphereError(f"{setting} {path!r} is not an image that Blender can read")
    if data and image.source == "MOVIE":
        raise SphereError(f"{setting} {path!r} is a movie: give a still image")
    return image


def load(setting: str, path: str, new_blocks: NewBlocks) -> Image:
    """Any map but the texture is data, which no colour transform may touch."""
    data, file = setting != "texture", resolved(path)
    images: Any = bpy.data.images
    for image in images:
        same_use = image.colorspace_settings.is_data == data and not image.library
        if same_use and image.filepath and resolved(image.filepath) == file:
            if image.packed_file or image.is_dirty:
                return image
            if image.get(_STAMP) != (now := stamp(setting, path)):
                image.reload()
                image[_STAMP] = now
            if all(image.size):
                return image
    image = load_new(setting, path, new_blocks, data=data)
    image[_STAMP], image[_IDENTITY] = stamp(setting, path), str(zlib.crc32(bytes(file)))
    if path.startswith("//") and bpy.data.filepath:
        image.filepath_raw = portable_path(path)
    return image


def pixels_of(image: Image) -> Floats:
    """Stored values as (rows from the bottom, columns, channels)."""
    width, height = image.size
    pixels = np.empty((height, width, image.channels), np.float32)
    source: Any = image.pixels
    source.foreach_get(pixels.ravel())
    return pixels


def _from_pixels(name: str, colours: Floats, *, data: bool) -> Image:
    """An 8-bit image without alpha."""
    height, width = colours.shape[:2]
    image: Any = bpy.data.images.new(name, width, height, is_data=data)
    pixels = np.ones((height, width, 4), np.float32)
    pixels[..., :3] = colours
    image.pixels.foreach_set(pixels.ravel())
    return image


def save_pixels(path: Path, colours: Floats, *, data: bool, file_format: str = "PNG") -> None:
    image: Any = _from_pixels(path.stem, colours, data=data)
    try:
        image.file_format = file_format
        with silenced():
            image.save(filepath=str(path))
        check_whole(path)
    finally:
        bpy.data.images.remove(image)


def generated(name: str, recipe: str, draw: Callable[[], Array], new_blocks: NewBlocks) -> Image:
    """Packed, so that the file keeps it."""
    for image in bpy.data.images:
        if recipes.current(image.get(_GENERATED, "{}")) == recipe and not _is_painted(image):
            return image
    image = new_blocks.add(_from_pixels(name, draw(), data=False))
    image.pack()
    image[_GENERATED], image[_IDENTITY] = recipe, _content(image)
    return image


def _content(image: Image) -> str:
    return str(image.packed_file and zlib.crc32(image.packed_file.data))


def _is_painted(image: Image) -> bool:
    return is_marked(image, _GENERATED) and (image.is_dirty or image[_IDENTITY] != _content(image))


def identity(image: Image) -> str:
    """Outlasts a new name or a moved file, but not painting on one of our grids."""
    return "painted" if _is_painted(image) else image.get(_IDENTITY, image.name)


def release(image: Image) -> None:
    """Removes an unused image, unless its pixels exist nowhere else."""
    if image.users:
        return
    if image.is_dirty or (image.packed_file and not is_marked(image, _GENERATED)):
        image.use_fake_user = True
    else:
        bpy.data.images.remove(image)
