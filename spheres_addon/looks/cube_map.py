"""The cube map look reads strips or crosses by direction. Its normal map is in object space."""

from dataclasses import dataclass

import numpy as np

from ..mesh.arrays import Floats
from ..projection.grid_images import cube_grid
from ..projection.pixels import encoded
from ..settings.sphere import Sphere
from . import recipes
from .image import ImageLook
from .look import GeneratedImage, Look
from .mapping import ImageMapping, image_projection


@dataclass(frozen=True, kw_only=True)
class CubeMapLook(Look):
    kind = "CUBEMAP"

    @classmethod
    def of(cls, sphere: Sphere, matrix: Floats | None = None) -> Look:
        if image_projection(sphere):  # a named projection overrides the images' shapes
            return ImageLook.of(sphere, matrix)
        return cls.with_mapping(sphere, matrix, ImageMapping(is_cube_map=True))

    def test_grid(self) -> GeneratedImage | None:
        if self.textures.paths:
            return None
        return GeneratedImage("Cube Grid", recipes.of_grid(None), lambda: encoded(cube_grid(), np.uint8))
