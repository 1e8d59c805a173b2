"""Pictures as fields, and fields as pictures. Rows run from the bottom."""

from dataclasses import dataclass

import numpy as np

from ..mesh.arrays import BLOCK, Floats, Ints, dot
from ..projection.charts import CELLS, CUBE_FACES, columns_and_rows, cube_map_layout
from ..projection.coordinates import directions, east_and_north
from ..projection.frame import MapFrame
from ..projection.map_images import bilinear, pixel_middles
from .field import Field, Sampler, Steps, in_blocks


@dataclass(frozen=True)
class CubeMap:
    pixels: Floats  # a strip or a cross

    @property
    def finest(self) -> float:
        return np.pi / 2 / self.size

    @property
    def size(self) -> int:
        return len(self.pixels) // columns_and_rows(self._cells)[1]

    @property
    def _cells(self) -> Ints:
        return CELLS[cube_map_layout(self.pixels.shape[1], len(self.pixels))]

    def sampler(self, steps: Steps) -> Sampler:
        return self._colours

    def _colours(self, directions: Floats) -> Floats:
        face = (directions @ CUBE_FACES[:, 2].T).argmax(axis=1)
        local = dot(CUBE_FACES[face], directions[:, None])
        within = np.clip((local[:, :2] / local[:, 2:] + 1) * self.size / 2 - 0.5, 0, self.size - 1)
        return bilinear(self.pixels, *(self._cells[face] * self.size + within).T)


@dataclass(frozen=True)
class TangentNormals:
    """A normal map in object space, restated along east, north and up."""

    normals: Field
    facing: int  # 1 seen from outside, −1 from inside

    @property
    def finest(self) -> float:
        return self.normals.finest

    def sampler(self, steps: Steps) -> Sampler:
        colours = self.normals.sampler(steps)

        def turned(up: Floats) -> Floats:
            axes = np.stack([*(axis * self.facing for axis in east_and_north(up)), up], axis=1)
            return dot(axes, colours(up)[:, None] - 0.5) + 0.5

        return turned


def lat_lon_picture(field: Field, frame: MapFrame) -> Floats:
    """With as many pixels as the field has detail."""
    rows = round(np.pi / field.finest)
    sampler = field.sampler((field.finest, field.finest))
    latitudes, longitudes = frame.latitude(pixel_middles(rows)), frame.longitude(pixel_middles(2 * rows))

    def band(block: slice) -> Floats:
        values = sampler(directions(latitudes[block, None], longitudes).reshape(-1, 3))
        return values.astype(np.float32).reshape(-1, 2 * rows, *values.shape[1:])

    return in_blocks(rows, band, size=max(BLOCK // (2 * rows), 1))
