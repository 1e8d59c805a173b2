"""A setting's image is one file, six faces or a grid of UDIM tiles. Each is read here as one array."""

from pathlib import Path

import numpy as np

from ..errors import SphereError
from ..quiet import silenced
from . import image_files
from .cache import cached_by_file
from .image_files import Header, ImageData, Reduction, is_movie
from .image_sets import UDIM, files_of, udim_files, udim_grid
from .paths import check_readable


def named(setting: str, file: Path) -> str:
    return f"{setting} {str(file)!r}"


@cached_by_file(64)
def checked_header(setting: str, file: Path) -> Header:
    """Return the header after decoding the whole file, since a viewer may show a damaged one as blank."""
    if is_movie(file):
        return Header()
    with silenced():
        image_files.read(named(setting, file), file, lambda band: band[:, :0])
        return image_files.read_header(named(setting, file), file)


def read_image(
    setting: str, file: Path, *, as_faces: bool = False, reduce: Reduction = lambda band: band
) -> ImageData:
    """Return one file or a set as one image. Six faces make a strip, and UDIM tiles make their grid."""
    files = files_of(setting, file, as_faces=as_faces)
    for each in files:
        check_readable(setting, each)
    with silenced():
        first, *others = images = [image_files.read(named(setting, each), each, reduce) for each in files]
    for each, other in zip(files[1:], others, strict=True):
        if (other.pixels.shape, other.pixels.dtype) != (first.pixels.shape, first.pixels.dtype):
            raise SphereError(
                f"{named(setting, each)} differs from {files[0].name!r} in size, depth or channels"
            )
    if UDIM not in file.name and not others:
        return first
    if UDIM not in file.name:
        return ImageData(np.hstack([each.pixels for each in images]), profile=first.profile)
    tiles = {number: each.pixels for number, each in zip(udim_files(file), images, strict=True)}
    (columns, rows), blank = udim_grid(tiles), np.zeros_like(first.pixels)
    bands = ([tiles.get(1001 + 10 * y + x, blank) for x in range(columns)] for y in range(rows))
    return ImageData(np.vstack([np.hstack(band) for band in bands]), profile=first.profile)
