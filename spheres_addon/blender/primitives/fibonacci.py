"""The Fibonacci lattice, with the runs of triangles that `shapes/fibonacci.py` explains.

Blender's Convex Hull rounds its points, and so serves only for a few of them.
"""

from math import pi, sqrt

import numpy as np

from ...settings.types.point_types import Fibonacci
from ...shapes.fibonacci import IRREGULAR, polar_triangles
from ...shapes.solids import GOLDEN_RATIO
from ..nodes.geometry import GeometryGraph
from ..nodes.graph import Sockets, Value, ufunc
from ..nodes.groups import Group, Socket
from .common import MATERIAL, MESH, RADIUS, ROTATION, count_socket, finished, outward_rotation
from .uvs import SPHERE_UVS

_MOST_POINTS = 4_000_000  # each triangle is made alone before it is welded, which takes memory
_SIZES = 21  # of quad, which is enough for that many
_REGULAR_FROM = 400  # points: from here on, the triangles at a pole are always the same


def _build(graph: GeometryGraph, radius: Value, count: Value, material: Value) -> list[Value]:
    with graph.frame("Points from pole to pole, each a golden angle further east"):
        step, last = graph.index(), count - 1
        across, angle = ufunc.sqrt(step * (last - step)) * 2 / last, _golden_turns(step) * (2 * pi)
        points = graph.points(
            count, graph.combine(across * ufunc.cos(angle), across * ufunc.sin(angle), 1 - step * 2 / last)
        )
    triples = [_regular_triples(graph, count), *_polar_triples(graph, count)]
    with graph.frame("A triangle for each triple of point numbers"):
        joined = graph.node("GeometryNodeJoinGeometry")
        for each in triples:
            graph.connect(joined, {0: each})
        triangle = graph.value("GeometryNodeMeshCircle", {"Vertices": 3}, fill_type="NGON")
        triangle, axis = graph.captured(
            triangle, "POINT", "Axis", graph.table("VECTOR", graph.index(), np.eye(3).tolist())
        )
        # Shrunk to nothing, each copy has its triple as the position of all three vertices.
        triangles = graph.copies(graph.resized(triangle, (0, 0, 0)), Value(graph, joined.outputs[0]))
        triangles = graph.moved(triangles, graph.position_in(points, graph.dot(graph.position(), axis)))
        hull = graph.value("GeometryNodeTriangulate", {0: graph.value("GeometryNodeConvexHull", {0: points})})
        nearest = graph.value("GeometryNodeSampleNearest", {0: points})
        hull = graph.moved(hull, graph.position_in(points, nearest))
        mesh = graph.smooth(graph.either(count < _REGULAR_FROM, hull, graph.welded(triangles, 1e-5)))
    (mesh,) = SPHERE_UVS(graph, mesh)
    with graph.frame("The points alone"):
        points = graph.resized(points, radius)
    return [finished(graph, mesh, radius, material), points, outward_rotation(graph)]


def _golden_turns(step: Value) -> Value:
    """Return the fraction of a turn after this many golden angles. It adds by digits, to keep precision."""
    first, *others = (
        ufunc.remainder(ufunc.floor(step / 16**place), 16) * (16**place * (2 - GOLDEN_RATIO) % 1)
        for place in range(6)
    )
    return ufunc.remainder(sum(others, first), 1)


def _regular_triples(graph: GeometryGraph, count: Value) -> Value:
    """Return a point for each triangle between the caps, whose position is its corners' point numbers."""
    with graph.frame("Where each size of quad starts to fold along its long diagonal"):
        run = graph.index()  # each size has two kinds of triangle, each in a northern and a southern run
        size, is_second, is_south = ufunc.floor(run / 4), ufunc.remainder(run, 4) > 1, ufunc.remainder(run, 2)
        growth = ufunc.power(GOLDEN_RATIO, size + 2)
        a, b = ufunc.rint(growth / sqrt(5)), ufunc.rint(growth * (GOLDEN_RATIO / sqrt(5)))
        # A quad folds where its sides meet at an obtuse angle, which is where cos² latitude passes this.
        threshold = ufunc.sqrt(a * b * GOLDEN_RATIO) * growth / ((count - 1) * pi)
        middle = (count - 1) / 2 * threshold / (1 + ufunc.sqrt(1 - threshold))
        first = graph.either(threshold < 1, ufunc.rint(middle - (a + b) / 2 + 1.6), count)
    with graph.frame("The runs of triangles that the next size leaves"):
        start, next_first = (
            ufunc.maximum(first, IRREGULAR),
            graph.at_index("POINT", first, ufunc.minimum(run + 4, 4 * _SIZES - 1)),
        )
        end, shift = count - a - b, b * (1 - is_second)
        taken_from = ufunc.minimum(ufunc.maximum(next_first + shift, start), end - start)
        taken_to = ufunc.maximum(end - b - next_first + shift, taken_from)
        low, high = graph.either(is_south, taken_to, start), graph.either(is_south, end - start, taken_from)
        corner = graph.either(is_second, b, a)
        is_anticlockwise = ufunc.remainder(size + is_second, 2)
        steps = graph.either(
            is_anticlockwise, graph.combine(0, corner, a + b), graph.combine(0, a + b, corner)
        )
        runs, length = graph.captured(graph.points(4 * _SIZES), "POINT", "Length", high - low)
        inputs: Sockets = {0: graph.moved(runs, steps + low), "Amount": length}
        triples, offset = graph.outputs("GeometryNodeDuplicateElements", inputs)
        return graph.moved(triples, graph.position() + offset)


def _polar_triples(graph: GeometryGraph, count: Value) -> list[Value]:
    with graph.frame("The irregular triangles at the poles"):
        rows = polar_triangles(_REGULAR_FROM).tolist()
        north = graph.table("VECTOR", graph.index(), rows)
        return [graph.points(len(rows), each) for each in (north, -north + (count - 1))]


FIBONACCI_POINTS = Group(
    "Fibonacci Points",
    Fibonacci.__doc__,
    (RADIUS, count_socket(Fibonacci, "count", _MOST_POINTS), MATERIAL),
    (
        MESH,
        Socket("Points", "Geometry", "The points alone, from north to south, which is much quicker"),
        ROTATION,
    ),
    _build,
    revision=1,
)
