"""The view all round a place is rendered in a scene of its own.

A sun's disc is too small for a few samples to find its true light. So it is left out of the panorama,
measured through a long lens, and drawn in.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from math import pi, radians, tan
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import bpy
import numpy as np
from bpy.types import Context, Object, Scene, World
from mathutils import Matrix, Vector

from ...errors import SphereError, warn
from ...files.image_reading import read_image
from ...mesh.arrays import Floats
from ...outputs.previews import Preview
from ...outputs.skies import panorama_rows, with_sun, write_sky
from ...outputs.world_maps import MapOptions
from ...quiet import silenced
from ..images.inputs import inputs_for
from ..state import stored
from ..state.assembly import Assembly
from ..state.scene import lighting
from ..state.scene.placement import frames_at, lat_lon_on, sphere_matrix
from ..state.scene.viewing import aim_camera, reach_of
from ..transaction import NewBlocks
from .preview import add_object, add_sun, plain_scene

_EYE_LEVEL = 1e-5  # radii, for a view that has no altitude
_SUN_ANGLE, _SUN_PIXELS = radians(0.53), 32
# A panorama's camera faces +X, with +Z above it.
_FACING_X = Matrix(((0, 0, -1), (-1, 0, 0), (0, 1, 0)))


def render_sky(root: Object, path: Path, preview: Preview, options: MapOptions) -> list[Path]:
    """Write the sky of a preview's view, under a preview's sun."""
    new_blocks, assembly, sphere = NewBlocks(), Assembly.of(root), stored.as_built(root)
    view = preview.view_of(sphere, inputs_for(sphere))
    altitude = view.altitude or (0 if sphere.inside else _EYE_LEVEL * sphere.radius)
    view = replace(view, altitude=altitude, pitch=0.0)
    try:
        scene = _scene([root, *root.children_recursive], None, new_blocks)
        aim_camera(scene.camera, assembly, view, 1)
        lamp = None if sphere.inside else add_sun(scene, assembly, view, preview, new_blocks)
        frame = scene.camera.matrix_world @ Matrix.Rotation(radians(-90), 4, "X")
        return write_sky(_panorama(scene, frame, lamp, options), path, options)
    finally:
        bpy.data.batch_remove(new_blocks.blocks)


def render_scene_sky(context: Context, root: Object, path: Path, options: MapOptions) -> list[Path]:
    """Write the sky round the scene's camera, with its spheres, its sun and its World."""
    own: Any = context.scene
    new_blocks = NewBlocks()
    if own.camera is None or own.camera.type != "CAMERA":
        raise SphereError("the sky is seen from the scene's camera, and there is none: use Frame View first")
    context.view_layer.update()
    assembly, eye = Assembly.of(root), own.camera.matrix_world.translation
    (axes,) = frames_at(assembly, *lat_lon_on(root, np.array([eye])), on_mesh=False)
    frame = Matrix.LocRotScale(eye, Matrix(axes[:3, :3].tolist()), None)
    try:
        scene = _scene(_sky_objects(own, assembly), own.world, new_blocks)
        scene.frame_set(own.frame_current)
        scene.camera.data.clip_start = own.camera.data.clip_start
        lamp = _copy_of_sun(own, scene, new_blocks)
        return write_sky(_panorama(scene, frame, lamp, options), path, options)
    finally:
        bpy.data.batch_remove(new_blocks.blocks)


def _copy_of_sun(source: Scene, target: Scene, new_blocks: NewBlocks) -> Any:
    if (found := lighting.sun_in(source)) is None:
        warn("the scene has no sun, so the sky has none")
        return None
    lamp = add_object(target, found.lamp.data.copy(), new_blocks)
    lamp.data.animation_data_clear()
    lamp.rotation_euler = lighting.direction_of(found).to_track_quat("Z", "Y").to_euler()
    return lamp


def _sky_objects(scene: Scene, assembly: Assembly) -> Iterator[Object]:
    """Yield the sphere, any sky round it, and the spheres beyond it. The picture is to light all else."""
    centre, reach = Vector(sphere_matrix(assembly.root)[:3, 3].tolist()), reach_of(assembly)
    for obj in lighting.rendered_objects(scene):
        if root := stored.root_of(obj):
            is_beyond = (Vector(sphere_matrix(root)[:3, 3].tolist()) - centre).length > reach
            if root == assembly.root or is_beyond or stored.as_built(root).inside:
                yield obj


def _scene(objects: Iterable[Object], world: World | None, new_blocks: NewBlocks) -> Any:
    scene = plain_scene(new_blocks)
    scene.world, scene.cycles.samples, scene.cycles.filter_width = world, 4, 1.0
    for obj in objects:
        scene.collection.objects.link(obj)
    scene.camera = add_object(scene, bpy.data.cameras.new("Sky"), new_blocks)
    scene.render.image_settings.file_format, scene.render.image_settings.color_mode = "OPEN_EXR", "RGB"
    scene.view_layers[0].update()
    return scene


def _panorama(scene: Any, frame: Matrix, lamp: Any, options: MapOptions) -> Floats:
    """Return the lat/lon picture from the frame's origin, with its Z as the zenith."""
    camera, lens, turn, rows = scene.camera, scene.camera.data, frame.to_3x3(), panorama_rows(options)
    roots = (each for each in scene.objects if stored.record_of(each).built)
    reaches = (
        reach_of(Assembly.of(each)) + (each.matrix_world.translation - frame.translation).length
        for each in roots
    )
    lens.clip_end = 4 * max(reaches, default=1)
    lens.type, lens.panorama_type = "PANO", "EQUIRECTANGULAR"
    camera.matrix_world = Matrix.LocRotScale(frame.translation, turn @ _FACING_X, None)
    if lamp is None:
        return _rendered(scene, 2 * rows, rows)
    angle, direction = lamp.data.angle or _SUN_ANGLE, lamp.rotation_euler.to_matrix().col[2]
    lamp.data.angle, lamp.visible_camera = 0, True  # Neither Cycles nor the air then draws a disc.
    pixels = _rendered(scene, 2 * rows, rows)
    # A wider sun would only be measured less well.
    lens.type, lens.angle = "PERSP", 1.5 * min(max(angle, _SUN_ANGLE), pi / 16)
    camera.rotation_euler = direction.to_track_quat("-Z", "Y").to_euler()
    scene.cycles.samples = 16
    behind = _rendered(scene, _SUN_PIXELS, _SUN_PIXELS)
    lamp.data.angle = lens.angle / 1.5
    disc = _rendered(scene, _SUN_PIXELS, _SUN_PIXELS) - behind
    irradiance = disc.mean(axis=(0, 1)).clip(0) * (2 * tan(lens.angle / 2)) ** 2
    return with_sun(pixels, np.array(Vector(direction) @ turn), angle / 2, irradiance)


def _rendered(scene: Any, width: int, height: int) -> Floats:
    scene.render.resolution_x, scene.render.resolution_y = width, height
    scene.view_layers[0].update()
    lighting.follow(scene)
    with TemporaryDirectory() as folder, silenced(), bpy.context.temp_override(scene=scene):
        scene.render.filepath = str(path := Path(folder, "sky.exr"))
        bpy.ops.render.render(write_still=True)
        return np.array(read_image("sky", path).pixels[..., :3], np.float32)
