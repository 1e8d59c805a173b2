"""The data look shows each face's value through a colour map."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from ..errors import warn
from ..fields.field import FRACTION
from ..mesh.arrays import Floats
from ..settings.groups.conditions import shows_terrain_under_data
from ..settings.sphere import Sphere
from .colormaps import colors_of
from .image import ImageLook
from .look import FormatSupport, Look, PlainMaterial
from .map_names import COLOR_MAP
from .mapping import by_direction
from .painting import Painter, PaintSources
from .terrain import TerrainLook
from .texture_painting import TextureSources
from .textures import Textures

FRACTION_ATTRIBUTE = "value_share"


@dataclass(frozen=True, kw_only=True)
class DataLook(Look):
    kind = "DATA"
    painted_maps = (COLOR_MAP,)

    colormap: str
    has_classes: bool = False  # its values may stand for classes
    opacity: float = 1.0
    base: Look | None = None  # which shows through, and where there is no value

    @classmethod
    def of(cls, sphere: Sphere, matrix: Floats | None = None) -> Look:
        look = cls(color=sphere.color, colormap=sphere.colormap, has_classes=sphere.data_reduce == "MODE")
        if sphere.texture:
            base = ImageLook.of(by_direction(sphere), matrix)
        elif shows_terrain_under_data(sphere):
            base = TerrainLook.of(sphere, matrix)
        else:
            if sphere.data_opacity < 1 and not sphere.regions:
                warn("data_opacity needs a texture or a relief to show under the data")
            return look
        return replace(look, base=base, opacity=sphere.data_opacity, textures=base.textures, space=base.space)

    def recipe(self) -> dict[str, Any]:
        own = {
            "colormap": self.colormap,
            "classes": self.has_classes,
            "opacity": self.opacity if self.opacity < 1 else None,
        }
        if self.base:  # All of that is under one key, which an earlier release's material lacks.
            plain = replace(self, base=None, textures=Textures(), space=None)
            return plain.recipe() | {"base": self.base.recipe()}
        return super().recipe() | own

    def nature_images(self) -> tuple[Sphere | None, tuple[str, ...]]:
        return self.base.nature_images() if self.base else (None, ())

    def painters(self, sources: PaintSources, step: float) -> list[Painter]:
        assert sources.data
        sampler, under = sources.data.sampler((step, step)), []
        if self.base:
            textures = TextureSources(self.textures, sources.sphere, sources.images)
            under = [textures.painter(step), *self.base.painters(sources, step)]

        def paint(up: Floats) -> dict[str, Floats]:
            fractions = sampler(up)[FRACTION]
            colors = colors_of(fractions, self.colormap)[:, :3]
            if under:
                base = {name: each for painter in under for name, each in painter(up).items()}[COLOR_MAP][
                    :, :3
                ]
                colors = base + (colors - base) * (self.opacity * (fractions[:, None] >= 0))
            return {COLOR_MAP: colors}

        return [paint]

    def plain_material(self) -> PlainMaterial:
        return PlainMaterial(is_matt=True, opacity=1.0 if self.base else self.opacity)

    def face_colors(self) -> tuple[str, Callable[[Floats], Floats]] | None:
        return None if self.base else (FRACTION_ATTRIBUTE, partial(colors_of, colormap=self.colormap))

    def export_losses(self, support: FormatSupport) -> list[str]:
        return (
            [] if support.materials or (support.corner_colors and not self.base) else ["the colours of data"]
        )
