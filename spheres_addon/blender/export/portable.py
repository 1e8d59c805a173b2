"""Materials that an exporter understands: plain image files, read through the UVs."""

import shutil
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from bpy.types import Image, Material

from ...building.inputs import NO_INPUTS
from ...errors import warn
from ...files.image_files import ImageData
from ...looks.appearance import GLOW, white_with
from ...looks.look import Look, projection_for
from ...looks.painting import painted
from ...looks.palettes import Palette
from ...mesh.arrays import Array
from ...outputs import formats
from ...outputs.formats import has_corner_colors
from ...projection.image_layouts import Projection
from ...projection.pixels import color_channels, decoded, encoded, grey, has_alpha, resized
from ...settings.groups.conditions import has_lat_lon_uvs
from ...settings.groups.look import COLOR_SETTINGS
from ...settings.sphere import Sphere
from ..images import datablocks
from ..images.inputs import inputs_for
from ..images.reading import has_openimageio, pixels_of
from ..materials.baking import pictures_for
from ..materials.library import images_for, material_from
from ..materials.shaders import Images, lit, texels
from ..nodes.graph import Graph, Value, see_through
from ..nodes.lookups import Texel, texture_node
from ..transaction import NewBlocks
from .mesh_fitting import COLOR_LAYER

_HAZE = 0.12  # the opacity of air that cannot thicken towards the limb


@dataclass(frozen=True)
class Destination:
    file_format: formats.Format
    stem: Path  # with a word, the path of each image, so that none can take the place of a user's file
    green_down: bool = False  # in normal maps


def portable_material(
    look: Look, sphere: Sphere, name: str, to: Destination, palette: Palette | None
) -> Material:
    on_corners = has_corner_colors(look, to.file_format)
    files = {} if on_corners else dict(sorted(_files(look, sphere, to, palette).items()))
    frame = sphere.map_frame() if has_lat_lon_uvs(sphere) else None
    plain = Look(
        look.kind.replace("CUBEMAP", "IMAGE"),
        {},
        look.color,
        frame,
        False,
        None,
        False,
        0,
        alpha=_keeps_alpha(look),
    )
    surface = _gltf_surface if to.file_format is formats.GLTF else _plain_surface
    material = material_from(
        plain, files, _corner_surface if on_corners else surface, str(to.stem), NewBlocks()
    )
    material.name = name if name not in bpy.data.materials else f"{name} Surface"
    material.use_backface_culling = look.kind in ("CLOUDS", "ATMOSPHERE")
    return material


def _keeps_alpha(look: Look) -> bool:
    return look.alpha or look.kind == "CLOUDS"


def _files(look: Look, sphere: Sphere, to: Destination, palette: Palette | None) -> Images:
    if look.kind == "CLOUDS" and not look.weather:
        look = replace(look, images={"texture": look.images["cloud_map"]})
    copies: Images = {}
    if look.baked and palette is None:
        maps = {name: pixels_of(image) for name, image in images_for(look, NewBlocks()).items()}
    else:
        copies = {} if look.baked or look.kind == "CLOUDS" else _copies(look, sphere, to)
        rest = {name: path for name, path in look.images.items() if name not in copies}
        pictures = pictures_for(replace(look, images=rest)) if rest or not copies else {}
        for name in sorted(pictures.keys() & COLOR_SETTINGS):
            if pictures[name].pixels.dtype.kind == "f" and pictures[name].pixels.max() > 1.004:
                warn(f"{to.file_format.name} cannot hold the {name}'s values above 1: they are clipped")
        if look.kind == "CLOUDS" and pictures:
            pictures = {"texture": _as_clouds(pictures["texture"])}
        maps = painted(
            sphere,
            look,
            inputs_for(sphere) if look.palette or look.colormap else NO_INPUTS,
            pictures,
            palette,
        )
    if GLOW in maps:
        lights = [maps.pop(name) for name in (GLOW, "night_map") if name in maps]
        maps["night_map"] = sum(
            resized(each[..., :3], *lights[0].shape[:2], is_srgb=True) for each in lights
        ) + np.zeros(1)
    if to.green_down and "normal_map" in maps:
        maps["normal_map"] = decoded(maps["normal_map"][..., :3]) * (1, -1, 1) + (0, 1, 0)
    return {name: _copied(to.stem, name, image) for name, image in copies.items()} | {
        name: _as_file(to.stem, name, pixels, keep_alpha=_keeps_alpha(look) and name == "texture")
        for name, pixels in maps.items()
    }


def _copies(look: Look, sphere: Sphere, to: Destination) -> Images:
    """The files that can go as they are."""
    if look.projection and look.projection.name == "CUBE_FACES":
        return {}
    names = look.images.keys() & {*COLOR_SETTINGS, *["normal_map"] * (not to.green_down)}
    names -= {"night_map"} if look.palette == "LAVA" else set()
    loaded = {name: datablocks.load(name, look.images[name], NewBlocks()) for name in names}
    if any(image.source == "MOVIE" for image in loaded.values()):
        warn(f"{to.file_format.name} cannot hold a movie: its first frame is written")
    return {name: image for name, image in loaded.items() if _can_be_copied(name, image, look, sphere)}


def _as_clouds(picture: ImageData) -> ImageData:
    values = decoded(picture.pixels)
    opacity = values[..., -1] if has_alpha(values) and values[..., -1].min() < 1 else grey(values)
    return replace(picture, pixels=encoded(white_with(opacity[..., None]), np.uint8, is_srgb=True))


def _can_be_copied(name: str, image: Image, look: Look, sphere: Sphere) -> bool:
    header = datablocks.header_of(image)
    is_file = image.source == "FILE" and not (image.packed_file or image.is_dirty)
    is_common = is_file and image.file_format in ("PNG", "JPEG") and header.orientation == 1
    if not is_common or header.is_cmyk or look.stereo:
        return False
    if (name == "normal_map" and "bump_map" in look.images) or (
        not has_openimageio() and _may_be_cmyk(image)
    ):
        return False
    projection = projection_for(look, name, datablocks.size_of(image), header.crop)
    return projection is None or (
        name != "normal_map"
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
        pixels = pixels[..., [0, 0, 0, 1][: pixels.shape[2] + 2]]
    datablocks.save_pixels(path, pixels)
    return datablocks.load(name, str(path), NewBlocks())


def _copied(stem: Path, name: str, image: Image) -> Image:
    path = stem.with_name(f"{stem.name}_{name}.{'png' if image.file_format == 'PNG' else 'jpg'}")
    shutil.copyfile(datablocks.resolved(image.filepath), path)
    return datablocks.load(name, str(path), NewBlocks())


def _corner_surface(graph: Graph, look: Look, files: Images) -> Value:
    return lit(
        graph,
        look,
        {},
        {"Base Color": graph.value("ShaderNodeVertexColor", layer_name=COLOR_LAYER), "Roughness": 1},
    )


def _plain_surface(graph: Graph, look: Look, files: Images) -> Value:
    extension = "REPEAT" if look.frame and look.frame.width == 1 else "EXTEND"
    return _lit(
        graph,
        look,
        texels(graph, files, lambda name, image: texture_node(graph, image, None, extension=extension)),
    )


def _lit(graph: Graph, look: Look, found: dict[str, Texel]) -> Value:
    others: dict[int | str, Any] = {}
    if light := found.get("texture" if look.kind == "PANORAMA" else "night_map"):
        others |= {"Emission Color": light.color, "Emission Strength": 1}
    if look.kind == "PANORAMA":  # it only glows
        others |= {"Base Color": (0, 0, 0, 1), "Specular IOR Level": 0}
    if look.kind in ("PANORAMA", "CLOUDS", "ATMOSPHERE", "DATA"):
        others["Roughness"] = 1
    if look.kind == "ATMOSPHERE":
        others["Alpha"] = _HAZE
    return lit(graph, look, found, others)


def _gltf_surface(graph: Graph, look: Look, files: Images) -> Value:
    def lookup(name: str, image: Image) -> Texel:
        place = None
        if look.frame and look.frame.width == 1:
            # The exporter reads just these nodes as "repeat across, clamp at the poles".
            u, v, _ = graph.separate(graph.value("ShaderNodeUVMap"))
            place = graph.combine(graph.math("WRAP", u, 0, 1), v)
        return texture_node(graph, image, place, extension="EXTEND")

    found = texels(graph, files, lookup)
    if look.kind != "PANORAMA":
        return _lit(graph, look, found)
    color = found["texture"].color  # wired straight to the output, it becomes an unlit material
    return see_through(graph, color, found["texture"].alpha()) if look.alpha else color
