"""A tolerance, the largest distance from the true surface, picks a resolution."""

from abc import abstractmethod
from bisect import bisect_left
from dataclasses import replace
from functools import cached_property
from math import ceil, floor, log10, sqrt
from typing import Any, ClassVar, Self

from ..errors import SphereError
from ..form.declaration import Kind, setting
from ..form.form import FACE_LIMIT, Counts
from ..frozen import frozen
from .sphere import Sphere

# Rounding to single precision moves a vertex by at most this fraction of its distance from the centre.
ROUNDING = 2.0**-24

# Up to this level, measuring is too quick to notice. Beyond it, departure × faces is nearly constant.
_QUICK_LEVEL, _ESTIMATE_MARGIN = 96, 1.03


def set_by_hand(values: Any) -> bool:
    return not values.tolerance


@frozen(kw_only=True)
class SphereWithTolerance(Sphere):
    """Its density is one number, its level of subdivision, which `tolerance` can choose."""

    level_name: ClassVar[str] = "resolution"  # the setting that gives the level by hand

    tolerance: float = setting(
        0.0,
        "Tolerance",
        "The largest distance allowed from the true surface. It picks the resolution; 0 is off",
        soft=(0, 0.1),
        kind=Kind.LENGTH,
        is_rare=True,
        zero_means="off",
    )

    @abstractmethod
    def counts_at(self, level: int) -> Counts: ...

    @abstractmethod
    def departure_at(self, level: int) -> float:
        """Return the departure on the unit sphere, in exact arithmetic."""

    def density_at(self, level: int) -> dict[str, Any]:
        return {self.level_name: level}

    def estimate_at(self, level: int) -> float:
        if level <= _QUICK_LEVEL:
            return self.departure_at(level)
        return (
            self.departure_at(_QUICK_LEVEL)
            * self.counts_at(_QUICK_LEVEL).triangles
            / self.counts_at(level).triangles
        )

    def counts(self) -> Counts:
        return self.counts_at(self.level)

    def departure(self) -> float | None:
        return self._in_scene_units(self.estimate_at(self.level))

    def base_of_levels(self) -> Self:
        """Return the same sphere, with the density that the tolerance chose set by hand."""
        return replace(self, tolerance=0, **self.density_at(self.level)) if self.tolerance else self

    def _in_scene_units(self, departure: float) -> float:
        return (departure + ROUNDING) * self.radius * max(self.axis_scale)

    @cached_property
    def level(self) -> int:
        if not self.tolerance:
            return getattr(self, self.level_name)
        least = int(self.settings()[self.level_name].least or 1)
        levels = range(least, 10_000)
        most = (
            least - 1 + bisect_left(levels, True, key=lambda n: self.faces_of(self.counts_at(n)) > FACE_LIMIT)
        )
        if most < least:
            return least  # for the face limit to refuse
        self._check_reachable(most)

        def meets(level: int) -> bool:
            return self._in_scene_units(self.departure_at(level)) <= self.tolerance

        # Departure falls with the square of the level, so a few guesses come within a step of the answer.
        room, level = self.tolerance / (self.radius * max(self.axis_scale)) - ROUNDING, least
        for measure in self.estimate_at, self.estimate_at, self.estimate_at, self.departure_at:
            level = min(max(ceil(level * sqrt(measure(level) / room)), least), most)
        while level < most and not meets(level):
            level += 1
        while level > least and meets(level - 1):
            level -= 1
        return level

    def _check_reachable(self, most: int) -> None:
        smallest = _rounded_up(self._in_scene_units(self.estimate_at(most) * _ESTIMATE_MARGIN))
        if self.tolerance < smallest:
            beyond_precision = self.tolerance <= self._in_scene_units(0)
            if self.tolerance < 0:
                why = "must be at least 0, which is off"
            elif beyond_precision:
                why = "is finer than single precision"
            else:
                why = f"needs over {FACE_LIMIT:,} faces"
            raise SphereError(f"tolerance {self.tolerance:g} {why}: the smallest that works is {smallest:g}")


def _rounded_up(value: float) -> float:
    """Return the value rounded up to three digits."""
    exponent = floor(log10(value)) - 2
    return float(f"{ceil(value / 10.0**exponent)}e{exponent}")
