"""Noise gets more octaves as the eye comes near, so that detail costs time only where it shows."""

from ...looks.air import SCALE_KEY
from .graph import Graph, Value


def extra_octaves(graph: Graph, most: float) -> Value:
    """Return how often the distance from the eye is halved, from one radius down. It needs scattering air."""
    scale = graph.value("ShaderNodeAttribute", None, 2, attribute_type="OBJECT", attribute_name=SCALE_KEY)
    distance = graph.value("ShaderNodeCameraData", output="View Distance") * scale
    return graph.clamp(graph.math("LOGARITHM", distance, 0.5), 0, most)
