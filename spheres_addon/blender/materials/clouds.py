"""These are the nodes of the cloud looks."""

from ...looks.clouds import CLOUD_WHITE, CloudMapLook, SeededCloudLook, cloud_edges
from ..images.datablocks import is_see_through
from ..nodes.coordinates import direction_of
from ..nodes.dial_values import dial
from ..nodes.graph import Graph, Value, see_through, ufunc
from ..nodes.lookups import Images, lookup_for, texels


def seeded_cloud_nodes(graph: Graph, look: SeededCloudLook, images: Images) -> Value:
    density = texels(graph, images, lookup_for(graph, look))["cloud_map"].color
    # The wisps fade towards a clear sky and a full cover, so that those stay as they were asked for.
    cover = dial(graph, look, "cloud_cover", look.cover)
    strength = ufunc.minimum(6 * ufunc.minimum(cover, 1 - cover), 1.5)
    wisps = graph.noise(direction_of(graph, look) * (1, 1, 2.4), 13, 6, 0.76, 1.1) * strength
    return _white_with(graph, graph.smoothstep(wisps + density, *cloud_edges(cover)))


def cloud_map_nodes(graph: Graph, look: CloudMapLook, images: Images) -> Value:
    texel = texels(graph, images, lookup_for(graph, look))["cloud_map"]
    return _white_with(graph, texel.alpha() if is_see_through(images["cloud_map"]) else texel.color)


def _white_with(graph: Graph, opacity: Value) -> Value:
    white = graph.value("ShaderNodeBsdfDiffuse", {0: (CLOUD_WHITE, CLOUD_WHITE, CLOUD_WHITE, 1)})
    return see_through(graph, white, opacity)
