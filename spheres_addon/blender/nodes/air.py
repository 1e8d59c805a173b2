"""Each surface carries the air between itself and the eye, so nothing changes as the camera enters it."""

from dataclasses import replace
from functools import partial
from math import pi
from typing import Any, NamedTuple

from ...looks import air
from ...looks.look import Look
from .air_march import SUNLIGHT, Air, march, transmitted
from .dial_values import dial
from .graph import Graph, Value, ufunc
from .groups import Group, Socket
from .sun import BODY_KEYS, scene_property, sun_of

_WITHOUT_SUN = 2.0  # the strength of the light from above, while the scene has no sun
_SUN_RADIUS = 0.0047  # radians
_GROUND_ALBEDO = 0.1


class Haze(NamedTuple):
    """This record holds what the air does at a point that is seen."""

    radiance: Value  # that it adds on the way to the eye
    transmittance: Value  # on that way
    sun_tint: Value  # a factor on the lamp's own light
    sunlight: Value  # the lamp's light that arrives
    skylight: Value  # the radiance of a white, level surface in the shade


def _object_property(graph: Graph, key: str) -> Value:
    return graph.value("ShaderNodeAttribute", None, 1, attribute_type="OBJECT", attribute_name=key)


def _transformed(graph: Graph, vector: Value, source: str, target: str, kind: str = "VECTOR") -> Value:
    spaces = {"convert_from": source, "convert_to": target}
    return graph.value("ShaderNodeVectorTransform", {0: vector}, vector_type=kind, **spaces)


def _build(steps: int, graph: Graph, amount: Value) -> list[Value]:
    with graph.frame("The air, from this object's properties"):
        depth, dust, multiple = graph.separate(_object_property(graph, air.LAYER_KEY))
        gas, ozone = (
            graph.scaled(_object_property(graph, key), amount) for key in (air.GAS_KEY, air.OZONE_KEY)
        )
        medium = Air(gas, dust * amount, ozone, ufunc.maximum(depth, 1e-6))
        scale, centre = (_object_property(graph, key) for key in (air.SCALE_KEY, air.CENTRE_KEY))
    with graph.frame("The ray, on the unit sphere"):
        geometry = graph.node("ShaderNodeNewGeometry").outputs
        point = (graph.value("ShaderNodeTexCoord", output="Object") - centre) * scale
        backward = _transformed(graph, Value(graph, geometry["Incoming"]), "WORLD", "OBJECT") * scale
        direction, per_unit = -graph.unit(backward), graph.length(backward)
        at_point = graph.dot(point, direction)
        miss = point - graph.scaled(direction, at_point)
        start, lowest, end = _span(graph, medium, miss, at_point, _distance_from_eye(graph) * per_unit)
    scene_sun = sun_of(graph)
    with graph.frame("The sun. Without one, light comes from above"):
        overhead = graph.unit(miss + graph.scaled(direction, lowest))
        lamp = graph.unit(_transformed(graph, scene_sun.direction, "WORLD", "OBJECT") * scale)
        sun = lamp + graph.scaled(overhead, 1 - scene_sun.exists)
        light = scene_sun.light + (1 - scene_sun.exists) * _WITHOUT_SUN
    with graph.frame("An eclipse by another sphere"):
        in_air = Value(graph, geometry["Position"]) + graph.scaled(
            Value(graph, geometry["Incoming"]), (at_point - lowest) / per_unit
        )
        own_centre = _transformed(graph, centre, "OBJECT", "WORLD", "POINT")
        light = graph.scaled(light, _uneclipsed(graph, in_air, scene_sun.direction, own_centre))
    with graph.frame("An estimate of the light that was scattered before"):
        sine = graph.dot(overhead, sun)
        ambient = _sky_radiance(graph, medium, sine) + _GROUND_ALBEDO / (2 * pi)
        ambient = graph.scaled(ambient, _daylight(medium, sine) * multiple)
    seen = march(graph, medium, miss, direction, (start, lowest, end), sun, ambient, steps)
    with graph.frame("The light on the surface"):
        squared_radius, sunward = graph.dot(point, point), graph.dot(point, sun)
        sunlight, above_horizon = SUNLIGHT(graph, squared_radius, sunward, *medium)
        sunlight = graph.scaled(
            _without_magenta(graph, sunlight), graph.smoothstep(above_horizon, -0.03, 0.03)
        )
        # In the planet's own shadow the tint must not darken other lamps.
        tint = sunlight + graph.smoothstep(above_horizon, -0.3, -0.12, 1, 0)
        thinning = ufunc.exp(
            ufunc.maximum(ufunc.sqrt(squared_radius) - 1, 0) / (medium.depth * (-2 * air.GAS_HEIGHT))
        )
        brightness = _daylight(medium, sunward) * thinning
        skylight = graph.scaled(_sky_radiance(graph, medium, sunward), brightness)
        return [
            seen.radiance * light,
            _without_magenta(graph, seen.transmittance),
            tint,
            sunlight * light,
            skylight * light,
        ]


def _without_magenta(graph: Graph, color: Value) -> Value:
    """Lift the green. Ozone's broad absorption falls on that one channel here, and would turn clouds pink."""
    red, green, blue = graph.separate(color)
    return graph.combine(red, ufunc.maximum(green, ufunc.power(red, 0.65) * ufunc.power(blue, 0.35)), blue)


def _distance_from_eye(graph: Graph) -> Value:
    path = graph.node("ShaderNodeLightPath").outputs
    is_camera_ray, ray_length = (Value(graph, path[name]) for name in ("Is Camera Ray", "Ray Length"))
    # A ray's own length may start again at each clear surface.
    return graph.value("ShaderNodeCameraData", output="View Distance") * is_camera_ray + ray_length * (
        1 - is_camera_ray
    )


def _span(
    graph: Graph, medium: Air, miss: Value, at_point: Value, distance: Value
) -> tuple[Value, Value, Value]:
    """Return where the ray's stretch in the air starts, is lowest, and ends."""
    squared_miss, top = graph.dot(miss, miss), medium.depth + 1
    to_top, to_ground = ufunc.sqrt(top * top - squared_miss), ufunc.sqrt(1 - squared_miss)
    start = ufunc.maximum(at_point - distance, -to_top)
    # The faces of a coarse mesh sag below the ground, where there is no air.
    meets_ground = (to_ground > 0) * (start < -to_ground)
    end = ufunc.maximum(ufunc.minimum(at_point, to_top - (to_top + to_ground) * meets_ground), start)
    return start, ufunc.minimum(ufunc.maximum(start, 0), end), end


def _daylight(medium: Air, sine: Value) -> Value:
    """Return the sine of the sun's height where that is positive. Below that it fades as twilight does."""
    softness = ufunc.sqrt(medium.depth) * 0.17
    return ufunc.exp(-abs(sine) / softness) * softness * 0.7 + ufunc.maximum(sine, 0)


def _sky_radiance(graph: Graph, medium: Air, sine: Value) -> Value:
    """Return the sky's mean radiance, over the sine of the sun's height. Half of what scatters comes down."""
    slant = 1 / (ufunc.maximum(sine, 0) + 0.12)
    scattered = 1 - transmitted(graph, graph.scaled(medium.gas + medium.dust * 1.5, slant))
    return scattered * transmitted(graph, graph.scaled(medium.ozone, slant * 2)) * (0.5 / pi)


def _uneclipsed(graph: Graph, point: Value, sun: Value, own_centre: Value) -> Any:
    """Return the share of the sun's disc that no other sphere hides from a point in world space."""
    share: Any = 1
    for key in BODY_KEYS:
        # The radius is stored as a negative number, since a missing property reads as 0 or 1.
        _, centre, _, negated_radius = scene_property(graph, key)
        radius = -negated_radius
        ahead = graph.dot(centre - point, sun)
        aside, penumbra = (
            graph.length(centre - point - graph.scaled(sun, ahead)),
            abs(ahead) * _SUN_RADIUS + radius * 0.01,
        )
        depth = ufunc.minimum(ufunc.power(radius / penumbra, 2), 1)
        is_other = (graph.length(centre - own_centre) > radius / 2) * (ahead > 0) * (radius > 0)
        hidden = graph.smoothstep(aside, abs(radius - penumbra), radius + penumbra, depth, 0) * is_other
        share = (1 - hidden) * share
    return share


_ON_SURFACES = Group(
    ".Sphere Air",
    "What a sphere's air does at the point that is seen",
    (Socket("Amount", "Float", "A factor on the air's density", 1.0),),
    (
        Socket("Radiance", "Vector", "The light that it adds on the way to the eye"),
        Socket("Transmittance", "Vector", "The share of light that gets through on that way"),
        Socket("Sun Tint", "Vector", "A factor on the lamp's own light"),
        Socket("Sunlight", "Vector", "The lamp's light that arrives"),
        Socket("Skylight", "Vector", "The radiance of a white, level surface in the shade"),
    ),
    partial(_build, 6),
    "ShaderNodeTree",
)


# A ray through the sky passes its lowest point and climbs again, so it needs more steps.
_IN_THE_SKY = replace(_ON_SURFACES, name=".Sphere Sky", build=partial(_build, 16))


def haze_of(graph: Graph, look: Look, *, is_sky: bool = False) -> Haze:
    amount = dial(graph, look, "air_amount")
    if "unfold" in look.dials:  # a flat map has no air
        amount = graph.smoothstep(dial(graph, look, "unfold"), 0, 0.03, 1, 0) * amount
    return Haze(*(_IN_THE_SKY if is_sky else _ON_SURFACES)(graph, amount))


def _user_haze(graph: Graph, color: Value) -> list[Value]:
    haze = Haze(*_ON_SURFACES(graph))
    with graph.frame("The surface, dimmed, and the air's own light"):
        dimmed = color * haze.transmittance
        return [dimmed * haze.sun_tint, dimmed * haze.skylight + haze.radiance]


SPHERE_HAZE = Group(
    "Sphere Haze",
    "Gives a material of your own, on a sphere with scattering air, the same haze and light",
    (Socket("Color", "Color", "The surface's own colour", (0.8, 0.8, 0.8, 1)),),
    (
        Socket("Base Color", "Color", "For the Principled BSDF's Base Color"),
        Socket("Emission", "Color", "For its Emission Color, at a strength of 1"),
    ),
    _user_haze,
    "ShaderNodeTree",
)
