"""Round, fast spheres with clean seams and poles. What is named here is public; the rest is not."""

from typing import TYPE_CHECKING

from .errors import SphereError
from .geometry.surface import Surface
from .model.build import build
from .model.sphere import Sphere
from .model.types import CubeSphere, Icosphere, Octasphere, PolarSolid, UVSphere

if TYPE_CHECKING:
    from bmesh.types import BMesh
    from mathutils import Matrix

__all__ = [
    "CubeSphere",
    "Icosphere",
    "Octasphere",
    "PolarSolid",
    "Sphere",
    "SphereError",
    "Surface",
    "UVSphere",
    "add_to_bmesh",
    "build",
    "register",
    "unregister",
]

# Blender is imported on first use, so that the rest works without it.


def add_to_bmesh(bm: "BMesh", sphere: Sphere, matrix: "Matrix | None" = None) -> None:
    """Adds the sphere to `bm`, selected, after what is there and with its UVs in the active layer."""
    from .blender.merging import merge_sphere

    merge_sphere(bm, sphere, matrix)


def register() -> None:
    from .batch.cli import main
    from .blender import registration

    registration.register(command=main)


def unregister() -> None:
    from .blender import registration

    registration.unregister()
