"""Blender properties, from the declared settings."""

from functools import lru_cache
from typing import Any

import numpy as np
from bpy import props
from bpy.types import bpy_struct

from ...settings.declaration import Declared, Kind, Setting
from ..versions import RELATIVE_PATHS


def as_property(setting: Setting, **extra: Any) -> Any:
    """Ranges are soft: a hard limit would clamp a script's bad value into a silent success."""
    arguments = {"name": setting.label, "description": setting.tooltip, "default": setting.default, **extra}
    arguments.setdefault("options", set())
    if setting.choices:
        items = [(choice.key, choice.label, choice.tooltip, choice.number) for choice in setting.choices]
        return props.EnumProperty(items=items, **arguments)
    if setting.is_path:
        arguments["options"] = arguments["options"] | RELATIVE_PATHS
        return props.StringProperty(subtype="FILE_PATH", **arguments)
    if isinstance(setting.default, str):
        return props.StringProperty(**arguments)
    if isinstance(setting.default, bool):
        return props.BoolProperty(**arguments)
    if setting.soft:
        arguments["soft_min"], arguments["soft_max"] = setting.soft
    if isinstance(setting.default, int):
        return props.IntProperty(**arguments)
    arguments.setdefault("precision", 4 if setting.kind is Kind.LENGTH else 3)
    if isinstance(setting.default, tuple):
        arguments.setdefault(
            "subtype",
            "COLOR" if setting.kind is Kind.COLOR else "XYZ" if len(setting.default) == 3 else "NONE",
        )
        return props.FloatVectorProperty(size=len(setting.default), **arguments)
    if setting.kind is Kind.LENGTH:
        arguments.update(subtype="DISTANCE", unit="LENGTH")
    return props.FloatProperty(**arguments)


@lru_cache(maxsize=256)
def _shortest(value: float) -> float:
    return float(str(np.float32(value)))


def as_typed(value: Any) -> Any:
    """A property's value as it was typed: 0.1, and not the nearest float32, so that batch builds the same."""
    if isinstance(value, float):
        return _shortest(value)
    return value if isinstance(value, str | int) else tuple(as_typed(part) for part in value)


def values_of(declared: type[Declared], owner: bpy_struct) -> dict[str, Any]:
    """A default is given as the very object, which needs no check."""
    owner = getattr(owner, "properties", owner)  # an operator's own attributes are slow
    pairs = ((each, as_typed(getattr(owner, name))) for name, each in declared.settings().items())
    return {each.name: each.default if value == each.default else value for each, value in pairs}
