"""A look as a Blender material."""

from collections.abc import Callable
from functools import partial

import bpy
from bpy.types import Material

from ...pipeline import recipes
from ...pipeline.look import Look
from ...projection.frame import MapFrame
from ...projection.grid_images import cube_grid, lat_lon_grid
from ..transaction import NewBlocks
from ..versions import ensure_node_tree
from . import images, ownership
from .lookups import check_cube_map
from .nodes import Graph, Value
from .shaders import Images, shader

Shader = Callable[[Graph, Look, Images], Value]


def images_for(look: Look, new_blocks: NewBlocks) -> Images:
    loaded = {name: images.load(name, path, new_blocks) for name, path in look.images.items()}
    for name, image in loaded.items() if look.kind == "CUBEMAP" else ():
        check_cube_map(name, look.images[name], image)
    if loaded or look.kind in ("FLAT", "RIPPLE"):
        return loaded
    if look.kind == "CUBEMAP":
        return {"texture": images.generated("Cube Grid", recipes.of_grid(None), cube_grid, new_blocks)}
    frame = look.frame or MapFrame()
    return {
        "texture": images.generated(
            "Lat-Lon Grid", recipes.of_grid(frame), partial(lat_lon_grid, frame), new_blocks
        )
    }


def material_for(look: Look, new_blocks: NewBlocks) -> Material:
    return material_from(look, images_for(look, new_blocks), shader, "shader", new_blocks)


def material_from(
    look: Look, loaded: Images, surface: Shader, purpose: str, new_blocks: NewBlocks
) -> Material:
    """`purpose` names the surface in the recipe."""
    recipe = recipes.of_material(look, purpose, [image.size[:] for image in loaded.values()])
    if found := ownership.find(bpy.data.materials, recipe):
        return found
    material = new_blocks.add(bpy.data.materials.new(f"Sphere {look.kind.title()}"))
    material.diffuse_color = *look.color, 1
    if look.kind == "PANORAMA" and hasattr(material, "cycles"):
        material.cycles.emission_sampling = "NONE"  # every ray meets it anyway, and sampling it is slow
    graph = Graph(ensure_node_tree(material))
    graph.node("ShaderNodeOutputMaterial", {"Surface": surface(graph, look, loaded)})
    graph.arrange()
    for node in graph.tree.nodes:  # solid shading and texture painting show the active image
        if "texture" in loaded and getattr(node, "image", None) == loaded["texture"]:
            graph.tree.nodes.active = node
    ownership.remember(material, recipe)
    return material
