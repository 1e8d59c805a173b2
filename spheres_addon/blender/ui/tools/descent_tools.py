"""These operators make a sphere adaptive, and fit it to the camera's path."""

from dataclasses import replace
from typing import Any

import bpy
import numpy as np
from bpy.types import Context, Object, UILayout
from mathutils import Matrix

from ....errors import SphereError, listed, warn
from ....form.declaration import Setting
from ....looks.space import magnification_of
from ....settings.sphere import Sphere
from ....settings.types.adaptive import AdaptiveSphere
from ...nodes.drivers import has_user_animation, is_moved_by_keys
from ...state import saving, stored
from ...state.assembly import Assembly
from ...state.edits import Held
from ...state.own_materials import copy_ramps
from ...state.properties import as_property
from ...state.reconciler import create, rebuild
from ...state.scene.camera_path import UNDERGROUND, camera_path, lift_camera, mark_underground, viewpoints_of
from ...state.scene.placement import sphere_matrix
from ...state.scene.solid_view import refresh_later
from ...state.scene.window import reach_in_viewports
from ..add_operators import make_active
from ..operator_base import RefusingOperator
from ..settings_layout import paragraph


def as_adaptive(root: Object) -> AdaptiveSphere:
    saving.adopt(root)
    sphere = stored.as_set(root)
    values, declared = (
        {name: getattr(sphere, name) for name in sphere.own_settings()},
        AdaptiveSphere.settings(),
    )
    if sphere.type_name != AdaptiveSphere.type_name:
        values.pop("resolution", None)
    if values.get("uv_layout") not in (choice.key for choice in declared["uv_layout"].choices):
        if sphere.images() and sphere.image_layout == "UV":
            raise SphereError("its images follow UVs that an adaptive sphere lacks: set image_layout first")
        values.pop("uv_layout", None)
    for name in sorted(AdaptiveSphere.fixed & values.keys()):
        if values[name] != getattr(Sphere, name):
            raise SphereError(f"an adaptive sphere has no {name}: turn that off first")
    return AdaptiveSphere(
        stack=sphere.stack,
        applied=sphere.applied,
        **{name: value for name, value in values.items() if name in declared},
    )


def replace_with(context: Context, root: Object, sphere: AdaptiveSphere) -> Object:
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
        for name in sphere.dials_in_use().keys() & old.keys():
            root[name] = old[name]
        copy_ramps(Assembly.of(old), Assembly.of(root))
        for each in Assembly.of(old).objects.values():
            each.hide_viewport = each.hide_render = True
        warn(f"{root.name!r} takes the place of {old.name!r}, which is disabled and keeps your own children")
        make_active(context, [root])
    refresh_later(root)
    context.view_layer.update()
    matrix = before @ np.linalg.inv(sphere_matrix(root)) @ np.array(root.matrix_world)
    if not np.allclose(matrix, np.array(root.matrix_world), rtol=0, atol=1e-9):
        move_root(root, Matrix(matrix.tolist()))
    return root


def move_root(root: Object, matrix: Matrix) -> None:
    """Move the root with its parts and placed objects. The user's other children stay where they are."""
    for child in root.children:
        if not (stored.record_of(child).part or stored.record_of(child).placed):
            child.matrix_parent_inverse = matrix.inverted() @ root.matrix_world @ child.matrix_parent_inverse
    root.matrix_world = matrix


def _with_focus_kept(root: Object, sphere: AdaptiveSphere, before: AdaptiveSphere) -> AdaptiveSphere:
    """Return the sphere with its old focus last, if keys or duplicates would not follow a new one."""
    placed = [child for child in root.children if stored.record_of(child).placed]
    is_pinned = any(map(is_moved_by_keys, [root, *placed])) or (root.data and root.data.users > 1)
    if sphere.origin != "FOCUS" or not is_pinned:
        return sphere
    if not before.viewpoints:
        raise SphereError("a focus would move an animated or duplicated sphere: add a viewpoint first")
    warn("the focus stays where it was, since the sphere is duplicated or has keys")
    return replace(sphere, viewpoints=(*sphere.viewpoints, before.viewpoints[-1]))


def _as_runs(frames: list[int]) -> str:
    runs = np.split(frames, np.flatnonzero(np.diff(frames) > 1) + 1)
    words = [f"{each[0]} to {each[-1]}" if len(each) > 1 else str(each[0]) for each in runs]
    return f"frame{'s' * (len(frames) > 1)} {listed(words)}"


def offer_lift(layout: UILayout, context: Context) -> None:
    if UNDERGROUND in context.scene.timeline_markers:
        paragraph(layout, context, "The camera is under the ground at the marked frames", "ERROR")
        layout.operator("spheres.fit_to_camera", text="Lift Camera", icon="EMPTY_SINGLE_ARROW").lift = True


class SPHERES_OT_make_adaptive(RefusingOperator):
    """Turn the active sphere into an adaptive one, with the same world"""

    bl_idname, bl_label = "spheres.make_adaptive", "Make Adaptive"

    def run(self, context: Context) -> None:
        root = stored.active_root(context)
        replace_with(context, root, as_adaptive(root))


class SPHERES_OT_fit_to_camera(RefusingOperator):
    """Make the active sphere fine wherever the scene's camera goes, over the whole frame range"""

    bl_idname, bl_label = "spheres.fit_to_camera", "Fit to Camera"
    __annotations__ = {
        "lift": as_property(
            Setting(False, "Lift Camera", "Raise the camera over the ground where its path dips into that"),
            options={"SKIP_SAVE"},
        )
    }

    def run(self, context: Context) -> None:
        root, camera = stored.active_root(context), context.scene.camera
        if camera is None or not isinstance(camera.data, bpy.types.Camera):
            raise SphereError("the scene has no camera: add one with Frame View")
        before, path = as_adaptive(root), camera_path(context, root)
        viewpoints, underground = viewpoints_of(before, path)
        if underground and self.properties.lift:
            replace(before, viewpoints=viewpoints).check_size()  # so that a refusal leaves the camera alone
            lift_camera(context, root, before, path)
            viewpoints, underground = viewpoints_of(before, path := camera_path(context, root))
        sphere = _with_focus_kept(root, replace(before, viewpoints=viewpoints), before)
        size = magnification_of(sphere_matrix(replace_with(context, root, sphere)))
        mark_underground(context.scene, underground)
        if underground:
            warn(f"the camera is under the ground at {_as_runs(underground)}: press Lift Camera")
        farthest = max(np.linalg.norm(each.eye) for each in path.values())
        extent = sphere.radius * max(sphere.axis_scale) * max(2, sphere.traits.reach)
        for each in {camera, *(marker.camera for marker in context.scene.timeline_markers if marker.camera)}:
            lens: Any = each.data
            lens.clip_end = max(lens.clip_end, float(farthest + extent) * size)
            lens.clip_start = min(viewpoint.altitude for viewpoint in sphere.viewpoints) * size / 4
        reach_in_viewports(float(farthest + extent) * size)
