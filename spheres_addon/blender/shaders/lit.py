"""These are the nodes of a lit surface with images. Flat, ripple, image and cube map looks need no others."""

from collections.abc import Mapping

from ...looks.look import Look
from ...looks.map_names import NIGHT_MAP
from ..nodes.coordinates import direction_of
from ..nodes.dial_values import dial, world_normal
from ..nodes.graph import Graph, Sockets, Value, bump
from ..nodes.lookups import Images, Texel, lookup_for, texels
from ..nodes.sun import night_lights
from .flooding import flooded, with_flood
from .in_air import ground_in_air

MATT: Sockets = {"Roughness": 1, "Specular IOR Level": 0}

_NIGHT_STRENGTH = 1.4


def lit_nodes(graph: Graph, look: Look, images: Images) -> Value:
    return lit_surface(graph, look, texels(graph, images, lookup_for(graph, look)), {})


def lit_surface(graph: Graph, look: Look, found: Mapping[str, Texel], own: Sockets) -> Value:
    """Return a Principled BSDF with the look's `own` inputs, its images, and its lights by night."""
    if NIGHT_MAP in found:
        lights = night_lights(graph, look.textures.as_lights(found[NIGHT_MAP].color, graph.product))
        lights *= dial(graph, look, "night_amount") * look.textures.night_strength
        if "sea_level" in look.dials:
            lights *= 1 - flooded(graph, look)
        if glow := own.get("Emission Color"):  # it must keep its own strength
            lights = glow * (own["Emission Strength"] / _NIGHT_STRENGTH) + lights
        own = own | {"Emission Color": lights, "Emission Strength": _NIGHT_STRENGTH}
    return principled(graph, look, found, own)


def principled(graph: Graph, look: Look, found: Mapping[str, Texel], own: Sockets) -> Value:
    """Return a Principled BSDF. The images give the inputs that are not among the look's `own`."""
    maps = {name: texel.color for name, texel in found.items()}
    roughness = 1 - maps["specular_map"] if "specular_map" in maps else maps.get("roughness_map")
    least, most = look.textures.roughness_range
    if roughness and (least, most) != (0, 1):
        roughness = graph.math("MULTIPLY_ADD", roughness, most - least, least)
    inputs: Sockets = {
        "Base Color": maps.get("texture", (*look.color, 1)),
        "Roughness": roughness,
        "Normal": _normal(graph, look, maps),
        "Alpha": found["texture"].alpha() if look.textures.has_alpha else None,
    }
    inputs = with_flood(graph, look, inputs | own)
    return (
        ground_in_air(graph, look, inputs)
        if look.has_air
        else graph.value("ShaderNodeBsdfPrincipled", inputs)
    )


def _normal(graph: Graph, look: Look, maps: Mapping[str, Value]) -> Value | None:
    """Return the shading normal in world space, or None for the mesh's own."""
    textures, normal = look.textures, None
    bump_distance = textures.bump_distance * look.magnification
    if textures.bump_is_relief:  # the bumps start from the smooth sphere, since the mesh has them already
        assert look.space
        normal = world_normal(graph, look, direction_of(graph, look) * look.space.facing)
        bump_distance *= look.space.facing
    if "normal_map" in maps:
        normal = _mapped_normal(graph, look, maps["normal_map"], normal)
    if "bump_map" in maps:
        normal = bump(graph, maps["bump_map"], bump_distance, normal=normal)
    return normal


def _mapped_normal(graph: Graph, look: Look, color: Value, base: Value | None) -> Value:
    mapping = look.textures.mapping
    if mapping.is_cube_map:
        assert look.space
        facing = look.space.facing
        return world_normal(graph, look, color * (2 * facing) - facing)
    if not mapping.projection:
        return graph.value("ShaderNodeNormalMap", {"Color": color})
    # The map is in object space. Its tilt from the bare sphere is added to the mesh's own normal.
    up, mapped = direction_of(graph, look), color * 2 - 1
    rise = graph.vector("DOT_PRODUCT", mapped, up)
    tilt = mapped - graph.scaled(up, rise)
    tilt = graph.scaled(world_normal(graph, look, tilt), graph.vector("LENGTH", tilt))
    base = base or graph.value("ShaderNodeNewGeometry", output="Normal")
    return graph.vector("NORMALIZE", graph.scaled(base, rise) + tilt)
