"""Drivers carry the dials to what follows them. They are too simple to need scripts."""

from collections.abc import Mapping
from typing import Any

import bpy
from bpy.types import FCurve, NodesModifier, Object

from ...errors import warn
from ...layers import DIALS
from ...looks.look import Modifier
from ..versions import animated_paths, modifier_input, modifier_value, set_modifier_input

_VARIABLE = "dial"  # its name tells these drivers from the user's
_SCATTERED_AS = "_spheres_scatter_name"  # on a collection, to tell a new name from a mistyped one


def drive(owner: Any, path: str, root: Object, variables: Mapping[str, str], expression: str = "") -> None:
    """Drive a property by an expression of variables, each of which is a dial. Without one, by their sum."""
    owner.driver_remove(path)
    driver = owner.driver_add(path).driver
    driver.type, driver.expression = "SCRIPTED" if expression else "SUM", expression
    for name, dial in variables.items():
        variable = driver.variables.new()
        variable.name, variable.targets[0].id, variable.targets[0].data_path = name, root, f'["{dial}"]'


def set_inputs(modifier: NodesModifier, wanted: Modifier, root: Object) -> None:
    """Set and drive a modifier's inputs. One that the user has removed, retyped or animated is left alone."""
    group: Any = modifier.node_group
    names = {each.name: getattr(each, "socket_type", "") for each in group.interface.items_tree}
    for name, value in wanted.inputs().items():
        if isinstance(value, str):
            _set_collection(modifier, name, value)
        elif names.get(name) == ("NodeSocketVector" if isinstance(value, tuple) else "NodeSocketFloat"):
            set_modifier_input(modifier, name, value)
    obj: Any = modifier.id_data
    if any(each.driver.variables[0].targets[0].id not in (root, None) for each in _dial_drivers(obj)):
        remove_dial_drivers(modifier)  # they came with a copy of another sphere's part
    animated = animated_paths(obj)
    for dial in (each for each in wanted.driven_dials if DIALS[each].label in names):
        owner, path = modifier_input(modifier, DIALS[dial].label)
        if not any(each.startswith(owner.path_from_id()) and each.endswith(path) for each in animated):
            drive(owner, path, root, {_VARIABLE: dial})
    for name in wanted.scene_inputs.keys() & names.keys():
        follow_scene(*modifier_input(modifier, name), wanted.scene_inputs[name])


def _set_collection(modifier: NodesModifier, socket: str, name: str) -> None:
    """A collection that has been renamed since stays in the modifier."""
    collection: Any = bpy.data.collections.get(name)
    if collection:
        if modifier.id_data.name in collection.all_objects:
            warn(f"the collection {name!r} holds the scatter itself: choose one with just the things")
        else:
            set_modifier_input(modifier, socket, collection)
            collection[_SCATTERED_AS] = name
    elif (present := modifier_value(modifier, socket)) is None or present.get(_SCATTERED_AS) != name:
        warn(f"the file has no collection {name!r}")


def follow_scene(owner: Any, path: str, scene_path: str, fallback: float = 0) -> None:
    """Drive a property by one of whichever scene shows it."""
    owner.driver_remove(path)
    driver = owner.driver_add(path).driver
    driver.type, variable = "SUM", driver.variables.new()
    variable.name, variable.type, target = _VARIABLE, "CONTEXT_PROP", variable.targets[0]
    target.context_property, target.data_path, target.use_fallback_value = "ACTIVE_SCENE", scene_path, True
    target.fallback_value = fallback


def _dial_drivers(obj: Any) -> list[FCurve]:
    curves = obj.animation_data.drivers if obj.animation_data else ()
    return [
        each for each in curves if each.driver.type == "SUM" and each.driver.variables.keys() == [_VARIABLE]
    ]


def remove_dial_drivers(modifier: NodesModifier) -> None:
    obj: Any = modifier.id_data
    for curve in _dial_drivers(obj):
        if curve.data_path.startswith(modifier.path_from_id()):
            obj.animation_data.drivers.remove(curve)


def user_animated_paths(obj: Object) -> set[str]:
    return set(animated_paths(obj)) - {each.data_path for each in _dial_drivers(obj)}


def has_user_animation(obj: Any) -> bool:
    animation = obj.animation_data
    return bool(animation and (animation.action or animation.nla_tracks or user_animated_paths(obj)))


def is_moved_by_keys(obj: Object) -> bool:
    """Return whether more of it is animated than its dials."""
    return any(not path.startswith("[") for path in user_animated_paths(obj))
