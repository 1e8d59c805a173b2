"""A sphere's materials, and those of the objects in its air, are kept in step with that air."""

from collections.abc import Iterator
from math import log
from typing import Any
from uuid import uuid4

from bpy.types import Object, Scene

from ....fields.air.medium import EARTH, Medium
from ....looks.air import GAS_KEY, LAYER_KEY, OZONE_KEY, TRACED_KEY
from ...materials.hazing import set_air
from ...nodes import ownership
from ...nodes.drivers import follow_scene
from ...nodes.modifiers import collections_shown_by
from ...nodes.sky.props import AIR_KEYS, NAME_KEY, group_for, groups_of_props, scene_key
from ...nodes.sky.tables import use_table
from ...nodes.sun import EMPTY_AIR_KEY, LIGHTS_PROPS_KEY
from ...shaders.in_air import shell
from ...transaction import NewBlocks
from ...versions import is_marked
from .. import stored
from ..assembly import Assembly
from .driven import Formula, drive, drivers_of

_DEPTH_STEP = 1.04


def medium_of(obj: Any) -> Medium | None:
    """Return the scattering air of a sphere's object. It is rounded, so that equal airs share a table."""
    if not is_marked(obj, GAS_KEY):
        return None
    gas, ozone, (depth, dust, _) = (
        tuple(float(f"{each:.4g}") for each in obj[key]) for key in (GAS_KEY, OZONE_KEY, LAYER_KEY)
    )
    # The table hardly depends on the depth, which changes with every step of the relief's slider.
    steps = round(log(max(depth, 1e-6) / EARTH.depth, _DEPTH_STEP))
    return Medium(gas, ozone, dust, round(EARTH.depth * _DEPTH_STEP**steps, 9))


def match_air(assembly: Assembly, new_blocks: NewBlocks) -> None:
    """Give the materials their air's table, and tell the parts whether the shell can light them."""
    shells = [obj for key, obj in assembly.meshes.items() if assembly.built[key].inner_shells]
    medium = medium_of(assembly.root)
    is_traced = bool(medium) and any(map(_has_lighting_material, shells))
    for obj in shells:
        _drive_visibility(obj, is_traced)
    for obj in assembly.objects.values():
        if is_traced != is_marked(obj, TRACED_KEY):
            obj.pop(TRACED_KEY, None)
            if is_traced:
                obj[TRACED_KEY] = 1.0
            obj.update_tag()
    if medium:
        _put_scattered_in_air(assembly, new_blocks)
    of_props = groups_of_props().get(assembly.root.get(NAME_KEY), [])
    if medium:
        slots = (slot for obj in assembly.meshes.values() for slot in obj.material_slots)
        materials = {slot.material for slot in slots if slot.material and slot.material.node_tree}
        for tree in (*of_props, *(each.node_tree for each in materials)):
            if not tree.library:
                use_table(tree, medium, new_blocks)
    for scene in assembly.root.users_scene if of_props else ():
        follow_air(scene)


def _put_scattered_in_air(assembly: Assembly, new_blocks: NewBlocks) -> None:
    """Give the haze to the user's objects that the sphere has instances of."""
    root, parts = (
        assembly.root,
        (obj for key, obj in assembly.meshes.items() if assembly.built[key].role.is_instanced),
    )
    shown = [each for obj in parts for found in collections_shown_by(obj) for each in found.all_objects]
    if (objects := [each for each in shown if not medium_of(each)]) and root.users_scene:
        set_air(objects, group_for(name_air(root.users_scene[0], root), root.name, new_blocks))


def _has_lighting_material(obj: Object) -> bool:
    tree: Any = obj.active_material and obj.active_material.node_tree
    groups = (each.node_tree for each in (tree.nodes if tree else ()) if each.type == "GROUP")
    return any(each and ownership.recipe_of(each) == shell.recipe for each in groups)


def _drive_visibility(obj: Object, is_traced: bool) -> None:
    """Let shadows and bounced rays meet the shell only in a scene that needs them, since they take time."""
    if is_traced == is_marked(obj, TRACED_KEY):
        return
    for name in "visible_shadow", "visible_diffuse", "visible_glossy":
        if is_traced:
            follow_scene(obj, name, f'["{LIGHTS_PROPS_KEY}"]', fallback=1)
        else:
            obj.driver_remove(name)
            setattr(obj, name, name != "visible_shadow")


def follow_air(scene: Any) -> None:
    """Tell the scene whether anything may stand in an air, and where each air with props is."""
    if scene.library:
        return
    note_empty_air(scene, is_empty=not any(map(_may_stand_in_air, _objects_of(scene))))
    for name in groups_of_props():
        root = sphere_named(scene, name)
        for part, formulas in _formulas(root).items():
            drive(scene, scene_key(name, part), formulas)


def sphere_named(scene: Scene, name: str) -> Object | None:
    """Return the sphere with this air. A duplicate has the same name, so the one that is linked stays."""
    curves = drivers_of(scene, scene_key(name, "0"))
    linked = curves[0].driver.variables[0].targets[0].id if curves else None
    if linked and linked.get(NAME_KEY) == name and scene.objects.get(linked.name) == linked:
        return linked
    return next((each for each in _objects_of(scene) if each.get(NAME_KEY) == name), None)


def name_air(scene: Scene, root: Any) -> str:
    """Return the name by which props know this sphere's air."""
    if not ((name := root.get(NAME_KEY)) and sphere_named(scene, name) == root):
        name = root[NAME_KEY] = uuid4().hex[:8]
    return name


def _formulas(root: Any) -> dict[str, list[Formula]]:
    paths = {str(column): [f"matrix_world[{column}][{row}]" for row in range(3)] for column in range(4)}
    paths |= {key: [f'["{key}"][{index}]' for index in range(3)] for key in AIR_KEYS}
    has_air = root is not None and is_marked(root, GAS_KEY)
    formulas = {part: [Formula("x", {"x": (root, path)}) for path in each] for part, each in paths.items()}
    formulas["state"] = [
        Formula("x", {"x": (root, f'["{key}"]')})
        if has_air and is_marked(root, key)
        else Formula(default, {})
        for key, default in ((TRACED_KEY, "0"), ("air_amount", "1"), ("unfold", "0"))
    ]
    return {part: each if has_air else [] for part, each in formulas.items()}


def note_empty_air(scene: Any, *, is_empty: bool) -> None:
    if is_empty == is_marked(scene, EMPTY_AIR_KEY):
        return
    if is_empty:
        scene[EMPTY_AIR_KEY], scene[LIGHTS_PROPS_KEY] = 1.0, 0.0
    else:
        del scene[EMPTY_AIR_KEY], scene[LIGHTS_PROPS_KEY]
    scene.update_tag()


def _objects_of(scene: Scene) -> Iterator[Object]:
    yield from scene.objects
    if scene.background_set:
        yield from _objects_of(scene.background_set)


def _may_stand_in_air(obj: Object) -> bool:
    """Return whether it is drawn, and is neither part of a sphere with air nor a sky round everything."""
    if obj.type in ("CAMERA", "LIGHT") or (obj.type == "EMPTY" and not obj.instance_collection):
        return False
    return not (stored.is_inside_out(obj) or is_marked(obj, GAS_KEY))
