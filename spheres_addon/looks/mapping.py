"""A mapping says how a look's images lie on the sphere: through the UVs, or by direction."""

from dataclasses import astuple, field, replace
from typing import Any, Self, TypeVar

from ..errors import SphereError
from ..form.conditions import has_lat_lon_uvs
from ..form.form import Form
from ..frozen import frozen
from ..mesh.arrays import Array
from ..projection.frame import MapFrame
from ..projection.image_layouts import ASPECTS, Projection, projection_named
from .recipes import frame_values

AnyForm = TypeVar("AnyForm", bound=Form)


@frozen(kw_only=True)
class ImageMapping:
    frame: MapFrame | None = None  # of lat/lon UVs
    per_pixel: bool = False  # latitude and longitude are worked out for each pixel
    cells: str | None = None  # a cube's UV layout, whose cells must not bleed into each other
    projection: Projection | None = None  # of images that are read by direction
    is_cube_map: bool = False  # each image is a strip or a cross, as its shape says, and is read by direction
    stereo: str | None = None
    # These two only decide whether an image's shape is warned of.
    uv_layout: str = field(default="", compare=False)
    follows_crop: bool = field(default=False, compare=False)

    @classmethod
    def of(cls, sphere: Form) -> Self:
        """Return the mapping that the sphere's images ask for."""
        if not sphere.images():
            return cls()
        if projection := image_projection(sphere):
            return cls(projection=projection)
        return cls.through_uvs(sphere)

    @classmethod
    def through_uvs(cls, sphere: Form) -> Self:
        frame = sphere.map_frame() if has_lat_lon_uvs(sphere) else None
        return cls(
            frame=frame,
            per_pixel=sphere.per_pixel and frame is not None,
            cells=sphere.uv_layout if sphere.uv_layout in ("CUBE_STRIP", "CUBE_CROSS") else None,
            uv_layout=sphere.uv_layout,
            follows_crop=sphere.follows_crop,
        )

    def recipe(self) -> dict[str, Any]:
        return {
            "frame": frame_values(self.frame),
            "per_pixel": self.per_pixel,
            "cells": self.cells,
            "projection": self.projection and astuple(self.projection),
            "stereo": self.stereo,
        }

    @property
    def is_by_direction(self) -> bool:
        return self.projection is not None or self.is_cube_map

    @property
    def has_six_files(self) -> bool:
        return self.projection is not None and self.projection.name == "CUBE_FACES"

    @property
    def eyes(self) -> tuple[int, int]:
        """Return the columns and rows of eyes' views in an image."""
        return {"SIDE_BY_SIDE": (2, 1), "TOP_BOTTOM": (1, 2)}.get(self.stereo or "", (1, 1))

    def left_eye(self, pixels: Array) -> Array:
        columns, rows = self.eyes
        return pixels[len(pixels) - len(pixels) // rows :, : pixels.shape[1] // columns]


def image_projection(sphere: Form) -> Projection | None:
    """Return the projection of the sphere's images, or None if it has none or they follow the UVs."""
    if not (images := sphere.images()):
        return None
    if projection := sphere.projection():
        return projection
    if images.keys() == {"night_map"} and sphere.uv_layout in ("NONE", "TILE"):
        return projection_named("EQUIRECT", sphere.map_center)  # these UVs cannot show a map
    return None


def by_direction(sphere: AnyForm) -> AnyForm:
    """Return the sphere without a bake, and with the projection named that its images have in the UVs."""
    if (
        sphere.image_layout == "UV"
        and (sphere.images() or sphere.traits.has_sky_pictures)
        and sphere.material != "CUBEMAP"
    ):
        layout = "EQUIRECT" if sphere.uv_layout in ("NONE", "TILE") else sphere.uv_layout
        if layout not in ASPECTS or not sphere.map_frame().is_whole:
            raise SphereError("it is not known how the images lie on the globe: set image_layout")
        sphere = replace(sphere, image_layout=layout)
    return replace(sphere, bake=0) if sphere.bake else sphere
