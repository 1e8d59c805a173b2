"""Fields are made of other fields here. A channel that a field lacks counts as zero."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from functools import cached_property
from math import ceil

import numpy as np

from ..frozen import frozen
from ..mesh.arrays import Floats
from ..projection.image_layouts import projection_named
from .field import HEIGHT, Bounds, Field, Sampler, Steps, Values
from .images import ImageField, lat_lon_image

_ZERO = Bounds(0.0, 0.0)
_MOST_RASTER_ROWS = 4096  # a larger raster takes more memory than the time that it saves is worth


@frozen()
class Constant(Field):
    """A constant field has the same values in every direction."""

    values: Mapping[str, float]
    finest = np.inf

    @property
    def bounds(self) -> Mapping[str, Bounds]:
        return {name: Bounds(value, value) for name, value in self.values.items()}

    def sampler(self, steps: Steps) -> Sampler:
        # Single precision never widens the values of another field.
        return lambda up: {name: np.full(len(up), value, np.float32) for name, value in self.values.items()}


class _Combination(Field):
    """A combination has the finest detail of its operands, and the cost of the costliest."""

    @property
    @abstractmethod
    def operands(self) -> Sequence[Field]: ...

    @property
    def finest(self) -> float:
        return min(each.finest for each in self.operands)

    @property
    def is_costly(self) -> bool:
        return any(each.is_costly for each in self.operands)


@frozen()
class Sum(_Combination):
    """A sum adds its terms, channel by channel."""

    terms: tuple[Field, ...]

    @property
    def operands(self) -> Sequence[Field]:
        return self.terms

    @property
    def bounds(self) -> Mapping[str, Bounds]:
        totals: dict[str, Bounds] = {}
        for term in self.terms:
            for name, (low, high) in term.bounds.items():
                total = totals.get(name, _ZERO)
                totals[name] = Bounds(total.low + low, total.high + high)
        return totals

    def sampler(self, steps: Steps) -> Sampler:
        samplers = [term.sampler(steps) for term in self.terms]

        def total(up: Floats) -> Values:
            totals: Values = {}
            for sampler in samplers:
                for name, values in sampler(up).items():
                    totals[name] = totals[name] + values if name in totals else values
            return totals

        return total


@frozen()
class Scaled(_Combination):
    """A scaled field multiplies one channel by a factor, and passes the others on."""

    source: Field
    channel: str
    factor: float

    @property
    def operands(self) -> Sequence[Field]:
        return (self.source,)

    @property
    def bounds(self) -> Mapping[str, Bounds]:
        limits = Bounds(*sorted(limit * self.factor for limit in self.source.bounds[self.channel]))
        return {**self.source.bounds, self.channel: limits}

    def sampler(self, steps: Steps) -> Sampler:
        sampler = self.source.sampler(steps)
        return lambda up: (values := sampler(up)) | {self.channel: values[self.channel] * self.factor}


@frozen()
class Normalised(_Combination):
    """A normalised field gives its source's heights from `zero`, in this unit."""

    source: Field
    zero: float
    unit: float

    @property
    def operands(self) -> Sequence[Field]:
        return (self.source,)

    @property
    def bounds(self) -> Mapping[str, Bounds]:
        low, high = ((each - self.zero) / self.unit for each in self.source.bounds[HEIGHT])
        return {**self.source.bounds, HEIGHT: Bounds(low, high)}

    def sampler(self, steps: Steps) -> Sampler:
        sampler = self.source.sampler(steps)

        def normalised(up: Floats) -> Values:
            values = sampler(up)
            return values | {HEIGHT: (values[HEIGHT] - self.zero) / self.unit}

        return normalised


@frozen()
class Raster(Field):
    """A raster draws its source once, as a lat/lon image with this many rows, and then reads that image."""

    source: Field
    rows: int

    @property
    def bounds(self) -> Mapping[str, Bounds]:
        return self.source.bounds

    @property
    def finest(self) -> float:
        return np.pi / self.rows

    @cached_property
    def pixels(self) -> Floats:
        return lat_lon_image(self.source, self.rows)

    def sampler(self, steps: Steps) -> Sampler:
        return ImageField([self.pixels], projection_named("EQUIRECT"), names=self.channels).sampler(steps)

    def image_of(self, channel: str) -> Floats | None:
        return self.pixels[..., self.channels.index(channel)]


def quick_to_sample(source: Field, step: float) -> Field:
    """Return a field that can be read several times at each step: a costly source becomes a raster."""
    rows = ceil(np.pi / step)
    return Raster(source, rows) if source.is_costly and rows <= _MOST_RASTER_ROWS else source
