"""A type's settings, drawn in a panel."""

import textwrap
from types import SimpleNamespace
from typing import Any

import bpy
from bpy.types import UILayout, bpy_struct

from ...errors import SphereError
from ...settings.sphere import Sphere
from ..state.properties import values_of


def draw_settings(layout: UILayout, sphere_type: type[Sphere], owner: bpy_struct) -> None:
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


def summary(sphere_type: type[Sphere], owner: bpy_struct) -> list[str]:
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
    scene = bpy.context.scene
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
