"""These are the nodes of the ring look."""

from ...layers.sky.rings import RING_MAP, RingLook
from ..images.datablocks import size_of
from ..nodes.graph import Graph, Value, see_through, ufunc
from ..nodes.lookups import Images, texels, texture_node
from ..nodes.sun import sun_of


def ring_nodes(graph: Graph, look: RingLook, images: Images) -> Value:
    u, _, _ = graph.separate(graph.value("ShaderNodeTexCoord", output="UV"))
    width, height = size_of(images[RING_MAP])
    place = graph.combine(u, 0.5) if width >= height else graph.combine(0.5, 1 - u)
    texel = texels(graph, images, lambda name, image: texture_node(graph, image, place, extension="EXTEND"))[
        RING_MAP
    ]
    sun = sun_of(graph)
    with graph.frame("Boulders face a low sun too, and some light passes to the unlit side"):
        normal, opacity = graph.value("ShaderNodeNewGeometry", output="Normal"), texel.alpha()
        height_of_sun = graph.dot(normal, sun.direction)
        gain = 1 / ufunc.sqrt(abs(height_of_sun) * sun.exists + (1 - sun.exists) + 0.05)
        # EEVEE takes a sun in the rings' very plane to shine on them.
        gain *= graph.smoothstep(abs(height_of_sun) + (1 - sun.exists), 0, 0.002)
        front = graph.value("ShaderNodeBsdfDiffuse", {0: graph.scaled(texel.color, gain)})
        back = graph.value(
            "ShaderNodeBsdfTranslucent", {0: graph.scaled(texel.color, gain * (1.04 - opacity))}
        )
    return see_through(graph, graph.value("ShaderNodeAddShader", {0: front, 1: back}), opacity)


NODES = {RingLook: ring_nodes}
