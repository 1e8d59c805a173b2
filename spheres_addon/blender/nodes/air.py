"""Each surface carries the air between itself and the eye, so nothing changes as the camera enters it.

The work is in several small groups, since Blender takes quadratic time to build one tree.
"""

from functools import partial
from math import pi
from typing import NamedTuple

from ...looks import air
from ...looks.look import Look
from .air_march import AIR_SOCKETS, Air, march, sunlight_at, transmitted
from .air_rays import eclipse, object_property, ray_of
from .dial_values import dial
from .graph import Graph, Value, ufunc
from .groups import Group, Socket, shader_group
from .sun import sun_of

_WITHOUT_SUN = 2.0  # the strength of the light from above, while the scene has no sun
_GROUND_ALBEDO = 0.1
# A ray through the sky passes its lowest point and climbs again, so it needs the most steps.
GROUND_STEPS, CLOUD_STEPS, SKY_STEPS = 6, 4, 16


class Haze(NamedTuple):
    """This record holds what the air does at a point that is seen."""

    radiance: Value  # that it adds on the way to the eye
    transmittance: Value  # on that way
    sun_tint: Value  # a factor on the lamp's own light
    sunlight: Value  # the lamp's light that arrives
    skylight: Value  # the radiance of a white, level surface in the shade


@shader_group(
    ".Sphere Air Skylight",
    "An estimate of the sky's mean radiance. Half of what scatters comes down",
    (Socket("Sine", "Float", "Of the sun's height"), *AIR_SOCKETS),
    (Socket("Sky", "Vector", "For a sun of strength 1"), Socket("Daylight", "Float", "On level ground")),
)
def _skylight(graph: Graph, sine: Value, *air_values: Value) -> list[Value]:
    medium = Air(*air_values)
    with graph.frame("The sine, which fades below the horizon as twilight does"):
        softness = ufunc.sqrt(medium.depth) * 0.17
        daylight = ufunc.exp(-abs(sine) / softness) * softness * 0.7 + (height := ufunc.maximum(sine, 0))
    with graph.frame("What scatters, less what ozone takes"):
        slant = 1 / (height + 0.12)
        scattered = 1 - transmitted(graph, graph.scaled(medium.gas + medium.dust * 1.5, slant))
        left = transmitted(graph, graph.scaled(medium.ozone, slant * 2))
        return [graph.scaled(scattered * left, daylight * (0.5 / pi)), daylight]


@shader_group(
    ".Sphere Air Green",
    "Lifts the green. Ozone's broad absorption falls on that one channel here, and would turn clouds pink",
    (Socket("Color", "Vector", "A transmittance"),),
    (Socket("Color", "Vector", "Without magenta"),),
)
def _without_magenta(graph: Graph, color: Value) -> list[Value]:
    red, green, blue = graph.separate(color)
    return [graph.combine(red, ufunc.maximum(green, ufunc.power(red, 0.65) * ufunc.power(blue, 0.35)), blue)]


@shader_group(
    ".Sphere Air Surface",
    "The light on a surface, for a sun of strength 1",
    (Socket("Point", "Vector", "On the unit sphere"), Socket("Sun", "Vector", "Its direction"), *AIR_SOCKETS),
    (
        Socket("Sun Tint", "Vector", "A factor on the lamp's own light"),
        Socket("Sunlight", "Vector", "The share that arrives"),
        Socket("Skylight", "Vector", "The radiance of a white, level surface in the shade"),
    ),
)
def _surface_light(graph: Graph, point: Value, sun: Value, *air_values: Value) -> list[Value]:
    medium = Air(*air_values)
    with graph.frame("From the sun"):
        squared_radius, sunward = graph.dot(point, point), graph.dot(point, sun)
        sunlight, above_horizon = sunlight_at(graph, squared_radius, sunward, *medium)
        sunlight = graph.scaled(
            _without_magenta(graph, sunlight)[0], graph.smoothstep(above_horizon, -0.03, 0.03)
        )
        # In the planet's own shadow the tint must not darken other lamps.
        tint = sunlight + graph.smoothstep(above_horizon, -0.3, -0.12, 1, 0)
    with graph.frame("From the sky, which thins with height"):
        height = ufunc.maximum(ufunc.sqrt(squared_radius) - 1, 0) / medium.depth
        sky, _ = _skylight(graph, sunward, *medium)
        return [tint, sunlight, graph.scaled(sky, ufunc.exp(height / (-2 * air.GAS_HEIGHT)))]


@shader_group(
    ".Sphere Air Scene",
    "The air of this object's sphere, the ray through it, and the light on it",
    (Socket("Amount", "Float", "A factor on the air's density", 1.0),),
    (
        *ray_of.outputs[:6],
        Socket("Sun", "Vector", "Its direction, on the unit sphere"),
        Socket("Light", "Vector", "Its colour and strength, less any eclipse"),
        Socket("Ambient", "Vector", "An estimate of the light that was scattered before"),
        *AIR_SOCKETS,
    ),
)
def _scene(graph: Graph, amount: Value) -> list[Value]:
    with graph.frame("The air, from this object's properties"):
        depth, dust, multiple_scattering = graph.separate(object_property(graph, air.LAYER_KEY))
        gas, ozone = (
            graph.scaled(object_property(graph, key), amount) for key in (air.GAS_KEY, air.OZONE_KEY)
        )
        medium = Air(gas, dust * amount, ozone, ufunc.maximum(depth, 1e-6))
    scene_sun = sun_of(graph)
    *ray, to_lamp, lowest_in_world, centre = ray_of(graph, medium.depth, scene_sun.direction)
    _, miss, direction, _, lowest, _ = ray
    with graph.frame("The sun. Without one, light comes from above"):
        overhead = graph.unit(miss + graph.scaled(direction, lowest))
        sun = to_lamp + graph.scaled(overhead, 1 - scene_sun.exists)
        light = scene_sun.light + (1 - scene_sun.exists) * _WITHOUT_SUN
        light = graph.scaled(light, *eclipse(graph, lowest_in_world, scene_sun.direction, centre))
    with graph.frame("Light that the sky and the ground have scattered before"):
        sky, daylight = _skylight(graph, graph.dot(overhead, sun), *medium)
        return [
            *ray,
            sun,
            light,
            graph.scaled(sky + daylight * (_GROUND_ALBEDO / (2 * pi)), multiple_scattering),
            *medium,
        ]


def _build(steps: int, graph: Graph, amount: Value) -> list[Value]:
    point, miss, direction, start, lowest, end, sun, light, ambient, *air_values = _scene(graph, amount)
    seen = march(graph, Air(*air_values), miss, direction, (start, lowest, end), sun, ambient, steps)
    with graph.frame("In the sun's own light"):
        tint, sunlight, skylight = _surface_light(graph, point, sun, *air_values)
        return [
            seen.radiance * light,
            *_without_magenta(graph, seen.transmittance),
            tint,
            sunlight * light,
            skylight * light,
        ]


_GROUPS = {
    steps: Group(
        f".Sphere Air, {steps} Steps",
        "What a sphere's air does at the point that is seen",
        _scene.inputs,
        (
            Socket("Radiance", "Vector", "The light that it adds on the way to the eye"),
            Socket("Transmittance", "Vector", "The share of light that gets through on that way"),
            *_surface_light.outputs,
        ),
        partial(_build, steps),
        "ShaderNodeTree",
    )
    for steps in (GROUND_STEPS, CLOUD_STEPS, SKY_STEPS)
}


def haze_of(graph: Graph, look: Look, steps: int) -> Haze:
    amount = dial(graph, look, "air_amount")
    if "unfold" in look.dials:  # a flat map has no air
        amount = graph.smoothstep(dial(graph, look, "unfold"), 0, 0.03, 1, 0) * amount
    return Haze(*_GROUPS[steps](graph, amount))


@shader_group(
    "Sphere Haze",
    "Gives a material of your own, on a sphere with scattering air, the same haze and light",
    (Socket("Color", "Color", "The surface's own colour", (0.8, 0.8, 0.8, 1)),),
    (
        Socket("Base Color", "Color", "For the Principled BSDF's Base Color"),
        Socket("Emission", "Color", "For its Emission Color, at a strength of 1"),
    ),
)
def sphere_haze(graph: Graph, color: Value) -> list[Value]:
    haze = Haze(*_GROUPS[GROUND_STEPS](graph))
    with graph.frame("The surface, dimmed, and the air's own light"):
        dimmed = color * haze.transmittance
        return [dimmed * haze.sun_tint, dimmed * haze.skylight + haze.radiance]
