"""Height maps are read at their full precision."""

from math import ceil
from pathlib import Path

import numpy as np

from ...errors import warn
from ...fields.height_map import HeightGrid
from ...fields.images import ImageField, lat_lon_image
from ...files.cache import cached_by_file, file_version
from ...files.grids.rasters import warnings_as_image
from ...mesh.arrays import Array, Floats
from ...projection.image_layouts import Projection, layout_warnings
from ...projection.pixels import decoded, grey
from ...settings.sphere import Sphere
from ..paths import resolved
from .reading import checked_header, has_openimageio, read_image

_COLORFUL = 0.1  # between two channels: more than a grey JPEG's noise


def height_grid(sphere: Sphere) -> HeightGrid:
    file, named = resolved(sphere.height_map), sphere.projection()
    others = tuple(file_version("height_map", each) for each in sphere.files("height_map", file))
    if not has_openimageio():
        checked_header("height_map", sphere.files("height_map", file)[0])  # says so now, and not at each redo
    # Only a projection can leave parts of the globe uncovered, and those lie at height_zero.
    zero = sphere.height_zero if named else 0.0
    return _read("height_map", file, others, sphere.height_channel, named, zero)


@cached_by_file(1)
def _read(
    setting: str, file: Path, versions: tuple[str, ...], channel: str, named: Projection | None, zero: float
) -> HeightGrid:
    what, color_spreads = f"height_map {str(file)!r}", [0.0]

    def heights_of(band: Array) -> Floats:
        if channel == "BRIGHTNESS":
            return grey(decoded(band))[..., None].astype(np.float32)
        if band.shape[2] >= 3:
            color_spreads.append(float(np.ptp(decoded(band[::4, ::4, :3]), axis=2).max()))
        return decoded(band[..., :1]).astype(np.float32, copy=False)

    as_faces = named is not None and named.name == "CUBE_FACES"
    image = read_image("height_map", file, as_faces=as_faces, reduce=heights_of)
    heights, notes = image.pixels, []
    if max(color_spreads) > _COLORFUL:
        notes.append(f"{what} is in colour, and only its red counts: see height_channel")
    if named is None:
        notes += layout_warnings(what, heights.shape[1], len(heights), "EQUIRECT", image.crop)
    elif (projection := image.projection(named, what)).name != "EQUIRECT" or image.crop:
        field = ImageField(projection.sheets(heights - np.float32(zero)), projection)
        rows = ceil(np.pi / field.finest)
        rows = max(rows, min(3 * rows, 2048))  # so that a second reading blurs no more
        heights = lat_lon_image(field, rows, named.frame.centre) + np.float32(zero)
    for note in notes + warnings_as_image(what, file):
        warn(note)
    return HeightGrid(heights[::-1, :, 0], what)
