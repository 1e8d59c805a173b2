"""These groups convert between positions, and latitudes and longitudes in degrees."""

from dataclasses import replace
from math import pi

from ..nodes.coordinates import towards
from ..nodes.graph import Graph, Value, ufunc
from ..nodes.groups import Group, Socket

_POSITION = Socket("Position", "Vector", "From the centre of the sphere", subtype="TRANSLATION")
_LATITUDE = Socket("Latitude", "Float", "Degrees north, from −90 to 90")
_LONGITUDE = Socket("Longitude", "Float", "Degrees east: 0 is +X, and 90 is +Y")
_RADIUS = Socket("Radius", "Float", "Distance from the centre", subtype="DISTANCE")


def _to_position(graph: Graph, latitude: Value, longitude: Value, radius: Value) -> list[Value]:
    with graph.frame("The direction, times the radius"):
        return [graph.scaled(towards(graph, latitude * (pi / 180), longitude * (pi / 180)), radius)]


def _to_lat_lon(graph: Graph, position: Value) -> list[Value]:
    with graph.frame("The angles, in degrees"):
        x, y, z = graph.separate(position)
        latitude, longitude = ufunc.arctan2(z, graph.length(graph.combine(x, y, 0))), ufunc.arctan2(y, x)
        return [latitude * (180 / pi), longitude * (180 / pi), graph.length(position)]


LAT_LON_TO_POSITION = Group(
    "Lat Lon to Position",
    "The point at a latitude and longitude",
    (_LATITUDE, _LONGITUDE, replace(_RADIUS, default=1.0)),
    (_POSITION,),
    _to_position,
)
POSITION_TO_LAT_LON = Group(
    "Position to Lat Lon",
    "The latitude and longitude of a point",
    (_POSITION,),
    (_LATITUDE, _LONGITUDE, _RADIUS),
    _to_lat_lon,
)
