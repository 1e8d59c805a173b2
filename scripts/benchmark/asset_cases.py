"""These cases measure exports, and baking beside Cycles."""

import sys
from functools import cache, partial
from importlib import import_module
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from figures import Target, peaks, times
from measuring import Case
from workloads import SCRATCH

from spheres_addon import register
from spheres_addon.blender.nodes.graph import Graph, Value
from spheres_addon.blender.versions import ensure_node_tree
from spheres_addon.files.cache import clear_file_caches
from spheres_addon.mesh.arrays import normalised
from spheres_addon.quiet import silenced

sys.path.append(str(Path(__file__).parents[2] / "tests"))  # for its reader of glTF
_WIDTH = 2048


@cache
def settings() -> dict[str, Any]:
    return {
        "height_map": import_module("gltf_reader").save_waves(f"{SCRATCH.name}/waves.tif"),
        "relief": 0.04,
    }


def baked() -> None:
    clear_file_caches()
    bpy.ops.spheres.add_icosphere(bake=_WIDTH, **settings())


def baked_by_cycles() -> None:
    """Bake from a dense copy, selected to active, at one sample."""
    clear_file_caches()
    bpy.ops.spheres.add_icosphere(resolution=256, **settings())
    dense = bpy.context.object
    scene = bpy.context.scene
    bpy.ops.spheres.add_icosphere(seam="CUT", **settings())
    dense.select_set(True)
    bpy.context.object.data.materials.append(material := bpy.data.materials.new("Baked"))
    graph = Graph(ensure_node_tree(material))
    image = bpy.data.images.new("Normals", _WIDTH, _WIDTH // 2, is_data=True)
    graph.tree.nodes.active = node = graph.node("ShaderNodeTexImage", image=image)
    node.select = True
    scene.render.engine = "CYCLES"
    scene.cycles.samples = 1
    bpy.ops.object.bake(type="NORMAL", use_selected_to_active=True, cage_extrusion=0.1)
    image.pack()
    normal = graph.value("ShaderNodeNormalMap", {"Color": Value(graph, node.outputs[0])})
    graph.node("ShaderNodeOutputMaterial", {0: graph.value("ShaderNodeBsdfPrincipled", {"Normal": normal})})


def _errors(path: str, name: str) -> np.ndarray:
    reader = import_module("gltf_reader")
    points, normals = reader.Glb(path).shading(name)
    return reader.degrees_between(normals, reader.wave_normals(normalised(points)))


@cache
def our_errors(width: int) -> list[np.ndarray]:
    """Return the errors in degrees, on each of three levels of detail."""
    register()
    bpy.ops.spheres.add_icosphere(**settings())
    bpy.context.object.name = name = f"Ball{width}"
    with silenced():
        bpy.ops.spheres.export(filepath=(path := f"{SCRATCH.name}/ours.glb"), lods=3, bake=width)
    return [_errors(path, f"{name}_LOD{level}") for level in range(3)]


def errors_of_cycles() -> np.ndarray:
    register()
    with silenced():
        baked_by_cycles()
        bpy.context.object.name = "Cycles"
        for each in bpy.context.selected_objects:
            each.select_set(each.name == "Cycles")
        path = f"{SCRATCH.name}/cycles.glb"
        bpy.ops.export_scene.gltf(filepath=path, use_selection=True, export_tangents=True)
    return _errors(path, "Cycles")


def add_world(*, dials: bool) -> None:
    bpy.ops.spheres.add_world_earth_like(dials=dials)
    if dials:
        for name, value in {"sea_level": 0.1, "relief_amount": 2.0, "cloud_turn": 30.0}.items():
            bpy.context.object[name] = value
        bpy.context.object.update_tag()


def export() -> None:
    bpy.ops.spheres.export(filepath=f"{SCRATCH.name}/world.glb")


CASES = {"bake 2048": Case(baked, settings), "Cycles bake 2048": Case(baked_by_cycles, settings)}
CASES["bake 4096"] = Case(lambda: bpy.ops.spheres.add_icosphere(bake=2 * _WIDTH, **settings()), settings)
CASES["export"] = Case(export, partial(add_world, dials=False))
CASES["export with dials"] = Case(export, partial(add_world, dials=True))
TARGETS = [
    Target(
        "Exports: Earth-like with turned dials, time over that without",
        "≤",
        1.3,
        times("export with dials", "export"),
    ),
    Target(
        "Baking: mean error at 1024 on the worst of three levels, in degrees",
        "≤",
        0.5,
        lambda _: max(each.mean() for each in our_errors(1024)),
    ),
    Target(
        "Baking: its 99th percentile",
        "≤",
        1.5,
        lambda _: max(np.percentile(each, 99) for each in our_errors(1024)),
    ),
    Target("Baking: speed at 2048 over Cycles'", "≥", 4, times("Cycles bake 2048", "bake 2048")),
    Target(
        "Baking: mean error at 2048 over Cycles'",
        "≤",
        1,
        lambda _: our_errors(_WIDTH)[0].mean() / errors_of_cycles().mean(),
    ),
    Target("Baking: memory at 4096 over that at 2048", "≤", 4, peaks("bake 4096", "bake 2048")),
]
