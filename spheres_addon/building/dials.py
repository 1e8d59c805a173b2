"""Each part follows the dials that concern it."""

from dataclasses import replace

from ..fields.relief import Relief
from ..looks.dial_modifier import DialModifier, ReliefScale
from ..settings.dials import GROUND_DIALS, dials_of
from ..settings.groups.conditions import has_lat_lon_uvs
from ..settings.sphere import Sphere
from .part import BODY_ROLES, OVERLAY_ROLES, SKY_ROLES, Part, Role

_DIALS_BY_ROLE = {
    **dict.fromkeys(BODY_ROLES, (*GROUND_DIALS, "air_amount", "night_amount")),
    Role.CLOUDS: ("relief_amount", "cloud_cover", "cloud_turn", "air_amount", "unfold"),
    Role.RINGS: (),
    Role.LEGEND: (),
    Role.ATMOSPHERE: ("relief_amount", "air_amount", "unfold"),
}


def relief_scale(sphere: Sphere, relief: Relief | None) -> ReliefScale:
    if relief is None:
        return ReliefScale()
    depth, height = (float(each * relief.gain) for each in relief.extremes)
    return ReliefScale(depth, height, 0.0 if sphere.has_sea else -1.0)


def _constant_height(part: Part, sphere: Sphere, relief: Relief | None) -> float | None:
    """Return the dial height of the ground that is nearest a layer of the sky, or nearest a core."""
    nearest_sky = -1.0 if sphere.inside != (relief is not None and relief.gain < 0) else 1.0
    if part.role in SKY_ROLES:
        return nearest_sky
    return -nearest_sky if part.role is Role.CORE else None


def with_dials(part: Part, sphere: Sphere, relief: Relief | None) -> Part:
    """Return the part with the modifier for its dials. That comes last, so that it unfolds a ripple too."""
    dials = tuple(name for name in dials_of(sphere) if name in _DIALS_BY_ROLE.get(part.role, GROUND_DIALS))
    if part.role is Role.CLOUDS and sphere.cloud_height:  # They stay at their height, among the peaks.
        dials = tuple(name for name in dials if name != "relief_amount")
    has_steps = sphere.data if part.role in BODY_ROLES else part.role is Role.REGIONS and sphere.region_table
    if has_steps and "data_step" in dials_of(sphere):
        dials += ("data_step",)
    if not (dials and part.geometry):
        return part
    uv_settings, is_sky = part.uv_settings or sphere, part.role in SKY_ROLES
    frame = uv_settings.map_frame()
    x, y, z = (sphere.radius * sphere.signed_scale()).tolist()
    modifier = DialModifier(
        dials=dials,
        scale=(x, y, z),
        map_center=sphere.map_center,
        relief=relief_scale(sphere, relief),
        uvs_per_turn=(1 / frame.width, 2 / frame.height) if has_lat_lon_uvs(uv_settings) else None,
        constant_height=_constant_height(part, sphere, relief),
        keeps_shapes=part.role in OVERLAY_ROLES,
        never_sinks=is_sky,
    )
    look = part.look
    if look and is_sky:
        look = replace(look, dials=tuple(name for name in dials if name != "relief_amount"))
    return replace(part, look=look, modifiers=(*part.modifiers, modifier))
