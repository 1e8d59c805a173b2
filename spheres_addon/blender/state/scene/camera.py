"""A panorama has a camera at its centre, which follows the settings only in what the user has left alone."""

import json
from math import tan
from typing import Any, cast

import bpy
import numpy as np
from bpy.types import ID, Camera, Object
from mathutils import Vector

from ....errors import warn
from ....form.framing import Framing
from ....looks import recipes
from ...snapshot import editable, plain
from ...transaction import NewBlocks
from ...versions import animated_paths, is_marked

FRAMING = "_spheres_framing"
WRITTEN = "_spheres_written"  # the values that Spheres last gave it
_AIM = "rotation_euler", "lens"

Properties = dict[str, Any]


def new_camera(name: str, new_blocks: NewBlocks) -> Camera:
    camera = new_blocks.add(bpy.data.cameras.new(name))
    camera.sensor_fit = "HORIZONTAL"
    return camera


def update_camera(camera: Object, framing: Framing, *, discard: bool) -> None:
    """Make the camera follow the framing. A new one becomes the scene's camera only if that has none."""
    if is_marked(camera, FRAMING):
        written = json.loads(camera[WRITTEN])
    else:
        written = {}
        bpy.context.scene.camera = bpy.context.scene.camera or camera
    recipe, wanted, edited = recipes.of_framing(framing), _clipping(framing), _edited(camera, written)
    if camera.get(FRAMING) != recipe:
        if edited & set(_AIM) and not discard:
            warn(f"{camera.name!r} stays as you set it: Rebuild aims it at the mask")
        else:
            wanted |= _aim(camera, framing)
            edited -= set(_AIM)
            camera[FRAMING] = recipe
    for name in wanted.keys() - edited:
        setattr(_owner(camera, name), name, wanted[name])
        written[name] = plain(getattr(_owner(camera, name), name))
    camera[WRITTEN] = json.dumps(written)


def camera_edits(camera: Object) -> list[str]:
    written, fresh = json.loads(camera[WRITTEN]), new_camera("~plain", NewBlocks())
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


def note_as_written(camera: Object, framing: Framing) -> None:
    """Record that the camera was given the values for this framing."""
    camera[WRITTEN] = json.dumps(_clipping(framing) | _aim(camera, framing))


def _edited(camera: Object, written: Properties) -> set[str]:
    """Return the names of the properties that are animated, or no longer as they were written."""

    def is_edited(name: str) -> bool:
        owner, slack = _owner(camera, name), 1e-5 if name in _AIM else 0
        is_same = np.allclose(getattr(owner, name), written[name], rtol=1e-5, atol=slack)
        return name in animated_paths(owner) or not is_same

    return set(filter(is_edited, written))


def _clipping(framing: Framing) -> Properties:
    return dict(zip(("clip_start", "clip_end"), framing.clipping(), strict=True))


def render_aspect() -> float:
    render = bpy.context.scene.render
    return render.resolution_x * render.pixel_aspect_x / (render.resolution_y * render.pixel_aspect_y)


def _aim(camera: Object, framing: Framing) -> Properties:
    turn = Vector(framing.middle().tolist()).to_track_quat("-Z", "Y")
    angle = framing.angle(np.array(turn.to_matrix()), render_aspect())
    lens = cast(Camera, camera.data).sensor_width / 2 / tan(angle / 2)
    return {"rotation_euler": plain(turn.to_euler()), "lens": lens}
