"""The node tree of each kind of material."""

from typing import cast

import bpy
from bpy.types import Image

from ...pipeline.look import Look
from ...settings.sphere import Sphere
from ...settings.types.grid_types import WHOLE_IMAGE
from .lookups import Lookup, cube_lookup, lat_lon_lookup, map_place, uv_lookup
from .nodes import Graph, Value

Images = dict[str, Image]


def shader(graph: Graph, look: Look, images: Images) -> Value:
    if look.kind == "PANORAMA":
        return _panorama(graph, look, images["texture"])
    lookup = (cube_lookup if look.kind == "CUBEMAP" else uv_lookup)(graph, look) if images else None
    return lit(graph, look, images, lookup)


def lit(graph: Graph, look: Look, images: Images, lookup: Lookup | None) -> Value:
    maps = {name: _labelled(lookup(image), name) for name, image in images.items() if lookup}
    roughness = 1 - maps["specular_map"] if "specular_map" in maps else maps.get("roughness_map")
    normal = None
    if "normal_map" in maps and look.kind == "CUBEMAP":
        assert look.to_sphere
        facing = -1 if look.inside else 1
        in_object = graph.normal(look.to_sphere, maps["normal_map"] * (2 * facing) - facing)
        normal = graph.value(
            "ShaderNodeVectorTransform",
            {0: in_object},
            vector_type="NORMAL",
            convert_from="OBJECT",
            convert_to="WORLD",
        )
    elif "normal_map" in maps:
        normal = graph.value("ShaderNodeNormalMap", {"Color": maps["normal_map"]})
    if "bump_map" in maps:
        normal = graph.value(
            "ShaderNodeBump", {"Height": maps["bump_map"], "Distance": look.bump_distance, "Normal": normal}
        )
    colour = maps.get("texture", (*look.color, 1))
    return graph.value(
        "ShaderNodeBsdfPrincipled", {"Base Color": colour, "Roughness": roughness, "Normal": normal}
    )


def _labelled(colour: Value, setting: str) -> Value:
    colour.socket.node.label = Sphere.settings()[setting].label
    return colour


def _seconds(graph: Graph) -> Value:
    """Since frame 1. Blender runs a driver this simple by itself, with scripts switched off too."""
    seconds = graph.value("ShaderNodeValue", label="Seconds")
    driver = cast(bpy.types.FCurve, seconds.socket.driver_add("default_value")).driver
    for name in "fps", "fps_base":
        variable = driver.variables.new()
        variable.name, variable.type = name, "CONTEXT_PROP"
        variable.targets[0].context_property, variable.targets[0].data_path = "ACTIVE_SCENE", f"render.{name}"
    driver.expression = "(frame - 1) * fps_base / fps"
    return seconds


def _panorama(graph: Graph, look: Look, image: Image) -> Value:
    assert look.frame
    u, v = moved = map_place(graph, look)
    east, north = look.scroll
    if east or north:
        seconds = _seconds(graph)
        moved = u - graph.math("FRACT", seconds * east), v - graph.math("FRACT", seconds * north)
    wraps = bool(east) or look.frame.width == 1, bool(north)
    glow = graph.value(
        "ShaderNodeEmission",
        {"Color": _labelled(lat_lon_lookup(graph, *moved, wraps=wraps)(image), "texture")},
    )
    if look.mask == WHOLE_IMAGE:
        return glow
    left, bottom, right, top = look.mask
    u = graph.math("FRACT", u) if look.frame.width == 1 else graph.clamp(u, 0, 1)
    v = graph.clamp(v, 0, 1)
    outside = ((u < left) + (u > right) + (v < bottom) + (v > top)) > 0.5
    return graph.value(
        "ShaderNodeMixShader", {0: outside, 1: glow, 2: graph.value("ShaderNodeBsdfTransparent")}
    )
