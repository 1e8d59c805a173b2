"""A sphere as a new object."""

import bpy
from bpy.types import Collection, Object
from mathutils import Matrix

from ..model.build import build
from ..model.sphere import Sphere
from .mesh_writers import write_mesh
from .transaction import all_or_nothing


def create_object(sphere: Sphere, name: str, collection: Collection, matrix: Matrix) -> Object:
    with all_or_nothing() as made:
        surface = build(sphere)
        mesh = made(bpy.data.meshes.new(name))
        write_mesh(mesh, surface)
        obj = made(bpy.data.objects.new(name, mesh))
        obj.matrix_world = matrix
        collection.objects.link(obj)
    return obj
