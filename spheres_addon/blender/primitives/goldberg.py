"""A Goldberg polyhedron is the dual of an icosphere, with its corners moved so that the tiles are even."""

from math import pi

import numpy as np

from ...projection.tile_uvs import NEARLY_NORTH
from ...settings.types.tile_types import Goldberg
from ...shapes import fitted
from ...shapes.solids import icosahedron
from ...shapes.warps import corner_stretch, pentagon_push
from ..mesh.writers import UV_LAYER
from ..nodes.geometry import GeometryGraph
from ..nodes.graph import Sockets, Value, ufunc
from ..nodes.groups import Group, Socket
from .common import (
    MATERIAL,
    MESH,
    RADIUS,
    ROTATION,
    finished,
    fitted_coefficients,
    outward_rotation,
    resolution_socket,
)
from .geodesic import lattice_patch, on_all_faces, on_first_face, welded_copies

_GAP = Goldberg.settings()["gap"]


def _tile_corner(graph: GeometryGraph, weights: Value, push: Value, resolution: Value) -> list[Value]:
    coefficients = fitted_coefficients(graph, fitted.EVEN_TILES, resolution, slice(1, None))
    with graph.frame("Push it away from the pentagons"):
        parts, pushed, push = graph.separate(weights), weights, push / (resolution * resolution)
        for corner, axis in enumerate(np.eye(3).tolist()):
            stretch = corner_stretch(push, *(parts[corner - step] for step in range(3)))
            pushed += graph.scaled(weights - axis, stretch)
    with graph.frame("Warp it on to the sphere"):
        return [on_first_face(graph, icosahedron(), coefficients, pushed)]


_TILE_CORNER = Group(
    ".Goldberg Corner",
    "A tile's corner, on the first face of the icosahedron",
    (
        Socket("Weights", "Vector", "The middle of a triangle, as barycentric weights"),
        Socket("Push", "Float", "How much the pentagons grow"),
        Socket("Resolution", "Float", "Steps from one pentagon to the next"),
    ),
    (Socket("Position", "Vector", "On the unit sphere"),),
    _tile_corner,
)


def _build(
    graph: GeometryGraph, radius: Value, resolution: Value, gap: Value, material: Value
) -> list[Value]:
    solid, (patch, is_on_rim) = icosahedron(), lattice_patch(graph, resolution)
    push = _push(graph, resolution)
    with graph.frame("A tile's corner in each triangle"):
        (corner,) = _TILE_CORNER(graph, graph.position(), push, resolution)
        corners = graph.value("GeometryNodeMeshToPoints", {0: patch, "Position": corner}, mode="FACES")
        corners = on_all_faces(graph, solid, corners)
    with graph.frame("The triangles, flat on the icosahedron"):
        axes = solid.corners[solid.faces[0]].T.tolist()
        patch = graph.moved(patch, graph.combine(*(graph.dot(graph.position(), each) for each in axes)))
    triangles = welded_copies(graph, solid, patch, is_on_rim, resolution)
    with graph.frame("A tile for each vertex"):
        tiles = graph.smooth(graph.value("GeometryNodeDualMesh", {0: triangles}))
        tiles = graph.moved(tiles, graph.position_in(corners, graph.index()))
        tiles = graph.stored(tiles, "tile_id", "INT", "FACE", graph.index())
    tiles = _with_tile_uvs(graph, tiles)
    with graph.frame("Part the tiles"):
        centre = graph.on_domain("FACE", graph.unit(graph.position()))
        places: Sockets = {0: tiles, "Position": graph.unit(graph.position())}
        centres = graph.resized(graph.value("GeometryNodeMeshToPoints", places, mode="FACES"), radius)
        shrunk = graph.unit(graph.scaled(graph.position(), 1 - gap) + graph.scaled(centre, gap))
        tiles = graph.either(
            gap > 0, graph.moved(graph.value("GeometryNodeSplitEdges", {0: tiles}), shrunk), tiles
        )
    return [finished(graph, tiles, radius, material), centres, outward_rotation(graph)]


def _push(graph: GeometryGraph, resolution: Value) -> Value:
    (excess,) = fitted_coefficients(graph, fitted.EVEN_TILES, resolution, slice(1))
    with graph.frame("The push that gives a pentagon the area of a hexagon"):
        third = 1 / (resolution * 3)
        nearest = graph.combine(1 - third * 2, third, third)

        def squared_reach(push: Value | float) -> Value:
            across = _TILE_CORNER(graph, nearest, push, resolution)[0] * (1, 1, 0)  # from the north pole
            return graph.dot(across, across)

        # The one triangle of resolution 1 is pushed from all sides, and so stays.
        return pentagon_push(excess, resolution * resolution, squared_reach) * (resolution > 1)


def _with_tile_uvs(graph: GeometryGraph, tiles: Value) -> Value:
    with graph.frame("Each tile alone in the UV square, with its northernmost corner at the top"):
        southness = graph.dot(graph.position(), (-NEARLY_NORTH).tolist())
        inputs: Sockets = {"Face Index": graph.index(), "Weights": southness}
        top, size = graph.outputs("GeometryNodeCornersOfFace", inputs)
        top_in_face = graph.value("GeometryNodeFaceOfCorner", {0: top}, "Index in Face")
        own_in_face = graph.value("GeometryNodeFaceOfCorner", output="Index in Face")
        top_in_face, size, _ = graph.separate(graph.on_domain("FACE", graph.combine(top_in_face, size)))
        angle = (own_in_face - top_in_face) * (2 * pi) / size
        uv = graph.combine(0.5 - ufunc.sin(angle) / 2, 0.5 + ufunc.cos(angle) / 2)
        return graph.stored(tiles, UV_LAYER, "FLOAT2", "CORNER", uv)


GOLDBERG = Group(
    Goldberg.label,
    Goldberg.__doc__,
    (
        RADIUS,
        resolution_socket(Goldberg, 20),  # the triangles that it is made from
        Socket(_GAP.label, "Float", _GAP.tooltip, _GAP.default, (0, _GAP.most), "FACTOR"),
        MATERIAL,
    ),
    (MESH, Socket("Centers", "Geometry", "A point on the sphere for each tile, with its tile_id"), ROTATION),
    _build,
    revision=1,
)
