"""A part's modifiers become Geometry Nodes modifiers. A group that someone has edited is never replaced."""

from collections.abc import Callable, Mapping
from typing import Any, cast

import bpy
from bpy.types import ID, Material, NodesModifier, NodeTree, Object

from ...errors import warn
from ...looks import recipes
from ...looks.look import Modifier
from ...looks.ripple import Ripple
from ..transaction import NewBlocks
from ..versions import animated_paths
from . import ownership
from .graph import Graph, Value
from .ripple import ripple_nodes

# Each builder takes the graph, the modifier, the mesh and the faces to act on, and returns the new mesh.
_BUILDERS: dict[type[Modifier], Callable[[Graph, Any, Value, Value | None], Value]] = {Ripple: ripple_nodes}


def group_for(modifier: Modifier, new_blocks: NewBlocks, *, only: Material | None = None) -> NodeTree:
    """Return the modifier's node group. It acts on the whole mesh, or `only` on the faces with a material."""
    values = {modifier.key: modifier.recipe(), "material": only.name if only else None}
    recipe = recipes.to_json(modifier.key, **values)
    if found := ownership.find(bpy.data.node_groups, recipe):
        return found
    tree: Any = new_blocks.add(bpy.data.node_groups.new(modifier.name, "GeometryNodeTree"))
    tree.is_modifier = True
    for side in "INPUT", "OUTPUT":
        tree.interface.new_socket("Geometry", in_out=side, socket_type="NodeSocketGeometry")
    graph = Graph(tree)
    mesh = graph.value("NodeGroupInput")
    selection = graph.value("GeometryNodeMaterialSelection", {"Material": only}) if only else None
    graph.node("NodeGroupOutput", {0: _BUILDERS[type(modifier)](graph, modifier, mesh, selection)})
    graph.arrange()
    ownership.remember(tree, recipe)
    return tree


def add_modifier(obj: Object, name: str, group: NodeTree) -> None:
    cast(NodesModifier, obj.modifiers.new(name, "NODES")).node_group = group


def generated_modifiers(obj: Object, only: Material | None = None) -> list[NodesModifier]:
    """Return those that Spheres added: for the whole mesh, or `only` for the faces with a material."""
    return [
        each
        for each in obj.modifiers
        if isinstance(each, NodesModifier)
        and ownership.has_recipe(each.node_group)
        and _selected_material(each.node_group) == only
    ]


def _selected_material(group: NodeTree) -> Material | None:
    nodes: Any = group.nodes
    return next((node.inputs[0].default_value for node in nodes if node.type == "MATERIAL_SELECTION"), None)


def remove_generated_modifiers(obj: Object, only: Material | None = None) -> None:
    for modifier in generated_modifiers(obj, only):
        group = modifier.node_group
        obj.modifiers.remove(modifier)
        ownership.release(group)


def update_modifiers(
    obj: Object, groups: Mapping[Modifier, NodeTree], is_unedited: Callable[[ID], bool]
) -> None:
    """Make the object's generated modifiers match those that are wanted, each with its group."""
    present: dict[str, NodesModifier] = {}
    for modifier in generated_modifiers(obj):
        present.setdefault(ownership.subject_of(modifier.node_group), modifier)
    for wanted, group in groups.items():
        if (found := present.pop(wanted.key, None)) is None:
            add_modifier(obj, wanted.name, group)
        elif found.node_group != group:
            _replace_group(obj, found, group, is_unedited)
    for surplus in present.values():
        _replace_group(obj, surplus, None, is_unedited)


def _replace_group(
    obj: Object, modifier: NodesModifier, group: NodeTree | None, is_unedited: Callable[[ID], bool]
) -> None:
    """Give the modifier another group, or remove it if there is none."""
    old = modifier.node_group
    if not is_unedited(old) or (group is None and _is_animated(obj, modifier)):
        what = ownership.subject_of(old)
        warn(f"your edited {what} {old.name!r} stays: to replace it, remove its modifier and rebuild")
        return
    if group:
        modifier.node_group = group
    else:
        obj.modifiers.remove(modifier)
    ownership.release(old)


def _is_animated(obj: Object, modifier: NodesModifier) -> bool:
    return any(path.startswith(modifier.path_from_id()) for path in animated_paths(obj))
