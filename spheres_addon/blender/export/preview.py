"""A preview of a sphere is rendered in a scene of its own."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from math import radians
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from bpy.types import Image, Object, Scene

from ...building.part import Role
from ...errors import warn
from ...files.writing import replacing
from ...outputs.previews import Preview
from ...projection.pixels import decoded, encoded, has_alpha, resized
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
    if sphere.inside and preview.sun_place:
        warn("sun is left out: a sphere that is inside out is lit from its centre")
    if view.altitude and not sphere.is_fitted_to(view.latitude, view.longitude, view.altitude):
        warn("the view is far from every viewpoint, where the ground is coarse")
    in_space = not sphere.inside and bool(
        scatters(sphere)
        or has_rings(sphere)
        or sphere.material == "GAS"
        or preview.sun_place
        or view.altitude
    )
    try:
        scene = _studio(sphere, preview.preview_size, new_blocks)
        scene.render.film_transparent = not view.altitude
        for obj in root, *root.children_recursive:
            scene.collection.objects.link(obj)
        scene.view_layers[0].update()
        _add_camera(scene, assembly, view, preview, new_blocks)
        lamp = _add_light(scene, assembly, view, preview, new_blocks)
        lamp.data.energy *= 1 if in_space else 2 / 3
        _fill_world(scene, 0 if in_space else _AMBIENT, lamp if view.altitude and not sphere.inside else None)
        scene.view_layers[0].update()
        lighting.follow(scene)
        with replacing(path) as draft, silenced(), _without_reflected_sky(assembly):
            bpy.ops.render.render(scene=scene.name)
            (result,) = (image for image in bpy.data.images if image.type == "RENDER_RESULT")
            result.save_render(str(draft), scene=scene)
            if scatters(sphere):
                _finish_air(result, scene, draft, preview.preview_size)
    finally:
        bpy.data.batch_remove([*new_blocks.blocks, *set(bpy.data.images) - images])


@contextmanager
def _without_reflected_sky(assembly: Assembly) -> Iterator[None]:
    """Hide the sky from bounced rays, which would be grainy. The ground estimates that light itself."""
    layers = [
        obj
        for key, obj in assembly.objects.items()
        if assembly.built[key].role in (Role.CLOUDS, Role.ATMOSPHERE)
    ]
    before = [(obj.visible_glossy, obj.visible_diffuse) for obj in layers]
    try:
        for obj in layers:
            obj.visible_glossy = obj.visible_diffuse = False
        yield
    finally:
        for obj, visibility in zip(layers, before, strict=True):
            obj.visible_glossy, obj.visible_diffuse = visibility


def _finish_air(result: Image, scene: Scene, path: Path, size: tuple[int, int]) -> None:
    """Shrink the saved render to its size. Raise its alpha where the air adds more light than it hides."""
    shape, straight = (size[1], size[0]), read_image("preview", path).pixels
    scene.render.image_settings.color_mode = "RGB"
    result.save_render(str(path), scene=scene)
    pixels = resized(decoded(read_image("preview", path).pixels[..., :3]), *shape)
    if has_alpha(straight):
        alpha = np.maximum(resized(decoded(straight[..., 3:]), *shape), pixels.max(axis=2, keepdims=True))
        pixels = np.dstack([pixels / np.maximum(alpha, 1e-6), alpha])
    save_pixels(path, encoded(pixels, np.uint8))


def _set_sampling(scene: Any, sphere: Sphere, size: tuple[int, int]) -> None:
    """Choose enough samples for no grain."""
    factor, scene.cycles.samples = 1.0, 16
    if has_rings(sphere) or sphere.material == "STARFIELD":
        scene.cycles.samples = 48
    elif scatters(sphere):  # nothing in it is random, so a finer grid of single rays does best
        factor, scene.cycles.samples, scene.cycles.filter_width = 1.5, 1, 0.01
    scene.render.resolution_x, scene.render.resolution_y = (round(each * factor) for each in size)


def _studio(sphere: Sphere, size: tuple[int, int], new_blocks: NewBlocks) -> Any:
    scene: Any = new_blocks.add(bpy.data.scenes.new("Preview"))
    scene.render.engine = "CYCLES"
    for plain_view in "Un-tone-mapped", "Standard":  # ACES's name and Blender's: the last that exists
        with suppress(TypeError):
            scene.view_settings.view_transform = plain_view
    scene.cycles.use_denoising, scene.cycles.max_bounces, scene.cycles.use_light_tree = False, 0, False
    scene.cycles.min_transparent_bounces = scene.cycles.transparent_max_bounces
    _set_sampling(scene, sphere, size)
    scene.render.dither_intensity = 0
    scene.world = new_blocks.add(bpy.data.worlds.new("Preview"))
    scene.world.cycles.sampling_method = "NONE"
    return scene


def _fill_world(scene: Scene, ambient: float, glaring: Object | None) -> None:
    """Give the world an even light, or a sun's disc with the glare that a lens shows round it."""
    graph = Graph(ensure_node_tree(scene.world))
    strength: Any = ambient
    if glaring:
        ray = graph.value("ShaderNodeTexCoord", output="Generated")
        angle = graph.length(ray - glaring.rotation_euler.to_matrix().col[2][:])
        disc = graph.smoothstep(angle, 0.0044, 0.005, 3000, 0)
        glare = disc + ufunc.exp(angle * -120) * 14 + ufunc.exp(angle * -22) * 0.22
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
    aim_camera(camera, assembly, view, width / height)


def _add_light(scene: Scene, assembly: Assembly, view: View, preview: Preview, new_blocks: NewBlocks) -> Any:
    sphere = stored.as_built(assembly.root)
    lamp = _add(scene, bpy.data.lights.new("Preview", "POINT" if sphere.inside else "SUN"), new_blocks)
    if sphere.inside:
        lamp.location, lamp.data.energy = assembly.root.matrix_world.translation, 37 * reach_of(assembly) ** 2
        return lamp
    lamp.data.energy, lamp.data.angle = SUN_STRENGTH, 0  # a soft shadow would need samples
    if preview.sun_place:
        aim_sun(lamp, assembly, *preview.sun_place)
    else:
        overhead = _add(scene, bpy.data.cameras.new("Preview"), new_blocks)
        aim_camera(overhead, assembly, replace(view, altitude=0.0, pitch=-90.0), 1)
        aim_sun_beside(lamp, overhead.matrix_world)
    if scatters(sphere) and 0 < view.altitude < sphere.radius * sphere.atmosphere / 2:
        lamp.data.energy *= 2  # as a photographer on the ground would expose it
    return lamp
