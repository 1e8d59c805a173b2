"""These nodes find the place in an image: from the UVs, or from the direction in any projection."""

from math import e, pi, radians

from ...frozen import frozen
from ...looks.look import Look
from ...mesh.arrays import Ints
from ...projection.charts import CUBE_FACES, columns_and_rows
from ...projection.frame import MapFrame
from ...projection.image_layouts import UPSIDE_DOWN_FACE, Projection
from .dial_values import dial, folded_position
from .graph import Graph, Value


@frozen()
class Place:
    """A place gives the coordinates in an image, and says how they behave."""

    u: Value
    v: Value
    wraps: tuple[bool, bool] = (False, False)
    jumps: bool = False  # within a face, which EEVEE would blur into a line
    covered: Value | None = None  # 0 where the image has nothing
    has_poles: bool = False


def direction_of(graph: Graph, look: Look) -> Value:
    assert look.space
    direction = graph.direction(look.space.to_sphere, folded_position(graph, look))
    if "cloud_turn" in look.dials:
        return graph.rotated(direction, "Z", dial(graph, look, "cloud_turn") * radians(-1))
    return direction


def towards(graph: Graph, latitude: Value, longitude: Value) -> Value:
    """Return the direction of a latitude and longitude in radians."""
    across = graph.math("COSINE", latitude)
    x, y = (across * graph.math(operation, longitude) for operation in ("COSINE", "SINE"))
    return graph.combine(x, y, graph.math("SINE", latitude))


def _turns_and_v(graph: Graph, direction: Value, frame: MapFrame) -> tuple[Value, Value]:
    x, y, z = graph.separate(direction)
    turns = graph.math("ARCTAN2", y, x) / (2 * pi) + (0.5 - frame.centre / 360)
    latitude = graph.math("ARCTAN2", z, graph.vector("LENGTH", graph.combine(x, y, 0)))
    if frame.mercator:
        half_angle = graph.clamp(latitude, -radians(89), radians(89)) / 2 + pi / 4
        latitude = graph.math("LOGARITHM", graph.math("TANGENT", half_angle), e) / 2
    return turns, (latitude / pi + (0.5 - frame.bottom)) / frame.height


def map_place(graph: Graph, look: Look) -> tuple[Value, Value]:
    """Return u and v: the mesh's own, or on a lat/lon image those worked out for each pixel."""
    u, v, _ = graph.separate(graph.value("ShaderNodeTexCoord", output="UV"))
    mapping = look.textures.mapping
    if mapping.frame and "cloud_turn" in look.dials:
        u -= graph.math("FRACT", dial(graph, look, "cloud_turn") / 360) / mapping.frame.width
    if not (mapping.per_pixel and (frame := mapping.frame)):
        return u, v
    turns, v = _turns_and_v(graph, direction_of(graph, look), frame)
    # The whole turns come from the mesh's u, so that u never jumps within a face.
    turns += graph.math("ROUND", u * frame.width - turns)
    return turns / frame.width, v


def within_cell(graph: Graph, place: Value, cells: int, pixels: int) -> Value:
    """Return the place kept half a pixel from its cell's borders, so that no other cell bleeds through."""
    cell = graph.clamp(graph.math("FLOOR", place * cells), 0, cells - 1)
    edge = 0.5 * cells / pixels
    return (cell + graph.clamp(place * cells - cell, edge, 1 - edge)) / cells


def projected(graph: Graph, direction: Value, projection: Projection, width: int) -> Place:
    """Return the place that `Projection.places` finds, in an image of this width."""
    if projection.is_cube:
        return _on_cube(graph, direction, projection, width)
    if projection.is_lat_lon:
        turns, v = _turns_and_v(graph, direction, frame := projection.frame)
        u = graph.math("FRACT", turns) / frame.width
        covered = None if frame.is_whole else (u < 1.000001) * (v > 0) * (v < 1)
        return Place(u, v, (frame.width == 1, False), True, covered)
    x, y, z = graph.separate(direction)
    if projection.name == "OCTAHEDRAL":
        total, fold = (abs(x) + abs(y) + abs(z)) * 2, graph.math("MINIMUM", z, 0)
        u, v = ((abs(each) - fold) * (1 - (each < 0) * 2) / total + 0.5 for each in (x, y))
        return Place(u, v, jumps=True)
    across = graph.vector("LENGTH", graph.combine(x, y, 0))
    reach = graph.math("ARCTAN2", across, z) / radians(projection.angle)
    scale = graph.math("MINIMUM", reach, 0.5 - 1.42 / width) / across
    return Place(y * scale + 0.5, 0.5 - x * scale, jumps=True, covered=reach < 0.500001)


def _on_cube(graph: Graph, direction: Value, projection: Projection, width: int) -> Place:
    x, y, z = graph.separate(direction)
    along_x = 1 - (abs(x) < graph.math("MAXIMUM", abs(y), abs(z)))
    along_z = (1 - along_x) * (abs(z) > abs(y))
    along_y = 1 - along_x - along_z
    on_face = []
    for along, positive in (along_x, x > 0), (along_z, z > 0), (along_y, y < 0):
        on_face += [along * positive, along * (1 - positive)]

    def of_face(rows: Ints) -> Value:
        first, *others = (
            graph.vector("MULTIPLY", chosen, (*row.tolist(), 0)[:3])
            for chosen, row in zip(on_face, rows, strict=True)
        )
        return sum(others, first)

    axes = CUBE_FACES.copy()
    if projection.name == "CUBE_TALL_CROSS":
        axes[UPSIDE_DOWN_FACE, :2] *= -1
    right, up, depth = (graph.vector("DOT_PRODUCT", direction, of_face(axes[:, k])) for k in range(3))
    columns, rows = columns_and_rows(projection.cells)
    edge = 0.5 * columns / width  # half a pixel in, so that no other cell bleeds through
    column, row, _ = graph.separate(of_face(projection.cells))
    u = (column + graph.clamp(right / depth * 0.5 + 0.5, edge, 1 - edge)) / columns
    v = (row + graph.clamp(up / depth * 0.5 + 0.5, edge, 1 - edge)) / rows
    return Place(u, v, jumps=True)


def right_eye(graph: Graph) -> Value:
    """Return 1 in the right eye's view of a stereo render.

    No node knows the eye. But that eye's rays pass to the right of the camera's own place, at about the
    distance between the eyes, and this holds for spherical stereo too.
    """
    axes = [
        graph.combine(*(graph.driven(label, "part", part=f"camera.matrix_world[{k}][{i}]") for i in range(3)))
        for label, k in (("Camera Place", 3), ("Camera Up", 1))
    ]
    stereo = {"on": "render.use_multiview", "apart": "camera.data.stereo.interocular_distance"}
    apart = graph.driven("Between the Eyes", "apart * on", **stereo)
    pivot = graph.driven("Least Offset", "-0.02 if pivot == 1 else 0.02", pivot="camera.data.stereo.pivot")
    ray = graph.node("ShaderNodeNewGeometry").outputs
    moment = graph.vector(
        "CROSS_PRODUCT", Value(graph, ray["Incoming"]), Value(graph, ray["Position"]) - axes[0]
    )
    offset = graph.vector("DOT_PRODUCT", moment, graph.vector("NORMALIZE", axes[1]))
    return (offset > apart * pivot) * (graph.vector("LENGTH", moment) < apart * 1.5)
