"""These are the nodes of the modifier Dials."""

from ...looks.data import FRACTION_ATTRIBUTE
from ...looks.dial_modifier import DIAL_HEIGHT, STEP_COUNT, STEP_PREFIX, DialModifier, attribute_of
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
    if "data_step" in modifier.dials:
        mesh = _at_step(graph, mesh, inputs[DIALS["data_step"].label])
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


def _at_step(graph: GeometryGraph, mesh: Value, step: Value) -> Value:
    with graph.frame("The two steps round the dial"):
        count = graph.value(
            "GeometryNodeSampleIndex", {0: mesh, "Value": graph.named(STEP_COUNT)}, domain="FACE"
        )
        step = graph.clamp(step, 1, ufunc.maximum(count, 1))

        def stored_at(number: Value) -> Value:
            digits = graph.value("FunctionNodeValueToString", {0: number})
            name = graph.value("FunctionNodeReplaceString", {0: f"{STEP_PREFIX}#", 1: "#", 2: digits})
            return graph.value("GeometryNodeInputNamedAttribute", {"Name": name}, data_type="FLOAT_VECTOR")

        before, after = stored_at(ufunc.floor(step)), stored_at(graph.math("CEIL", step))
    with graph.frame("Blend them. Where one has no value or a class, the nearer stands alone"):
        blend, places = graph.math("FRACT", step), [graph.separate(each)[1] for each in (before, after)]
        can_blend = (ufunc.minimum(*places) > -0.5) * (ufunc.maximum(*places) < 1.5)
        blend = can_blend * blend + (1 - can_blend) * (blend > 0.5)
        value, place, _ = graph.separate(before + graph.scaled(after - before, blend))
        mesh = graph.stored(mesh, "value", "FLOAT", "FACE", value)
        return graph.stored(mesh, FRACTION_ATTRIBUTE, "FLOAT", "FACE", place)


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
