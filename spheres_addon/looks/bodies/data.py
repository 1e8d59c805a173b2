"""The data look shows each face's value through a colour map."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, Self

from ...fields.field import FRACTION
from ...form.conditions import shows_terrain_under_data
from ...form.form import Form
from ...form.traits import ColorMap
from ...frozen import frozen
from ...mesh.arrays import Floats
from ..colormaps import colors_of
from ..look import FormatSupport, Look, PlainMaterial
from ..map_names import COLOR_MAP
from ..mapping import by_direction
from ..maps.painting import Painter, PaintSources
from ..maps.texture_painting import TextureSources
from ..textures import Textures
from .image import ImageLook
from .terrain import TerrainLook

FRACTION_ATTRIBUTE = "value_share"


@frozen(kw_only=True)
class DataLook(Look):
    kind = "DATA"
    painted_maps = (COLOR_MAP,)

    colormap: ColorMap
    is_lit: bool = True
    has_classes: bool = False  # its values may stand for classes
    opacity: float = 1.0
    has_clear_gaps: bool = False  # a face without a value is not drawn
    base: Look | None = None  # which shows through, and where there is no value

    @classmethod
    def of(cls, sphere: Form, matrix: Floats | None = None) -> Look:
        colors = sphere.traits.face_colors
        assert colors
        look = cls(
            color=sphere.color, colormap=colors.colormap, has_classes=colors.has_classes, is_lit=colors.is_lit
        )
        if sphere.texture:
            base = ImageLook.of(by_direction(sphere), matrix)
        elif shows_terrain_under_data(sphere):
            base = TerrainLook.of(sphere, matrix)
        else:
            return look
        return replace(look, base=base, opacity=colors.opacity, textures=base.textures, space=base.space)

    def in_surroundings(self, **fields: Any) -> Self:
        return replace(self, base=self.base and self.base.in_surroundings(**fields), **fields)

    def recipe(self) -> dict[str, Any]:
        own = {
            "colormap": self.colormap.name,
            "colors": self.colormap.own or None,
            "reversed": self.colormap.is_reversed,
            "class_count": self.colormap.classes or None,
            "unlit": not self.is_lit,
            "classes": self.has_classes,
            "clear_gaps": self.has_clear_gaps,
            "opacity": self.opacity if self.opacity < 1 else None,
        }
        if self.base:  # All of that is under one key, which an earlier release's material lacks.
            plain = replace(self, base=None, textures=Textures(), space=None)
            return plain.recipe() | {"base": self.base.recipe()}
        return super().recipe() | own

    @property
    def is_all_unlit(self) -> bool:
        """Return whether what lies under the data is unlit too, as a plain base map is."""
        return not self.is_lit and (not self.base or self.textures.paths.keys() == {"texture"})

    @property
    def is_emissive(self) -> bool:
        return not self.is_lit or super().is_emissive

    def nature_images(self) -> tuple[Form | None, tuple[str, ...]]:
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
        return PlainMaterial(
            is_matt=True, is_unlit=self.is_all_unlit, opacity=1.0 if self.base else self.opacity
        )

    def face_colors(self) -> tuple[str, Callable[[Floats], Floats]] | None:
        return None if self.base else (FRACTION_ATTRIBUTE, partial(colors_of, colormap=self.colormap))

    def face_opacities(self, values: Floats) -> Floats:
        return super().face_opacities(values) * (values >= 0 if self.has_clear_gaps else 1)

    def export_losses(self, support: FormatSupport) -> list[str]:
        if not support.materials:
            return [] if support.corner_colors and not self.base else ["the colours of data"]
        is_mixed = not (self.is_lit or self.is_all_unlit or support.nodes)
        return ["unlit data over a lit ground: both are lit"] if is_mixed else []
