"""These are the nodes of the atmosphere look.

As a glow, the shell stands for all the air that a ray crosses, which is most where the ray grazes the ground.
"""

from ...layers.sky.air import AtmosphereLook
from ..nodes.dial_values import dial, folded_position
from ..nodes.graph import Graph, Value, see_through
from ..nodes.lookups import Images
from ..nodes.sun import sunlight
from ..shaders.in_air import sky


def atmosphere_nodes(graph: Graph, look: AtmosphereLook, images: Images) -> Value:
    if look.has_air:
        return sky(graph, look)
    assert look.space
    geometry = graph.node("ShaderNodeNewGeometry").outputs
    normal, eye, is_back = (Value(graph, geometry[name]) for name in ("Normal", "Incoming", "Backfacing"))
    with graph.frame("How near the ray comes to the centre, in radii"):
        place = folded_position(graph, look)
        in_radii = graph.combine(
            *(graph.vector("DOT_PRODUCT", place, row[:3]) for row in look.space.to_sphere)
        )
        top = graph.vector("LENGTH", in_radii)
        nearest = top * graph.vector("LENGTH", graph.vector("CROSS_PRODUCT", normal, eye))
    with graph.frame("Haze over the ground, and a glow beyond the limb"):
        steepness = graph.math("SQRT", 1 - nearest * nearest)
        thinning = graph.math("POWER", graph.clamp((top - nearest) / (top - 1), 0, 1), 2.4)
        density = graph.math("POWER", graph.math("DIVIDE", 0.2, steepness + 0.22), 1.9)
        if not look.space.inside:
            density *= thinning
    with graph.frame("By day"):
        height, has_sun = sunlight(graph, normal)
        daylight = graph.smoothstep(height + (1 - has_sun), -0.3, 0.3)
        density *= dial(graph, look, "air_amount")
        if "unfold" in look.dials:  # a flat map has no limb
            density *= graph.smoothstep(dial(graph, look, "unfold"), 0, 0.3, 1, 0)
    glow = graph.value("ShaderNodeEmission", {0: (*look.color, 1), 1: 1.15})
    return see_through(graph, glow, density * daylight * (1 - is_back))


NODES = {AtmosphereLook: atmosphere_nodes}
