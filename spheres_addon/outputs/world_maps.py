"""A world is drawn as plain images in any projection. Its own mesh is not built."""

from collections.abc import Callable, Mapping, Set
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple, cast

import numpy as np

from ..building.inputs import Inputs
from ..building.world_data import world_sampler
from ..errors import SphereError
from ..fields.field import HEIGHT
from ..fields.ground.relief import Relief
from ..fields.images import ImageField
from ..files.image_files import ImageData, check_pixels
from ..files.image_sets import FACE
from ..files.paths import filled
from ..form import choices
from ..form.declaration import Declared, setting
from ..form.dials import DATA_STEP
from ..frozen import frozen
from ..looks.bodies.catalogue import look_of
from ..looks.flooding import with_flood
from ..looks.look import Color, Look
from ..looks.map_names import COLOR_MAP, NIGHT_MAP, NORMAL_MAP, ROUGHNESS_MAP
from ..looks.mapping import by_direction
from ..looks.maps.painting import RELIEF_TILT
from ..looks.maps.texture_painting import TextureSources
from ..looks.ramps import Stops
from ..mesh.arrays import Array, Floats, dot, normalised
from ..parallel import BLOCK, each_block
from ..part import Part
from ..projection.image_layouts import projection_named
from ..projection.pixels import encoded, pixel_middles
from ..settings.sphere import Sphere
from .image_conversion import Conversion, image_size, outputs_of
from .maps import paint_sources
from .overlay_maps import overlay_image

MAP_NAMES = "height", "color", "normal", "roughness", "land", "rivers", "biome", "clouds"
_ENDINGS = ".png", ".exr"
_TILT = "tilt"  # stands for the normal until the projection's axes are known
_FROM_LOOK = {"color": COLOR_MAP, "roughness": ROUGHNESS_MAP}

ImageReader = Callable[[Look], Mapping[str, ImageData]]
MapPainter = Callable[[Floats], dict[str, Floats]]  # each of (directions, channels)


@frozen(kw_only=True)
class MapOptions(Declared):
    map_width: int = setting(
        2048, "Width", "Of each map or the sky, in pixels", least=2, most=32768, soft=(256, 8192)
    )
    map_layout: str = setting(
        "EQUIRECT", "Layout", "The projection of the maps or the sky", choices=choices.PROJECTIONS
    )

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
        return {name: self.files_for(Path(filled(str(pattern), {"map": name}))) for name in names}

    def files_for(self, path: Path) -> list[Path]:
        """Return one picture's file in this layout, or its six."""
        if self.map_layout == "CUBE_FACES" and FACE not in str(path):
            path = path.with_stem(f"{path.stem}_{FACE}")
        self.map_size()  # which may refuse
        return outputs_of(path, Conversion(target=self.map_layout))


class AsInScene(NamedTuple):
    """This record holds what the user has done to a sphere, as far as its maps show it."""

    ramps: Mapping[str, Stops] = {}
    hidden: Set[str] = frozenset()  # the keys of parts
    own_colors: Callable[[int], Floats] | None = None  # from a width, to a lat/lon image in linear RGBA


def _painted(look: Look, inputs: Inputs, images: Mapping[str, ImageData], step: float) -> MapPainter:
    textures = TextureSources(look.textures, inputs.sphere, look.images_to_paint(images))
    sources = paint_sources(inputs, images)
    painters = with_flood([textures.painter(step), *look.painters(sources, step)], look, sources)
    return lambda up: {name: each for painter in painters for name, each in painter(up).items()}


def _surface(inputs: Inputs, look: Look | None, read: ImageReader, step: float) -> MapPainter:
    paint = _painted(look, inputs, read(look), step) if look else lambda up: {}
    relief = inputs.relief.at_step(step) if inputs.relief and not (look and look.reads_terrain) else None
    if relief:
        relief.prepare()

    def maps(up: Floats) -> dict[str, Floats]:
        found = paint(up)
        result = {name: found[key] for name, key in _FROM_LOOK.items() if key in found}
        if look and "color" not in result:
            result["color"] = np.broadcast_to(np.array(look.color), up.shape)
        if inputs.relief or NORMAL_MAP in found:
            tilts = relief.tilts(up) if relief else found.get(RELIEF_TILT, 0 * up)
            result[_TILT] = tilts + found.get(NORMAL_MAP, 0)
        return result

    return maps


def _covered(paint: MapPainter, image: Floats, plain: Color, step: float) -> MapPainter:
    """Return the maps with a premultiplied lat/lon image over their colour."""
    sampler = ImageField([image], projection_named("EQUIRECT")).pixel_sampler((step, step))

    def maps(up: Floats) -> dict[str, Floats]:
        found, cover = paint(up), sampler(up)
        color = np.array(found.get("color", np.broadcast_to(plain, up.shape)))
        color[:, :3] = cover[:, :3] + color[:, :3] * (1 - cover[:, 3:])
        return found | {"color": color}

    return maps


def _ground(sphere: Sphere, relief: Relief, step: float) -> MapPainter:
    rivers = relief.nature.rivers if sphere.traits.has_rivers else None
    water, raised_at = rivers and rivers.pixel_sampler((step, step)), sphere.raised_at()
    # With this gain the world's heights are those of the map.
    world = world_sampler(replace(relief, gain=1 / relief.unit)) if relief.shore > -1 or rivers else None
    relief.prepare()

    def maps(up: Floats) -> dict[str, Floats]:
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

    return maps


def _opacities(veils: list[Part], read: ImageReader, step: float) -> MapPainter:
    """Return the maps of what lies over the ground. Parts with the same map cover each other."""
    painters = [
        (
            part,
            _painted(part.look, Inputs(cast(Sphere, part.uv_settings)), read(part.look), step),
        )
        for part in veils
        if part.look
    ]

    def opacities(up: Floats) -> dict[str, Floats]:
        found: dict[str, Floats] = {}
        for part, paint in painters:
            name, alpha = part.role.map_name, paint(_turned_west(up, part.map_turn))[COLOR_MAP][:, 3:]
            found[name] = found[name] + (1 - found[name]) * alpha if name in found else alpha
        return found

    return opacities


def _turned_west(up: Floats, degrees: float) -> Floats:
    cosine, sine = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    return up @ np.array([[cosine, -sine, 0], [sine, cosine, 0], [0, 0, 1]], up.dtype) if degrees else up


def _stored(name: str, values: Floats, *, as_floats: bool) -> Array:
    if as_floats:
        return values.astype(np.float32)
    if name == "height":
        return encoded(values / 2 + 0.5, np.uint16)
    return values.astype(np.uint8) if name == "biome" else encoded(values, np.uint8, is_srgb=name == "color")


def _layer_parts(inputs: Inputs) -> list[Part]:
    # They lie on the mesh's own ground, which is coarser than the maps'.
    return [part for site in replace(inputs, steps=None).sites for part in site.layer.parts(site)]


def left_out(inputs: Inputs) -> list[str]:
    """Return the words for what no map shows."""
    parts = (part for part in _layer_parts(inputs) if not (_is_drawn(part) or part.role.map_name))
    look = look_of(by_direction(inputs.sphere))
    return [part.key.lower() for part in parts] + ["night lights"] * bool(look and NIGHT_MAP in look.maps)


def _painters(inputs: Inputs, read: ImageReader, step: float, scene: AsInScene) -> list[MapPainter]:
    sphere = by_direction(inputs.sphere)
    shown = [part for part in _layer_parts(replace(inputs, sphere=sphere)) if part.key not in scene.hidden]
    inputs, look, width = replace(inputs, sphere=sphere), look_of(sphere), 2 * round(np.pi / step)
    surface = _surface(inputs, look and look.with_ramps(scene.ramps), read, step)
    covers = [scene.own_colors(width)] if scene.own_colors else []
    if overlays := [part for part in shown if _is_drawn(part)]:
        scale = sphere.radius * sphere.signed_scale()
        covers.append(overlay_image(overlays, scale, sphere.posed_value(DATA_STEP), width))
    for cover in covers:
        surface = _covered(surface, cover, sphere.color, step)
    ground = [_ground(sphere, inputs.relief, step)] if inputs.relief else []
    return [surface, *ground, _opacities([part for part in shown if part.role.map_name], read, step)]


def draw_maps(
    inputs: Inputs,
    read: ImageReader,
    options: MapOptions,
    scene: AsInScene,
    *,
    as_floats: bool,
) -> dict[str, Array]:
    """Return the maps that the sphere has, in rows from the bottom. Six faces are a strip."""
    parts = _painters(inputs, read, options.map_step(), scene)
    projection, size = projection_named(options.map_layout, inputs.sphere.map_center), options.map_size()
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


def _is_drawn(part: Part) -> bool:
    return part.role.is_on_ground and not part.role.is_instanced
