"""These groups find the stretch of air that a ray crosses, and whether another sphere shades it."""

from typing import Any

from ...looks import air
from .graph import Graph, Value, ufunc
from .groups import Socket, shader_group
from .sun import BODY_KEYS, scene_property

_SUN_RADIUS = 0.0047  # radians


def object_property(graph: Graph, key: str) -> Value:
    return graph.value("ShaderNodeAttribute", None, 1, attribute_type="OBJECT", attribute_name=key)


def _transformed(graph: Graph, vector: Value, source: str, target: str, kind: str = "VECTOR") -> Value:
    spaces: dict[str, Any] = {"convert_from": source, "convert_to": target}
    return graph.value("ShaderNodeVectorTransform", {0: vector}, vector_type=kind, **spaces)


@shader_group(
    ".Sphere Air Ray",
    "The ray from the eye, on the unit sphere. It is measured from where it passes nearest the centre",
    (
        Socket("Depth", "Float", "Of the air, in radii"),
        Socket("Sun", "Vector", "Its direction in world space"),
    ),
    (
        Socket("Point", "Vector", "That is seen"),
        Socket("Miss", "Vector", "Where the ray's line passes nearest the centre"),
        Socket("Direction", "Vector", "Away from the eye"),
        Socket("Start", "Float", "Of its stretch in the air"),
        Socket("Lowest", "Float", "On that stretch"),
        Socket("End", "Float", "Of that stretch"),
        Socket("Lamp", "Vector", "The sun's direction"),
        Socket("Lowest Point", "Vector", "In world space"),
        Socket("Centre", "Vector", "Of the sphere, in world space"),
    ),
)
def ray_of(graph: Graph, depth: Value, sun: Value) -> list[Value]:
    with graph.frame("The ray's line"):
        scale, centre = (object_property(graph, key) for key in (air.SCALE_KEY, air.CENTRE_KEY))
        geometry, path = (
            graph.node(kind).outputs for kind in ("ShaderNodeNewGeometry", "ShaderNodeLightPath")
        )
        position, incoming = Value(graph, geometry["Position"]), Value(graph, geometry["Incoming"])
        point = (graph.value("ShaderNodeTexCoord", output="Object") - centre) * scale
        backward = _transformed(graph, incoming, "WORLD", "OBJECT") * scale
        direction, per_unit = -graph.unit(backward), graph.length(backward)
        at_point = graph.dot(point, direction)
        miss = point - graph.scaled(direction, at_point)
    with graph.frame("The eye. A camera ray's own length may start again at each clear surface"):
        is_camera_ray, ray_length = Value(graph, path["Is Camera Ray"]), Value(graph, path["Ray Length"])
        distance = graph.value("ShaderNodeCameraData", output="View Distance") * is_camera_ray
        at_eye = at_point - (distance + ray_length * (1 - is_camera_ray)) * per_unit
    with graph.frame("The stretch in the air. A coarse mesh sags below the ground, where there is none"):
        squared_miss, top = graph.dot(miss, miss), depth + 1
        to_top, to_ground = ufunc.sqrt(top * top - squared_miss), ufunc.sqrt(1 - squared_miss)
        start = ufunc.maximum(at_eye, -to_top)
        meets_ground = (to_ground > 0) * (start < -to_ground)
        end = ufunc.maximum(ufunc.minimum(at_point, to_top - (to_top + to_ground) * meets_ground), start)
        lowest = ufunc.minimum(ufunc.maximum(start, 0), end)
    with graph.frame("Between the spaces"):
        lamp = graph.unit(_transformed(graph, sun, "WORLD", "OBJECT") * scale)
        lowest_point = position + graph.scaled(incoming, (at_point - lowest) / per_unit)
        centre = _transformed(graph, centre, "OBJECT", "WORLD", "POINT")
        return [point, miss, direction, start, lowest, end, lamp, lowest_point, centre]


_ECLIPSE_INPUTS = (
    Socket("Point", "Vector", "In world space"),
    Socket("Sun", "Vector", "Its direction"),
    Socket("Own Centre", "Vector", "Of the sphere that has the air"),
)
_SHARE = Socket("Share", "Float", "Of the sun's disc that shows")


@shader_group(
    ".Sphere Air Shadow",
    "The shadow of one sphere",
    (
        *_ECLIPSE_INPUTS,
        Socket("Centre", "Vector", "Of the sphere that casts it"),
        Socket("Negated Radius", "Float", "Negated, since a missing property reads as 0 or 1"),
    ),
    (_SHARE,),
)
def _shadow(
    graph: Graph, point: Value, sun: Value, own_centre: Value, centre: Value, negated: Value
) -> list[Value]:
    radius, towards = -negated, centre - point
    ahead = graph.dot(towards, sun)
    aside, penumbra = graph.length(graph.vector("CROSS_PRODUCT", towards, sun)), ahead * _SUN_RADIUS
    darkest = ufunc.minimum(ufunc.power(radius / penumbra, 2), 1)
    is_other = (graph.length(centre - own_centre) > radius / 2) * (ufunc.minimum(ahead, radius) > 0)
    return [graph.smoothstep(aside, abs(radius - penumbra), radius + penumbra, 1 - darkest * is_other, 1)]


@shader_group(".Sphere Air Eclipse", "The shadows of the scene's largest spheres", _ECLIPSE_INPUTS, (_SHARE,))
def eclipse(graph: Graph, *inputs: Value) -> list[Value]:
    share: Any = 1
    for key in BODY_KEYS:
        _, centre, _, negated_radius = scene_property(graph, key)
        share = _shadow(graph, *inputs, centre, negated_radius)[0] * share
    return [share]
