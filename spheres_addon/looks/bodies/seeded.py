"""A seeded look colours a field. Its nodes read that from a packed map, and an export samples it afresh."""

from abc import ABC, abstractmethod
from dataclasses import astuple, replace
from typing import Any, ClassVar, cast

import numpy as np

from ...fields.field import Field
from ...fields.images import lat_lon_image
from ...form.form import Form
from ...frozen import frozen
from ...mesh.arrays import Array, Floats
from ...projection.image_layouts import projection_named
from .. import recipes
from ..look import Color, GeneratedImage, Look
from ..map_names import COLOR_MAP
from ..mapping import ImageMapping
from ..maps.painting import Painter, PaintSources
from ..space import SphereSpace

FIELD_MAP = "field_map"
BY_DIRECTION = ImageMapping(projection=projection_named("EQUIRECT"))


@frozen(kw_only=True)
class SeededLook(Look, ABC):
    painted_maps = (COLOR_MAP,)
    is_shared = False
    usual_color: ClassVar[Color]  # while the setting `color` is at its default
    rows: ClassVar[int] = 1024  # of the packed map

    seed: int

    @classmethod
    def of(cls, sphere: Form, matrix: Floats | None = None) -> Look:
        look = cls.with_mapping(
            sphere, matrix, ImageMapping.of(sphere), space=SphereSpace.of(sphere, matrix), seed=sphere.seed
        )
        return replace(look, color=cls.usual_color) if sphere.color == Form.color else look

    @property
    @abstractmethod
    def field(self) -> Field: ...

    @abstractmethod
    def colored(self, *channels: Any) -> list[Any]:
        """Return linear red, green and blue for the field's channels, which are arrays or sockets."""

    def recipe(self) -> dict[str, Any]:
        return super().recipe() | {"seed": self.seed}

    def generated_images(self) -> dict[str, GeneratedImage]:
        def draw() -> Array:
            pixels = lat_lon_image(self.field, self.rows, dtype=np.uint8)
            # A second channel would be taken for alpha.
            return np.dstack([pixels, np.zeros_like(pixels[..., :1])]) if pixels.shape[2] == 2 else pixels

        return {
            FIELD_MAP: GeneratedImage(
                self.label, recipes.of_facts(self.kind, astuple(cast(Any, self.field))), draw, is_data=True
            )
        }

    def painters(self, sources: PaintSources, step: float) -> list[Painter]:
        sampler = self.field.pixel_sampler((step, step))
        return [lambda up: {COLOR_MAP: np.stack(self.colored(*sampler(up).T), axis=1)}]
