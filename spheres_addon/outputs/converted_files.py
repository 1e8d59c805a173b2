"""An image's file is converted into another projection."""

from pathlib import Path

import numpy as np

from ..errors import warn
from ..files import image_files
from ..files.image_files import IMAGE_FORMATS
from ..files.image_reading import read_image
from ..files.writing import all_together, replacing
from ..mesh.arrays import Array
from ..projection.pixels import color_channels, decoded, encoded, has_alpha, premultiplied, unpremultiplied
from .image_conversion import Conversion, converted, outputs_of


def convert_file(source: Path, output: Path, conversion: Conversion) -> list[Path]:
    """Write the converted image, and return its files."""
    what, file_format = f"picture {str(source)!r}", IMAGE_FORMATS[output.suffix.lower()]
    image = read_image("picture", source, as_faces=conversion.source == "CUBE_FACES")
    pixels = converted(image, conversion, what, add_alpha=file_format.has_alpha)
    if has_alpha(pixels) and not file_format.has_alpha:
        warn(f"{output.suffix} cannot hold alpha")
        pixels = pixels[..., :-1]
    if pixels.dtype.name not in file_format.dtypes:
        pixels = _restated(
            pixels, file_format.dtypes[0], output.suffix, is_color=conversion.content == "COLOR"
        )
    profile = image.profile
    # A profile describes the stored codes, which become linear light when they change to floats.
    if profile and not (file_format.has_profile and pixels.dtype.kind == image.pixels.dtype.kind):
        profile.warn_of_loss(output.suffix)
        profile = None
    files = outputs_of(output, conversion)
    with all_together():
        for file, part in zip(files, np.split(pixels, len(files), axis=1), strict=True):
            with replacing(file) as draft:
                image_files.write(draft, part, profile)
    return files


def _restated(pixels: Array, dtype: str, ending: str, *, is_color: bool) -> Array:
    """Return the pixels in another type. Floats are linear and premultiplied, and whole numbers are sRGB."""
    from_float, to_float = pixels.dtype.kind == "f", dtype.startswith("float")
    if not to_float:
        warn(f"{ending} cannot hold {pixels.dtype.name}, and gets {dtype}: use .exr or .tif to lose nothing")
    is_srgb = is_color and color_channels(pixels) == 3
    values = decoded(pixels, is_srgb=is_srgb and to_float)
    if is_color and has_alpha(pixels) and from_float != to_float:
        values = premultiplied(values) if to_float else unpremultiplied(values)
    return encoded(values, dtype, is_srgb=is_srgb and from_float)
