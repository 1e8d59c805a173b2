"""These nodes hold a figure's heading and legends at the edges of the scene camera's frame."""

from ...looks.legend import LEGEND_CARD, LEGEND_SAMPLE, MARGIN, InFrontOfCamera
from .geometry import GeometryGraph
from .graph import Value, ufunc
from .groups import Socket

_ORTHO, _VERTICAL = 1, 2  # as Blender numbers a camera's type and its sensor's fit. The fit AUTO is 0.
_OWN = {
    "Right": "From 0 at the left to 1 at the right. At −1 it follows the globe",
    "Top": "0 is at the bottom, and 1 at the top. At −1 it follows the globe",
    "Radius": "The globe's, for the true sizes of markers, lines and arrows",
}


def legend_sockets(modifier: InFrontOfCamera) -> list[Socket]:
    followed = {name: f"Follows the scene's {path}" for name, path in modifier.scene_inputs.items()}
    return [Socket(name, "Float", tooltip) for name, tooltip in (followed | _OWN).items()]


def legend_nodes(
    graph: GeometryGraph, modifier: InFrontOfCamera, mesh: Value, inputs: dict[str, Value]
) -> Value:
    with graph.frame("The frame, just beyond the near clip"):
        distance, shape = inputs["Near"] * 3, inputs["Y"] / inputs["X"]
        is_vertical = inputs["Fit"] > _VERTICAL - 0.5
        sensor = graph.either(is_vertical, inputs["Sensor Height"], inputs["Sensor Width"])
        is_ortho = abs(inputs["Type"] - _ORTHO) < 0.5
        span = graph.either(is_ortho, inputs["Ortho Scale"], distance * sensor / inputs["Lens"])
        width = graph.either(is_vertical + (inputs["Fit"] < 0.5) * (shape > 1), span / shape, span)
    with graph.frame("Where the globe is in it"):
        camera = graph.value("GeometryNodeInputActiveCamera")
        matrix = graph.value("GeometryNodeObjectInfo", {0: camera}, "Transform", transform_space="RELATIVE")
        to_camera = graph.value("FunctionNodeInvertMatrix", {0: matrix})
        centre = graph.value("FunctionNodeTransformPoint", {0: (0, 0, 0), 1: to_camera})
        reach = graph.value(
            "FunctionNodeTransformDirection", {0: graph.combine(inputs["Radius"]), 1: to_camera}
        )
        (east, north, behind), radius = graph.separate(centre), graph.length(reach)
        at_globe = graph.either(is_ortho, width, abs(-behind - radius * 0.9) * width / distance)
        right = graph.either(inputs["Right"] < 0, east / at_globe > 0.05, inputs["Right"])
        top = graph.either(inputs["Top"] < 0, north / at_globe > 0.15 * shape, inputs["Top"])
    with graph.frame("Each card at its edge. The heading is at the top, unless the panel has come there"):
        card_width, card_height, is_heading = graph.separate(graph.named(LEGEND_CARD, "FLOAT_VECTOR"))
        top = ufunc.maximum(is_heading * (1 - top * (inputs["Top"] < 0)), (1 - is_heading) * top)
        offset = graph.separate(graph.named(LEGEND_SAMPLE, "FLOAT_VECTOR"))
        true_size = radius / at_globe
        x, y, z = graph.separate(graph.position())
        x = x + offset[0] * true_size + right * (1 - 2 * MARGIN - card_width) + (MARGIN - 0.5)
        y = y + offset[1] * true_size + top * (shape - 2 * MARGIN - card_height) + MARGIN - shape / 2
    with graph.frame("In the camera's space"):
        point = graph.combine(
            x * width + inputs["Shift X"] * span, y * width + inputs["Shift Y"] * span, (z - 1) * distance
        )
        return graph.moved(mesh, graph.value("FunctionNodeTransformPoint", {0: point, 1: matrix}))
