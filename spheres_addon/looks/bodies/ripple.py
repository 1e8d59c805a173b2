"""The ripple look has rings that travel from the north pole and move the surface."""

from dataclasses import replace
from typing import Any, Self

import numpy as np

from ...form.form import Form
from ...frozen import frozen
from ...mesh.arrays import Floats
from ..look import FormatSupport, Look, Modifier
from ..mapping import ImageMapping
from ..space import Rows, SphereSpace, magnification_of


@frozen()
class Ripple(Modifier):
    name = "Ripple"

    period: float
    speed: float
    amplitude: float
    radius: float
    to_sphere: Rows

    @classmethod
    def of(cls, sphere: Form, matrix: Floats | None) -> Self:
        wave = sphere.ripple_period, sphere.ripple_speed, sphere.ripple_amplitude
        return cls(*wave, sphere.radius, SphereSpace.of(sphere, matrix).to_sphere)

    def moved(self, matrix: Floats) -> Self:
        rows = tuple(map(tuple, (np.array(self.to_sphere) @ np.linalg.inv(matrix)).tolist()))
        return replace(self, radius=self.radius * magnification_of(matrix), to_sphere=rows)

    def recipe(self) -> list[Any]:
        return [self.period, self.speed, self.amplitude, self.radius, self.to_sphere]


@frozen(kw_only=True)
class RippleLook(Look):
    kind = "RIPPLE"

    # Within another mesh, a ripple finds its faces by their material. So each ripple needs its own.
    joined_ripple: Ripple | None = None

    @classmethod
    def of(cls, sphere: Form, matrix: Floats | None = None) -> Look:
        joined = None if matrix is None else Ripple.of(sphere, matrix)
        return cls.with_mapping(sphere, matrix, ImageMapping.of(sphere), joined_ripple=joined)

    @classmethod
    def modifiers(cls, sphere: Form, matrix: Floats | None = None) -> tuple[Modifier, ...]:
        return (Ripple.of(sphere, matrix),)

    def recipe(self) -> dict[str, Any]:
        return super().recipe() | {"joined_ripple": self.joined_ripple and self.joined_ripple.recipe()}

    def export_losses(self, support: FormatSupport) -> list[str]:
        losses = super().export_losses(support)
        if not support.nodes:
            losses.append("the motion of material RIPPLE")
        return losses
