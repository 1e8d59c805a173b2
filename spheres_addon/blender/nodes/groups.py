"""A node group is declared once, and is made when a file first needs it. An edited one is never replaced."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any, Literal

import bpy
from bpy.types import NodeTree

from ...frozen import frozen
from ...looks import recipes
from ..transaction import NewBlocks
from . import ownership
from .geometry import GeometryGraph
from .graph import Graph, Value


@frozen()
class Socket:
    """This record describes an input or an output. The graph clamps an input to its range."""

    name: str
    kind: str  # the end of Blender's name for it, as in NodeSocketFloat
    tooltip: str
    default: Any = None
    range: tuple[float, float] | None = None
    subtype: str = ""


@frozen()
class Group:
    name: str  # one that starts with a dot is hidden from Blender's menus
    tooltip: str
    inputs: tuple[Socket, ...]
    outputs: tuple[Socket, ...]
    # This takes the graph and a value for each input, and returns a value for each output.
    build: Callable[..., Sequence[Value]]
    tree_type: Literal["GeometryNodeTree", "ShaderNodeTree"] = "GeometryNodeTree"
    revision: int = 0  # It is raised when a released group changes, so that a file's old one is not reused.

    @cached_property
    def recipe(self) -> str:
        inputs = [each.name for each in self.inputs]
        return recipes.of_facts(ownership.GROUP_SUBJECT, self.name, inputs, *filter(None, [self.revision]))

    def tree(self, new_blocks: NewBlocks) -> NodeTree:
        if self in new_blocks.groups:
            return new_blocks.groups[self]
        new_blocks.groups[self] = ownership.find(bpy.data.node_groups, self.recipe) or self._new_tree(
            new_blocks
        )
        return new_blocks.groups[self]

    def _new_tree(self, new_blocks: NewBlocks) -> NodeTree:
        tree: Any = new_blocks.add(bpy.data.node_groups.new(self.name, self.tree_type))
        self.fill(tree, new_blocks)
        ownership.remember(tree, self.recipe)
        return tree

    def fill(self, tree: Any, new_blocks: NewBlocks) -> None:
        """Give an empty tree the group's sockets and nodes."""
        tree.description = self.tooltip
        if self.outputs[0].kind == "Geometry":
            tree.is_modifier = True
        for side, sockets in ("OUTPUT", self.outputs), ("INPUT", self.inputs):
            for socket in sockets:
                _add_socket(tree, side, socket)
        graph = (GeometryGraph if self.tree_type == "GeometryNodeTree" else Graph)(tree, new_blocks)
        values = graph.outputs("NodeGroupInput")
        # A socket's range binds only its slider, and not a link or a driver.
        with graph.frame("Keep the inputs in their ranges"):
            values = [
                graph.clamp(value, *socket.range) if socket.range else value
                for socket, value in zip(self.inputs, values, strict=False)
            ]
        graph.node("NodeGroupOutput", dict(enumerate(self.build(graph, *values))))
        graph.arrange()

    def __call__(self, graph: Graph, *inputs: Any) -> list[Value]:
        """Add the group to a graph as one node, and return its outputs."""
        kind = self.tree_type.replace("Tree", "Group")
        return graph.outputs(kind, dict(enumerate(inputs)), node_tree=self.tree(graph.new_blocks))


def named(sockets: Sequence[Socket], *names: str) -> tuple[Socket, ...]:
    return tuple(next(each for each in sockets if each.name == name) for name in names)


def shader_group(
    name: str, tooltip: str, inputs: tuple[Socket, ...], outputs: tuple[Socket, ...]
) -> Callable[[Callable[..., Sequence[Value]]], Group]:
    """Return a decorator that turns a function into a group. Calling it then adds that as one node."""
    return lambda build: Group(name, tooltip, inputs, outputs, build, "ShaderNodeTree")


def _add_socket(tree: Any, side: str, socket: Socket) -> None:
    item = tree.interface.new_socket(
        socket.name, description=socket.tooltip, in_out=side, socket_type=f"NodeSocket{socket.kind}"
    )
    if socket.subtype:
        item.subtype = socket.subtype
        item = tree.interface.items_tree[item.index]  # a subtype changes its class
    if socket.range:
        item.min_value, item.max_value = socket.range
    if socket.default is not None:
        item.default_value = socket.default
