"""A model becomes objects for Blender's exporters, and an edited mesh becomes a surface for a model."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import Any

import bpy
import numpy as np
from bpy.types import Collection, Mesh, Object
from mathutils import Matrix

from ...mesh.arrays import Array, Floats
from ...mesh.surface import Attribute, Surface, attributes_of, hinted
from ...writers.model import MATERIAL_INDEX, Material, Model, Node
from ..mesh import attributes
from ..mesh.writers import MeshWriter
from .portable import material_block
from .scratch import scratch_collection

_READ_APART = "position", "custom_normal", "tangent"


@contextmanager
def as_objects(model: Model) -> Iterator[tuple[Collection, dict[Node, Object]]]:
    """Yield a collection that holds the model for the time, and each node's object."""
    names = {node.name for node, _ in model.nodes()}
    with scratch_collection([obj for obj in bpy.data.objects if obj.name in names]) as collection:
        blocks = {each: material_block(each) for each in model.materials()}
        objects = {node: _object(node, blocks) for node, _ in model.nodes()}
        for node, obj in objects.items():
            collection.objects.link(obj)
            for child in node.children:
                objects[child].parent = obj
        yield collection, objects


def _object(node: Node, blocks: dict[Material, bpy.types.Material]) -> Object:
    data: Any = None
    if node.surface:
        data = bpy.data.meshes.new(node.name)
        MeshWriter(_with_named_uvs(node.surface)).write(data, in_bulk=True)
        if data.uv_layers:
            data.uv_layers.active = data.uv_layers[0]
            data.uv_layers.active.active_render = True
        for material in node.materials:
            data.materials.append(blocks[material] if material else None)
    elif node.camera:
        data = bpy.data.cameras.new(node.name)
        data.sensor_fit = "HORIZONTAL"
        data.angle, _, data.clip_start, data.clip_end = node.camera
    obj = bpy.data.objects.new(node.name, data)
    obj.matrix_basis = Matrix(node.matrix.tolist())
    if node.is_level_group:
        obj["fbx_type"] = "LodGroup"
    return obj


def _with_named_uvs(surface: Surface) -> Surface:
    """Return it with its first UVs under the name that the user's materials know them by."""
    first = {surface.hints.uv_layer: surface.uvs, "Lightmap": surface.lightmap_uvs}
    layers = {Attribute(name, "CORNER", "FLOAT2"): uvs for name, uvs in first.items() if uvs is not None}
    return replace(surface, uvs=None, lightmap_uvs=None, extras={**layers, **surface.extras})


def read_edited(mesh: Mesh, built: Surface, *, needs_tangents: bool, all_attributes: bool) -> Surface:
    """Return a mesh that was once the `built` surface, as it is now.

    Of the attributes that the user has added, it has colours, UVs and those that start with `_`, or else all.
    """
    surface = attributes.read_triangulable(mesh)
    if not surface.face_count:
        return surface
    ours = {attributes.layer_of(each): each for each in attributes_of(built) if each.name != "uvs"}
    uv_names = [each.name for each in sorted(mesh.uv_layers, key=lambda layer: not layer.active_render)]
    table: dict[Attribute, Array] = {}
    named: dict[str, Any] = {"corner_normals": attributes.read_normals(mesh.corner_normals)}
    shown_colors = _shown_colors(mesh)
    for layer in sorted(_readable(mesh), key=lambda each: each.name != shown_colors):
        values, data_type = _values(mesh, layer), layer.data_type.replace("BYTE_COLOR", "FLOAT_COLOR")
        is_wanted = layer.name in uv_names or data_type == "FLOAT_COLOR" or layer.name.startswith("_")
        if [layer.name] == uv_names[:1]:
            named["uvs"], surface = values, hinted(surface, uv_layer=layer.name)
        elif layer.name == MATERIAL_INDEX.layer:
            table[MATERIAL_INDEX] = values.clip(0, max(len(mesh.materials) - 1, 0))
        elif (known := ours.get(layer.name)) and (known.domain, known.data_type) == (layer.domain, data_type):
            table[known] = values
        elif is_wanted or all_attributes:
            table[Attribute(layer.name, layer.domain, data_type, is_public=True)] = values
    named |= {each.name: values for each, values in table.items() if each.name}
    extras = {each: values for each, values in table.items() if not each.name}
    if attributes.has_tangents(mesh):
        named["tangents"] = attributes.read(mesh, "tangent")
    elif needs_tangents:
        named["tangents"] = _own_tangents(mesh)
    return replace(surface, **named, extras=extras)


def _shown_colors(mesh: Mesh) -> str:
    """Return the name of the colour attribute that its materials read, or else of its default one."""
    trees: list[Any] = [each.node_tree for each in mesh.materials if each and each.node_tree]
    names = (
        getattr(node, "layer_name", "") or getattr(node, "attribute_name", "")
        for tree in trees
        for node in tree.nodes
    )
    return next(
        (each for each in names if each in mesh.color_attributes), mesh.color_attributes.default_color_name
    )


def _readable(mesh: Mesh) -> list[Any]:
    return [
        each
        for each in mesh.attributes
        if attributes.is_readable(each) or each.data_type == "BYTE_COLOR"
        if not each.name.startswith(".") and each.name not in _READ_APART
    ]


def _values(mesh: Mesh, layer: Any) -> Array:
    if layer.data_type != "BYTE_COLOR":
        return attributes.read(mesh, layer.name)
    layer.data.foreach_get("color", values := np.empty(4 * len(layer.data), np.float32))
    return values.reshape(-1, 4)


def _own_tangents(mesh: Mesh) -> Floats | None:
    with suppress(RuntimeError):  # It has faces of over four corners, or no UVs.
        mesh.calc_tangents()
        mesh.loops.foreach_get("tangent", values := np.empty(3 * len(mesh.loops), np.float32))
        return values.reshape(-1, 3)
    return None
