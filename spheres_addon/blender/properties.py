"""Blender properties, and the panel that shows them, from the declared settings."""

from types import SimpleNamespace
from typing import Any

import numpy as np
from bpy import props
from bpy.types import UILayout

from ..model.declaration import Setting
from ..model.sphere import Sphere


def as_property(setting: Setting, **extra: Any) -> Any:
    """Ranges are soft: a hard limit would clamp a script's bad value into a silent success."""
    arguments = {"name": setting.label, "description": setting.tooltip, "default": setting.default, **extra}
    arguments.setdefault("options", set())
    if setting.choices:
        items = [(choice.key, choice.label, choice.tooltip, choice.number) for choice in setting.choices]
        return props.EnumProperty(items=items, **arguments)
    if setting.is_path:
        return props.StringProperty(subtype="FILE_PATH", **arguments)
    if isinstance(setting.default, bool):
        return props.BoolProperty(**arguments)
    if setting.soft:
        arguments["soft_min"], arguments["soft_max"] = setting.soft
    if isinstance(setting.default, int):
        return props.IntProperty(**arguments)
    arguments.setdefault("precision", 4 if setting.length else 3)
    if isinstance(setting.default, tuple):
        arguments.setdefault("subtype", "XYZ" if len(setting.default) == 3 else "NONE")
        return props.FloatVectorProperty(size=len(setting.default), **arguments)
    if setting.length:
        arguments.update(subtype="DISTANCE", unit="LENGTH")
    return props.FloatProperty(**arguments)


def as_typed(value: Any) -> Any:
    """A property's value as it was typed: 0.1, and not the nearest float32, so that batch builds the same."""
    if isinstance(value, float):
        return float(str(np.float32(value)))
    return value if isinstance(value, str | int) else tuple(as_typed(part) for part in value)


def values_of(sphere_type: type[Sphere], owner: Any) -> dict[str, Any]:
    return {name: as_typed(getattr(owner, name)) for name in sphere_type.settings()}


def draw_settings(layout: UILayout, sphere_type: type[Sphere], owner: Any) -> None:
    """The shape's settings, then a folded panel for each other group. Only what is in use is shown."""
    layout.use_property_split, layout.use_property_decorate = True, False
    fixed = {name: getattr(sphere_type, name) for name in sphere_type.fixed}
    values = SimpleNamespace(**fixed, **values_of(sphere_type, owner))
    bodies: dict[str, UILayout | None] = {"Shape": layout.column()}
    for name, setting in sphere_type.settings().items():
        if setting.group not in bodies:
            bodies[setting.group] = folded_panel(layout, setting.group)
        if (body := bodies[setting.group]) and setting.shown(values):
            body.prop(owner, name)


def folded_panel(layout: UILayout, title: str) -> UILayout | None:
    header, body = layout.panel(f"spheres_{title}", default_closed=True)
    header.label(text=title)
    return body and body.column()
