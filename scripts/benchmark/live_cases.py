"""These cases measure the node groups and the dials."""

import itertools
from functools import partial

import bpy
from cases import ours
from figures import Target, times
from measuring import Case
from workloads import assign

from spheres_addon.blender.nodes.geometry import GeometryGraph
from spheres_addon.blender.versions import set_modifier_input

_numbers = itertools.count(1)
_WORLD = ours("world_earth_like", dials=True)
_SIZES = {"81,920": 7, "1,310,720": 9}  # the faces, and Blender's subdivisions for them


def add_ours(subdivisions: int) -> None:
    bpy.ops.spheres.add_procedural(type="icosphere")
    set_modifier_input(bpy.context.object.modifiers[0], "Resolution", 2 ** (subdivisions - 1))


def add_blenders(subdivisions: int) -> None:
    tree = bpy.data.node_groups.new("Ico Sphere", "GeometryNodeTree")
    tree.interface.new_socket("Mesh", in_out="OUTPUT", socket_type="NodeSocketGeometry")
    graph = GeometryGraph(tree)
    mesh, uvs = graph.outputs(
        "GeometryNodeMeshIcoSphere", {"Subdivisions": graph.math("ADD", subdivisions, 0)}
    )
    graph.node("NodeGroupOutput", {0: graph.stored(mesh, "UVMap", "FLOAT2", "CORNER", uvs)})
    bpy.ops.mesh.primitive_plane_add()
    bpy.context.object.modifiers.new("Nodes", "NODES").node_group = tree


def evaluate() -> None:
    bpy.context.object.update_tag()
    bpy.context.view_layer.update()


def add_animated(unfold: float) -> None:
    _WORLD.run()
    world = bpy.context.object
    ends = {"relief_amount": 2.0, "sea_level": 0.2, "cloud_cover": 0.6, "cloud_turn": 90.0, "air_amount": 2.0}
    for name, value in (ends | {"unfold": unfold}).items():
        world.keyframe_insert(f'["{name}"]', frame=1)
        world[name] = value
        world.keyframe_insert(f'["{name}"]', frame=100)
    bpy.context.scene.frame_set(20)


def rebuild() -> None:
    assign("seed", 100 + next(_numbers))
    bpy.context.view_layer.update()


CASES = {
    **{f"Icosphere node, {faces}": Case(evaluate, partial(add_ours, size)) for faces, size in _SIZES.items()},
    **{
        f"Blender's node, {faces}": Case(evaluate, partial(add_blenders, size))
        for faces, size in _SIZES.items()
    },
    "dials, a frame": Case(lambda: bpy.context.scene.frame_set(50), partial(add_animated, 0.0)),
    "dials, an unfolding frame": Case(lambda: bpy.context.scene.frame_set(50), partial(add_animated, 1.0)),
    "dials, a rebuild": Case(rebuild, _WORLD.run),
}
TARGETS = [
    *(
        Target(
            f"Nodes: the Icosphere with UVs on {faces} faces, speed over Blender's Ico Sphere",
            "≥",
            3,
            times(f"Blender's node, {faces}", f"Icosphere node, {faces}"),
        )
        for faces in _SIZES
    ),
    Target(
        "Dials: a frame of Earth-like, time over a rebuild's",
        "≤",
        0.33,
        times("dials, a frame", "dials, a rebuild"),
    ),
    Target(
        "Dials: the same while it unfolds", "≤", 0.33, times("dials, an unfolding frame", "dials, a rebuild")
    ),
]
