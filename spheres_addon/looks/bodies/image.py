"""The image look shows the user's images, or else a test grid."""

import numpy as np

from ...form.conditions import has_uvs
from ...form.form import Form
from ...frozen import frozen
from ...mesh.arrays import Floats
from ...projection.frame import MapFrame
from ...projection.grid_images import lat_lon_grid
from ...projection.image_layouts import projection_named
from ...projection.pixels import encoded
from .. import recipes
from ..look import GeneratedImage, Look
from ..mapping import ImageMapping


@frozen(kw_only=True)
class ImageLook(Look):
    kind = "IMAGE"

    @classmethod
    def of(cls, sphere: Form, matrix: Floats | None = None) -> Look:
        if sphere.images():
            mapping = ImageMapping.of(sphere)
        elif has_uvs(sphere):
            mapping = ImageMapping.through_uvs(sphere)
        else:
            mapping = ImageMapping(projection=projection_named("EQUIRECT"))
        return cls.with_mapping(sphere, matrix, mapping)

    def test_grid(self) -> GeneratedImage | None:
        if self.textures.paths:
            return None
        frame = self.textures.mapping.frame or MapFrame()
        return GeneratedImage(
            "Lat-Lon Grid", recipes.of_grid(frame), lambda: encoded(lat_lon_grid(frame), np.uint8)
        )
