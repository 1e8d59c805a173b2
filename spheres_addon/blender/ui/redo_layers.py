"""The redo panel adds and removes layers through properties, since running an operator would close it."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from bpy import props
from bpy.types import Context, OperatorProperties

from ...errors import SphereError
from ...form.declaration import Kind
from ...layers import KINDS, Layer
from ...settings.short_names import SHORT_NAMES, SHORT_SETTINGS
from ...settings.sphere import Sphere
from ...settings.stack import Stack
from ..state import operator_values
from ..state.properties import as_property
from ..state.views import offered_columns
from .tools.layer_tools import KIND_ITEMS

_make: Any = props  # Blender's stubs say that these functions return nothing
_HIDDEN = {"HIDDEN", "SKIP_SAVE"}
_KINDS_BY_NUMBER = {number: KINDS[key.lower()] for key, *_, number in KIND_ITEMS}


def layer_properties(preset: Sphere) -> dict[str, Any]:
    """Return what an Add operator needs for its layers, and the short names that offer a file's columns."""
    return {
        "stack": _make.StringProperty(description="The layers, as JSON", options=_HIDDEN),
        "add_layer": _button(preset, "Add Layer", _added),
        "remove_layer": _button(preset, "Remove Layer", _removed),
        **{
            name: _with_search(preset, name)
            for name, each in SHORT_SETTINGS.items()
            if each.kind is Kind.COLUMN and name in preset.settings()
        },
    }


def _added(stack: Stack, kind: type[Layer]) -> Stack:
    return stack.with_appended(kind()) if stack.first(kind) is None else stack


def _removed(stack: Stack, kind: type[Layer]) -> Stack:
    return stack.rearranged(index for index in range(len(stack.layers)) if index != stack.first(kind))


def _button(preset: Sphere, label: str, change: Callable[[Stack, type[Layer]], Stack]) -> Any:
    def press(properties: OperatorProperties, number: int) -> None:
        if kind := _KINDS_BY_NUMBER.get(number):
            with suppress(SphereError):  # The panel shows the refusal.
                sphere = operator_values.sphere_of(properties, preset)
                operator_values.show(properties, sphere.changed({"stack": change(sphere.stack, kind)}))

    # A closed menu shows its first item.
    items = [
        ("NONE", label, "", "ADD", 0),
        *(each for each in KIND_ITEMS if preset.takes(KINDS[each[0].lower()])),
    ]
    return _make.EnumProperty(
        name=label,
        description=f"{label} of this kind",
        items=items,
        get=lambda properties: 0,
        set=press,
        options=_HIDDEN,
    )


def _with_search(preset: Sphere, name: str) -> Any:
    def search(properties: OperatorProperties, context: Context, typed: str) -> list[str]:
        with suppress(SphereError):
            sphere, short = operator_values.sphere_of(properties, preset), SHORT_NAMES[name]
            firsts = (
                sphere.layers[index] for index in map(sphere.stack.first, short.kinds) if index is not None
            )
            return list(
                dict.fromkeys(each for layer in firsts for each in offered_columns(layer, short.target))
            )
        return []

    return as_property(SHORT_SETTINGS[name], default=getattr(preset, name), search=search)
