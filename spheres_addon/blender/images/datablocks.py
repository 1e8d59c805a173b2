"""Image files and arrays become Blender's images, and each is loaded once."""

import json
import zlib
from dataclasses import astuple, replace
from pathlib import Path
from typing import Any, cast

import bpy
import numpy as np
from bpy.types import Image

from ...files.cache import file_version
from ...files.color_profiles import Gamut
from ...files.image_files import EXIF_ORIENTATIONS, Header, ImageData, upright
from ...files.image_reading import checked_header, read_image
from ...files.image_sets import UDIM, files_of, udim_grid
from ...files.png import as_png
from ...looks.look import GeneratedImage
from ...looks.map_names import SRGB_MAPS
from ...mesh.arrays import Array
from ...projection.frame import MapFrame
from ...projection.pixels import color_channels, decoded, has_alpha
from ..paths import portable_path, resolved
from ..transaction import NewBlocks
from ..versions import is_marked
from .reading import opened, pixels_of

_FILE_VERSION, GENERATED, _IDENTITY = "_spheres_file_stamp", "_spheres_generated", "_spheres_identity"
_HEADER = "_spheres_header"


def load(setting: str, path: str, new_blocks: NewBlocks) -> Image:
    """Return a file's image. Any map but a colour is data, which no colour transform may touch."""
    data, file = setting not in SRGB_MAPS, resolved(path)
    images: Any = bpy.data.images
    for image in images:
        same_use = image.colorspace_settings.is_data == data and not image.library
        if same_use and image.filepath and resolved(image.filepath) == file:
            if image.packed_file or image.is_dirty:
                return image
            _note_header(image, setting, file)
            if image.get(_FILE_VERSION) != (now := file_version(setting, file)):
                image.reload()
                image[_FILE_VERSION] = now
            if all(image.size) and not (image.alpha_mode == "STRAIGHT" and image.depth in (32, 128)):
                return image
    first, *others = files_of(setting, file)
    for each in first, *others:
        checked_header(setting, each)
    image = opened(setting, first, new_blocks, data=data)
    if UDIM in file.name:
        image.source, image.filepath = "TILED", str(file)
        image.reload()
    _note_header(image, setting, file)
    image[_FILE_VERSION], image[_IDENTITY] = file_version(setting, file), str(zlib.crc32(bytes(file)))
    if path.startswith("//") and bpy.data.filepath:
        image.filepath_raw = portable_path(path)
    return image


def _note_header(image: Image, setting: str, file: Path) -> None:
    header = checked_header(setting, files_of(setting, file)[0])
    if setting not in SRGB_MAPS:
        header = replace(header, gamut=None)
    elif header.profile and not header.gamut:
        header.profile.warn_of_loss(f"{setting} is shown as sRGB: a material")
    if header != header_of(image):
        image[_HEADER] = json.dumps(
            [header.orientation, header.crop and astuple(header.crop), header.is_cmyk, *(header.gamut or ())]
        )


def header_of(image: Image) -> Header:
    """Return what the image's file says and Blender ignores."""
    orientation, crop, is_cmyk, *gamut = json.loads(image.get(_HEADER, "[1, null, false]"))
    return Header(
        orientation,
        crop and MapFrame(*crop),
        is_cmyk,
        Gamut(gamut[0], tuple(map(tuple, gamut[1]))) if gamut else None,
    )


def tile_grid(image: Image) -> tuple[int, int]:
    return udim_grid(tile.number for tile in image.tiles) if image.source == "TILED" else (1, 1)


def size_of(image: Image) -> tuple[int, int]:
    """Return the width and height when it is upright, with all its tiles."""
    width, height = (side * count for side, count in zip(image.size, tile_grid(image), strict=True))
    return (height, width) if EXIF_ORIENTATIONS[header_of(image).orientation][0] else (width, height)


def recipe_facts(image: Image) -> list[Any]:
    """Return all about an image that a node tree depends on."""
    facts: list[Any] = list(size_of(image))
    if header := image.get(_HEADER):
        facts.append(header)
    if '"facts"' in image.get(GENERATED, ""):  # the look's own values may not tell which image this is
        facts.append(identity(image))
    return facts


def is_see_through(image: Image) -> bool:
    """Return whether it has an alpha that says anything."""
    return image.depth in (16, 32, 64, 128) and has_alpha(pixels_of(image))


def image_in_memory(path: str) -> Image | None:
    """Return the image that stands for a file, if it is packed, painted on, or a movie."""
    file, images = resolved(path), cast(Any, bpy.data.images)
    found = (each for each in images if each.packed_file or each.is_dirty or each.source == "MOVIE")
    return next((each for each in found if each.filepath and resolved(each.filepath) == file), None)


def image_data_of(setting: str, image: Image) -> ImageData:
    """Return the pixels of the image's file, unless Blender holds other pixels."""
    is_held = image.packed_file or image.is_dirty or image.source not in ("FILE", "TILED")
    if not is_held:
        return read_image(setting, resolved(image.filepath))
    return held_pixels(image)


def held_pixels(image: Image) -> ImageData:
    header = header_of(image)
    return ImageData(upright(pixels_of(image), header.orientation), header.crop)


def packed(name: str, pixels: Array, *, data: bool) -> Image:
    """Return a new image that the .blend file holds: of bytes, of data in 16 bits, or else of floats."""
    is_float, count = (
        not (pixels.dtype == np.uint8 or (data and pixels.dtype == np.uint16)),
        color_channels(pixels),
    )
    height, width = pixels.shape[:2] if is_float else (1, 1)
    image: Any = bpy.data.images.new(
        name, width, height, alpha=has_alpha(pixels), float_buffer=is_float, is_data=data
    )
    if not is_float:  # Blender reads the file when it is first shown.
        image.pack(data=(file := as_png(pixels)), data_len=len(file))
        image.source, image.colorspace_settings.is_data = "FILE", data
    image.use_half_precision = not data
    if has_alpha(pixels):
        image.alpha_mode = "CHANNEL_PACKED"
    if not is_float:
        return image
    values, rgba = decoded(pixels, is_srgb=not data), np.ones((height, width, 4), np.float32)
    for channel in range(3):
        rgba[..., channel] = values[..., channel % count]
    if has_alpha(pixels):
        rgba[..., 3] = values[..., -1]
    image.pixels.foreach_set(rgba.ravel())
    image.pack()
    return image


def generated(wanted: GeneratedImage, new_blocks: NewBlocks) -> Image:
    """Return the image with this recipe. A new one is packed, so that the file keeps it."""
    for image in bpy.data.images:
        if image.get(GENERATED) == wanted.recipe and not _is_edited(image):
            return image
    image = new_blocks.add(packed(wanted.name, wanted.draw(), data=wanted.is_data))
    image[GENERATED], image[_IDENTITY] = wanted.recipe, _content(image)
    return image


def pass_recipe(source: Image, equal: Image) -> None:
    """Give a generated image's recipe to another that has the same pixels."""
    if is_marked(source, GENERATED) and is_marked(equal, GENERATED):
        equal[GENERATED] = source[GENERATED]


def memory_version(image: Image) -> str:
    """Return a text that changes with the pixels that Blender holds in place of the file's."""
    return pixel_version(image) if image.is_dirty else _content(image)


def pixel_version(image: Image) -> str:
    return str(zlib.crc32(np.ascontiguousarray(pixels_of(image)).data))


def _content(image: Image) -> str:
    return str(image.packed_file and zlib.crc32(image.packed_file.data))


def _is_edited(image: Image) -> bool:
    return is_marked(image, GENERATED) and (image.is_dirty or image[_IDENTITY] != _content(image))


def identity(image: Image) -> str:
    """Return a text that outlasts a new name or a moved file, but not painting on a generated image."""
    return "painted" if _is_edited(image) else image.get(_IDENTITY, image.name)


def is_loaded_by_spheres(image: Image) -> bool:
    return is_marked(image, _FILE_VERSION)


def release(image: Image) -> None:
    """Remove an unused image, unless its pixels exist nowhere else."""
    if image.users:
        return
    if image.is_dirty or (image.packed_file and not is_marked(image, GENERATED)):
        image.use_fake_user = True
    else:
        bpy.data.images.remove(image)
