"""These operators make a sphere adaptive, and fit it to the camera's path."""

from dataclasses import replace
from typing import Any

import bpy
import numpy as np
from bpy.types import Context, Object
from mathutils import Matrix

from ...errors import SphereError, warn
from ...mesh.arrays import Floats, lengths
from ...projection.coordinates import directions, lat_lon
from ...settings.sphere import Sphere
from ...settings.types.adaptive import AdaptiveSphere, Viewpoint
from ..images.inputs import inputs_for
from ..nodes.drivers import has_user_animation
from ..state import saving, stored
from ..state.assembly import Assembly
from ..state.edits import Held
from ..state.placement import sphere_matrix
from ..state.properties import as_typed
from ..state.reconciler import create, rebuild
from .add_operators import make_active
from .operator_base import RefusingOperator

_FIELD_MARGIN = 10.0  # degrees, for shadows and reflections from just outside the frame


def _as_adaptive(root: Object) -> AdaptiveSphere:
    saving.adopt(root)
    sphere = stored.as_set(root)
    values, declared = sphere.values(), AdaptiveSphere.settings()
    if sphere.type_name != AdaptiveSphere.type_name:
        values.pop("resolution", None)
    if values.get("uv_layout") not in (choice.key for choice in declared["uv_layout"].choices):
        if sphere.images() and sphere.image_layout == "UV":
            raise SphereError("its images follow UVs that an adaptive sphere lacks: set image_layout first")
        values.pop("uv_layout", None)
    for name in sorted(AdaptiveSphere.fixed & values.keys()):
        if values[name] != getattr(Sphere, name):
            raise SphereError(f"an adaptive sphere has no {name}: turn that off first")
    return AdaptiveSphere(**{name: value for name, value in values.items() if name in declared})


def _replace_with(context: Context, root: Object, sphere: AdaptiveSphere) -> Object:
    """Build the sphere on the root, so that the planet stays where it is in the scene. Return the root."""
    before = sphere_matrix(root)
    if root.type == "MESH":
        try:
            rebuild(root, sphere)
        except Held as reason:
            raise SphereError(str(reason)) from None
    elif has_user_animation(root):
        raise SphereError(
            f"{root.name!r} is animated, and a planet in chunks is replaced: remove its keys first"
        )
    else:  # An empty cannot become a mesh.
        old, root = root, create(sphere, f"{root.name} Adaptive", root.users_collection[0], Matrix()).root
        for each in Assembly.of(old).objects.values():
            each.hide_viewport = each.hide_render = True
        warn(f"{root.name!r} takes the place of {old.name!r}, which is disabled and keeps your own children")
        make_active(context, [root])
    context.view_layer.update()
    matrix = before @ np.linalg.inv(sphere_matrix(root)) @ np.array(root.matrix_world)
    if not np.allclose(matrix, np.array(root.matrix_world), rtol=0, atol=1e-9):
        _move(root, Matrix(matrix.tolist()))
    return root


def _move(root: Object, matrix: Matrix) -> None:
    """Move the root with its parts and placed objects. The user's other children stay where they are."""
    for child in root.children:
        if not (stored.record_of(child).part or stored.record_of(child).placed):
            child.matrix_parent_inverse = matrix.inverted() @ root.matrix_world @ child.matrix_parent_inverse
    root.matrix_world = matrix


def _heading_and_field(rays: Floats) -> tuple[float, float]:
    """Return what the rays through a frame's corners cover. They are given as east, north and up."""
    bearings = np.sort(np.degrees(np.arctan2(rays[:, 0], rays[:, 1])))
    gaps = np.diff(bearings, append=bearings[0] + 360)
    field = 360 - gaps.max()
    if field > 170:  # The frame holds the point under the camera, or nearly so.
        return 0.0, 360.0
    return (bearings[gaps.argmax()] - field / 2) % 360, field + _FIELD_MARGIN


def _camera_path(context: Context, root: Object) -> dict[int, tuple[Floats, Floats | None]]:
    """Return the eye and the rays through its corners in the sphere's space, by frame."""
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
            path[frame] = matrix[:3, 3], corners if camera.data.type == "PERSP" else None
    finally:
        scene.frame_set(now[0], subframe=now[1])
    if not path:
        raise SphereError(f"{root.name!r} is scaled to nothing")
    return path


def _viewpoints(
    sphere: AdaptiveSphere, path: dict[int, tuple[Floats, Floats | None]]
) -> tuple[Viewpoint, ...]:
    eyes, scale = np.array([eye for eye, _ in path.values()]), np.array(sphere.axis_scale)
    latitudes, longitudes = (each.astype(np.float32).astype(float) for each in lat_lon(eyes / scale))
    up = directions(latitudes, longitudes)
    grounds = sphere.true_radii(inputs_for(sphere).relief, up) * sphere.radius * lengths(up * scale)
    found: list[Viewpoint] = []
    places = zip(latitudes, longitudes, lengths(eyes) - grounds, strict=True)
    for (frame, (_, rays)), (latitude, longitude, altitude) in zip(path.items(), places, strict=True):
        if altitude <= 0:
            raise SphereError(
                f"at frame {frame} the camera is {float(f'{-altitude:.3g}'):,g} under the ground"
            )
        axes = Viewpoint(latitude, longitude, altitude).axes()
        heading, field = (0, 360) if rays is None else _heading_and_field(rays @ axes.T)
        viewpoint = Viewpoint(
            *(as_typed(float(each)) for each in (latitude, longitude, altitude, heading, field))
        )
        if [viewpoint] != found[-1:]:
            found.append(viewpoint)
    return tuple(found)


def _with_focus_kept(root: Object, sphere: AdaptiveSphere, before: AdaptiveSphere) -> AdaptiveSphere:
    """Return the sphere with its old focus last, if keys or duplicates would not follow a new one."""
    placed = [child for child in root.children if stored.record_of(child).placed]
    is_pinned = any(map(has_user_animation, [root, *placed])) or (root.data and root.data.users > 1)
    if sphere.origin != "FOCUS" or not is_pinned:
        return sphere
    if not before.viewpoints:
        raise SphereError("a focus would move an animated or duplicated sphere: add a viewpoint first")
    warn("the focus stays where it was, since the sphere is duplicated or has keys")
    return replace(sphere, viewpoints=(*sphere.viewpoints, before.viewpoints[-1]))


class SPHERES_OT_make_adaptive(RefusingOperator):
    """Turn the active sphere into an adaptive one, with the same world"""

    bl_idname, bl_label = "spheres.make_adaptive", "Make Adaptive"

    def run(self, context: Context) -> None:
        root = stored.active_root(context)
        _replace_with(context, root, _as_adaptive(root))


class SPHERES_OT_fit_to_camera(RefusingOperator):
    """Make the active sphere fine wherever the scene's camera goes, over the whole frame range"""

    bl_idname, bl_label = "spheres.fit_to_camera", "Fit to Camera"

    def run(self, context: Context) -> None:
        root, camera = stored.active_root(context), context.scene.camera
        if camera is None or not isinstance(camera.data, bpy.types.Camera):
            raise SphereError("the scene has no camera: add one with Frame View")
        sphere, path = _as_adaptive(root), _camera_path(context, root)
        sphere = _with_focus_kept(root, replace(sphere, viewpoints=_viewpoints(sphere, path)), sphere)
        size = _replace_with(context, root, sphere).matrix_world.median_scale
        farthest = max(np.linalg.norm(eye) for eye, _ in path.values())
        extent = sphere.radius * max(sphere.axis_scale) * max(2, *sphere.ring_span)
        for each in {camera, *(marker.camera for marker in context.scene.timeline_markers if marker.camera)}:
            lens: Any = each.data
            lens.clip_end = max(lens.clip_end, float(farthest + extent) * size)
            lens.clip_start = min(viewpoint.altitude for viewpoint in sphere.viewpoints) * size / 4
