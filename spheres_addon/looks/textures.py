"""A look's textures are the user's image files, and how each is read."""

from collections.abc import Callable, Mapping
from dataclasses import field
from typing import Any, Self

import numpy as np

from ..errors import SphereError, warn
from ..files.image_files import projection_of
from ..form.form import Form
from ..frozen import frozen
from ..mesh.arrays import Array, Floats
from ..projection.charts import cube_map_layout
from ..projection.frame import MapFrame
from ..projection.image_layouts import Projection, layout_warnings
from ..projection.pixels import grey, has_straight_alpha
from .map_names import COLOR_MAP, NORMAL_MAP, ROUGHNESS_MAP
from .mapping import ImageMapping

_FULL_RANGE = (0.0, 1.0)
_STREET_LAMP = 1.0, 0.56, 0.2

# For each image setting, this names the plain map that it ends up in.
_MAP_OF = {"bump_map": NORMAL_MAP, "specular_map": ROUGHNESS_MAP, "cloud_map": COLOR_MAP}


def _product(matrix: Floats, colors: Floats) -> Floats:
    """Return the matrix times each colour, which may be a grey or have an alpha."""
    return colors[..., [0, 1, 2] if colors.shape[-1] > 2 else [0, 0, 0]] @ matrix.T.astype(np.float32)


@frozen(kw_only=True)
class Textures:
    paths: Mapping[str, str] = field(default_factory=dict, hash=False)  # by setting
    mapping: ImageMapping = field(default_factory=ImageMapping)
    has_alpha: bool = False
    bump_distance: float = 0.0
    bump_is_relief: bool = False  # the bump map then replaces the mesh's slopes, and does not add to them
    roughness_range: tuple[float, float] = _FULL_RANGE
    night_strength: float = 1.0
    night_black: float = 0.0
    night_warmth: float = 0.0

    @classmethod
    def of(cls, sphere: Form, mapping: ImageMapping) -> Self:
        if not (paths := sphere.images()):
            return cls(mapping=mapping)
        depths = dict(sphere.traits.height_pictures if sphere.traits.sources == 1 else ())
        bump_is_relief = paths.get("bump_map") in depths
        depth = depths[sphere.bump_map] if bump_is_relief else sphere.bump_depth
        night = sphere.traits.night if "night_map" in paths else None
        return cls(
            paths=paths,
            mapping=mapping,
            has_alpha=sphere.alpha and "texture" in paths,
            bump_distance=depth * sphere.radius if "bump_map" in paths else 0.0,
            bump_is_relief=bump_is_relief,
            roughness_range=sphere.roughness_range,
            night_strength=night.strength if night else 1.0,
            night_black=night.black if night else 0.0,
            night_warmth=night.warmth if night else 0.0,
        )

    def recipe(self) -> dict[str, Any]:
        return self.mapping.recipe() | {
            "images": dict(self.paths) or None,
            "alpha": self.has_alpha,
            "bump_distance": self.bump_distance or None,
            "bump_is_relief": self.bump_is_relief,
            "roughness_range": None if self.roughness_range == _FULL_RANGE else self.roughness_range,
            "night_strength": None if self.night_strength == 1 else self.night_strength,
            "night_black": self.night_black or None,
            "night_warmth": self.night_warmth or None,
        }

    @property
    def maps(self) -> set[str]:
        return {_MAP_OF.get(name, name) for name in self.paths}

    @property
    def needs_direction(self) -> bool:
        """Return whether its nodes must know each point's direction from the centre."""
        return self.mapping.per_pixel or self.mapping.is_by_direction or self.bump_is_relief

    def projection_for(self, name: str, size: tuple[int, int], crop: MapFrame | None) -> Projection | None:
        """Return an image's projection, or None if it follows the UVs. A wrong shape warns or is refused."""
        mapping, what = self.mapping, f"{name} {self.paths.get(name, 'grid')!r}"
        if mapping.stereo:
            what += ", for one eye,"
        width, height = (side // count for side, count in zip(size, mapping.eyes, strict=True))
        if mapping.projection:
            return projection_of(mapping.projection, what, width, height, crop)
        if mapping.is_cube_map:
            if not (layout := cube_map_layout(width, height)):
                raise SphereError(
                    f"{what} is {width} × {height}, but a cube map is a 6:1 strip or a 4:3 cross"
                )
            return Projection(layout)
        if name in self.paths and mapping.uv_layout and (mapping.frame is None or mapping.frame.is_whole):
            ignored_crop = None if mapping.follows_crop else crop
            for message in layout_warnings(what, width, height, mapping.uv_layout, ignored_crop):
                warn(message)
        return None

    def shows_straight_alpha(self, name: str, pixels: Array) -> bool:
        """Return whether this image is seen through, so that filtering must weigh its colours by alpha."""
        return name == "texture" and self.has_alpha and has_straight_alpha(pixels)

    @property
    def changes_night(self) -> bool:
        return bool(self.night_black or self.night_warmth)

    def as_lights(self, colors: Any, product: Callable[[Floats, Any], Any] = _product) -> Any:
        """Return the night map's linear colours with its black level and its warmth. They may be a socket."""
        if self.night_black:
            colors = np.maximum(colors - self.night_black, 0) / (1 - self.night_black)
        if not self.night_warmth:
            return colors
        warmed = np.outer(_STREET_LAMP, (1, 0, 0))  # Moonlight has little red.
        return product(np.eye(3) + (warmed - np.eye(3)) * self.night_warmth, colors)

    def roughness_from(self, name: str, values: Floats) -> Floats:
        """Return the roughness that a roughness or specular map stands for, with one channel."""
        least, most = self.roughness_range
        fractions = 1 - grey(values) if name == "specular_map" else grey(values)
        return least + (most - least) * fractions[..., None]
