"""These nodes hold a mesh in the lower left corner of the scene camera's frame. Drivers read its lens."""

from ...looks.legend import InFrontOfCamera
from .geometry import GeometryGraph
from .graph import Value

_MARGIN = 0.02  # of the frame's width
# Blender numbers the fits AUTO, HORIZONTAL and VERTICAL from 0, and the type ORTHO as 1.
_WIDTH = "(scale if kind == 1 else 3 * near * (tall if fit == 2 else wide) / max(lens, 0.001))"
_FIT = "(x / y if fit == 2 or (fit == 0 and y > x) else 1)"
_SIZE = {"x": "render.resolution_x", "y": "render.resolution_y"}
_LENS = {
    "scale": "ortho_scale",
    "kind": "type",
    "near": "clip_start",
    "tall": "sensor_height",
    "wide": "sensor_width",
    "fit": "sensor_fit",
    "lens": "lens",
}


def legend_nodes(
    graph: GeometryGraph, modifier: InFrontOfCamera, mesh: Value, inputs: dict[str, Value]
) -> Value:
    lens = {name: f"camera.data.{path}" for name, path in _LENS.items()}
    with graph.frame("The frame, just beyond the near clip"):
        width = graph.driven("Width", f"{_WIDTH} * {_FIT}", **lens, **_SIZE)
        distance = graph.driven("Distance", "3 * near", near=lens["near"])
        shape = graph.driven("Height over Width", "y / x", **_SIZE)
    with graph.frame("In the camera's space"):
        x, y, z = graph.separate(graph.position())
        point = graph.combine(
            (x + (_MARGIN - 0.5)) * width, (y + _MARGIN - shape / 2) * width, (z - 1) * distance
        )
        camera = graph.value("GeometryNodeInputActiveCamera")
        matrix = graph.value("GeometryNodeObjectInfo", {0: camera}, "Transform", transform_space="RELATIVE")
        return graph.moved(mesh, graph.value("FunctionNodeTransformPoint", {0: point, 1: matrix}))
