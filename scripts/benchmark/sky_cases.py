"""These cases measure the scattering air and the weather."""

import time
import timeit
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from figures import Figure, Target
from measuring import clear
from workloads import SCRATCH

import spheres_addon
from spheres_addon.blender.nodes.graph import Graph
from spheres_addon.blender.versions import ensure_node_tree
from spheres_addon.fields.air import medium as air
from spheres_addon.fields.air import table, weather
from spheres_addon.files.png import as_png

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
    sky_scene(atmosphere=DEPTH / RADIUS)
    ours = seconds_until_clean(1)
    sky_scene()
    add_volume()
    return ours / seconds_until_clean(VOLUME_SAMPLES)


def seconds_of_sample(add: Callable[[], object], *, with_prop: bool = False) -> float:
    """Return the processor's time for one more sample of a sunlit full disc."""
    spheres_addon.register()
    clear()
    bpy.ops.object.light_add(type="SUN", rotation=(0, 1.0, 0.3))
    add()
    scene, times = bpy.context.scene, {1: np.inf, 17: np.inf}
    scene.render.engine, scene.render.resolution_x, scene.render.resolution_y, scene.world = (
        "CYCLES",
        160,
        160,
        None,
    )
    scene.cycles.use_denoising = scene.cycles.use_adaptive_sampling = False
    bpy.ops.spheres.frame_view()
    if with_prop:
        bpy.ops.mesh.primitive_cube_add(size=0.001)
    for samples in [*times] * 3:
        scene.cycles.samples, start = samples, time.process_time()
        bpy.ops.render.render()
        times[samples] = min(times[samples], time.process_time() - start)
    return times[17] - times[1]


def textured(**settings: Any) -> None:
    path = Path(SCRATCH.name, "map.png")
    path.write_bytes(as_png(np.random.default_rng(1).integers(0, 200, (1024, 2048, 3), np.uint8)))
    bpy.ops.spheres.add_icosphere(resolution=48, texture=str(path), **settings)


def earth_like() -> None:
    bpy.ops.spheres.add_world_earth_like()


def over_bare(add: Callable[[], object], *, with_prop: bool = False) -> Figure:
    return lambda _: seconds_of_sample(add, with_prop=with_prop) / seconds_of_sample(textured)


def seconds_for(work: Callable[[], np.ndarray]) -> float:
    """Return the best of three times for making an image and packing it."""
    return min(timeit.repeat(lambda: as_png(work()), number=1, repeat=3))


in_air = partial(textured, atmosphere=0.0157)
CASES: dict[str, Any] = {}
TARGETS = [
    Target("Sky: a sample of a textured sphere in air, over the bare one's", "≤", 4, over_bare(in_air)),
    Target("Sky: the same with another object in the scene", "≤", 4, over_bare(in_air, with_prop=True)),
    Target("Sky: a sample of Earth-like, over the bare sphere's", "≤", 7, over_bare(earth_like)),
    Target(
        "Sky: the same with another object, for Earth-like", "≤", 7, over_bare(earth_like, with_prop=True)
    ),
    Target(
        "Sky: seconds for an air's table",
        "≤",
        1,
        lambda _: seconds_for(partial(table.air_table.__wrapped__, air.EARTH)),
    ),
    Target("Sky: its MB in a file", "≤", 10, lambda _: len(as_png(table.air_table(air.EARTH))) / 1e6),
    Target(
        "Sky: seconds for a new seed's clouds",
        "≤",
        1,
        lambda _: seconds_for(partial(weather.weather_map.__wrapped__, 1, weather.ROWS)),
    ),
    Target("Sky: time to 1% noise, over a Cycles volume's", "≤", 0.1, lambda _: time_over_a_volume()),
]
