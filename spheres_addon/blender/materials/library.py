"""A look becomes a Blender material. Most equal looks share one, for as long as nobody edits it."""

import json
from collections.abc import Callable, Iterable, Sequence
from pathlib import PureWindowsPath
from typing import Any

import bpy
from bpy.types import Material

from ...looks import recipes
from ...looks.look import Look
from ...looks.map_names import COLOR_MAP
from .. import working_space
from ..images import datablocks
from ..nodes import borrowed, ownership
from ..nodes.graph import Graph, Value
from ..nodes.lookups import Images, label_of
from ..transaction import NewBlocks
from ..versions import ensure_node_tree
from .builders import NODE_BUILDERS
from .look_images import images_for

OUTDATED = "outdated"  # in the recipe of a material that is replaced at the next chance, and is never reused
_TRANSLUCENT_ALPHA = 0.05  # in Solid view, so that the sphere shows through


def material_for(look: Look, new_blocks: NewBlocks, own: Iterable[Material | None] = ()) -> Material:
    """Return the look's material. If spheres do not share it, only the sphere's `own` are reused."""
    images = images_for(look, new_blocks)
    facts = [
        *map(datablocks.recipe_facts, images.values()),
        *map(borrowed.facts_of, look.borrowed_materials()),
    ]
    recipe = material_recipe(look, facts)
    if found := ownership.find(bpy.data.materials if look.is_shared else filter(None, own), recipe):
        _drop_duplicates(images, found, new_blocks)
        return found
    build = NODE_BUILDERS[type(look)]
    material = new_material(look, images, lambda graph: build(graph, look, images), new_blocks)
    if COLOR_MAP not in images and (images or look.has_air):
        solid_view_node(material)  # Or Solid view would show one of its images that holds no colours.
    ownership.remember(material, recipe)
    return material


def solid_view_node(material: Material) -> Any:
    """Return the image node that Solid view shows. While it is empty, that shows the material's colour."""
    nodes: Any = material.node_tree.nodes
    if (node := nodes.get(ownership.SOLID_VIEW)) is None:
        node = nodes.new("ShaderNodeTexImage")
        node.name = node.label = ownership.SOLID_VIEW
        node.location, node.select, nodes.active = (0, 400), False, node
    return node


def material_recipe(look: Look, image_facts: Sequence[Any]) -> str:
    facts = {"shader": "shader", "image_sizes": image_facts, "working_space": working_space.name()}
    return recipes.to_json("material", **facts, **look.recipe())


def _drop_duplicates(images: Images, found: Material, new_blocks: NewBlocks) -> None:
    """Remove the images that were just made, if the material that was found has equal ones of its own.

    Those take over the new recipes, so that the same pixels are not worked out again at every change.
    """
    nodes: Any = found.node_tree.nodes
    kept = {node.label: node.image for node in nodes if getattr(node, "image", None)}
    duplicates = {
        image: name for name, image in images.items() if image in new_blocks.blocks and not image.users
    }
    for image, name in duplicates.items():
        if equal := kept.get(label_of(name)):
            datablocks.pass_recipe(image, equal)
        new_blocks.blocks.remove(image)
        bpy.data.images.remove(image)


def new_material(
    look: Look, images: Images, surface: Callable[[Graph], Value], new_blocks: NewBlocks
) -> Material:
    """Return a material with the look's name and options, and with the nodes that `surface` builds."""
    material = new_blocks.add(bpy.data.materials.new(f"Sphere {look.label}"))
    material.diffuse_color = *look.color, _TRANSLUCENT_ALPHA if look.is_translucent else 1
    if look.is_blended:
        material.surface_render_method = "BLENDED"
    if look.is_emissive and hasattr(material, "cycles"):
        material.cycles.emission_sampling = "NONE"  # sampling so large a light is slow
    graph = Graph(ensure_node_tree(material), new_blocks)
    graph.node("ShaderNodeOutputMaterial", {"Surface": surface(graph)})
    graph.arrange()
    if color_map := images.get(COLOR_MAP):  # solid shading and texture painting show the active image
        nodes = graph.tree.nodes
        nodes.active = next(node for node in nodes if getattr(node, "image", None) == color_map)
    return material


def is_made_for(material: Material, look: Look | None) -> bool:
    """Return whether Spheres made the material for this look, and it is unedited."""
    return look is not None and ownership.is_unedited(material) and has_recipe_for(material, look)


def has_recipe_for(material: Material, look: Look) -> bool:
    """Return whether Spheres made the material for this look, with any ramps that the user gave it."""
    return bool(ownership.recipe_values(material)) and not differing_keys(material, look)


def differing_keys(material: Material, look: Look) -> set[str]:
    """Return the keys in which a material's recipe is not the look's."""
    saved, wanted = ownership.recipe_values(material), json.loads(material_recipe(look, []))
    for name, path in saved.get("images", {}).items():
        if _is_same_file_moved(path, look.textures.paths.get(name, "")):
            wanted["images"][name] = path
    if "images" in saved.get("base", {}) and "base" in wanted:  # Those paths may have been mended.
        wanted["base"]["images"] = saved["base"]["images"]
    keys = {*saved, *wanted} - {"image_sizes", "working_space", "ramps", OUTDATED}
    return {key for key in keys if saved.get(key) != wanted.get(key)}


def _is_same_file_moved(saved: str, wanted: str) -> bool:
    """Return whether a path from the .blend file may since have been mended into the wanted one."""
    return (
        saved.startswith("//") and PureWindowsPath(saved[2:]).name == PureWindowsPath(wanted.lstrip("/")).name
    )
