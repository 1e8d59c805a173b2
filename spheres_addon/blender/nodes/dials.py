"""These are the nodes of the modifier Dials."""

import numpy as np

from ...layers import DIALS
from ...looks.dial_modifier import (
    DIAL_HEIGHT,
    SPUN_POSITION,
    UNFOLD_OFFSET,
    DialModifier,
    attribute_of,
)
from ...mesh.arrays import Floats
from ..mesh.writers import UV_LAYER
from .geometry import GeometryGraph
from .graph import Value, ufunc
from .groups import Socket
from .steps import at_step
from .unfolding import unfold, unfold_shapes

_CONSTANTS = {
    "Scale": ("Vector", "From the unit sphere to the object"),
    "Depth": ("Float", "Of the lowest ground, in radii"),
    "Height": ("Float", "Of the highest ground, in radii"),
    "Built Sea Level": ("Float", "0 if the mesh has a level sea, and else −1"),
    "Map Center": ("Float", "The longitude at which the flat map touches the globe"),
    "UVs per Turn": ("Vector", "How far the UVs go for a whole turn east, and north"),
}


def dial_sockets(modifier: DialModifier) -> list[Socket]:
    dials = (DIALS[name] for name in modifier.dials)
    return [
        *(Socket(each.label, "Float", each.tooltip, each.default, (each.least, each.most)) for each in dials),
        *(Socket(name, *_CONSTANTS[name]) for name in modifier.inputs()),
    ]


def dial_nodes(graph: GeometryGraph, modifier: DialModifier, mesh: Value, inputs: dict[str, Value]) -> Value:
    if modifier.frame:
        mesh = graph.transformed(mesh, np.linalg.inv(modifier.frame))
    if "data_step" in modifier.dials:
        mesh = at_step(graph, mesh, inputs[DIALS["data_step"].label])
    if modifier.follows_relief:
        mesh = _raised(graph, modifier, mesh, inputs)
    if "unfold" in modifier.dials:
        mesh = (unfold_shapes if modifier.keeps_shapes else unfold)(
            graph, mesh, inputs["Unfold"], inputs["Scale"], inputs["Map Center"], inputs.get("UVs per Turn")
        )
    if modifier.spins:
        mesh = _spun(graph, mesh, inputs)
    if modifier.frame:
        mesh = _in_frame(graph, mesh, np.array(modifier.frame))
    if modifier.spins:
        mesh = graph.stored(mesh, SPUN_POSITION, "FLOAT_VECTOR", "POINT", graph.position())
    with graph.frame("Hand the dials on to the material"):
        for name in modifier.dials:
            mesh = graph.stored(
                mesh, attribute_of(name), "FLOAT2", "POINT", graph.combine(inputs[DIALS[name].label], 1)
            )
    return mesh


def _spun(graph: GeometryGraph, mesh: Value, inputs: dict[str, Value]) -> Value:
    """Turn the shell under its picture. That changes no still frame, but a renderer blurs only what moves."""
    with graph.frame("Turn the shell with the clouds, for motion blur"):
        turns = inputs[DIALS["cloud_turn"].label] / 360
        if "Unfold" in inputs:
            turns *= 1 - (inputs["Unfold"] > 0)
        angle = turns * ufunc.sign(graph.separate(inputs["Scale"])[1]) * (2 * np.pi)
        mesh = graph.value("GeometryNodeTransform", {0: mesh, "Rotation": graph.combine(0, 0, angle)})
        uvs = graph.named(UV_LAYER, "FLOAT_VECTOR") + graph.combine(graph.math("FRACT", turns))
        return graph.stored(mesh, UV_LAYER, "FLOAT2", "CORNER", uvs)


def _in_frame(graph: GeometryGraph, mesh: Value, matrix: Floats) -> Value:
    with graph.frame("Put the applied transform back"):
        offset = graph.product(matrix[:3, :3], graph.named(UNFOLD_OFFSET, "FLOAT_VECTOR"))
        return graph.stored(graph.transformed(mesh, matrix), UNFOLD_OFFSET, "FLOAT_VECTOR", "POINT", offset)


def _raised(graph: GeometryGraph, modifier: DialModifier, mesh: Value, inputs: dict[str, Value]) -> Value:
    with graph.frame("Move each vertex as far as the ground under it moves"):
        ground = graph.named(DIAL_HEIGHT) if modifier.constant_height is None else modifier.constant_height

        def rise(sea_level: Value) -> Value:
            height = ufunc.maximum(sea_level, ground)
            return ufunc.maximum(height, 0) * inputs["Height"] + ufunc.minimum(height, 0) * inputs["Depth"]

        amount, built_level = inputs["Relief Amount"], inputs["Built Sea Level"]
        if modifier.never_sinks:
            amount = ufunc.maximum(amount, 1)
        lift = rise(inputs.get("Sea Level", built_level)) * amount - rise(built_level)
        outward = graph.unit(graph.position() / inputs["Scale"]) * inputs["Scale"]
        return graph.value("GeometryNodeSetPosition", {0: mesh, "Offset": graph.scaled(outward, lift)})
