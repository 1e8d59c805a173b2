"""Blender properties, and the panel that shows them, from the declared settings."""

import textwrap
from types import SimpleNamespace
from typing import Any

import bpy
import numpy as np
from bpy import props
from bpy.types import UILayout

from ..errors import SphereError
from ..model.declaration import Declared, Setting
from ..model.sphere import Sphere
from .versions import RELATIVE_PATHS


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
    if isinstance(setting.default, bool):
        return props.BoolProperty(**arguments)
    if setting.soft:
        arguments["soft_min"], arguments["soft_max"] = setting.soft
    if isinstance(setting.default, int):
        return props.IntProperty(**arguments)
    arguments.setdefault("precision", 4 if setting.length else 3)
    if isinstance(setting.default, tuple):
        arguments.setdefault(
            "subtype", "COLOR" if setting.colour else "XYZ" if len(setting.default) == 3 else "NONE"
        )
        return props.FloatVectorProperty(size=len(setting.default), **arguments)
    if setting.length:
        arguments.update(subtype="DISTANCE", unit="LENGTH")
    return props.FloatProperty(**arguments)


def as_typed(value: Any) -> Any:
    """A property's value as it was typed: 0.1, and not the nearest float32, so that batch builds the same."""
    if isinstance(value, float):
        return float(str(np.float32(value)))
    return value if isinstance(value, str | int) else tuple(as_typed(part) for part in value)


def values_of(declared: type[Declared], owner: Any) -> dict[str, Any]:
    return {name: as_typed(getattr(owner, name)) for name in declared.settings()}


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
    if shape := bodies["Shape"]:
        shape.separator()
        for line in summary(sphere_type, owner):
            shape.label(text=line)


def summary(sphere_type: type[Sphere], owner: Any) -> list[str]:
    """The face count and the departure from the true sphere, known without building anything."""
    try:
        sphere = sphere_type(**values_of(sphere_type, owner))
    except SphereError as error:
        return textwrap.wrap(str(error), 44)
    lines = [f"{sphere.face_count():,} faces"]
    if (departure := sphere.departure()) is not None:
        lines.append(f"Within {_as_length(departure)} of the true surface")
    return lines


def _as_length(length: float) -> str:
    scene: Any = bpy.context.scene
    units: Any = bpy.utils.units
    if scene.unit_settings.system == "NONE":
        return f"{length:.3g}"
    return units.to_string(
        scene.unit_settings.system, "LENGTH", length * scene.unit_settings.scale_length, precision=3
    )


def folded_panel(layout: UILayout, title: str) -> UILayout | None:
    header, body = layout.panel(f"spheres_{title}", default_closed=True)
    header.label(text=title)
    return body and body.column()
