"""The setting `material` picks the look of a sphere's body."""

from dataclasses import replace

from ..errors import warn
from ..mesh.arrays import Floats
from ..settings.dials import dials_of
from ..settings.groups.conditions import scatters, shows_terrain_under_data
from ..settings.groups.look import TEXTURE_SETTINGS
from ..settings.sphere import Sphere
from .baked import BakedLook
from .cube_map import CubeMapLook
from .data import DataLook
from .flat import FlatLook
from .gas import GasLook
from .image import ImageLook
from .look import Look, Modifier
from .palettes import palette_of
from .panorama import PanoramaLook
from .ripple import RippleLook
from .star import StarLook
from .starfield import StarfieldLook
from .terrain import TerrainLook

_BODY_LOOK_DIALS = "sea_level", "air_amount", "night_amount", "unfold"
_LOOKS: dict[str, type[Look]] = {
    "FLAT": FlatLook,
    "RIPPLE": RippleLook,
    "IMAGE": ImageLook,
    "CUBEMAP": CubeMapLook,
    "TERRAIN": TerrainLook,
    "DATA": DataLook,
    "PANORAMA": PanoramaLook,
    "GAS": GasLook,
    "STAR": StarLook,
    "STARFIELD": StarfieldLook,
}


def _look_type(sphere: Sphere) -> type[Look] | None:
    material = sphere.material_in_use()
    return None if material == "NONE" else _LOOKS[material]


def look_of(sphere: Sphere, matrix: Floats | None = None) -> Look | None:
    """Return the look of the sphere's body, and warn of settings that it does not use.

    `matrix` places the sphere within another mesh that it joins, where nothing is baked.
    """
    used = sphere.images()
    if unused := [
        name for name in (*TEXTURE_SETTINGS, "night_map") if getattr(sphere, name) and name not in used
    ]:
        warn(f"material {sphere.material} does not use {' or '.join(unused)}")
    if (look_type := _look_type(sphere)) is None:
        if sphere.material == "AUTO" and sphere.color != Sphere.color:
            warn("color shows only with material FLAT, RIPPLE, GAS or STAR")
        if palette_of(sphere).reads_climate:
            warn("palette CLIMATE shows only with material TERRAIN")
        return None
    look = look_type.of(sphere, matrix)
    if matrix is not None:
        return look
    dials = tuple(name for name in dials_of(sphere) if name in _BODY_LOOK_DIALS)
    is_painted_over = "sea_level" in dials and (sphere.bake or not look.reads_terrain)
    look = replace(
        look,
        has_air=scatters(sphere),
        has_near_detail=scatters(sphere) or sphere.is_seen_up_close,
        has_fine_mesh=sphere.is_seen_up_close,
        dials=dials,
        flood_palette=palette_of(sphere) if is_painted_over else None,
    )
    return BakedLook.of_source(look, sphere) if sphere.bake else look


def modifiers_of(sphere: Sphere, matrix: Floats | None = None) -> tuple[Modifier, ...]:
    look_type = _look_type(sphere)
    return look_type.modifiers(sphere, matrix) if look_type else ()


def casts_shadow(sphere: Sphere) -> bool:
    look_type = _look_type(sphere)
    return sphere.casts_shadow and (look_type is None or look_type.casts_shadow)


def needs_terrain_attribute(sphere: Sphere) -> bool:
    look_type = _look_type(sphere)
    return shows_terrain_under_data(sphere) or (look_type is not None and look_type.reads_terrain)
