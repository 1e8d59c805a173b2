"""Spheres makes round, fast spheres with clean seams and poles. Only what is named here is public."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

from .building.inputs import Inputs, inputs_of
from .building.parts import one_piece
from .building.relief_stack import ReliefFiles, all_sea
from .building.world_data import World, world_of
from .errors import SphereError, SphereWarning
from .fields.climate import BIOMES
from .fields.height_map import HeightGrid
from .files.paths import resolve_path
from .mesh.arrays import Floats, lengths
from .mesh.surface import Surface
from .outputs.image_conversion import convert
from .outputs.tiles import Tiles, tile_at, tiles_of
from .projection.coordinates import directions
from .projection.public_coordinates import (
    checked_lat_lon,
    lat_lon_to_position,
    lat_lon_to_uv,
    position_to_lat_lon,
    position_to_uv,
    uv_to_lat_lon,
    uv_to_position,
)
from .settings.groups.directing import Stamp
from .settings.presets import preset_named
from .settings.sphere import Sphere
from .settings.types.adaptive import AdaptiveSphere, Viewpoint
from .settings.types.grid_types import Panorama, PolarSolid, UVSphere
from .settings.types.planet import Planet
from .settings.types.point_types import Fibonacci
from .settings.types.solid_types import CubeSphere, Icosphere, Octasphere
from .settings.types.tile_types import Goldberg, Healpix

if TYPE_CHECKING:
    from bmesh.types import BMesh
    from bpy.types import NodeTree
    from mathutils import Matrix
    from numpy.typing import ArrayLike


__all__ = [
    "BIOMES",
    "AdaptiveSphere",
    "CubeSphere",
    "Fibonacci",
    "Goldberg",
    "Healpix",
    "Icosphere",
    "Octasphere",
    "Panorama",
    "Planet",
    "PolarSolid",
    "Sphere",
    "SphereError",
    "SphereWarning",
    "Stamp",
    "Surface",
    "Tiles",
    "UVSphere",
    "Viewpoint",
    "World",
    "add_to_bmesh",
    "build",
    "convert",
    "lat_lon_to_position",
    "lat_lon_to_uv",
    "node_group",
    "position_to_lat_lon",
    "position_to_uv",
    "preset",
    "radius_at",
    "register",
    "tile_at",
    "tile_data",
    "unregister",
    "uv_to_lat_lon",
    "uv_to_position",
    "world_at",
]

# Blender is imported on first use, so that the rest works without it.


def build(sphere: Sphere, heights: "ArrayLike | None" = None) -> Surface:
    """Return the finished mesh as arrays. `heights`, with north in its first row, replaces `height_map`."""
    return one_piece(sphere, _inputs(sphere, heights))


def tile_data(sphere: Sphere, heights: "ArrayLike | None" = None) -> Tiles:
    """Return each tile's id, centre, area and neighbours."""
    return tiles_of(sphere.as_tiled(), _inputs(sphere, heights))


def radius_at(
    sphere: Sphere, latitude: "ArrayLike", longitude: "ArrayLike", heights: "ArrayLike | None" = None
) -> Floats:
    """Return the true surface's distance from the centre, for whole arrays. It builds no mesh."""
    up = directions(*checked_lat_lon(latitude, longitude))
    radii = sphere.true_radii(_inputs(sphere, heights).relief, up.reshape(-1, 3)).reshape(up.shape[:-1])
    return radii * sphere.radius * (lengths(up * sphere.axis_scale) / lengths(up))


def world_at(
    sphere: Sphere, latitude: "ArrayLike", longitude: "ArrayLike", heights: "ArrayLike | None" = None
) -> World:
    """Return the height, slope, climate, biome and flow at each place. It builds no mesh."""
    up = directions(*checked_lat_lon(latitude, longitude))
    found = world_of(sphere, _inputs(sphere, heights).relief or all_sea(sphere), up.reshape(-1, 3))
    return World(**{name: values.reshape(up.shape[:-1]) for name, values in vars(found).items()})


def preset(name: str, **settings: Any) -> Sphere:
    """Return a preset's sphere, with these settings on top."""
    found = preset_named(name)
    return found.sphere_type(**found.values | settings)


def _inputs(sphere: Sphere, heights: "ArrayLike | None") -> Inputs:
    grid = None if heights is None else HeightGrid(heights, "heights")
    reads_image = sphere.land_mask or (sphere.height_map and not grid)
    may_have_blend_paths = "bpy" in sys.modules and sphere.paths() and not grid
    if not (reads_image or may_have_blend_paths):
        return inputs_of(sphere, ReliefFiles(lambda path: resolve_path(path, Path.cwd()), grid))
    try:
        from .blender.images.inputs import inputs_for, relief_files
    except ModuleNotFoundError:
        if sphere.land_mask:
            raise SphereError("reading land_mask needs Blender") from None
        raise SphereError("reading height_map needs Blender: without it, pass the array as heights") from None
    return inputs_of(sphere, relief_files(sphere, grid)) if grid else inputs_for(sphere)


def add_to_bmesh(bm: "BMesh", sphere: Sphere, matrix: "Matrix | None" = None) -> None:
    """Add the sphere to `bm`, selected, after what is there and with its UVs in the active layer."""
    from .blender.mesh.merging import merge_surface

    merge_surface(bm, build(sphere), matrix)


def node_group(name: str) -> "NodeTree":
    """Return the node group with this name, which is made unless the file has an unedited one."""
    from .blender.primitives import catalogue

    return catalogue.node_group(name)


def register() -> None:
    from .blender import registration
    from .cli.main import main

    registration.register(command=main)


def unregister() -> None:
    from .blender import registration

    registration.unregister()
