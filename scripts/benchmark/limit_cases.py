"""These cases measure an add-on's limit: the time to copy finished arrays into a new mesh and object.

The copy uses `foreach_set` on attributes, with Blender's own data types, which is as quick as `memmove`. The
older properties, such as `vertices.co` and `loops.vertex_index`, are about ten times as slow. Like our
writer, it asks for huge pages.
"""

from functools import cache, partial

import bpy
import numpy as np
from figures import Target, times
from measuring import Case

from spheres_addon import CubeSphere, Icosphere, Sphere, Surface, UVSphere, build
from spheres_addon.blender.mesh.huge_pages import advise_huge_pages
from spheres_addon.blender.versions import SEAM_ATTRIBUTE

# Each sphere is keyed by the name of the case that adds it with our operator.
SPHERES: dict[str, Sphere] = {
    "icosphere 256": Icosphere(resolution=256),
    "cube_sphere 500": CubeSphere(resolution=500),
    "uv_sphere 1024 × 512": UVSphere(segments=1024, rings=512),
}


@cache
def finished_surface(name: str) -> Surface:
    return build(SPHERES[name])


def _fill(attribute: bpy.types.Attribute, member: str, values: np.ndarray) -> None:
    advise_huge_pages(attribute.data, values.nbytes)
    attribute.data.foreach_set(member, values.ravel())


def copy_into_blender(name: str) -> None:
    """Add an object with the surface's mesh. None of our own writers is used, so that they are measured."""
    surface = finished_surface(name)
    mesh = bpy.data.meshes.new("Sphere")
    layers = mesh.attributes
    mesh.vertices.add(len(surface.positions))
    _fill(layers["position"], "vector", surface.positions)
    mesh.edges.add(len(surface.edges))
    _fill(layers[".edge_verts"], "value", surface.edges)
    mesh.loops.add(len(surface.corner_verts))
    _fill(layers[".corner_vert"], "value", surface.corner_verts)
    _fill(layers[".corner_edge"], "value", surface.corner_edges)
    mesh.polygons.add(surface.face_count)
    mesh.polygons.foreach_set("loop_start", surface.face_starts[:-1].view(np.uint32))
    _fill(layers.new("UVMap", "FLOAT2", "CORNER"), "vector", surface.uvs)
    _fill(layers.new(SEAM_ATTRIBUTE, "BOOLEAN", "EDGE"), "value", surface.seams)
    mesh.update()
    bpy.context.collection.objects.link(bpy.data.objects.new("Sphere", mesh))
    bpy.context.view_layer.update()  # as Blender does after any operator


CASES = {
    f"Limit, {name}": Case(partial(copy_into_blender, name), partial(finished_surface, name))
    for name in SPHERES
}
# These two parts of an operator's work show where the rest of its time goes.
for name, sphere in SPHERES.items():
    CASES[f"Limit, {name}: the shape alone"] = Case(sphere.shape)
    CASES[f"Limit, {name}: all arrays"] = Case(partial(build, sphere))
TARGETS = [
    Target(f"Limit: {name}, time over copying finished arrays", "≤", 3, times(name, f"Limit, {name}"))
    for name in SPHERES
]
