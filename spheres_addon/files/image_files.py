"""This module reads image files as a viewer shows them, and writes them whole, through OpenImageIO."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ..errors import SphereError, warn
from ..mesh.arrays import Array
from ..projection.frame import MapFrame
from ..projection.image_layouts import Projection
from .photo_spheres import crop_of

PIXEL_LIMIT = 1 << 30
_BAND = 1 << 22  # pixels that are decoded at once
_PROFILE_COLOR_SPACE = slice(16, 20)  # the bytes of an ICC profile that name it
# Each EXIF orientation says whether rows and columns are swapped, and then whether each is reversed.
EXIF_ORIENTATIONS = {
    1: (False, False, False),
    2: (False, False, True),
    3: (False, True, True),
    4: (False, True, False),
    5: (True, False, False),
    6: (True, False, True),
    7: (True, True, True),
    8: (True, True, False),
}
Reduction = Callable[[Array], Array]  # of a band of rows, to what is kept of it


class UnknownFormat(SphereError):
    """The file is in no known image format, but it may still be a movie."""


@dataclass(frozen=True)
class Header:
    orientation: int = 1
    crop: MapFrame | None = None  # the part of the world that a photo sphere holds
    is_cmyk: bool = False
    profile: "ColorProfile | None" = field(default=None, compare=False)


class ColorProfile(NamedTuple):
    name: str
    data: bytes

    def warn_of_loss(self, where: str) -> None:
        if "sRGB" not in self.name:  # which a viewer assumes anyway
            warn(f"{where} cannot hold the colour profile {self.name!r}, so the colours will shift")


@dataclass(frozen=True, eq=False)
class ImageData:
    pixels: Array  # upright: (rows from the bottom, columns, channels), as stored
    crop: MapFrame | None = None
    profile: ColorProfile | None = None

    def projection(self, named: Projection, what: str) -> Projection:
        return projection_of(named, what, self.pixels.shape[1], len(self.pixels), self.crop)


def projection_of(named: Projection, what: str, width: int, height: int, crop: MapFrame | None) -> Projection:
    """Return the named projection with an image's crop. Refuse an uncropped image of the wrong shape."""
    if crop and named.name == "EQUIRECT":
        return replace(named, frame=replace(crop, centre=crop.centre + named.frame.centre))
    named.check_shape(what, width // 6 if named.name == "CUBE_FACES" else width, height)
    return named


def library() -> Any:
    """Return the OpenImageIO module, or None if it is missing."""
    try:
        return import_module("OpenImageIO")
    except ImportError:
        return None


def reads_crops() -> bool:
    return library() is not None and library().VERSION >= 30000


def check_pixels(what: str, width: int, height: int) -> None:
    if width * height > PIXEL_LIMIT:
        raise SphereError(f"{what} is {width} × {height}; the limit is {PIXEL_LIMIT:,} pixels")


def damaged(what: str, reason: str) -> SphereError:
    reason = reason.strip(": \n").splitlines()[0] if reason.strip() else "it ends too soon"
    if "compression" in reason.lower():
        return SphereError(f"{what} has a compression that this Blender lacks: {reason}")
    return SphereError(f"{what} is cut short or damaged: {reason}")


@contextmanager
def _opened(what: str, path: Path) -> Iterator[Any]:
    options = library().ImageSpec()
    options.attribute("oiio:UnassociatedAlpha", 1)
    file = library().ImageInput.open(os.fsencode(path), options)
    if file is None or file.format_name() == "FFmpeg movie":
        reason = library().geterror().strip()
        if "exceed" in reason:
            raise SphereError(f"{what} is too large; the limit is {PIXEL_LIMIT:,} pixels")
        if "compression" in reason.lower():
            raise damaged(what, reason)
        raise UnknownFormat(f"{what} is not an image that Blender can read, or is cut short")
    try:
        check_pixels(what, file.spec().width, file.spec().height)
        yield file
    finally:
        file.close()


def _header(what: str, spec: Any) -> Header:
    orientation = spec.get_int_attribute("Orientation", 1)
    orientation = orientation if orientation in EXIF_ORIENTATIONS else 1
    is_turned = EXIF_ORIENTATIONS[orientation][0]
    size = (spec.height, spec.width) if is_turned else (spec.width, spec.height)
    is_cmyk = spec.get_string_attribute("jpeg:ColorSpace") in ("CMYK", "YCbCrK")
    return Header(orientation, crop_of(what, spec, size), is_cmyk, _profile(spec))


def _profile(spec: Any) -> ColorProfile | None:
    """Return the ICC profile. That of a CMYK file is left out, since its pixels are read as RGB."""
    data = bytes(np.array(spec.getattribute("ICCProfile"), np.uint8)) if "ICCProfile" in spec else b""
    if data[_PROFILE_COLOR_SPACE] not in (b"RGB ", b"GRAY"):
        return None
    return ColorProfile(spec.get_string_attribute("ICCProfile:profile_description", "unnamed"), data)


def read_header(what: str, path: Path) -> Header:
    with _opened(what, path) as file:
        return _header(what, file.spec())


def read(what: str, path: Path, reduce: Reduction = lambda band: band) -> ImageData:
    with _opened(what, path) as file:
        spec = file.spec()
        pixels = None
        channels = min(spec.nchannels, 4)
        tile = spec.tile_height
        kind = library().FLOAT if spec.channelformats else spec.format
        rows = -(-max(_BAND // spec.width, 1) // (tile or 64)) * (tile or 64)
        for start in range(0, spec.height, rows):
            span = spec.y + start, spec.y + min(start + rows, spec.height)
            if tile:
                band = file.read_tiles(0, 0, spec.x, spec.x + spec.width, *span, 0, 1, 0, channels, kind)
            else:
                band = file.read_scanlines(0, 0, *span, 0, 0, channels, kind)
            if (reason := file.geterror()) or band is None:
                raise damaged(what, reason)
            band = reduce(band.reshape(-1, spec.width, channels))
            if pixels is None:
                pixels = np.empty((spec.height, *band.shape[1:]), band.dtype)
            pixels[start : start + rows] = band
        header = _header(what, spec)
    assert pixels is not None
    return ImageData(upright(pixels[::-1], header.orientation), header.crop, _profile(spec))


def upright(pixels: Array, orientation: int) -> Array:
    """Return a view with the EXIF orientation applied. Rows run from the bottom, before and after."""
    swap, reverse_rows, reverse_columns = EXIF_ORIENTATIONS[orientation]
    turned = pixels[::-1].swapaxes(0, 1) if swap else pixels[::-1]
    return turned[:: 1 if reverse_rows else -1, :: -1 if reverse_columns else 1]


def write(path: Path, pixels: Array, profile: ColorProfile | None = None) -> None:
    """Write pixels whose rows run from the bottom. Raise `OSError` if that fails."""
    height, width, channels = pixels.shape
    spec = library().ImageSpec(width, height, channels, _type_name(pixels))
    spec.attribute("oiio:UnassociatedAlpha", int(pixels.dtype.kind != "f"))
    spec.attribute("png:compressionLevel", 2)
    if profile:
        spec.attribute("ICCProfile", f"uint8[{len(profile.data)}]", np.frombuffer(profile.data, np.uint8))
    if channels == 2:
        spec.channelnames, spec.alpha_channel = ("Y", "A"), 1
    file = library().ImageOutput.create(os.fsencode(path))
    if file is None:
        raise OSError(0, library().geterror().strip())
    is_written = file.open(os.fsencode(path), spec) and file.write_image(np.ascontiguousarray(pixels[::-1]))
    if not (file.close() and is_written):
        raise OSError(0, file.geterror().strip() or "it was cut short")


def _type_name(pixels: Array) -> str:
    names = {"float16": "half", "float32": "float", "float64": "double"}
    return names.get(pixels.dtype.name, pixels.dtype.name)


class ImageFormat(NamedTuple):
    in_blender: str
    dtypes: tuple[str, ...]  # that it holds, the best first
    has_alpha: bool = True
    has_profile: bool = False


_JPEG = ImageFormat("JPEG", ("uint8",), has_alpha=False, has_profile=True)
_TIFF = ImageFormat("TIFF", ("float32", "float16", "int16", "uint16", "uint8"), has_profile=True)
IMAGE_FORMATS = {
    ".png": ImageFormat("PNG", ("uint16", "uint8"), has_profile=True),
    ".jpg": _JPEG,
    ".jpeg": _JPEG,
    ".tif": _TIFF,
    ".tiff": _TIFF,
    ".exr": ImageFormat("OPEN_EXR", ("float32", "float16")),
    ".hdr": ImageFormat("HDR", ("float32",), has_alpha=False),
    ".tga": ImageFormat("TARGA", ("uint8",)),
}
