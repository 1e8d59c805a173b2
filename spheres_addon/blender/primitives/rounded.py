"""The capsule and the rounded box start from Blender's grids, and follow `shapes/rounded.py`."""

from math import pi
from typing import Any

import bpy

from ...settings.types.rounded_types import LONGEST, SHORTEST, Capsule, RoundedBox
from ...shapes.rounded import DISC, GAP
from ..mesh.writers import UV_LAYER
from ..nodes.geometry import GeometryGraph
from ..nodes.graph import Sockets, Value, ufunc
from ..nodes.groups import Group, Socket
from .common import MATERIAL, MESH, count_socket, finished


def _length_socket(sphere_type: Any, name: str) -> Socket:
    setting = sphere_type.settings()[name]
    if isinstance(setting.default, tuple):
        return Socket(setting.label, "Vector", setting.tooltip, setting.default, subtype="TRANSLATION")
    return Socket(setting.label, "Float", setting.tooltip, setting.default, (1e-6, 1e15), "DISTANCE")


def _straight(side: Value, radius: Value, step: Value) -> tuple[Value, Value]:
    """Return how far the core reaches along an axis, in radii, and the faces along it."""
    core = side / radius / 2 - 1
    is_long = core > SHORTEST
    return core * is_long, ufunc.maximum(ufunc.rint(ufunc.minimum(core * 2, LONGEST) / step), 1) * is_long


def _split(graph: GeometryGraph, line: Value, core: Value, flats: Value) -> tuple[Value, Value]:
    """Return a grid line's place on the core, and the lines beyond that. It counts from the middle."""
    on_core = graph.clamp(line, flats / -2, flats / 2)
    return on_core * core * 2 / flats, line - on_core


def _with_normals(graph: GeometryGraph, mesh: Value, normal: Value) -> Value:
    """Keep the straight parts flat in the shading. Before Blender 4.5, nodes cannot set normals."""
    if not hasattr(bpy.types, "GeometryNodeSetMeshNormal"):
        return mesh
    with graph.frame("Exact normals, which follow any later deformation"):
        return graph.value(
            "GeometryNodeSetMeshNormal", {0: mesh, "Custom Normal": normal}, mode="TANGENT_SPACE"
        )


def _capsule(
    graph: GeometryGraph, radius: Value, height: Value, segments: Value, rings: Value, material: Value
) -> list[Value]:
    with graph.frame("A grid with a row for each ring"):
        radius, rings = ufunc.minimum(radius, height / 2), ufunc.floor((rings + 1) / 2) * 2
        core, rows = _straight(height, radius, pi / rings)
        grid = graph.value("GeometryNodeMeshUVSphere", {"Segments": segments, "Rings": rings + rows})
        mesh = graph.smooth(graph.resized(grid, (-1, -1, 1)))
    with graph.frame("Draw its halves apart"):
        x, y, z = graph.separate(position := graph.position())
        east = graph.unit(position * (1, 1, 0))
        from_south = ufunc.rint(
            (ufunc.arctan2(z, graph.length(position * (1, 1, 0))) / pi + 0.5) * (rings + rows)
        )
        lift, beyond = _split(graph, from_south - (rings + rows) / 2, core, rows)
        normal = graph.scaled(east, ufunc.cos(beyond * pi / rings)) + graph.combine(
            0, 0, ufunc.sin(beyond * pi / rings)
        )
        mesh, normal = graph.captured(mesh, "POINT", "Normal", normal)
        mesh = graph.moved(mesh, normal + graph.combine(0, 0, lift))
    with graph.frame("A band and two discs"):
        gap, middle = GAP * 2 * pi, graph.separate(graph.on_domain("FACE", graph.position()))
        own, centre = ufunc.arctan2(y, x), ufunc.arctan2(middle[1], middle[0])
        band = graph.combine(own + ufunc.rint((centre - own) / (2 * pi)) * (2 * pi) + pi, z + core)
        is_south, reach = middle[2] < 0, graph.length(graph.combine(x, y, abs(z) - core - 1))
        disc = graph.scaled(east * graph.combine(1, 1 - is_south * 2), reach)
        disc += graph.combine(is_south * (2 * DISC + gap) + DISC, core * 2 + gap + DISC)
        uvs = graph.either(abs(middle[2]) < core, band, disc) / ufunc.maximum(
            core * 2 + gap + 2 * DISC, 2 * pi
        )
        mesh = graph.stored(mesh, UV_LAYER, "FLOAT2", "CORNER", uvs)
    return [_with_normals(graph, finished(graph, mesh, radius, material), normal)]


def _box(graph: GeometryGraph, radius: Value, size: Value, resolution: Value, material: Value) -> list[Value]:
    with graph.frame("A cube whose vertices lie one apart"):
        sides, half = graph.separate(ufunc.maximum(size, 2e-6)), ufunc.floor((resolution + 1) / 2)
        radius, step = (
            ufunc.minimum(radius, ufunc.minimum(ufunc.minimum(*sides[:2]), sides[2]) / 2),
            pi / 4 / half,
        )
        straights = [_straight(each, radius, step) for each in sides]
        counts = [flats + half * 2 for _, flats in straights]
        inputs: Sockets = {f"Vertices {axis}": count + 1 for axis, count in zip("XYZ", counts, strict=True)}
        mesh = graph.smooth(graph.value("GeometryNodeMeshCube", inputs | {"Size": graph.combine(*counts)}))
    with graph.frame("Each vertex's place on the core, and its bend"):
        lines = (ufunc.rint(each * 2) / 2 for each in graph.separate(graph.position()))
        cores, beyond = zip(
            *(_split(graph, line, *each) for line, each in zip(lines, straights, strict=True)), strict=True
        )
        core, bend = graph.combine(*cores), graph.scaled(graph.combine(*beyond), step)
    with graph.frame("A band and two caps"):
        extent = graph.combine(*(each * 2 + pi / 2 for each, _ in straights))
        (u, v, w), (width, depth, height) = graph.separate(core + bend + extent / 2), graph.separate(extent)
        x, y, z = graph.separate(graph.on_domain("FACE", graph.value("GeometryNodeInputNormal")))
        around, gap = (width + depth) * 2, (width + depth) * (2 * GAP)
        along = graph.either(
            abs(x) > 0.5,
            graph.either(x > 0, width + v, around - v),
            graph.either(y > 0, around - depth - u, u),
        )
        cap = graph.either(
            z > 0, graph.combine(u, v), graph.combine(u + width + gap, depth - v)
        ) + graph.combine(0, height + gap)
        uvs = graph.either(abs(z) > 0.5, cap, graph.combine(along, w)) / ufunc.maximum(
            around, height + gap + depth
        )
        mesh = graph.stored(mesh, UV_LAYER, "FLOAT2", "CORNER", uvs)
    with graph.frame("Round it"):
        mesh, normal = graph.captured(mesh, "POINT", "Normal", graph.unit(graph.vector("TANGENT", bend)))
        mesh = graph.moved(mesh, core + normal)
    return [_with_normals(graph, finished(graph, mesh, radius, material), normal)]


# These limits keep the longest straight parts within the face limit.
CAPSULE = Group(
    Capsule.label,
    Capsule.__doc__,
    (
        *(_length_socket(Capsule, name) for name in ("radius", "height")),
        count_socket(Capsule, "segments", 2048),
        count_socket(Capsule, "rings", 1024),
        MATERIAL,
    ),
    (MESH,),
    _capsule,
)
ROUNDED_BOX = Group(
    RoundedBox.label,
    RoundedBox.__doc__,
    (
        *(_length_socket(RoundedBox, name) for name in ("radius", "size")),
        count_socket(RoundedBox, "resolution", 128),
        MATERIAL,
    ),
    (MESH,),
    _box,
)
