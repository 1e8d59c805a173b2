"""The node tree of each kind of material."""

from typing import Any

from bpy.types import Image

from ...looks.appearance import GLOW
from ...looks.colormaps import neutral, stops_of
from ...looks.look import Look
from ...settings.types.grid_types import WHOLE_IMAGE
from ..images.datablocks import is_see_through
from ..nodes.coordinates import Place, direction_of, map_place
from ..nodes.graph import Graph, Value, in_world, see_through
from ..nodes.lookups import Lookup, Texel, label_of, lookup_for
from . import sky
from .baking import as_plain, baked_normal
from .terrain import terrain_inputs

Images = dict[str, Image]
MATT: dict[int | str, Any] = {
    "Roughness": 1,
    "Specular IOR Level": 0,
}  # so that no shine changes a value's colour


def shader(graph: Graph, look: Look, images: Images) -> Value:
    if look.kind == "PANORAMA":
        return _panorama(graph, look, images["texture"])
    if look.kind == "ATMOSPHERE":
        return sky.atmosphere(graph, look)
    is_baked, look = bool(look.baked), as_plain(look) if look.baked else look
    found = texels(graph, images, lookup_for(graph, look))
    if look.kind == "CLOUDS":
        return sky.clouds(graph, look, found["cloud_map"], is_see_through(images["cloud_map"]))
    inputs = terrain_inputs(graph, look) if look.kind == "TERRAIN" else {}
    if look.colormap:
        share = graph.attribute("value_share")
        color, _ = graph.ramp("Colour Map", share, stops_of(look.colormap))
        inputs = {"Base Color": graph.mix(share < -0.5, color, neutral(look.colormap)), **MATT}
    if is_baked:
        inputs["Normal"] = baked_normal(graph, found.pop("normal_map").color)
    if GLOW in found:
        inputs |= {"Emission Color": found[GLOW].color, "Emission Strength": 1.0}
    if "night_map" in found:
        lights = sky.night_lights(graph, found["night_map"].color)
        glow = inputs.get("Emission Color")
        inputs |= {"Emission Color": glow + lights if glow else lights, "Emission Strength": 1.4}
    return lit(graph, look, found, inputs)


def texels(graph: Graph, images: Images, lookup: Lookup) -> dict[str, Texel]:
    found = {}
    for name, image in images.items():
        found[name] = lookup(name, image)
        for node in graph.tree.nodes:
            if getattr(node, "image", None) == image and not node.label:
                node.label = label_of(name)
    return found


def lit(graph: Graph, look: Look, found: dict[str, Texel], others: dict[int | str, Any]) -> Value:
    maps = {name: texel.color for name, texel in found.items()}
    roughness = 1 - maps["specular_map"] if "specular_map" in maps else maps.get("roughness_map")
    least, most = look.roughness_range
    if roughness and (least, most) != (0, 1):
        roughness = graph.math("MULTIPLY_ADD", roughness, most - least, least)
    inputs: dict[int | str, Any] = {
        "Base Color": maps.get("texture", (*look.color, 1)),
        "Roughness": roughness,
        "Normal": _normal(graph, look, maps),
        "Alpha": found["texture"].alpha() if look.alpha else None,
    }
    return graph.value("ShaderNodeBsdfPrincipled", inputs | others)


def _normal(graph: Graph, look: Look, maps: dict[str, Value]) -> Value | None:
    facing, normal, rows = -1 if look.inside else 1, None, look.to_sphere or ()
    if look.bump_is_relief:
        normal = in_world(graph, graph.normal(rows, direction_of(graph, look) * facing))
    if "normal_map" in maps and look.kind == "CUBEMAP":
        normal = in_world(graph, graph.normal(rows, maps["normal_map"] * (2 * facing) - facing))
    elif "normal_map" in maps and look.projection:
        # The map is in object space. Its tilt from the bare sphere is added to the mesh's own normal.
        up, mapped = direction_of(graph, look), maps["normal_map"] * 2 - 1
        rise = graph.vector("DOT_PRODUCT", mapped, up)
        tilt = mapped - graph.scaled(up, rise)
        tilt = graph.scaled(in_world(graph, graph.normal(rows, tilt)), graph.vector("LENGTH", tilt))
        base = normal or graph.value("ShaderNodeNewGeometry", output="Normal")
        normal = graph.vector("NORMALIZE", graph.scaled(base, rise) + tilt)
    elif "normal_map" in maps:
        normal = graph.value("ShaderNodeNormalMap", {"Color": maps["normal_map"]})
    if "bump_map" in maps:
        distance = look.bump_distance * (facing if look.bump_is_relief else 1)
        normal = graph.value(
            "ShaderNodeBump", {"Height": maps["bump_map"], "Distance": distance, "Normal": normal}
        )
    return normal


def _panorama(graph: Graph, look: Look, image: Image) -> Value:
    assert look.frame
    u, v = moved = map_place(graph, look)
    east, north = look.scroll
    if east or north:
        seconds = graph.driven(
            "Seconds", "(frame - 1) * fps_base / fps", fps="render.fps", fps_base="render.fps_base"
        )
        moved = u - graph.math("FRACT", seconds * east), v - graph.math("FRACT", seconds * north)
    place = Place(*moved, (bool(east) or look.frame.width == 1, bool(north)), has_poles=not north)
    texel = texels(graph, {"texture": image}, lookup_for(graph, look, place))["texture"]
    glow = graph.value("ShaderNodeEmission", {"Color": texel.color})
    if look.alpha:
        glow = see_through(graph, glow, texel.alpha())
    if look.mask == WHOLE_IMAGE:
        return glow
    left, bottom, right, top = look.mask
    u = graph.math("FRACT", u) if look.frame.width == 1 else graph.clamp(u, 0, 1)
    v = graph.clamp(v, 0, 1)
    return see_through(graph, glow, ((u < left) + (u > right) + (v < bottom) + (v > top)) < 0.5)
