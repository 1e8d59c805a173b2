"""These are the nodes of the look of scattered rocks and trees."""

from ...looks.scattered import GROUND_COLOR, MEASURES, ScatterLook
from ...mesh.instances import TONE
from ..nodes.dial_values import instance_attribute
from ..nodes.graph import Graph, Sockets, Value, bump
from ..nodes.lookups import Images
from ..shaders.lit import MATT, principled


def scatter_nodes(graph: Graph, look: ScatterLook, images: Images) -> Value:
    with graph.frame("Each has a colour of its own"):
        color, _ = graph.ramp("Colour by Tone", graph.attribute(TONE.layer), look.tones)
        chance = graph.value("ShaderNodeObjectInfo", output="Random")
        color = graph.mix(chance, color * (0.7, 0.8, 0.85), color * (1.4, 1.2, 1.05))
    with graph.frame("From afar it takes the ground's"):
        size = graph.separate(instance_attribute(graph, MEASURES.layer))[2]
        sizes_away = graph.value("ShaderNodeCameraData", output="View Distance") / size
        ground = graph.in_working_space(instance_attribute(graph, GROUND_COLOR.layer))
        color = graph.mix(graph.smoothstep(sizes_away, 40, 300, look.dust, 0.9), color, ground)
    own: Sockets = {"Base Color": color, **MATT}
    if look.dust:
        with graph.frame("Stone is rough and mottled"):
            grain = graph.noise(graph.value("ShaderNodeTexCoord", output="Object") + chance * 9, 5, 4, 0.7)
            own |= {"Base Color": graph.scaled(color, grain * 1.3 + 1), "Normal": bump(graph, grain, 0.12)}
    return principled(graph, look, {}, own)


NODES = {ScatterLook: scatter_nodes}
