"""The ripple: a Geometry Nodes modifier, which plays without the add-on and without scripts."""

from collections.abc import Callable
from math import pi
from typing import Any, cast

import bpy
from bpy.types import ID, Material, NodesModifier, NodeTree, Object

from ...errors import warn
from ...looks import recipes
from ...looks.look import Ripple
from ..transaction import NewBlocks
from ..versions import animated_paths
from . import ownership
from .graph import Graph


def ripple_group(ripple: Ripple, new_blocks: NewBlocks, *, only: Material | None = None) -> NodeTree:
    """The move depends on nothing but the position, so the two sides of a split stay together."""
    recipe = recipes.of_ripple(ripple, only.name if only else None)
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
        if isinstance(each, NodesModifier) and ownership.has_recipe(each.node_group)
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


def update_ripple(obj: Object, group: NodeTree | None, is_unedited: Callable[[ID], bool]) -> None:
    """Adds the modifier, changes its group, or removes it. A group that someone has edited stays."""
    modifier = next(iter(ripple_modifiers(obj)), None)
    if modifier is None:
        if group:
            cast(NodesModifier, obj.modifiers.new("Ripple", "NODES")).node_group = group
        return
    if (old := modifier.node_group) == group:
        return
    if not is_unedited(old) or (group is None and _is_animated(obj, modifier)):
        warn(f"your edited ripple {old.name!r} stays: to replace it, remove its modifier and rebuild")
        return
    if group:
        modifier.node_group = group
    else:
        obj.modifiers.remove(modifier)
    ownership.release(old)


def _is_animated(obj: Object, modifier: NodesModifier) -> bool:
    return any(path.startswith(modifier.path_from_id()) for path in animated_paths(obj))
