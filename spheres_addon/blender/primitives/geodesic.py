"""An icosphere or an octasphere is one warped patch, copied to each face of its solid and welded."""

from functools import partial
from typing import Any

import numpy as np
from mathutils import Matrix

from ...settings.sphere import Sphere
from ...settings.types.solid_types import Icosphere, Octasphere
from ...shapes import fitted
from ...shapes.solids import Solid, icosahedron, octahedron
from ...shapes.warps import fitted_weights
from ..nodes.geometry import GeometryGraph
from ..nodes.graph import Sockets, Value, ufunc
from ..nodes.groups import Group
from .common import MATERIAL, MESH, RADIUS, finished, fitted_coefficients, resolution_socket
from .uvs import SPHERE_UVS


def lattice_patch(graph: GeometryGraph, resolution: Value) -> tuple[Value, Value]:
    """Return one face's triangles, whose positions are barycentric weights, and the vertices on its rim."""
    with graph.frame("One face of the solid: half a grid, in triangles"):
        size: Sockets = {"Size X": 1, "Size Y": 1, "Vertices X": resolution + 1, "Vertices Y": resolution + 1}
        x, y, _ = graph.separate(graph.position())
        grid = graph.moved(graph.value("GeometryNodeMeshGrid", size), graph.combine(-x - y, x + 0.5, y + 0.5))
        # As weights the grid is sheared, so each quad's shortest diagonal is the wanted one.
        triangles = graph.value("GeometryNodeTriangulate", {0: grid})
        a, b, c = graph.separate(graph.position())
        patch = graph.value("GeometryNodeDeleteGeometry", {0: triangles, "Selection": a < 0}, domain="FACE")
        is_on_rim = graph.value(
            "FunctionNodeCompare", {0: 0.5, 1: ufunc.minimum(ufunc.minimum(a, b), c) * resolution}
        )
        return graph.captured(graph.smooth(patch), "POINT", "On Rim", is_on_rim)


def on_first_face(graph: GeometryGraph, solid: Solid, coefficients: list[Value], weights: Value) -> Value:
    """Return the point of the unit sphere that barycentric weights stand for, after the fitted warp."""
    a, b, c = graph.separate(weights)
    warped = fitted_weights(coefficients, weights, graph.combine(b * c, c * a, a * b))
    axes = solid.corners[solid.faces[0]].T.tolist()
    return graph.unit(graph.combine(*(graph.dot(warped, each) for each in axes)))


def on_all_faces(graph: GeometryGraph, solid: Solid, geometry: Value) -> Value:
    """Return a copy of what lies on the solid's first face, on each of its faces in turn."""
    bases = solid.corners[solid.faces].swapaxes(1, 2)
    rotations: list[Any] = [Matrix(each.tolist()).to_euler() for each in bases @ np.linalg.inv(bases[0])]
    rotation = graph.table("ROTATION", graph.index(), rotations)
    return graph.copies(geometry, graph.points(len(rotations)), rotation)


def welded_copies(
    graph: GeometryGraph, solid: Solid, patch: Value, is_on_rim: Value, resolution: Value
) -> Value:
    with graph.frame("A copy on each face, welded along the rims"):
        return graph.welded(on_all_faces(graph, solid, patch), 0.1 / resolution, is_on_rim)


def _build(
    solid: Solid, fits: fitted.Fits, graph: GeometryGraph, radius: Value, resolution: Value, material: Value
) -> list[Value]:
    patch, is_on_rim = lattice_patch(graph, resolution)
    coefficients = fitted_coefficients(graph, fits, resolution)
    with graph.frame("Warp it on to the sphere"):
        patch = graph.moved(patch, on_first_face(graph, solid, coefficients, graph.position()))
    (mesh,) = SPHERE_UVS(graph, welded_copies(graph, solid, patch, is_on_rim, resolution))
    return [finished(graph, mesh, radius, material)]


def _group(sphere_type: type[Sphere], solid: Solid, fits: fitted.Fits) -> Group:
    inputs = RADIUS, resolution_socket(sphere_type, len(solid.faces)), MATERIAL
    return Group(sphere_type.label, sphere_type.__doc__, inputs, (MESH,), partial(_build, solid, fits))


ICOSPHERE = _group(Icosphere, icosahedron(), fitted.ROUNDEST_ICOSAHEDRON)
OCTASPHERE = _group(Octasphere, octahedron(), fitted.ROUNDEST_OCTAHEDRON)
