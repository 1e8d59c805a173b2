"""These are the nodes of the cloud looks."""

from typing import Any

from ...looks.clouds import CLOUD_WHITE, CloudMapLook, SeededCloudLook, cloud_edges
from ...looks.look import Look
from ..images.datablocks import is_see_through
from ..nodes.coordinates import direction_of
from ..nodes.dial_values import dial
from ..nodes.graph import Graph, Value, see_through, ufunc
from ..nodes.groups import Socket, shader_group
from ..nodes.lookups import Images, lookup_for, texels
from ..nodes.nearness import extra_octaves
from .in_air import cloud_in_air


def seeded_cloud_nodes(graph: Graph, look: SeededCloudLook, images: Images) -> Value:
    density = texels(graph, images, lookup_for(graph, look))["cloud_map"].color
    cover, direction = dial(graph, look, "cloud_cover", look.cover), direction_of(graph, look)
    if look.has_air:
        return _cloud(graph, look, *_billows(graph, direction, density, cover))
    return _cloud(
        graph,
        look,
        graph.smoothstep(_wisps(graph, direction, 6) * _raggedness(cover) + density, *cloud_edges(cover)),
    )


def _wisps(graph: Graph, direction: Value, octaves: Any) -> Value:
    return graph.noise(direction * (1, 1, 2.4), 13, octaves, 0.76, 1.1)


def _raggedness(cover: Any) -> Any:
    """Return a factor that fades towards a clear sky and a full cover, which so stay as they were asked."""
    return ufunc.minimum(6 * ufunc.minimum(cover, 1 - cover), 1.5)


@shader_group(
    ".Sphere Cloud Billows",
    "Seeded clouds that get finer as the eye comes near",
    (
        Socket("Direction", "Vector", "From the centre"),
        Socket("Density", "Float", "From the seed"),
        Socket("Cover", "Float", "The share of the sky"),
    ),
    tuple(Socket(name, "Float", "Of the cloud") for name in ("Opacity", "Thickness", "Shading")),
)
def _billows(graph: Graph, direction: Value, density: Value, cover: Value) -> list[Value]:
    nearness = extra_octaves(graph, 6)
    billows = graph.noise(direction, 170, nearness, 0.6) * graph.smoothstep(nearness, 0, 3)
    density += (_wisps(graph, direction, ufunc.minimum(nearness + 4, 6)) + billows * 0.6) * _raggedness(cover)
    # From nearby, a veil turns out to be separate clouds.
    begins, full = cloud_edges(cover)
    middle, softness = (begins + full) / 2, (full - begins) * graph.smoothstep(nearness, 0, 5, 0.5, 0.125)
    opacity = graph.smoothstep(density, middle - softness, middle + softness)
    return [opacity, graph.smoothstep(density, middle, full), billows * 0.5 + 1]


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
