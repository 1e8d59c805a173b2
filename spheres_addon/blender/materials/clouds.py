"""These are the nodes of the cloud looks."""

from typing import Any

from ...looks.clouds import CLOUD_WHITE, CloudMapLook, SeededCloudLook, cloud_edges
from ...looks.look import Look
from ..images.datablocks import is_see_through
from ..nodes.coordinates import direction_of
from ..nodes.dial_values import dial
from ..nodes.graph import Graph, Value, see_through, ufunc
from ..nodes.lookups import Images, lookup_for, texels
from ..nodes.nearness import extra_octaves
from .in_air import cloud_in_air


def seeded_cloud_nodes(graph: Graph, look: SeededCloudLook, images: Images) -> Value:
    density = texels(graph, images, lookup_for(graph, look))["cloud_map"].color
    # The wisps fade towards a clear sky and a full cover, so that those stay as they were asked for.
    cover = dial(graph, look, "cloud_cover", look.cover)
    strength = ufunc.minimum(6 * ufunc.minimum(cover, 1 - cover), 1.5)
    direction = direction_of(graph, look)
    density = graph.noise(direction * (1, 1, 2.4), 13, 6, 0.76, 1.1) * strength + density
    if not look.has_air:
        return _cloud(graph, look, graph.smoothstep(density, *cloud_edges(cover)))
    with graph.frame("Billows, which get finer as the eye comes near"):
        nearness = extra_octaves(graph, 6)
        billows = graph.noise(direction, 170, nearness, 0.6)
        density += billows * strength * graph.smoothstep(nearness, 0, 4, 0.15, 0.6)
        begins, full = cloud_edges(cover)
        # From nearby, a veil turns out to be separate clouds.
        middle, sharpness = (begins + full) / 2, graph.smoothstep(nearness, 0, 5, 1, 0.25)
        opacity = graph.smoothstep(
            density, middle + (begins - middle) * sharpness, middle + (full - middle) * sharpness
        )
    return _cloud(graph, look, opacity, graph.smoothstep(density, middle, full), billows * 0.5 + 1)


def cloud_map_nodes(graph: Graph, look: CloudMapLook, images: Images) -> Value:
    texel = texels(graph, images, lookup_for(graph, look))["cloud_map"]
    return _cloud(graph, look, texel.alpha() if is_see_through(images["cloud_map"]) else texel.color)


def _cloud(
    graph: Graph, look: Look, opacity: Value, thickness: Value | None = None, shading: Any = 1
) -> Value:
    if look.has_air:
        surface = cloud_in_air(graph, look, thickness or graph.math("ADD", opacity, 0), shading)
    else:
        surface = graph.value("ShaderNodeBsdfDiffuse", {0: (CLOUD_WHITE, CLOUD_WHITE, CLOUD_WHITE, 1)})
    return see_through(graph, surface, opacity)
