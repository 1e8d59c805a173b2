"""Materials read the dials from attributes. Without the modifier, they show the sphere as it was built."""

from typing import Any

from ...layers import DIALS
from ...looks.air import CENTRE_KEY
from ...looks.dial_modifier import SPUN_POSITION, UNFOLD_OFFSET, UNFOLD_TURN, attribute_of
from ...looks.look import Look
from .graph import Graph, Value, in_world


def object_property(graph: Graph, key: str) -> Value:
    return graph.value("ShaderNodeAttribute", None, 1, attribute_type="OBJECT", attribute_name=key)


def instance_attribute(graph: Graph, name: str) -> Value:
    return graph.value("ShaderNodeAttribute", None, 1, attribute_type="INSTANCER", attribute_name=name)


def dial(graph: Graph, look: Look, name: str, default: float | None = None) -> Any:
    """Return a dial's value: a socket if the look follows it, and else its default."""
    default = DIALS[name].default if default is None else default
    if name not in look.dials:
        return default
    value, is_set, _ = graph.separate(graph.attribute(attribute_of(name), "Vector"))
    return value + (1 - is_set) * default if default else value


def folded_position(graph: Graph, look: Look, *, from_centre: bool = True) -> Value:
    """Return the point in the object's space, where it was before the globe unfolded."""
    position = graph.value("ShaderNodeTexCoord", output="Object")
    if "cloud_turn" in look.dials:  # What moves with the vertices is blurred with them.
        spun = graph.attribute(SPUN_POSITION, "Vector")
        position += graph.scaled(spun - position, graph.length(spun) > 0)
    if from_centre and look.space and look.space.is_moved:
        position -= object_property(graph, CENTRE_KEY)
    return position - graph.attribute(UNFOLD_OFFSET, "Vector") if "unfold" in look.dials else position


def unfolded(graph: Graph, look: Look, direction: Value) -> Value:
    """Return a direction on the bare sphere, turned as the surface under it has been by unfolding."""
    if "unfold" not in look.dials:
        return direction
    return turned(graph, direction, graph.attribute(UNFOLD_TURN, "Vector"))


def turned(graph: Graph, direction: Value, angles: Value) -> Value:
    longitude, tilt, new_longitude = graph.separate(angles)
    return graph.rotated(
        graph.rotated(graph.rotated(direction, "Z", -longitude), "Y", tilt), "Z", new_longitude
    )


def world_normal(graph: Graph, look: Look, normal: Value) -> Value:
    """Return a normal of the unscaled sphere in world space."""
    assert look.space
    return in_world(graph, graph.normal(look.space.to_sphere, unfolded(graph, look, normal)))
