"""These are the nodes of the data look."""

from ...looks.colormaps import no_value_color, stops_of
from ...looks.data import FRACTION_ATTRIBUTE, DataLook
from ..nodes.graph import Graph, Value
from ..nodes.lookups import Images
from .lit import MATT, principled


def data_nodes(graph: Graph, look: DataLook, images: Images) -> Value:
    fraction = graph.attribute(FRACTION_ATTRIBUTE)
    color, _ = graph.ramp("Colour Map", fraction, stops_of(look.colormap))
    color = graph.mix(fraction < -0.5, color, no_value_color(look.colormap))
    # It is matt, so that no shine changes a value's colour.
    return principled(graph, look, {}, MATT | {"Base Color": color})
