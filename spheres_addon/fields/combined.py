"""Fields are made of other fields here. A channel that a field lacks counts as zero."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from math import ceil

import numpy as np

from ..mesh.arrays import Floats
from ..projection.image_layouts import projection_named
from .field import HEIGHT, Bounds, Field, Sampler, Steps, Values
from .images import ImageField, lat_lon_image

_ZERO = Bounds(0.0, 0.0)
_MOST_RASTER_ROWS = 4096  # a larger raster takes more memory than the time that it saves is worth


@dataclass(frozen=True)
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


@dataclass(frozen=True)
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


@dataclass(frozen=True)
class Scaled(_Combination):
    """A scaled field multiplies the named channels by their factors, and passes the others on."""

    source: Field
    factors: Mapping[str, float]

    @property
    def operands(self) -> Sequence[Field]:
        return (self.source,)

    @property
    def bounds(self) -> Mapping[str, Bounds]:
        return {
            name: Bounds(*sorted(limit * self.factors.get(name, 1) for limit in limits))
            for name, limits in self.source.bounds.items()
        }

    def sampler(self, steps: Steps) -> Sampler:
        sampler = self.source.sampler(steps)
        return lambda up: {name: values * self.factors.get(name, 1) for name, values in sampler(up).items()}


@dataclass(frozen=True)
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


@dataclass(frozen=True)
class Masked(_Combination):
    """A masked field goes from `outside` to `inside` as the mask's channel goes from 0 to 1."""

    inside: Field
    mask: Field
    mask_channel: str
    outside: Field = field(default_factory=lambda: Constant({}))

    @property
    def operands(self) -> Sequence[Field]:
        return self.inside, self.mask, self.outside

    @property
    def bounds(self) -> Mapping[str, Bounds]:
        inside, outside = self.inside.bounds, self.outside.bounds
        limits = {name: (*inside.get(name, _ZERO), *outside.get(name, _ZERO)) for name in (*inside, *outside)}
        return {name: Bounds(min(each), max(each)) for name, each in limits.items()}

    def sampler(self, steps: Steps) -> Sampler:
        sample_inside, sample_mask, sample_outside = (each.sampler(steps) for each in self.operands)
        channels = self.channels

        def blend(up: Floats) -> Values:
            inside, outside = sample_inside(up), sample_outside(up)
            weight = np.clip(sample_mask(up)[self.mask_channel], 0, 1)
            # This form gives each side's own values, to the bit, where the mask is 0 or 1.
            return {
                name: inside.get(name, 0) * weight + outside.get(name, 0) * (1 - weight) for name in channels
            }

        return blend


@dataclass(frozen=True)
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
    def _image(self) -> ImageField:
        pixels = lat_lon_image(self.source, self.rows)
        return ImageField([pixels], projection_named("EQUIRECT"), names=self.channels)

    def sampler(self, steps: Steps) -> Sampler:
        return self._image.sampler(steps)


def quick_to_sample(source: Field, step: float) -> Field:
    """Return a field that can be read several times at each step: a costly source becomes a raster."""
    rows = ceil(np.pi / step)
    return Raster(source, rows) if source.is_costly and rows <= _MOST_RASTER_ROWS else source
