"""This module reads the editable properties of Blender's structures as plain values that can be compared."""

from functools import cache
from typing import Any, cast

from bpy.types import ID, bpy_struct


def plain(value: Any) -> Any:
    if isinstance(value, set):
        return sorted(value)
    if isinstance(value, str | ID) or not hasattr(value, "__len__"):
        return value
    return [plain(each) for each in value]


def editable(owner: bpy_struct, base: type[bpy_struct] | None = None) -> list[str]:
    """Return the names of the owner's editable properties, except those of its base type."""
    # Add-ons add and remove properties on data-blocks, so their lists are not cached. They leave nodes alone.
    lookup = _editable.__wrapped__ if isinstance(owner, ID) else _editable
    return lookup(owner.bl_rna, cast(Any, base))


@cache
def _editable(kind: Any, base: Any) -> list[str]:
    inherited = base.bl_rna.properties if base else ()
    return [
        each.identifier for each in kind.properties if not (each.is_readonly or each.identifier in inherited)
    ]


def is_animated(block: ID) -> bool:
    animation = getattr(block, "animation_data", None)
    return bool(animation and (animation.action or animation.drivers or animation.nla_tracks))


def own_keys(block: ID) -> list[str]:
    """Return the names of the custom properties. Before 5.0, Blender lists those of add-ons among them."""
    keys: Any = block.keys()
    return sorted(
        key
        for key in keys
        if not key.startswith("_") and key not in block.bl_rna.properties and key != "cycles"
    )
