"""A look as a Blender material."""

from collections.abc import Callable
from dataclasses import astuple
from functools import partial

import bpy
import numpy as np
from bpy.types import Image, Material

from ...fields.clouds import Clouds
from ...fields.images import ImageField, in_object_space, lat_lon_image
from ...files.cache import stamp
from ...files.image_sets import files_of
from ...files.paths import as_text
from ...looks import recipes
from ...looks.look import Look, projection_for
from ...mesh.arrays import Array
from ...outputs.image_conversion import check_normal_map, normal_colors
from ...projection.frame import MapFrame
from ...projection.image_layouts import projection_named
from ...projection.pixels import encoded, pixel_middles
from ...settings.groups.look import COLOR_SETTINGS
from ..images import datablocks
from ..images.reading import read_image
from ..nodes import ownership
from ..nodes.graph import Graph, Value
from ..transaction import NewBlocks
from ..versions import ensure_node_tree
from .baking import baked_images, grid_for
from .shaders import Images, shader

_CLOUD_ROWS = 128  # nodes add what is finer
Shader = Callable[[Graph, Look, Images], Value]


def images_for(look: Look, new_blocks: NewBlocks) -> Images:
    if look.baked:
        return baked_images(look, new_blocks)
    loaded = {name: _image(look, name, new_blocks) for name in look.images}
    if look.weather:
        field, recipe = Clouds(look.weather[0]), recipes.of_picture("clouds", look.weather[0])
        densities = partial(lat_lon_image, field, _CLOUD_ROWS, 1)
        return {
            "cloud_map": datablocks.generated(
                "Clouds", recipe, lambda: encoded(densities(), np.uint8), new_blocks, data=True
            )
        }
    if loaded or look.kind not in ("IMAGE", "CUBEMAP", "PANORAMA"):
        return loaded
    if look.kind == "CUBEMAP":
        name, recipe = "Cube Grid", recipes.of_grid(None)
    else:
        name, recipe = "Lat-Lon Grid", recipes.of_grid(look.frame or MapFrame())
    return {"texture": datablocks.generated(name, recipe, partial(grid_for, look), new_blocks)}


def _image(look: Look, name: str, new_blocks: NewBlocks) -> Image:
    """The file itself, or a packed picture where nodes could not read that."""
    path, named = look.images[name], look.projection
    if named is None or not (named.name == "CUBE_FACES" or name == "normal_map"):
        image = datablocks.load(name, path, new_blocks)
        projection_for(look, name, datablocks.size_of(image), datablocks.header_of(image).crop)
        return image
    file, as_faces = datablocks.resolved(path), named.name == "CUBE_FACES"

    def draw() -> Array:
        picture, what = read_image(name, file, as_faces=as_faces), f"{name} {path!r}"
        projection = picture.projection(named, what)
        if name != "normal_map":
            return picture.pixels
        check_normal_map(picture.pixels, what)
        field = in_object_space(projection.sheets(picture.pixels), projection)
        return _in_every_direction(field)

    stamps = [stamp(name, each) for each in files_of(name, file, as_faces=as_faces)]
    recipe = recipes.of_picture(name, str(file), stamps, astuple(named))
    return datablocks.generated(as_text(file.stem), recipe, draw, new_blocks, data=name not in COLOR_SETTINGS)


def _in_every_direction(normals: ImageField) -> Array:
    """As a lat/lon picture, with the sphere's own normal where the map has none."""
    rows = max(round(np.pi / normals.finest), 256)
    pixels = lat_lon_image(normals, rows, 3)
    if not normals.projection.is_whole:
        own = projection_named("EQUIRECT").directions(
            0, pixel_middles(2 * rows), pixel_middles(rows)[:, None]
        )
        pixels = np.where(pixels.any(axis=2, keepdims=True), pixels, own.reshape(pixels.shape))
    return normal_colors(pixels)


def material_for(look: Look, new_blocks: NewBlocks) -> Material:
    return material_from(look, images_for(look, new_blocks), shader, "shader", new_blocks)


def material_from(
    look: Look, loaded: Images, surface: Shader, purpose: str, new_blocks: NewBlocks
) -> Material:
    """`purpose` names the surface in the recipe."""
    recipe = recipes.of_material(look, purpose, [datablocks.outline(image) for image in loaded.values()])
    if found := ownership.find(bpy.data.materials, recipe):
        return found
    material = new_blocks.add(bpy.data.materials.new(f"Sphere {look.kind.title()}"))
    is_sky = look.kind in ("CLOUDS", "ATMOSPHERE")
    material.diffuse_color = *look.color, 0.05 if is_sky else 1  # so that Solid view shows the ground
    if is_sky:
        material.surface_render_method = "BLENDED"
    if (look.kind in ("PANORAMA", "ATMOSPHERE", "TERRAIN") or "night_map" in loaded) and hasattr(
        material, "cycles"
    ):
        material.cycles.emission_sampling = "NONE"  # sampling so large a light is slow
    graph = Graph(ensure_node_tree(material), new_blocks)
    graph.node("ShaderNodeOutputMaterial", {"Surface": surface(graph, look, loaded)})
    graph.arrange()
    for node in reversed(list(graph.tree.nodes)):  # solid shading and texture painting show the active image
        if "texture" in loaded and getattr(node, "image", None) == loaded["texture"]:
            graph.tree.nodes.active = node
    ownership.remember(material, recipe)
    return material
