"""These are the nodes of the data look and of its legend."""

from collections.abc import Callable
from dataclasses import replace

from ...looks.colormaps import CLASS_CODES, FIRST_CLASS, class_stops, no_value_color, stops_of
from ...looks.data import FRACTION_ATTRIBUTE, DataLook
from ...looks.legend import LEGEND_COLOR, LegendLook
from ...looks.look import Look
from ...looks.textures import Textures
from ..nodes.graph import Graph, Sockets, Value, see_through
from ..nodes.lookups import Images
from .lit import MATT, principled


def data_nodes(
    graph: Graph, look: DataLook, images: Images, base_nodes: Callable[[Graph, Look, Images], Value]
) -> Value:
    fraction = graph.attribute(FRACTION_ATTRIBUTE)
    color, _ = graph.ramp("Colour Map", fraction, stops_of(look.colormap))
    if look.has_classes:
        place = graph.math("FRACT", (fraction + (0.5 - FIRST_CLASS)) / len(CLASS_CODES))
        color = graph.mix(fraction > FIRST_CLASS - 0.5, color, graph.ramp("Classes", place, class_stops())[0])
    if not look.base:
        color = graph.mix(fraction < -0.5, color, no_value_color(look.colormap))
    # It is matt, so that no shine changes a value's colour.
    own: Sockets = MATT | {
        "Base Color": color,
        "Alpha": None if look.base or look.opacity == 1 else look.opacity,
    }
    surface = principled(graph, replace(look, textures=Textures()), {}, own)
    if not look.base:
        return surface
    base = base_nodes(graph, replace(look.base, has_air=look.has_air, dials=look.dials), images)
    return graph.value("ShaderNodeMixShader", {0: (fraction > -0.5) * look.opacity, 1: base, 2: surface})


def legend_nodes(graph: Graph, look: LegendLook, images: Images) -> Value:
    emission = graph.value("ShaderNodeEmission", {0: graph.attribute(LEGEND_COLOR, "Color")})
    return see_through(graph, emission, graph.value("ShaderNodeLightPath", output="Is Camera Ray"))
