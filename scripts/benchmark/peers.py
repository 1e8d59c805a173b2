"""These are other ways to make a sphere with UVs."""

from functools import cache
from math import isqrt
from typing import Any

import bpy
from scipy.spatial import ConvexHull
from workloads import height_map

from spheres_addon import Fibonacci


def node_sphere(kind: str, *, dual: bool = False, **inputs: Any) -> None:
    """Add an active object whose Geometry Nodes modifier, still switched off, makes the sphere."""
    tree = bpy.data.node_groups.new("Sphere", "GeometryNodeTree")
    tree.interface.new_socket("Geometry", in_out="OUTPUT", socket_type="NodeSocketGeometry")
    sphere, store = tree.nodes.new(kind), tree.nodes.new("GeometryNodeStoreNamedAttribute")
    for name, value in inputs.items():
        sphere.inputs[name].default_value = value
    store.data_type = "FLOAT2"
    store.domain = "CORNER"
    store.inputs["Name"].default_value = "UVMap"
    tree.links.new(sphere.outputs["UV Map"], store.inputs["Value"])
    last = tree.nodes.new("GeometryNodeDualMesh") if dual else store
    tree.links.new(sphere.outputs["Mesh"], last.inputs[0])
    tree.links.new(last.outputs[0], tree.nodes.new("NodeGroupOutput").inputs[0])

    bpy.ops.object.add(type="MESH")
    modifier = bpy.context.object.modifiers.new("Sphere", "NODES")
    modifier.node_group = tree
    modifier.show_viewport = False
    bpy.context.view_layer.update()


def apply_modifier() -> None:
    modifier = bpy.context.object.modifiers[0]
    bpy.ops.object.modifier_apply(modifier=modifier.name)


def new_from_object() -> Any:
    bpy.context.object.modifiers[0].show_viewport = True
    evaluated = bpy.context.object.evaluated_get(bpy.context.evaluated_depsgraph_get())
    return bpy.data.meshes.new_from_object(evaluated)


def trimesh_icosphere(subdivisions: int) -> Any:
    import trimesh

    return trimesh.creation.icosphere(subdivisions)


def ico_sphere_to_unwrap() -> None:
    bpy.ops.mesh.primitive_ico_sphere_add(subdivisions=8)


def sphere_projection() -> None:
    bpy.ops.object.mode_set(mode="EDIT")
    bpy.ops.uv.sphere_project(direction="ALIGN_TO_OBJECT")
    bpy.ops.object.mode_set(mode="OBJECT")


def displaced_quad_spheres(faces: int) -> None:
    """Make this many displaced faces.

    That takes several spheres, since Blender's operator stops at 500 segments.
    """
    texture = bpy.data.textures.new("Heights", "IMAGE")
    texture.image = bpy.data.images.load(height_map())
    while segments := min(isqrt(faces // 6), 500):
        bpy.ops.mesh.primitive_quad_sphere_add(segments=segments)
        modifier = bpy.context.object.modifiers.new("Relief", "DISPLACE")
        modifier.texture = texture
        modifier.texture_coords = "UV"
        modifier.strength = 0.05
        apply_modifier()
        faces -= 6 * segments**2


@cache
def fibonacci_points(count: int) -> Any:
    return Fibonacci(count=count).shape().positions.copy()


def fibonacci_hull(count: int) -> None:
    ConvexHull(fibonacci_points(count))


def parent() -> None:
    bpy.ops.object.parent_set()
