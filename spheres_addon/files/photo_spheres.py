"""A photo sphere's GPano tags say which part of the world it shows."""

from typing import Any

from ..errors import warn
from ..projection.frame import MapFrame

_SIZE_TAGS = (
    "CroppedAreaLeft",
    "CroppedAreaTop",
    "CroppedAreaImageWidth",
    "CroppedAreaImageHeight",
    "FullPanoWidth",
    "FullPanoHeight",
)
_NOTICEABLE_TILT = 0.5  # degrees


def crop_of(what: str, spec: Any, size: tuple[int, int]) -> MapFrame | None:
    """Return the crop that an OpenImageIO spec gives, or None for a whole sphere. `size` is upright."""
    kind = spec.get_string_attribute("GPano:ProjectionType", "equirectangular").strip().lower()
    if kind != "equirectangular":
        warn(f"{what} is a {kind} panorama, and will be distorted: stitch it as equirectangular")
        return None
    _warn_of_tilt(what, spec)
    left, top, width, height, full_width, full_height = (
        spec.get_int_attribute(f"GPano:{name}Pixels", 0) for name in _SIZE_TAGS
    )
    if not (0 < width <= full_width and 0 < height <= full_height - top and top >= 0):
        return None
    # An image that was only scaled keeps its shape, to a pixel or so, and its tags still hold.
    if abs(size[1] - size[0] * height / width) > max(1, 0.01 * size[1]):
        warn(
            f"{what} is {size[0]} × {size[1]}, but its GPano tags are for {width} × {height}, and are "
            "ignored: give a partial panorama its range"
        )
        return None
    fractions = width / full_width, (full_height - top - height) / full_height, height / full_height
    crop = MapFrame(360 * left / full_width, False, *fractions)
    return None if crop.is_whole else crop


def _warn_of_tilt(what: str, spec: Any) -> None:
    pitch, roll = (spec.get_float_attribute(f"GPano:Pose{name}Degrees", 0) for name in ("Pitch", "Roll"))
    if max(abs(pitch), abs(roll)) > _NOTICEABLE_TILT:
        warn(
            f"{what} was taken with a pitch of {pitch:g}° and a roll of {roll:g}°, which are not applied: "
            "rotate the sphere to level its horizon"
        )
