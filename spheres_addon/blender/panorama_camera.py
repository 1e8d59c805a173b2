"""The camera at a panorama's centre."""

from math import atan, radians, tan
from typing import Any

import bpy
import numpy as np
from mathutils import Vector

from ..geometry.coordinates import directions
from ..model.grid_types import WHOLE_IMAGE, Panorama
from ..model.sphere import Sphere
from .transaction import Made

_WIDEST = radians(150)
_MARK = "_spheres_framing"


def update_camera(obj: Any, sphere: Sphere, made: Made) -> None:
    """Adds the camera, aims it anew, or removes it. It becomes the scene's only if that has none."""
    if not isinstance(sphere, Panorama):
        return
    camera = next((child for child in obj.children if _MARK in child), None)
    if camera and not sphere.camera:
        bpy.data.batch_remove([camera, camera.data] if camera.data.users == 1 else [camera])
    elif sphere.camera:
        camera = camera or _new_camera(obj, made)
        framing = repr((sphere.map_frame(), sphere.mask, sphere.axis_scale))
        if camera[_MARK] != framing:  # otherwise it stays as the user has turned it
            _aim(camera, sphere)
            camera[_MARK] = framing
        lens, sizes = camera.data, [sphere.radius * factor for factor in sphere.axis_scale]
        lens.clip_start, lens.clip_end = (
            min(lens.clip_start, min(sizes) / 100),
            max(lens.clip_end, max(sizes) * 100),
        )


def _new_camera(obj: Any, made: Made) -> Any:
    name = f"{obj.name} Camera"
    camera: Any = made(bpy.data.objects.new(name, made(bpy.data.cameras.new(name))))
    camera.parent, camera[_MARK] = obj, ""
    for collection in obj.users_collection:
        collection.objects.link(camera)
    scene: Any = bpy.context.scene
    scene.camera = scene.camera or camera
    return camera


def _aim(camera: Any, panorama: Panorama) -> None:
    """Level, and looking at the middle of the mask. All of the mask is in view, if a lens can show that."""
    frame, (left, bottom, right, top) = panorama.map_frame(), panorama.mask
    u, v = np.meshgrid(np.linspace(left, right, 33), np.linspace(bottom, top, 33))
    rays = directions(frame.latitude(v), frame.longitude(u)) * panorama.signed_scale()
    turn = Vector(rays[16, 16]).to_track_quat("-Z", "Y")
    camera.rotation_euler = turn.to_euler()

    x, y, z = np.moveaxis(rays @ np.array(turn.to_matrix()), -1, 0)
    render: Any = bpy.context.scene.render  # type: ignore[union-attr]
    aspect = render.resolution_x * render.pixel_aspect_x / (render.resolution_y * render.pixel_aspect_y)
    reach = (np.maximum(np.abs(x), np.abs(y) * aspect) / np.maximum(-z, 1e-9)).max()
    angle = radians(90) if panorama.mask == WHOLE_IMAGE else min(2 * atan(reach), _WIDEST)
    lens = camera.data
    lens.sensor_fit, lens.lens = "HORIZONTAL", lens.sensor_width / 2 / tan(angle / 2)
