"""Blender's Boolean modifier fuses closed meshes into one."""

import bpy
from bpy.types import BooleanModifier

from ...mesh.surface import Surface
from ..versions import HAS_MANIFOLD_SOLVER
from . import attributes
from .writers import MeshWriter


def unite(surfaces: list[Surface]) -> Surface | None:
    if not HAS_MANIFOLD_SOLVER:
        return None
    scene, meshes = bpy.data.scenes.new("~union"), [bpy.data.meshes.new("~union") for _ in surfaces]
    body, *others = objects = [bpy.data.objects.new("~union", mesh) for mesh in meshes]
    try:
        for obj, mesh, surface in zip(objects, meshes, surfaces, strict=True):
            MeshWriter(surface).write(mesh)
            scene.collection.objects.link(obj)
        for other in others:
            union = body.modifiers.new(other.name, "BOOLEAN")
            assert isinstance(union, BooleanModifier)
            union.operation, union.solver, union.object = "UNION", "MANIFOLD", other
        (layer := scene.view_layers[0]).update()
        return attributes.read_triangulable(attributes.mesh_of(body.evaluated_get(layer.depsgraph)))
    finally:
        bpy.data.batch_remove([*objects, *meshes, scene])
