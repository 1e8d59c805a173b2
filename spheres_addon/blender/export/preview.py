"""A preview of a sphere is rendered in a scene of its own."""

from contextlib import suppress
from math import radians, sin
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from bpy.types import Object, Scene
from mathutils import Matrix, Vector

from ...files.writing import replacing
from ...projection.coordinates import directions
from ...settings.sphere import Sphere
from ..nodes import sun
from ..nodes.graph import Graph
from ..quiet import silenced
from ..state.assembly import Assembly
from ..transaction import NewBlocks
from ..versions import ensure_node_tree

_ANGLE = radians(20)  # of the lens, from outside


def render_preview(
    root: Object, sphere: Sphere, path: Path, *, size: int = 512, site: tuple[float, float] | None = None
) -> None:
    """Render a latitude and longitude: from outside, or from the centre of an inside-out sphere."""
    new_blocks, images = NewBlocks(), set(bpy.data.images)
    try:
        scene = _studio(size, new_blocks)
        for obj in root, *root.children_recursive:
            scene.collection.objects.link(obj)
        scene.view_layers[0].update()
        _add_camera_and_light(scene, root, sphere, site or _best_site(sphere), new_blocks)
        scene.view_layers[0].update()
        sun.follow(scene)
        with replacing(path) as draft, silenced():
            bpy.ops.render.render(scene=scene.name)
            (result,) = (image for image in bpy.data.images if image.type == "RENDER_RESULT")
            result.save_render(str(draft), scene=scene)
    finally:
        bpy.data.batch_remove([*new_blocks.blocks, *set(bpy.data.images) - images])
        sun.follow(bpy.context.scene)


def _studio(size: int, new_blocks: NewBlocks) -> Any:
    scene: Any = new_blocks.add(bpy.data.scenes.new("Preview"))
    scene.render.engine = "CYCLES"
    for plain_view in "Un-tone-mapped", "Standard":  # ACES's name and Blender's: the last that exists
        with suppress(TypeError):
            scene.view_settings.view_transform = plain_view
    scene.cycles.samples, scene.cycles.use_denoising, scene.cycles.max_bounces = 12, False, 0
    scene.render.resolution_x = scene.render.resolution_y = size
    scene.render.film_transparent, scene.render.dither_intensity = True, 0
    scene.world = new_blocks.add(bpy.data.worlds.new("Preview"))
    scene.world.cycles.sampling_method = "NONE"
    graph = Graph(ensure_node_tree(scene.world))
    graph.node("ShaderNodeOutputWorld", {0: graph.value("ShaderNodeBackground", {0: (0.3, 0.3, 0.3, 1)})})
    return scene


def _best_site(sphere: Sphere) -> tuple[float, float]:
    (south, north), (west, east) = sphere.ranges()
    latitude, longitude = (south + north) / 2, (west + east) / 2
    if east - west > 359:
        longitude += sphere.map_center
    return latitude if sphere.inside else min(latitude + 20, 60), longitude


def _add_camera_and_light(
    scene: Scene, root: Object, sphere: Sphere, site: tuple[float, float], new_blocks: NewBlocks
) -> None:
    reach = max(np.abs(np.array(obj.bound_box)).max() for obj in Assembly.of(root).meshes.values())

    outward = Vector((directions(*np.array(site)) * np.sign(sphere.signed_scale())).tolist())
    turn = root.matrix_world @ outward.to_track_quat("-Z" if sphere.inside else "Z", "Y").to_matrix().to_4x4()
    distance = 0 if sphere.inside else 1.08 * reach / sin(_ANGLE / 2)

    lens: Any = new_blocks.add(bpy.data.cameras.new("Preview"))
    lens.angle = radians(100) if sphere.inside else _ANGLE
    lens.clip_start, lens.clip_end = reach / 1000, reach * 20
    lamp: Any = new_blocks.add(bpy.data.lights.new("Preview", "POINT" if sphere.inside else "SUN"))
    lamp.energy = 25 * reach**2 if sphere.inside else 2.4
    to_the_side = Matrix.Rotation(radians(-35), 4, "Y") @ Matrix.Rotation(radians(-25), 4, "X")
    for data, matrix in (lamp, turn @ to_the_side), (lens, turn @ Matrix.Translation((0, 0, distance))):
        obj = new_blocks.add(bpy.data.objects.new("Preview", data))
        obj.matrix_world = matrix
        scene.collection.objects.link(obj)
    scene.camera = obj
