"""Noise gets finer as the eye comes near, so that detail costs time only where it shows."""

from ...looks.air import SCALE_KEY
from .graph import Graph, Value, ufunc
from .groups import Socket, shader_group

_WAVES_IN_VIEW = 4  # the largest detail is this many times smaller than its distance
_COARSEST = 10  # octaves: nothing is larger than 2 to the minus this, in radii


def _per_radius(graph: Graph) -> Value:
    return graph.value("ShaderNodeAttribute", None, 2, attribute_type="OBJECT", attribute_name=SCALE_KEY)


def _distance(graph: Graph) -> Value:
    """Return the distance from the eye, in radii."""
    return graph.value("ShaderNodeCameraData", output="View Distance") * _per_radius(graph)


def extra_octaves(graph: Graph, most: float) -> Value:
    """Return how often the distance from the eye is halved, from one radius down."""
    return graph.clamp(graph.math("LOGARITHM", _distance(graph), 0.5), 0, most)


@shader_group(
    ".Sphere Near Detail",
    "Noise that looks equally fine from any distance. Two sets of octaves take turns",
    (Socket("Position", "Vector", "In the object's space"),),
    (
        Socket("Height", "Float", "In the object's units, with slopes of about 1"),
        Socket("Mottle", "Float", "From about −0.3 to 0.3"),
    ),
)
def near_detail(graph: Graph, position: Value) -> list[Value]:
    with graph.frame("The octave for this distance"):
        # Level ground takes its scale mostly from the eye's height, so that it shrinks towards the horizon.
        normal, eye = (graph.value("ShaderNodeNewGeometry", output=name) for name in ("Normal", "Incoming"))
        facing = abs(graph.dot(normal, eye))
        wanted = graph.math(
            "LOGARITHM", _WAVES_IN_VIEW / (_distance(graph) * ufunc.power(facing + 0.01, 0.7)), 2
        )
        level, presence = (
            ufunc.maximum(wanted, _COARSEST),
            graph.smoothstep(wanted, _COARSEST - 6, _COARSEST + 6),
        )
        presence *= graph.smoothstep(facing, -0.1, 0.2)
        frequency, blend = ufunc.power(2, ufunc.floor(level)) * _per_radius(graph), graph.math("FRACT", level)
        octaves = graph.clamp(wanted - (_COARSEST - 5), 0, 5)
    with graph.frame("Its noise, and that of the next"):
        coarse, fine = (
            graph.noise(position, frequency * step, octaves, 0.6) * weight * presence
            for step, weight in ((1, 1 - blend), (2, blend))
        )
        return [(coarse + fine / 2) / frequency, coarse + fine]
