"""A look as a Blender material."""

from collections.abc import Callable
from functools import partial
from typing import Any

import bpy
from bpy.types import Material

from ..mapping.frame import MapFrame
from ..mapping.grid_images import cube_grid, lat_lon_grid
from ..model.look import Look
from . import images, reuse
from .lookups import check_cube_map
from .nodes import Graph, Value
from .shaders import Images, shader
from .transaction import Made
from .versions import ensure_node_tree

Shader = Callable[[Graph, Look, Images], Value]


def images_for(look: Look, made: Made) -> Images:
    loaded = {name: images.load(name, path, made) for name, path in look.images.items()}
    for name, image in loaded.items() if look.kind == "CUBEMAP" else ():
        check_cube_map(name, look.images[name], image)
    if loaded or look.kind in ("FLAT", "RIPPLE"):
        return loaded
    if look.kind == "CUBEMAP":
        return {"texture": images.generated("Cube Grid", cube_grid, made)}
    frame = look.frame or MapFrame()
    return {"texture": images.generated("Lat-Lon Grid", partial(lat_lon_grid, frame), made, key=repr(frame))}


def material_for(look: Look, made: Made) -> Material:
    return material_from(look, images_for(look, made), shader, made)


def material_from(look: Look, loaded: Images, surface: Shader, made: Made) -> Material:
    recipe = repr((look, surface.__name__, [image.size[:] for image in loaded.values()]))
    if found := reuse.find(bpy.data.materials, recipe):
        return found
    material: Any = made(bpy.data.materials.new(f"Sphere {look.kind.title()}"))
    material.diffuse_color = *look.color, 1
    if look.kind == "PANORAMA" and hasattr(material, "cycles"):
        material.cycles.emission_sampling = "NONE"  # every ray meets it anyway, and sampling it is slow
    graph = Graph(ensure_node_tree(material))
    graph.node("ShaderNodeOutputMaterial", {"Surface": surface(graph, look, loaded)})
    graph.arrange()
    for node in graph.tree.nodes:  # solid shading and texture painting show the active image
        if "texture" in loaded and getattr(node, "image", None) == loaded["texture"]:
            graph.tree.nodes.active = node
    reuse.remember(material, recipe)
    return material
