"""Blender's exporters understand only plain materials: image files that are read through the UVs."""

from pathlib import Path
from typing import Any

import bpy

from ...looks.map_names import COLOR_MAP, NIGHT_MAP, NORMAL_MAP, ROUGHNESS_MAP
from ...writers.model import Material
from ..images import datablocks
from ..nodes.graph import Graph, Sockets
from ..nodes.lookups import Texel, texture_node
from ..transaction import NewBlocks
from ..versions import ensure_node_tree
from .baking import with_color_map


def material_block(material: Material) -> bpy.types.Material:
    if not material.own:
        return _plain(material)
    if picture := material.pictures.color:
        return with_color_map(material.own, datablocks.load(COLOR_MAP, str(picture), NewBlocks()))
    return material.own


def _plain(material: Material) -> bpy.types.Material:
    name = material.name
    block: Any = bpy.data.materials.new(f"{name} Surface" if name in bpy.data.materials else name)
    block.diffuse_color, block.use_backface_culling = (
        (*material.color, material.opacity),
        not material.is_two_sided,
    )
    if material.is_translucent:
        block.surface_render_method = "BLENDED"
    graph = Graph(ensure_node_tree(block))
    graph.node(
        "ShaderNodeOutputMaterial",
        {"Surface": graph.value("ShaderNodeBsdfPrincipled", _inputs(graph, material))},
    )
    return block


def _inputs(graph: Graph, material: Material) -> Sockets:
    def texel(name: str, picture: Path | None) -> Texel | None:
        image = picture and datablocks.load(name, str(picture), NewBlocks())
        return (
            texture_node(graph, image, None, extension="REPEAT" if material.wraps else "EXTEND")
            if image
            else None
        )

    color, normal, roughness, glow = map(
        texel, (COLOR_MAP, NORMAL_MAP, ROUGHNESS_MAP, NIGHT_MAP), material.pictures
    )
    inputs: Sockets = {
        "Base Color": color.color if color else (*material.color, 1),
        "Alpha": color.alpha() if material.has_alpha else material.opacity,
        "Roughness": roughness.color if roughness else material.roughness,
        "Metallic": float(material.is_metal),
        "Specular IOR Level": material.specular,
        "Normal": normal and graph.value("ShaderNodeNormalMap", {"Color": normal.color}),
    }
    if material.is_unlit:
        inputs |= {"Base Color": (0, 0, 0, 1), "Emission Color": inputs["Base Color"], "Emission Strength": 1}
    elif glow:
        inputs |= {"Emission Color": glow.color, "Emission Strength": material.emission_strength}
    return inputs
