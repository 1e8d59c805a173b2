"""Game engines read these extra objects."""

from dataclasses import replace
from functools import partial

import bmesh
import bpy
import numpy as np
from mathutils import Matrix

from ...building.part import Geometry, Part, Role
from ...mesh.surface import Surface, empty_surface
from ...outputs.assets import Asset, outermost
from ..mesh import attributes
from ..mesh.attributes import mesh_of
from ..state.assembly import Assembly, name_for
from ..state.reconciler import add_part


def add_collider(assembly: Assembly, name: str, asset: Asset) -> None:
    part = Part("Collider", Role.COLLIDER, Geometry(partial(_hull_of, assembly)))
    add_part(assembly, part, asset.collider_name(name, assembly.body[0].name))


def _hull_of(assembly: Assembly) -> Surface:
    """Return the convex hull of the body's outermost vertices, with any edits that its meshes have."""
    body = set(assembly.body)
    point_sets = (
        attributes.read(mesh_of(obj), "position") + np.array(assembly.built[key].origin, np.float32)
        for key, obj in assembly.meshes.items()
        if obj in body
    )
    bm, mesh = bmesh.new(), bpy.data.meshes.new("~hull")
    try:
        for point in outermost(point_sets).tolist():
            bm.verts.new(point)
        bmesh.ops.convex_hull(bm, input=bm.verts[:])
        bmesh.ops.delete(bm, geom=[each for each in bm.verts if not each.link_faces])
        bmesh.ops.recalc_face_normals(bm, faces=bm.faces[:])
        bm.to_mesh(mesh)
        if not mesh.polygons:
            return empty_surface()
        return replace(attributes.read_surface(mesh), flat_faces=np.ones(len(mesh.polygons), bool))
    finally:
        bm.free()
        bpy.data.meshes.remove(mesh)


def group_levels(assemblies: list[Assembly], name: str) -> None:
    """Put each part's levels under an empty of their own, which FBX marks as a level group."""
    first = assemblies[0]
    for key, finest in first.meshes.items():
        if first.built[key].role is Role.COLLIDER or not mesh_of(finest).polygons:
            continue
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
