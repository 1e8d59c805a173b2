"""These cases hold the scattering air against a Cycles volume with the same gas and dust."""

import time
from typing import Any

import bpy
import numpy as np
from figures import Target
from measuring import clear
from workloads import SCRATCH

import spheres_addon
from spheres_addon.blender.nodes.graph import Graph
from spheres_addon.blender.versions import ensure_node_tree
from spheres_addon.looks import air

RADIUS, DEPTH = 100, 1.57
CLEAN = 0.01  # the noise, as a share of the mean brightness, that counts as none
VOLUME_SAMPLES = 64


def sky_scene(**settings: Any) -> None:
    """Add a black world, and look at its sunlit limb from 400 km."""
    clear()
    bpy.ops.object.light_add(type="SUN", rotation=(0, 1.0, 0))
    bpy.ops.spheres.add_uv_sphere(
        segments=256, rings=128, radius=RADIUS, material="FLAT", color=(0, 0, 0), **settings
    )
    bpy.ops.spheres.frame_view(altitude=0.063 * RADIUS, pitch=-25)


def add_volume() -> None:
    material = bpy.data.materials.new("Volume")
    graph = Graph(ensure_node_tree(material))
    height = (graph.length(graph.value("ShaderNodeNewGeometry", output="Position")) - RADIUS) * (1 / DEPTH)
    gas, dust, _ = air.densities(np.maximum(height, 0))
    shaders = [
        graph.value("ShaderNodeVolumeScatter", {"Color": color, "Density": density, "Anisotropy": asymmetry})
        for color, density, asymmetry in (
            ((*air.GAS, 1), gas * (1 / DEPTH), 0),
            ((1, 1, 1, 1), dust * (air.DUST / DEPTH), air.DUST_ASYMMETRY),
        )
    ]
    graph.node(
        "ShaderNodeOutputMaterial", {"Volume": graph.value("ShaderNodeAddShader", dict(enumerate(shaders)))}
    )
    bpy.ops.spheres.add_uv_sphere(segments=256, rings=128, radius=RADIUS + DEPTH)
    bpy.context.object.data.materials.append(material)


def render(samples: int, seed: int) -> tuple[np.ndarray, float]:
    scene = bpy.context.scene
    scene.render.engine, scene.cycles.samples, scene.cycles.seed = "CYCLES", samples, seed
    scene.cycles.use_denoising = scene.cycles.use_adaptive_sampling = False
    scene.cycles.filter_width, scene.cycles.max_bounces, scene.world = 0.01, 0, None
    scene.render.resolution_x, scene.render.resolution_y = 320, 180
    scene.render.image_settings.file_format, scene.render.filepath = "OPEN_EXR", f"{SCRATCH.name}/{seed}.exr"
    start = time.perf_counter()
    bpy.ops.render.render(write_still=True)
    seconds = time.perf_counter() - start
    return np.reshape(bpy.data.images.load(scene.render.filepath).pixels[:], (-1, 4))[:, :3], seconds


def seconds_until_clean(samples: int) -> float:
    """Render with two seeds. Noise falls with the root of the samples, which gives the time."""
    (one, first), (other, second) = render(samples, 1), render(samples, 2)
    noise = np.sqrt(np.mean((one - other) ** 2) / 2) / one.mean()
    return min(first, second) * max((noise / CLEAN) ** 2, 1)


def time_over_a_volume() -> float:
    spheres_addon.register()
    sky_scene(atmosphere=DEPTH / RADIUS, air_model="SCATTER")
    ours = seconds_until_clean(1)
    sky_scene()
    add_volume()
    return ours / seconds_until_clean(VOLUME_SAMPLES)


CASES: dict[str, Any] = {}
TARGETS = [Target("Sky: time to 1% noise, over a Cycles volume's", "≤", 0.1, lambda _: time_over_a_volume())]
