"""The extra objects that game engines read."""

import bmesh
import bpy
from bpy.types import Object
from mathutils import Matrix

from ...outputs.assets import Asset, outermost
from ..mesh import attributes
from ..mesh.attributes import mesh_of
from ..state.assembly import Assembly, name_for


def add_collider(assembly: Assembly, name: str, asset: Asset) -> Object:
    """The hull of the ground's outermost vertices."""
    ground = assembly.ground
    own_name = asset.collider_name(name, ground[0].name)
    bm = bmesh.new()
    try:
        for point in outermost(attributes.read(mesh_of(obj), "position") for obj in ground).tolist():
            bm.verts.new(point)
        bmesh.ops.convex_hull(bm, input=bm.verts[:])
        bmesh.ops.delete(bm, geom=[each for each in bm.verts if not each.link_faces])
        bmesh.ops.recalc_face_normals(bm, faces=bm.faces[:])
        bm.to_mesh(mesh := bpy.data.meshes.new(own_name))
    finally:
        bm.free()
    collider = bpy.data.objects.new(own_name, mesh)
    collider.matrix_world, collider.display_type = assembly.root.matrix_basis, "WIRE"
    assembly.collections[0].objects.link(collider)
    return collider


def group_levels(assemblies: list[Assembly], name: str) -> None:
    """Each part's levels go under an empty of their own, which FBX marks as a level group."""
    first = assemblies[0]
    for key in [key for key, obj in first.meshes.items() if mesh_of(obj).polygons]:
        group = bpy.data.objects.new(name_for(name, first.built[key]), None)
        group.matrix_world, group["fbx_type"] = first.root.matrix_basis, "LodGroup"
        first.collections[0].objects.link(group)
        for obj in (each.objects[key] for each in assemblies if key in each.objects):
            obj.parent = group
    for root in (each.root for each in assemblies):
        if root.parent:
            root.matrix_basis = Matrix()

        elif not root.children:
            bpy.data.objects.remove(root)
