"""The setting `material` picks the look of a sphere's body."""

from dataclasses import replace

from ...errors import warn
from ...form.conditions import shows_data, shows_terrain, shows_terrain_under_data
from ...form.dials import SEA_LEVEL
from ...form.form import Form
from ...form.material_settings import TEXTURE_SETTINGS
from ...mesh.arrays import Floats
from ..look import Look, Modifier
from ..palettes import palette_of
from .baked import BakedLook
from .cube_map import CubeMapLook
from .data import DataLook
from .flat import FlatLook
from .gas import GasLook
from .image import ImageLook
from .panorama import PanoramaLook
from .pattern import PatternLook
from .ripple import RippleLook
from .star import StarLook
from .starfield import StarfieldLook
from .terrain import TerrainLook

_LOOKS: dict[str, type[Look]] = {
    "FLAT": FlatLook,
    "RIPPLE": RippleLook,
    "IMAGE": ImageLook,
    "CUBEMAP": CubeMapLook,
    "TERRAIN": TerrainLook,
    "DATA": DataLook,
    "PANORAMA": PanoramaLook,
    "PATTERN": PatternLook,
    "GAS": GasLook,
    "STAR": StarLook,
    "STARFIELD": StarfieldLook,
}


def _look_type(sphere: Form) -> type[Look] | None:
    material = sphere.material_in_use()
    return None if material == "NONE" else _LOOKS[material]


def look_of(sphere: Form, matrix: Floats | None = None) -> Look | None:
    """Return the look of the sphere's body, and warn of settings that it does not use.

    `matrix` places the sphere within another mesh that it joins, where nothing is baked.
    """
    _warn_of_unused_settings(sphere)
    if (look_type := _look_type(sphere)) is None:
        return None
    look = look_type.of(sphere, matrix)
    if matrix is not None:
        return look
    dials = tuple(name for name, dial in sphere.dials_in_use().items() if dial.is_in_body_material)
    is_painted_over = SEA_LEVEL.name in dials and (sphere.bake or not look.reads_terrain)
    if shows_data(sphere) and look.plain_material().is_unlit:  # Its colours must stay those of its legend.
        is_painted_over = False
    look = look.in_surroundings(
        has_air=sphere.traits.scatters,
        has_near_detail=sphere.traits.scatters or sphere.is_seen_up_close,
        has_fine_mesh=sphere.is_seen_up_close,
        dials=dials,
    )
    look = replace(look, flood_palette=palette_of(sphere) if is_painted_over else None)
    return BakedLook.of_source(look, sphere) if sphere.bake else look


def _warn_of_unused_settings(sphere: Form) -> None:
    used = sphere.images()
    if unused := [name for name in TEXTURE_SETTINGS if getattr(sphere, name) and name not in used]:
        warn(f"material {sphere.material} does not use {' or '.join(unused)}")
    if sphere.material == "AUTO" and sphere.material_in_use() == "NONE" and sphere.color != Form.color:
        warn("color shows only with material FLAT, RIPPLE, GAS or STAR")
    if sphere.palette != "AUTO" and not (shows_terrain(sphere) or sphere.terrain_attributes or sphere.dials):
        warn(f"palette {sphere.palette} shows only with material TERRAIN, and with no texture")


def modifiers_of(sphere: Form, matrix: Floats | None = None) -> tuple[Modifier, ...]:
    look_type = _look_type(sphere)
    return look_type.modifiers(sphere, matrix) if look_type else ()


def casts_shadow(sphere: Form) -> bool:
    look_type = _look_type(sphere)
    return sphere.casts_shadow and (look_type is None or look_type.casts_shadow)


def needs_terrain_attribute(sphere: Form) -> bool:
    look_type = _look_type(sphere)
    return shows_terrain_under_data(sphere) or (look_type is not None and look_type.reads_terrain)
