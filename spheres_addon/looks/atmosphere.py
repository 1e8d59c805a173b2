"""The atmosphere look lies on a layer: a glow that thickens towards the limb, or the sky of real air."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ..settings.groups.conditions import scatters
from ..settings.sphere import Sphere
from .look import FormatSupport, Look, PlainMaterial
from .space import SphereSpace

_HAZE = 0.12  # the opacity of exported air, which cannot thicken


@dataclass(frozen=True, kw_only=True)
class AtmosphereLook(Look):
    kind = "ATMOSPHERE"
    is_translucent = True
    is_emissive = True
    is_blended = True
    casts_shadow = False

    @classmethod
    def around(cls, sphere: Sphere) -> Self:
        """Return the look of this sphere's air. Its space is in the sphere's radii."""
        if scatters(sphere):
            return cls(color=sphere.atmosphere_color, has_air=True)
        radius = sphere.radius
        return cls(
            color=sphere.atmosphere_color, space=SphereSpace.of(sphere, np.diag([radius, radius, radius, 1]))
        )

    def plain_material(self) -> PlainMaterial:
        return PlainMaterial(is_matt=True, opacity=_HAZE)

    def export_losses(self, support: FormatSupport) -> list[str]:
        if support.nodes:
            return []
        return ["the atmosphere's glow: it is an even haze" if support.materials else "atmosphere"]
