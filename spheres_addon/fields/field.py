"""A field gives named values for every direction. Whatever uses one does not ask where it came from."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from math import cos, sin
from typing import NamedTuple

import numpy as np

from ..mesh.arrays import Floats, normalised
from ..parallel import each_block, in_blocks
from ..projection.coordinates import east_and_north
from .cells import CellGrid
from .rows import Rows

Steps = tuple[float, float]  # radians from one sample to the next: along the equator, and along a meridian

FINEST_STEP = 1e-8  # radians: nothing finer is made

# By channel, one number for each direction.
Values = dict[str, Floats]
# A sampler takes unit vectors, (n, 3). A value depends on nothing but its own direction.
Sampler = Callable[[Floats], Values]
RowSampler = Callable[[Floats, Rows | None], Values]
ArraySampler = Callable[[Floats], Floats]

# These are the channels that several fields give.
HEIGHT = "height"
TINT = "tint"  # from −1 to 1: it only varies a terrain's colour
LEVEL = "level"  # 1 on a pad or a lake, which later steps must leave level
FRACTION = "fraction"  # of a range of data, and −1 where there is no value


class Bounds(NamedTuple):
    low: float
    high: float

    def including(self, value: float) -> "Bounds":
        return Bounds(min(self.low, value), max(self.high, value))


class Field(ABC):
    @property
    @abstractmethod
    def bounds(self) -> Mapping[str, Bounds]:
        """Return the limits of each channel, by its name. No value lies outside them."""

    @property
    @abstractmethod
    def finest(self) -> float:
        """Return the size of the smallest detail, in radians."""

    @abstractmethod
    def sampler(self, steps: Steps) -> Sampler:
        """Return the field as a function, without the detail that samples this far apart would alias."""

    def row_sampler(self, steps: Steps) -> RowSampler:
        """Return the sampler for the rows of a picture, which may interpolate what is smooth along them."""
        sampler = self.sampler(steps)
        return lambda directions, rows: sampler(directions)

    @property
    def channels(self) -> tuple[str, ...]:
        return tuple(self.bounds)

    @property
    def smallest_feature(self) -> float:
        """Return `finest` as its source has it, however coarsely that is read."""
        return self.finest

    @property
    def is_costly(self) -> bool:
        """Return whether a sample costs much more than reading an image, so that a `Raster` pays."""
        return False

    def image_of(self, channel: str) -> Floats | None:
        """Return a channel as a whole lat/lon image, if the field holds one."""
        return None

    def pixel_sampler(self, steps: Steps) -> ArraySampler:
        """Return a function that gives all channels side by side, as (n, channels)."""
        sampler, channels = self.sampler(steps), self.channels

        def pixels(directions: Floats) -> Floats:
            values = sampler(directions)
            return np.stack([values[name] for name in channels]).T

        return pixels


class NoiseField(Field, ABC):
    """This field is one formula, which is exact for single directions and quicker for a picture's rows."""

    is_costly = True

    @abstractmethod
    def row_sampler(self, steps: Steps) -> RowSampler: ...

    def sampler(self, steps: Steps) -> Sampler:
        sampler = self.row_sampler(steps)
        return lambda directions: sampler(directions, None)


def sample(sampler: Sampler, points: Floats) -> Values:
    """Return every channel in the direction of each point. The points may be at any distance."""
    result: Values = {}
    for block, values in each_block(len(points), lambda block: sampler(normalised(points[block]))):
        for name, part in values.items():
            if name not in result:
                result[name] = np.empty(len(points), part.dtype)
            result[name][block] = part
    return result


def on_cells(field: Field, grid: CellGrid) -> Values:
    """Return every channel at the grid's own points, in single precision."""
    sampler = field.sampler((grid.step, grid.step))
    blocks = [values for _, values in each_block(grid.count, lambda block: sampler(grid.points.T[block]))]
    return {name: np.concatenate([each[name] for each in blocks], dtype=np.float32) for name in blocks[0]}


def evaluate(function: ArraySampler, points: Floats) -> Floats:
    """Return a function's result in the direction of each point. The points may be at any distance."""
    return in_blocks(len(points), lambda block: function(normalised(points[block])))


def slopes(function: ArraySampler, up: Floats, reach: float) -> tuple[Floats, Floats]:
    """Return the mean of the values this far to four sides, and their gradient along the sphere."""
    ahead, mean, gradient = up * cos(reach), np.zeros(len(up), up.dtype), np.zeros_like(up)
    for axis in east_and_north(up):
        aside = axis * sin(reach)
        forth, back = function(ahead + aside), function(ahead - aside)
        mean += (forth + back) / 4
        gradient += axis * ((forth - back) / (2 * reach))[:, None]
    return mean, gradient
