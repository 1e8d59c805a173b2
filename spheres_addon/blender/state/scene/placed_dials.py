"""A placed object follows the dials through driven constraints, which leave its own transform alone.

The expressions repeat `nodes/dials.py` and `nodes/unfolding.py` for one point. They keep to what Blender
works out without Python, and to its limit of 255 characters.
"""

from contextlib import suppress
from dataclasses import replace
from itertools import starmap
from math import cos, radians, sin
from typing import Any, NamedTuple

import numpy as np
from bpy.types import Object
from mathutils import Matrix

from ....errors import SphereError
from ....form.dials import GROUND_DIALS, RELIEF_AMOUNT, SEA_LEVEL, UNFOLD
from ....looks.dial_modifier import DIAL_HEIGHT, RELIEF_INPUTS, DialModifier, ReliefScale
from ....looks.space import Rows
from ....mesh.arrays import Floats, lengths
from ....projection.coordinates import lat_lon
from ...mesh.rays import outer_values
from ...nodes.drivers import drive
from ...nodes.unfolding import LEAST_CURVATURE
from ...versions import modifier_value
from ..assembly import Assembly
from ..dials import at_rest, dial_modifiers

_MOVE, _TURN = "Dials: Move", "Dials: Turn"
_VARIABLES = {"a": RELIEF_AMOUNT.name, "s": SEA_LEVEL.name, "t": UNFOLD.name}  # short, to fit that limit


class _Spot(NamedTuple):
    """This record says where an object stands on the unit sphere, before any dial."""

    latitude: float  # in radians
    longitude: float  # in radians, from the map's middle
    radius: float
    dial_height: float


def follow_dials(assembly: Assembly, placed_objects: list[Object]) -> None:
    """Give the objects the constraints for their present places, or remove those if there are no dials."""
    for placed in placed_objects:
        _remove_constraints(placed)
    modifiers = (each for part in assembly.built.values() for each in part.modifiers)
    dials = next((each for each in modifiers if isinstance(each, DialModifier)), None)
    if dials is None or set(GROUND_DIALS).isdisjoint(dials.dials):
        return
    dials = _with_built_relief(dials, assembly)
    frame = np.array(dials.frame) if dials.frame else np.eye(4)
    points = np.array([each.matrix_parent_inverse @ each.location for each in placed_objects])
    points = (points - frame[:3, 3]) @ np.linalg.inv(frame[:3, :3]).T
    dial_heights = [0.0] * len(points)
    with at_rest(assembly.body), suppress(SphereError):  # a sphere that is disabled has no ground to find
        found = outer_values(assembly.root, assembly.body, points, frame, DIAL_HEIGHT)
        dial_heights = [_dial_height(heights, weights, dials.relief.sea_level) for heights, weights in found]
    latitudes, longitudes = lat_lon(points / dials.scale)
    from_middle = (longitudes - dials.map_center + 180) % 360 - 180
    spots = zip(
        np.radians(latitudes),
        np.radians(from_middle),
        lengths(points / dials.scale),
        dial_heights,
        strict=True,
    )
    variables = {letter: name for letter, name in _VARIABLES.items() if name in dials.dials}
    for placed, point, spot in zip(placed_objects, points, starmap(_Spot, spots), strict=True):
        for moves in _along_axes(_moves(dials, spot, point.tolist()), dials.frame):
            _constrain(placed, _MOVE, "LOCATION", moves, variables)
        for turns in _about_axes(_turns(dials, spot), dials.frame) if "unfold" in dials.dials else ():
            _constrain(placed, _TURN, "ROTATION", turns, {"t": "unfold"})


def _along_axes(moves: list[str], frame: Rows) -> list[list[str]]:
    """Return moves in the root's space that add up to these. As one, they would be too long for a driver."""
    if not frame:
        return [moves]
    return [[f"{row[axis]:.6g}*({move})" for row in frame[:3]] for axis, move in enumerate(moves)]


def _about_axes(turns: list[str], frame: Rows) -> list[list[str]]:
    """Return turns in the root's space, the last first, that come to this one."""
    if not frame:
        return [turns]
    rotation = Matrix(frame).to_quaternion()
    there, back = (
        [f"{angle:.7f}" for angle in each.to_euler()[:]] for each in (rotation, rotation.inverted())
    )
    return [there, turns, back]


def _with_built_relief(dials: DialModifier, assembly: Assembly) -> DialModifier:
    """Return it with the relief's scale from the scene, since an assembly's own parts have read no file."""
    for modifier in dial_modifiers(assembly.body[:1]):
        group: Any = modifier.node_group
        if set(RELIEF_INPUTS) <= {each.name for each in group.interface.items_tree}:
            return replace(
                dials, relief=ReliefScale(*(modifier_value(modifier, each) for each in RELIEF_INPUTS))
            )
    return dials


def _dial_height(heights: Floats, weights: Floats, sea_level: float) -> float:
    """Return the dial height within a face. On a shore, the face slopes to the sea and not to its floor."""
    return float((np.maximum(heights, sea_level) if heights.max() > sea_level else heights) @ weights)


def _number(value: float) -> str:
    return f"{value:.7f}".rstrip("0")


def _radius(dials: DialModifier, spot: _Spot) -> str:
    if not dials.follows_relief:
        return _number(spot.radius)
    depth, height, built_level = dials.relief
    built = max(spot.dial_height, built_level)
    rise = built * (height if built > 0 else depth)
    if "sea_level" not in dials.dials:
        return f"{_number(spot.radius - rise)}+a*{_number(rise)}"
    under = _number(spot.dial_height)
    dialled = f"max({under},s,0)*{height:.6g}+min(max({under},s),0)*{depth:.6g}"
    return f"{_number(spot.radius - rise)}+a*({dialled})"


def _moves(dials: DialModifier, spot: _Spot, point: list[float]) -> list[str]:
    """Return the expressions for how far the object has moved along the sphere's X, Y and Z."""
    curvature = f"max(1-t,{LEAST_CURVATURE:g})" if "unfold" in dials.dials else "1"
    centre, reach = radians(dials.map_center), f"({_radius(dials, spot)}-1+1/{curvature})"
    north, east = f"{curvature}*{_number(spot.latitude)}", f"{curvature}*{_number(spot.longitude)}"
    # The larger sphere's centre is far away, so its two terms must use the very same angle to cancel.
    turn, behind = _number(centre % (2 * np.pi)), f"(1-1/{curvature})"
    places = (
        f"{reach}*cos({north})*cos({east}+{turn})+{behind}*cos({turn})",
        f"{reach}*cos({north})*sin({east}+{turn})+{behind}*sin({turn})",
        f"{reach}*sin({north})",
    )
    return [
        f"{scale:.7g}*({place})-{rest:.7g}"
        for scale, place, rest in zip(dials.scale, places, point, strict=True)
    ]


def _turns(dials: DialModifier, spot: _Spot) -> list[str]:
    """Return the Euler angles that turn it back to longitude 0, towards the equator, and east again."""
    mirror = 1 if dials.scale[1] > 0 else -1
    longitude = mirror * (spot.longitude + radians(dials.map_center))
    tilt, sine, cosine = f"t*{_number(spot.latitude)}", _number(sin(longitude)), _number(cos(longitude))
    new_longitude = f"{_number(longitude)}-t*{_number(mirror * spot.longitude)}"
    return [
        f"atan2(-sin({tilt})*{sine},cos({tilt}))",
        f"asin(sin({tilt})*{cosine})",
        f"{new_longitude}-atan2({sine},cos({tilt})*{cosine})",
    ]


def _constrain(
    placed: Object, name: str, kind: str, expressions: list[str], variables: dict[str, str]
) -> None:
    """Add a Transformation constraint with no range to map from, which so adds just its driven minimum."""
    constraint: Any = placed.constraints.new("TRANSFORM")
    constraint.name, constraint.map_to, constraint.show_expanded = name, kind, False
    constraint.target = constraint.space_object = placed.parent
    constraint.owner_space, constraint.mix_mode_rot, constraint.to_euler_order = "CUSTOM", "BEFORE", "XYZ"
    placed.constraints.move(len(placed.constraints) - 1, 0)  # the user's own, such as Track To, come after
    for axis, expression in zip("xyz", expressions, strict=True):
        path = f"to_min_{axis}_rot" if kind == "ROTATION" else f"to_min_{axis}"
        drive(constraint, path, placed.parent, variables, expression)


def _remove_constraints(placed: Any) -> None:
    for constraint in [each for each in placed.constraints if each.name.partition(".")[0] in (_MOVE, _TURN)]:
        for curve in list(placed.animation_data.drivers if placed.animation_data else ()):
            if curve.data_path.startswith(constraint.path_from_id()):
                placed.animation_data.drivers.remove(curve)
        placed.constraints.remove(constraint)
