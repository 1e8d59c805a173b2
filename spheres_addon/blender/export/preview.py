"""A preview of a sphere is rendered in a scene of its own."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from math import radians
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from bpy.types import Image, Object, Scene

from ...errors import warn
from ...files import image_files
from ...files.image_reading import read_image
from ...files.writing import replacing
from ...outputs.previews import Preview
from ...projection.pixels import decoded, encoded, has_alpha, resized
from ...quiet import silenced
from ...settings.sphere import Sphere
from ...settings.view import SunPosition, View
from ..images.inputs import inputs_for
from ..nodes.graph import Graph, ufunc
from ..nodes.sun import EMPTY_AIR_KEY, ONE_SUN_KEY
from ..state import stored
from ..state.assembly import Assembly
from ..state.scene import lighting
from ..state.scene.true_colors import show_true_colors
from ..state.scene.viewing import SUN_STRENGTH, aim_camera, aim_sun, aim_sun_beside, reach_of
from ..transaction import NewBlocks
from ..versions import ensure_node_tree, is_marked

_AMBIENT = 0.3  # the studio's even light, which space lacks
_FIGURE_AMBIENT = 0.72  # A figure's ground is nearly as evenly lit as its data.


def render_preview(root: Object, path: Path, preview: Preview) -> None:
    """Render the sphere from outside, or from the centre if it is inside out."""
    with studio(root, preview, preview.preview_size) as render, replacing(path) as draft:
        render(draft, 1)


@contextmanager
def studio(
    root: Object, preview: Preview, size: tuple[int, int], *, is_film: bool = False
) -> Iterator[Callable[[Path, int], None]]:
    """Yield what renders a frame to a file."""
    new_blocks, images = NewBlocks(), set(bpy.data.images)
    sphere, assembly = stored.as_built(root), Assembly.of(root)
    view = preview.view_of(sphere, inputs_for(sphere))
    if sphere.inside and preview.sun:
        warn("sun is left out: a sphere that is inside out is lit from its centre")
    if view.altitude and not sphere.is_fitted_to(view.latitude, view.longitude, view.altitude):
        warn("the view is far from every viewpoint, where the ground is coarse")
    # A film has no alpha, and a title needs its paper.
    is_opaque = is_film or bool(view.altitude or sphere.title or sphere.caption)

    def render(path: Path, frame: int) -> None:
        scene.frame_set(frame)
        with silenced(), bpy.context.temp_override(scene=scene):  # Or it would take the open scene's frame.
            bpy.ops.render.render()
            (result,) = (image for image in bpy.data.images if image.type == "RENDER_RESULT")
            scene.render.image_settings.color_mode = "RGBA"
            result.save_render(str(path), scene=scene)
            if sphere.traits.scatters:
                _finish_air(result, scene, path, size)

    try:
        scene = plain_scene(new_blocks)
        scene.world = new_blocks.add(bpy.data.worlds.new("Preview"))
        scene.world.cycles.sampling_method = "NONE"
        scene.render.film_transparent, scene.render.use_persistent_data = not is_opaque, is_film
        for obj in root, *root.children_recursive:
            scene.collection.objects.link(obj)
        scene.view_layers[0].update()
        _add_camera(scene, assembly, view, preview, new_blocks)
        _light(scene, assembly, view, preview, new_blocks, is_opaque=is_opaque)
        scene.view_layers[0].update()
        lighting.follow(scene)
        _set_sampling(scene, sphere, size)
        with _without_bounced_light(assembly):
            yield render
    finally:
        bpy.data.batch_remove([*new_blocks.blocks, *set(bpy.data.images) - images])


def _light(
    scene: Scene, assembly: Assembly, view: View, preview: Preview, new_blocks: NewBlocks, *, is_opaque: bool
) -> None:
    """Light it as in space, as a figure on white paper, or else as in a studio."""
    sphere, lamp = stored.as_built(assembly.root), _add_lamp(scene, assembly, view, preview, new_blocks)
    traits = sphere.traits
    needs_sun = traits.scatters or traits.has_wide_shadows or sphere.material == "GAS" or preview.sun
    if not sphere.inside and (needs_sun or (view.altitude and not traits.has_true_colors)):
        _fill_world(scene, 0, lamp if view.altitude else None, backdrop=0)
        return
    ambient, sun, paper = (_FIGURE_AMBIENT, 0.25, 1) if traits.has_true_colors else (_AMBIENT, 2 / 3, 0)
    lamp.data.energy *= sun
    _fill_world(scene, ambient, None, backdrop=paper if is_opaque else ambient)


@contextmanager
def _without_bounced_light(assembly: Assembly) -> Iterator[None]:
    """Hide the clouds from bounced rays, which would be grainy."""
    layers = [obj for key, obj in assembly.objects.items() if assembly.built[key].role.surrounds_body]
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
    image_files.write(path, encoded(pixels, np.uint8))


def _set_sampling(scene: Any, sphere: Sphere, size: tuple[int, int]) -> None:
    """Choose enough samples for no grain."""
    factor, scene.cycles.samples = 1.0, 16
    if sphere.traits.has_data:  # Small letters need a narrow filter.
        scene.cycles.filter_width = 1.15
    has_traced_sky = sphere.traits.scatters and not is_marked(scene, EMPTY_AIR_KEY)
    if has_traced_sky or sphere.traits.has_wide_shadows or sphere.material == "STARFIELD":
        scene.cycles.samples = 48
    elif sphere.traits.scatters:  # nothing in it is random, so a finer grid of single rays does best
        factor, scene.cycles.samples, scene.cycles.filter_width = 1.5, 1, 0.01
        scene[ONE_SUN_KEY] = 1.0
    scene.render.resolution_x, scene.render.resolution_y = (round(each * factor) for each in size)


def plain_scene(new_blocks: NewBlocks) -> Any:
    """Return an empty scene, which Cycles renders with direct light alone."""
    scene: Any = new_blocks.add(bpy.data.scenes.new("Preview"))
    scene.render.engine, scene.render.dither_intensity = "CYCLES", 0
    show_true_colors(scene)
    scene.cycles.use_denoising, scene.cycles.max_bounces, scene.cycles.use_light_tree = False, 0, False
    scene.cycles.min_transparent_bounces = scene.cycles.transparent_max_bounces
    return scene


def _fill_world(scene: Scene, ambient: float, glaring: Object | None, backdrop: float) -> None:
    """Give the world an even light, or a sun's disc with the glare that a lens shows round it."""
    graph = Graph(ensure_node_tree(scene.world))
    strength = graph.value("ShaderNodeLightPath", output="Is Camera Ray") * (backdrop - ambient) + ambient
    if glaring:
        ray = graph.value("ShaderNodeTexCoord", output="Generated")
        angle = graph.length(ray - glaring.rotation_euler.to_matrix().col[2][:])
        disc = graph.smoothstep(angle, 0.0044, 0.005, 3000, 0)
        glare = disc + ufunc.exp(angle * -120) * 14 + ufunc.exp(angle * -22) * 0.22
        strength = glare * graph.value("ShaderNodeLightPath", output="Is Camera Ray")
    graph.node(
        "ShaderNodeOutputWorld", {0: graph.value("ShaderNodeBackground", {0: (1, 1, 1, 1), 1: strength})}
    )


def add_object(scene: Scene, data: Any, new_blocks: NewBlocks) -> Any:
    obj = new_blocks.add(bpy.data.objects.new("Preview", new_blocks.add(data)))
    scene.collection.objects.link(obj)
    return obj


def _add_camera(
    scene: Scene, assembly: Assembly, view: View, preview: Preview, new_blocks: NewBlocks
) -> None:
    camera = scene.camera = add_object(scene, bpy.data.cameras.new("Preview"), new_blocks)
    sphere = stored.as_built(assembly.root)
    usual_field = 60 if view.altitude else 100 if sphere.inside else 20
    width, height = preview.preview_size
    camera.data.sensor_fit, camera.data.angle = "HORIZONTAL", radians(preview.view_field or usual_field)
    aim_camera(camera, assembly, view, width / height)


def _add_lamp(scene: Scene, assembly: Assembly, view: View, preview: Preview, new_blocks: NewBlocks) -> Any:
    sphere = stored.as_built(assembly.root)
    if sphere.inside:
        lamp = add_object(scene, bpy.data.lights.new("Preview", "POINT"), new_blocks)
        lamp.location, lamp.data.energy = assembly.root.matrix_world.translation, 37 * reach_of(assembly) ** 2
        return lamp
    lamp = add_sun(scene, assembly, view, preview, new_blocks)
    if sphere.traits.scatters and 0 < view.altitude < sphere.radius * sphere.traits.air_depth / 2:
        lamp.data.energy *= 2  # as a photographer on the ground would expose it
    return lamp


def add_sun(scene: Scene, assembly: Assembly, view: View, preview: Preview, new_blocks: NewBlocks) -> Any:
    lamp = add_object(scene, bpy.data.lights.new("Preview", "SUN"), new_blocks)
    lamp.data.energy, lamp.data.angle = SUN_STRENGTH, 0  # a soft shadow would need samples
    lamp.visible_camera = True  # The air then draws no disc for it.
    if preview.sun:
        aim_sun(lamp, assembly, SunPosition(latitude=preview.sun[0], longitude=preview.sun[1]))
    else:
        overhead = add_object(scene, bpy.data.cameras.new("Preview"), new_blocks)
        aim_camera(overhead, assembly, replace(view, altitude=0.0, pitch=-90.0), 1)
        aim_sun_beside(lamp, overhead.matrix_world)
    return lamp
