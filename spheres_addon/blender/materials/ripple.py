"""The ripple: a Geometry Nodes modifier, which plays without the add-on and without scripts."""

from math import pi
from typing import Any, cast

import bpy
from bpy.types import Material, NodesModifier, NodeTree, Object

from ...pipeline import recipes
from ...pipeline.look import Ripple
from ..transaction import NewBlocks
from . import ownership
from .nodes import Graph


def ripple_group(
    ripple: Ripple, new_blocks: NewBlocks, *, tilt_inside: bool | None = None, only: Material | None = None
) -> NodeTree:
    """The move depends on nothing but the position, so the two sides of a split stay together.

    Normals that are stored as plain vectors do not follow the faces, and so `tilt_inside` tilts them.
    """
    recipe = recipes.of_ripple(ripple, tilt_inside, only.name if only else None)
    rows = ripple.to_sphere
    if found := ownership.find(bpy.data.node_groups, recipe):
        return found
    tree: Any = new_blocks.add(bpy.data.node_groups.new("Ripple", "GeometryNodeTree"))
    tree.is_modifier = True
    for side in "INPUT", "OUTPUT":
        tree.interface.new_socket("Geometry", in_out=side, socket_type="NodeSocketGeometry")
    graph = Graph(tree)

    direction = graph.direction(rows, graph.value("GeometryNodeInputPosition"))
    x, y, z = graph.separate(direction)
    arc = graph.math("ARCTAN2", graph.vector("LENGTH", graph.combine(x, y, 0)), z)
    seconds = graph.value("GeometryNodeInputSceneTime", output="Seconds")
    phase = (arc / ripple.period - seconds * ripple.speed) * (2 * pi)
    lift = graph.math("SINE", phase) * (ripple.amplitude * ripple.radius)

    mesh = graph.value("NodeGroupInput")
    if tilt_inside is not None:
        steepest = 2 * pi * ripple.amplitude / ripple.period * (-1 if tilt_inside else 1)
        tilt = graph.normal(rows, direction * z - (0, 0, 1)) * (graph.math("COSINE", phase) * steepest)
        stored = graph.value(
            "GeometryNodeInputNamedAttribute", {"Name": "custom_normal"}, data_type="FLOAT_VECTOR"
        )
        inputs: Any = {
            "Geometry": mesh,
            "Name": "custom_normal",
            "Value": graph.vector("NORMALIZE", stored - tilt),
        }
        mesh = graph.value(
            "GeometryNodeStoreNamedAttribute", inputs, data_type="FLOAT_VECTOR", domain="CORNER"
        )
    selection = only and graph.value("GeometryNodeMaterialSelection", {"Material": only})
    offset = graph.normal(rows, direction) * lift
    moved = graph.value(
        "GeometryNodeSetPosition", {"Geometry": mesh, "Selection": selection, "Offset": offset}
    )
    graph.node("NodeGroupOutput", {0: moved})
    graph.arrange()
    ownership.remember(tree, recipe)
    return tree


def ripple_modifiers(obj: Object, only: Material | None = None) -> list[NodesModifier]:
    """Ours that move the whole mesh, or that move the faces with one material."""
    ours = [
        each
        for each in obj.modifiers
        if isinstance(each, NodesModifier) and ownership.is_ours(each.node_group)
    ]
    return [each for each in ours if _moved_material(each.node_group) == only]


def _moved_material(group: NodeTree) -> Material | None:
    nodes: Any = group.nodes
    return next((node.inputs[0].default_value for node in nodes if node.type == "MATERIAL_SELECTION"), None)


def remove_ripple(obj: Object, only: Material | None = None) -> None:
    for modifier in ripple_modifiers(obj, only):
        group = modifier.node_group
        obj.modifiers.remove(modifier)
        ownership.release(group)


def update_ripple(obj: Object, group: NodeTree | None) -> None:
    """Adds the modifier, changes its group, or removes it."""
    if group is None:
        remove_ripple(obj)
        return
    modifier = next(iter(ripple_modifiers(obj)), None) or cast(
        NodesModifier, obj.modifiers.new("Ripple", "NODES")
    )
    if (old := modifier.node_group) != group:
        modifier.node_group = group
        ownership.release(old)
