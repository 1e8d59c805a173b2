"""A user's material is put in a sphere's air by an output of its own for each renderer.

Its own nodes and links stay as they are, and so exporters, which take the active output, still read them.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import bpy
from bpy.types import Material, NodeTree, Object

from ...errors import listed, warn
from ..nodes import ownership
from ..nodes.sky.props import NAME_KEY
from ..versions import ensure_node_tree

_ADDED = "_spheres_in_air"  # on each node that a material gains
_TARGET = "_spheres_target"  # on an output of the user's, as that was before
_SAMPLING = "_spheres_emission_sampling"  # on the material, as that was before
_COLOR_INPUTS = "Base Color", "Color"


def _added_nodes(material: Any) -> list[Any]:
    return [each for each in (material.node_tree.nodes if material.node_tree else ()) if each.get(_ADDED)]


def _air_of(material: Material) -> NodeTree | None:
    groups = (each.node_tree for each in _added_nodes(material) if each.type == "GROUP")
    return next((each for each in groups if each and each.get(NAME_KEY)), None)


def set_air(objects: Iterable[Object], air: NodeTree | None) -> None:
    """Put the objects' materials in this air, or with None take them out."""
    slots: dict[Any, list[Any]] = {}
    for slot in (slot for obj in objects for slot in obj.material_slots if slot.material):
        slots.setdefault(slot.material, []).append(slot)
    if linked := [each for each in slots if each.library or each.override_library]:
        names = listed([repr(each.name) for each in linked])
        warn(f"a linked material is left alone: make {names} local first")
    for material, own in slots.items():
        if material in linked or (
            (present := _air_of(material)) == air and (not air or _is_current(material))
        ):
            continue
        # Haze does no harm to other users, unless they are in another air or Spheres looks after them.
        if (present not in (None, air) or ownership.has_recipe(material)) and _has_other_users(material, own):
            material = material.copy()
            for slot in own:
                slot.material = material
        _take_out(material)
        if air:
            _put_in(material, air)


def _is_current(material: Any) -> bool:
    """Return whether the air is still round the shaders that the material's own output takes."""
    tree = material.node_tree
    own = next((each for each in tree.nodes if each.type == "OUTPUT_MATERIAL" and not each.get(_ADDED)), None)
    source = own.inputs[0].links[0].from_node if own and own.inputs[0].is_linked else None
    if source is None or source.type in ("MIX_SHADER", "REROUTE"):
        return True
    return any(each.to_node.get(_ADDED) for each in source.outputs[0].links)


def _has_other_users(material: Material, own: list[Any]) -> bool:
    ours = {each.id_data for each in own}
    others = (
        obj for obj in bpy.data.objects if obj not in ours and obj.data not in {each.data for each in ours}
    )
    return any(slot.material == material for obj in others for slot in obj.material_slots)


@contextmanager
def out_of_air(objects: Iterable[Object]) -> Iterator[None]:
    """Take a sphere that is a prop out of the air for a while, so that its materials count as its own."""
    airs = {obj.name: air for obj in objects if obj.active_material and (air := _air_of(obj.active_material))}
    try:
        set_air([bpy.data.objects[name] for name in airs], None)
        yield
    finally:
        for air in set(airs.values()):
            names = (name for name in airs if airs[name] == air and name in bpy.data.objects)
            set_air([bpy.data.objects[name] for name in names], air)


def _put_in(material: Any, air: NodeTree) -> None:
    tree = _tree_of(material)
    own_outputs = {engine: tree.get_output_node(engine) for engine in ("CYCLES", "EEVEE")}
    active, hazer = tree.nodes.active, _Hazer(material, air)
    for row, (engine, own) in enumerate(own_outputs.items()):
        if own is None or not own.inputs[0].is_linked:
            continue
        output = hazer.new_node("ShaderNodeOutputMaterial", own, (400, -180 * row))
        output.target = engine
        for old, new in zip(own.inputs, output.inputs, strict=True):
            if old.is_linked:
                source = old.links[0].from_socket
                tree.links.new(hazer.hazed(source) if old == own.inputs[0] else source, new)
        if own.target == engine:  # Or it would rival the new one.
            own[_TARGET], own.target = engine, "ALL"
    tree.nodes.active = active
    if hasattr(material, "cycles") and not any(map(_glows, tree.nodes)):  # Sampling a haze as a lamp is slow.
        material[_SAMPLING], material.cycles.emission_sampling = material.cycles.emission_sampling, "NONE"


def _take_out(material: Any) -> None:
    for node in _added_nodes(material):
        for socket in (each for each in node.inputs if hasattr(each, "default_value")):
            socket.driver_remove("default_value")
        material.node_tree.nodes.remove(node)
    for node in material.node_tree.nodes if material.node_tree else ():
        if target := node.pop(_TARGET, None):
            node.target = target
    if sampling := material.pop(_SAMPLING, None):
        material.cycles.emission_sampling = sampling


def _tree_of(material: Any) -> Any:
    """Return its nodes. One that has none gets a Principled BSDF with its plain values."""
    if material.node_tree is None:
        inputs = next(
            each for each in ensure_node_tree(material).nodes if each.type == "BSDF_PRINCIPLED"
        ).inputs
        plain = material.diffuse_color, material.metallic, material.roughness
        for name, value in zip(("Base Color", "Metallic", "Roughness"), plain, strict=True):
            inputs[name].default_value = value  # type: ignore[attr-defined]
    return material.node_tree


class _Hazer:
    """This class makes a copy of a material's chain of shaders, with the air round each surface."""

    def __init__(self, material: Any, air: NodeTree) -> None:
        self._material, self._tree, self._air = material, material.node_tree, air
        self._done: dict[Any, Any] = {}

    def new_node(self, kind: str, beside: Any, offset: tuple[int, int]) -> Any:
        node = self._tree.nodes.new(kind)
        node[_ADDED], node.label, node.parent, node.select = True, "In Air", beside.parent, False
        node.location = beside.location[0] + offset[0], beside.location[1] + offset[1]
        return node

    def hazed(self, shader: Any) -> Any:
        """Return the output that stands for a shader's. What is clear, such as round a leaf, gets no haze."""
        node = shader.node
        if node.type == "REROUTE" and node.inputs[0].is_linked:
            return self.hazed(node.inputs[0].links[0].from_socket)
        if node.type in ("BSDF_TRANSPARENT", "HOLDOUT"):
            return shader
        if shader not in self._done:
            self._done[shader] = self._mixed(node) if node.type == "MIX_SHADER" else self._in_air(shader)
        return self._done[shader]

    def _mixed(self, own: Any) -> Any:
        mix = self.new_node("ShaderNodeMixShader", own, (200, 200))
        self._follow(own.inputs[0], mix.inputs[0])
        for old, new in zip(own.inputs[1:], mix.inputs[1:], strict=True):
            if old.is_linked:
                self._tree.links.new(self.hazed(old.links[0].from_socket), new)
        return mix.outputs[0]

    def _in_air(self, shader: Any) -> Any:
        surface, node = shader.node, self.new_node("ShaderNodeGroup", shader.node, (280, 220))
        node.node_tree, node.show_options = self._air, False
        self._tree.links.new(shader, node.inputs["Shader"])
        node.inputs["Sunlit"].default_value = not _glows(surface)
        color = next(filter(None, map(surface.inputs.get, _COLOR_INPUTS)), None)
        if color and color.type == "RGBA" and surface.type != "EMISSION":
            self._follow(color, node.inputs["Color"])
        if surface.type == "BSDF_PRINCIPLED":
            self._follow(surface.inputs["Alpha"], node.inputs["Alpha"])
        if (normal := surface.inputs.get("Normal")) and normal.is_linked:
            self._follow(normal, node.inputs["Normal"])
        return node.outputs[0]

    def _follow(self, source: Any, target: Any) -> None:
        """Give an input what another has: its link, or drivers that follow its edits and keys."""
        if source.is_linked:
            self._tree.links.new(source.links[0].from_socket, target)
            return
        target.default_value, curves = source.default_value, target.driver_add("default_value")
        for curve in curves if source.type == "RGBA" else [curves]:
            curve.driver.type, origin = "SUM", curve.driver.variables.new().targets[0]
            origin.id_type, origin.id = "MATERIAL", self._material
            origin.data_path = f"node_tree.{source.path_from_id('default_value')}"
            origin.data_path += f"[{curve.array_index}]" if source.type == "RGBA" else ""


def _glows(node: Any) -> bool:
    if (strength := node.inputs.get("Emission Strength")) and (color := node.inputs.get("Emission Color")):
        return bool(
            (strength.is_linked or strength.default_value)
            and (color.is_linked or any(color.default_value[:3]))
        )
    return node.type == "EMISSION"
