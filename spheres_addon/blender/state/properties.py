"""The declared settings become Blender's properties, and are read back from them."""

from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from typing import Any

import numpy as np
from bpy import props
from bpy.types import PropertyGroup, bpy_struct

from ...form.declaration import Declared, Kind, Setting, ValueType
from ..versions import RELATIVE_PATHS

# These are the classes of the lists' items. They must be registered before the classes that hold the lists.
RECORD_GROUPS: list[type[PropertyGroup]] = []


def as_properties(declared: type[Declared], defaults: Mapping[str, Any], **extra: Any) -> dict[str, Any]:
    """Return the properties for all of a class's settings, by name. `defaults` replace the declared ones."""
    properties: dict[str, Any] = {}
    for name, setting in declared.settings().items():
        if setting.record:
            properties |= list_properties(setting, **extra)
        else:
            properties[name] = as_property(setting, default=defaults.get(name, setting.default), **extra)
    return properties


def list_properties(setting: Setting, **extra: Any) -> dict[str, Any]:
    """Return a list's collection, the index of its active item, and its two buttons.

    The buttons are properties, since running an operator would close the redo panel that shows them.
    """
    name, index = setting.name, f"{setting.name}_index"

    def add(owner: bpy_struct, is_pressed: bool) -> None:
        if is_pressed:
            getattr(owner, name).add()
            setattr(owner, index, len(getattr(owner, name)) - 1)

    def remove(owner: bpy_struct, is_pressed: bool) -> None:
        if is_pressed and (items := getattr(owner, name)):
            items.remove(min(getattr(owner, index), len(items) - 1))
            setattr(owner, index, min(getattr(owner, index), len(items) - 1))

    # Only an operator knows SKIP_PRESET, and only stored settings have an update callback.
    hidden: Any = {"HIDDEN"} if "update" in extra else {"HIDDEN", "SKIP_SAVE", "SKIP_PRESET"}
    button = {"get": lambda owner: False, "options": hidden, **extra}
    record: Any = setting.record
    make: Any = props  # Blender's stubs say that these functions return nothing
    return {
        name: make.CollectionProperty(
            type=_record_group(record, **extra),
            name=setting.label,
            description=setting.tooltip,
            options=set(),
        ),
        index: make.IntProperty(
            name="Active Item", description="The item whose fields show", min=0, options=hidden
        ),
        f"{name}_add": make.BoolProperty(name="Add", description="Add an item", set=add, **button),
        f"{name}_remove": make.BoolProperty(
            name="Remove", description="Remove the active item", set=remove, **button
        ),
    }


@cache
def _record_group(record: type[Declared], **extra: Any) -> type[PropertyGroup]:
    members = {"__annotations__": as_properties(record, {}, **extra)}
    RECORD_GROUPS.append(type(f"Spheres{record.__name__}{len(RECORD_GROUPS)}", (PropertyGroup,), members))
    return RECORD_GROUPS[-1]


def as_property(setting: Setting, **extra: Any) -> Any:
    """Return a setting's property. Its range is soft, since a hard one would silently clamp a bad value."""
    arguments = {"name": setting.label, "description": setting.tooltip, "default": setting.default, **extra}
    arguments.setdefault("options", set())
    match setting.value_type:
        case ValueType.CHOICE:
            items = [(choice.key, choice.label, choice.tooltip, choice.number) for choice in setting.choices]
            return props.EnumProperty(items=items, **arguments)
        case ValueType.PATH:
            arguments["options"] = arguments["options"] | RELATIVE_PATHS
            arguments.setdefault("subtype", "FILE_PATH")
            return props.StringProperty(**arguments)
        case ValueType.TEXT:
            return props.StringProperty(**arguments)
        case ValueType.BOOL:
            return props.BoolProperty(**arguments)
    return _number_property(setting, arguments)


def _number_property(setting: Setting, arguments: dict[str, Any]) -> Any:
    if setting.soft:
        arguments["soft_min"], arguments["soft_max"] = setting.soft
    if setting.value_type is ValueType.INT:
        return props.IntProperty(**arguments)
    if setting.soft and (span := setting.soft[1] - setting.soft[0]) < 1:
        arguments["step"] = span  # in hundredths, so that a small value can be dragged
    arguments.setdefault("precision", 4 if setting.kind is Kind.LENGTH else 3)
    if setting.value_type is ValueType.VECTOR:
        subtype = "XYZ" if len(setting.default) == 3 else "NONE"
        arguments.setdefault("subtype", "COLOR" if setting.kind is Kind.COLOR else subtype)
        return props.FloatVectorProperty(size=len(setting.default), **arguments)
    if setting.kind is Kind.LENGTH:
        arguments.update(subtype="DISTANCE", unit="LENGTH")
    return props.FloatProperty(**arguments)


@lru_cache(maxsize=256)
def _shortest(value: float) -> float:
    return float(str(np.float32(value)))


def as_typed(value: Any) -> Any:
    """Return a property's value as it was typed: 0.1, and not the nearest float32, as batch would have it."""
    if isinstance(value, float):
        return _shortest(value)
    return value if isinstance(value, str | int) else tuple(as_typed(part) for part in value)


def values_of(declared: type[Declared], owner: bpy_struct) -> dict[str, Any]:
    """Return the unchecked values of the settings. A default is the declared object, which needs no check."""
    owner = getattr(owner, "properties", owner)  # an operator's own attributes are slow
    values = {}
    for name, setting in declared.settings().items():
        value = records_of(setting, owner) if setting.record else as_typed(getattr(owner, name))
        values[name] = setting.default if value == setting.default else value
    return values


def records_of(setting: Setting, owner: bpy_struct) -> tuple[dict[str, Any], ...]:
    return tuple(values_of(setting.record, item) for item in getattr(owner, setting.name))


def assign(owner: bpy_struct, settings: Declared) -> None:
    for name, setting in settings.settings().items():
        if setting.record:
            assign_records(getattr(owner, name), getattr(settings, name))
        else:
            setattr(owner, name, getattr(settings, name))


def assign_records(items: Any, records: Sequence[Declared]) -> None:
    """Keep the items that there are, since one of them may be running its update callback."""
    while len(items) > len(records):
        items.remove(len(items) - 1)
    while len(items) < len(records):
        items.add()
    for item, record in zip(items, records, strict=True):
        assign(item, record)
