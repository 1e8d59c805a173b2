"""Clouds and air are layers that clear the highest ground."""

from math import cos, pi
from typing import Any

from ..fields.field import Bounds
from ..looks.atmosphere import AtmosphereLook
from ..looks.clouds import CloudMapLook, SeededCloudLook
from ..looks.look import Look
from ..projection.image_layouts import ASPECTS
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
    if not sphere.cloud_map:
        layer = _layer(sphere, bounds, _CLOUD_HEIGHT)
        return layer, SeededCloudLook.on_layer(layer, sphere.seed, sphere.clouds)
    layout = sphere.image_layout
    # The layer has lat/lon UVs, so an image that is laid out as the body's UVs needs its projection named.
    if layout == "UV" and sphere.uv_layout in ASPECTS.keys() - {"EQUIRECT"}:
        layout = sphere.uv_layout
    image = {"texture": sphere.cloud_map, "image_layout": layout, "fisheye_angle": sphere.fisheye_angle}
    layer = _layer(sphere, bounds, _CLOUD_HEIGHT, **image)
    return layer, CloudMapLook.on_layer(layer)


def atmosphere_of(sphere: Sphere, bounds: Bounds) -> tuple[Sphere, Look]:
    """Return the layer of the air, and its look."""
    return _layer(sphere, bounds, sphere.atmosphere), AtmosphereLook.around(sphere)
