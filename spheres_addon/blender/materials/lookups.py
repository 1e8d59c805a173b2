"""Nodes that read an image: through the UVs, by latitude and longitude, or as a cube map."""

from collections.abc import Callable
from functools import cache
from math import e, pi, radians
from typing import Any

from bpy.types import Image

from ...errors import SphereError
from ...pipeline.look import Look
from ...projection.charts import CELLS, CUBE_FACES, columns_and_rows, cube_map_layout
from .nodes import Graph, Value

Lookup = Callable[[Image], Value]


def _direction(graph: Graph, look: Look) -> Value:
    assert look.to_sphere
    return graph.direction(look.to_sphere, graph.value("ShaderNodeTexCoord", output="Object"))


def texture_node(
    graph: Graph, image: Image, place: Value | None, kind: str = "ShaderNodeTexImage", **properties: Any
) -> Value:
    node = graph.node(kind, {"Vector": place}, image=image, **properties)
    if image.source == "MOVIE":
        user = node.image_user
        user.frame_duration, user.use_cyclic, user.use_auto_refresh = image.frame_duration, True, True
    return Value(graph, node.outputs["Color"])


def map_place(graph: Graph, look: Look) -> tuple[Value, Value]:
    """u and v on a lat/lon image: the mesh's own, or worked out for each pixel."""
    u, v, _ = graph.separate(graph.value("ShaderNodeTexCoord", output="UV"))
    if not (look.per_pixel and (frame := look.frame)):
        return u, v
    x, y, z = graph.separate(_direction(graph, look))
    turns = graph.math("ARCTAN2", y, x) / (2 * pi) + (0.5 - frame.centre / 360)
    # The whole turns come from the mesh's u, so that u never jumps within a face: EEVEE would blur that line.
    turns += graph.math("ROUND", u * frame.width - turns)
    latitude = graph.math("ARCTAN2", z, graph.vector("LENGTH", graph.combine(x, y, 0)))
    if frame.mercator:
        half_angle = graph.clamp(latitude, -radians(89), radians(89)) / 2 + pi / 4
        latitude = graph.math("LOGARITHM", graph.math("TANGENT", half_angle), e) / 2
    return turns / frame.width, (latitude / pi + (0.5 - frame.bottom)) / frame.height


def lat_lon_lookup(graph: Graph, u: Value, v: Value, *, wraps: tuple[bool, bool]) -> Lookup:
    """Blender repeats an image both ways or neither. Where it must not, stop half a pixel from the edge."""

    def lookup(image: Image) -> Value:
        parts = (
            part if repeats else graph.clamp(part, 0.5 / size, 1 - 0.5 / size)
            for part, repeats, size in zip((u, v), wraps, image.size, strict=True)
        )
        return texture_node(graph, image, graph.combine(*parts))

    return lookup


def uv_lookup(graph: Graph, look: Look) -> Lookup:
    if look.frame is None:
        return lambda image: texture_node(graph, image, None, extension="EXTEND")
    return lat_lon_lookup(graph, *map_place(graph, look), wraps=(look.frame.width == 1, False))


def check_cube_map(setting: str, path: str, image: Image) -> None:
    width, height = image.size
    if not cube_map_layout(width, height):
        raise SphereError(
            f"{setting} {path!r} is {width} × {height}, but a cube map is a 6:1 strip or a 4:3 cross"
        )


def cube_lookup(graph: Graph, look: Look) -> Lookup:
    direction = _direction(graph, look)
    x, y, z = graph.separate(direction)
    along_x = 1 - (abs(x) < graph.math("MAXIMUM", abs(y), abs(z)))
    along_z = (1 - along_x) * (abs(z) > abs(y))
    along_y = 1 - along_x - along_z
    on_face = []
    for along, positive in (along_x, x > 0), (along_z, z > 0), (along_y, y < 0):
        on_face += [along * positive, along * (1 - positive)]

    def of_face(rows: Any) -> Value:
        first, *others = (
            graph.vector("MULTIPLY", chosen, (*row.tolist(), 0)[:3])
            for chosen, row in zip(on_face, rows, strict=True)
        )
        return sum(others, first)

    right, up, depth = (graph.vector("DOT_PRODUCT", direction, of_face(CUBE_FACES[:, k])) for k in range(3))

    @cache
    def place(width: int, height: int) -> Value:
        cells = CELLS[cube_map_layout(width, height)]
        columns, rows = columns_and_rows(cells)
        edge = 0.5 * columns / width  # half a pixel in, so that no other cell bleeds through
        column, row, _ = graph.separate(of_face(cells))
        u = (column + graph.clamp(right / depth * 0.5 + 0.5, edge, 1 - edge)) / columns
        v = (row + graph.clamp(up / depth * 0.5 + 0.5, edge, 1 - edge)) / rows
        # EEVEE blurs an Image Texture where its UV jumps, but no Environment Texture: aim one at (u, v).
        turn, lift = (0.5 - u) * (2 * pi), (v - 0.5) * pi
        across = graph.math("COSINE", lift)
        return graph.combine(
            across * graph.math("COSINE", turn), across * graph.math("SINE", turn), graph.math("SINE", lift)
        )

    return lambda image: texture_node(graph, image, place(*image.size), "ShaderNodeTexEnvironment")
