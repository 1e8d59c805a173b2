"""A part's modifiers become Geometry Nodes modifiers. A group that someone has edited is never replaced."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, cast

import bpy
from bpy.types import ID, Material, NodesModifier, NodeTree, Object

from ...errors import warn
from ...looks import recipes
from ...looks.bodies.ripple import Ripple
from ...looks.dial_modifier import DialModifier
from ...looks.legend import InFrontOfCamera
from ...looks.look import Modifier
from ...looks.scattered import Instancing
from ..transaction import NewBlocks
from ..versions import modifier_value
from . import ownership
from .dials import dial_nodes, dial_sockets
from .drivers import remove_dial_drivers, set_inputs, user_animated_paths
from .graph import Graph, Value
from .groups import Group, Socket
from .instancing import instancing_nodes, instancing_sockets
from .legend import legend_nodes, legend_sockets
from .ownership import GROUP_SUBJECT
from .ripple import ripple_nodes


class _Nodes(NamedTuple):
    tooltip: str
    # This takes the graph, the modifier, the mesh and the other inputs by name, and returns the new mesh.
    build: Callable[[Any, Any, Value, dict[str, Value]], Value]
    sockets: Callable[[Any], list[Socket]] = lambda modifier: []


_NODES: dict[type[Modifier], _Nodes] = {
    Ripple: _Nodes("Rings that travel from the north pole", ripple_nodes),
    InFrontOfCamera: _Nodes("Holds the legend in front of the scene's camera", legend_nodes, legend_sockets),
    Instancing: _Nodes(
        "Stands an item on each of the mesh's triangles", instancing_nodes, instancing_sockets
    ),
    DialModifier: _Nodes("Carries out the sphere's dials, which drive its inputs", dial_nodes, dial_sockets),
}
_GEOMETRY = Socket("Geometry", "Geometry", "")


def group_for(modifier: Modifier, new_blocks: NewBlocks, *, only: Material | None = None) -> NodeTree:
    """Return the modifier's node group. It acts on the whole mesh, or `only` on the faces with a material."""
    values = {modifier.key(): modifier.recipe(), "material": only.name if only else None}
    recipe = recipes.to_json(modifier.key(), **values)
    if found := ownership.find(bpy.data.node_groups, recipe):
        return found
    nodes = _NODES[type(modifier)]
    sockets = nodes.sockets(modifier)

    def build(graph: Graph, mesh: Value, *values: Value) -> list[Value]:
        inputs = {socket.name: value for socket, value in zip(sockets, values, strict=True)}
        if only:
            inputs["Selection"] = graph.value("GeometryNodeMaterialSelection", {"Material": only})
        return [nodes.build(graph, modifier, mesh, inputs)]

    tree = new_blocks.add(bpy.data.node_groups.new(modifier.name, "GeometryNodeTree"))
    Group(modifier.name, nodes.tooltip, (_GEOMETRY, *sockets), (_GEOMETRY,), build).fill(tree, new_blocks)
    ownership.remember(tree, recipe)
    return tree


def add_modifier(obj: Object, name: str, group: NodeTree) -> NodesModifier:
    modifier = cast(NodesModifier, obj.modifiers.new(name, "NODES"))
    modifier.node_group = group
    return modifier


def generated_modifiers(obj: Object, only: Material | None = None) -> list[NodesModifier]:
    """Return those that Spheres added: for the whole mesh, or `only` for the faces with a material."""
    return [
        each
        for each in obj.modifiers
        if isinstance(each, NodesModifier)
        and ownership.has_recipe(each.node_group)
        and ownership.subject_of(each.node_group) != GROUP_SUBJECT  # the user added that one
        and _selected_material(each.node_group) == only
    ]


def collections_shown_by(obj: Object) -> list[Any]:
    inputs = (
        modifier_value(each, socket.name)
        for each in generated_modifiers(obj)
        for socket in cast(Any, each.node_group).interface.items_tree
        if getattr(socket, "socket_type", "") == "NodeSocketCollection"
    )
    return list(filter(None, inputs))


def _selected_material(group: NodeTree) -> Material | None:
    nodes: Any = group.nodes
    return next((node.inputs[0].default_value for node in nodes if node.type == "MATERIAL_SELECTION"), None)


def remove_generated_modifiers(obj: Object, only: Material | None = None) -> None:
    for modifier in generated_modifiers(obj, only):
        group = modifier.node_group
        remove_dial_drivers(modifier)
        obj.modifiers.remove(modifier)
        ownership.release(group)


def update_modifiers(
    obj: Object, root: Object, groups: Mapping[Modifier, NodeTree], is_unedited: Callable[[ID], bool]
) -> None:
    """Make the object's generated modifiers match those that are wanted. The `root` has the dials."""
    present: dict[str, NodesModifier] = {}
    for modifier in generated_modifiers(obj):
        present.setdefault(ownership.subject_of(modifier.node_group), modifier)
    following = None
    for wanted, group in reversed(list(groups.items())):
        if (found := present.pop(wanted.key(), None)) is None:
            found = add_modifier(obj, wanted.name, group)
            if following:
                obj.modifiers.move(obj.modifiers.find(found.name), obj.modifiers.find(following.name))
        elif found.node_group != group:
            _replace_group(obj, found, group, is_unedited)
        set_inputs(following := found, wanted, root)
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
    remove_dial_drivers(modifier)
    if group:
        modifier.node_group = group
    else:
        obj.modifiers.remove(modifier)
    ownership.release(old)


def _is_animated(obj: Object, modifier: NodesModifier) -> bool:
    return any(path.startswith(modifier.path_from_id()) for path in user_animated_paths(obj))
