"""A panorama's camera is described here, without Blender."""

from math import atan, radians

import numpy as np

from ..frozen import frozen
from ..mesh.arrays import Floats, normalised
from ..projection.coordinates import directions, signed_scale
from ..projection.frame import MapFrame

WHOLE_IMAGE = (0.0, 0.0, 1.0, 1.0)  # as a mask
_WIDEST = radians(150)


@frozen()
class Framing:
    """A framing says what the camera looks at: a window of the image, on a sphere of this size."""

    frame: MapFrame
    mask: tuple[float, ...]
    axis_scale: tuple[float, ...]
    radius: float

    def _rays(self) -> Floats:
        left, bottom, right, top = self.mask
        u, v = np.meshgrid(np.linspace(left, right, 33), np.linspace(bottom, top, 33))
        scale = signed_scale(np.array(self.axis_scale), inside=True)
        return directions(self.frame.latitude(v), self.frame.longitude(u)) * scale

    def middle(self) -> Floats:
        return self._rays()[16, 16]

    def upright_aim(self) -> Floats:
        """Return the rotation of a camera that looks at the middle of the mask."""
        back = -normalised(self.middle())
        right = normalised(np.cross((0, 0, 1), back))
        return np.column_stack([right, np.cross(back, right), back])

    def angle(self, aim: Floats, aspect: float) -> float:
        """Return the angle from left to right that shows all of the mask, if a lens can show that."""
        if self.mask == WHOLE_IMAGE:
            return radians(90)
        x, y, z = np.moveaxis(self._rays() @ aim, -1, 0)
        return min(
            2 * atan((np.maximum(np.abs(x), np.abs(y) * aspect) / np.maximum(-z, 1e-9)).max()), _WIDEST
        )

    def clipping(self) -> tuple[float, float]:
        sizes = [self.radius * factor for factor in self.axis_scale]
        return min(0.1, min(sizes) / 100), max(1000, max(sizes) * 100)
