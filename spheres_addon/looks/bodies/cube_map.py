"""The cube map look reads strips or crosses by direction. Its normal map is in object space."""

import numpy as np

from ...form.form import Form
from ...frozen import frozen
from ...mesh.arrays import Floats
from ...projection.grid_images import cube_grid
from ...projection.pixels import encoded
from .. import recipes
from ..look import GeneratedImage, Look
from ..mapping import ImageMapping, image_projection
from .image import ImageLook


@frozen(kw_only=True)
class CubeMapLook(Look):
    kind = "CUBEMAP"

    @classmethod
    def of(cls, sphere: Form, matrix: Floats | None = None) -> Look:
        if image_projection(sphere):  # a named projection overrides the images' shapes
            return ImageLook.of(sphere, matrix)
        return cls.with_mapping(sphere, matrix, ImageMapping(is_cube_map=True))

    def test_grid(self) -> GeneratedImage | None:
        if self.textures.paths:
            return None
        return GeneratedImage("Cube Grid", recipes.of_grid(None), lambda: encoded(cube_grid(), np.uint8))
