"""These nodes show one step in time of a mesh's data, as `data/series.py` has stored it."""

from ...looks.bodies.data import FRACTION_ATTRIBUTE
from ...looks.dial_modifier import STEP_COUNT, STEP_PACKING, STEP_PREFIX, STEP_RISE, STEP_SPAN
from .geometry import GeometryGraph
from .graph import Value, ufunc


def at_step(graph: GeometryGraph, mesh: Value, step: Value) -> Value:
    count = _of_first_face(graph, mesh, graph.named(STEP_COUNT))
    with_values = _with_values(graph, mesh, graph.clamp(step, 1, ufunc.maximum(count, 1)))
    mesh = graph.either(count > 0, with_values, mesh)
    with graph.frame("Leave out what shows only at other steps"):
        first, last, _ = graph.separate(graph.named(STEP_SPAN, "FLOAT_VECTOR"))
        nearest = graph.math("CEIL", step - 0.5)
        is_absent = (abs(last) > 0) * ((nearest < first) + (nearest > last))
        return graph.value("GeometryNodeDeleteGeometry", {0: mesh, "Selection": is_absent}, domain="FACE")


def _of_first_face(graph: GeometryGraph, mesh: Value, field: Value) -> Value:
    return graph.value("GeometryNodeSampleIndex", {0: mesh, "Value": field}, domain="FACE")


def _with_values(graph: GeometryGraph, mesh: Value, step: Value) -> Value:
    with graph.frame("The two steps round the dial"):
        own_bin, *sizes = graph.separate(graph.named(STEP_PACKING, "FLOAT_VECTOR"))
        bins, faces = (_of_first_face(graph, mesh, each) for each in sizes)
        per_layer = ufunc.maximum(ufunc.floor((faces + 0.5) / bins), 1)

        def stored_at(number: Value) -> Value:
            layer = ufunc.floor((number - 0.5) / per_layer)
            digits = graph.value("FunctionNodeValueToString", {0: layer + 1})
            name = graph.value("FunctionNodeReplaceString", {0: f"{STEP_PREFIX}#", 1: "#", 2: digits})
            pairs = graph.value("GeometryNodeInputNamedAttribute", {"Name": name}, data_type="FLOAT_VECTOR")
            packed = graph.at_index("FACE", pairs, (number - 1 - layer * per_layer) * bins + own_bin)
            return graph.either(bins > 0, packed, pairs)

        before, after = stored_at(ufunc.floor(step)), stored_at(graph.math("CEIL", step))
    with graph.frame("Blend them. Where one has no value or a class, the nearer stands alone"):
        blend, places = graph.math("FRACT", step), [graph.separate(each)[1] for each in (before, after)]
        can_blend = (ufunc.minimum(*places) > -0.5) * (ufunc.maximum(*places) < 1.5)
        blend = can_blend * blend + (1 - can_blend) * (blend > 0.5)
        blended = before + graph.scaled(after - before, blend)
    with graph.frame("A packed table has no values once faces are added or removed"):
        faces_now = graph.value("GeometryNodeAttributeDomainSize", {0: mesh}, "Face Count")
        value, place, _ = graph.separate(
            graph.either(bins * abs(faces - faces_now) > 0, blended * 0 - (0, 1, 0), blended)
        )
    with graph.frame("Prisms follow their values"):
        growth = graph.clamp(place, 0, 1) - graph.clamp(graph.named(FRACTION_ATTRIBUTE), 0, 1)
        offset = graph.scaled(graph.named(STEP_RISE, "FLOAT_VECTOR"), graph.on_domain("FACE", growth))
        mesh = graph.value("GeometryNodeSetPosition", {0: mesh, "Offset": offset})
        mesh = graph.stored(mesh, "value", "FLOAT", "FACE", value)
        return graph.stored(mesh, FRACTION_ATTRIBUTE, "FLOAT", "FACE", place)
