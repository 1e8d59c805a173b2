"""A look's maps are written as plain image files. A user's file that is one already is copied as it is."""

import shutil
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple, cast

import numpy as np

from ..building.inputs import Inputs
from ..errors import warn
from ..fields.images import ImageField
from ..files import image_files
from ..files.image_files import Header, is_movie
from ..files.image_reading import checked_header
from ..files.image_sets import UDIM
from ..files.writing import safe_stem
from ..form.conditions import has_lat_lon_uvs
from ..form.material_settings import COLOR_SETTINGS
from ..frozen import frozen
from ..layers.site import Files
from ..looks.bodies.baked import BakedLook
from ..looks.look import Look
from ..looks.map_names import COLOR_MAP, GLOW_MAP, NIGHT_MAP, NORMAL_MAP, ROUGHNESS_MAP, SRGB_MAPS, Maps
from ..looks.maps.painting import canvas_of, paint_canvas
from ..looks.textures import Textures
from ..mesh.arrays import Array, Floats
from ..outputs.formats import GLTF, Format, map_width
from ..outputs.maps import images_of, paint_maps, paint_sources
from ..parallel import each_block
from ..projection.image_layouts import Projection, projection_named
from ..projection.pixels import color_channels, decoded, encoded, has_alpha, resized
from ..quiet import silenced
from ..settings.sphere import Sphere
from .fitting import cells_of

_ENDINGS = {"PNG": ".png", "JPEG": ".jpg", "WEBP": ".webp"}
_QUALITY = 90
_WIDEST_WEBP = 16383  # pixels


@frozen()
class Destination:
    file_format: Format
    files: Files
    stem: Path  # each image's path starts with this, so that none can take the place of a user's file
    image_format: str = "PNG"
    green_down: bool = False  # in normal maps
    halvings: int = 0  # of each map's size, for a coarser level


class MapFile(NamedTuple):
    path: Path
    size: tuple[int, int]


def map_prefix(output: Path) -> str:
    """Return how the names of the maps that are written for this file start."""
    return f"{safe_stem(output)}_{output.suffix[1:].lower()}"


def map_files(look: Look, sphere: Sphere, to: Destination) -> dict[str, MapFile]:
    if any(is_movie(Path(each)) for each in look.textures.paths.values()):
        warn(f"{to.file_format.name} cannot hold a movie: its first frame is written")
    copies = _copies(look, sphere, to)
    maps = painted_maps(look, sphere, to, skip=copies)
    if GLOW_MAP in maps:  # a plain material has one emission
        size, strengths = maps[GLOW_MAP].shape[:2], {GLOW_MAP: 1, NIGHT_MAP: look.textures.night_strength}
        lights = {name: maps.pop(name) for name in strengths if name in maps}
        maps[NIGHT_MAP] = (
            lights[GLOW_MAP]
            if len(lights) == 1
            else np.sum(
                [
                    resized(each[..., :3], *size, is_srgb=True) * strengths[name]
                    for name, each in lights.items()
                ],
                axis=0,
            )
        )
    if to.green_down and NORMAL_MAP in maps:
        maps[NORMAL_MAP] = decoded(maps[NORMAL_MAP][..., :3]) * (1, -1, 1) + (0, 1, 0)
    for name, pixels in maps.items():
        keeps_alpha = name == COLOR_MAP and look.plain_material().has_alpha
        maps[name] = _in_bytes(name, pixels if keeps_alpha else pixels[..., : color_channels(pixels)])
        if name == ROUGHNESS_MAP and look.plain_material().is_metal and to.file_format is GLTF:
            maps[name] = maps[name] | np.array([0, 0, 255], np.uint8)  # glTF reads metalness from blue
        maps[name] = _shrunk(name, maps[name], sphere, to.halvings)
    return copies | as_files(maps, to)


def painted_maps(look: Look, sphere: Sphere, to: Destination, skip: Iterable[str] = ()) -> Maps:
    images = images_of(look, to.files, skip)
    for name in sorted(images.keys() & {*COLOR_SETTINGS, "cloud_map"}):
        if images[name].pixels.dtype.kind == "f" and images[name].pixels.max() > 1.004:
            warn(f"{to.file_format.name} cannot hold the {name}'s values above 1: they are clipped")
    if look.is_baked:
        return paint_maps(look, Inputs(cast(Sphere, cast(BakedLook, look).sphere), to.files), images)
    return paint_maps(look, Inputs(sphere, to.files if look.painted_maps else None), images)


def in_uvs(colors: Floats, sphere: Sphere) -> Array:
    """Return a lat/lon image as the sphere's colour map."""
    sampler = ImageField([colors[..., :3]], projection_named("EQUIRECT")).pixel_sampler((0, 0))
    canvas = canvas_of(sphere, [paint_sources(Inputs(sphere), {}).proxy()], colors.shape[1], with_axes=False)
    return paint_canvas(canvas, sphere, [lambda up: {COLOR_MAP: sampler(up)}])[COLOR_MAP]


def _copies(look: Look, sphere: Sphere, to: Destination) -> dict[str, MapFile]:
    """Copy the files that can go as they are."""
    if look.is_baked or look.textures.mapping.has_six_files or to.halvings:
        return {}
    paths, names, copies = look.textures.paths, {COLOR_MAP} - set(look.painted_maps), {}
    if not to.green_down:
        names.add(NORMAL_MAP)
    if GLOW_MAP not in look.maps and not look.textures.changes_night:
        names.add(NIGHT_MAP)
    for name in sorted(names & paths.keys()):
        if UDIM in paths[name] or to.files.held_pixels(name, paths[name]):
            continue
        header = checked_header(name, file := to.files.resolve(paths[name]))
        is_wanted = header.plain_ending == _ENDINGS[to.image_format]
        is_smaller = header.plain_ending == ".jpg" and to.image_format == "PNG"
        if (is_wanted or is_smaller) and _is_map_already(name, header, look.textures, sphere):
            copy = to.stem.with_name(f"{to.stem.name}_{name}{header.plain_ending}")
            copies[name] = MapFile(Path(shutil.copyfile(file, copy)), header.size)
    return copies


def _is_map_already(name: str, header: Header, textures: Textures, sphere: Sphere) -> bool:
    """Return whether the image lies in the mesh's UVs, and nothing is to be added to it."""
    if textures.mapping.stereo or (name == NORMAL_MAP and "bump_map" in textures.paths):
        return False
    projection = textures.projection_for(name, header.size, header.crop)
    if projection is None:
        return True
    return (
        name != NORMAL_MAP
        and has_lat_lon_uvs(sphere)
        and projection == Projection(sphere.uv_layout, sphere.map_frame())
    )


def _in_bytes(name: str, pixels: Array) -> Array:
    if pixels.dtype != np.uint8:
        pixels = encoded(
            decoded(pixels), np.uint8, is_srgb=name in COLOR_SETTINGS and pixels.dtype.kind == "f"
        )
    if color_channels(pixels) == 1:  # glTF reads roughness from green
        return pixels[..., [0, 0, 0, 1] if has_alpha(pixels) else [0, 0, 0]]
    return pixels


def _shrunk(name: str, pixels: Array, sphere: Sphere, halvings: int) -> Array:
    """Return a map for a coarser level. Each cell of a cube map keeps whole pixels."""
    (height, width), (columns, rows) = pixels.shape[:2], cells_of(sphere.uv_layout)
    if (share := map_width(width, halvings) / width) == 1:
        return pixels
    size = rows * max(round(share * height / rows), 1), columns * max(round(share * width / columns), 1)
    is_srgb = name in SRGB_MAPS
    return encoded(
        resized(pixels, *size, is_srgb=is_srgb, weigh_by_alpha=has_alpha(pixels)), np.uint8, is_srgb=is_srgb
    )


def as_files(maps: Maps, to: Destination) -> dict[str, MapFile]:
    """Write maps of 8 bits, each on a thread of its own."""
    files = {name: _file_for(name, pixels, to) for name, pixels in maps.items()}
    names = list(files)

    def write(block: slice) -> None:
        for name in names[block]:
            path = files[name].path
            image_files.write(path, maps[name], quality=0 if path.suffix == ".png" else _QUALITY)

    with silenced():
        list(each_block(len(names), write, size=1))
    return files


def _file_for(name: str, pixels: Array, to: Destination) -> MapFile:
    ending = _ENDINGS["PNG" if has_alpha(pixels) and to.image_format == "JPEG" else to.image_format]
    if ending == ".webp" and max(pixels.shape) > _WIDEST_WEBP:
        ending = ".png" if has_alpha(pixels) else ".jpg"
    return MapFile(
        to.stem.with_name(f"{to.stem.name}_{name}_converted{ending}"), (pixels.shape[1], len(pixels))
    )
