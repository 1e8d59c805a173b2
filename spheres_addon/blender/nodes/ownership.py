"""A material or a node group is made once for each recipe, and is left alone once it is edited by hand."""

import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

import bpy
from bpy.types import ID, NodeLink, NodeTree, bpy_struct

from ..images import datablocks
from ..snapshot import editable, own_keys, plain
from ..versions import is_marked

GROUP_SUBJECT = "group"  # of the recipe of a declared group
RECIPE, SNAPSHOT = "_spheres_recipe", "_spheres_snapshot"
SOLID_VIEW = "Solid View"  # the name of a node that only holds a picture for that, and is no edit
_NO_EDITS = {
    *("preview_render_type", "use_preview_world", "paint_active_slot", "paint_clone_slot"),  # for display
    *("use_nodes", "subsurface_method", "use_backface_culling_lightprobe_volume"),  # changed by Blender 5
    "frame_current",  # of a movie
    *("active_item", "active_index"),  # in a node's list
}
_SUBSTRUCTURES = "image_user", "texture_mapping", "color_mapping", "color_ramp", "cycles", "lineart"


def _tree(block: ID) -> Any:
    return getattr(block, "node_tree", block)


def _plain(value: Any) -> Any:
    if isinstance(value, bpy.types.Image):
        return datablocks.identity(value)
    return value.get(RECIPE, value.name) if isinstance(value, ID) else plain(value)


def _options(owner: bpy_struct, base: type[bpy_struct] | None, prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Yield the editable properties that the owner has beyond its base type's, and those nested in it."""
    for name in editable(owner, base):
        if name not in _NO_EDITS:
            yield prefix + name, _plain(getattr(owner, name))
    for name in _SUBSTRUCTURES:
        if (part := getattr(owner, name, None)) is not None:
            yield from _options(part, None, f"{prefix}{name}.")
    if isinstance(owner, bpy.types.ColorRamp):
        yield prefix + "elements", [[stop.position, *plain(stop.color)] for stop in owner.elements]


def _drivers(tree: NodeTree) -> list[str]:
    curves: Any = tree.animation_data.drivers if tree.animation_data else ()
    return [
        f"{curve.mute} {curve.driver.type} {curve.driver.expression}"
        + "".join(f", {each.name} = {each.targets[0].data_path}" for each in curve.driver.variables)
        for curve in curves
    ]


def _ends(link: NodeLink) -> str:
    return " ".join(
        (link.from_node.name, link.from_socket.identifier, link.to_node.name, link.to_socket.identifier)
    )


def snapshot_of(block: ID) -> dict[str, Any]:
    tree = _tree(block)
    nodes = [each for each in tree.nodes if each.name != SOLID_VIEW]
    animations = [found for each in (block, tree) if (found := getattr(each, "animation_data", None))]
    result: dict[str, Any] = {
        "animated": sum(len(each.drivers) + len(each.nla_tracks) + bool(each.action) for each in animations),
        "nodes": sorted(f"{node.name} {node.mute}" for node in nodes),
        "links": sorted(map(_ends, tree.links)),
    }
    result |= {
        "drivers": _drivers(tree),
        "muted links": sum(link.is_muted for link in tree.links),
        "keys": own_keys(block),
    }
    if block == tree:
        result["sockets"] = len(tree.interface.items_tree)
        result["interface"] = [
            [each.name, _plain(getattr(each, "default_value", None))] for each in tree.interface.items_tree
        ]
    else:
        result |= _options(block, bpy.types.ID)
    for node in nodes:
        free = (each for each in node.inputs if not each.is_linked and hasattr(each, "default_value"))
        values = [
            *_options(node, bpy.types.Node),
            ("label", node.label),
            *((each.identifier, _plain(each.default_value)) for each in free),
        ]
        result |= {f"{node.name}: {name}": value for name, value in values}
    return result


def has_recipe(block: ID) -> bool:
    return block is not None and is_marked(block, RECIPE)


def recipe_of(block: ID) -> str | None:
    return block[RECIPE] if is_marked(block, RECIPE) else None


def recipe_values(block: ID) -> dict[str, Any]:
    """Return the keys and values of the block's recipe, or none if that cannot be read."""
    recipe = recipe_of(block) or ""
    return json.loads(recipe) if recipe.startswith("{") else {}


def subject_of(block: ID) -> str:
    """Return the word for what the block was made as, such as "ripple"."""
    return recipe_values(block).get("what", "")


def is_unedited(block: ID) -> bool:
    """Return whether Spheres made the block in this file, and it is still as it was made."""
    return has_recipe(block) and not block.library and not edited_keys(block)


def edited_keys(block: ID) -> set[str]:
    """Return what has changed in a block that has a recipe, such as "Color Ramp: color_ramp.elements"."""
    now = snapshot_of(block)
    then = json.loads(block[SNAPSHOT])
    # Another version of Blender has other properties, so only those that both have are compared.
    return {key for key in then.keys() & now.keys() if then[key] != now[key]}


def find(blocks: Iterable[Any], recipe: str) -> Any:
    return next(
        (block for block in blocks if recipe_of(block) == recipe and _is_wholly_unedited(block)), None
    )


def _is_wholly_unedited(block: ID) -> bool:
    """Return whether the block is unedited, and the declared groups in it too.

    A hidden group is not looked at. That would slow every change, and whoever edits one means all spheres.
    """
    if subject_of(block) == GROUP_SUBJECT and block.name.startswith("."):
        return not block.library
    return is_unedited(block) and all(
        _is_wholly_unedited(each) for each in _groups_in(block) if subject_of(each) == GROUP_SUBJECT
    )


def _groups_in(block: ID) -> set[NodeTree]:
    return {node.node_tree for node in _tree(block).nodes if has_recipe(getattr(node, "node_tree", None))}


def remember(block: ID, recipe: str) -> None:
    block[RECIPE], block[SNAPSHOT] = recipe, json.dumps(snapshot_of(block))


@contextmanager
def held(blocks: Iterable[ID]) -> Iterator[None]:
    """Keep these blocks from being released. What one part gives up may be what a later part gets."""
    unheld = {block for block in blocks if not block.use_fake_user}
    try:
        for block in unheld:
            block.use_fake_user = True
        yield
    finally:
        for block in unheld:
            block.use_fake_user = False


def release(block: ID, *, has_copy: bool = False) -> None:
    """Remove a block that was just replaced, with its images. If it is someone's own work, keep it."""
    if block is None or block.users:
        return
    if not (has_copy or is_unedited(block)):
        block.use_fake_user = True
        return
    used = {node.image for node in _tree(block).nodes if getattr(node, "image", None)}
    groups = _groups_in(block)
    bpy.data.batch_remove([block])
    release_groups(groups)
    for image in used:
        datablocks.release(image)


def release_groups(groups: set[NodeTree]) -> None:
    for group in groups:
        with suppress(ReferenceError):  # it was within another of these too, and has gone with that
            release(group)
