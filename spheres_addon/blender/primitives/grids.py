"""The cube sphere and the UV sphere start from Blender's own grids, which are welded already."""

from ...form.form import FACE_LIMIT
from ...settings.types.grid_types import UVSphere
from ...settings.types.solid_types import CubeSphere
from ...shapes import fitted
from ...shapes.warps import fitted_square
from ..nodes.geometry import GeometryGraph
from ..nodes.graph import Sockets, Value, ufunc
from ..nodes.groups import Group
from .common import MATERIAL, MESH, RADIUS, count_socket, finished, fitted_coefficients, resolution_socket
from .uvs import SPHERE_UVS

_MOST_DIVISIONS = 8192  # beyond this, single precision cannot tell the first ring from the pole


def _cube_sphere(graph: GeometryGraph, radius: Value, resolution: Value, material: Value) -> list[Value]:
    coefficients = fitted_coefficients(graph, fitted.EQUAL_AREA_CUBE, resolution)
    with graph.frame("A divided cube"):
        counts: Sockets = dict.fromkeys(("Vertices X", "Vertices Y", "Vertices Z"), resolution + 1)
        cube = graph.smooth(graph.value("GeometryNodeMeshCube", counts | {"Size": (2, 2, 2)}))
    with graph.frame("Warp it to equal areas"):
        # One coordinate is ±1, and stays so. Each of the other two is warped by itself and its partner.
        sizes = abs(position := graph.position())
        partners = -sizes + (graph.dot(sizes, (1, 1, 1)) - 1)
        mesh = graph.moved(cube, graph.unit(fitted_square(coefficients, position, partners)))
    (mesh,) = SPHERE_UVS(graph, mesh)
    with graph.frame("Lift the middle of a pole's fan on to the sphere"):
        mesh = graph.moved(mesh, graph.unit(graph.position()))
    return [finished(graph, mesh, radius, material)]


def _uv_sphere(
    graph: GeometryGraph, radius: Value, segments: Value, rings: Value, material: Value
) -> list[Value]:
    with graph.frame("Blender's grid, turned so that a meridian lies on the seam"):
        rings = ufunc.minimum(rings, ufunc.floor(FACE_LIMIT / segments - 0.01))
        grid = graph.value("GeometryNodeMeshUVSphere", {"Segments": segments, "Rings": rings})
        mesh = graph.smooth(graph.resized(grid, (-1, -1, 1)))
    (mesh,) = SPHERE_UVS(graph, mesh)
    return [finished(graph, mesh, radius, material)]


# The pole fans of an odd resolution add six faces, for which the face limit has room.
CUBE_SPHERE = Group(
    CubeSphere.label,
    CubeSphere.__doc__,
    (RADIUS, resolution_socket(CubeSphere, 6), MATERIAL),
    (MESH,),
    _cube_sphere,
)
UV_SPHERE = Group(
    UVSphere.label,
    UVSphere.__doc__,
    (RADIUS, *(count_socket(UVSphere, name, _MOST_DIVISIONS) for name in UVSphere.density), MATERIAL),
    (MESH,),
    _uv_sphere,
)
