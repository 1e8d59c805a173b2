"""The nodes of the TERRAIN material."""

from dataclasses import replace
from typing import Any, cast

from bpy.types import Material

from ...looks.look import Look
from ...looks.palettes import PALETTES_BY_NAME, Palette, shade
from ..nodes.coordinates import direction_of
from ..nodes.graph import Graph, Value, in_world


class _OnNodes:
    def __init__(self, graph: Graph, palette: Palette) -> None:
        self._graph, self._palette = graph, palette
        self.mix = graph.mix

    def ramp(self, label: str, place: Value) -> tuple[Value, Value]:
        return self._graph.ramp(label, place, self._palette.ramps[label])

    def step(self, value: Value, low: float, high: float) -> Value:
        return self._graph.step(value, low, high)


def terrain_inputs(graph: Graph, look: Look) -> dict[int | str, Any]:
    """For a Principled BSDF."""
    assert look.palette and look.to_sphere
    palette = PALETTES_BY_NAME[look.palette]
    with graph.frame("Height, tint and latitude, from the mesh"):
        height, tint, polar = graph.separate(graph.attribute("terrain", "Vector"))
    with graph.frame("Slope"):
        up = direction_of(graph, look)
        level = in_world(graph, graph.normal(look.to_sphere, up))
        shown = graph.value("ShaderNodeNewGeometry", output="Normal")
        slope = graph.vector("LENGTH", graph.vector("CROSS_PRODUCT", shown, level))
    if not look.is_tiled:
        with graph.frame("Grain, finer than the mesh"):
            grain = graph.noise(up, 26, 5, 0.68)
            height, tint = height + grain * (abs(height) * 0.35 + 0.05), tint + grain * 0.75
    with graph.frame("Colours"):
        found = shade(_OnNodes(graph, palette), palette, (height, tint, polar), slope)
    inputs: dict[int | str, Any] = {
        "Base Color": found.color,
        "Roughness": found.roughness,
        "Specular IOR Level": found.sea * 0.25 * (not palette.glow) + 0.05,
    }
    if not look.is_tiled:
        with graph.frame("Bumps, finer than the mesh"):
            size = graph.vector("LENGTH", graph.value("ShaderNodeTexCoord", output="Object"))
            if look.palette == "MOON":
                grain = grain * 0.5 + _pits(graph, up, 19) * 0.8 + _pits(graph, up, 47) * 0.35
            bumps = {
                "Height": grain,
                "Distance": size * (abs(height) * 0.012 + 0.002),
                "Strength": 1 - found.sea,
            }
            inputs["Normal"] = graph.value("ShaderNodeBump", cast(dict, bumps))
    if palette.glow:
        inputs["Emission Color"] = graph.mix(found.sea, (0, 0, 0, 1), found.color)
        inputs["Emission Strength"] = palette.glow
    return inputs


def _pits(graph: Graph, up: Value, scale: float) -> Value:
    """Small craters, of the size that each one's cell draws."""
    cells = graph.node("ShaderNodeTexVoronoi", {"Vector": up, "Scale": scale}).outputs
    out = Value(graph, cells["Distance"]) / (graph.separate(Value(graph, cells["Color"]))[0] * 0.33 + 0.08)
    return graph.step(out, 0.2, 1, -1, 0.3) - graph.step(out, 0.95, 1.5, 0, 0.3)


def palette_in(material: Material | None, name: str) -> Palette:
    """With the ramps as they are in the material now."""
    palette = PALETTES_BY_NAME[name]
    nodes: Any = material.node_tree.nodes if material and material.node_tree else ()
    edited = {
        node.label: tuple((stop.position, *stop.color) for stop in node.color_ramp.elements)
        for node in nodes
        if node.type == "VALTORGB" and node.label in palette.ramps
    }
    return replace(palette, ramps={**palette.ramps, **edited})
