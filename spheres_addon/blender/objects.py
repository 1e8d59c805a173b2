"""A sphere as a new object."""

import bpy
from bpy.types import Collection, Object
from mathutils import Matrix

from ..model.build import build
from ..model.look import look_of
from ..model.sphere import Sphere
from .materials import material_for
from .mesh_writers import write_mesh
from .panorama_camera import update_camera
from .ripple import update_ripple
from .transaction import all_or_nothing


def create_object(sphere: Sphere, name: str, collection: Collection, matrix: Matrix) -> Object:
    with all_or_nothing() as made:
        look = look_of(sphere)
        material = material_for(look, made) if look else None
        surface = build(sphere)
        mesh = made(bpy.data.meshes.new(name))
        write_mesh(mesh, surface)
        if material:
            mesh.materials.append(material)
        obj = made(bpy.data.objects.new(name, mesh))
        obj.matrix_world = matrix
        collection.objects.link(obj)
        update_ripple(obj, sphere, made)
        update_camera(obj, sphere, made)
    return obj
