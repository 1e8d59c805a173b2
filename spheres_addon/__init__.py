"""Round, fast spheres with clean seams and poles. What is named here is public; the rest is not."""

from typing import TYPE_CHECKING

from .errors import SphereError, SphereWarning
from .geometry.surface import Surface
from .mapping.conversions import (
    lat_lon_to_position,
    lat_lon_to_uv,
    position_to_lat_lon,
    position_to_uv,
    uv_to_lat_lon,
    uv_to_position,
)
from .model.build import build
from .model.grid_types import Panorama, PolarSolid, UVSphere
from .model.solid_types import CubeSphere, Icosphere, Octasphere
from .model.sphere import Sphere

if TYPE_CHECKING:
    from bmesh.types import BMesh
    from mathutils import Matrix

__all__ = [
    "CubeSphere",
    "Icosphere",
    "Octasphere",
    "Panorama",
    "PolarSolid",
    "Sphere",
    "SphereError",
    "SphereWarning",
    "Surface",
    "UVSphere",
    "add_to_bmesh",
    "build",
    "lat_lon_to_position",
    "lat_lon_to_uv",
    "position_to_lat_lon",
    "position_to_uv",
    "register",
    "unregister",
    "uv_to_lat_lon",
    "uv_to_position",
]

# Blender is imported on first use, so that the rest works without it.


def add_to_bmesh(bm: "BMesh", sphere: Sphere, matrix: "Matrix | None" = None) -> None:
    """Adds the sphere to `bm`, selected, after what is there and with its UVs in the active layer."""
    from .blender.merging import merge_surface

    merge_surface(bm, build(sphere), matrix)


def register() -> None:
    from .batch.cli import main
    from .blender import registration

    registration.register(command=main)


def unregister() -> None:
    from .blender import registration

    registration.unregister()
