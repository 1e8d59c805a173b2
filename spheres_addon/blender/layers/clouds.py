"""These are the nodes of the cloud looks."""

from math import radians
from typing import Any

from ...fields.air.weather import EDGE, SCORE_RANGE, opacity_of, optical_depth, score_of
from ...layers.sky.clouds import (
    CLOUD_WHITE,
    PUFF_ROUGHNESS,
    PUFF_SCALE,
    PUFF_STRENGTH,
    CloudMapLook,
    SeededCloudLook,
)
from ...looks.look import Look
from ..images.datablocks import is_see_through
from ..nodes.coordinates import direction_of
from ..nodes.dial_values import dial
from ..nodes.graph import Graph, Value, see_through, transformed, ufunc
from ..nodes.groups import Socket, shader_group
from ..nodes.lookups import Images, label_of, lookup_for, texels
from ..nodes.nearness import extra_octaves
from ..nodes.sun import sun_of
from ..shaders.in_air import cloud_in_air

_RELIEF_REACH = 0.004  # radians towards the sun, at which a cloud is compared with itself
_DIRECTIONS = (
    Socket("Direction", "Vector", "From the centre"),
    Socket("Sunward", "Vector", "Level, towards the sun"),
)


def seeded_cloud_nodes(graph: Graph, look: SeededCloudLook, images: Images) -> Value:
    def score_at(direction: Value) -> Value:
        inputs: Any = {"Vector": direction * (1, -1, 1)}
        found = graph.value(
            "ShaderNodeTexEnvironment", inputs, image=images["cloud_map"], label=label_of("cloud_map")
        )
        return graph.math("MULTIPLY_ADD", found, 2 * SCORE_RANGE, -SCORE_RANGE)

    cover, direction = dial(graph, look, "cloud_cover", look.cover), direction_of(graph, look)
    if not look.has_air:
        puffs = graph.noise(direction, PUFF_SCALE, 1, PUFF_ROUGHNESS) * PUFF_STRENGTH
        return _cloud(graph, look, opacity_of(optical_depth(score_at(direction) + puffs, cover)))
    sunward, score = _sunward(graph, look, direction), score_at(direction)
    rise = score_at(graph.vector("MULTIPLY_ADD", sunward, (_RELIEF_REACH,) * 3, direction)) - score
    return _cloud(graph, look, *_billows(graph, direction, sunward, score, rise, cover, PUFF_STRENGTH, 1))


def _sunward(graph: Graph, look: Look, direction: Value) -> Value:
    """Return the level part of the sun's direction, in the map's space."""
    assert look.space
    sun = transformed(graph, sun_of(graph).direction, "WORLD", "OBJECT")
    sun = graph.unit(graph.combine(*(graph.dot(sun, row[:3]) for row in look.space.to_sphere)))
    if "cloud_turn" in look.dials:
        sun = graph.rotated(sun, "Z", dial(graph, look, "cloud_turn") * radians(-1))
    return sun - graph.vector("PROJECT", sun, direction)


@shader_group(
    ".Sphere Weather",
    "Clouds that get finer as the eye comes near",
    (
        *_DIRECTIONS,
        Socket("Score", "Float", "From the weather map"),
        Socket("Rise", "Float", "Of the score, towards the sun"),
        Socket("Cover", "Float", "The share of the sky"),
        Socket("Far Strength", "Float", "Of the noise, seen from afar"),
        Socket("Near Strength", "Float", "A factor on the noise that nearness adds"),
    ),
    tuple(Socket(name, "Float", "Of the cloud") for name in ("Opacity", "Thickness", "Shading")),
)
def _billows(
    graph: Graph,
    direction: Value,
    sunward: Value,
    score: Value,
    rise: Value,
    cover: Value,
    far: Value,
    near: Value,
) -> list[Value]:
    with graph.frame("From nearby, a veil turns out to be separate clouds"):
        nearness = extra_octaves(graph, 7)
        strength = graph.math("MULTIPLY_ADD", graph.smoothstep(nearness, 0, 4.5, 0, 9), near, far)
        puffs = graph.noise(direction, PUFF_SCALE, nearness + 1, PUFF_ROUGHNESS)
        depth = optical_depth(graph.math("MULTIPLY_ADD", puffs, strength, score), cover)
        opacity = opacity_of(depth * graph.smoothstep(nearness, 2, 7, 1, 4))
    with graph.frame("A slope that faces the sun is brighter"):
        reach = ufunc.power(0.7, nearness) * (_RELIEF_REACH / 2)
        beyond = graph.vector("MULTIPLY_ADD", sunward, reach, direction)
        rise = rise + (graph.noise(beyond, PUFF_SCALE, nearness * 0.7, PUFF_ROUGHNESS) - puffs) * strength
        shading = graph.smoothstep(rise, -2.6, 2.6, 1.45, 0.6)
    return [opacity, opacity_of(depth * 1.5), shading]


def cloud_map_nodes(graph: Graph, look: CloudMapLook, images: Images) -> Value:
    texel = texels(graph, images, lookup_for(graph, look))["cloud_map"]
    opacity = texel.alpha() if is_see_through(images["cloud_map"]) else texel.color
    if not (look.has_air and look.space):
        return _cloud(graph, look, opacity)
    with graph.frame("From nearby, noise stands in for what the picture lacks. Clear sky stays clear"):
        direction, score = direction_of(graph, look), score_of(graph.clamp(opacity, 0, 0.999))
        presence = graph.smoothstep(score, -EDGE, 0.5, 0, 0.9)
    return _cloud(
        graph, look, *_billows(graph, direction, _sunward(graph, look, direction), score, 0, 0.5, 0, presence)
    )


def _cloud(
    graph: Graph, look: Look, opacity: Value, thickness: Value | None = None, shading: Any = 1
) -> Value:
    if look.has_air:
        surface = cloud_in_air(graph, look, thickness or graph.math("ADD", opacity, 0), shading)
    else:
        surface = graph.value("ShaderNodeBsdfDiffuse", {0: (CLOUD_WHITE, CLOUD_WHITE, CLOUD_WHITE, 1)})
    return see_through(graph, surface, opacity)


NODES = {SeededCloudLook: seeded_cloud_nodes, CloudMapLook: cloud_map_nodes}
