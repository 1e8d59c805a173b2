"""These are the nodes of the modifier Dials."""

from ...looks.dial_modifier import DIAL_HEIGHT, DialModifier, attribute_of
from ...settings.dials import DIALS
from .geometry import GeometryGraph
from .graph import Value, ufunc
from .groups import Socket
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
    if modifier.follows_relief:
        mesh = _raised(graph, modifier, mesh, inputs)
    if "unfold" in modifier.dials:
        mesh = (unfold_shapes if modifier.keeps_shapes else unfold)(
            graph, mesh, inputs["Unfold"], inputs["Scale"], inputs["Map Center"], inputs.get("UVs per Turn")
        )
    with graph.frame("Hand the dials on to the material"):
        for name in modifier.dials:
            mesh = graph.stored(
                mesh, attribute_of(name), "FLOAT2", "POINT", graph.combine(inputs[DIALS[name].label], 1)
            )
    return mesh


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
