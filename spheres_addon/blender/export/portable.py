"""Materials that an exporter understands: plain image files, read through the UVs."""

import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
from bpy.types import Image, Material

from ...errors import warn
from ...mesh.arrays import Array
from ...pipeline import formats
from ...pipeline.inputs import NO_INPUTS
from ...pipeline.look import Look, projection_for
from ...pipeline.painting import painted
from ...projection.picture_layouts import Projection
from ...projection.pixels import colour_channels, decoded, encoded
from ...settings.groups import COLOUR_SETTINGS, has_lat_lon_uvs
from ...settings.sphere import Sphere
from ..materials import images
from ..materials.library import images_for, material_from
from ..materials.lookups import Texel, texture_node
from ..materials.nodes import Graph, Value
from ..materials.reading import has_library, read_picture
from ..materials.shaders import Images, lit, see_through, texels
from ..transaction import NewBlocks


def portable_material(look: Look, sphere: Sphere, file_format: formats.Format, stem: Path) -> Material:
    """Its images are written as `stem` and a word each, so that none can take the place of a user's file."""
    loaded = _sources(look)
    if any(image.source == "MOVIE" for image in loaded.values()):
        warn(f"{file_format.name} cannot hold a movie: its first frame is written")
    copies = {name: image for name, image in loaded.items() if _can_be_copied(name, image, look, sphere)}
    pictures = {name: images.picture_of(name, loaded[name]) for name in loaded.keys() - copies.keys()}
    for name in look.images.keys() - loaded.keys():
        as_faces = sphere.image_layout == "CUBE_FACES"
        pictures[name] = read_picture(name, images.resolved(look.images[name]), as_faces=as_faces)
    for name in sorted(pictures.keys() & COLOUR_SETTINGS):
        if pictures[name].pixels.dtype.kind == "f" and pictures[name].pixels.max() > 1.004:
            warn(f"{file_format.name} cannot hold the {name}'s values above 1: they are clipped")
    files = {name: _copied(stem, name, image) for name, image in copies.items()}
    for name, pixels in painted(sphere, look, NO_INPUTS, pictures).items():
        files[name] = _as_file(stem, name, pixels, keep_alpha=look.alpha and name == "texture")
    frame = sphere.map_frame() if has_lat_lon_uvs(sphere) else None
    plain = Look(
        look.kind.replace("CUBEMAP", "IMAGE"), {}, look.color, frame, False, None, False, 0, alpha=look.alpha
    )
    surface = _gltf_surface if file_format is formats.GLTF else _plain_surface
    return material_from(
        plain, dict(sorted(files.items())), surface, f"{file_format.name} {stem}", NewBlocks()
    )


def _sources(look: Look) -> Images:
    """The images that Blender shows, but for those that it had to work out."""
    if look.projection and look.images:
        own = {name: path for name, path in look.images.items() if name != "normal_map"}
        if look.projection.name == "CUBE_FACES" or not own:
            return {}
        look = replace(look, images=own)
    return images_for(look, NewBlocks())


def _can_be_copied(name: str, image: Image, look: Look, sphere: Sphere) -> bool:
    header = images.header_of(image)
    is_file = image.source == "FILE" and not (image.packed_file or image.is_dirty)
    is_common = is_file and image.file_format in ("PNG", "JPEG") and header.orientation == 1
    if not is_common or header.is_cmyk or look.stereo or name not in ("normal_map", *COLOUR_SETTINGS):
        return False
    if (name == "normal_map" and "bump_map" in look.images) or (not has_library() and _may_be_cmyk(image)):
        return False
    projection = projection_for(look, name, images.size_of(image), header.crop)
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
        pixels = pixels[..., : colour_channels(pixels)]
    if pixels.dtype != np.uint8:
        pixels = encoded(
            decoded(pixels), np.uint8, colour=name in COLOUR_SETTINGS and pixels.dtype.kind == "f"
        )
    if colour_channels(pixels) == 1:  # glTF reads roughness from green
        pixels = pixels[..., [0, 0, 0, 1][: pixels.shape[2] + 2]]
    images.save_pixels(path, pixels)
    return images.load(name, str(path), NewBlocks())


def _copied(stem: Path, name: str, image: Image) -> Image:
    path = stem.with_name(f"{stem.name}_{name}.{'png' if image.file_format == 'PNG' else 'jpg'}")
    shutil.copyfile(images.resolved(image.filepath), path)
    return images.load(name, str(path), NewBlocks())


def _plain_surface(graph: Graph, look: Look, files: Images) -> Value:
    extension = "REPEAT" if look.frame and look.frame.width == 1 else "EXTEND"
    return lit(
        graph,
        look,
        texels(graph, files, lambda name, image: texture_node(graph, image, None, extension=extension)),
        {},
    )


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
        return lit(graph, look, found, {})
    colour = found["texture"].colour  # wired straight to the output, it becomes an unlit material
    return see_through(graph, colour, found["texture"].alpha()) if look.alpha else colour
