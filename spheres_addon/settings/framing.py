"""A panorama's camera is described here, without Blender."""

from dataclasses import dataclass

from ..projection.frame import MapFrame


@dataclass(frozen=True)
class Framing:
    """A framing says what the camera looks at: a window of the image, on a sphere of this size."""

    frame: MapFrame
    mask: tuple[float, ...]
    axis_scale: tuple[float, ...]
    radius: float
