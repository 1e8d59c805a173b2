"""A type's settings are drawn in a panel."""

import re
import textwrap
from contextlib import suppress
from functools import lru_cache
from itertools import groupby
from typing import Any, Literal

import bpy
import numpy as np
from bpy.types import Context, UILayout, bpy_struct

from ...building.finishing import whole_surface
from ...errors import SphereError
from ...files.grids.grid import EARTH_RADIUS
from ...form.conditions import has_lat_lon_uvs, has_seeded_look
from ...form.declaration import Kind, Setting
from ...settings.sphere import Sphere
from .record_list import draw_records

Icon = Literal["NONE", "ERROR", "INFO", "CANCEL"]

_QUICK_TO_BUILD = 20_000  # faces
# This gives each group of settings its section, in their order.
_SECTIONS = {
    **dict.fromkeys(("Shape", "Range", "Shell"), "More Shape"),
    **dict.fromkeys(("UVs", "Mesh", "Game"), "Mesh and UVs"),
    "Material": "Material",
    "Figure": "Figure",
    "Animation": "Animation",
}


def draw_shape(layout: UILayout, context: Context, sphere: Sphere, owner: bpy_struct) -> None:
    """Draw the sphere's size and density, and the sections with its other settings."""
    layout.use_property_split, layout.use_property_decorate = True, False
    column = layout.column()
    for setting in sections_of(sphere)[""]:
        draw_setting(column, owner, setting)
    column.separator()
    for line in summary(sphere):
        paragraph(column, context, line)


def draw_sections(layout: UILayout, sphere: Sphere, owner: bpy_struct) -> dict[str, UILayout | None]:
    """Draw the folded sections. Return each one's body by its title, or None if it is closed."""
    bodies = {}
    for title, settings in sections_of(sphere).items():
        if not title:
            continue
        # A seeded material is all that such a world is made of.
        is_open = title == "Material" and has_seeded_look(sphere)
        bodies[title] = body = folded_panel(layout, title, closed=not is_open)
        for number, (_, group) in enumerate(groupby(settings, lambda each: each.group) if body else ()):
            if number:
                body.separator()
            for setting in group:
                draw_setting(body, owner, setting)
    return bodies


def sections_of(sphere: Sphere) -> dict[str, list[Setting]]:
    """Return the sphere's own settings that are in use, by section. The section with no title is open."""
    declared = sphere.own_settings()
    sections: dict[str, list[Setting]] = {title: [] for title in ("", *_SECTIONS.values())}
    for setting in sorted(
        declared.values(), key=lambda each: (list(_SECTIONS).index(each.group), each.name != "radius")
    ):
        if setting.shown(sphere):
            is_main = setting.group == "Shape" and not setting.is_rare
            sections["" if is_main else _SECTIONS[setting.group]].append(setting)
    return {
        title: each
        for title, each in sections.items()
        if each or title not in ("Figure", "Animation", "More Shape")
    }


def draw_setting(layout: UILayout, owner: bpy_struct, setting: Setting, name: str = "") -> None:
    """Draw a setting. `name` is that of its property, if that is a short name."""
    if setting.record:
        draw_records(layout, owner, setting)
        return
    name, label = name or setting.name, setting.label
    value = getattr(owner, name)
    if setting.zero_means and not np.any(value):
        label += f" ({setting.zero_means})"
    if setting.components:
        column = layout.column(align=True)
        for index, word in enumerate(setting.components):
            column.prop(owner, name, index=index, text=word if index else f"{label} {word}")
        return
    if blocks := {Kind.COLLECTION: "collections", Kind.MATERIAL: "materials"}.get(setting.kind):
        layout.prop_search(owner, name, bpy.data, blocks, text=label)
        return
    layout.prop(owner, name, text=label)
    # The search field would show a file's path in red, as an image that is missing.
    if setting.takes_image and bpy.data.images and (not value or value in bpy.data.images):
        layout.prop_search(owner, name, bpy.data, "images", text="or Image")
    if setting.is_path and value:  # the field shows only the path's start
        _remark(layout, re.split(r"[\\/]", value)[-1])
    elif setting.kind is Kind.HEIGHT and value:
        _remark(layout, f"{float(f'{value * EARTH_RADIUS / 1000:.3g}'):,g} km on the Earth")


def _remark(layout: UILayout, text: str) -> None:
    row = layout.row()
    row.alignment, row.scale_y = "RIGHT", 0.8
    row.label(text=text, translate=False)


def paragraph(layout: UILayout, context: Context, text: str, icon: Icon = "NONE") -> None:
    """Draw the text in lines that fit the region, since a label is clipped to one line."""
    scale = context.preferences.system.ui_scale or 1
    room = (context.region.width if context.region else 0) / scale
    room = (room if room > 150 else 280) - (50 if icon == "NONE" else 75)  # a new redo panel has no width yet
    column = layout.column(align=True)
    column.scale_y = 0.8
    for number, line in enumerate(textwrap.wrap(text, int(room / 6.2))):
        column.label(text=line, icon="BLANK1" if number and icon != "NONE" else icon, translate=False)


def summary(sphere: Sphere) -> list[str]:
    """Return the face count and, for a bare sphere, its departure from the true one."""
    lines = [_faces(sphere)]
    if not (sphere.traits.has_relief or sphere.cage) and (departure := sphere.departure()) is not None:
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


def folded_panel(layout: UILayout, title: str, *, closed: bool = True, key: str = "") -> UILayout | None:
    header, body = layout.panel(f"spheres_{title}{key}_{closed}", default_closed=closed)
    header.label(text=title)
    return body and body.column()
