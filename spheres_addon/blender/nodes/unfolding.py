"""These nodes roll a globe out into its lat/lon map.

On the way the map lies on an ever larger sphere, which touches the first at the map's middle.
"""

from math import pi

from ...looks.dial_modifier import DIAL_OFFSET, UNFOLD_OFFSET, UNFOLD_TURN
from ...projection.coordinates import NEAR
from ..mesh.writers import UV_LAYER
from .coordinates import towards
from .dial_values import turned
from .geometry import GeometryGraph
from .graph import Sockets, Value, ufunc

LEAST_CURVATURE = 1e-6
_STRAIGHT_FROM = 0.3  # of the dial: by then the map's ragged border has become a rectangle


def unfold(
    graph: GeometryGraph,
    mesh: Value,
    amount: Value,
    scale: Value,
    map_center: Value,
    uvs_per_turn: Value | None,
) -> Value:
    with graph.frame("Latitude and longitude, from the map's middle"):
        centre = map_center * (pi / 180)
        on_sphere = graph.rotated(graph.position() / scale, "Z", -centre)
        x, y, z = graph.separate(on_sphere)
        across = graph.length(graph.combine(x, y, 0))
        latitude, longitude, is_pole = ufunc.arctan2(z, across), ufunc.arctan2(y, x), across < abs(z) * NEAR
    opened, face_longitude, is_on_seam, is_filler = _opened(graph, mesh, longitude, is_pole)
    with graph.frame("Each vertex's place on the map, and its way to a straight border"):
        longitude += ufunc.rint((face_longitude - longitude) / (2 * pi)) * (2 * pi)
        longitude = graph.either(is_pole, face_longitude, longitude)
        border = graph.either(is_on_seam, ufunc.sign(longitude) * pi, graph.clamp(longitude, -pi, pi))
        shift = graph.combine(border - longitude, (ufunc.sign(z) * (pi / 2) - latitude) * is_filler)
        shift = graph.scaled(shift, graph.smoothstep(amount, 0, _STRAIGHT_FROM))
        opened, shift = graph.captured(opened, "POINT", "Shift", shift)
        place = graph.combine(longitude, latitude, graph.length(on_sphere)) + shift
        opened, place = graph.captured(opened, "POINT", "Longitude, Latitude, Radius", place)
        if uvs_per_turn:
            uvs = shift * uvs_per_turn / (2 * pi) + graph.named(UV_LAYER, "FLOAT_VECTOR")
            is_shifted = graph.on_domain(
                "POINT", graph.value("FunctionNodeCompare", {0: graph.length(shift)})
            )
            opened = graph.stored(opened, UV_LAYER, "FLOAT2", "CORNER", uvs, is_shifted)
    return graph.either(amount > 0, _flattened(graph, opened, place, amount, scale, centre), mesh)


def unfold_shapes(
    graph: GeometryGraph,
    mesh: Value,
    amount: Value,
    scale: Value,
    map_center: Value,
    uvs_per_turn: Value | None,
) -> Value:
    """Unfold only the middles of markers and lines, so that those keep their width near the poles."""
    with graph.frame("Shrink each marker or line to its middle"):
        offset = graph.named(DIAL_OFFSET, "FLOAT_VECTOR")
        # The slight turn puts a line that lies on the seam wholly on one side.
        middles = graph.moved(mesh, graph.rotated(graph.position() - offset, "Z", -NEAR))
    middles = unfold(graph, middles, amount, scale, map_center, uvs_per_turn)
    with graph.frame("Give it its shape again"):
        mirror = graph.vector("NORMALIZE", scale * (0, 1, 0)) + (1, 0, 1)  # noqa: RUF005
        offset = turned(graph, offset * mirror, graph.named(UNFOLD_TURN, "FLOAT_VECTOR")) * mirror
        return graph.either(amount > 0, graph.moved(middles, graph.position() + offset), mesh)


def _opened(graph: GeometryGraph, mesh: Value, longitude: Value, is_pole: Value) -> list[Value]:
    """Return the cut mesh, its faces' longitudes, the seam's vertices, and those that fill gaps."""
    with graph.frame("Cut along the seam, and between the faces at a pole"):
        mesh, face_longitude = graph.captured(mesh, "FACE", "Face Longitude", longitude)
        # An edge gets the mean of its faces. At the seam they are far from 0, with opposite signs.
        size = graph.on_domain("FACE", abs(face_longitude))
        is_seam = graph.value(
            "FunctionNodeCompare", {0: (size > pi / 2) * (size - abs(face_longitude)), 1: 0.01}
        )
        mesh, is_seam = graph.captured(mesh, "EDGE", "Seam", is_seam)
        mesh, is_spoke = graph.captured(mesh, "EDGE", "At a Pole", graph.on_domain("POINT", is_pole))
        mesh = graph.value("GeometryNodeSplitEdges", {0: mesh, "Selection": is_seam + is_spoke})
    with graph.frame("Fill the gaps between those faces"):
        inputs: Sockets = {0: mesh, "Selection": is_spoke, "Offset": graph.combine(0, 0, 0)}
        mesh, is_filler, _ = graph.outputs("GeometryNodeExtrudeMesh", inputs, mode="EDGES")
    return [mesh, face_longitude, is_seam, is_filler]


def _flattened(
    graph: GeometryGraph, mesh: Value, place: Value, amount: Value, scale: Value, centre: Value
) -> Value:
    with graph.frame("Lay the map on a larger sphere"):
        longitude, latitude, radius = graph.separate(place)
        curvature = ufunc.maximum(1 - amount, LEAST_CURVATURE)
        east, north = longitude * curvature, latitude * curvature
        up = towards(graph, north, east)
        # This is 1 − up.x, in a form that keeps its precision as the map gets flat.
        sag = (
            ufunc.power(ufunc.sin(north / 2), 2) + ufunc.cos(north) * ufunc.power(ufunc.sin(east / 2), 2)
        ) * 2
        on_map = graph.scaled(up * (0, 1, 1) - graph.combine(sag), 1 / curvature) + (1, 0, 0)  # noqa: RUF005
        mesh = graph.moved(mesh, graph.rotated(on_map + graph.scaled(up, radius - 1), "Z", centre) * scale)
    with graph.frame("Tell the material where each point came from"):
        folded = graph.scaled(towards(graph, latitude, longitude + centre), radius) * scale
        mesh = graph.stored(mesh, UNFOLD_OFFSET, "FLOAT_VECTOR", "POINT", graph.position() - folded)
        turn = graph.combine(longitude + centre, latitude - north, east + centre)
        return graph.stored(mesh, UNFOLD_TURN, "FLOAT_VECTOR", "POINT", turn)
