"""This module holds what differs between the supported versions of Blender."""

from typing import Any

import bpy
from bpy.types import ID, Material, NodeTree

_VERSION = tuple(bpy.app.version)

# Before 4.5 custom normals can only be set all at once, which takes seconds on a dense mesh.
HAS_NORMAL_ATTRIBUTE = _VERSION >= (4, 5)
SEAM_ATTRIBUTE = "uv_seam" if _VERSION >= (4, 5) else ".uv_seam"
HAS_FREESTYLE_ATTRIBUTES = _VERSION >= (5, 0)
ALWAYS_USES_NODES = _VERSION >= (5, 1)  # for a lamp
HAS_MANIFOLD_SOLVER = _VERSION >= (4, 5)  # the older Boolean solvers take minutes on a globe
HAS_POINT_SHADER = _VERSION >= (4, 5)  # Vulkan sizes points in no other
RELATIVE_PATHS = {"PATH_SUPPORTS_BLEND_RELATIVE"} if _VERSION >= (4, 5) else set()
IS_WHEEL = not bpy.app.binary_path


def ensure_node_tree(owner: Material | bpy.types.World) -> NodeTree:
    """Return a material's or a world's tree. From 5.0 a new one has it, and the switch is deprecated."""
    if owner.node_tree is None:
        owner.use_nodes = True
    return owner.node_tree


def modifier_input(modifier: Any, name: str) -> tuple[Any, str]:
    """Return the owner and the path of a Geometry Nodes modifier's input. In 5.2 they became properties."""
    sockets = modifier.node_group.interface.items_tree
    identifier = next(each.identifier for each in sockets if each.name == name and each.in_out == "INPUT")
    if hasattr(modifier, "properties"):
        return getattr(modifier.properties.inputs, identifier), "value"
    return modifier, f'["{identifier}"]'


def modifier_value(modifier: Any, name: str) -> Any:
    owner, path = modifier_input(modifier, name)
    return owner.path_resolve(path)


def set_modifier_input(modifier: Any, name: str, value: Any) -> None:
    owner, path = modifier_input(modifier, name)
    if path == "value":
        owner.value = value
    elif isinstance(value, tuple):  # assigning the whole would drop its tooltip
        owner[path[2:-2]][:] = value
    else:
        owner[path[2:-2]] = value
    modifier.id_data.update_tag()


def is_marked(block: ID, key: str) -> bool:
    return key in block  # type: ignore[operator]


def animated_paths(block: ID) -> list[str]:
    return [curve.data_path for curve in animated_curves(block)]


def animated_curves(block: ID) -> list[Any]:
    """Return the curves of a block's drivers, action and strips.

    From 4.4 an action has layers, and from 5.0 nothing else.
    """
    animation: Any = getattr(block, "animation_data", None)
    if animation is None:
        return []
    curves = list(animation.drivers)
    actions = [animation.action, *(strip.action for track in animation.nla_tracks for strip in track.strips)]
    for action in filter(None, actions):
        if hasattr(action, "fcurves"):
            curves += action.fcurves
        else:
            strips = (strip for layer in action.layers for strip in layer.strips)
            curves += (curve for strip in strips for bag in strip.channelbags for curve in bag.fcurves)
    return curves
