"""Clouds are white, with an opacity that comes from a seed or from an image."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from ..fields.clouds import DENSITY, Clouds
from ..fields.images import lat_lon_image
from ..fields.noise import ramp
from ..files.image_files import ImageData
from ..mesh.arrays import Array, Floats
from ..projection.image_layouts import projection_named
from ..projection.pixels import decoded, encoded, grey, has_alpha
from ..settings.sphere import Sphere
from . import recipes
from .look import FormatSupport, GeneratedImage, Look, PlainMaterial
from .map_names import COLOR_MAP, Maps
from .mapping import ImageMapping
from .painting import Painter, PaintSources, as_bytes
from .space import SphereSpace
from .textures import Textures

CLOUD_WHITE = 0.9
_DENSITY_ROWS = 128  # nodes add what is finer


@dataclass(frozen=True, kw_only=True)
class _CloudLook(Look):
    kind = "CLOUDS"
    is_translucent = True

    def plain_material(self) -> PlainMaterial:
        return PlainMaterial(has_alpha=True, is_matt=True)


@dataclass(frozen=True, kw_only=True)
class SeededCloudLook(_CloudLook):
    painted_maps = (COLOR_MAP,)

    seed: int
    cover: float  # the fraction of the sky

    @classmethod
    def on_layer(cls, layer: Sphere, seed: int, cover: float) -> Self:
        textures = Textures(mapping=ImageMapping(projection=projection_named("EQUIRECT")))
        return cls(
            textures=textures, space=SphereSpace(SphereSpace.of(layer).to_sphere), seed=seed, cover=cover
        )

    def recipe(self) -> dict[str, Any]:
        return super().recipe() | {"weather": (self.seed, self.cover)}

    def generated_images(self) -> dict[str, GeneratedImage]:
        def draw() -> Array:
            return encoded(lat_lon_image(Clouds(self.seed), _DENSITY_ROWS), np.uint8)

        return {
            "cloud_map": GeneratedImage("Clouds", recipes.of_facts("clouds", self.seed), draw, is_data=True)
        }

    def painters(self, sources: PaintSources, step: float) -> list[Painter]:
        sampler, edges = Clouds(self.seed).sampler((step, step)), [*map(float, cloud_edges(self.cover))]
        return [lambda up: {COLOR_MAP: _white_with(ramp(sampler(up)[DENSITY], *edges))}]

    def export_losses(self, support: FormatSupport) -> list[str]:
        return [] if support.materials else ["clouds"]


@dataclass(frozen=True, kw_only=True)
class CloudMapLook(_CloudLook):
    """The opacity is the image's alpha, or its brightness if it has no alpha that says anything."""

    @classmethod
    def on_layer(cls, layer: Sphere) -> Self:
        """Return the look of a layer that has the cloud map as its texture."""
        look = cls.with_mapping(layer, None, ImageMapping.of(layer))
        return replace(look, textures=replace(look.textures, paths={"cloud_map": layer.texture}))

    def paint(self, sources: PaintSources) -> Maps:
        image = sources.images["cloud_map"]
        return super().paint(replace(sources, images={"texture": as_clouds(image)}))


def as_clouds(image: ImageData) -> ImageData:
    """Return a cloud map as white, with its opacity in the alpha."""
    values = decoded(image.pixels)
    opacity = values[..., -1] if has_alpha(values) and values[..., -1].min() < 1 else grey(values)
    return replace(image, pixels=as_bytes(COLOR_MAP, _white_with(opacity)))


def cloud_edges(cover: Any) -> tuple[Any, Any]:
    """Return the densities at which a cloud begins, and at which it is thickest. `cover` may be a socket."""
    softness = np.minimum(1.3 * np.minimum(cover, 1 - cover), 0.34) + 1e-3
    # A full cover leaves no thin spot, and a clear sky no speck.
    middle = 1 - cover - (cover > 1 - 1e-7) + (cover < 1e-7)
    return middle - softness, middle + softness


def _white_with(opacity: Floats) -> Floats:
    """Return linear RGBA."""
    white = np.broadcast_to(np.float32(CLOUD_WHITE), (*opacity.shape, 3))
    return np.concatenate([white, opacity[..., None]], axis=-1, dtype=np.float32)
