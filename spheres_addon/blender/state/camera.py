"""A panorama has a camera at its centre, which follows the settings only in what the user has left alone."""

import json
from math import atan, radians, tan
from typing import Any, cast

import bpy
import numpy as np
from bpy.types import ID, Camera, Object
from mathutils import Vector

from ...errors import warn
from ...looks import recipes
from ...projection.coordinates import directions, signed_scale
from ...settings.framing import Framing
from ...settings.types.grid_types import WHOLE_IMAGE
from .. import old_files
from ..snapshot import editable, plain
from ..transaction import NewBlocks
from ..versions import animated_paths, is_marked

FRAMING = "_spheres_framing"
_WRITTEN = "_spheres_written"  # the values that Spheres last gave it
_WIDEST = radians(150)
_AIM = "rotation_euler", "lens"

Properties = dict[str, Any]


def new_camera(name: str, new_blocks: NewBlocks) -> Camera:
    camera = new_blocks.add(bpy.data.cameras.new(name))
    camera.sensor_fit = "HORIZONTAL"
    return camera


def update_camera(camera: Object, framing: Framing, old_radius: float, *, discard: bool) -> None:
    """Make the camera follow the framing. A new one becomes the scene's camera only if that has none."""
    if is_marked(camera, FRAMING):
        written = _written(camera, old_radius)
    else:
        written = {}
        bpy.context.scene.camera = bpy.context.scene.camera or camera
    recipe, wanted, edited = recipes.of_framing(framing), _clipping(framing), _edited(camera, written)
    if old_files.upgraded_recipe(camera.get(FRAMING, "")) != recipe:
        if edited & set(_AIM) and not discard:
            warn(f"{camera.name!r} stays as you set it: Rebuild aims it at the mask")
        else:
            wanted |= _aim(camera, framing)
            edited -= set(_AIM)
            camera[FRAMING] = recipe
    for name in wanted.keys() - edited:
        setattr(_owner(camera, name), name, wanted[name])
        written[name] = plain(getattr(_owner(camera, name), name))
    camera[_WRITTEN] = json.dumps(written)


def camera_edits(camera: Object, radius: float) -> list[str]:
    written, fresh = _written(camera, radius), new_camera("~plain", NewBlocks())
    try:
        others = (
            name for name in editable(fresh, ID) if name not in {*written, "angle", "angle_x", "angle_y"}
        )
        changed = [
            name for name in others if plain(getattr(fresh, name)) != plain(getattr(camera.data, name))
        ]
    finally:
        bpy.data.cameras.remove(fresh)
    lens = cast(Camera, camera.data)
    if lens.dof.use_dof:
        changed.append("depth of field")
    if lens.background_images:
        changed.append("background")
    return [f"its own {name}" for name in (*sorted(_edited(camera, written)), *changed)]


def _owner(camera: Object, name: str) -> ID:
    return camera if name == "rotation_euler" else camera.data


def _written(camera: Object, radius: float) -> Properties:
    if is_marked(camera, _WRITTEN):
        return json.loads(camera[_WRITTEN])
    framing = old_files.saved_framing(camera[FRAMING], radius)
    return _clipping(framing) | _aim(camera, framing)


def _edited(camera: Object, written: Properties) -> set[str]:
    """Return the names of the properties that are animated, or no longer as they were written."""

    def is_edited(name: str) -> bool:
        owner, slack = _owner(camera, name), 1e-5 if name in _AIM else 0
        is_same = np.allclose(getattr(owner, name), written[name], rtol=1e-5, atol=slack)
        return name in animated_paths(owner) or not is_same

    return set(filter(is_edited, written))


def _clipping(framing: Framing) -> Properties:
    sizes = [framing.radius * factor for factor in framing.axis_scale]
    return {"clip_start": min(0.1, min(sizes) / 100), "clip_end": max(1000, max(sizes) * 100)}


def _aim(camera: Object, framing: Framing) -> Properties:
    """Return an upright aim at the middle of the mask. All of it is in view, if a lens can show that."""
    frame, (left, bottom, right, top) = framing.frame, framing.mask
    u, v = np.meshgrid(np.linspace(left, right, 33), np.linspace(bottom, top, 33))
    rays = directions(frame.latitude(v), frame.longitude(u)) * signed_scale(
        np.array(framing.axis_scale), inside=True
    )
    turn = Vector(rays[16, 16]).to_track_quat("-Z", "Y")

    x, y, z = np.moveaxis(rays @ np.array(turn.to_matrix()), -1, 0)
    render = bpy.context.scene.render
    aspect = render.resolution_x * render.pixel_aspect_x / (render.resolution_y * render.pixel_aspect_y)
    reach = (np.maximum(np.abs(x), np.abs(y) * aspect) / np.maximum(-z, 1e-9)).max()
    angle = radians(90) if framing.mask == WHOLE_IMAGE else min(2 * atan(reach), _WIDEST)
    lens = cast(Camera, camera.data).sensor_width / 2 / tan(angle / 2)
    return {"rotation_euler": plain(turn.to_euler()), "lens": lens}
