"""These cases measure seeded terrains and the presets."""

import itertools
from functools import cache, partial

import bpy
import numpy as np
import peers
from cases import ours
from figures import Target, peaks, times, worst
from measuring import Case
from PIL import Image
from workloads import SCRATCH, assign

from spheres_addon.blender.nodes.graph import Graph
from spheres_addon.settings.presets import PRESETS

TERRAINS = "MOUNTAINS", "CONTINENTS", "CRATERS", "ROCK"
PAINTED = "gas_giant", "ringed_giant", "star", "starfield"


def noise_displaced() -> None:
    """Add Blender's ico sphere, and apply a displacement by eight octaves of its Noise Texture."""
    bpy.ops.mesh.primitive_ico_sphere_add(subdivisions=9)
    tree = bpy.data.node_groups.new("Noise", "GeometryNodeTree")
    for side in "INPUT", "OUTPUT":
        tree.interface.new_socket("Geometry", in_out=side, socket_type="NodeSocketGeometry")
    graph = Graph(tree)
    position = graph.value("GeometryNodeInputPosition")
    offset = graph.scaled(position, graph.noise(position, 2, 7, 0.5) * 0.05)
    moved = graph.value(
        "GeometryNodeSetPosition", {"Geometry": graph.value("NodeGroupInput"), "Offset": offset}
    )
    graph.node("NodeGroupOutput", {0: moved})
    bpy.context.object.modifiers.new("Noise", "NODES").node_group = tree
    peers.apply_modifier()


@cache
def small_height_map() -> str:
    path = f"{SCRATCH.name}/small.png"
    Image.fromarray(np.random.default_rng(1).integers(0, 255, (512, 1024), np.uint8)).save(path)
    return path


_values = itertools.count(101)
SLIDERS = {
    "seed": lambda: next(_values),
    "relief": lambda: next(_values) / 5000,
    "terrain_scale": lambda: next(_values) / 100,
}
CASES = {
    **{f"icosphere 256, {each}": ours("icosphere", resolution=256, terrain=each) for each in TERRAINS},
    "icosphere 256, height map": Case(
        lambda: bpy.ops.spheres.add_icosphere(resolution=256, height_map=small_height_map()), small_height_map
    ),
    "Blender ico sphere 9, with noise": Case(noise_displaced),
    "Blender ico sphere 7": Case(lambda: bpy.ops.mesh.primitive_ico_sphere_add(subdivisions=7)),
    **{
        f"{name}, {slider}": Case(
            partial(lambda key: assign(key, SLIDERS[key]()), slider), ours(f"world_{name}").run
        )
        for name, preset in PRESETS.items()
        for slider in SLIDERS
        if "terrain" in preset.values and "erosion" not in preset.values  # A simulation has its own cases.
    },
    **{
        f"{name}, painted anew": Case(lambda: assign("seed", next(_values)), ours(f"world_{name}").run)
        for name in PAINTED
    },
}
TARGETS = [
    Target(
        "Worlds: MOUNTAINS on 1,310,720 triangles, speed over Blender's noise",
        "≥",
        6,
        times("Blender ico sphere 9, with noise", "icosphere 256, MOUNTAINS"),
    ),
    Target(
        "Worlds: the slowest other terrain's time over that",
        "≤",
        2.5,
        worst(times(f"icosphere 256, {each}", "icosphere 256, MOUNTAINS") for each in TERRAINS[1:]),
    ),
    Target(
        "Worlds: memory over a height map's",
        "≤",
        1.3,
        worst(peaks(f"icosphere 256, {each}", "icosphere 256, height map") for each in TERRAINS),
    ),
    *(
        Target(
            f"Worlds: a preset's `{slider}` changed, time over Blender's 81,920 faces",
            "≤",
            1,
            worst(times(name, "Blender ico sphere 7") for name in CASES if name.endswith(f", {slider}")),
        )
        for slider in SLIDERS
    ),
    Target(
        "Worlds: the same for the `seed` of a giant, a star or the starfield",
        "≤",
        1,
        worst(times(f"{name}, painted anew", "Blender ico sphere 7") for name in PAINTED),
    ),
]
