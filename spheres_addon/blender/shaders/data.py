"""These are the nodes of the looks of data and of its legend."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from ...looks.bodies.data import FRACTION_ATTRIBUTE, DataLook
from ...looks.bodies.flat import SHADE, UnlitLook
from ...looks.colormaps import FIRST_CLASS, named_class_codes, no_value_color, stops_of, stretches
from ...looks.legend import LEGEND_COLOR, LegendLook
from ...looks.look import Look
from ...looks.ramps import Stops
from ...looks.textures import Textures
from ..nodes.graph import Graph, Sockets, Value, see_through, ufunc
from ..nodes.lookups import Images, lookup_for, texels
from ..working_space import stops_in
from .lit import MATT, principled


def data_nodes(
    graph: Graph, look: DataLook, images: Images, base_nodes: Callable[[Graph, Look, Images], Value]
) -> Value:
    fraction = graph.attribute(FRACTION_ATTRIBUTE)
    color = _color(graph, look, fraction)
    cover = (fraction > -0.5) * look.opacity if look.base or look.has_clear_gaps else None
    alpha: Any = None if look.base else cover or (look.opacity if look.opacity < 1 else None)
    if look.is_lit:
        # It is matt, so that no shine changes a value's colour.
        own: Sockets = MATT | {"Base Color": color, "Alpha": alpha}
        surface = principled(graph, replace(look, textures=Textures()), {}, own)
    else:
        surface = _unlit(graph, color) if alpha is None else see_through(graph, _unlit(graph, color), alpha)
    if not look.base:
        return surface
    if look.is_all_unlit:
        base = _unlit(graph, texels(graph, images, lookup_for(graph, look.base))["texture"].color)
    else:
        base = base_nodes(graph, look.base, images)
    return graph.value("ShaderNodeMixShader", {0: cover, 1: base, 2: surface})


def _color(graph: Graph, look: DataLook, fraction: Value) -> Value:
    colormap = look.colormap
    if colormap.classes:
        color = _class_color(
            graph, "Colour Map", ufunc.floor(fraction * colormap.classes), stops_of(colormap)
        )
    else:
        color, _ = graph.ramp("Colour Map", fraction, stops_of(colormap))
    if look.has_classes:
        named = stretches(named_class_codes(colormap))
        index = graph.math("MODULO", graph.math("ROUND", fraction - FIRST_CLASS), len(named))
        color = graph.mix(fraction > FIRST_CLASS - 0.5, color, _class_color(graph, "Classes", index, named))
    if look.base:
        return color
    return graph.mix(fraction < -0.5, color, stops_in(((0, *no_value_color(colormap)),))[0][1:])


def _class_color(graph: Graph, label: str, index: Value, stops: Stops) -> Value:
    """Read a ramp in the middle of a stretch, since a renderer keeps only a coarse table of it."""
    color, _ = graph.ramp(label, (index + 0.5) / len(stops), stops)
    node: Any = color.socket.node
    node.color_ramp.interpolation = "CONSTANT"
    return color


def unlit_nodes(graph: Graph, look: UnlitLook, images: Images) -> Value:
    return _unlit(graph, stops_in(((0, *look.color, 1),))[0][1:])


def _unlit(graph: Graph, color: Any) -> Value:
    """Return a surface that shows its colour in any light. It neither lights nor darkens anything else."""
    emission = graph.value("ShaderNodeEmission", {0: color, 1: 1 - graph.attribute(SHADE)})
    return see_through(graph, emission, 1 - graph.value("ShaderNodeLightPath", output="Is Diffuse Ray"))


def legend_nodes(graph: Graph, look: LegendLook, images: Images) -> Value:
    emission = graph.value(
        "ShaderNodeEmission", {0: graph.in_working_space(graph.attribute(LEGEND_COLOR, "Color"))}
    )
    return see_through(graph, emission, graph.value("ShaderNodeLightPath", output="Is Camera Ray"))
