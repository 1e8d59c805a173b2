"""This module reads image files as a viewer shows them, and writes them whole, through OpenImageIO."""

import os
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import field, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import numpy as np

from ..errors import SphereError
from ..frozen import frozen
from ..installed import image_library
from ..mesh.arrays import Array
from ..projection.frame import MapFrame
from ..projection.image_layouts import Projection
from ..projection.pixels import decoded, encoded
from ..quiet import silenced
from .color_profiles import ColorProfile, Gamut
from .integrity import check_room, check_whole
from .photo_spheres import crop_of
from .png import as_png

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
_MOVIE_ENDING = re.compile(r"\.(avi|dv|flv|m2ts?|m4v|mkv|mov|mp4|mpe?g|m?ts|mxf|ogv|webm|wmv)", re.IGNORECASE)
Reduction = Callable[[Array], Array]  # of a band of rows, to what is kept of it


@frozen()
class Header:
    orientation: int = 1
    crop: MapFrame | None = None  # the part of the world that a photo sphere holds
    is_cmyk: bool = False
    gamut: Gamut | None = None
    profile: ColorProfile | None = field(default=None, compare=False)
    size: tuple[int, int] = field(default=(0, 0), compare=False)  # when it is upright
    plain_ending: str = field(default="", compare=False)  # of a file that any viewer shows as we do


@frozen(eq=False)
class ImageData:
    pixels: Array  # upright: (rows from the bottom, columns, channels), as stored
    crop: MapFrame | None = None
    profile: ColorProfile | None = None

    def in_srgb(self, gamut: Gamut | None) -> "ImageData":
        """Return a picture whose whole numbers are codes of this gamut, with those of sRGB."""
        if gamut is None or self.pixels.dtype.kind == "f" or self.pixels.shape[2] < 3:
            return self
        pixels = self.pixels.copy()
        for rows in (slice(start, start + 64) for start in range(0, len(pixels), 64)):
            channels = np.moveaxis(decoded(pixels[rows, :, :3], is_srgb=True), 2, 0)
            pixels[rows, :, :3] = encoded(
                np.dstack(gamut.corrected(list(channels))), pixels.dtype, is_srgb=True
            )
        return replace(self, pixels=pixels, profile=None)

    def projection(self, named: Projection, what: str) -> Projection:
        return projection_of(named, what, self.pixels.shape[1], len(self.pixels), self.crop)


def projection_of(named: Projection, what: str, width: int, height: int, crop: MapFrame | None) -> Projection:
    """Return the named projection with an image's crop. Refuse an uncropped image of the wrong shape."""
    if crop and named.name == "EQUIRECT":
        return replace(named, frame=replace(crop, centre=crop.centre + named.frame.centre))
    named.check_shape(what, width // 6 if named.name == "CUBE_FACES" else width, height)
    return named


def is_movie(path: Path) -> bool:
    return bool(_MOVIE_ENDING.fullmatch(path.suffix))


def reads_crops() -> bool:
    return image_library().VERSION >= 30000


def check_pixels(what: str, width: int, height: int) -> None:
    if width * height > PIXEL_LIMIT:
        raise SphereError(f"{what} is {width} × {height}; the limit is {PIXEL_LIMIT:,} pixels")


def damaged(what: str, reason: str) -> SphereError:
    reason = reason.strip(": \n").splitlines()[0] if reason.strip() else "it ends too soon"
    if "compression" in reason.lower():
        return SphereError(f"{what} has a compression that this OpenImageIO lacks: {reason}")
    return SphereError(f"{what} is cut short or damaged: {reason}")


@contextmanager
def _as_utf8(path: Path) -> Iterator[str]:
    """Yield a name for the file in UTF-8, which is all that OpenImageIO takes."""
    if (name := os.fsencode(path).decode(errors="replace")).encode() == os.fsencode(path):
        yield name
        return
    with TemporaryDirectory() as folder:
        (link := Path(folder, "image" + Path(name).suffix)).symlink_to(path.absolute())
        yield str(link)


@contextmanager
def _opened(what: str, path: Path) -> Iterator[Any]:
    options = image_library().ImageSpec()
    options.attribute("oiio:UnassociatedAlpha", 1)
    with _as_utf8(path) as name:
        file = image_library().ImageInput.open(name, options)
    if file is None or file.format_name() == "FFmpeg movie":
        reason = image_library().geterror().strip()
        if "exceed" in reason:
            raise SphereError(f"{what} is too large; the limit is {PIXEL_LIMIT:,} pixels")
        if "compression" in reason.lower():
            raise damaged(what, reason)
        if is_movie(path):
            raise SphereError(f"{what} is a movie: give a still image")
        raise SphereError(f"{what} is not an image that can be read, or is cut short")
    try:
        check_pixels(what, file.spec().width, file.spec().height)
        yield file
    finally:
        file.close()


def _header(what: str, file: Any) -> Header:
    spec = file.spec()
    orientation = spec.get_int_attribute("Orientation", 1)
    orientation = orientation if orientation in EXIF_ORIENTATIONS else 1
    is_turned = EXIF_ORIENTATIONS[orientation][0]
    size = (spec.height, spec.width) if is_turned else (spec.width, spec.height)
    is_cmyk = spec.get_string_attribute("jpeg:ColorSpace") in ("CMYK", "YCbCrK")
    profile = _profile(spec)
    gamut = profile.gamut() if profile else None
    is_plain = str(spec.format) == "uint8" and orientation == 1 and not (is_cmyk or gamut)
    ending = {"png": ".png", "jpeg": ".jpg"}.get(file.format_name(), "") if is_plain else ""
    return Header(orientation, crop_of(what, spec, size), is_cmyk, gamut, profile, size, ending)


def _profile(spec: Any) -> ColorProfile | None:
    """Return the ICC profile. That of a CMYK file is left out, since its pixels are read as RGB."""
    data = bytes(np.array(spec.getattribute("ICCProfile"), np.uint8)) if "ICCProfile" in spec else b""
    if data[_PROFILE_COLOR_SPACE] not in (b"RGB ", b"GRAY"):
        return None
    return ColorProfile(spec.get_string_attribute("ICCProfile:profile_description", "unnamed"), data)


def read_header(what: str, path: Path) -> Header:
    with _opened(what, path) as file:
        return _header(what, file)


def read(what: str, path: Path, reduce: Reduction = lambda band: band) -> ImageData:
    with _opened(what, path) as file:
        spec = file.spec()
        pixels = None
        channels = min(spec.nchannels, 4)
        tile = spec.tile_height
        kind = image_library().FLOAT if spec.channelformats else spec.format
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
        header = _header(what, file)
    assert pixels is not None
    return ImageData(upright(pixels[::-1], header.orientation), header.crop, _profile(spec))


def upright(pixels: Array, orientation: int) -> Array:
    """Return a view with the EXIF orientation applied. Rows run from the bottom, before and after."""
    swap, reverse_rows, reverse_columns = EXIF_ORIENTATIONS[orientation]
    turned = pixels[::-1].swapaxes(0, 1) if swap else pixels[::-1]
    return turned[:: 1 if reverse_rows else -1, :: -1 if reverse_columns else 1]


def write(path: Path, pixels: Array, profile: ColorProfile | None = None, quality: int = 0) -> None:
    """Write pixels whose rows run from the bottom. Raise `OSError` if that fails.

    `quality` is for JPEG and WebP, from 1 to 100.
    """
    if path.suffix == ".png" and pixels.dtype in (np.uint8, np.uint16) and not profile:
        path.write_bytes(as_png(pixels))
        return
    height, width, channels = pixels.shape
    spec = image_library().ImageSpec(width, height, channels, _type_name(pixels))
    spec.attribute("oiio:UnassociatedAlpha", int(pixels.dtype.kind != "f"))
    spec.attribute("png:compressionLevel", 2)
    if quality:
        spec.attribute("compression", f"{'webp' if path.suffix == '.webp' else 'jpeg'}:{quality}")
        spec.attribute("webp:method", 4)  # The default, 6, takes many times as long with an alpha.
        spec.attribute("jpeg:subsampling", "4:4:4")  # A normal map has its detail in its hues.
    if profile:
        spec.attribute("ICCProfile", f"uint8[{len(profile.data)}]", np.frombuffer(profile.data, np.uint8))
    if channels == 2:
        spec.channelnames, spec.alpha_channel = ("Y", "A"), 1
    file = image_library().ImageOutput.create("image" + path.suffix)
    if file is None:
        raise OSError(0, image_library().geterror().strip())
    with silenced(), _as_utf8(path) as name:
        is_open = file.open(name, spec)
        is_written = is_open and file.write_image(np.ascontiguousarray(pixels[::-1]))
        is_closed = file.close()
    if not (is_written and is_closed):
        reason = file.geterror().strip()
        if is_open:
            check_room(path)
        raise OSError(0, reason or "it was cut short")
    check_whole(path)


def _type_name(pixels: Array) -> str:
    names = {"float16": "half", "float32": "float", "float64": "double"}
    return names.get(pixels.dtype.name, pixels.dtype.name)


class ImageFormat(NamedTuple):
    dtypes: tuple[str, ...]  # that it holds, the best first
    has_alpha: bool = True
    has_profile: bool = False


_JPEG = ImageFormat(("uint8",), has_alpha=False, has_profile=True)
_TIFF = ImageFormat(("float32", "float16", "int16", "uint16", "uint8"), has_profile=True)
IMAGE_FORMATS = {
    ".png": ImageFormat(("uint16", "uint8"), has_profile=True),
    ".jpg": _JPEG,
    ".jpeg": _JPEG,
    ".tif": _TIFF,
    ".tiff": _TIFF,
    ".exr": ImageFormat(("float32", "float16")),
    ".hdr": ImageFormat(("float32",), has_alpha=False),
    ".webp": ImageFormat(("uint8",)),
    ".tga": ImageFormat(("uint8",)),
}
