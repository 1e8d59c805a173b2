"""Up close, the ground is rock, soil, sand, grass or snow. Each has a grain of its true size.

From afar they add up to the terrain's own colours, so a descent has no jump.
"""

from typing import Any, NamedTuple

from ...looks.air import SCALE_KEY
from ...looks.bodies.terrain import COVER_ATTRIBUTE, RIVER_ATTRIBUTE, Shade, SurfacePoint, TerrainLook
from ..nodes.borrowed import borrowed
from ..nodes.dial_values import folded_position, object_property
from ..nodes.graph import Graph, Sockets, Value, bump, ufunc
from ..nodes.groups import Socket, shader_group

_PLACE = Socket("Place", "Vector", "In metres")
_FOOTPRINT = Socket("Footprint", "Float", "The metres of ground that two degrees of the view cover")
_HEIGHT = Socket("Height", "Float", "In metres")


def _bands(graph: Graph, footprint: Value, ratio: float) -> tuple[Value, Value]:
    """Return the largest power of `ratio` below the footprint, and the way from that to the next."""
    level = graph.math("LOGARITHM", footprint, ratio)
    return ufunc.power(ratio, ufunc.floor(level)), graph.math("FRACT", level)


@shader_group(
    ".Sphere Gullies",
    "Gullies and crags that are just too fine for the mesh",
    (_PLACE, _FOOTPRINT),
    (_HEIGHT,),
)
def _gullies(graph: Graph, place: Value, footprint: Value) -> list[Value]:
    size, blend = _bands(graph, footprint, 2)
    fine, coarse = (abs(graph.noise(place, 1 / (size * step), 2, 0.5)) for step in (1, 2))
    return [(fine * (1 - blend) + coarse * blend * 2) * size]


@shader_group(
    ".Sphere Pits", "Craters that are just too small for the mesh", (_PLACE, _FOOTPRINT), (_HEIGHT,)
)
def _pits(graph: Graph, place: Value, footprint: Value) -> list[Value]:
    size, blend = _bands(graph, footprint, 2.5)
    total: Any = 0
    for step, weight in (0.4, 1 - blend), (1, 1), (2.5, blend):
        cells = graph.node("ShaderNodeTexVoronoi", {"Vector": place, "Scale": 1 / (size * step)}).outputs
        reach, depth, _ = graph.separate(Value(graph, cells["Color"]))
        out = Value(graph, cells["Distance"]) / (reach * 0.25 + 0.15)
        profile = graph.smoothstep(out, 0.1, 1.05, -1, 0.2) - graph.smoothstep(out, 0.9, 1.35, 0, 0.2)
        total += profile * (depth * depth * weight * step)
    return [total * size * 0.1]


class _Grain(NamedTuple):
    """Each noise runs from about −0.3 to 0.3, and is 0 where it would be finer than a pixel."""

    patches: Value  # tens of metres wide
    clumps: Value  # as wide as a bush, or from afar as a tree
    grit: Value


@shader_group(
    ".Sphere Ground Grain",
    "Noise of fixed sizes, with only the octaves that show",
    (_PLACE, _FOOTPRINT),
    tuple(Socket(name, "Float", "From about −0.3 to 0.3") for name in ("Patches", "Clumps", "Grit")),
)
def _grain(graph: Graph, place: Value, footprint: Value) -> list[Value]:
    def noise(size: float, octaves: float, roughness: float) -> Value:
        shown = graph.math("LOGARITHM", (size * 14) / footprint, 2)
        found = graph.noise(place, 1 / size, graph.clamp(shown, 0, octaves), roughness)
        return found * graph.smoothstep(shown, -2, 0.5)

    return [noise(170, 4, 0.65), noise(8, 3.5, 0.72), noise(0.2, 3.5, 0.85)]


def _shares(
    graph: Graph, look: TerrainLook, point: SurfacePoint, shown: Shade, grain: _Grain, covers: list[Value]
) -> dict[str, Value]:
    """Return how far each cover hides those before it. Soil lies under them all."""
    _, sand, stony = covers
    slope = point.slope + grain.patches * 0.3 + grain.clumps * 0.22 + stony * 0.12
    red, green, blue = graph.separate(shown.color)
    greenness = graph.smoothstep(green / red, 0.68, 0.95) * graph.smoothstep(blue / green, 0.5, 0.7, 1, 0)
    shore = ufunc.maximum(
        graph.smoothstep(point.height, 1e-4, 4e-4, 1, 0),
        graph.smoothstep(graph.attribute(RIVER_ATTRIBUTE), 0.25, 0.45),
    )
    bareness = graph.smoothstep(slope, 0.48, 0.62)  # Scree lies under a cliff.
    least_rock = {"VALLEYS": 0.58, "DUNES": 0.3, "CRATERS": 0.72}[look.landforms]
    dry_flats = (1 - greenness) * graph.smoothstep(slope, 0.03, 0.15, 1, 0) * (look.landforms == "VALLEYS")
    return {
        "grass": graph.smoothstep(greenness - bareness + grain.clumps + grain.grit * 0.9, 0.15, 0.6),
        "sand": graph.smoothstep(sand + shore + dry_flats + grain.patches + grain.clumps * 0.5, 0.35, 0.65),
        "snow": graph.smoothstep(shown.snow + grain.patches * 0.9, 0.35, 0.6),
        "rock": graph.smoothstep(slope - sand, least_rock, least_rock + 0.12),
    }


def _colors(
    graph: Graph,
    look: TerrainLook,
    shown: Shade,
    grain: _Grain,
    covers: list[Value],
    woods: Value,
    footprint: Value,
) -> dict[str, Value]:
    damp, _, stony = covers
    patches, clumps, grit = grain
    far = shown.color
    # Scattered trees stand for a near wood, and a dark, speckled colour for a far one.
    meadow = graph.mix(
        damp * 0.4 + patches * 1.5 + clumps * 1.6 + 0.25,
        far * (1.5, 1.3, 1.0) + (0.075, 0.055, 0.012),
        far * (0.9, 1.25, 0.9) + (0.015, 0.035, 0.003),
    )
    canopy = graph.scaled(
        graph.mix(0.6, far, (0.016, 0.034, 0.011, 1)),
        clumps * graph.smoothstep(footprint, 3, 15, 0.5, 3) + 0.85,
    )
    wooded = graph.smoothstep(woods + clumps * 0.9 + patches * 0.5, 0.2, 0.75) * graph.smoothstep(
        footprint, 1, 25, 0.45, 1
    )
    grass = graph.mix(graph.smoothstep(footprint, 3000, 25_000), graph.mix(wooded, meadow, canopy), far)
    is_bare = look.landforms != "VALLEYS"
    return {
        "soil": graph.scaled(
            far if is_bare else graph.mix(0.55, far, shown.rock * (1.1, 0.95, 0.75)),
            grit * 0.9
            + clumps * 0.3
            + patches * 0.3
            + stony * (0.3 if look.landforms == "CRATERS" else -0.2)
            + 1,
        ),
        "grass": graph.scaled(grass, grit * 1.5 + clumps * 0.5 + 1),
        "sand": graph.scaled(
            graph.mix(
                0.5 if is_bare else 0.35, far, (0.62, 0.42, 0.2, 1) if is_bare else (0.5, 0.43, 0.3, 1)
            ),
            grit * 0.12 + patches * 0.12 + 1,
        ),
        "snow": graph.mix(0.8, far, (0.86, 0.89, 0.93, 1)),
        "rock": graph.scaled(
            graph.mix(0.8 if look.palette.is_airless else 0.2, shown.rock * (1.15, 1.25, 1.35), far),
            grit * 0.7 + clumps * 1.3 + patches * 0.7 + 1,
        ),
    }


def _ripples(graph: Graph, place: Value, footprint: Value, grain: _Grain) -> Value:
    """Return the heights that the wind leaves on sand, in metres."""
    crests = ufunc.sin(graph.dot(place, (24, 13, 5)) + grain.clumps * 42 + grain.grit * 1.2)
    return crests * graph.smoothstep(footprint, 0.3, 2.5, 0.008, 0)


def covered(graph: Graph, look: TerrainLook, point: SurfacePoint, shown: Shade) -> Sockets:
    """Return the colour, the roughness and the normal of ground with landforms, and of its water."""
    with graph.frame("The place and the view, in metres"):
        per_unit = graph.separate(object_property(graph, SCALE_KEY))[2] / look.metre
        place = graph.scaled(folded_position(graph, look, from_centre=False), per_unit)
        normal, eye = (graph.value("ShaderNodeNewGeometry", output=name) for name in ("Normal", "Incoming"))
        distance = graph.value("ShaderNodeCameraData", output="View Distance") * per_unit
        footprint = distance * ufunc.power(abs(graph.dot(normal, eye)) + 0.02, -0.35) * 0.03
        grain = _Grain(*_grain(graph, place, footprint))
        rgb, _, _, woods = graph.outputs("ShaderNodeAttribute", attribute_name=COVER_ATTRIBUTE)
        covers = graph.separate(rgb)
    with graph.frame("What covers the ground"):
        shares = _shares(graph, look, point, shown, grain, covers)
        colors = _colors(graph, look, shown, grain, covers, woods, footprint)
    with graph.frame("Bumps and waves"):
        land, smooth = 1 - shown.sea, ufunc.maximum(shares["sand"], shares["snow"]) * (1 - shares["rock"])
        # A share must not go into a bump's height, which would be worked out three times over.
        fine = graph.noise(
            place, graph.smoothstep(shown.sea, 0, 1, 7, 0.8), graph.smoothstep(footprint, 0.1, 2, 3, 0), 0.7
        )
        nearness = graph.smoothstep(footprint, 1, 12, 1, 0)
        normal = bump(
            graph, fine, (land * (1 - smooth * 0.92) * 0.035 + shown.sea * 0.1) * nearness / per_unit
        )
        if look.landforms == "CRATERS":
            normal = bump(
                graph, _pits(graph, place, ufunc.maximum(footprint, 0.5))[0], 1 / per_unit, normal=normal
            )
        else:
            steepness = (
                graph.smoothstep(footprint, 2, 40) * point.slope * (1 - shares["sand"]) * 0.9
                + shares["rock"] * 0.5
            )
            normal = bump(
                graph, _gullies(graph, place, footprint * 1.5)[0], steepness * land / per_unit, normal=normal
            )
        if look.landforms == "DUNES":
            normal = bump(graph, _ripples(graph, place, footprint, grain), smooth / per_unit, normal=normal)
    with graph.frame("The covers, one over the other"):
        roughness: Any = 0.95
        color, own = colors["soil"], dict(look.ground_materials)
        for name, share in {"soil": 1, **shares}.items():
            if found := name in own and borrowed(graph, own[name], place):
                colors[name], roughness = found[0], roughness + (found[1] - roughness) * share
                normal = graph.unit(
                    normal + graph.scaled(found[2] - normal, graph.length(found[2]) * share * land)
                )
            elif isinstance(roughness, Value):
                roughness += (0.95 - roughness) * share
            color = graph.mix(share, color, colors[name])
        is_fresh = (
            graph.smoothstep(point.height, 0, 1e-4)
            * graph.smoothstep(footprint, 100, 3000, 0.8, 0)
            * (not look.palette.glow)
        )
        water = graph.mix(is_fresh, shown.color, graph.scaled((0.016, 0.03, 0.024), grain.patches * 2 + 1))
        calm = shown.roughness * graph.smoothstep(footprint, 30, 10_000, 0.4, 1)
    return {
        "Base Color": graph.mix(shown.sea, color, water),
        "Roughness": calm * shown.sea + land * roughness,
        "Normal": normal,
    }
