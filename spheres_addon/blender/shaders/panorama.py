"""These are the nodes of the panorama look."""

from ...form.framing import WHOLE_IMAGE
from ...looks.bodies.panorama import PanoramaLook
from ..nodes.coordinates import Place, map_place
from ..nodes.graph import Graph, Value, see_through
from ..nodes.lookups import Images, lookup_for, texels


def panorama_nodes(graph: Graph, look: PanoramaLook, images: Images) -> Value:
    frame = look.textures.mapping.frame
    assert frame
    u, v = moved = map_place(graph, look)
    east, north = look.scroll
    if east or north:
        seconds = graph.driven(
            "Seconds", "(frame - 1) * fps_base / fps", fps="render.fps", fps_base="render.fps_base"
        )
        moved = u - graph.math("FRACT", seconds * east), v - graph.math("FRACT", seconds * north)
    place = Place(*moved, (bool(east) or frame.width == 1, bool(north)), has_poles=not north)
    texel = texels(graph, images, lookup_for(graph, look, place))["texture"]
    glow = graph.value("ShaderNodeEmission", {"Color": texel.color})
    if look.textures.has_alpha:
        glow = see_through(graph, glow, texel.alpha())
    if look.mask == WHOLE_IMAGE:
        return glow
    left, bottom, right, top = look.mask
    u = graph.math("FRACT", u) if frame.width == 1 else graph.clamp(u, 0, 1)
    v = graph.clamp(v, 0, 1)
    sides_passed = (u < left) + (u > right) + (v < bottom) + (v > top)
    return see_through(graph, glow, sides_passed < 0.5)
