"""These say when a setting is in use. Each takes a form."""

from typing import Any


def has_lat_lon_uvs(form: Any) -> bool:
    return form.uv_layout in ("EQUIRECT", "MERCATOR")


def has_uvs(form: Any) -> bool:
    return form.uv_layout != "NONE"


def takes_images(form: Any) -> bool:
    if shows_data(form):
        return bool(form.texture)  # which is then its base map
    return is_automatic(form) or form.material in ("IMAGE", "CUBEMAP", "RIPPLE")


def is_automatic(form: Any) -> bool:
    return form.material in ("AUTO", "MAP", "DATA")


def shows_data(form: Any) -> bool:
    return is_automatic(form) and form.traits.face_colors is not None


def shows_terrain_under_data(form: Any) -> bool:
    traits = form.traits
    return shows_data(form) and traits.face_colors.opacity < 1 and traits.has_relief and not form.texture


def shows_terrain(form: Any) -> bool:
    return form.material_in_use() == "TERRAIN" or shows_terrain_under_data(form)


def ripples(form: Any) -> bool:
    return form.material == "RIPPLE"


def has_bump_map(form: Any) -> bool:
    return takes_images(form) and bool(form.bump_map)


def has_seeded_look(form: Any) -> bool:
    return form.material in ("GAS", "STAR", "STARFIELD")


def seeds_body(form: Any) -> bool:
    """Return whether the seed shapes or paints its body."""
    return form.traits.seeds_ground or has_seeded_look(form)


def has_covers(form: Any) -> bool:
    """Return whether its ground shows as rock, soil, sand, grass and snow."""
    return form.is_seen_up_close and bool(form.traits.landforms)
