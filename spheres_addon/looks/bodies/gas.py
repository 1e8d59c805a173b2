"""The gas look has bands, from dark belts of its colour to pale zones."""

from dataclasses import replace
from typing import Any, cast

import numpy as np

from ...fields.field import Field
from ...fields.gas import GasBands
from ...form.form import Form
from ...frozen import frozen
from ...mesh.arrays import Floats
from ..look import Look, PlainMaterial
from .seeded import SeededLook


@frozen(kw_only=True)
class GasLook(SeededLook):
    kind = "GAS"
    usual_color = 0.6, 0.43, 0.29

    turbulence: float = Form.turbulence

    @classmethod
    def of(cls, sphere: Form, matrix: Floats | None = None) -> Look:
        return replace(cast(GasLook, super().of(sphere, matrix)), turbulence=sphere.turbulence)

    @property
    def field(self) -> Field:
        return GasBands(self.seed, self.turbulence)

    def recipe(self) -> dict[str, Any]:
        return super().recipe() | {"turbulence": self.turbulence}

    def colored(self, *channels: Any) -> list[Any]:
        band, storm = channels[:2]
        # A higher power of the colour is darker and richer, as a thicker layer of it would be.
        power = (2.1 - band * 1.85) * (1 - storm) + storm * (2.2 - band * 0.6)
        return [
            np.power(max(each, 1e-4), power) * (storm * (0.4 - k * 0.2) + 0.9)
            for k, each in enumerate(self.color)
        ]

    def plain_material(self) -> PlainMaterial:
        return PlainMaterial(is_matt=True)
