"""Only a renderer can tell the colours of a material that the user has made. Cycles bakes them."""

from contextlib import suppress
from typing import Any

import bpy
import numpy as np
from bpy.types import Object
from mathutils import Matrix

from ...form.dials import UNFOLD
from ...looks.air import GAS_KEY, LAYER_KEY, OZONE_KEY
from ...mesh.arrays import Floats
from ...quiet import silenced
from ...settings.types.grid_types import UVSphere
from ..images.reading import pixels_of
from ..nodes.ownership import has_recipe
from ..state import stored
from ..state.assembly import Assembly
from ..state.dials import dial_modifiers
from ..state.reconciler import create
from ..state.scene.placement import sphere_matrix
from ..state.scene.viewing import reach_of
from ..versions import modifier_input, set_modifier_input
from .scratch import scratch_collection

_EXPORTABLE = "TEX_IMAGE", "RGB", "VERTEX_COLOR", "ATTRIBUTE"
_NOT_DIFFUSE = "Metallic", "Transmission Weight", "Coat Weight", "Specular IOR Level"


def _copy_to_bake(obj: Object, world: Floats) -> Object:
    """Return a copy in the sphere's space, folded and without air, whose base colour is all diffuse."""
    copy = obj.copy()
    copy.parent, copy.hide_render = None, False
    copy.constraints.clear()
    if copy.animation_data:
        copy.animation_data.action = None
    copy.matrix_basis = Matrix()
    copy.parent = bpy.data.objects.new("Bake", None)  # An object's own transform cannot hold a shear.
    copy.matrix_parent_inverse = Matrix((np.linalg.inv(world) @ np.array(obj.matrix_world)).tolist())
    for key in GAS_KEY, OZONE_KEY, LAYER_KEY:
        copy[key] = 0.0, 0.0, 0.0
    for modifier in dial_modifiers([copy]):
        with suppress(StopIteration):  # It may not have that dial.
            owner, path = modifier_input(modifier, UNFOLD.label)
            owner.driver_remove(path)
            set_modifier_input(modifier, UNFOLD.label, 0.0)
    for slot in (each for each in copy.material_slots if each.material):
        material, slot.link = slot.material.copy(), "OBJECT"
        slot.material = _without_metal(material)
    return copy


def _without_metal(material: Any) -> Any:
    nodes = material.node_tree.nodes if material.node_tree else ()
    for shader in (each for each in nodes if each.type == "BSDF_PRINCIPLED"):
        for socket in (shader.inputs[name] for name in _NOT_DIFFUSE):
            socket.default_value = 0
            for link in socket.links:
                material.node_tree.links.remove(link)
    return material


def baked_colors(assembly: Assembly, width: int) -> Floats:
    """Return the body's colour, or else its glow, as a lat/lon image in linear RGBA."""
    sphere, world = stored.as_built(assembly.root), sphere_matrix(assembly.root)
    radius = 2 * reach_of(assembly) / np.linalg.svd(world[:3, :3], compute_uv=False).min()
    # Rays go inward from this ball, along its normals, which all meet at the centre.
    ball = UVSphere(radius=radius / min(sphere.axis_scale), segments=256, rings=128, material="FLAT")
    with scratch_collection() as collection:
        scene: Any = bpy.data.scenes.new("Bake")
        scene.render.engine, scene.cycles.samples = "CYCLES", 1
        scene.frame_current = bpy.context.scene.frame_current
        target = create(ball, "Bake", collection, Matrix()).root
        image: Any = bpy.data.images.new("Bake", width, width // 2, float_buffer=True)
        target.active_material = target.active_material.copy()  # Another sphere may share it.
        nodes: Any = target.active_material.node_tree.nodes
        nodes.active = nodes.new("ShaderNodeTexImage")
        nodes.active.image = image
        objects = [
            target,
            *(_copy_to_bake(each, world @ np.diag([*sphere.axis_scale, 1])) for each in assembly.body),
        ]
        for obj in objects:
            scene.collection.objects.link(obj)
        colors = np.zeros((width // 2, width, 4), np.float32) + (0, 0, 0, 1)  # noqa: RUF005
        context = {"scene": scene, "view_layer": scene.view_layers[0], "selected_objects": objects}
        with bpy.context.temp_override(**context, active_object=target, object=target), silenced():
            for kind in "DIFFUSE", "EMIT":
                bpy.ops.object.bake(type=kind, pass_filter={"COLOR"}, use_selected_to_active=True, margin=2)
                colors[..., :3] = pixels_of(image)[..., :3]
                if colors[..., :3].any():
                    break
    return (colors[:, ::-1] if sphere.inside else colors).astype(np.float32)


def _base_colors(material: Any) -> list[Any]:
    nodes = material.node_tree.nodes if material and material.node_tree else ()
    return [each.inputs["Base Color"] for each in nodes if each.type == "BSDF_PRINCIPLED"]


def single_color(material: Any) -> tuple[float, ...] | None:
    """Return a material's base colour, unless its nodes work that out."""
    if not (inputs := _base_colors(material)):
        return material.diffuse_color[:3]
    return None if inputs[0].is_linked else inputs[0].default_value[:3]


def procedural_color(material: Any) -> Any:
    """Return the input for a material's base colour, if it comes from nodes that no exporter can follow."""
    inputs = _base_colors(material)
    if len(inputs) != 1 or not inputs[0].is_linked or has_recipe(material):
        return None
    return None if inputs[0].links[0].from_node.type in _EXPORTABLE else inputs[0]


def with_color_map(material: Any, image: Any) -> Any:
    """Return a copy of the material that takes its base colour from the image."""
    name, copy = material.name, material.copy()
    node = copy.node_tree.nodes.new("ShaderNodeTexImage")
    node.image, copy.name = image, f"{name} Baked"
    copy.node_tree.links.new(node.outputs["Color"], procedural_color(copy))
    return copy
