"""Any object can be put in a sphere's air. Its material then gets the haze, and in EEVEE the air's light.

The sphere has one group for all such materials. That reads the sphere's place and air from driven properties
of the scene, which work without the add-on.
"""

from collections import defaultdict
from functools import partial, reduce
from math import pi

import bpy
from bpy.types import NodeTree

from ....fields.air.medium import GROUND_ALBEDO
from ....looks import air
from ...transaction import NewBlocks
from ..graph import Graph, Value, ufunc
from ..groups import Group, Socket
from ..sun import scene_property, sun_of
from .haze import Air, amount_when_unfolded, haze_in, in_working_space

NAME_KEY = "_spheres_air_name"  # on that group and on its sphere
AIR_KEYS = air.SCALE_KEY, air.CENTRE_KEY, air.GAS_KEY, air.OZONE_KEY, air.LAYER_KEY
_SURFACE = (
    Socket("Shader", "Shader", "The surface"),
    Socket("Color", "Color", "Its own", (0, 0, 0, 1)),
    Socket("Alpha", "Float", "Its own", 1.0),
    Socket("Normal", "Vector", "Its own, if that is not the mesh's"),
    Socket("Sunlit", "Float", "0 for a surface that glows, which a low sun must not dim", 1.0),
)


def scene_key(name: str, part: str) -> str:
    """Return the scene's property for a column of an air's matrix, one of its `AIR_KEYS`, or its state."""
    return f"_spheres_air_{name}_{part.rpartition('_')[2]}"


def _air_of(
    name: str, graph: Graph, shader: Value, color: Value, alpha: Value, own_normal: Value, is_sunlit: Value
) -> list[Value]:
    with graph.frame("The sphere and its air"):
        *axes, origin, scale, centre, gas, ozone, layer, state = (
            scene_property(graph, scene_key(name, part))[1] for part in (*"0123", *AIR_KEYS, "state")
        )
        is_traced, amount, unfold = graph.separate(state)
    with graph.frame("From the world's space to the unit sphere's"):
        rows = [graph.vector("CROSS_PRODUCT", axes[each - 2], axes[each - 1]) for each in range(3)]
        factors = graph.scaled(scale, 1 / graph.dot(rows[0], axes[0]))
        for axis, offset in zip(axes, graph.separate(centre), strict=True):
            origin = graph.vector("MULTIPLY_ADD", axis, offset, origin)
        position, incoming, normal = (
            graph.value("ShaderNodeNewGeometry", output=name) for name in ("Position", "Incoming", "Normal")
        )
        point, backward, sun = (
            graph.combine(*(graph.dot(row, each) for row in rows)) * factors
            for each in (position - origin, incoming, sun_of(graph).direction)
        )
        # The shell itself lies before what is beyond it.
        is_within = graph.length(point) < graph.separate(layer)[0] + 1
    amount = amount_when_unfolded(graph, amount, unfold) * is_within
    here = Air(point, backward, graph.unit(sun), origin, gas, ozone, layer, is_traced, amount)
    haze = in_working_space(graph, haze_in(graph, here, is_ground=True))
    with graph.frame("A shader can be dimmed only evenly, so a matt copy makes up the colour"):
        factors = haze.transmittance * graph.vector("MULTIPLY_ADD", haze.sun_tint - 1, is_sunlit, (1, 1, 1))
        least = reduce(ufunc.minimum, graph.separate(factors))
        normal = graph.vector("MULTIPLY_ADD", normal, graph.length(own_normal) < 0.5, own_normal)
        matt = graph.value(
            "ShaderNodeBsdfDiffuse", {0: graph.scaled(color * (factors - least), alpha), "Normal": normal}
        )
        # Where the surface is clear, what lies behind it has its own haze.
        dimmed = graph.value("ShaderNodeMixShader", {0: (1 - least) * alpha, 1: shader})
    with graph.frame("The light of the sky and the ground, where that is not traced, and the haze"):
        up = graph.unit(position - origin)
        downward = graph.dot(normal, up) * -0.5 + 0.5
        bounced = ufunc.maximum(graph.dot(up, sun_of(graph).direction), 0) * downward * (GROUND_ALBEDO / pi)
        ambient = graph.scaled(haze.skylight, 1 - downward * 0.7) + graph.scaled(haze.sunlight, bounced)
        emitted = graph.scaled(color * ambient * haze.transmittance, haze.is_estimated) + haze.radiance
        added = graph.value(
            "ShaderNodeAddShader", {0: matt, 1: graph.value("ShaderNodeEmission", {0: emitted, 1: alpha})}
        )
    return [graph.value("ShaderNodeAddShader", {0: dimmed, 1: added})]


def groups_of_props() -> dict[str, list[NodeTree]]:
    """Return the groups for props, by the name of their air."""
    found = defaultdict(list)
    for group in bpy.data.node_groups:
        if name := group.get(NAME_KEY):
            found[name].append(group)
    return found


def group_for(name: str, sphere_name: str, new_blocks: NewBlocks) -> NodeTree:
    if tree := next((each for each in groups_of_props().get(name, ()) if not each.library), None):
        return tree
    tree = new_blocks.add(bpy.data.node_groups.new(f"Air of {sphere_name}", "ShaderNodeTree"))
    tooltip = "The air of one sphere, for the objects in it"
    Group(tree.name, tooltip, _SURFACE, _SURFACE[:1], partial(_air_of, name), "ShaderNodeTree").fill(
        tree, new_blocks
    )
    tree[NAME_KEY] = name
    return tree
