"""Each part follows the dials that concern it."""

from dataclasses import replace

from ..form.conditions import has_lat_lon_uvs
from ..form.dials import DATA_STEP, GROUND_DIALS, RELIEF_AMOUNT
from ..looks.dial_modifier import DialModifier, ReliefScale
from ..part import Part
from ..settings.sphere import Sphere
from .inputs import Extent


def _constant_height(part: Part, sphere: Sphere, extent: Extent) -> float | None:
    """Return the dial height of the ground that is nearest a shell of the sky, or nearest a core."""
    is_inverted = min(extent.depth, extent.height) < 0
    nearest_sky = -1.0 if sphere.inside != is_inverted else 1.0
    if part.role.is_sky:
        return nearest_sky
    return -nearest_sky if part.role.is_under_ground else None


def with_dials(part: Part, sphere: Sphere, extent: Extent) -> Part:
    """Return the part with the modifier for its dials. That comes last, so that it unfolds a ripple too."""
    dials = tuple(name for name in sphere.dials_in_use() if name in part.dials)
    if not (dials and part.geometry):
        return part
    uv_settings = part.uv_settings or sphere
    frame = uv_settings.map_frame()
    x, y, z = (sphere.radius * sphere.signed_scale()).tolist()
    modifier = DialModifier(
        dials=dials,
        scale=(x, y, z),
        map_center=sphere.map_center,
        relief=ReliefScale(extent.depth, extent.height, 0.0 if sphere.traits.has_sea else -1.0),
        uvs_per_turn=(1 / frame.width, 2 / frame.height) if has_lat_lon_uvs(uv_settings) else None,
        constant_height=_constant_height(part, sphere, extent),
        keeps_shapes=part.role.is_on_ground,
        never_sinks=part.role.is_sky,
        spins="cloud_turn" in dials and frame.width == 1 and x == abs(y),
    )
    look = part.look
    if look and not part.role.is_body:  # The body's look has its dials already.
        only_in_mesh = (RELIEF_AMOUNT.name,) if part.role.is_sky else (*GROUND_DIALS, DATA_STEP.name)
        look = replace(look, dials=tuple(name for name in dials if name not in only_in_mesh))
    modifiers = sorted((*part.modifiers, modifier), key=lambda each: each.comes_last)
    return replace(part, look=look, modifiers=tuple(modifiers))
