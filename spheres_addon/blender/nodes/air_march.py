"""These groups add up the light that air scatters along a ray. Lengths are in radii.

A ray is measured from the point where it passes nearest the centre, so its radius at t is √(t² + miss²).
"""

from math import pi
from typing import Any, NamedTuple

import numpy as np

from ...looks import air, recipes
from ...looks.look import GeneratedImage
from ..images import datablocks
from .graph import Graph, Value, ufunc
from .groups import Socket, shader_group

_TABLE = GeneratedImage("Sphere Air", recipes.of_facts("air"), air.sun_table, is_data=True)


class Air(NamedTuple):
    """This record holds the air's vertical optical depths, and its depth in radii."""

    gas: Value
    dust: Value
    ozone: Value
    depth: Value


AIR_SOCKETS = (
    Socket("Gas", "Vector", "Its vertical optical depth"),
    Socket("Dust", "Float", "Its vertical optical depth"),
    Socket("Ozone", "Vector", "Its vertical optical depth"),
    Socket("Depth", "Float", "Of the air, in radii"),
)


def transmitted(graph: Graph, optical_depth: Value) -> Value:
    return graph.combine(*map(ufunc.exp, graph.separate(-optical_depth)))


@shader_group(
    ".Sphere Air Transmittance",
    "What gets through some gas, dust and ozone. A power is Cycles' cheapest way to that",
    (
        *AIR_SOCKETS,
        *(Socket(f"{name} Amount", "Float", "In vertical columns") for name in ("Gas", "Dust", "Ozone")),
    ),
    (Socket("Transmittance", "Vector", "For red, green and blue"),),
)
def _through(graph: Graph, *values: Value) -> list[Value]:
    medium, columns = Air(*values[:4]), values[4:]
    gas, dust, ozone = (
        graph.value("ShaderNodeGamma", {0: transmitted(graph, each), 1: amount})
        for each, amount in zip(
            (medium.gas, graph.combine(*[medium.dust] * 3), medium.ozone), columns, strict=True
        )
    )
    return [gas * dust * ozone]


@shader_group(
    ".Sphere Air Sunlight",
    "The share of the sun's light that reaches a point",
    (
        Socket("Squared Radius", "Float", "Of the point"),
        Socket("Sunward", "Float", "How far the point lies towards the sun"),
        *AIR_SOCKETS,
    ),
    (
        Socket("Sunlight", "Vector", "For red, green and blue"),
        Socket("Above Horizon", "Float", "The sun's height, in the table's measure"),
    ),
)
def sunlight_at(graph: Graph, squared_radius: Value, sunward: Value, *air_values: Value) -> list[Value]:
    medium = Air(*air_values)
    with graph.frame("The place in the table"):
        scale = ufunc.power(medium.depth * 2, -0.5)
        root_height = ufunc.sqrt(graph.math("MULTIPLY_ADD", squared_radius, scale * scale, -scale * scale))
        above = graph.math("MULTIPLY_ADD", sunward, scale, root_height)
        growth = ufunc.maximum(above + 1, 1)
        place = graph.combine(0, root_height, ufunc.sqrt(above / growth))
        margin = 0.5 / np.array([1, *air.TABLE_SIZE])  # half a pixel, so that the image does not wrap
        place = graph.vector("MINIMUM", graph.vector("MAXIMUM", place, tuple(margin)), tuple(1 - margin))
    with graph.frame("What gets through"):
        image = datablocks.generated(_TABLE, graph.new_blocks)
        # EEVEE would read a smaller copy of an Image Texture where the place changes fast, but not of this.
        angles = graph.vector("MULTIPLY_ADD", place, (0, -pi, -2 * pi), (0, pi / 2, pi))
        aim = graph.value(
            "ShaderNodeVectorRotate", {0: (1, 0, 0), "Rotation": angles}, rotation_type="EULER_XYZ"
        )
        columns = graph.value("ShaderNodeTexEnvironment", {"Vector": aim}, image=image)
        return [*_through(graph, *medium, *graph.separate(graph.scaled(columns, scale * 2 / growth))), above]


_CARRIED = (
    Socket("Radiance", "Vector", "The light that reaches the eye so far"),
    Socket("Transmittance", "Vector", "From the eye so far"),
    Socket("Place", "Float", "The signed root of the distance from the ray's lowest point"),
)


@shader_group(
    ".Sphere Air Step",
    "One step along a ray",
    (
        *_CARRIED,
        Socket("Stride", "Float", "The change of Place"),
        Socket("Ray", "Vector", "Its lowest point, and the square of its miss"),
        Socket("Sun", "Vector", "How far towards the sun the ray is at its miss, and the rate of that"),
        Socket("Gas Light", "Vector", "What gas scatters towards the eye"),
        Socket("Dust Light", "Float", "What dust scatters towards the eye"),
        Socket("Ambient", "Vector", "Light that was scattered before"),
        *AIR_SOCKETS,
    ),
    _CARRIED,
)
def _step(
    graph: Graph,
    radiance: Value,
    transmittance: Value,
    place: Value,
    stride: Value,
    ray: Value,
    sun: Value,
    gas_light: Value,
    dust_light: Value,
    ambient: Value,
    *air_values: Value,
) -> list[Value]:
    """Cycles merges equal nodes, so what does not depend on the place is worked out once for all steps."""
    medium = Air(*air_values)
    with graph.frame("The step's middle. Steps crowd round the ray's lowest point"):
        lowest, squared_miss, _ = graph.separate(ray)
        sunward_at_miss, sunward_rate, _ = graph.separate(sun)
        along = graph.math("MULTIPLY_ADD", place, size := abs(place), lowest)
        squared_radius = ufunc.maximum(graph.math("MULTIPLY_ADD", along, along, squared_miss), 1)
        sunward = graph.math("MULTIPLY_ADD", along, sunward_rate, sunward_at_miss)
    with graph.frame("The air there"):
        height = graph.math("MULTIPLY_ADD", ufunc.sqrt(squared_radius), 1 / medium.depth, -1 / medium.depth)
        length = size * (stride * 2 / medium.depth)
        gas, dust, ozone = (each * length for each in air.densities(height))
        scattering = graph.vector("MULTIPLY_ADD", medium.gas, gas, medium.dust * dust)
        extinction = graph.vector("MULTIPLY_ADD", medium.ozone, ozone, scattering)
        beyond = transmittance * _through(graph, *medium, gas, dust, ozone)[0]
    sunlight, _ = sunlight_at(graph, squared_radius, sunward, *medium)
    with graph.frame("Its light, less what the step itself takes away"):
        direct = graph.vector("MULTIPLY_ADD", gas_light, gas, dust_light * dust)
        source = graph.vector("MULTIPLY_ADD", direct, sunlight, scattering * ambient)
        radiance = graph.vector("MULTIPLY_ADD", source / extinction, transmittance - beyond, radiance)
        # The last term is 0. It makes Cycles finish this step before the next, or its stack would overflow.
        return [radiance, beyond, place + stride + (radiance < -1)]


class March(NamedTuple):
    radiance: Value  # for a sun of strength 1
    transmittance: Value


def march(
    graph: Graph,
    medium: Air,
    miss: Value,
    direction: Value,
    span: tuple[Value, Value, Value],
    sun: Value,
    ambient: Value,
    steps: int,
) -> March:
    """Add up the air of a ray that passes the point `miss`. `span` is its start, lowest point and end."""
    with graph.frame("How much light turns towards the eye"):
        cosine, g = graph.dot(direction, sun), air.DUST_ASYMMETRY
        gas_light = graph.scaled(medium.gas, (cosine * cosine + 1) * (3 / (16 * pi)))
        lobe = ufunc.power(1 + g * g - cosine * (2 * g), -1.5) * ((1 - g * g) / (4 * pi))
        dust_light = lobe * medium.dust * air.DUST_ALBEDO
    with graph.frame("The steps"):
        start, lowest, end = span
        first = -ufunc.sqrt(lowest - start)
        stride = (ufunc.sqrt(end - lowest) - first) / steps
        ray, towards_sun = (
            graph.combine(lowest, graph.dot(miss, miss)),
            graph.combine(graph.dot(miss, sun), cosine),
        )
        carried: list[Any] = [(0, 0, 0), (1, 1, 1), stride / 2 + first]
        for _ in range(steps):
            carried = _step(
                graph, *carried, stride, ray, towards_sun, gas_light, dust_light, ambient, *medium
            )
    return March(*carried[:2])
