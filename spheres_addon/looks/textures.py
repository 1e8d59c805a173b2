"""A look's textures are the user's image files, and how each is read."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np

from ..errors import SphereError, warn
from ..files.image_files import projection_of
from ..mesh.arrays import Array, Floats
from ..projection.charts import cube_map_layout
from ..projection.frame import MapFrame
from ..projection.image_layouts import Projection, layout_warnings
from ..projection.pixels import grey, has_straight_alpha
from ..settings.sphere import Sphere
from .map_names import COLOR_MAP, NORMAL_MAP, ROUGHNESS_MAP
from .mapping import ImageMapping

_FULL_RANGE = (0.0, 1.0)

# For each image setting, this names the plain map that it ends up in.
_MAP_OF = {"bump_map": NORMAL_MAP, "specular_map": ROUGHNESS_MAP, "cloud_map": COLOR_MAP}


@dataclass(frozen=True, kw_only=True)
class Textures:
    paths: Mapping[str, str] = field(default_factory=dict, hash=False)  # by setting
    mapping: ImageMapping = field(default_factory=ImageMapping)
    has_alpha: bool = False
    bump_distance: float = 0.0
    bump_is_relief: bool = False  # the bump map then replaces the mesh's slopes, and does not add to them
    roughness_range: tuple[float, float] = _FULL_RANGE
    night_strength: float = 1.0
    night_black: float = 0.0

    @classmethod
    def of(cls, sphere: Sphere, mapping: ImageMapping) -> Self:
        if not (paths := sphere.images()):
            return cls(mapping=mapping)
        bump_is_relief = "bump_map" in paths and sphere.bump_map == sphere.height_map
        depth = sphere.relief / sphere.height_span if bump_is_relief else sphere.bump_depth
        return cls(
            paths=paths,
            mapping=mapping,
            has_alpha=sphere.alpha and "texture" in paths,
            bump_distance=depth * sphere.radius if "bump_map" in paths else 0.0,
            bump_is_relief=bump_is_relief,
            roughness_range=sphere.roughness_range,
            night_strength=sphere.night_strength,
            night_black=sphere.night_black,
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

    def above_black(self, lights: Any) -> Any:
        """Return the night map's linear colours with its black level at 0. They may be a socket."""
        return (
            np.maximum(lights - self.night_black, 0) / (1 - self.night_black) if self.night_black else lights
        )

    def roughness_from(self, name: str, values: Floats) -> Floats:
        """Return the roughness that a roughness or specular map stands for, with one channel."""
        least, most = self.roughness_range
        fractions = 1 - grey(values) if name == "specular_map" else grey(values)
        return least + (most - least) * fractions[..., None]
