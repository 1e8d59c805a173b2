"""A type's settings are drawn in a panel."""

import re
import textwrap
from contextlib import suppress
from functools import lru_cache
from types import SimpleNamespace
from typing import Any, Literal

import bpy
import numpy as np
from bpy.types import Context, UILayout, bpy_struct

from ...building.finishing import whole_surface
from ...errors import SphereError
from ...settings.declaration import Setting
from ...settings.groups.conditions import has_data, has_lat_lon_uvs, has_relief, has_seeded_body
from ...settings.sphere import Sphere
from ..state.properties import values_of
from .record_list import draw_records

Icon = Literal["NONE", "ERROR", "INFO", "CANCEL"]

_QUICK_TO_BUILD = 20_000  # faces


def draw_settings(
    layout: UILayout, context: Context, sphere_type: type[Sphere], owner: bpy_struct
) -> dict[str, UILayout | None]:
    """Draw the settings that are in use. Return each section's body by its title, or None if it is folded."""
    layout.use_property_split, layout.use_property_decorate = True, False
    fixed = {name: getattr(sphere_type, name) for name in sphere_type.fixed}
    values = SimpleNamespace(**fixed, **values_of(sphere_type, owner))
    bodies: dict[str, UILayout | None] = {}
    for place, (title, settings) in enumerate(sections_of(sphere_type, values).items()):
        if place == 0 and title == "Shape":
            body = bodies[title] = layout.column()
        else:
            body = bodies[title] = folded_panel(layout, title, closed=place > 0 and title != "Shape")
        if body is None:
            continue
        for setting in settings:
            _draw_setting(body, owner, setting)
        if title == "Shape":
            body.separator()
            for line in summary(sphere_type, owner):
                paragraph(body, context, line)
    return bodies


def sections_of(sphere_type: type[Sphere], values: Any) -> dict[str, list[Setting]]:
    """Return the settings to show, by section. The first section says what this sphere is."""
    first = (
        "World"
        if has_seeded_body(values)
        else "Data"
        if has_data(values) or values.material == "MAP"
        else "Shape"
    )
    declared = sphere_type.settings()
    sections: dict[str, list[Setting]] = {first: [], "Shape": [declared["radius"]]}
    for name, setting in declared.items():
        title = "More Shape" if setting.is_rare else setting.group
        if name != "radius" and setting.shown(values):
            sections.setdefault(title, []).append(setting)
    if first == "World":  # these shape a seeded world too, and so follow its seed
        for setting in (declared.get(name) for name in ("turbulence", "color", "palette", "relief")):
            if setting and setting in sections.get(setting.group, ()):
                sections[setting.group].remove(setting)
                sections[first].insert(2, setting)
    return sections


def _draw_setting(layout: UILayout, owner: bpy_struct, setting: Setting) -> None:
    if setting.record:
        draw_records(layout, owner, setting)
        return
    label = setting.label
    if setting.zero_means and not np.any(getattr(owner, setting.name)):
        label += f" ({setting.zero_means})"
    if setting.components:
        column = layout.column(align=True)
        for index, word in enumerate(setting.components):
            column.prop(owner, setting.name, index=index, text=word if index else f"{label} {word}")
        return
    layout.prop(owner, setting.name, text=label)
    if setting.takes_image and bpy.data.images:
        layout.prop_search(owner, setting.name, bpy.data, "images", text="or Image")
    if setting.is_path and (path := getattr(owner, setting.name)):  # the field shows only the path's start
        row = layout.row()
        row.alignment = "RIGHT"
        row.label(text=re.split(r"[\\/]", path)[-1], translate=False)


def paragraph(layout: UILayout, context: Context, text: str, icon: Icon = "NONE") -> None:
    """Draw the text in lines that fit the region, since a label is clipped to one line."""
    scale = context.preferences.system.ui_scale or 1
    room = (context.region.width if context.region else 0) / scale
    room = (room if room > 150 else 280) - (50 if icon == "NONE" else 75)  # a new redo panel has no width yet
    column = layout.column(align=True)
    column.scale_y = 0.8
    for number, line in enumerate(textwrap.wrap(text, int(room / 6.2))):
        column.label(text=line, icon="BLANK1" if number and icon != "NONE" else icon, translate=False)


def summary(sphere_type: type[Sphere], owner: bpy_struct) -> list[str]:
    """Return the face count and, for a bare sphere, its departure from the true one."""
    try:
        sphere = sphere_type(**values_of(sphere_type, owner))
    except SphereError as error:
        return [str(error)]
    lines = [_faces(sphere)]
    if not (has_relief(sphere) or sphere.cage) and (departure := sphere.departure()) is not None:
        lines.append(f"Within {as_length(departure)} of the true surface")
    return lines


@lru_cache(maxsize=16)
def _faces(sphere: Sphere) -> str:
    """Return the words for the face count. Those that a pole fan or a cut adds are found by building."""
    count = sphere.face_count()
    if not sphere.has_exact_counts:
        return f"About {round(count, -3):,} faces"
    is_cut = sphere.base or sphere.halves
    if not is_cut and (not has_lat_lon_uvs(sphere) or (sphere.seam == "WRAP" and sphere.has_pole_vertices())):
        return f"{count:,} faces"
    if count <= _QUICK_TO_BUILD:
        with suppress(SphereError):
            return f"{whole_surface(sphere).face_count:,} faces"
    return f"About {round(count * (1 - sphere.base)):,} faces"


def as_length(length: float) -> str:
    scene = bpy.context.scene
    units: Any = bpy.utils.units
    if scene.unit_settings.system == "NONE":
        return f"{length:.3g}"
    return units.to_string(
        scene.unit_settings.system, "LENGTH", length * scene.unit_settings.scale_length, precision=3
    )


def folded_panel(layout: UILayout, title: str, *, closed: bool = True) -> UILayout | None:
    header, body = layout.panel(f"spheres_{title}_{closed}", default_closed=closed)
    header.label(text=title)
    return body and body.column()
