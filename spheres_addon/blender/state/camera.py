"""The camera at a panorama's centre."""

from math import atan, radians, tan
from typing import cast

import bpy
import numpy as np
from bpy.types import Camera, Object
from mathutils import Vector

from ...pipeline import recipes
from ...pipeline.parts import Framing
from ...projection.coordinates import directions, signed_scale
from ...settings.types.grid_types import WHOLE_IMAGE
from ..transaction import NewBlocks
from ..versions import is_marked

_WIDEST = radians(150)
FRAMING = "_spheres_framing"


def new_camera(name: str, new_blocks: NewBlocks) -> Camera:
    return new_blocks.add(bpy.data.cameras.new(name))


def update_camera(camera: Object, framing: Framing, radius: float) -> None:
    """A new one becomes the scene's only if that has none."""
    if not is_marked(camera, FRAMING):
        bpy.context.scene.camera = bpy.context.scene.camera or camera
    recipe = recipes.of_framing(framing)
    if recipes.current(camera.get(FRAMING, "{}")) != recipe:  # otherwise it stays as the user has turned it
        _aim(camera, framing)
        camera[FRAMING] = recipe
    lens, sizes = cast(Camera, camera.data), [radius * factor for factor in framing.axis_scale]
    lens.clip_start, lens.clip_end = (
        min(lens.clip_start, min(sizes) / 100),
        max(lens.clip_end, max(sizes) * 100),
    )


def _aim(camera: Object, framing: Framing) -> None:
    """Level, and looking at the middle of the mask. All of the mask is in view, if a lens can show that."""
    frame, (left, bottom, right, top) = framing.frame, framing.mask
    u, v = np.meshgrid(np.linspace(left, right, 33), np.linspace(bottom, top, 33))
    rays = directions(frame.latitude(v), frame.longitude(u)) * signed_scale(
        np.array(framing.axis_scale), inside=True
    )
    turn = Vector(rays[16, 16]).to_track_quat("-Z", "Y")
    camera.rotation_euler = turn.to_euler()

    x, y, z = np.moveaxis(rays @ np.array(turn.to_matrix()), -1, 0)
    render = bpy.context.scene.render
    aspect = render.resolution_x * render.pixel_aspect_x / (render.resolution_y * render.pixel_aspect_y)
    reach = (np.maximum(np.abs(x), np.abs(y) * aspect) / np.maximum(-z, 1e-9)).max()
    angle = radians(90) if framing.mask == WHOLE_IMAGE else min(2 * atan(reach), _WIDEST)
    lens = cast(Camera, camera.data)
    lens.sensor_fit, lens.lens = "HORIZONTAL", lens.sensor_width / 2 / tan(angle / 2)
