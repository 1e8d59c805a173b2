"""These are the nodes of the gas, star and starfield looks."""

from dataclasses import replace

from ...looks.bodies.gas import GasLook
from ...looks.bodies.seeded import BY_DIRECTION, FIELD_MAP, SeededLook
from ...looks.bodies.star import StarLook
from ...looks.bodies.starfield import CATALOGUES, CUBE_STRIP, StarfieldLook, starlight
from ...looks.textures import Textures
from ..nodes.coordinates import direction_of, projected
from ..nodes.graph import Graph, Value, ufunc
from ..nodes.lookups import Images, lookup_for, texels, texture_node
from .lit import MATT, lit_surface


def _field(graph: Graph, look: SeededLook, images: Images) -> list[Value]:
    lookup = lookup_for(graph, replace(look, textures=Textures(mapping=BY_DIRECTION)))
    return graph.separate(texels(graph, {FIELD_MAP: images[FIELD_MAP]}, lookup)[FIELD_MAP].color)


def _facing(graph: Graph) -> Value:
    """Return the cosine of the angle between the normal and the eye."""
    return abs(
        graph.dot(*(graph.value("ShaderNodeNewGeometry", output=name) for name in ("Normal", "Incoming")))
    )


def gas_nodes(graph: Graph, look: GasLook, images: Images) -> Value:
    band, storm, _ = _field(graph, look, images)
    with graph.frame("Streaks, finer than the map"):
        band += graph.noise(direction_of(graph, look) * (1, 1, 3), 110, 3, 0.65) * (0.25 * look.turbulence)
    with graph.frame("Colours"):
        color = graph.in_working_space(graph.combine(*look.colored(band, storm)))
    own_images = {name: image for name, image in images.items() if name != FIELD_MAP}
    return lit_surface(
        graph, look, texels(graph, own_images, lookup_for(graph, look)), MATT | {"Base Color": color}
    )


def star_nodes(graph: Graph, look: StarLook, images: Images) -> Value:
    brightness, _, _ = _field(graph, look, images)
    with graph.frame("At the limb the eye sees higher, cooler gas"):
        brightness *= ufunc.power(_facing(graph), 0.6) * 0.56 + 0.44
    with graph.frame("Colours"):
        return graph.value(
            "ShaderNodeEmission", {0: graph.in_working_space(graph.combine(*look.colored(brightness)))}
        )


def starfield_nodes(graph: Graph, look: StarfieldLook, images: Images) -> Value:
    channels = _field(graph, look, images)
    with graph.frame("The galactic band"):
        light = graph.combine(*look.colored(*channels))
    with graph.frame("The place on a cube"):
        place = projected(graph, direction_of(graph, look), CUBE_STRIP, 6 * 10**5)
        u = graph.math("FRACT", place.u * 6)
    for each in CATALOGUES:
        with graph.frame(each.name.replace("_", " ").capitalize()):
            texel = texture_node(
                graph, images[each.name], graph.combine(place.u, place.v), interpolation="Closest"
            )
            star = *graph.separate(texel.color), texel.alpha()
            light += graph.combine(*starlight(each, u, place.v, star))
    return graph.value("ShaderNodeEmission", {0: graph.in_working_space(light)})
