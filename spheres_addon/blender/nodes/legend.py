"""These nodes hold a mesh in the lower left corner of the scene camera's frame."""

from ...looks.legend import InFrontOfCamera
from .geometry import GeometryGraph
from .graph import Value
from .groups import Socket

_MARGIN = 0.02  # of the frame's width
_ORTHO, _VERTICAL = 1, 2  # as Blender numbers a camera's type and its sensor's fit. The fit AUTO is 0.


def legend_sockets(modifier: InFrontOfCamera) -> list[Socket]:
    return [
        Socket(name, "Float", f"Follows the scene's {path}") for name, path in modifier.scene_inputs.items()
    ]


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
    with graph.frame("In the camera's space"):
        x, y, z = graph.separate(graph.position())
        point = graph.combine(
            (x + (_MARGIN - 0.5)) * width, (y + _MARGIN - shape / 2) * width, (z - 1) * distance
        )
        camera = graph.value("GeometryNodeInputActiveCamera")
        matrix = graph.value("GeometryNodeObjectInfo", {0: camera}, "Transform", transform_space="RELATIVE")
        return graph.moved(mesh, graph.value("FunctionNodeTransformPoint", {0: point, 1: matrix}))
