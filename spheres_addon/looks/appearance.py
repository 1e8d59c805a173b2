"""What a look shows in each direction, as fields."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from math import ceil

import numpy as np

from ..building.relief import ground_of
from ..building.sky import cloud_edges
from ..data.values import Data
from ..fields.clouds import Clouds
from ..fields.field import slopes
from ..fields.height_map import HeightGrid, HeightMap
from ..fields.images import ImageField, in_object_space, lat_lon_image
from ..fields.noise import ramp
from ..fields.relief import Relief
from ..fields.terrain import Terrain
from ..files.image_files import ImageData
from ..mesh.arrays import Array, Floats, dot, lengths
from ..projection.image_layouts import projection_named
from ..projection.pixels import decoded, grey, has_alpha, with_alpha
from ..settings.groups.look import COLOR_SETTINGS
from ..settings.sphere import Sphere
from .colormaps import colors_of
from .look import Look, eyes, projection_for
from .palettes import OnArrays, Palette, shade
from .uv_maps import roughness_from

# From directions to (n, channels), by the setting that each stands for. Colours are light. `normal_map` is a
# tilt: the normal that is wanted, less the upward one, where that is 1 high. `RELIEF` is the relief's tilt.
Layer = Callable[[Floats], dict[str, Floats]]
RELIEF, GLOW = "relief", "glow_map"
_MOST_ROWS = 4096  # of a terrain that is worked out once, and not five times for each texel


def fields_of(look: Look, pictures: Mapping[str, ImageData]) -> dict[str, ImageField]:
    """The pictures that are read by direction. A normal map gives unit normals in the sphere's space."""
    fields = {}
    for name, picture in pictures.items():
        pixels = left_eye(picture.pixels, look)
        if projection := projection_for(look, name, picture.pixels.shape[1::-1], picture.crop):
            if name != "normal_map":
                if name == "texture" and look.alpha and not has_alpha(pixels):
                    pixels = with_alpha(pixels)
                fields[name] = ImageField(projection.sheets(pixels), projection, name in COLOR_SETTINGS)
            elif look.kind == "CUBEMAP":
                fields[name] = ImageField(projection.sheets(decoded(pixels[..., :3]) * 2 - 1), projection)
            else:
                fields[name] = in_object_space(projection.sheets(pixels), projection)
    return fields


def left_eye(pixels: Array, look: Look) -> Array:
    columns, rows = eyes(look)
    return pixels[len(pixels) - len(pixels) // rows :, : pixels.shape[1] // columns]


def picture_layer(sphere: Sphere, look: Look, fields: Mapping[str, ImageField], step: float) -> Layer:
    samplers = {name: each.sampler((step, step)) for name, each in fields.items()}

    def layer(up: Floats) -> dict[str, Floats]:
        found = {name: sampler(up) for name, sampler in samplers.items() if name != "bump_map"}
        for name in found.keys() & {"roughness_map", "specular_map"}:
            found["roughness_map"] = roughness_from(name, found.pop(name), look)
        if (normals := found.get("normal_map")) is not None:
            rise, facing = dot(normals, up)[:, None], -1 if look.kind == "CUBEMAP" and sphere.inside else 1
            found["normal_map"] = (normals - up * rise) * facing / np.maximum(rise, 0.02)
        if "bump_map" in samplers:
            reach = max(step, fields["bump_map"].finest) / 2
            _, gradient = slopes(lambda at: grey(samplers["bump_map"](at)), up, reach)
            found["normal_map"] = found.get("normal_map", 0) - sphere.bump_depth * gradient
        return found

    return layer


def ground_layer(sphere: Sphere, relief: Relief | None, palette: Palette | None, step: float) -> Layer:
    """The true surface's slopes, and with a palette its colours."""
    is_tiled, centres = bool(getattr(sphere, "gap", 0)), sphere.raised_at()
    fine = relief or Relief(HeightMap(HeightGrid([[0.0]], "sea"), 0, 0), (1, 1), 0, 0, (0, 0))
    if not is_tiled:
        fine = replace(fine, steps=(step, step))
        if isinstance(fine.heights, Terrain) and (rows := ceil(np.pi / step)) <= _MOST_ROWS:
            drawn = ImageField([lat_lon_image(fine.heights, rows, 2)], projection_named("EQUIRECT"))
            fine = replace(fine, heights=drawn)
    fine.ready()
    using = palette and OnArrays(palette)

    def layer(up: Floats) -> dict[str, Floats]:
        found = {RELIEF: np.zeros_like(up) if is_tiled else fine.tilts(up)}
        if not (palette and using):
            return found
        points, steepness = centres(up), lengths(found[RELIEF])[:, None]
        ground = ground_of(fine, fine.sample(points), points)
        shown = shade(using, palette, list(ground.T[..., None]), steepness / np.sqrt(1 + steepness**2))
        found |= {"texture": shown.color, "roughness_map": shown.roughness}
        return found | ({GLOW: shown.color * shown.sea * palette.glow} if palette.glow else {})

    return layer


def data_layer(data: Data, colormap: str) -> Layer:
    data.fractions_at(np.eye(3))  # its tables are made before threads use them
    return lambda up: {"texture": colors_of(data.fractions_at(up), colormap)[:, :3]}


def cloud_layer(seed: int, share: float, step: float) -> Layer:
    densities = Clouds(seed).sampler((step, step))
    return lambda up: {"texture": white_with(ramp(densities(up), *cloud_edges(share)))}


def white_with(opacity: Floats) -> Floats:
    return np.concatenate(
        [np.broadcast_to(np.float32(0.9), (*opacity.shape[:-1], 3)), opacity], axis=-1, dtype=np.float32
    )
