"""These are the nodes of the modifier Scatter. `mesh/instances.py` describes the mesh that it takes."""

from ...form.dials import SEA_LEVEL
from ...looks.dial_modifier import DIAL_HEIGHT, attribute_of
from ...looks.scattered import Instancing
from ...mesh.instances import ITEM, SHAPE
from .geometry import GeometryGraph
from .graph import Sockets, Value, either
from .groups import Socket


def instancing_sockets(modifier: Instancing) -> list[Socket]:
    own = [
        Socket("Collection", "Collection", "Each instance is one of its objects"),
        Socket("Unit", "Float", "The size at which they keep their own. At 0 they are scaled to fit"),
    ]
    limit = Socket("Viewport Limit", "Int", "How many show in the viewport, from the nearest on", 12_000)
    return [limit, *(own if modifier.collection else ())]


def instancing_nodes(
    graph: GeometryGraph, modifier: Instancing, mesh: Value, inputs: dict[str, Value]
) -> Value:
    item = graph.named(ITEM.layer, "INT")
    items, carriers = graph.outputs("GeometryNodeSeparateGeometry", {0: mesh, 1: item < 0}, domain="FACE")
    with graph.frame("Each triangle gives a place, a turn and a size"):
        corner = graph.value("GeometryNodeVertexOfCorner", {0: graph.value("GeometryNodeCornersOfFace")})
        offset = graph.at_index("POINT", graph.position(), corner) - graph.position()
        carriers, forward = graph.captured(carriers, "FACE", "Forward", offset)
        carriers, up = graph.captured(carriers, "FACE", "Up", graph.value("GeometryNodeInputNormal"))
        is_hidden = graph.value("GeometryNodeIsViewport") * (graph.index() + 1 > inputs["Viewport Limit"])
        sea_level = graph.separate(graph.named(attribute_of(SEA_LEVEL.name), "FLOAT_VECTOR"))[0]
        is_flooded = (sea_level > 0) * (graph.named(DIAL_HEIGHT) < sea_level)
        points = graph.value(
            "GeometryNodeMeshToPoints", {0: carriers, 1: 1 - either(is_hidden, is_flooded)}, mode="FACES"
        )
        size = graph.length(forward)
    if modifier.collection:
        items, unit = _objects_of(graph, inputs["Collection"], inputs["Unit"])
        size /= unit
    else:
        items = graph.moved(items, graph.named(SHAPE.layer, "FLOAT_VECTOR"))
        items = graph.value("GeometryNodeSplitToInstances", {0: items, "Group ID": -1 - item}, domain="FACE")
    sockets: Sockets = {
        "Points": points,
        "Instance": items,
        "Pick Instance": True,
        "Instance Index": item,
        "Rotation": graph.value("FunctionNodeAxesToRotation", {0: up, 1: forward}),
        "Scale": size,
    }
    return graph.value("GeometryNodeInstanceOnPoints", sockets)


def _objects_of(graph: GeometryGraph, collection: Value, unit: Value) -> tuple[Value, Value]:
    """Return a collection's objects, and the size that leaves them as they are."""
    with graph.frame("The objects, each with its own turn and scale, on the origin"):
        objects = graph.value("GeometryNodeCollectionInfo", {0: collection, "Separate Children": True})
        objects = graph.moved(objects, graph.combine(0, 0, 0))
        box = graph.outputs(
            "GeometryNodeBoundBox", {0: graph.value("GeometryNodeRealizeInstances", {0: objects})}
        )
        return objects, graph.either(unit > 0, unit, graph.separate(box[2] - box[1])[2] + 1e-9)
