"""The nodes of clouds, air and night lights."""

from ...building.sky import cloud_edges
from ...looks.look import Look
from ..nodes.coordinates import direction_of
from ..nodes.graph import Graph, Value, see_through
from ..nodes.lookups import Texel
from ..nodes.sun import sunlight


def night_lights(graph: Graph, lights: Value) -> Value:
    with graph.frame("Only where the sun does not shine"):
        height, has_sun = sunlight(graph, graph.value("ShaderNodeNewGeometry", output="Normal"))
        return graph.mix(graph.step(height + has_sun - 1, -0.16, 0.02), lights, (0, 0, 0, 1))


def clouds(graph: Graph, look: Look, texel: Texel, has_alpha: bool) -> Value:
    if look.weather is None:
        opacity = texel.alpha() if has_alpha else texel.color
    else:
        wisps = graph.noise(direction_of(graph, look) * (1, 1, 2.4), 13, 6, 0.76, 1.1) * min(
            6 * min(look.weather[1], 1 - look.weather[1]), 1.5
        )
        opacity = graph.step(wisps + texel.color, *cloud_edges(look.weather[1]))
    return see_through(graph, graph.value("ShaderNodeBsdfDiffuse", {0: (0.9, 0.9, 0.9, 1)}), opacity)


def atmosphere(graph: Graph, look: Look) -> Value:
    """The shell stands for all the air that a ray crosses, which is most where it grazes the ground."""
    assert look.to_sphere
    geometry = graph.node("ShaderNodeNewGeometry").outputs
    normal, eye, is_back = (Value(graph, geometry[name]) for name in ("Normal", "Incoming", "Backfacing"))
    with graph.frame("How near the ray comes to the centre, in radii"):
        place = graph.value("ShaderNodeTexCoord", output="Object")
        top = graph.vector(
            "LENGTH", graph.combine(*(graph.vector("DOT_PRODUCT", place, row[:3]) for row in look.to_sphere))
        )
        nearest = top * graph.vector("LENGTH", graph.vector("CROSS_PRODUCT", normal, eye))
    with graph.frame("Haze over the ground, and a glow beyond the limb"):
        steepness = graph.math("SQRT", 1 - nearest * nearest)
        thinning = graph.math("POWER", graph.clamp((top - nearest) / (top - 1), 0, 1), 2.4)
        density = graph.math("POWER", graph.math("DIVIDE", 0.2, steepness + 0.22), 1.9) * (
            1 if look.inside else thinning
        )
    with graph.frame("By day"):
        height, has_sun = sunlight(graph, normal)
        daylight = graph.step(height + (1 - has_sun), -0.3, 0.3)
    glow = graph.value("ShaderNodeEmission", {0: (*look.color, 1), 1: 1.15})
    return see_through(graph, glow, density * daylight * (1 - is_back))
