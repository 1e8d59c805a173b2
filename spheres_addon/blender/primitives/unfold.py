"""Unfold Sphere rolls any sphere round the origin out into its lat/lon map, as the dial does."""

from ...projection.coordinates import NEAR
from ..nodes.geometry import GeometryGraph
from ..nodes.graph import Value
from ..nodes.groups import Group, Socket, named
from ..nodes.unfolding import unfold
from .uvs import SPHERE_UVS, with_poles


def _build(graph: GeometryGraph, mesh: Value, amount: Value, map_center: Value) -> list[Value]:
    with graph.frame("Its radius, and a vertex at each pole"):
        radius = graph.statistic(mesh, "POINT", graph.length(graph.position()), None, "Median")
        up = graph.unit(graph.position())
        radii, uvs_per_turn = graph.combine(radius, radius, radius), graph.combine(1, 2)
        mesh = graph.either(
            amount > 0,
            with_poles(graph, mesh, graph.separate(up)[2], graph.length(up * (1, 1, 0)) < NEAR),
            mesh,
        )
    with graph.frame("At 0 it stays whole"):
        return [unfold(graph, mesh, amount, radii, map_center, uvs_per_turn)]


UNFOLD_SPHERE = Group(
    "Unfold Sphere",
    "Rolls any sphere round the origin out into its flat lat/lon map",
    (
        *named(SPHERE_UVS.inputs, "Mesh"),
        Socket("Unfold", "Float", "From the globe at 0 to the map at 1", 0.5, (0, 1), "FACTOR"),
        *named(SPHERE_UVS.inputs, "Map Center"),
    ),
    (Socket("Mesh", "Geometry", "The mesh, cut open along its seam"),),
    _build,
)
