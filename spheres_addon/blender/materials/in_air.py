"""These are the nodes of the ground, the clouds and the sky, where the air scatters."""

from math import pi
from typing import Any

from ...looks.clouds import CLOUD_WHITE
from ...looks.look import Look
from ..nodes.air import CLOUD_STEPS, GROUND_STEPS, SKY_STEPS, haze_of
from ..nodes.dial_values import dial
from ..nodes.graph import Graph, Sockets, Value, ufunc
from ..nodes.groups import Socket, shader_group
from ..nodes.sun import sun_of


def _emission(graph: Graph, color: Value) -> Value:
    return graph.value("ShaderNodeEmission", {0: color})


def _added(graph: Graph, one: Value, other: Value) -> Value:
    return graph.value("ShaderNodeAddShader", {0: one, 1: other})


def _light_path(graph: Graph, name: str) -> Value:
    return graph.value("ShaderNodeLightPath", output=name)


def _as_socket(graph: Graph, color: Any) -> Value:
    return color if isinstance(color, Value) else graph.combine(*color[:3])


def ground_in_air(graph: Graph, look: Look, inputs: Sockets) -> Value:
    """Return a Principled BSDF with these inputs, in reddened sunlight and skylight, and behind the haze."""
    haze, sun = haze_of(graph, look, GROUND_STEPS), sun_of(graph)
    with graph.frame("Sunlight, skylight and haze"):
        eye, own_normal = (
            graph.value("ShaderNodeNewGeometry", output=name) for name in ("Incoming", "Normal")
        )
        color, tint = _as_socket(graph, inputs["Base Color"]), haze.transmittance * haze.sun_tint
        normal, level = inputs["Normal"] or own_normal, inputs.get("Specular IOR Level", 0.5)
        roughness = inputs["Roughness"] or 0.5
        sky_shine = _fresnel(graph, graph.dot(normal, eye), level) * ufunc.power(
            1 - _as_number(graph, roughness), 2
        )
        # Endless air of the kind that the ray crosses has the horizon's colour, which water mirrors.
        horizon = ufunc.minimum(haze.radiance / (1.00001 - haze.transmittance), 2)
        emitted = color * haze.skylight + graph.scaled(horizon * 0.7 + haze.skylight * 0.6, sky_shine)
        if glow := inputs.get("Emission Color"):
            emitted += graph.scaled(glow, inputs["Emission Strength"])
        emitted = emitted * haze.transmittance + haze.radiance
        # Only the eye sees the haze, which would otherwise light the hills around.
        emitted = graph.scaled(emitted, 1 - _light_path(graph, "Is Diffuse Ray"))
    lit: Sockets = {"Base Color": color * tint, "Emission Color": emitted, "Emission Strength": 1}
    surface = graph.value("ShaderNodeBsdfPrincipled", inputs | lit | {"Specular IOR Level": 0})
    with graph.frame("The sun's glint. The Principled BSDF's own would stay white at sunset"):
        # The second cosine is the least that a sun above the horizon can give.
        cosine = ufunc.maximum(graph.dot(graph.unit(eye + sun.direction), eye), graph.dot(normal, eye) * 0.7)
        shine = _fresnel(graph, cosine, level)
        shine *= inputs["Alpha"] or 1
        glint: Sockets = {"Color": graph.scaled(tint, shine), "Roughness": roughness, "Normal": normal}
        return _added(graph, surface, graph.value("ShaderNodeBsdfAnisotropic", glint))


def _as_number(graph: Graph, value: Any) -> Value:
    return graph.math("ADD", value, 0)


def _fresnel(graph: Graph, cosine: Value, specular_level: Any) -> Value:
    """Return Schlick's estimate. A surface that hardly shines does not do so at a grazing angle either."""
    level = _as_number(graph, specular_level)
    return (
        ufunc.power(1 - graph.clamp(cosine, 0, 1), 5) * ufunc.minimum(level * level * 10, 0.9) + level * 0.08
    )


@shader_group(
    ".Sphere Cloud Light",
    "A cloud's radiance. It is worked out, and not sampled, so it has no grain and shows from below",
    (
        *(Socket(name, "Vector", "From the air") for name in ("Sunlight", "Skylight")),
        Socket("Thickness", "Float", "From 0 to 1"),
        Socket("Shading", "Float", "A factor on the sunlight"),
    ),
    (Socket("Radiance", "Vector", "Before the haze"),),
)
def _cloud_light(
    graph: Graph, sunlight: Value, skylight: Value, thickness: Value, shading: Value
) -> list[Value]:
    sun, geometry = sun_of(graph), graph.node("ShaderNodeNewGeometry").outputs
    normal, eye, is_from_below = (
        Value(graph, geometry[name]) for name in ("Normal", "Incoming", "Backfacing")
    )
    height = graph.dot(normal, sun.direction) * (1 - is_from_below * 2)
    # Billows catch a low sun with their sides, and thin cloud is bright in front of it.
    facing = ufunc.maximum(height, 0) * 0.82 + 0.18 + (1 - sun.exists) * 0.82
    silver = ufunc.power(ufunc.maximum(-graph.dot(eye, sun.direction), 0), 8) * (1 - thickness) * 0.8
    underside = is_from_below * thickness * graph.smoothstep(height, -0.1, 0.15) * 0.6
    return [
        (graph.scaled(sunlight, (facing * (1 - underside) * shading + silver) / pi) + skylight) * CLOUD_WHITE
    ]


def cloud_in_air(graph: Graph, look: Look, thickness: Value, shading: Any = 1) -> Value:
    haze = haze_of(graph, look, CLOUD_STEPS)
    (lit,) = _cloud_light(graph, haze.sunlight, haze.skylight, thickness, shading)
    seen = _emission(graph, lit * haze.transmittance + haze.radiance)
    # A shadow needs no colour. Leaving it out spares those rays the march through the air.
    surface = graph.value("ShaderNodeMixShader", {0: _light_path(graph, "Is Camera Ray"), 2: seen})
    if "unfold" not in look.dials:
        return surface
    white = graph.value("ShaderNodeBsdfDiffuse", {0: (CLOUD_WHITE, CLOUD_WHITE, CLOUD_WHITE, 1)})
    return graph.value(
        "ShaderNodeMixShader",
        {0: graph.smoothstep(dial(graph, look, "unfold"), 0, 0.03), 1: surface, 2: white},
    )


def sky(graph: Graph, look: Look) -> Value:
    """Return the shell's surface. Its far side carries the whole ray, and its near side is clear."""
    haze = haze_of(graph, look, SKY_STEPS)
    far_side = _added(
        graph,
        _emission(graph, haze.radiance),
        graph.value("ShaderNodeBsdfTransparent", {0: haze.transmittance}),
    )
    is_seen = _light_path(graph, "Is Camera Ray") + _light_path(graph, "Is Glossy Ray")
    is_far = graph.value("ShaderNodeNewGeometry", output="Backfacing") * is_seen
    return graph.value(
        "ShaderNodeMixShader", {0: is_far, 1: graph.value("ShaderNodeBsdfTransparent"), 2: far_side}
    )
