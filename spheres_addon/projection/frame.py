"""A frame says which part of the world a lat/lon image shows."""

from typing import Self

import numpy as np

from ..frozen import frozen
from ..mesh.arrays import Floats, blocks
from .coordinates import Range

MERCATOR_LIMIT = 85.0511287798066  # degrees: where the Web Mercator map is square
_MERCATOR_EDGE = 0.5 - MERCATOR_LIMIT / 180


def mercator_v(plain_v: Floats) -> Floats:
    half_angle = np.clip(plain_v, _MERCATOR_EDGE / 2, 1 - _MERCATOR_EDGE / 2) * (np.pi / 2)
    return np.clip(0.5 + np.log(np.sin(half_angle) / np.cos(half_angle)) / (2 * np.pi), 0, 1)


@frozen()
class MapFrame:
    """The image starts at the longitude `centre` − 180°, and covers these fractions of the whole map."""

    centre: float = 0.0
    mercator: bool = False
    width: float = 1.0
    bottom: float = 0.0
    height: float = 1.0

    @classmethod
    def around(cls, latitudes: Range, longitudes: Range, *, mercator: bool) -> Self:
        plain = 0.5 + np.array(latitudes) / 180
        bottom, top = (mercator_v(plain) if mercator else plain).tolist()
        return cls(longitudes[0] + 180, mercator, (longitudes[1] - longitudes[0]) / 360, bottom, top - bottom)

    @property
    def is_whole(self) -> bool:
        return self.width == self.height == 1

    def ranges(self) -> tuple[Range, Range]:
        south, north = self.latitude(np.array([0.0, 1.0])).tolist()
        return (south, north), (self.centre - 180, self.centre - 180 + 360 * self.width)

    def fit_v(self, uvs: Floats) -> None:
        """Convert v from the whole equirectangular map to this one, in place."""
        if not self.mercator and self.height == 1:
            return
        for block in blocks(len(uvs)):
            v = mercator_v(uvs[block, 1]) if self.mercator else uvs[block, 1]
            uvs[block, 1] = np.clip((v - self.bottom) / self.height, 0, 1)

    def fit_u(self, uvs: Floats) -> None:
        if self.width != 1:
            np.minimum(uvs[:, 0] / self.width, 1, out=uvs[:, 0])

    def longitude(self, u: Floats) -> Floats:
        return self.centre - 180 + 360 * self.width * u

    def latitude(self, v: Floats) -> Floats:
        whole = self.bottom + self.height * v - 0.5
        return np.degrees(np.arctan(np.sinh(2 * np.pi * whole))) if self.mercator else 180 * whole
