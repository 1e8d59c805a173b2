"""A preview of a sphere is rendered in a scene of its own."""

from contextlib import suppress
from dataclasses import replace
from math import radians
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from bpy.types import Image, Object, Scene

from ...building.part import Role
from ...files.writing import replacing
from ...outputs.previews import Preview
from ...projection.pixels import decoded, encoded, has_alpha
from ...settings.groups.conditions import has_rings, scatters
from ...settings.sphere import Sphere
from ...settings.view import View
from ..images.datablocks import save_pixels
from ..images.inputs import inputs_for
from ..images.reading import read_image
from ..nodes.graph import Graph, ufunc
from ..quiet import silenced
from ..state import lighting, stored
from ..state.assembly import Assembly
from ..state.viewing import SUN_STRENGTH, aim_camera, aim_sun, aim_sun_beside, reach_of
from ..transaction import NewBlocks
from ..versions import ensure_node_tree

_AMBIENT = 0.3  # the studio's even light, which space lacks


def render_preview(root: Object, path: Path, preview: Preview) -> None:
    """Render the sphere from outside, or from the centre if it is inside out."""
    new_blocks, images = NewBlocks(), set(bpy.data.images)
    sphere, assembly = stored.as_built(root), Assembly.of(root)
    view = preview.view_of(sphere, inputs_for(sphere))
    in_space = bool(scatters(sphere) or has_rings(sphere) or preview.sun_place or view.altitude)
    # The ground fills the sea's reflections in itself, and the sampled ones would be grainy.
    shells = [obj for key, obj in assembly.objects.items() if assembly.built[key].role is Role.ATMOSPHERE]
    reflected = [obj for obj in shells if obj.visible_glossy]
    try:
        scene = _studio(preview.preview_size, new_blocks)
        scene.render.film_transparent = not view.altitude
        for obj in root, *root.children_recursive:
            scene.collection.objects.link(obj)
        for obj in reflected:
            obj.visible_glossy = False
        scene.view_layers[0].update()
        _add_camera(scene, assembly, view, preview, new_blocks)
        lamp = _add_light(scene, assembly, view, preview, new_blocks)
        lamp.data.energy *= 1 if in_space else 2 / 3
        _fill_world(
            scene, 0 if in_space else _AMBIENT, lamp if lamp.visible_camera and view.altitude else None
        )
        scene.cycles.samples = _samples(sphere)
        scene.view_layers[0].update()
        lighting.follow(scene)
        with replacing(path) as draft, silenced():
            bpy.ops.render.render(scene=scene.name)
            (result,) = (image for image in bpy.data.images if image.type == "RENDER_RESULT")
            result.save_render(str(draft), scene=scene)
            if scatters(sphere) and scene.render.film_transparent:
                _keep_glow(result, scene, draft)
    finally:
        for obj in reflected:
            obj.visible_glossy = True
        bpy.data.batch_remove([*new_blocks.blocks, *set(bpy.data.images) - images])


def _keep_glow(result: Image, scene: Scene, path: Path) -> None:
    """Raise the saved alpha where the air adds more light than it hides, which a PNG could not hold."""
    pixels = read_image("preview", path).pixels
    if not has_alpha(pixels):  # nothing in it is clear
        return
    scene.render.image_settings.color_mode = "RGB"
    result.save_render(str(path), scene=scene)
    over_black = read_image("preview", path).pixels[..., :3]
    alpha = np.maximum(decoded(pixels[..., 3:]), decoded(over_black).max(axis=2, keepdims=True))
    save_pixels(path, encoded(np.dstack([decoded(over_black) / np.maximum(alpha, 1e-6), alpha]), np.uint8))


def _samples(sphere: Sphere) -> int:
    """Return enough samples for no grain. Scattering air is worked out, and needs them only for its edges."""
    if has_rings(sphere) or sphere.material == "STARFIELD":
        return 48
    return 4 if scatters(sphere) else 16


def _studio(size: tuple[int, int], new_blocks: NewBlocks) -> Any:
    scene: Any = new_blocks.add(bpy.data.scenes.new("Preview"))
    scene.render.engine = "CYCLES"
    for plain_view in "Un-tone-mapped", "Standard":  # ACES's name and Blender's: the last that exists
        with suppress(TypeError):
            scene.view_settings.view_transform = plain_view
    scene.cycles.use_denoising, scene.cycles.max_bounces, scene.cycles.use_light_tree = False, 0, False
    scene.cycles.min_transparent_bounces = scene.cycles.transparent_max_bounces
    scene.render.resolution_x, scene.render.resolution_y = size
    scene.render.dither_intensity = 0
    scene.world = new_blocks.add(bpy.data.worlds.new("Preview"))
    scene.world.cycles.sampling_method = "NONE"
    return scene


def _fill_world(scene: Scene, ambient: float, glaring: Object | None) -> None:
    """Give the world an even light, or the glare that a lens shows round a sun."""
    graph = Graph(ensure_node_tree(scene.world))
    strength: Any = ambient
    if glaring:
        ray = graph.value("ShaderNodeTexCoord", output="Generated")
        angle = graph.length(ray - glaring.rotation_euler.to_matrix().col[2][:])
        glare = ufunc.exp(angle * -120) * 14 + ufunc.exp(angle * -22) * 0.22
        strength = glare * graph.value("ShaderNodeLightPath", output="Is Camera Ray")
    graph.node(
        "ShaderNodeOutputWorld", {0: graph.value("ShaderNodeBackground", {0: (1, 1, 1, 1), 1: strength})}
    )


def _add(scene: Scene, data: Any, new_blocks: NewBlocks) -> Any:
    obj = new_blocks.add(bpy.data.objects.new("Preview", new_blocks.add(data)))
    scene.collection.objects.link(obj)
    return obj


def _add_camera(
    scene: Scene, assembly: Assembly, view: View, preview: Preview, new_blocks: NewBlocks
) -> None:
    camera = scene.camera = _add(scene, bpy.data.cameras.new("Preview"), new_blocks)
    usual_field = 60 if view.altitude else 100 if stored.as_built(assembly.root).inside else 20
    width, height = preview.preview_size
    camera.data.sensor_fit, camera.data.angle = "HORIZONTAL", radians(preview.view_field or usual_field)
    aim_camera(camera, assembly, view, max(width / height, 1))


def _add_light(scene: Scene, assembly: Assembly, view: View, preview: Preview, new_blocks: NewBlocks) -> Any:
    sphere = stored.as_built(assembly.root)
    lamp = _add(scene, bpy.data.lights.new("Preview", "POINT" if sphere.inside else "SUN"), new_blocks)
    if sphere.inside:
        lamp.location, lamp.data.energy = assembly.root.matrix_world.translation, 37 * reach_of(assembly) ** 2
        return lamp
    lamp.data.energy, lamp.visible_camera = SUN_STRENGTH, bool(view.altitude)
    if preview.sun_place:
        aim_sun(lamp, assembly, *preview.sun_place)
    else:
        overhead = _add(scene, bpy.data.cameras.new("Preview"), new_blocks)
        aim_camera(overhead, assembly, replace(view, altitude=0.0, pitch=-90.0), 1)
        aim_sun_beside(lamp, overhead.matrix_world)
    if scatters(sphere) and 0 < view.altitude < sphere.radius * sphere.atmosphere / 2:
        lamp.data.energy *= 2  # as a photographer on the ground would expose it
    return lamp
