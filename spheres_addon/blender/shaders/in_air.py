"""These are the nodes of the ground, the clouds and the sky, where the air scatters."""

from math import pi
from typing import Any

from ...layers.sky.clouds import CLOUD_WHITE
from ...looks.look import Look
from ..nodes.dial_values import dial
from ..nodes.graph import Graph, Sockets, Value, either, ufunc
from ..nodes.groups import Socket, named, shader_group
from ..nodes.sky.haze import HAZE_SOCKETS, haze_of, is_eevee, light_path
from ..nodes.sun import DISC_KEY, ONE_SUN_KEY, scene_flag, scene_property, sun_of

_BELOW_CLOUDS = 0.7  # the share of their light that gets through the air to the ground
_UNDERSIDE = 0.7  # how much darker the thickest cloud is from below
_LEAST_SUN = 0.004  # radians across
_LAMBERTIAN = 0.82  # the share of a cloud's sunlight that goes with the sun's height


def _emission(graph: Graph, color: Value) -> Value:
    return graph.value("ShaderNodeEmission", {0: color})


def _added(graph: Graph, one: Value, other: Value) -> Value:
    return graph.value("ShaderNodeAddShader", {0: one, 1: other})


def _only_if(graph: Graph, condition: Value, shader: Value, otherwise: Value | None = None) -> Value:
    """Return the shader where the condition is 1. Elsewhere Cycles skips the nodes that only it needs."""
    return graph.value("ShaderNodeMixShader", {0: condition, 1: otherwise, 2: shader})


def _as_socket(graph: Graph, color: Any) -> Value:
    return color if isinstance(color, Value) else graph.combine(*color[:3])


def ground_in_air(graph: Graph, look: Look, inputs: Sockets) -> Value:
    """Return a Principled BSDF with these inputs, in reddened sunlight and skylight, and behind the haze."""
    haze, sun = haze_of(graph, look, is_ground=True), sun_of(graph)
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
        skylit = color * haze.skylight + graph.scaled(horizon * 0.7 + haze.skylight * 0.6, sky_shine)
        emitted = _only_if(graph, haze.is_estimated, _emission(graph, skylit * haze.transmittance))
        # The table's skylight has the haze before the hills in it already.
        is_seen = 1 - light_path(graph, "Is Diffuse Ray") * haze.is_estimated
        emitted = _only_if(
            graph, is_seen * (inputs["Alpha"] or 1), _added(graph, emitted, _emission(graph, haze.radiance))
        )
    lit: Sockets = {"Base Color": color * tint, "Specular IOR Level": 0}
    if glow := inputs.get("Emission Color"):
        lit["Emission Color"] = glow * haze.transmittance
    surface = _added(graph, graph.value("ShaderNodeBsdfPrincipled", inputs | lit), emitted)
    with graph.frame("The sun's glint. The Principled BSDF's own would stay white at sunset"):
        # The second cosine is the least that a sun above the horizon can give.
        cosine = ufunc.maximum(graph.dot(graph.unit(eye + sun.direction), eye), graph.dot(normal, eye) * 0.7)
        shine = _fresnel(graph, cosine, level)
        shine *= inputs["Alpha"] or 1
        # EEVEE's shadows may be off or too coarse to keep it from the night side.
        shine *= ufunc.maximum(graph.smoothstep(graph.length(haze.sunlight), 0, 1e-4), 1 - haze.is_estimated)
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
    facing = ufunc.maximum(height, 0) * _LAMBERTIAN + (1 - _LAMBERTIAN) + (1 - sun.exists) * _LAMBERTIAN
    silver = ufunc.power(ufunc.maximum(-graph.dot(eye, sun.direction), 0), 8) * (1 - thickness) * 0.8
    underside = is_from_below * thickness * graph.smoothstep(height, -0.1, 0.15) * _UNDERSIDE
    return [
        (graph.scaled(sunlight, (facing * (1 - underside) * shading + silver) / pi) + skylight) * CLOUD_WHITE
    ]


def cloud_in_air(graph: Graph, look: Look, thickness: Value, shading: Any = 1) -> Value:
    haze = haze_of(graph, look, is_ground=False)
    (lit,) = _cloud_light(graph, haze.sunlight, haze.skylight, thickness, shading)
    with graph.frame("Lamps light the cloud's top themselves, so that a second sun does too"):
        sun, normal = sun_of(graph), graph.value("ShaderNodeNewGeometry", output="Normal")
        share = _as_number(graph, shading) * (_LAMBERTIAN * CLOUD_WHITE)
        traced = graph.scaled(haze.skylight, 1 - haze.is_estimated)
        traced += graph.scaled(
            haze.sunlight, ufunc.maximum(height := graph.dot(normal, sun.direction), 0) / pi
        )
        share *= 1 - either(
            graph.value("ShaderNodeNewGeometry", output="Backfacing"), scene_flag(graph, ONE_SUN_KEY)
        )
        top = graph.value(
            "ShaderNodeBsdfDiffuse", {0: graph.scaled(haze.sun_tint * haze.transmittance, share)}
        )
    with graph.frame("A ray that only gathers light needs less care, and a shadow no colour"):
        seen = _emission(
            graph, ufunc.maximum(lit - graph.scaled(traced, share), 0) * haze.transmittance + haze.radiance
        )
        gathered = _emission(graph, lit * haze.transmittance + haze.rough_radiance)
        is_camera_ray = light_path(graph, "Is Camera Ray")
        surface = _only_if(graph, is_camera_ray, _added(graph, top, seen), gathered)
        # Where the ground reads the sky's light from its table, that has the haze in it already.
        by_day = ufunc.maximum(-height - 0.05, 0) * (1 - thickness * _UNDERSIDE) * (_BELOW_CLOUDS / pi)
        surface = _only_if(
            graph,
            haze.is_estimated * (1 - is_camera_ray),
            _emission(graph, graph.scaled(sun.light, by_day)),
            surface,
        )
        surface = _only_if(graph, 1 - light_path(graph, "Is Shadow Ray"), surface)
    if "unfold" not in look.dials:
        return surface
    white = graph.value("ShaderNodeBsdfDiffuse", {0: (CLOUD_WHITE, CLOUD_WHITE, CLOUD_WHITE, 1)})
    return graph.value(
        "ShaderNodeMixShader",
        {0: graph.smoothstep(dial(graph, look, "unfold"), 0, 0.03), 1: surface, 2: white},
    )


@shader_group(
    ".Sphere Air Shell",
    "Its far side carries the whole ray, and its near side is clear",
    named(HAZE_SOCKETS, "Radiance", "Transmittance", "Is Estimated", "Rough Radiance", "Is Inside"),
    (Socket("Surface", "Shader", "Of the shell"),),
)
def shell(
    graph: Graph, radiance: Value, transmittance: Value, is_estimated: Value, rough: Value, is_inside: Value
) -> list[Value]:
    is_camera_ray, is_glossy = (light_path(graph, f"Is {each} Ray") for each in ("Camera", "Glossy"))
    with graph.frame("The sun's disc, unless Cycles shows the lamp's own"):
        sun, (angle, is_shown, _) = sun_of(graph), graph.separate(scene_property(graph, DISC_KEY)[1])
        radius = ufunc.maximum(angle, _LEAST_SUN) / 2
        is_sun = (
            graph.length(graph.value("ShaderNodeNewGeometry", output="Incoming") + sun.direction) < radius
        )
        is_sun *= is_inside * is_camera_ray * ufunc.maximum(is_eevee(graph), 1 - is_shown)
        disc = graph.scaled(sun.light * transmittance, is_sun / (radius * radius * pi))
    with graph.frame("The sky, for the eye and as a light. A shadow needs only its colour"):
        light = _only_if(
            graph,
            is_seen := is_camera_ray + is_glossy,
            _emission(graph, radiance + disc),
            _emission(graph, rough),
        )
        light = _only_if(graph, 1 - light_path(graph, "Is Shadow Ray"), light)
        far_side = _added(graph, light, graph.value("ShaderNodeBsdfTransparent", {0: transmittance}))
    is_far = graph.value("ShaderNodeNewGeometry", output="Backfacing") * ufunc.maximum(
        is_seen, 1 - is_estimated
    )
    return [_only_if(graph, is_far, far_side, graph.value("ShaderNodeBsdfTransparent"))]


def sky(graph: Graph, look: Look) -> Value:
    haze = haze_of(graph, look, is_ground=False)
    return shell(
        graph, haze.radiance, haze.transmittance, haze.is_estimated, haze.rough_radiance, haze.is_inside
    )[0]
