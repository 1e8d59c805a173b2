"""This operator makes a world into a landing: its size, its ground, a sun and a camera."""

import re
from math import radians
from typing import Any

import bpy
import numpy as np
from bpy.types import Context, Object
from mathutils import Euler, Matrix

from ....building.approach import FIELD, Approach, approach_to
from ....errors import SphereError, warn
from ....form.conditions import has_seeded_look
from ....layers.landing import clear_turn, landing_of, with_low_clouds
from ....layers.sky.clouds import CLOUD_TURN
from ....mesh.arrays import Floats, lengths, normalised
from ....part import digest_of
from ....projection.coordinates import lat_lon
from ....settings.types.adaptive import AdaptiveSphere, Viewpoint
from ....settings.view import SunPosition, View
from ...nodes.drivers import has_user_animation, is_moved_by_keys
from ...state import stored
from ...state.assembly import Assembly
from ...state.properties import as_property, as_typed
from ...state.scene import lighting
from ...state.scene.air import medium_of
from ...state.scene.camera import render_aspect
from ...state.scene.camera_path import Shot, mark_underground, true_relief, viewpoints_of
from ...state.scene.viewing import SUN_STRENGTH, aim_sun
from ...state.scene.window import look_through_camera, preview_with_scene_lights, reach_in_viewports
from ...versions import animated_curves, animated_paths
from ..operator_base import RefusingOperator, in_object_mode
from .descent_tools import as_adaptive, move_root, replace_with
from .view_tools import add_sun

# The sun is low and to the side, so that the ground shows its form. Green land needs more of its light.
_SUN_OVER_DUST, _SUN_OVER_LAND, _SUN_ASIDE = 19.0, 30.0, 112.0
_STRENGTH_IN_AIR = 6.0
_SITE_ALTITUDE = 4.0  # metres. From here the ground is fine all round, for props and another camera.
_DRIFT = 12.0  # metres that the clouds move in a frame
_STARTUP_GREY = 0.0509  # of Blender's own World
_KEYS = "_spheres_landing_keys"  # on a camera, the digest of the keys that a landing gave it
_OWN_DRIFT = re.compile(r"\S+ \+ \(frame - \d+\) \* \S+")


class SPHERES_OT_land_here(RefusingOperator):
    """Make the active world a landing at this place, with a camera that is keyed from orbit to eye level"""

    bl_idname, bl_label = "spheres.land_here", "Land Here"
    __annotations__ = {
        name: as_property(View.settings()[name], precision=6) for name in ("latitude", "longitude")
    }

    def run(self, context: Context) -> None:
        root, scene = stored.active_root(context), context.scene
        place = {name: as_typed(getattr(self.properties, name)) for name in ("latitude", "longitude")}
        if is_moved_by_keys(root) or root.constraints:
            raise SphereError(
                f"{root.name!r} has keys or constraints that would move the site: remove them first"
            )
        site = Viewpoint(**place, altitude=_SITE_ALTITUDE)
        with in_object_mode(context.active_object or root):
            sphere = _at_real_size(as_adaptive(root), site)
            sphere, approach = _with_approach(sphere, site, scene)
            root = replace_with(context, root, sphere)
        move_root(root, Matrix())
        context.view_layer.update()
        _key_camera(context, approach, sphere.radius)
        elevation = _SUN_OVER_DUST if sphere.traits.landforms in ("CRATERS", "DUNES") else _SUN_OVER_LAND
        _light(scene, root, SunPosition(**place, elevation=elevation, azimuth=approach.heading + _SUN_ASIDE))
        if CLOUD_TURN.name in sphere.dials_in_use():
            _drift_clouds(
                scene, root, clear_turn(sphere, sphere.layers, site.latitude, site.longitude), sphere.radius
            )
        mark_underground(scene, [])
        scene.frame_set(scene.frame_end)
        look_through_camera()


def _at_real_size(sphere: AdaptiveSphere, site: Viewpoint) -> AdaptiveSphere:
    if has_seeded_look(sphere):
        raise SphereError(
            f"material {sphere.material} has no ground to land on: choose a world with a terrain"
        )
    if sphere.bake:
        warn("bake is turned off, since one picture of the globe is too coarse for the ground")
    radius, layers, added = landing_of(sphere, sphere.layers, (site.latitude, site.longitude))
    stack = sphere.stack.with_layers(layers)
    for layer in added:
        stack = stack.with_added(layer)
    own = {"applied": (), "bake": 0, "dials": sphere.dials or sphere.traits.scatters, "origin": "FOCUS"}
    return sphere.changed({"radius": radius, "stack": stack, "viewpoints": (site,), **own})


def _with_approach(sphere: AdaptiveSphere, site: Viewpoint, scene: Any) -> tuple[AdaptiveSphere, Approach]:
    """The way is planned upright on the site, fitted in the sphere's space, and keyed in the object's."""
    relief = true_relief(sphere)
    axes, scale = site.axes(), np.array(sphere.axis_scale)
    focus = axes[2] * scale * (sphere.radius * sphere.true_radii(relief, axes[2:]))

    # On an ellipsoid, the way up from the centre is not quite the object's Z.
    latitude, longitude = lat_lon(focus)
    upright = Viewpoint(float(latitude), float(longitude), 1).axes() if np.ptp(scale) else axes

    def radii(up: Floats) -> Floats:
        unscaled = normalised(up @ upright / scale)
        return sphere.true_radii(relief, unscaled) * sphere.radius * lengths(unscaled * scale)

    approach = approach_to(radii, scene.frame_end - scene.frame_start + 1).tilted(upright)
    across = np.tan(radians(FIELD / 2)) * np.array([1, 1 / render_aspect()])
    corners = np.array([(x * across[0], y * across[1], -1) for x in (-1, 1) for y in (-1, 1)])
    shots = zip(focus + approach.eyes, corners @ approach.turns, strict=True)
    path = {frame: Shot(eye, rays, (1.0, 0.0)) for frame, (eye, rays) in enumerate(shots)}
    layers = with_low_clouds(sphere.layers, sphere.radius, float(np.linalg.norm(focus)) - sphere.radius)
    return sphere.changed(
        {"layers": layers, "viewpoints": (*viewpoints_of(sphere, path)[0], site)}
    ), approach.tilted(axes.T)


def _digest_of_keys(camera: Any) -> str:
    curves = [*animated_curves(camera), *animated_curves(camera.data)]
    return digest_of([(each.data_path, [key.co[:] for key in each.keyframe_points]) for each in curves])


def _free_camera(context: Context) -> Any:
    """Return the scene's camera, or a new one if that has work on it which keys would replace."""
    scene, old = context.scene, context.scene.camera
    if old and old.type == "CAMERA":
        is_keyed = old.get(_KEYS) != _digest_of_keys(old) and (old.animation_data or old.data.animation_data)
        if not (is_keyed or old.parent or old.constraints or old.library or old.data.users > 1):
            old.animation_data_clear()
            old.data.animation_data_clear()
            return old
        warn(f"{old.name!r} stays as it is, and the scene has a new camera")
    scene.camera = bpy.data.objects.new("Landing Camera", bpy.data.cameras.new("Landing Camera"))
    scene.collection.objects.link(scene.camera)
    return scene.camera


def _key_camera(context: Context, approach: Approach, radius: float) -> None:
    camera = _free_camera(context)
    lens, camera.rotation_mode, camera.scale = camera.data, "XYZ", (1, 1, 1)
    camera.delta_location = camera.delta_rotation_euler = 0, 0, 0
    lens.type, lens.sensor_fit, lens.shift_x, lens.shift_y = "PERSP", "HORIZONTAL", 0, 0
    lens.angle, lens.clip_end = radians(FIELD), max(lens.clip_end, 8 * radius)
    shots = zip(approach.eyes, approach.turns, strict=True)
    for frame, (eye, turn) in enumerate(shots, context.scene.frame_start):
        camera.location = eye
        camera.rotation_euler = Matrix(turn.T.tolist()).to_euler(
            "XYZ", Euler((1, 0, -radians(approach.heading)))
        )
        for path in "location", "rotation_euler":
            camera.keyframe_insert(path, frame=frame)
    # EEVEE's depth cannot span metres and thousands of kilometres, so the near clip follows the height.
    driver = lens.driver_add("clip_start").driver
    variable = driver.variables.new()
    variable.name, variable.type, driver.expression = "height", "TRANSFORMS", "max(0.3, height / 1000)"
    variable.targets[0].id, variable.targets[0].transform_type = camera, "LOC_Z"
    camera[_KEYS] = _digest_of_keys(camera)
    reach_in_viewports(lens.clip_end)
    if any(marker.camera not in (None, camera) for marker in context.scene.timeline_markers):
        warn(f"the timeline's markers choose another camera: bind {camera.name!r} to one to see the landing")


def _light(scene: Any, root: Object, position: SunPosition) -> None:
    if lighting.sun_in(scene) is None:
        add_sun(scene)
    found: Any = lighting.sun_in(scene)
    lamp = found.lamp
    if found.instancer or lamp.library or lamp.constraints or has_user_animation(lamp):
        warn(f"the sun {lamp.name!r} is keyed, steered or linked, and stays as it is: see Aim Sun")
    else:
        aim_sun(lamp, Assembly.of(root), position)
        if medium_of(root) and np.isclose(lamp.data.energy, SUN_STRENGTH):  # That is meant for a whole globe.
            lamp.data.energy = _STRENGTH_IN_AIR
    if scene.world and not scene.world.library and scene.world.node_tree:
        _blacken_startup_world(scene.world.node_tree.nodes)
    preview_with_scene_lights()


def _blacken_startup_world(nodes: Any) -> None:
    if len(nodes) == 2 and "Background" in nodes:
        color = nodes["Background"].inputs[0]
        if np.allclose(color.default_value[:3], _STARTUP_GREY, atol=1e-3):
            color.default_value = 0, 0, 0, 1


def _drift_clouds(scene: Any, root: Any, turn: float, radius: float) -> None:
    """Let the clouds drift evenly, and reach this turn at the end. The user's own keys or driver stay."""
    path = f'["{CLOUD_TURN.name}"]'
    if path in animated_paths(root):
        curve = root.animation_data.drivers.find(path)
        if not (curve and _OWN_DRIFT.fullmatch(curve.driver.expression)):
            return
    drift = f"{turn:.6g} + (frame - {scene.frame_end}) * {np.degrees(_DRIFT / radius):.3g}"
    root.driver_add(path).driver.expression = drift
