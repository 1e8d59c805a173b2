"""The ring look shows a strip, from the user or from a seed, along the rings' u."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from ..fields.rings import ring_strip
from ..mesh.arrays import Array
from ..projection.pixels import encoded
from ..settings.sphere import Sphere
from . import recipes
from .look import FormatSupport, GeneratedImage, Look, PlainMaterial
from .map_names import COLOR_MAP, Maps
from .painting import PaintSources
from .textures import Textures

RING_MAP = "ring_map"


@dataclass(frozen=True, kw_only=True)
class RingLook(Look):
    kind = "RINGS"
    is_translucent = True

    seed: int | None = None  # unless it has a file

    @classmethod
    def around(cls, sphere: Sphere) -> Self:
        if sphere.ring_map:
            return cls(textures=Textures(paths={RING_MAP: sphere.ring_map}))
        return cls(seed=sphere.seed)

    def recipe(self) -> dict[str, Any]:
        return super().recipe() | {"seed": self.seed}

    def _strip(self) -> Array:
        return encoded(ring_strip(self.seed or 0), np.uint8, is_srgb=True)

    def generated_images(self) -> dict[str, GeneratedImage]:
        if self.seed is None:
            return {}
        return {RING_MAP: GeneratedImage("Rings", recipes.of_facts("rings", self.seed), self._strip)}

    @property
    def maps(self) -> tuple[str, ...]:
        return (COLOR_MAP,)

    def paint(self, sources: PaintSources) -> Maps:
        pixels = sources.images[RING_MAP].pixels if self.seed is None else self._strip()
        if len(pixels) > pixels.shape[1]:  # an upright strip has its inner edge at the top
            pixels = pixels[::-1].swapaxes(0, 1)
        return {COLOR_MAP: pixels[len(pixels) // 2 :][:1]}

    def plain_material(self) -> PlainMaterial:
        return PlainMaterial(has_alpha=True, is_matt=True, is_two_sided=True)

    def export_losses(self, support: FormatSupport) -> list[str]:
        return [] if support.materials else ["rings"]
