"""A camera and a sun are aimed at a sphere by latitude and longitude."""

from dataclasses import replace
from math import atan, radians, sin, tan
from typing import Any

import numpy as np
from bpy.types import Object
from mathutils import Matrix, Vector

from ....errors import warn
from ....looks.air import CENTRE_KEY
from ....looks.legend import LEGEND_CARD, room_beside
from ....mesh.arrays import Floats
from ....projection.coordinates import directions
from ....settings.sphere import Sphere
from ....settings.view import SunPosition, View
from ...images.inputs import inputs_for
from ...mesh import attributes
from ...mesh.attributes import mesh_of
from .. import stored
from ..assembly import Assembly
from ..dials import as_posed
from .placement import frames_at, sphere_matrix

SUN_STRENGTH = 3.6
_MARGIN = 1.08


def reach_of(assembly: Assembly) -> float:
    """Return how far the sphere's meshes reach along any of its axes, in world units."""
    meshes = [obj for key, obj in assembly.meshes.items() if not assembly.built[key].role.follows_camera]
    centre = assembly.root.get(CENTRE_KEY, (0, 0, 0))
    reach = max(np.abs(np.array(obj.bound_box) - centre).max() for obj in meshes)
    return float(reach * np.abs(assembly.root.matrix_world.to_scale()[:]).max())


def aim_camera(camera: Object, assembly: Assembly, view: View, aspect: float) -> None:
    """Put the camera at the view, with clipping to suit. `aspect` is the image's width over its height."""
    lens: Any = camera.data
    sphere, reach = stored.as_built(assembly.root), reach_of(assembly)
    place = np.array([view.latitude]), np.array([view.longitude])
    (frame,) = frames_at(assembly, *place, on_mesh=False)
    centre, up = Vector(sphere_matrix(assembly.root)[:3, 3].tolist()), Vector(frame[:3, 2].tolist())
    if not (view.altitude or sphere.inside) and view.pitch != -90:
        warn("a pitch needs an altitude: without one, the camera looks down at the whole sphere")
        view = replace(view, pitch=-90.0)
    if view.altitude:
        clearance, ground = view.altitude, _ground(assembly, view, Vector(frame[:3, 3].tolist()))
        position = ground + up * (-clearance if sphere.inside else clearance)
    else:
        narrowing = _shorter_side(lens, aspect) * _make_room(lens, assembly, aspect)
        half_field = atan(tan(lens.angle / 2) * narrowing)
        if lens.type == "ORTHO":
            lens.ortho_scale = 2 * _MARGIN * reach / narrowing
        position = centre + up * (0 if sphere.inside else _MARGIN * reach / sin(half_field))
        clearance = reach / 100 if sphere.inside else (position - centre).length - reach
    turn = Matrix(frame[:3, :3].tolist())
    if sphere.inside:  # down is then away from the centre
        turn @= Matrix.Rotation(radians(180), 3, "Y")
    turn @= Matrix.Rotation(radians(-view.heading), 3, "Z") @ Matrix.Rotation(
        radians(90 + view.pitch), 3, "X"
    )
    camera.matrix_world = Matrix.LocRotScale(position, turn, None)
    # EEVEE needs the near clip as far as it can be, or its depth cannot tell the layers apart.
    distance = (position - centre).length
    to_layers = distance - reach if distance > reach else reach / 5000
    lens.clip_start = max(min(clearance, to_layers) / 10, 1e-6)
    lens.clip_end = max(lens.clip_end, 2 * (distance + reach))


def _make_room(lens: Any, assembly: Assembly, aspect: float) -> float:
    """Shift the globe clear of its figure. Return the share of the shorter side that is left for it."""
    sphere, shape = stored.as_built(assembly.root), 1 / aspect
    legends = (
        mesh_of(obj) for key, obj in assembly.meshes.items() if assembly.built[key].role.follows_camera
    )
    if (
        sphere.inside
        or (legend := next((each for each in legends if LEGEND_CARD in each.attributes), None)) is None
    ):
        return 1.0
    x, y, radius = room_beside(
        np.unique(attributes.read(legend, LEGEND_CARD), axis=0), sphere.legend_place, shape
    )
    width = _shorter_side(lens, aspect) * max(aspect, 1)  # in the unit of a shift
    lens.shift_x, lens.shift_y = (0.5 - x) * width, (shape / 2 - y) * width
    return radius / (min(shape, 1) / 2)


def _shorter_side(lens: Any, aspect: float) -> float:
    """Return the image's shorter side, over the side that the camera's angle spans."""
    spanned = {"HORIZONTAL": aspect, "VERTICAL": 1.0}.get(lens.sensor_fit, max(aspect, 1))
    return min(aspect, 1) / spanned


def _ground(assembly: Assembly, view: View, at_radius: Vector) -> Vector:
    """Return the ground under the view: on the mesh, or else on the true surface."""
    place = np.array([view.latitude]), np.array([view.longitude])
    (frame,) = frames_at(assembly, *place, on_mesh=True)
    built, sphere = stored.as_built(assembly.root), as_posed(assembly.root)
    centre = Vector(sphere_matrix(assembly.root)[:3, 3].tolist())
    if not np.isnan(frame).any():
        ground = Vector(frame[:3, 3].tolist())
        return (
            ground + (at_radius - centre) * (_radius(sphere, place) - _radius(built, place))
            if sphere.pose
            else ground
        )
    return centre + (at_radius - centre) * _radius(sphere, place)


def _radius(sphere: Sphere, place: tuple[Floats, Floats]) -> float:
    return float(sphere.true_radii(inputs_for(sphere).relief, directions(*place))[0])


def aim_sun(lamp: Object, assembly: Assembly, position: SunPosition) -> None:
    """Turn the lamp the short way round, so that keys on it follow the sun across the sky."""
    (frame,) = frames_at(
        assembly, np.array([position.latitude]), np.array([position.longitude]), on_mesh=False
    )
    (in_sky,) = directions(np.array([position.elevation]), np.array([90 - position.azimuth]))
    towards = Vector((frame[:3, :3] @ in_sky).tolist())
    if lamp.parent:
        towards = (lamp.matrix_world @ lamp.matrix_basis.inverted_safe()).to_3x3().inverted_safe() @ towards
    turn = towards.to_track_quat("Z", "Y")
    if lamp.rotation_mode == "AXIS_ANGLE":
        lamp.rotation_mode = "QUATERNION"
    if lamp.rotation_mode == "QUATERNION":
        turn = lamp.delta_rotation_quaternion.inverted() @ turn
        turn.make_compatible(lamp.rotation_quaternion)
        lamp.rotation_quaternion = turn
    else:
        turn = lamp.delta_rotation_euler.to_quaternion().inverted() @ turn
        lamp.rotation_euler = turn.to_euler(lamp.rotation_mode, lamp.rotation_euler)


def aim_sun_beside(lamp: Object, turn: Matrix) -> None:
    """Light the sphere from the upper left of a camera with this rotation."""
    to_the_side = Matrix.Rotation(radians(-35), 3, "Y") @ Matrix.Rotation(radians(-25), 3, "X")
    lamp.rotation_euler = (turn.to_3x3().normalized() @ to_the_side).to_euler()
