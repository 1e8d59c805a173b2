"""The ripple: a Geometry Nodes modifier, which plays without the add-on and without scripts."""

from math import pi
from typing import Any

import bpy
from bpy.types import Material, NodeTree

from ..model.look import Rows, to_sphere
from ..model.sphere import Sphere
from . import reuse
from .nodes import Graph
from .transaction import Made


def ripple_group(
    sphere: Sphere, rows: Rows, made: Made, *, tilt_normals: bool = False, only: Material | None = None
) -> NodeTree:
    """The move depends on nothing but the position, so the two sides of a split stay together.

    Normals that are stored as plain vectors do not follow the faces, and need `tilt_normals`.
    """
    recipe = repr((sphere.wave(), rows, tilt_normals and (sphere.inside,), only and only.name))
    if found := reuse.find(bpy.data.node_groups, recipe):
        return found
    tree: Any = made(bpy.data.node_groups.new("Ripple", "GeometryNodeTree"))
    tree.is_modifier = True
    for side in "INPUT", "OUTPUT":
        tree.interface.new_socket("Geometry", in_out=side, socket_type="NodeSocketGeometry")
    graph = Graph(tree)

    direction = graph.direction(rows, graph.value("GeometryNodeInputPosition"))
    x, y, z = graph.separate(direction)
    arc = graph.math("ARCTAN2", graph.vector("LENGTH", graph.combine(x, y, 0)), z)
    seconds = graph.value("GeometryNodeInputSceneTime", output="Seconds")
    phase = (arc / sphere.ripple_period - seconds * sphere.ripple_speed) * (2 * pi)
    lift = graph.math("SINE", phase) * (sphere.ripple_amplitude * sphere.radius)

    mesh = graph.value("NodeGroupInput")
    if tilt_normals:
        steepest = 2 * pi * sphere.ripple_amplitude / sphere.ripple_period * (-1 if sphere.inside else 1)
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
    reuse.remember(tree, recipe)
    return tree


def ripple_modifiers(obj: Any, only: Material | None = None) -> list[Any]:
    """Ours that move the whole mesh, or that move the faces with one material."""
    ours = [each for each in obj.modifiers if each.type == "NODES" and reuse.is_ours(each.node_group)]
    return [each for each in ours if _moved_material(each.node_group) == only]


def _moved_material(group: NodeTree) -> Material | None:
    nodes: Any = group.nodes
    return next((node.inputs[0].default_value for node in nodes if node.type == "MATERIAL_SELECTION"), None)


def remove_ripple(obj: Any, only: Material | None = None) -> None:
    for modifier in ripple_modifiers(obj, only):
        group = modifier.node_group
        obj.modifiers.remove(modifier)
        reuse.release(group)


def update_ripple(obj: Any, sphere: Sphere, made: Made) -> None:
    """Adds the modifier, changes its group, or removes it."""
    if sphere.material != "RIPPLE":
        remove_ripple(obj)
        return
    normals = obj.data.attributes.get("custom_normal")
    as_vectors = normals is not None and normals.data_type == "FLOAT_VECTOR"
    modifier = next(iter(ripple_modifiers(obj)), None) or obj.modifiers.new("Ripple", "NODES")
    old = modifier.node_group
    modifier.node_group = ripple_group(sphere, to_sphere(sphere), made, tilt_normals=as_vectors)
    reuse.release(old)
