"""Clouds and air are layers that clear the highest ground, and rings go round them."""

from dataclasses import replace
from math import cos, pi
from typing import Any

import numpy as np

from ..errors import SphereError
from ..fields.field import Bounds
from ..looks.atmosphere import AtmosphereLook
from ..looks.clouds import CloudMapLook, SeededCloudLook
from ..looks.look import Look
from ..mesh.grids import quad_grid
from ..mesh.surface import Surface
from ..projection.coordinates import cos_sin
from ..projection.image_layouts import ASPECTS
from ..settings.groups.conditions import scatters
from ..settings.groups.world import RING_SEGMENTS
from ..settings.sphere import Sphere
from ..settings.types.grid_types import UVSphere

_CLOUD_HEIGHT = 0.004  # radii


def _layer(sphere: Sphere, bounds: Bounds, height: float, **settings: Any) -> UVSphere:
    rings = sphere.sky_rings()
    if sphere.inside:  # the sky is then nearer the centre
        radius = max(bounds.low - height, bounds.low / 4) * 0.98
    else:  # the middles of its faces must clear the ground too
        radius = (bounds.high + height) / cos(pi / 2 / rings) ** 2
    if sphere.base:
        settings |= {"base": min(max((2 * sphere.base - 1) / radius + 1, 0) / 2, 0.99), "cap": False}
    return UVSphere(
        radius=sphere.radius * radius,
        segments=2 * rings,
        rings=rings,
        axis_scale=sphere.axis_scale,
        inside=sphere.inside,
        map_center=sphere.map_center,
        **sphere.range_settings(),
        **settings,
    )


def clouds_of(sphere: Sphere, bounds: Bounds) -> tuple[Sphere, Look]:
    """Return the layer of the clouds, and its look."""
    height = sphere.cloud_height or _CLOUD_HEIGHT
    if sphere.cloud_height:  # peaks may then stand above them
        bounds = Bounds(1, 1)
    if not sphere.cloud_map:
        layer = _layer(sphere, bounds, height)
        return layer, replace(
            SeededCloudLook.on_layer(layer, sphere.seed, sphere.clouds), has_air=scatters(sphere)
        )
    layout = sphere.image_layout
    # The layer has lat/lon UVs, so an image that is laid out as the body's UVs needs its projection named.
    if layout == "UV" and sphere.uv_layout in ASPECTS.keys() - {"EQUIRECT"}:
        layout = sphere.uv_layout
    image = {"texture": sphere.cloud_map, "image_layout": layout, "fisheye_angle": sphere.fisheye_angle}
    layer = _layer(sphere, bounds, height, **image)
    return layer, replace(CloudMapLook.on_layer(layer), has_air=scatters(sphere))


def atmosphere_of(sphere: Sphere, bounds: Bounds) -> tuple[Sphere, Look]:
    """Return the layer of the air, and its look."""
    if scatters(sphere):
        bounds = bounds.including(1)
    return _layer(sphere, bounds, sphere.atmosphere), AtmosphereLook.around(sphere)


def air_top(sphere: Sphere, bounds: Bounds) -> float:
    """Return where the air ends, in radii."""
    return max(bounds.high, 1) + sphere.atmosphere


def ring_edges(sphere: Sphere, bounds: Bounds) -> tuple[float, float]:
    """Return the rings' inner and outer edge in radii, or refuse rings that touch the ground."""
    inner, outer = sphere.ring_span
    highest = max(bounds.high, 1)
    inner = inner or (highest + outer) / 2
    if inner <= highest:
        raise SphereError(
            f"the rings touch the ground, which reaches {highest:.4g} radii: move ring_span outward"
        )
    return inner, outer


def ring_surface(sphere: Sphere, inner: float, outer: float) -> Surface:
    """Return the rings as one flat band. Its u runs from the inner edge to the outer."""
    x, y = cos_sin(np.arange(RING_SEGMENTS) * (360 / RING_SEGMENTS))
    circle = np.stack([x, y, np.zeros_like(x)], axis=1) * (sphere.radius * np.array(sphere.axis_scale))
    positions = np.concatenate([circle * outer, circle * inner]).astype(np.float32)
    band = quad_grid(positions, 1, RING_SEGMENTS, wrap=True)
    is_outer = band.corner_verts < RING_SEGMENTS
    return replace(band, uvs=np.stack([is_outer, np.full(len(is_outer), 0.5)], axis=1).astype(np.float32))
