"""The user's images become plain maps: as they are if they follow the UVs, and else through fields."""

from collections.abc import Mapping

import numpy as np

from ...fields.field import slopes
from ...fields.images import ImageField, in_object_space
from ...files.image_files import ImageData
from ...form.form import Form
from ...form.material_settings import COLOR_SETTINGS
from ...mesh.arrays import Array, Floats, dot
from ...projection.image_layouts import Projection
from ...projection.map_images import even_slopes, lat_lon_slopes, tilted_normals
from ...projection.pixels import decoded, grey, has_alpha, resized, with_alpha
from ..map_names import NIGHT_MAP, NORMAL_MAP, ROUGHNESS_MAP, Maps
from ..textures import Textures
from .normal_maps import check_normal_map
from .painting import Painter

_ROUGHNESS_SETTINGS = {"roughness_map", "specular_map"}


class TextureSources:
    """This class sorts a look's images into `fields`, read by direction, and those that follow the UVs."""

    def __init__(self, textures: Textures, sphere: Form, images: Mapping[str, ImageData]) -> None:
        self._textures, self._sphere = textures, sphere
        self.fields: dict[str, ImageField] = {}
        self._in_uvs: dict[str, Array] = {}
        for name, image in images.items():
            if name == "bump_map" and textures.bump_is_relief:
                continue  # the relief's own slopes are painted in its place
            height, width = image.pixels.shape[:2]
            pixels = textures.mapping.left_eye(image.pixels)
            if projection := textures.projection_for(name, (width, height), image.crop):
                self.fields[name] = self._field(name, pixels, projection)
            else:
                self._in_uvs[name] = pixels

    def _field(self, name: str, pixels: Array, projection: Projection) -> ImageField:
        """Return an image as a field. A normal map gives unit normals in the sphere's space."""
        if name == "normal_map" and self._textures.mapping.is_cube_map:
            return ImageField(projection.sheets(decoded(pixels[..., :3]) * 2 - 1), projection)
        if name == "normal_map":
            return in_object_space(projection.sheets(pixels), projection)
        weigh_by_alpha = self._textures.shows_straight_alpha(name, pixels)
        if name == "texture" and self._textures.has_alpha and not has_alpha(pixels):
            pixels = with_alpha(pixels)
        is_srgb = name in COLOR_SETTINGS
        return ImageField(projection.sheets(pixels), projection, is_srgb, weigh_by_alpha=weigh_by_alpha)

    def painter(self, step: float) -> Painter:
        """Return the painter of the images that are read by direction."""
        samplers = {name: each.pixel_sampler((step, step)) for name, each in self.fields.items()}
        bump = samplers.pop("bump_map", None)
        facing = -1 if self._textures.mapping.is_cube_map and self._sphere.inside else 1

        def paint(up: Floats) -> dict[str, Floats]:
            found = {name: sampler(up) for name, sampler in samplers.items()}
            for name in found.keys() & _ROUGHNESS_SETTINGS:
                found[ROUGHNESS_MAP] = self._textures.roughness_from(name, found.pop(name))
            if NIGHT_MAP in found:
                found[NIGHT_MAP] = self._textures.as_lights(found[NIGHT_MAP])
            if (normals := found.get(NORMAL_MAP)) is not None:
                rise = dot(normals, up)[:, None]
                found[NORMAL_MAP] = (normals - up * rise) * facing / np.maximum(rise, 0.02)
            if bump:
                reach = max(step, self.fields["bump_map"].finest) / 2
                _, gradient = slopes(lambda at: grey(bump(at)), up, reach)
                found[NORMAL_MAP] = found.get(NORMAL_MAP, 0) - self._sphere.bump_depth * gradient
            return found

        return paint

    def uv_maps(self) -> Maps:
        """Return the images that follow the UVs, restated for viewers that know no bump or specular map."""
        images = self._in_uvs
        maps = {name: images[name] for name in COLOR_SETTINGS if name in images}
        if NIGHT_MAP in maps and self._textures.changes_night:
            maps[NIGHT_MAP] = self._textures.as_lights(decoded(maps[NIGHT_MAP], is_srgb=True))
        if "normal_map" in images:
            check_normal_map(images["normal_map"], "normal_map")
            maps[NORMAL_MAP] = images["normal_map"][..., :3]
        for name in images.keys() & _ROUGHNESS_SETTINGS:
            maps[ROUGHNESS_MAP] = self._textures.roughness_from(name, decoded(images[name]))
        if "bump_map" in images:
            maps[NORMAL_MAP] = self._bumped(images["bump_map"], images.get("normal_map"))
        return maps

    def _bumped(self, bump: Array, normal_map: Array | None) -> Array:
        """Return a normal map with the bump map's slopes added, at the size of the larger of the two."""
        size = bump.shape[:2]
        if normal_map is not None:
            size = max(size, normal_map.shape[:2])
            normal_map = resized(normal_map[..., :3], *size)
        heights = grey(resized(bump[..., :3], *size))
        if frame := self._textures.mapping.frame:
            gradient = lat_lon_slopes(heights, frame)
        else:
            gradient = even_slopes(heights, self._sphere.uv_area())
        return tilted_normals(normal_map, gradient, self._sphere.bump_depth)
