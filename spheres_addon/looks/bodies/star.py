"""The star look glows, with granules and spots. Its nodes also darken its limb."""

from typing import Any

import numpy as np

from ...fields.field import Field
from ...fields.stars import StarSurface
from ...frozen import frozen
from ..look import FormatSupport, PlainMaterial
from .seeded import SeededLook


@frozen(kw_only=True)
class StarLook(SeededLook):
    kind = "STAR"
    is_emissive = True
    casts_shadow = False  # of a lamp that stands for it
    usual_color = 1.0, 0.62, 0.2

    @property
    def field(self) -> Field:
        return StarSurface(self.seed)

    def colored(self, *channels: Any) -> list[Any]:
        # What is cooler is redder too.
        return [
            np.power(channels[0] * 1.2, power) * each
            for each, power in zip(self.color, (1.2, 2, 3.4), strict=True)
        ]

    def plain_material(self) -> PlainMaterial:
        return PlainMaterial(is_matt=True, is_unlit=True)

    def export_losses(self, support: FormatSupport) -> list[str]:
        return ["the star's darker limb"] if support.materials and not support.nodes else []
