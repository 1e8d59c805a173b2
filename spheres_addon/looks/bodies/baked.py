"""A baked look is another look, painted once from the true surface into plain maps."""

from collections.abc import Mapping, Sequence
from dataclasses import field, replace
from typing import Any, Self

import numpy as np

from ...form.declaration import Affects
from ...form.form import Form
from ...frozen import frozen
from ...mesh.arrays import Floats
from ...projection.pixels import resized
from .. import recipes
from ..flooding import with_flood
from ..look import FormatSupport, GeneratedImage, Look, PlainMaterial
from ..map_names import ALL_MAPS, COLOR_MAP, NORMAL_MAP, SRGB_MAPS, Maps
from ..mapping import ImageMapping
from ..maps.painting import RELIEF_TILT, Painter, PaintSources, as_bytes, canvas_of, paint_canvas, texel_step
from ..maps.texture_painting import TextureSources
from ..ramps import Stops
from ..textures import Textures
from .image import ImageLook


@frozen(kw_only=True)
class BakedLook(Look):
    is_baked = True

    source: Look
    sphere: Form = field(compare=False)  # It lacks all other settings, so the bake cannot depend on them.
    facts: Mapping[str, Any] = field(hash=False)  # its type and its settings
    edited_ramps: Mapping[str, Stops] = field(default_factory=dict, hash=False)

    @classmethod
    def of_source(cls, source: Look, sphere: Form) -> Self:
        return cls(
            color=source.color,
            textures=source.textures,
            has_air=source.has_air,
            dials=source.dials,
            flood_palette=source.flood_palette,
            source=source,
            sphere=sphere.reduced_to(Affects.BAKE),
            facts=sphere.body_facts(Affects.BAKE),
        )

    def moved(self, matrix: Floats) -> Self:
        """Its maps follow the UVs, wherever the mesh is."""
        return self

    @property
    def label(self) -> str:
        return self.source.label

    def recipe(self) -> dict[str, Any]:
        """Leave out the paths, which may be mended when the .blend file moves."""
        return self.source.recipe() | {"baked": self.sphere.body_facts(Affects.BAKE, with_paths=False)}

    def map_recipe(self, name: str, file_versions: Sequence[str]) -> str:
        """Return the recipe of one baked map, which also depends on what the sphere's files hold."""
        return recipes.to_json(name, facts=[self.facts, file_versions], ramps=self.edited_ramps or None)

    def as_image_look(self) -> Look:
        """Return the look that shows the baked maps, which follow the UVs."""
        mapping = replace(ImageMapping.through_uvs(self.sphere), per_pixel=False)
        return ImageLook(
            color=self.color,
            textures=Textures(
                mapping=mapping,
                has_alpha=self.textures.has_alpha,
                night_strength=self.textures.night_strength,
            ),
            has_air=self.has_air,
            dials=self.dials,
            flood_palette=self.flood_palette,
        )

    @property
    def is_emissive(self) -> bool:
        return self.source.is_emissive

    @property
    def has_ramps(self) -> bool:
        return self.source.has_ramps

    def test_grid(self) -> GeneratedImage | None:
        return self.source.test_grid()

    def with_ramps(self, ramps: Mapping[str, Stops]) -> Look:
        return replace(self, source=self.source.with_ramps(ramps), edited_ramps=dict(ramps))

    @property
    def maps(self) -> tuple[str, ...]:
        given = {COLOR_MAP, NORMAL_MAP, *self.source.maps}
        if self.plain_material().is_unlit:
            given.remove(NORMAL_MAP)
        return tuple(name for name in ALL_MAPS if name in given)

    def painters(self, sources: PaintSources, step: float) -> list[Painter]:
        painters = self.source.painters(sources, step)
        # A look that reads the terrain gives its tilts already, and parted tiles are level.
        if (
            sources.relief
            and sources.sphere.is_round
            and not (self.source.reads_terrain or sources.sphere.has_gaps)
        ):
            relief = sources.relief.at_step(step)
            relief.prepare()
            painters.append(lambda up: {RELIEF_TILT: relief.tilts(up)})
        return painters

    def paint(self, sources: PaintSources) -> Maps:
        sphere = sources.sphere
        textures = TextureSources(self.textures, sphere, sources.images)
        step = texel_step(sphere, sphere.bake)
        painters = with_flood([textures.painter(step), *self.painters(sources, step)], self.source, sources)
        canvas = canvas_of(sphere, sources.surfaces(), sphere.bake, with_axes=True)
        size = canvas.height, canvas.width
        uv_maps = {
            name: resized(
                each,
                *size,
                is_srgb=name in SRGB_MAPS,
                weigh_by_alpha=self.textures.shows_straight_alpha(name, each),
            )
            for name, each in textures.uv_maps().items()
        }
        detail = uv_maps.pop(NORMAL_MAP, None)
        is_faceted = (
            not sphere.is_round or sphere.has_gaps or sphere.has_flat_sides or sphere.traits.column_height
        )
        painted = paint_canvas(canvas, sphere, painters, detail, true_normals=not is_faceted)
        plain_color = np.broadcast_to(as_bytes(COLOR_MAP, np.array(self.color)), (*size, 3))
        return (
            {COLOR_MAP: plain_color}
            | {name: as_bytes(name, each) for name, each in uv_maps.items()}
            | painted
        )

    def plain_material(self) -> PlainMaterial:
        return self.source.plain_material()

    def export_losses(self, support: FormatSupport) -> list[str]:
        return self.source.export_losses(support)
