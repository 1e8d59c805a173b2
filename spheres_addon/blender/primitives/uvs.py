"""Sphere UVs gives any mesh round the origin lat/lon UVs. It follows the rules of `projection/lat_lon.py`."""

from math import pi
from typing import Any

from ...projection.coordinates import NEAR
from ..mesh.writers import UV_LAYER
from ..nodes.geometry import GeometryGraph
from ..nodes.graph import Sockets, Value, ufunc
from ..nodes.groups import Group, Socket

_ON_SEAM = 2e-6  # radians: what rounding leaves of 0


def _build(graph: GeometryGraph, mesh: Value, map_center: Value) -> list[Value]:
    with graph.frame("Which vertices are poles"):
        x, y, z = graph.separate(graph.rotated(graph.unit(graph.position()), "Z", map_center * (-pi / 180)))
        across = graph.length(graph.combine(x, y, 0))
        is_pole = across < NEAR
    mesh = with_poles(graph, mesh, z, is_pole)
    with graph.frame("Each vertex's place on the map"):
        is_on_seam = (abs(y) < _ON_SEAM) * (x < 0)
        u = (ufunc.arctan2(y, x) / (2 * pi) + 0.5) * (1 - is_on_seam)
        place = graph.combine(u, ufunc.arctan2(z, across) / pi + 0.5, is_pole)
        mesh, place = graph.captured(mesh, "POINT", "U, V, Is Pole", place)
        mesh = graph.stored(mesh, UV_LAYER, "FLOAT2", "CORNER", place)
        u, v, is_pole = graph.separate(place)
    with graph.frame("In a face across the seam, u goes on past 1"):
        mesh, straddles = graph.captured(mesh, "FACE", "Straddles", _straddles(graph, u, is_pole))
        mesh = graph.stored(mesh, UV_LAYER, "FLOAT2", "CORNER", graph.combine(u + (u < 0.5), v), straddles)
    with graph.frame("A corner at a pole takes the mean u of its neighbours"):
        total: Any = 0
        count: Any = 0
        for offset in -1, 1:
            other_u, _, other_is_pole = graph.separate(graph.neighbour(place, offset))
            weight = 1 - other_is_pole
            total, count = (other_u + (other_u < 0.5) * straddles) * weight + total, weight + count
        return [graph.stored(mesh, UV_LAYER, "FLOAT2", "CORNER", graph.combine(total / count, v), is_pole)]


def with_poles(graph: GeometryGraph, mesh: Value, z: Value, is_pole: Value) -> Value:
    for side, name in (1, "north"), (-1, "south"):
        with graph.frame(f"If no vertex is at the {name} pole, make its face a fan"):
            has_pole = graph.statistic(mesh, "POINT", z * side, is_pole, "Max") > 0
            mesh = graph.either(has_pole, mesh, _with_fan(graph, mesh, side))
    return mesh


def _straddles(graph: GeometryGraph, u: Value, is_pole: Value) -> Value:
    """Return whether a face's vertices on the map's two halves lie over half a map apart."""
    is_right = u > is_pole + 0.5
    is_left = u < 0.5000001 - is_pole
    # A colour carries four numbers from the vertices to their face in one pass.
    parts: Sockets = dict(enumerate((is_right, u * is_right, is_left, u * is_left)))
    means = graph.on_domain("POINT", graph.value("FunctionNodeCombineColor", parts))
    rights, right_total, lefts, left_total = graph.outputs("FunctionNodeSeparateColor", {0: means})
    return graph.value(
        "FunctionNodeCompare", {0: right_total * lefts - left_total * rights, 1: rights * lefts / 2}
    )


def _with_fan(graph: GeometryGraph, mesh: Value, side: int) -> Value:
    """Return the mesh with a fan in place of the face that the axis passes through, or of two at an edge."""
    position = graph.position()
    turn = graph.separate(graph.vector("CROSS_PRODUCT", position, graph.neighbour(position, 1)))[2]
    net, gross, _ = graph.separate(graph.on_domain("CORNER", graph.combine(turn, abs(turn))))
    # Round the axis, all edges turn the same way.
    encircles = graph.on_domain(
        "FACE", (abs(net) > gross * (1 - 1e-4)) * (graph.separate(position)[2] * side > 0)
    )
    normal = graph.value("GeometryNodeInputNormal")
    height = graph.dot(position, normal) / graph.separate(normal)[2]
    apex = graph.combine(0, 0, graph.statistic(mesh, "FACE", height, encircles, "Mean"))
    inputs: Sockets = {0: mesh, "Selection": encircles, "Offset Scale": 0, "Individual": False}
    mesh, is_top, _ = graph.outputs("GeometryNodeExtrudeMesh", inputs)
    return graph.welded(graph.moved(mesh, apex, is_top), 1e-3, is_top)


SPHERE_UVS = Group(
    "Sphere UVs",
    "Lat/lon UVs with a clean seam and poles, for any mesh round the origin",
    (
        Socket("Mesh", "Geometry", "A mesh round the origin, with north along Z"),
        Socket("Map Center", "Float", "The longitude at the middle of the image, in degrees", 0.0),
    ),
    (Socket("Mesh", "Geometry", "The mesh, with the corner attribute UVMap"),),
    _build,
)
