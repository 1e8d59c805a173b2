"""These nodes read an image as a viewer shows it: upright, in its tiles, and with one eye's half."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache
from math import pi, radians
from typing import Any, NamedTuple

from bpy.types import Image

from ...files.image_files import EXIF_ORIENTATIONS
from ...looks.look import Look
from ...looks.mapping import ImageMapping
from ...projection.charts import CELLS, columns_and_rows
from ...projection.image_layouts import Projection, projection_named
from ..images.datablocks import header_of, size_of, tile_grid
from .coordinates import Place, direction_of, map_place, projected, right_eye, towards, within_cell
from .graph import Graph, Value


class Texel(NamedTuple):
    color: Value
    alpha: Callable[[], Value]  # its nodes are made only if it is wanted


Lookup = Callable[[str, Image], Texel]  # of a setting's image
Images = dict[str, Image]  # by setting, or by map
_POLAR_CAP = 0.42  # from the equator, in v


def texture_node(
    graph: Graph, image: Image, place: Value | None, kind: str = "ShaderNodeTexImage", **properties: Any
) -> Texel:
    node = graph.node(kind, {"Vector": place}, image=image, **properties)
    if image.source == "MOVIE":
        user = node.image_user
        user.frame_duration, user.use_cyclic, user.use_auto_refresh = image.frame_duration, True, True
    return Texel(Value(graph, node.outputs["Color"]), lambda: Value(graph, node.outputs["Alpha"]))


def lookup_for(graph: Graph, look: Look, moved: Place | None = None) -> Lookup:
    """Return what reads the look's images. A panorama gives its own place, which scrolling has `moved`."""
    mapping = look.textures.mapping

    @cache
    def direction() -> Value:
        if moved is None or mapping.frame is None:
            return direction_of(graph, look)
        v = graph.math("FRACT", moved.v) if moved.wraps[1] else moved.v
        latitude = (v * mapping.frame.height + (mapping.frame.bottom - 0.5)) * pi
        return towards(
            graph, latitude, moved.u * (2 * pi * mapping.frame.width) + radians(mapping.frame.centre - 180)
        )

    @cache
    def place(projection: Projection | None, width: int, height: int) -> Place:
        if projection:
            return projected(graph, direction(), projection, width)
        if moved:
            return moved
        u, v = map_place(graph, look)
        if mapping.cells:
            columns, rows = columns_and_rows(CELLS[mapping.cells])
            return Place(within_cell(graph, u, columns, width), within_cell(graph, v, rows, height))
        return Place(
            u,
            v,
            (mapping.frame is not None and mapping.frame.width == 1, False),
            has_poles=bool(mapping.frame),
        )

    def lookup(name: str, image: Image) -> Texel:
        size, header = size_of(image), header_of(image)
        # A normal map in a projection was redrawn as a lat/lon image when it was loaded.
        is_redrawn = name == "normal_map" and mapping.projection
        projection = (
            projection_named("EQUIRECT")
            if is_redrawn
            else look.textures.projection_for(name, size, header.crop)
        )
        if not (
            projection or mapping.frame or mapping.cells or header.orientation > 1 or image.source == "TILED"
        ):
            return texture_node(graph, image, None, extension="EXTEND")
        found = place(projection, size[0] // mapping.eyes[0], size[1])
        if name != "texture":
            found = replace(found, has_poles=False)
        return _read(
            graph, mapping, image, found, "Closest" if projection and projection.is_cube else "Cubic"
        )

    return lookup


def _read(graph: Graph, mapping: ImageMapping, image: Image, place: Place, alpha_filter: str) -> Texel:
    u, v, jumps = _in_file(graph, mapping, image, place)
    if image.source == "TILED":
        columns, rows = tile_grid(image)
        texel = texture_node(graph, image, graph.combine(u * columns, v * rows), extension="EXTEND")
    elif jumps:
        # An Environment Texture has no alpha. These two filters use no smaller copy of the image either.
        texel = Texel(
            _unblurred(graph, image, u, v),
            lambda: texture_node(graph, image, graph.combine(u, v), interpolation=alpha_filter).alpha(),
        )
    else:
        texel = texture_node(graph, image, graph.combine(u, v))
        if place.has_poles:  # where u runs so fast that EEVEE would show a dot of the whole image's mean
            near_pole = graph.smoothstep(abs(place.v - 0.5), _POLAR_CAP, _POLAR_CAP + 0.04)
            texel = Texel(graph.mix(near_pole, texel.color, _unblurred(graph, image, u, v)), texel.alpha)
    if (covered := place.covered) is None:
        return texel
    return Texel(graph.mix(covered, (0, 0, 0, 1), texel.color), lambda: texel.alpha() * covered)


def _in_file(graph: Graph, mapping: ImageMapping, image: Image, place: Place) -> tuple[Value, Value, bool]:
    """Return u and v in the image as it is stored, and whether they jump within a face.

    Blender repeats an image both ways or neither. Where it must not, they stop half a pixel from the edge.
    """
    parts, jumps = [place.u, place.v], place.jumps
    for axis, (wraps, size, count) in enumerate(zip(place.wraps, size_of(image), mapping.eyes, strict=True)):
        if wraps and (count > 1 or image.source == "TILED"):
            parts[axis], wraps, jumps = graph.math("FRACT", parts[axis]), False, True
        if not wraps:
            parts[axis] = graph.clamp(parts[axis], 0.5 * count / size, 1 - 0.5 * count / size)
        if count > 1:
            parts[axis] = (parts[axis] + (1 - right_eye(graph) if axis else right_eye(graph))) / 2
    swap, *reversals = EXIF_ORIENTATIONS[header_of(image).orientation]
    v, u = (1 - part if flip != swap else part for part, flip in zip(parts[::-1], reversals, strict=True))
    return (v, u, jumps) if swap else (u, v, jumps)


def _unblurred(graph: Graph, image: Image, u: Value, v: Value) -> Value:
    """Return the colour at (u, v) from an Environment Texture, which EEVEE does not blur where UVs jump."""
    aim = towards(graph, (v - 0.5) * pi, (0.5 - u) * (2 * pi))
    return texture_node(graph, image, aim, "ShaderNodeTexEnvironment").color


def label_of(name: str) -> str:
    return name.replace("_", " ").title()


def texels(graph: Graph, images: Images, lookup: Lookup) -> dict[str, Texel]:
    """Return each image's texel, and label its nodes."""
    found = {}
    for name, image in images.items():
        found[name] = texel = lookup(name, image)
        if gamut := header_of(image).gamut:
            found[name] = Texel(graph.combine(*gamut.corrected(graph.separate(texel.color))), texel.alpha)
        nodes: Any = graph.tree.nodes
        for node in nodes:
            if getattr(node, "image", None) == image and not node.label:
                node.label = label_of(name)
                if (
                    name == "bump_map"
                ):  # Linear filtering has one slope for each pixel, which shows as squares.
                    node.interpolation = "Cubic"
    return found
