"""The camera's path over a sphere gives its viewpoints, and is lifted where it dips into the ground."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from bpy.types import Context, Object, Scene
from mathutils import Vector

from ....errors import SphereError
from ....fields.field import FINEST_STEP
from ....fields.ground.relief import Relief
from ....fields.noise import smoothstep
from ....fields.spacing import uniform_steps
from ....form.dials import RELIEF_AMOUNT, SEA_LEVEL, Dial
from ....mesh.arrays import Floats, lengths
from ....projection.coordinates import directions, lat_lon
from ....settings.types.adaptive import AdaptiveSphere, Viewpoint
from ...images.inputs import inputs_for
from .. import stored
from ..properties import as_typed
from .placement import sphere_matrix

UNDERGROUND = "Underground"  # the name of the timeline's marker at each such frame

_FIELD_MARGIN = 10.0  # degrees, for shadows and reflections from just outside the frame
_EYE_LEVEL = 3e-7  # radii, which is two metres on the Earth
_EASING = 12  # frames in which a lift begins, and ends


def _heading_and_field(rays: Floats) -> tuple[float, float]:
    """Return what the rays through a frame's corners cover. They are given as east, north and up."""
    angles: Floats = np.arctan2(rays[:, 0], rays[:, 1])
    bearings: Floats = np.degrees(angles)
    bearings.sort()
    gaps = np.diff(bearings, append=bearings[0] + 360)
    field = 360 - float(gaps.max())
    if field > 170:  # The frame holds the point under the camera, or nearly so.
        return 0.0, 360.0
    return (bearings[gaps.argmax()] - field / 2) % 360, field + _FIELD_MARGIN


class Shot(NamedTuple):
    """This record is one frame, in the sphere's space."""

    eye: Floats
    rays: Floats | None  # through the corners
    dials: tuple[float, float]  # the relief's amount, and the sea level


def camera_path(context: Context, root: Object) -> dict[int, Shot]:
    scene: Any = context.scene
    now, path = (scene.frame_current, scene.frame_subframe), {}
    try:
        for frame in range(scene.frame_start, scene.frame_end + 1):
            scene.frame_set(frame)
            if root.matrix_world.determinant() == 0:
                continue  # Nothing is seen of it.
            camera = scene.camera.evaluated_get(context.evaluated_depsgraph_get())
            matrix = np.linalg.inv(sphere_matrix(root)) @ np.array(camera.matrix_world)
            corners = np.array(camera.data.view_frame(scene=scene)) @ matrix[:3, :3].T
            shown = root.evaluated_get(context.evaluated_depsgraph_get())
            amount, level = (_value_of(each, shown) for each in (RELIEF_AMOUNT, SEA_LEVEL))
            path[frame] = Shot(
                matrix[:3, 3], corners if camera.data.type == "PERSP" else None, (amount, level)
            )
    finally:
        scene.frame_set(now[0], subframe=now[1])
    if not path:
        raise SphereError(f"{root.name!r} is scaled to nothing")
    return path


def _value_of(dial: Dial, root: Any) -> float:
    is_in_use = dial.name in stored.as_built(root).dials_in_use()
    return min(max(root.get(dial.name, dial.default), dial.least), dial.most) if is_in_use else dial.default


def true_relief(sphere: AdaptiveSphere) -> Relief | None:
    """Return the relief with all its detail, however far from the viewpoints."""
    return replace(inputs_for(sphere), steps=uniform_steps(sphere.relief_steps())).relief


def _ground_radii(sphere: AdaptiveSphere, up: Floats, dials: list[tuple[float, float]]) -> Floats:
    """Return the ground's radius in each direction, as the dials of that frame have moved it."""
    relief, radii = true_relief(sphere), np.empty(len(up))
    for values in set(dials):
        frames = np.flatnonzero((np.array(dials) == values).all(axis=1))
        radii[frames] = sphere.true_radii(relief and relief.posed(*values), up[frames])
    return radii


def _places(sphere: AdaptiveSphere, path: dict[int, Shot]) -> tuple[Floats, Floats, Floats]:
    """Return each frame's latitude, longitude and altitude."""
    eyes, scale = np.array([each.eye for each in path.values()]), np.array(sphere.axis_scale)
    latitudes, longitudes = (each.astype(np.float32).astype(float) for each in lat_lon(eyes / scale))
    up = directions(latitudes, longitudes)
    radii = _ground_radii(sphere, up, [each.dials for each in path.values()])
    return latitudes, longitudes, lengths(eyes) - radii * sphere.radius * lengths(up * scale)


def _lifted(sphere: AdaptiveSphere, altitudes: Floats) -> Floats:
    """Return the altitudes, with a clearance in the place of each that is not above the ground."""
    clearances = np.maximum(-0.1 * altitudes, _EYE_LEVEL * sphere.radius)
    return np.where(altitudes > 1.01 * FINEST_STEP * sphere.radius, altitudes, clearances)


def viewpoints_of(sphere: AdaptiveSphere, path: dict[int, Shot]) -> tuple[tuple[Viewpoint, ...], list[int]]:
    """Return the viewpoints, and the frames at which the camera is under the ground. Theirs lie above it."""
    latitudes, longitudes, altitudes = _places(sphere, path)
    lifted, found = _lifted(sphere, altitudes), list[Viewpoint]()
    for shot, *place in zip(path.values(), latitudes, longitudes, lifted, strict=True):
        heading, field = (
            (0, 360) if shot.rays is None else _heading_and_field(shot.rays @ Viewpoint(*place).axes().T)
        )
        viewpoint = Viewpoint(*(as_typed(float(each)) for each in (*place, heading, field)))
        if [viewpoint] != found[-1:]:
            found.append(viewpoint)
    return tuple(found), np.array(list(path))[lifted != altitudes].tolist()


def mark_underground(scene: Scene, frames: list[int]) -> None:
    for marker in [each for each in scene.timeline_markers if each.name == UNDERGROUND and not each.camera]:
        scene.timeline_markers.remove(marker)
    for frame in frames:
        scene.timeline_markers.new(UNDERGROUND, frame=frame)


def lift_camera(context: Context, root: Object, sphere: AdaptiveSphere, path: dict[int, Shot]) -> None:
    """Key each camera's Delta Location, so that it eases over the ground. Its own keys stay as they are."""
    scene, frames, altitudes = context.scene, np.array(list(path)), _places(sphere, path)[2]
    needs, rises = _lifted(sphere, altitudes) - altitudes, np.zeros(len(frames))
    is_keyed = np.zeros(len(frames), bool)
    for frame, need in zip(frames[needs > 0], needs[needs > 0], strict=True):
        # The first and the last frame keep their framing, unless they need a lift themselves.
        easing = np.clip(np.where(frames < frame, frame - frames[0], frames[-1] - frame), 1, _EASING)
        rises = np.maximum(rises, need * smoothstep(np.abs(frames - frame) / easing, 1, 0))
        is_keyed |= np.abs(frames - frame) <= _EASING + 1
    now, keys = (scene.frame_current, scene.frame_subframe), []
    try:
        # All values are read before any is keyed, since a key changes the frames after it.
        for frame, rise in zip(frames[is_keyed].tolist(), rises[is_keyed], strict=True):
            scene.frame_set(frame)
            camera, eye = scene.camera, path[frame].eye
            if camera.library:
                raise SphereError(
                    f"the camera {camera.name!r} is linked from another file, and cannot be lifted"
                )
            step = Vector((sphere_matrix(root)[:3, :3] @ eye * (rise / np.linalg.norm(eye))).tolist())
            if camera.parent:
                step = (
                    camera.parent.matrix_world @ camera.matrix_parent_inverse
                ).to_3x3().inverted_safe() @ step
            keys.append((frame, camera, camera.delta_location + step))
        for frame, camera, offset in keys:
            camera.delta_location = offset
            camera.keyframe_insert("delta_location", frame=frame)
    finally:
        scene.frame_set(now[0], subframe=now[1])
