"""The dial `sea_level` moves the coast. A look that cannot work out its colours again is painted over."""

from ...fields.ground.relief import from_sea_level
from ...looks.dial_modifier import DIAL_HEIGHT
from ...looks.flooding import SHALLOWS, SHORE
from ...looks.look import Look
from ..nodes.dial_values import dial
from ..nodes.graph import Graph, Sockets, Value, ufunc


def above_sea(graph: Graph, look: Look, palette_height: Value) -> Value:
    """Return a palette's height as it is from the dial's sea level. The highest peak stays at 1."""
    if "sea_level" not in look.dials:
        return palette_height
    return from_sea_level(palette_height, graph.attribute(DIAL_HEIGHT), dial(graph, look, "sea_level"))


def flooded(graph: Graph, look: Look) -> Value:
    """Return 1 where the risen sea covers land."""
    height, level = graph.attribute(DIAL_HEIGHT), dial(graph, look, "sea_level")
    is_covered = graph.smoothstep(level - height, 0, SHORE) * graph.smoothstep(level, 0, SHORE)
    reach = ufunc.minimum(level, SHALLOWS)  # it grows from nothing, so that a keyed flood starts smoothly
    return is_covered * graph.smoothstep(height, reach * -2 - 1e-6, -reach)


def with_flood(graph: Graph, look: Look, inputs: Sockets) -> Sockets:
    """Return a Principled BSDF's inputs, with water on flooded land and sand on the bared sea floor."""
    if not (palette := look.flood_palette):
        return inputs
    with graph.frame("The sea level's water and sea floor"):
        height, level, is_water = (
            graph.attribute(DIAL_HEIGHT),
            dial(graph, look, "sea_level"),
            flooded(graph, look),
        )
        is_floor = graph.smoothstep(height - level, 0, SHORE) * graph.smoothstep(-level, 0, SHORE)
        is_floor *= graph.smoothstep(height, 0, SHORE, 1, 0)
        water, _ = graph.ramp("Flood by Depth", level - height, palette.ramps["Sea by Depth"])
        floor, _ = graph.ramp(
            "Sea Floor by Height", (height - level) / 2, palette.ramps["Dry Land by Height"]
        )
        roughness = inputs["Roughness"] or 0.5
        roughness += is_water * (palette.sea_roughness - roughness) + is_floor * (1 - roughness)
        painted: Sockets = {
            "Base Color": graph.mix(is_floor, graph.mix(is_water, inputs["Base Color"], water), floor),
            "Roughness": roughness,
        }
        if normal := inputs["Normal"]:
            own = graph.value("ShaderNodeNewGeometry", output="Normal")
            painted["Normal"] = graph.unit(normal + graph.scaled(own - normal, is_water))
        return inputs | painted
