"""An exporter understands only plain materials: image files that are read through the UVs."""

from collections.abc import Mapping
from functools import partial

import bpy
from bpy.types import Image, Material

from ...looks.image import ImageLook
from ...looks.look import Look
from ...looks.map_names import COLOR_MAP, GLOW_MAP, NIGHT_MAP
from ...looks.textures import Textures
from ...outputs import formats
from ...outputs.formats import has_corner_colors
from ...settings.sphere import Sphere
from ..materials.library import new_material
from ..materials.lit import principled
from ..nodes.graph import Graph, Sockets, Value, see_through
from ..nodes.lookups import Images, Texel, texels, texture_node
from ..transaction import NewBlocks
from .map_files import Destination, map_files
from .mesh_fitting import COLOR_LAYER


def portable_material(look: Look, sphere: Sphere, name: str, to: Destination) -> Material:
    """Return a new material that shows the look as well as the format can."""
    if has_corner_colors(look, to.file_format):
        files: Images = {}
        surface = partial(_corner_surface, look=look)
    else:
        files = map_files(look, sphere, to)
        build = _gltf_surface if to.file_format is formats.GLTF else _plain_surface
        surface = partial(build, look=look, files=files, wraps=sphere.uvs_wrap)
    material = new_material(look, files, surface, NewBlocks())
    material.name = name if name not in bpy.data.materials else f"{name} Surface"
    material.use_backface_culling = look.is_translucent and not look.plain_material().is_two_sided
    if look.is_translucent:
        material.surface_render_method = "BLENDED"
    return material


def _corner_surface(graph: Graph, look: Look) -> Value:
    color = graph.value("ShaderNodeVertexColor", layer_name=COLOR_LAYER)
    return _plain_bsdf(graph, look, {}, {"Base Color": color})


def _plain_surface(graph: Graph, look: Look, files: Images, wraps: bool) -> Value:
    extension = "REPEAT" if wraps else "EXTEND"
    found = texels(graph, files, lambda name, image: texture_node(graph, image, None, extension=extension))
    return _plain_bsdf(graph, look, found, {})


def _gltf_surface(graph: Graph, look: Look, files: Images, wraps: bool) -> Value:
    def lookup(name: str, image: Image) -> Texel:
        place = None
        if wraps:
            # The exporter reads just these nodes as "repeat across, clamp at the poles".
            u, v, _ = graph.separate(graph.value("ShaderNodeUVMap"))
            place = graph.combine(graph.math("WRAP", u, 0, 1), v)
        return texture_node(graph, image, place, extension="EXTEND")

    found, plain = texels(graph, files, lookup), look.plain_material()
    if not plain.is_unlit:
        return _plain_bsdf(graph, look, found, {})
    texel = found[COLOR_MAP]  # wired straight to the output, it becomes an unlit material
    return see_through(graph, texel.color, texel.alpha()) if plain.has_alpha else texel.color


def _plain_bsdf(graph: Graph, look: Look, found: Mapping[str, Texel], own: Sockets) -> Value:
    plain = look.plain_material()
    if light := found.get(COLOR_MAP if plain.is_unlit else NIGHT_MAP):
        strength = 1 if GLOW_MAP in look.maps else look.textures.night_strength  # a glow has it painted in
        own |= {"Emission Color": light.color, "Emission Strength": strength}
    if plain.is_unlit:
        own |= {"Base Color": (0, 0, 0, 1), "Specular IOR Level": 0}
    if plain.is_matt:
        own["Roughness"] = 1
    if plain.opacity < 1:
        own["Alpha"] = plain.opacity
    # The maps have the ranges, bumps and projections of the user's images painted into them already.
    as_painted = ImageLook(color=look.color, textures=Textures(has_alpha=plain.has_alpha))
    return principled(graph, as_painted, found, own)
