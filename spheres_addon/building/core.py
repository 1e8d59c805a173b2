"""A core is a plain ball under parted tiles, which keeps the sky from showing between them."""

from math import cos

from ..fields.field import Bounds
from ..settings.sphere import Sphere
from ..settings.types.solid_types import Icosphere
from ..settings.types.tile_types import CORE_RESOLUTION

_SAG = 0.001  # radii: no face of the core lies deeper than this


def core_of(sphere: Sphere, bounds: Bounds) -> Sphere:
    """Return the largest ball that stays behind the tiles."""
    if sphere.inside:
        radius = bounds.high / (1 - _SAG) + _SAG
    else:  # a tile is flat, so its middle lies below its corners, by an angle of about one step
        radius = bounds.low * cos(min(1.1 * max(sphere.steps()), 1)) - _SAG
    radius = max(radius, _SAG)
    base = sphere.base_of_ball(radius) if sphere.base else 0
    return Icosphere(
        radius=sphere.radius * radius,
        resolution=CORE_RESOLUTION,
        axis_scale=sphere.axis_scale,
        inside=sphere.inside,
        uv_layout="NONE",
        base=base,
        cap=bool(sphere.cap or sphere.thickness),
    )
