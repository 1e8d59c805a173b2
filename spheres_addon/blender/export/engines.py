"""Game engines read these extra objects."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import bmesh
import bpy
import numpy as np
from mathutils import Matrix

from ...building.names import with_ending
from ...building.part import CAMERA_KEY, Geometry, Part, Role
from ...errors import warn
from ...mesh.arrays import Floats
from ...mesh.surface import Surface, empty_surface
from ...outputs.assets import Asset, hull_gap, outermost
from ..mesh import attributes
from ..mesh.attributes import mesh_of
from ..state.assembly import Assembly, name_for
from ..state.reconciler import add_part


def add_collider(assembly: Assembly, name: str, asset: Asset) -> None:
    if asset.collider_shape == "MESH":
        _add_ground_colliders(assembly, name, asset)
        return
    hull = _hull_of(assembly)
    part = Part("Collider", Role.COLLIDER, Geometry(lambda: hull))
    for message in asset.collider_warnings(hull_gap(hull, _body_points(assembly)), len(assembly.body)):
        warn(message)
    add_part(assembly, part, asset.collider_name(name, [obj.name for obj in assembly.body]))


def _add_ground_colliders(assembly: Assembly, name: str, asset: Asset) -> None:
    """Add a bare copy of each of the body's meshes, as they are with any edits."""
    keys = {obj: key for key, obj in assembly.objects.items()}
    for obj, points in list(zip(assembly.body, _body_points(assembly), strict=True)):
        ground = partial(replace, attributes.read_surface(mesh_of(obj)), positions=points)
        part = Part(f"Collider{keys[obj]}", Role.COLLIDER, Geometry(ground))
        add_part(
            assembly, part, asset.collider_name(with_ending(name, f"_{keys[obj]}" if keys[obj] else ""), [])
        )


def _body_points(assembly: Assembly) -> Iterator[Floats]:
    """Yield the vertices of each of the body's meshes, in the root's space and with any edits."""
    for obj in assembly.body:
        matrix = np.array(Matrix() if obj == assembly.root else obj.matrix_basis, np.float32)
        yield attributes.read(mesh_of(obj), "position") @ matrix[:3, :3].T + matrix[:3, 3]


def _hull_of(assembly: Assembly) -> Surface:
    """Return the convex hull of the body's outermost vertices."""
    bm, mesh = bmesh.new(), bpy.data.meshes.new("~hull")
    try:
        for point in outermost(_body_points(assembly)).tolist():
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
    if camera := first.objects.get(CAMERA_KEY):  # FBX's exporter rolls a camera that has a grandparent
        camera.parent, camera.matrix_basis = None, first.root.matrix_basis @ camera.matrix_basis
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
