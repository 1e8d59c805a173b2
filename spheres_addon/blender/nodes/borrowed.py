"""A material of the user's is copied into a node group, so that the ground can blend it with others.

The group gives what its first surface shader takes. The material's own nodes are never changed.
"""

from collections.abc import Callable
from typing import Any

import bpy

from ...errors import warn
from ...looks import recipes
from ...part import digest_of
from ..snapshot import editable
from . import ownership
from .graph import Graph, Value

_OUTPUTS = {"Color": "Color", "Roughness": "Float", "Normal": "Vector"}
_BORROWED_AS = "_spheres_ground_name"  # on a material, so that it is found again under a new name
_REPEAT = 2.0  # metres that one repeat of a picture covers


def _material_known_as(name: str) -> Any:
    renamed = (each for each in bpy.data.materials if each.get(_BORROWED_AS) == name)
    return bpy.data.materials.get(name) or next(renamed, None)


def facts_of(name: str) -> str | None:
    """Return a text that changes with the material, or None if the file has none of that name."""
    material = _material_known_as(name)
    if material is None:
        return None
    return digest_of(
        name, ownership.snapshot_of(material) if material.node_tree else material.diffuse_color[:]
    )


def borrowed(graph: Graph, name: str, metres: Value) -> list[Value] | None:
    """Return the material's colour, roughness and normal at a place. The normal is 0 if it has none."""
    material = _material_known_as(name)
    if material is None:
        warn(f"the file has no material {name!r}, so the ground keeps its own")
        return None
    if not material.library:
        material.use_fake_user = True  # The ground holds only a copy, so Blender would not save it.
        material[_BORROWED_AS] = name
    recipe = recipes.of_facts(ownership.GROUP_SUBJECT, facts_of(name))
    if (tree := ownership.find(bpy.data.node_groups, recipe)) is None:
        tree = graph.new_blocks.add(bpy.data.node_groups.new(f"Ground from {name}", "ShaderNodeTree"))
        _fill(tree, material)
        ownership.remember(tree, recipe)
    return graph.outputs("ShaderNodeGroup", {0: metres / _REPEAT}, node_tree=tree)


def _fill(tree: Any, material: Any) -> None:
    tree.interface.new_socket("Place", in_out="INPUT", socket_type="NodeSocketVector")
    for name, kind in _OUTPUTS.items():
        tree.interface.new_socket(name, in_out="OUTPUT", socket_type=f"NodeSocket{kind}")
    outputs = tree.nodes.new("NodeGroupOutput").inputs
    outputs[0].default_value, outputs[1].default_value = material.diffuse_color, material.roughness
    output = material.node_tree and material.node_tree.get_output_node("ALL")
    if (shader := output and _first_surface(output)) is None:
        return
    copier = _Copier(tree)
    for target, names in zip(outputs, (("Base Color", "Color"), ("Roughness",), ("Normal",)), strict=False):
        if source := next(filter(None, map(shader.inputs.get, names)), None):
            copier.follow(source, target)


def _first_surface(node: Any) -> Any:
    if "Base Color" in node.inputs or (node.type.startswith("BSDF") and node.type != "BSDF_TRANSPARENT"):
        return node
    sources = (each.links[0].from_node for each in node.inputs if each.type == "SHADER" and each.is_linked)
    return next(filter(None, map(_first_surface, sources)), None)


class _Copier:
    """This class copies the nodes behind a socket. A planet's UVs are too coarse, so they read the place."""

    def __init__(self, tree: Any) -> None:
        self._tree, self._copies = tree, dict[Any, Any]()
        self._place = tree.nodes.new("NodeGroupInput").outputs[0]

    def follow(self, source: Any, target: Any) -> None:
        if not source.is_linked:
            if source.node.type.startswith("TEX_") and source.name == "Vector":
                self._tree.links.new(self._place, target)
            elif hasattr(source, "default_value") and hasattr(target, "default_value"):
                target.default_value = source.default_value
            return
        node, socket = source.links[0].from_node, source.links[0].from_socket
        if node.type == "UVMAP" or (
            node.type == "TEX_COORD" and socket.name in ("UV", "Generated", "Object")
        ):
            self._tree.links.new(self._place, target)
        else:
            self._tree.links.new(self._copy(node).outputs[node.outputs[:].index(socket)], target)

    def _copy(self, node: Any) -> Any:
        if node not in self._copies:
            copy = self._copies[node] = self._tree.nodes.new(node.bl_idname)
            copy.location, copy.label, copy.mute = node.location, node.label, node.mute
            _copy_options(node, copy, bpy.types.Node)
            for source, target in zip(node.inputs, copy.inputs, strict=True):
                self.follow(source, target)
            if node.type in ("RGB", "VALUE"):
                copy.outputs[0].default_value = node.outputs[0].default_value
        return self._copies[node]


def _copy_options(source: Any, target: Any, base: Any = None) -> None:
    for name in editable(source, base):
        setattr(target, name, getattr(source, name))
    if ramp := getattr(source, "color_ramp", None):
        _copy_options(ramp, target.color_ramp)
        _copy_points(ramp.elements, target.color_ramp.elements, lambda each: (each.position,))
    if mapping := getattr(source, "mapping", None) if source.bl_rna.identifier.count("Curve") else None:
        for curve, copy in zip(mapping.curves, target.mapping.curves, strict=True):
            _copy_points(curve.points, copy.points, lambda each: each.location)


def _copy_points(points: Any, copies: Any, place: Callable[[Any], Any]) -> None:
    """Give a ramp or a curve, which starts with two points, the points of another."""
    for point in points[2:]:
        copies.new(*place(point))
    for index in (*range(len(points)), *reversed(range(len(points)))):  # A ramp sorts itself at each change.
        _copy_options(points[index], copies[index])
