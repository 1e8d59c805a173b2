"""Image files are read as arrays. Where Blender has no OpenImageIO for Python, its own loader stands in."""

import re
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from bpy.types import Image

from ...errors import SphereError, warn
from ...files import image_files
from ...files.cache import cached_by_file
from ...files.image_files import Header, ImageData, Reduction, UnknownFormat, check_pixels, damaged
from ...files.image_sets import UDIM, files_of, udim_files, udim_grid
from ...files.paths import check_readable
from ...mesh.arrays import Array, Floats
from ...projection.pixels import encoded, has_alpha
from ..quiet import captured_output, silenced
from ..transaction import NewBlocks

_warned: set[str] = set()


@cache
def has_openimageio() -> bool:
    getattr(bpy.utils, "expose_bundled_modules", lambda: None)()
    return image_files.library() is not None


def warn_once(message: str) -> None:
    if message not in _warned:
        _warned.add(message)
        warn(message)


def checked_header(setting: str, file: Path) -> Header:
    if not has_openimageio():
        if file.suffix.lower() in (".jpg", ".jpeg", ".tif", ".tiff", ".webp"):
            warn_once(
                "this Blender has no OpenImageIO for Python: EXIF orientation, GPano tags and "
                "colour profiles are not read"
            )
        return Header()
    return _decoded_header(setting, file)


@cached_by_file(64)
def _decoded_header(setting: str, file: Path) -> Header:
    """Return the header after decoding the whole file, since Blender shows a damaged one as blank."""
    try:
        with silenced():
            image_files.read(_named(setting, file), file, lambda band: band[:, :0])
            return image_files.read_header(_named(setting, file), file)
    except UnknownFormat:
        return Header()


def _named(setting: str, file: Path) -> str:
    return f"{setting} {str(file)!r}"


def opened(setting: str, file: Path, new_blocks: NewBlocks, *, data: bool) -> Image:
    """Return the image from Blender's loader, which only prints what goes wrong. So refuse what it prints."""
    check_readable(setting, file)
    image, size = None, (0, 0)
    with captured_output() as lines, suppress(RuntimeError):
        image = new_blocks.add(bpy.data.images.load(str(file)))
        if data:
            image.colorspace_settings.is_data = True
        if data or image.alpha_mode == "STRAIGHT":  # which keeps the colours of clear pixels
            image.alpha_mode = "CHANNEL_PACKED"
        size = image.size[0], image.size[1]
    complaints = [line for line in lines if re.search(r"(?i)read error|premature end|not configured", line)]
    if complaints and image and image.source != "MOVIE":
        raise damaged(_named(setting, file), complaints[0])
    if image is None or not all(size):
        raise SphereError(f"{_named(setting, file)} is not an image that Blender can read, or is cut short")
    check_pixels(_named(setting, file), *size)
    if data and image.source == "MOVIE":
        raise SphereError(f"{_named(setting, file)} is a movie: give a still image")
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


def read_image(
    setting: str, file: Path, *, as_faces: bool = False, reduce: Reduction = lambda band: band
) -> ImageData:
    """Return one file or a set as one image. Six faces make a strip, and UDIM tiles make their grid."""
    files = files_of(setting, file, as_faces=as_faces)
    for each in files:
        check_readable(setting, each)
    first, *others = images = [_read_one(setting, each, reduce) for each in files]
    for each, other in zip(files[1:], others, strict=True):
        if (other.pixels.shape, other.pixels.dtype) != (first.pixels.shape, first.pixels.dtype):
            raise SphereError(
                f"{_named(setting, each)} differs from {files[0].name!r} in size, depth or channels"
            )
    if UDIM not in file.name and not others:
        return first
    if UDIM not in file.name:
        return ImageData(np.hstack([each.pixels for each in images]), profile=first.profile)
    tiles = {number: each.pixels for number, each in zip(udim_files(file), images, strict=True)}
    (columns, rows), blank = udim_grid(tiles), np.zeros_like(first.pixels)
    bands = ([tiles.get(1001 + 10 * y + x, blank) for x in range(columns)] for y in range(rows))
    return ImageData(np.vstack([np.hstack(band) for band in bands]), profile=first.profile)


def _read_one(setting: str, file: Path, reduce: Reduction) -> ImageData:
    if has_openimageio():
        with suppress(UnknownFormat), silenced():
            return image_files.read(_named(setting, file), file, reduce)
    checked_header(setting, file)
    new_blocks = NewBlocks()
    try:
        image = opened(setting, file, new_blocks, data=True)
        pixels = pixels_of(image)
        if image.is_float and image.file_format in ("PNG", "TIFF") and _is_16_bit(pixels):
            pixels = encoded(pixels, np.uint16)
        return ImageData(np.ascontiguousarray(reduce(pixels)))
    finally:
        bpy.data.batch_remove(new_blocks.blocks)


def _is_16_bit(pixels: Floats) -> bool:
    """Return whether the floats come from 16 bits. Blender holds such a file as floats, and does not tell."""
    codes = pixels[:: max(len(pixels) // 64, 1)] * 65535
    return bool(pixels.min() >= 0 and pixels.max() <= 1 and np.abs(codes - np.rint(codes)).max() < 0.01)
