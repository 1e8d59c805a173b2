"""These cases measure a shell with a base."""

from functools import partial

import bpy
import peers
from figures import Target, times
from measuring import Case
from workloads import height_map


def shell(**settings: float) -> None:
    bpy.ops.spheres.add_icosphere(resolution=256, height_map=height_map(), relief=0.01, **settings)


def solidified_and_cut() -> None:
    """Solidify and cut the existing outer wall. The Boolean has its quickest solver that closes the cut."""
    obj = bpy.context.object
    bpy.ops.mesh.primitive_cube_add(size=4, location=(0, 0, -2.8))
    obj.modifiers.new("Wall", "SOLIDIFY").thickness = 0.05
    cutter = obj.modifiers.new("Base", "BOOLEAN")
    cutter.object = bpy.context.object
    cutter.solver = "MANIFOLD"
    bpy.context.view_layer.objects.active = obj
    peers.apply_modifier()
    peers.apply_modifier()


CASES = {
    "shell": Case(partial(shell, thickness=0.05), height_map),
    "shell with a base": Case(partial(shell, thickness=0.05, base=0.1), height_map),
    "Blender Solidify and Boolean": Case(solidified_and_cut, shell),
}
TARGETS = [
    Target(
        "Prints: a shell of 1,310,720 outer triangles with a base, time over none",
        "≤",
        1.5,
        times("shell with a base", "shell"),
    ),
    Target(
        "Prints: its speed over Solidify and Boolean",
        "≥",
        10,
        times("Blender Solidify and Boolean", "shell with a base"),
    ),
]
