"""A world is drawn as plain images in any projection. No mesh is built."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np

from ..building.inputs import NO_INPUTS, Inputs
from ..building.sky import clouds_of
from ..building.world_data import world_sampler
from ..errors import SphereError
from ..fields.field import HEIGHT
from ..fields.parallel import each_block
from ..fields.relief import Relief
from ..files.image_files import ImageData, check_pixels
from ..files.image_sets import FACE
from ..files.paths import filled
from ..looks.catalogue import look_of
from ..looks.clouds import as_clouds
from ..looks.look import Look
from ..looks.map_names import COLOR_MAP, NORMAL_MAP, ROUGHNESS_MAP
from ..looks.mapping import by_direction
from ..looks.painting import RELIEF_TILT
from ..looks.ramps import Stops
from ..looks.texture_painting import TextureSources
from ..mesh.arrays import BLOCK, Array, Floats, dot, normalised
from ..projection.image_layouts import projection_named
from ..projection.pixels import encoded, pixel_middles
from ..settings import choices
from ..settings.declaration import Declared, setting
from ..settings.sphere import Sphere
from .image_conversion import Conversion, image_size, outputs_of
from .maps import paint_sources

MAP_NAMES = "height", "color", "normal", "roughness", "land", "rivers", "biome", "clouds"
_ENDINGS = ".png", ".exr"
_TILT = "tilt"  # stands for the normal until the projection's axes are known
_FROM_LOOK = {"color": COLOR_MAP, "roughness": ROUGHNESS_MAP}

ImageReader = Callable[[Look], Mapping[str, ImageData]]
Layers = Callable[[Floats], dict[str, Floats]]  # each of (directions, channels)


@dataclass(frozen=True, kw_only=True)
class MapOptions(Declared):
    map_width: int = setting(2048, "Width", "Of each map, in pixels", least=2, most=32768, soft=(256, 8192))
    map_layout: str = setting("EQUIRECT", "Layout", "The maps' projection", choices=choices.PROJECTIONS)

    def map_step(self) -> float:
        """Return the angle from one pixel to the next."""
        projection = projection_named(self.map_layout)
        sheet = projection.sheets(np.empty((*self.map_size(), 0)))[0]
        return 2 * np.pi / (projection.equator * sheet.shape[1])

    def map_size(self) -> tuple[int, int]:
        height, width = image_size(projection_named(self.map_layout), self.map_width, 1.0)
        check_pixels("each map", width, height)
        return height, width

    def map_files(self, pattern: Path, names: tuple[str, ...] = MAP_NAMES) -> dict[str, list[Path]]:
        """Return each map's file, or its six."""
        if "{map}" not in str(pattern) or pattern.suffix.lower() not in _ENDINGS:
            raise SphereError(f"maps {str(pattern)!r} must hold {{map}}, and end in {' or '.join(_ENDINGS)}")
        if self.map_layout == "CUBE_FACES" and FACE not in str(pattern):
            pattern = pattern.with_stem(f"{pattern.stem}_{FACE}")
        self.map_size()  # which may refuse
        conversion = Conversion(target=self.map_layout)
        return {name: outputs_of(Path(filled(str(pattern), {"map": name})), conversion) for name in names}


def _painted(
    look: Look, sphere: Sphere, inputs: Inputs, images: Mapping[str, ImageData], step: float
) -> Layers:
    textures = TextureSources(look.textures, sphere, images)
    painters = [textures.painter(step), *look.painters(paint_sources(sphere, inputs, images), step)]
    return lambda up: {name: each for painter in painters for name, each in painter(up).items()}


def _surface(sphere: Sphere, inputs: Inputs, look: Look | None, read: ImageReader, step: float) -> Layers:
    paint = _painted(look, sphere, inputs, read(look), step) if look else lambda up: {}
    relief = inputs.relief.at_step(step) if inputs.relief and not (look and look.reads_terrain) else None
    if relief:
        relief.prepare()

    def layers(up: Floats) -> dict[str, Floats]:
        found = paint(up)
        result = {name: found[key] for name, key in _FROM_LOOK.items() if key in found}
        if look and "color" not in result:
            result["color"] = np.broadcast_to(np.array(look.color), up.shape)
        if inputs.relief or NORMAL_MAP in found:
            tilts = relief.tilts(up) if relief else found.get(RELIEF_TILT, 0 * up)
            result[_TILT] = tilts + found.get(NORMAL_MAP, 0)
        return result

    return layers


def _ground(sphere: Sphere, relief: Relief, step: float) -> Layers:
    rivers = relief.nature.rivers if sphere.rivers else None
    water, raised_at = rivers and rivers.pixel_sampler((step, step)), sphere.raised_at()
    # With this gain the world's heights are those of the map.
    world = world_sampler(replace(relief, gain=1 / relief.unit)) if relief.shore > -1 or rivers else None
    relief.prepare()

    def layers(up: Floats) -> dict[str, Floats]:
        points = normalised(raised_at(up))
        if not world:
            return {"height": (relief.sampler(points)[HEIGHT][:, None] - relief.zero) / relief.unit}
        found = {name: each[:, None] for name, each in world(points).items()}
        result = {
            "height": found["height"],
            "land": found["is_land"].astype(np.float32),
            "biome": found["biome"],
        }
        if water:
            result["rivers"] = water(up) * found["is_land"]
        return result

    return layers


def _clouds(sphere: Sphere, inputs: Inputs, read: ImageReader, step: float) -> Layers:
    layer, look = clouds_of(sphere, inputs.bounds)
    images = {"texture": as_clouds(read(look)["cloud_map"])} if sphere.cloud_map else {}
    paint = _painted(look, layer, NO_INPUTS, images, step)
    return lambda up: {"clouds": paint(up)[COLOR_MAP][:, 3:]}


def _stored(name: str, values: Floats, *, as_floats: bool) -> Array:
    if as_floats:
        return values.astype(np.float32)
    if name == "height":
        return encoded(values / 2 + 0.5, np.uint16)
    return values.astype(np.uint8) if name == "biome" else encoded(values, np.uint8, is_srgb=name == "color")


def draw_maps(
    sphere: Sphere,
    inputs: Inputs,
    read: ImageReader,
    options: MapOptions,
    ramps: Mapping[str, Stops],
    *,
    as_floats: bool,
) -> dict[str, Array]:
    """Return the maps that the sphere has, in rows from the bottom. Six faces are a strip."""
    sphere, step = by_direction(sphere), options.map_step()
    look = look_of(sphere)
    parts = [_surface(sphere, inputs, look and look.with_ramps(ramps), read, step)]
    if inputs.relief:
        parts.append(_ground(sphere, inputs.relief, step))
    if sphere.has_clouds:
        parts.append(_clouds(sphere, inputs, read, step))
    projection, size = projection_named(options.map_layout, sphere.map_center), options.map_size()
    rows, columns = projection.sheets(np.empty((*size, 0)))[0].shape[:2]

    def band(sheet: int, block: slice) -> dict[str, Array]:
        u, v = pixel_middles(columns), pixel_middles(rows)[block, None]
        up = projection.directions(sheet, u, v)
        found = {name: each for part in parts for name, each in part(up).items()}
        if _TILT in found:
            normals = normalised(up + found.pop(_TILT))
            found["normal"] = dot(projection.axes(sheet, u, v), normals[:, None]) / 2 + 0.5
        return {name: _stored(name, each, as_floats=as_floats) for name, each in found.items()}

    maps: dict[str, Array] = {}
    for sheet in range(len(projection.cells)):
        for block, found in each_block(
            rows, partial(band, sheet), size=max(BLOCK // columns, 1), task="drawing"
        ):
            for name, values in found.items():
                if name not in maps:
                    maps[name] = np.zeros((*size, values.shape[1]), values.dtype)
                projection.sheets(maps[name])[sheet][block] = values.reshape(-1, columns, values.shape[1])
    if not maps:
        raise SphereError("this sphere has no maps: give it a relief, a material or clouds")
    return {name: maps[name] for name in MAP_NAMES if name in maps}
