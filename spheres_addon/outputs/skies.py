"""A sky is the view all round one place, as a picture that can light another scene."""

from pathlib import Path

import numpy as np

from ..errors import SphereError
from ..files import image_files
from ..files.image_files import ImageData
from ..files.writing import all_together, replacing
from ..mesh.arrays import Floats
from ..projection.image_layouts import projection_named
from ..projection.pixels import encoded, pixel_middles
from .image_conversion import Conversion, converted
from .world_maps import MapOptions

_ENDINGS = ".exr", ".hdr", ".png", ".jpg", ".webp"
_LEAST_SUN = 0.0047  # radians from its middle to its edge


def sky_files(path: Path, options: MapOptions) -> list[Path]:
    """Return the sky's file, or its six."""
    if path.suffix.lower() not in _ENDINGS:
        raise SphereError(f"sky {str(path)!r} must end in one of {', '.join(_ENDINGS)}")
    return options.files_for(path)


def panorama_rows(options: MapOptions) -> int:
    """Return the height of the lat/lon picture that the sky is made from."""
    return max(round(np.pi / options.map_step()), 4)


def with_sun(pixels: Floats, direction: Floats, radius: float, irradiance: Floats) -> Floats:
    """Return a panorama with a disc that gives just this light. One that is finer than a pixel is widened."""
    height, width = pixels.shape[:2]
    step = np.pi / height
    radius, latitudes = max(radius, _LEAST_SUN, step / 2), (pixel_middles(height) - 0.5) * np.pi
    rows = np.flatnonzero(abs(latitudes - np.arcsin(direction[2].clip(-1, 1))) < radius + step)
    ways = projection_named("EQUIRECT").directions(0, pixel_middles(width), pixel_middles(height)[rows, None])
    # A panorama is seen from within, which mirrors it.
    angles = np.linalg.norm(ways * (1, -1, 1) - direction, axis=-1).reshape(len(rows), width)
    covered = np.clip((radius - angles) / step + 0.5, 0, 1)
    solid_angle = (covered * np.cos(latitudes[rows, None])).sum() * step * step
    pixels = pixels.copy()
    pixels[rows] += covered[..., None] * (irradiance / solid_angle)
    return pixels


def write_sky(panorama: Floats, path: Path, options: MapOptions) -> list[Path]:
    files, pixels = sky_files(path, options), panorama
    if options.map_layout != "EQUIRECT" or options.map_width != panorama.shape[1]:
        conversion = Conversion(target=options.map_layout, width=options.map_width)
        pixels = converted(ImageData(panorama), conversion, "the sky")
    if path.suffix.lower() not in (".exr", ".hdr"):
        pixels = encoded(pixels, np.uint8, is_srgb=True)
    with all_together():
        for file, sheet in zip(files, np.split(pixels, len(files), axis=1), strict=True):
            with replacing(file) as draft:
                image_files.write(draft, sheet)
    return files
