"""The groups of all types of sphere share these sockets and steps."""

from math import isqrt

import numpy as np

from ...form.form import FACE_LIMIT
from ...settings.sphere import Sphere
from ...shapes.fitted import Fits
from ...shapes.warps import fit_for
from ..nodes.geometry import GeometryGraph
from ..nodes.graph import Value
from ..nodes.groups import Socket

MESH = Socket("Mesh", "Geometry", "The sphere, with the corner attribute UVMap")
RADIUS = Socket("Radius", "Float", Sphere.settings()["radius"].tooltip, 1.0, (1e-6, 1e15), "DISTANCE")
ROTATION = Socket("Rotation", "Rotation", "For instances on the points: Z points outward, and Y north")
MATERIAL = Socket("Material", "Material", "For all faces")


def count_socket(sphere_type: type[Sphere], name: str, most: int) -> Socket:
    """Return the socket for a whole-number setting, with the operator's label, tooltip and default."""
    setting = sphere_type.settings()[name]
    return Socket(setting.label, "Int", setting.tooltip, setting.default, (int(setting.least or 0), most))


def resolution_socket(sphere_type: type[Sphere], faces_at_first: int) -> Socket:
    return count_socket(sphere_type, "resolution", isqrt(FACE_LIMIT // faces_at_first))


def fitted_coefficients(
    graph: GeometryGraph, fits: Fits, resolution: Value, wanted: slice = slice(None)
) -> list[Value]:
    """Return the coefficients that `fit_for` gives for a resolution."""
    starts = sorted({1, *fits.shared, *(n + step for n, skew in fits.own if not skew for step in (0, 1))})
    with graph.frame("The fitted spacing for this resolution"):
        row = sum((resolution > start - 0.5 for start in starts[2:]), resolution > starts[1] - 0.5)
        columns = np.transpose([fit_for(fits, start) for start in starts]).tolist()
        return [graph.table("FLOAT", row, column) for column in columns[wanted]]


def finished(graph: GeometryGraph, mesh: Value, radius: Value, material: Value) -> Value:
    with graph.frame("Size and material"):
        return graph.value("GeometryNodeSetMaterial", {0: graph.resized(mesh, radius), "Material": material})


def outward_rotation(graph: GeometryGraph) -> Value:
    with graph.frame("Z outward and Y north, or at a pole Y along the seam"):
        east = graph.vector("CROSS_PRODUCT", (0, 0, 1), graph.unit(graph.position())) + (0, 1e-9, 0)  # noqa: RUF005
        return graph.value("FunctionNodeAxesToRotation", {0: graph.position(), 1: graph.unit(east)})
