"""These groups find the stretch of air that a ray crosses, and whether another sphere shades it.

Heights and `along` are those of `fields/air/medium.py`.
"""

from ..graph import Graph, Value, ufunc
from ..groups import Socket, shader_group
from ..sun import BODY_KEYS, scene_property

_SUN_RADIUS = 0.0047  # radians


@shader_group(
    ".Sphere Air Stretch",
    "The part of the ray from the eye that lies in the air",
    (
        Socket("Point", "Vector", "That is seen, on the unit sphere"),
        Socket("Backward", "Vector", "One of the world's units towards the eye, on the unit sphere"),
        Socket("Unit", "Float", "The radii in one unit along the ray"),
    ),
    (
        Socket("Miss", "Vector", "Where the ray's line passes nearest the centre"),
        Socket("Direction", "Vector", "Away from the eye"),
        Socket("Least", "Float", "The height of that point"),
        Socket("Span", "Vector", "The stretch's start, lowest point and end, along the ray"),
        Socket("Meets Ground", "Float", "1 if the ray would"),
        Socket("Is Inside", "Float", "1 if the eye is in the air"),
        Socket("Lowest Point", "Vector", "In world space"),
    ),
)
def stretch(graph: Graph, point: Value, backward: Value, unit: Value) -> list[Value]:
    with graph.frame("The ray's line"):
        direction, per_unit = -graph.unit(backward), graph.length(backward) / unit
        miss = point - graph.scaled(direction, in_radii := graph.dot(point, direction))
        at_point, least = in_radii / unit, (graph.dot(miss, miss) - 1) / (unit * unit)
    with graph.frame("The eye. A camera ray's own length may start again at each clear surface"):
        path = graph.node("ShaderNodeLightPath").outputs
        is_camera_ray, ray_length = Value(graph, path["Is Camera Ray"]), Value(graph, path["Ray Length"])
        distance = graph.value("ShaderNodeCameraData", output="View Distance") * is_camera_ray
        at_eye = at_point - graph.math("MULTIPLY_ADD", ray_length, 1 - is_camera_ray, distance) * per_unit
    with graph.frame("The stretch in the air. A coarse mesh sags below the ground, where there is none"):
        to_top, to_ground = ufunc.sqrt(1 - least), ufunc.sqrt(-least)
        start = ufunc.maximum(at_eye, from_top := -to_top)
        meets_ground = (least < 0) * (start + to_ground < 0)
        end = ufunc.maximum(ufunc.minimum(at_point, to_top - (to_top + to_ground) * meets_ground), start)
        lowest = ufunc.minimum(ufunc.maximum(start, 0), end)
    geometry = graph.node("ShaderNodeNewGeometry").outputs
    position, incoming = Value(graph, geometry["Position"]), Value(graph, geometry["Incoming"])
    lowest_point = graph.vector("MULTIPLY_ADD", incoming, (at_point - lowest) / per_unit, position)
    span = graph.combine(start, lowest, end)
    return [miss, direction, least, span, meets_ground, start > from_top, lowest_point]


@shader_group(
    ".Sphere Air Eclipses",
    "The shadows of the scene's three largest spheres. Each has one part of the vectors",
    (
        Socket("Point", "Vector", "In world space"),
        Socket("Sun", "Vector", "Its direction"),
        Socket("Own Centre", "Vector", "Of the sphere that has the air"),
    ),
    (Socket("Share", "Float", "Of the sun's disc that shows"),),
)
def eclipse(graph: Graph, point: Value, sun: Value, own_centre: Value) -> list[Value]:
    with graph.frame("Where each sphere is. Its radius is negated, since a missing property reads as 0 or 1"):
        bodies = []
        for key in BODY_KEYS:
            _, centre, _, negated = scene_property(graph, key)
            ahead = graph.dot(towards := centre - point, sun)
            aside = graph.length(graph.vector("CROSS_PRODUCT", towards, sun))
            bodies.append((negated, ahead, aside, graph.vector("DISTANCE", centre, own_centre)))
        negated, ahead, aside, apart = (graph.combine(*each) for each in zip(*bodies, strict=True))
    with graph.frame("How much of the sun each hides"):
        radius, penumbra = -negated, ahead * _SUN_RADIUS
        nearest = ufunc.minimum(
            ufunc.minimum(radius, ahead), graph.vector("MULTIPLY_ADD", negated, (0.5,) * 3, apart)
        )
        darkest = ufunc.minimum((ratio := radius / penumbra) * ratio, 1) * graph.clamp_vector(
            nearest * 1e20, 0, 1
        )
        covered = graph.clamp_vector((radius + penumbra - aside) / ufunc.minimum(radius, penumbra), 0, 2)
        red, green, blue = graph.separate(1 - covered * covered * (3 - covered) * darkest * 0.25)
        return [red * green * blue]
