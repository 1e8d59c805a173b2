"""Clouds and air: shells that clear the highest ground."""

from dataclasses import replace
from math import cos, pi
from typing import Any

import numpy as np

from ..looks.look import Look, look_of, to_sphere
from ..projection.image_layouts import ASPECTS, projection_named
from ..settings.sphere import Sphere
from ..settings.types.grid_types import UVSphere
from .inputs import Inputs

_CLOUD_HEIGHT = 0.004  # radii
Shell = tuple[UVSphere, Look]


def _shell(sphere: Sphere, inputs: Inputs, height: float, **settings: Any) -> UVSphere:
    rings, (low, high) = sphere.sky_rings(), inputs.bounds
    # Its faces too must clear the ground. Inside a sphere, the sky is nearer the centre.
    radius = (
        max(low - height, low / 4) * 0.98 if sphere.inside else (high + height) / cos(pi / 2 / rings) ** 2
    )
    shared = "axis_scale", "inside", "map_center", "lat_min", "lat_max", "lon_min", "lon_max", "uv_fit"
    settings |= {name: getattr(sphere, name) for name in shared if hasattr(sphere, name)}
    if sphere.base:
        settings |= {"base": min(max((2 * sphere.base - 1) / radius + 1, 0) / 2, 0.99), "cap": False}
    return UVSphere(radius=sphere.radius * radius, segments=2 * rings, rings=rings, **settings)


def clouds_of(sphere: Sphere, inputs: Inputs) -> Shell:
    layout = sphere.image_layout
    if layout == "UV" and sphere.uv_layout in ASPECTS.keys() - {"EQUIRECT"}:
        layout = sphere.uv_layout
    pictured = {"texture": sphere.cloud_map, "image_layout": layout, "fisheye_angle": sphere.fisheye_angle}
    shell = _shell(sphere, inputs, _CLOUD_HEIGHT, material="IMAGE", **pictured if sphere.cloud_map else {})
    look = look_of(shell)
    assert look
    if sphere.cloud_map:
        return shell, replace(look, kind="CLOUDS", images={"cloud_map": sphere.cloud_map})
    whole = projection_named("EQUIRECT")
    weather = sphere.seed, sphere.clouds
    return shell, Look(
        "CLOUDS", {}, look.color, None, False, to_sphere(shell), False, 0, projection=whole, weather=weather
    )


def atmosphere_of(sphere: Sphere, inputs: Inputs) -> Shell:
    in_radii = to_sphere(sphere, np.diag([*[sphere.radius] * 3, 1]))
    look = Look("ATMOSPHERE", {}, sphere.atmosphere_color, None, False, in_radii, sphere.inside, 0)
    return _shell(sphere, inputs, sphere.atmosphere), look


def cloud_edges(share: float) -> tuple[float, float]:
    """The densities at which a cloud begins, and at which it is thickest."""
    softness = min(0.34, 1.3 * share, 1.3 * (1 - share)) + 1e-3
    return 1 - share - softness - (share == 1), 1 - share + softness - (share == 1)
