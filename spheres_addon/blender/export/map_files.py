"""A look's maps are written as plain image files. A user's file that is one already is copied as it is."""

import shutil
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from bpy.types import Image

from ...building.inputs import NO_INPUTS
from ...errors import warn
from ...looks.look import Look
from ...looks.map_names import COLOR_MAP, GLOW_MAP, NIGHT_MAP, NORMAL_MAP, Maps
from ...looks.textures import Textures
from ...mesh.arrays import Array
from ...outputs import formats
from ...outputs.maps import paint_maps
from ...projection.image_layouts import Projection
from ...projection.pixels import color_channels, decoded, encoded, has_alpha, resized
from ...settings.groups.conditions import has_lat_lon_uvs
from ...settings.groups.look import COLOR_SETTINGS
from ...settings.sphere import Sphere
from ..images import datablocks
from ..images.inputs import images_of, inputs_for
from ..images.reading import has_openimageio, pixels_of
from ..materials.look_images import images_for
from ..nodes.lookups import Images
from ..paths import resolved
from ..transaction import NewBlocks


@dataclass(frozen=True)
class Destination:
    file_format: formats.Format
    stem: Path  # each image's path starts with this, so that none can take the place of a user's file
    green_down: bool = False  # in normal maps


def map_prefix(output: Path) -> str:
    """Return how the names of the maps that are written for this file start."""
    return f"{output.stem}_{output.suffix[1:].lower()}"


def map_files(look: Look, sphere: Sphere, to: Destination) -> Images:
    """Write the look's maps, and return their images in the order of their names."""
    if look.is_baked:
        copies = {}
        maps = {name: pixels_of(image) for name, image in images_for(look, NewBlocks()).items()}
    else:
        copies = _copies(look, sphere, to)
        maps = _painted(look, sphere, to, skip=copies)
    if GLOW_MAP in maps:  # a plain material has one emission
        size, strengths = maps[GLOW_MAP].shape[:2], {GLOW_MAP: 1, NIGHT_MAP: look.textures.night_strength}
        lights = {name: maps.pop(name) for name in strengths if name in maps}
        maps[NIGHT_MAP] = np.sum(
            [resized(each[..., :3], *size, is_srgb=True) * strengths[name] for name, each in lights.items()],
            axis=0,
        ).astype(float)
    if to.green_down and NORMAL_MAP in maps:
        maps[NORMAL_MAP] = decoded(maps[NORMAL_MAP][..., :3]) * (1, -1, 1) + (0, 1, 0)
    files = {name: _copied(to.stem, name, image) for name, image in copies.items()}
    for name, pixels in maps.items():
        keep_alpha = name == COLOR_MAP and look.plain_material().has_alpha
        files[name] = _as_file(to.stem, name, pixels, keep_alpha=keep_alpha)
    return dict(sorted(files.items()))


def _painted(look: Look, sphere: Sphere, to: Destination, skip: Iterable[str]) -> Maps:
    images = images_of(look, skip)
    for name in sorted(images.keys() & {*COLOR_SETTINGS, "cloud_map"}):
        if images[name].pixels.dtype.kind == "f" and images[name].pixels.max() > 1.004:
            warn(f"{to.file_format.name} cannot hold the {name}'s values above 1: they are clipped")
    inputs = inputs_for(sphere) if look.painted_maps else NO_INPUTS
    return paint_maps(look, sphere, inputs, images)


def _copies(look: Look, sphere: Sphere, to: Destination) -> Images:
    """Return the images whose files can go as they are."""
    if look.textures.mapping.has_six_files:
        return {}
    paths, names = look.textures.paths, {COLOR_MAP} - set(look.painted_maps)
    if not to.green_down:
        names.add(NORMAL_MAP)
    if GLOW_MAP not in look.maps and not look.textures.night_black:
        names.add(NIGHT_MAP)
    loaded = {name: datablocks.load(name, paths[name], NewBlocks()) for name in names & paths.keys()}
    if any(image.source == "MOVIE" for image in loaded.values()):
        warn(f"{to.file_format.name} cannot hold a movie: its first frame is written")
    return {
        name: image
        for name, image in loaded.items()
        if _is_plain_file(image) and _is_map_already(name, image, look.textures, sphere)
    }


def _is_plain_file(image: Image) -> bool:
    """Return whether any viewer shows the image's file as Blender's material does."""
    header = datablocks.header_of(image)
    is_file = image.source == "FILE" and not (image.packed_file or image.is_dirty)
    is_cmyk = header.is_cmyk or (not has_openimageio() and _may_be_cmyk(image))
    is_8_bit = image.file_format in ("PNG", "JPEG") and not image.is_float
    return is_file and is_8_bit and header.orientation == 1 and not is_cmyk


def _is_map_already(name: str, image: Image, textures: Textures, sphere: Sphere) -> bool:
    """Return whether the image lies in the mesh's UVs, and nothing is to be added to it."""
    if textures.mapping.stereo or (name == NORMAL_MAP and "bump_map" in textures.paths):
        return False
    projection = textures.projection_for(name, datablocks.size_of(image), datablocks.header_of(image).crop)
    if projection is None:
        return True
    return (
        name != NORMAL_MAP
        and has_lat_lon_uvs(sphere)
        and projection == Projection(sphere.uv_layout, sphere.map_frame())
    )


def _may_be_cmyk(image: Image) -> bool:
    return image.file_format == "JPEG" and image.depth == 32


def _as_file(stem: Path, name: str, pixels: Array, *, keep_alpha: bool) -> Image:
    path = stem.with_name(f"{stem.name}_{name}_converted.png")
    if not keep_alpha:
        pixels = pixels[..., : color_channels(pixels)]
    if pixels.dtype != np.uint8:
        pixels = encoded(
            decoded(pixels), np.uint8, is_srgb=name in COLOR_SETTINGS and pixels.dtype.kind == "f"
        )
    if color_channels(pixels) == 1:  # glTF reads roughness from green
        pixels = pixels[..., [0, 0, 0, 1] if has_alpha(pixels) else [0, 0, 0]]
    datablocks.save_pixels(path, pixels)
    return datablocks.load(name, str(path), NewBlocks())


def _copied(stem: Path, name: str, image: Image) -> Image:
    path = stem.with_name(f"{stem.name}_{name}.{'png' if image.file_format == 'PNG' else 'jpg'}")
    shutil.copyfile(resolved(image.filepath), path)
    return datablocks.load(name, str(path), NewBlocks())
