"""These are the nodes of a baked look."""

from ...looks.bodies.baked import BakedLook
from ...looks.map_names import COLOR_MAP, GLOW_MAP, NORMAL_MAP
from ..nodes.dial_values import unfolded
from ..nodes.graph import Graph, Sockets, Value
from ..nodes.lookups import Images, lookup_for, texels
from .lit import MATT, lit_surface


def baked_nodes(graph: Graph, look: BakedLook, images: Images) -> Value:
    image_look = look.as_image_look()
    found = texels(graph, images, lookup_for(graph, image_look))
    if look.plain_material().is_unlit:
        return graph.value("ShaderNodeEmission", {0: found[COLOR_MAP].color})
    own: Sockets = {"Normal": _baked_normal(graph, look, found.pop(NORMAL_MAP).color)}
    if look.plain_material().is_matt:
        own |= MATT
    if look.plain_material().is_metal:
        own["Metallic"] = 1.0
    if GLOW_MAP in found:
        own |= {"Emission Color": found[GLOW_MAP].color, "Emission Strength": 1.0}
    return lit_surface(graph, image_look, found, own)


def _baked_normal(graph: Graph, look: BakedLook, color: Value) -> Value:
    """Return the normal along the mesh's `tangent`, as baked. Blender's tangents part at the seam."""
    with graph.frame("The baked normal, along the attribute tangent"):
        up, along = graph.value("ShaderNodeTexCoord", output="Normal"), graph.attribute("tangent", "Vector")
        if "unfold" in look.dials:
            mirror = (1, -1 if look.sphere.inside else 1, 1)
            along = unfolded(graph, look, along * mirror) * mirror
        sideways = graph.vector("NORMALIZE", graph.vector("CROSS_PRODUCT", up, along))
        x, y, z = graph.separate(color * 2 - 1)
        normal = (
            graph.scaled(graph.vector("CROSS_PRODUCT", sideways, up), x)
            + graph.scaled(sideways, y)
            + graph.scaled(up, z)
        )
        return graph.value("ShaderNodeNormalMap", {"Color": normal * 0.5 + 0.5}, space="OBJECT")
