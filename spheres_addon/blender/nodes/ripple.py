"""These nodes move a surface in rings. They play without the add-on and without scripts."""

from math import pi

from ...looks.bodies.ripple import Ripple
from .graph import Graph, Value


def ripple_nodes(graph: Graph, ripple: Ripple, mesh: Value, inputs: dict[str, Value]) -> Value:
    """Return the moved mesh. The move depends only on the position, so a split seam stays closed."""
    direction = graph.direction(ripple.to_sphere, graph.value("GeometryNodeInputPosition"))
    x, y, z = graph.separate(direction)
    arc = graph.math("ARCTAN2", graph.vector("LENGTH", graph.combine(x, y, 0)), z)
    seconds = graph.value("GeometryNodeInputSceneTime", output="Seconds")
    phase = (arc / ripple.period - seconds * ripple.speed) * (2 * pi)
    lift = graph.math("SINE", phase) * (ripple.amplitude * ripple.radius)
    offset = graph.normal(ripple.to_sphere, direction) * lift
    return graph.value(
        "GeometryNodeSetPosition", {"Geometry": mesh, "Selection": inputs.get("Selection"), "Offset": offset}
    )
