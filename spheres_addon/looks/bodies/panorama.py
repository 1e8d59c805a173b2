"""The panorama look is an unlit image or movie, which can scroll behind a mask."""

from dataclasses import replace
from typing import Any

from ...form.form import Form
from ...form.framing import WHOLE_IMAGE
from ...frozen import frozen
from ...mesh.arrays import Floats
from ..look import FormatSupport, Look, PlainMaterial
from ..mapping import ImageMapping, image_projection
from .image import ImageLook


@frozen(kw_only=True)
class PanoramaLook(ImageLook):
    kind = "PANORAMA"
    is_emissive = True

    scroll: tuple[float, float] = (0.0, 0.0)  # images a second, east and north
    mask: tuple[float, float, float, float] = WHOLE_IMAGE

    @classmethod
    def of(cls, sphere: Form, matrix: Floats | None = None) -> Look:
        panorama: Any = sphere  # Only that type has this look, and its settings.
        frame = panorama.map_frame()
        # It keeps its UVs in any projection, since scrolling and the mask are laid out in them.
        mapping = ImageMapping.through_uvs(panorama)
        if projection := image_projection(panorama):
            mapping = replace(mapping, projection=projection, per_pixel=True)
        if panorama.texture and panorama.stereo != "MONO":
            mapping = replace(mapping, stereo=panorama.stereo)
        scroll = panorama.scroll_east / 360 / frame.width, panorama.scroll_north / 180 / frame.height
        return cls.with_mapping(panorama, matrix, mapping, scroll=scroll, mask=panorama.mask)

    def recipe(self) -> dict[str, Any]:
        return super().recipe() | {
            "scroll": self.scroll if any(self.scroll) else None,
            "mask": None if self.mask == WHOLE_IMAGE else self.mask,
        }

    def plain_material(self) -> PlainMaterial:
        return PlainMaterial(has_alpha=self.textures.has_alpha, is_matt=True, is_unlit=True)

    def export_losses(self, support: FormatSupport) -> list[str]:
        losses = super().export_losses(support)
        if not support.nodes:
            in_use = {
                "stereo": self.textures.mapping.stereo,
                "scroll_east": self.scroll[0],
                "scroll_north": self.scroll[1],
                "mask": self.mask != WHOLE_IMAGE,
            }
            losses += [name for name, is_used in in_use.items() if is_used]
        return losses
