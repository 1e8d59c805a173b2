"""These are the nodes of the terrain look. They add grain and bumps that are finer than the mesh."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from ...looks.bodies.seeded import BY_DIRECTION
from ...looks.bodies.terrain import (
    RIVER_ATTRIBUTE,
    TERRAIN_ATTRIBUTE,
    WEATHER_ATTRIBUTE,
    SurfacePoint,
    TerrainLook,
    shade,
)
from ...looks.nature_maps import CLIMATE_MAP, RIVER_MAP, Weather, weather_from
from ...looks.ramps import Stops
from ...looks.textures import Textures
from ..nodes.coordinates import direction_of
from ..nodes.dial_values import folded_position, world_normal
from ..nodes.graph import Graph, Sockets, Value, bump, ufunc
from ..nodes.lookups import Images, lookup_for, texels
from ..nodes.nearness import extra_octaves, near_detail
from .covers import covered
from .flooding import above_sea
from .lit import lit_surface


class _OnNodes:
    def __init__(self, graph: Graph, ramps: Mapping[str, Stops]) -> None:
        self._graph, self._ramps = graph, ramps

    def ramp(self, label: str, place: Value) -> tuple[Value, Value]:
        return self._graph.ramp(label, place, self._ramps[label])

    def mix(self, fraction: Value, start: Value, end: Value) -> Value:
        return self._graph.mix(fraction, start, end)

    def smoothstep(self, value: Value, low: float, high: float) -> Value:
        return self._graph.smoothstep(value, low, high)


def terrain_nodes(graph: Graph, look: TerrainLook, images: Images) -> Value:
    own_images = {name: image for name, image in images.items() if name not in (RIVER_MAP, CLIMATE_MAP)}
    palette, found = look.palette, texels(graph, own_images, lookup_for(graph, look))
    with graph.frame("Height, tint and latitude, from the mesh"):
        height, tint, polar = graph.separate(graph.attribute(TERRAIN_ATTRIBUTE, "Vector"))
        height = above_sea(graph, look, height)
    with graph.frame("Slope"):
        up = direction_of(graph, look)
        smooth_normal = world_normal(graph, look, up)
        normal = graph.value("ShaderNodeNewGeometry", output="Normal")
        slope = graph.vector("LENGTH", graph.vector("CROSS_PRODUCT", normal, smooth_normal))
    if not look.is_tiled:
        with graph.frame("Grain, finer than the mesh"):
            grain = graph.noise(up, 26, 5, 0.68)
            spread = 0 if look.has_fine_mesh else 0.008 if look.nature else 0.05  # which moves the coast
            height = height + grain * (abs(height) * 0.35 + spread)
            tint = tint + grain * 0.75
    has_near_detail = look.has_near_detail and not (look.is_tiled or look.landforms)
    near = _near_ground(graph, look, slope) if has_near_detail else None
    if near:
        slope, tint = slope + near.steepening, tint + near.mottle * 0.5
    place = _with_nature(graph, look, images, SurfacePoint(height, tint, polar, slope, is_tile=look.is_tiled))
    place = _up_close(graph, look, place)
    with graph.frame("Colours"):
        gentle = replace(place, slope=slope * 0.3) if look.landforms else place  # Its covers bring the rock.
        shown = shade(_OnNodes(graph, look.editable_ramps()), palette, gentle)
    own: Sockets = {
        "Base Color": shown.color,
        "Roughness": shown.roughness,
        "Specular IOR Level": 0.05 if palette.glow else shown.sea * 0.25 + 0.05,  # only water shines
    }
    if look.landforms:
        own |= covered(graph, look, place, shown)
    elif not look.is_tiled:
        with graph.frame("Bumps, finer than the mesh"):
            size = graph.vector("LENGTH", folded_position(graph, look))
            if palette.is_airless:
                grain = grain * 0.5 + _pits(graph, up, 19) * 0.8 + _pits(graph, up, 47) * 0.35
            distance = size * (abs(height) * 0.012 + 0.002)
            strength = 1 - shown.sea
            if look.has_fine_mesh:  # From nearby, single precision would show as steps in the grain.
                strength *= graph.smoothstep(extra_octaves(graph, 12), 3, 7, 1, 0)
            own["Normal"] = bump(graph, grain, distance, strength=strength)
    if near:
        own |= _with_near_detail(graph, near, shown.sea, own)
    if palette.glow:
        own["Emission Color"] = graph.mix(shown.sea, (0, 0, 0, 1), shown.color)
        own["Emission Strength"] = palette.glow
    return lit_surface(graph, look, found, own)


def _up_close(graph: Graph, look: TerrainLook, place: SurfacePoint) -> SurfacePoint:
    if look.landforms and place.river is None:  # Its streams are in the mesh alone.
        place = replace(place, river=graph.math("ADD", 0, 0))
    return _sharpened(graph, place) if look.has_fine_mesh else place


def _with_nature(graph: Graph, look: TerrainLook, images: Images, place: SurfacePoint) -> SurfacePoint:
    if look.is_tiled and look.has_climate:
        place = replace(
            place, weather=Weather(*graph.separate(graph.attribute(WEATHER_ATTRIBUTE, "Vector"))[:2])
        )
    if not (names := look.nature_images()[1]):
        return place
    with graph.frame("Rivers and climate"):
        lookup = lookup_for(graph, replace(look, textures=Textures(mapping=BY_DIRECTION)))
        found = texels(graph, {name: images[name] for name in names}, lookup)
        if look.has_rivers:
            place = replace(place, river=graph.separate(found[RIVER_MAP].color)[0])
        if CLIMATE_MAP in names:
            place = replace(place, weather=weather_from(*graph.separate(found[CLIMATE_MAP].color)[:2]))
    return place


def _sharpened(graph: Graph, place: SurfacePoint) -> SurfacePoint:
    """Return the place with the mesh's own coasts and river banks, as the eye comes near."""
    with graph.frame("Sharp shores for a near eye"):
        nearness = extra_octaves(graph, 12)
        place = replace(place, sharpness=ufunc.power(2, nearness))
        if place.river is None:
            return place
        banks = graph.smoothstep(graph.attribute(RIVER_ATTRIBUTE), 0.48, 0.52)
        return replace(
            place, river=place.river + (banks - place.river) * graph.smoothstep(nearness, 2.5, 4.5)
        )


class _Near(NamedTuple):
    height: Value
    mottle: Value
    steepening: Value  # so that rock shows in patches


def _near_ground(graph: Graph, look: TerrainLook, slope: Value) -> _Near:
    with graph.frame("Detail for a near eye"):
        height, mottle = near_detail(graph, folded_position(graph, look, from_centre=False))
        return _Near(height, mottle, mottle * (slope + 0.05) * 2.2)


def _with_near_detail(graph: Graph, near: _Near, sea: Value, own: Sockets) -> Sockets:
    """Return the inputs with mottled, rough land, and with waves that take over from the sea's roughness."""
    with graph.frame("Rough ground and waves"):
        calming = graph.smoothstep(extra_octaves(graph, 12), 4, 11, 0, 0.55) * sea
        return {
            "Base Color": graph.scaled(own["Base Color"], near.mottle * (1 - sea) * 1.3 + 1),
            "Roughness": own["Roughness"] * (1 - calming),
            "Normal": bump(graph, near.height, 0.7 - sea * 0.45, normal=own["Normal"]),
        }


def _pits(graph: Graph, up: Value, scale: float) -> Value:
    """Return the heights of small craters, each of the size that its cell draws."""
    cells = graph.node("ShaderNodeTexVoronoi", {"Vector": up, "Scale": scale}).outputs
    out = Value(graph, cells["Distance"]) / (graph.separate(Value(graph, cells["Color"]))[0] * 0.33 + 0.08)
    return graph.smoothstep(out, 0.2, 1, -1, 0.3) - graph.smoothstep(out, 0.95, 1.5, 0, 0.3)
