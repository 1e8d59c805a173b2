"""The data look shows each face's value through a colour map."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from ..fields.field import FRACTION
from ..mesh.arrays import Floats
from ..settings.sphere import Sphere
from .colormaps import colors_of
from .look import FormatSupport, Look, PlainMaterial
from .map_names import COLOR_MAP
from .painting import Painter, PaintSources

FRACTION_ATTRIBUTE = "value_share"


@dataclass(frozen=True, kw_only=True)
class DataLook(Look):
    kind = "DATA"
    painted_maps = (COLOR_MAP,)

    colormap: str

    @classmethod
    def of(cls, sphere: Sphere, matrix: Floats | None = None) -> Look:
        return cls(color=sphere.color, colormap=sphere.colormap)

    def recipe(self) -> dict[str, Any]:
        return super().recipe() | {"colormap": self.colormap}

    def painters(self, sources: PaintSources, step: float) -> list[Painter]:
        assert sources.data
        sampler = sources.data.sampler((step, step))
        return [lambda up: {COLOR_MAP: colors_of(sampler(up)[FRACTION], self.colormap)[:, :3]}]

    def plain_material(self) -> PlainMaterial:
        return PlainMaterial(is_matt=True)

    def face_colors(self) -> tuple[str, Callable[[Floats], Floats]] | None:
        return FRACTION_ATTRIBUTE, partial(colors_of, colormap=self.colormap)

    def export_losses(self, support: FormatSupport) -> list[str]:
        return [] if support.materials or support.corner_colors else ["the colours of data"]
