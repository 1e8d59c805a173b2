"""These are the nodes of the pattern look. They add the grain of felt, leather or rubber."""

from typing import NamedTuple

from ...looks.bodies.pattern import PATTERN_ATTRIBUTE, PatternLook
from ...looks.map_names import COLOR_MAP
from .. import working_space
from ..nodes.graph import Graph, Sockets, Value, bump
from ..nodes.lookups import Images, lookup_for, texels
from .lit import lit_surface

_BLUR = 0.002  # radians


def pattern_nodes(graph: Graph, look: PatternLook, images: Images) -> Value:
    if look.has_solid_picture:
        graph.node("ShaderNodeTexImage", image=images[COLOR_MAP], label="For Solid View")
    found = {} if look.has_solid_picture else texels(graph, images, lookup_for(graph, look))
    with graph.frame("The pattern"):
        place = graph.attribute(PATTERN_ATTRIBUTE, "Vector")
        x, y, z = graph.separate(up := graph.unit(place))
        marks = look.pattern.marks((x, y, z), _BLUR)
    with graph.frame("Colours"):
        first, second, seam = (
            each[1:] for each in working_space.stops_in(tuple((0, *each, 1) for each in look.colors))
        )
        own: Sockets = {
            "Base Color": graph.mix(marks.seam, graph.mix(marks.second, first, second), seam),
            "Roughness": look.roughness(marks),
            "Metallic": float(look.finish.is_metal),
        }
    with graph.frame("Bumps"):
        size = look.radius or graph.length(graph.value("ShaderNodeTexCoord", output="Object"))
        normal = bump(graph, marks.height, look.radius * graph.length(place)) if look.is_bumped else None
        if grain := _grain(graph, look.pattern.style, up):
            own["Base Color"] = graph.scaled(
                own["Base Color"], grain.height * grain.mottle * (1 - marks.seam) + 1
            )
            normal = bump(graph, grain.height, (1 - marks.seam) * grain.depth * size, normal=normal)
        own |= {"Normal": normal} if normal else {}
    if look.pattern.style == "TENNIS":
        own |= {"Sheen Weight": (1 - marks.seam) * 0.6, "Sheen Tint": first, "Specular IOR Level": 0.1}
    # A picture of the user's takes the place of what it stands for.
    given: dict[int | str, set[str]] = {
        "Base Color": {COLOR_MAP},
        "Roughness": {"roughness_map", "specular_map"},
        "Normal": {"normal_map", "bump_map"},
    }
    return lit_surface(
        graph,
        look,
        found,
        {name: each for name, each in own.items() if not given.get(name, set()) & found.keys()},
    )


class _Grain(NamedTuple):
    height: Value  # round 0
    depth: float  # in radii
    mottle: float


def _grain(graph: Graph, style: str, up: Value) -> _Grain | None:
    if style == "BASKETBALL":
        cells = graph.value("ShaderNodeTexVoronoi", {"Vector": up, "Scale": 62, "Randomness": 0.75})
        return _Grain(graph.smoothstep(cells, 0.2, 0.7, 0.5, -0.5), 0.0028, 0.25)
    if style == "TENNIS":
        fibres: Sockets = {"Vector": up, "Scale": 55, "Detail": 3, "Roughness": 0.75, "Distortion": 2.5}
        return _Grain(graph.value("ShaderNodeTexNoise", fibres) - 0.5, 0.012, 0.9)
    if style in ("FOOTBALL", "BASEBALL"):
        return _Grain(graph.noise(up, 110, 2, 0.6), 0.0007, 0.08)
    return None
