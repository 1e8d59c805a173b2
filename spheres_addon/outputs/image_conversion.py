"""An image is converted from one projection into another."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from ..errors import SphereError
from ..fields.images import ImageField, draw, in_object_space
from ..files.image_files import IMAGE_FORMATS, ImageData, check_pixels
from ..files.image_sets import FACE, files_of
from ..form import choices
from ..form.declaration import Declared, always, declare, setting
from ..frozen import frozen
from ..looks.maps.normal_maps import check_normal_map, normal_colors
from ..mesh.arrays import Array, Floats
from ..projection.charts import columns_and_rows
from ..projection.image_layouts import Projection, projection_named
from ..projection.pixels import encoded, has_alpha, has_straight_alpha, with_alpha
from ..settings.sphere import Sphere


@frozen(kw_only=True)
class Conversion(Declared):
    source: str = setting("EQUIRECT", "From", "The picture's projection", choices=choices.PROJECTIONS)
    target: str = setting("CUBE_CROSS", "To", "The projection to write", choices=choices.PROJECTIONS)
    width: int = setting(
        0, "Width", "Of one output picture; with 0, the equator keeps its pixels", least=0, soft=(0, 16384)
    )
    map_center: float = setting(
        0.0, "Map Center", "The longitude at the middle of a lat/lon picture", soft=(-180, 180)
    )
    fisheye_angle: float = declare(Sphere.settings()["fisheye_angle"], shown=always)
    content: str = setting("COLOR", "Content", "What the pixels stand for", choices=choices.CONTENTS)

    def projection(self, name: str) -> Projection:
        return projection_named(name, self.map_center, self.fisheye_angle)


def converted(image: ImageData, conversion: Conversion, what: str, *, add_alpha: bool = False) -> Array:
    """Return the new pixels, with rows from the bottom and six faces as a strip.

    `add_alpha` makes what the source does not cover transparent.
    """
    pixels, target = image.pixels, conversion.projection(conversion.target)
    source = image.projection(conversion.projection(conversion.source), what)
    is_srgb = conversion.content == "COLOR" and pixels.dtype == np.uint8 and pixels.shape[2] in (3, 4)
    finish: Callable[[Floats], Array] = partial(encoded, dtype=pixels.dtype, is_srgb=is_srgb)
    if is_normal_map := conversion.content == "NORMALS":
        check_normal_map(pixels, what)
        field = in_object_space(source.sheets(pixels), source)
        pixels = pixels[..., :3]
        finish = partial(normal_colors, dtype=pixels.dtype)
    else:
        weigh_by_alpha = conversion.content == "COLOR" and has_straight_alpha(pixels)
        if add_alpha and not (source.is_whole or has_alpha(pixels)):
            pixels = with_alpha(pixels)
        field = ImageField(source.sheets(pixels), source, is_srgb, weigh_by_alpha=weigh_by_alpha)
    height, width = image_size(target, conversion.width, field.finest)
    check_pixels("the result", width, height)
    # Mercator enlarges the high latitudes, which an average that suits its equator would blur.
    finer = int(np.clip(2 * np.pi / field.finest / width, 1, 4)) if target.name == "MERCATOR" else 1
    result = np.zeros((finer * height, finer * width, pixels.shape[2]), pixels.dtype)[::-1]
    draw(field, target, target.sheets(result), finish, to_tangent_space=is_normal_map)
    if finer > 1:
        return encoded(field.resized(result, height, width), result.dtype, is_srgb=is_srgb)
    return result


def image_size(target: Projection, width: int, step: float) -> tuple[int, int]:
    columns, rows = columns_and_rows(target.cells)
    across = 1 if target.name == "CUBE_FACES" else columns
    if width % across:
        below = max(width - width % across, across)
        raise SphereError(f"width {width} must be a multiple of {across} for {target.name}, such as {below}")
    side = width // across or max(round(2 * np.pi / step / target.equator), 1)
    if target.name == "EQUIRECT":
        return max(side // 2, 1), width or max(side // 2, 1) * 2
    return rows * side, columns * side


def convert(
    pixels: ArrayLike,
    source: str,
    target: str,
    width: int | None = None,
    map_center: float = 0,
    *,
    fisheye_angle: float = 180,
    content: str = "COLOR",
) -> Array:
    """Return the image in another projection. Its top row is first, and `CUBE_FACES` are six, stacked."""
    if width is not None:
        replace(Conversion.settings()["width"], least=1).checked(width)
    conversion = Conversion(
        source=source,
        target=target,
        width=width or 0,
        map_center=map_center,
        fisheye_angle=fisheye_angle,
        content=content,
    )
    try:
        array = np.asarray(pixels)
    except ValueError:
        raise SphereError("pixels must be an array: its rows or faces differ in size") from None
    if conversion.source == "CUBE_FACES":
        if array.ndim < 3 or len(array) != 6:
            raise SphereError(f"pixels for CUBE_FACES must be six faces, stacked, not of shape {array.shape}")
        array = np.concatenate(list(array), axis=1)
    if array.ndim not in (2, 3) or not array.size or array.dtype.kind not in "fiu":
        raise SphereError("pixels must be numbers, of shape (height, width) or (height, width, channels)")
    result = converted(ImageData(np.atleast_3d(array)[::-1]), conversion, "pixels")[::-1]
    result = result if array.ndim == 3 else result[..., 0]
    return np.stack(np.split(result, 6, axis=1)) if conversion.target == "CUBE_FACES" else result


def outputs_of(output: Path, conversion: Conversion) -> list[Path]:
    if output.suffix.lower() not in IMAGE_FORMATS:
        raise SphereError(f"output {str(output)!r} must end in one of {', '.join(IMAGE_FORMATS)}")
    if (FACE in str(output)) != (conversion.target == "CUBE_FACES"):
        raise SphereError(f"the output must hold {FACE} for CUBE_FACES, and only then: not {str(output)!r}")
    return files_of("output", output) if FACE in str(output) else [output]
