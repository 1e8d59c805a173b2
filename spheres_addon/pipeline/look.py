"""What a sphere's material depends on, and nothing more, so that equal looks can share one."""

from dataclasses import dataclass, field

import numpy as np

from ..errors import warn
from ..mesh.arrays import Floats
from ..projection.frame import MapFrame
from ..settings.groups import IMAGE_SETTINGS, has_lat_lon_uvs
from ..settings.sphere import Sphere
from ..settings.types.grid_types import WHOLE_IMAGE, Panorama

Rows = tuple[tuple[float, ...], ...]


@dataclass(frozen=True)
class Ripple:
    period: float
    speed: float
    amplitude: float
    radius: float
    to_sphere: Rows


@dataclass(frozen=True)
class Look:
    kind: str  # FLAT, RIPPLE, IMAGE, CUBEMAP or PANORAMA
    images: dict[str, str] = field(hash=False)
    color: tuple[float, float, float]
    frame: MapFrame | None  # for lat/lon UVs
    per_pixel: bool
    to_sphere: Rows | None  # 3 × 4: from the object's space to the unscaled, unmirrored sphere's
    inside: bool
    bump_distance: float
    scroll: tuple[float, float] = (0.0, 0.0)  # images a second
    mask: tuple[float, float, float, float] = WHOLE_IMAGE
    joined_ripple: Ripple | None = None  # within another mesh, it finds its faces by their own material


def to_sphere(sphere: Sphere, matrix: Floats | None = None) -> Rows:
    """`matrix` is where the sphere stands within the object."""
    placed = (np.eye(4) if matrix is None else matrix) @ np.diag([*sphere.signed_scale(), 1])
    return tuple(tuple(row) for row in (np.linalg.inv(placed)[:3] + 0.0).tolist())


def ripple_of(sphere: Sphere, matrix: Floats | None = None) -> Ripple | None:
    if sphere.material != "RIPPLE":
        return None
    wave = sphere.ripple_period, sphere.ripple_speed, sphere.ripple_amplitude
    return Ripple(*wave, sphere.radius, to_sphere(sphere, matrix))


def look_of(sphere: Sphere, matrix: Floats | None = None) -> Look | None:
    images = sphere.images()
    if unused := [name for name in IMAGE_SETTINGS if getattr(sphere, name) and name not in images]:
        warn(f"material {sphere.material} does not use {' or '.join(unused)}")
    kind = ("IMAGE" if images else "NONE") if sphere.material == "AUTO" else sphere.material
    if kind == "NONE":
        if sphere.material == "AUTO" and sphere.color != Sphere.color:
            warn("color shows only with material FLAT or RIPPLE")
        return None
    through_uvs = kind == "IMAGE" or (kind == "RIPPLE" and images)
    frame = sphere.map_frame() if through_uvs and has_lat_lon_uvs(sphere) else None
    per_pixel = sphere.per_pixel and frame is not None
    by_direction = per_pixel or kind == "CUBEMAP"
    bump = sphere.bump_depth * sphere.radius if "bump_map" in images else 0.0
    rows = to_sphere(sphere, matrix) if by_direction else None
    common = images, sphere.color, frame, per_pixel, rows, by_direction and sphere.inside, bump
    if isinstance(sphere, Panorama) and frame:
        scroll = sphere.scroll_east / 360 / frame.width, sphere.scroll_north / 180 / frame.height
        return Look("PANORAMA", *common, scroll, sphere.mask)
    if kind == "RIPPLE" and matrix is not None:
        return Look(kind, *common, joined_ripple=ripple_of(sphere, matrix))
    return Look(kind, *common)
