"""The pattern look colours a ball. Where the mesh is too coarse for its seams, it shades those too."""

from dataclasses import astuple, replace
from typing import Any, NamedTuple, Self

import numpy as np

from ...fields.field import slopes
from ...fields.patterns import Marks, Pattern
from ...form.conditions import has_lat_lon_uvs
from ...form.form import Form
from ...frozen import frozen
from ...mesh.arrays import Array, Floats
from ...projection.coordinates import directions
from ...projection.frame import MapFrame
from .. import recipes
from ..look import FormatSupport, GeneratedImage, Look, PlainMaterial
from ..map_names import COLOR_MAP, NORMAL_MAP, ROUGHNESS_MAP
from ..mapping import ImageMapping
from ..maps.painting import Painter, PaintSources, as_bytes
from ..ramps import stops
from ..space import magnification_of

# It holds each vertex's place on the bare shape, so that the pattern follows any deformation.
PATTERN_ATTRIBUTE = "pattern_place"
_SOLID_ROWS = 192


class Finish(NamedTuple):
    colors: str  # the first, the second and the seam's, in sRGB
    roughness: float
    seam_roughness: float
    is_metal: bool = False


FINISHES = {
    "FOOTBALL": Finish("f2f2f0 141414 555555", 0.33, 0.7),
    "GOLF": Finish("f6f6f4 f6f6f4 f6f6f4", 0.2, 0.2),
    "TENNIS": Finish("c6de2c c6de2c ecebdc", 1.0, 0.75),
    "BASEBALL": Finish("efe9dc 6b5f50 b3141b", 0.5, 0.8),
    "BASKETBALL": Finish("c8541a c8541a 120f0e", 0.55, 0.45),
    "MIRROR": Finish("f0f0f2 f0f0f2 202020", 0.03, 0.8, is_metal=True),
}


@frozen(kw_only=True)
class PatternLook(Look):
    kind = "PATTERN"

    pattern: Pattern
    colors: tuple[tuple[float, ...], ...]  # linear
    radius: float  # which is 0 unless it shades the pattern's heights
    has_solid_picture: bool = False

    @classmethod
    def of(cls, sphere: Form, matrix: Floats | None = None) -> Look:
        shown = sphere.traits.pattern
        assert shown
        usual = FINISHES[shown.pattern.style].colors.split()
        if shown.colors and usual[0] == usual[1]:  # A ball of one colour stays so.
            usual[1] = shown.colors[0]
        codes = [*shown.colors, *usual[len(shown.colors) :]]
        colors = tuple(each[1:4] for each in stops(" ".join(f"0 {code}" for code in codes)))
        look = cls.with_mapping(
            sphere,
            matrix,
            ImageMapping.of(sphere),
            pattern=shown.pattern,
            colors=colors,
            radius=0.0 if shown.is_in_mesh else sphere.radius,
            has_solid_picture=has_lat_lon_uvs(sphere)
            and sphere.map_frame() == MapFrame()
            and not sphere.images(),
        )
        return replace(look, color=colors[0])  # type: ignore[arg-type]

    @property
    def label(self) -> str:
        return self.pattern.style.title()

    @property
    def finish(self) -> Finish:
        return FINISHES[self.pattern.style]

    @property
    def is_bumped(self) -> bool:
        return bool(self.radius and self.pattern.reach)

    def moved(self, matrix: Floats) -> Self:
        return replace(super().moved(matrix), radius=round(self.radius * magnification_of(matrix), 9))

    def recipe(self) -> dict[str, Any]:
        own = {"pattern": astuple(self.pattern), "colors": self.colors, "radius": self.radius}
        return super().recipe() | own | {"solid_picture": self.has_solid_picture}

    def roughness(self, marks: Marks) -> Any:
        return marks.seam * (self.finish.seam_roughness - self.finish.roughness) + self.finish.roughness

    def _painted(self, up: Floats, blur: float) -> dict[str, Floats]:
        marks = Marks(*(each[:, None] for each in self.pattern.marks(tuple(up.T), blur)))
        first, second, seam = np.array(self.colors, np.float32)
        color = first + (second - first) * marks.second
        return {COLOR_MAP: color + (seam - color) * marks.seam, ROUGHNESS_MAP: self.roughness(marks)}

    def generated_images(self) -> dict[str, GeneratedImage]:
        """Return a small picture for Solid view, which shows no nodes."""

        def draw() -> Array:
            rows, columns = (np.indices((_SOLID_ROWS, 2 * _SOLID_ROWS)).reshape(2, -1) + 0.5) * (
                180 / _SOLID_ROWS
            )
            colors = self._painted(
                directions(rows - 90, columns - 180).astype(np.float32), np.pi / _SOLID_ROWS
            )[COLOR_MAP]
            return as_bytes(COLOR_MAP, colors).reshape(_SOLID_ROWS, -1, 3)

        recipe = recipes.of_facts("pattern", self.pattern.style, self.pattern.width, self.colors)
        return {COLOR_MAP: GeneratedImage(self.label, recipe, draw)} if self.has_solid_picture else {}

    @property
    def painted_maps(self) -> tuple[str, ...]:
        return tuple(each for each in (COLOR_MAP, ROUGHNESS_MAP) if each not in self.textures.maps)

    def painters(self, sources: PaintSources, step: float) -> list[Painter]:
        def paint(up: Floats) -> dict[str, Floats]:
            maps = {name: each for name, each in self._painted(up, step).items() if name in self.painted_maps}
            if self.is_bumped and sources.makes_normals:
                heights = slopes(lambda at: self.pattern.marks(tuple(at.T), 1).height, up, step / 2)
                maps[NORMAL_MAP] = -heights[1]
            return maps

        return [paint]

    def plain_material(self) -> PlainMaterial:
        return PlainMaterial(has_alpha=self.textures.has_alpha, is_metal=self.finish.is_metal)

    def export_losses(self, support: FormatSupport) -> list[str]:
        is_lost = self.is_bumped and not support.materials
        return (
            super().export_losses(support)
            + ["the pattern: raise the resolution until it is in the mesh"] * is_lost
        )
