"""Height maps and land masks are read at their full precision."""

from dataclasses import replace
from math import ceil
from pathlib import Path

import numpy as np

from ...errors import warn
from ...files.cache import cached_by_file, file_version
from ...files.grids.rasters import warnings_as_image
from ...files.image_files import ImageData
from ...files.image_reading import read_image
from ...files.image_sets import files_of
from ...mesh.arrays import Array, Floats
from ...projection.image_layouts import Projection, layout_warnings
from ...projection.pixels import decoded, grey, has_alpha, has_straight_alpha, with_alpha
from ..images import ImageField, lat_lon_image
from .height_map import HeightGrid

_COLORFUL = 0.1  # between two channels: more than a grey JPEG's noise


def read_heights(setting: str, file: Path, channel: str, named: Projection | None) -> HeightGrid:
    files = files_of(setting, file, as_faces=named is not None and named.name == "CUBE_FACES")
    return _read(setting, file, tuple(file_version(setting, each) for each in files), channel, named)


def heights_of(
    setting: str, what: str, image: ImageData, channel: str, named: Projection | None
) -> HeightGrid:
    return _as_grid(setting, what, replace(image, pixels=_heights_and_alpha(image.pixels, channel)), named)


@cached_by_file(2)
def _read(
    setting: str, file: Path, versions: tuple[str, ...], channel: str, named: Projection | None
) -> HeightGrid:
    what, color_spreads = f"{setting} {str(file)!r}", [0.0]

    def reduce(band: Array) -> Floats:
        if channel != "BRIGHTNESS" and band.shape[2] >= 3:
            color_spreads.append(_color_spread(band[::4, ::4]))
        return _heights_and_alpha(band, channel)

    as_faces = named is not None and named.name == "CUBE_FACES"
    grid = _as_grid(setting, what, read_image(setting, file, as_faces=as_faces, reduce=reduce), named)
    if max(color_spreads) > _COLORFUL:
        warn(f"{what} is in colour, and only its red counts: see height_channel")
    for note in warnings_as_image(what, file):
        warn(note)
    return grid


def _as_grid(setting: str, what: str, image: ImageData, named: Projection | None) -> HeightGrid:
    pixels, notes = image.pixels, []
    if has_alpha(pixels) and pixels[..., 1].min() == 1:
        pixels = pixels[..., :1].copy()
    if has_alpha(pixels) and not pixels[..., 1].any():
        notes.append(f"{what} is transparent everywhere, and so gives no height: save it without alpha")
    if named is None:
        if setting == "height_map":  # A mask of another shape is refused.
            notes += layout_warnings(what, pixels.shape[1], len(pixels), "EQUIRECT", image.crop)
    elif (projection := image.projection(named, what)).name != "EQUIRECT" or image.crop:
        pixels = _as_lat_lon(pixels, projection, named.frame.centre)
    for note in notes:
        warn(note)
    return HeightGrid(pixels[::-1, :, 0], what, pixels[::-1, :, 1] if has_alpha(pixels) else None)


def _color_spread(pixels: Array) -> float:
    """Return the greatest difference between the channels of a pixel that can be seen."""
    values = decoded(pixels)
    spreads = np.ptp(values[..., :3], axis=2)
    return float((spreads * values[..., 3] if has_alpha(values) else spreads).max())


def _heights_and_alpha(band: Array, channel: str) -> Floats:
    """Return one channel of heights, and the alpha if there is one."""
    heights = grey(decoded(band))[..., None] if channel == "BRIGHTNESS" else decoded(band[..., :1])
    heights = heights.astype(np.float32, copy=False)
    if not has_alpha(band):
        return heights
    alpha = np.clip(decoded(band[..., -1:]), 0, 1).astype(np.float32)
    if not has_straight_alpha(band):
        heights = heights / np.where(alpha > 0, alpha, 1)
    return np.dstack([heights, alpha])


def _as_lat_lon(pixels: Floats, projection: Projection, centre: float) -> Floats:
    """Return a whole lat/lon map. What the projection does not cover is clear."""
    weigh_by_alpha = has_alpha(pixels)
    if not (projection.is_whole or has_alpha(pixels)):
        pixels = with_alpha(pixels)
    field = ImageField(projection.sheets(pixels), projection, weigh_by_alpha=weigh_by_alpha)
    rows = ceil(np.pi / field.finest)
    rows = max(rows, min(3 * rows, 2048))  # so that a second reading blurs no more
    return lat_lon_image(field, rows, centre)
