"""The ripple look has rings that travel from the north pole and move the surface."""

from dataclasses import dataclass
from typing import Any, Self

from ..mesh.arrays import Floats
from ..settings.sphere import Sphere
from .look import FormatSupport, Look, Modifier
from .mapping import ImageMapping
from .space import Rows, SphereSpace


@dataclass(frozen=True)
class Ripple(Modifier):
    name = "Ripple"

    period: float
    speed: float
    amplitude: float
    radius: float
    to_sphere: Rows

    @classmethod
    def of(cls, sphere: Sphere, matrix: Floats | None) -> Self:
        wave = sphere.ripple_period, sphere.ripple_speed, sphere.ripple_amplitude
        return cls(*wave, sphere.radius, SphereSpace.of(sphere, matrix).to_sphere)

    def recipe(self) -> list[Any]:
        return [self.period, self.speed, self.amplitude, self.radius, self.to_sphere]


@dataclass(frozen=True, kw_only=True)
class RippleLook(Look):
    kind = "RIPPLE"

    # Within another mesh, a ripple finds its faces by their material. So each ripple needs its own.
    joined_ripple: Ripple | None = None

    @classmethod
    def of(cls, sphere: Sphere, matrix: Floats | None = None) -> Look:
        joined = None if matrix is None else Ripple.of(sphere, matrix)
        return cls.with_mapping(sphere, matrix, ImageMapping.of(sphere), joined_ripple=joined)

    @classmethod
    def modifiers(cls, sphere: Sphere, matrix: Floats | None = None) -> tuple[Modifier, ...]:
        return (Ripple.of(sphere, matrix),)

    def recipe(self) -> dict[str, Any]:
        return super().recipe() | {"joined_ripple": self.joined_ripple and self.joined_ripple.recipe()}

    def export_losses(self, support: FormatSupport) -> list[str]:
        losses = super().export_losses(support)
        if not support.nodes:
            losses.append("the motion of material RIPPLE")
        return losses
