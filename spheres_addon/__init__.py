"""Spheres makes round, fast spheres with clean seams and poles. Only what is named here is public."""

from dataclasses import replace
from math import radians
from typing import TYPE_CHECKING, Any

from . import layers
from .building.inputs import Inputs
from .building.parts import one_piece
from .building.world_data import World, world_of
from .cli.saving import files_here, save
from .errors import SphereError, SphereWarning
from .fields.field import FINEST_STEP
from .fields.ground.climate import BIOMES
from .fields.ground.height_map import HeightGrid
from .fields.ground.relief import Relief
from .fields.ground.relief_stack import all_sea
from .fields.spacing import uniform_steps
from .form.declaration import Setting
from .layers.ground.height_map import GIVEN_ARRAY
from .layers.ground.stamps import Stamp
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
from .settings.presets import preset_named
from .settings.sphere import Sphere
from .settings.types.adaptive import AdaptiveSphere, Viewpoint
from .settings.types.grid_types import Panorama, PolarSolid, UVSphere
from .settings.types.planet import Planet
from .settings.types.point_types import Fibonacci
from .settings.types.rounded_types import Capsule, RoundedBox
from .settings.types.solid_types import CubeSphere, Icosphere, Octasphere
from .settings.types.tile_types import Goldberg, Healpix
from .version import VERSION

if TYPE_CHECKING:
    from bmesh.types import BMesh
    from bpy.types import NodeTree
    from mathutils import Matrix
    from numpy.typing import ArrayLike


__all__ = [
    "BIOMES",
    "AdaptiveSphere",
    "Capsule",
    "CubeSphere",
    "Fibonacci",
    "Goldberg",
    "Healpix",
    "Icosphere",
    "Octasphere",
    "Panorama",
    "Planet",
    "PolarSolid",
    "RoundedBox",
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
    "layers",
    "node_group",
    "position_to_lat_lon",
    "position_to_uv",
    "preset",
    "radius_at",
    "register",
    "save",
    "tile_at",
    "tile_data",
    "unregister",
    "uv_to_lat_lon",
    "uv_to_position",
    "world_at",
]

__version__ = VERSION

_SPACING = Setting(0.0, "Spacing", "Degrees between samples", least=0, most=180, name="spacing")

# Blender is imported on first use, so that the rest works without it.


def build(sphere: Sphere, heights: "ArrayLike | None" = None) -> Surface:
    """Return the finished mesh as arrays. `heights`, with north in its first row, replaces `height_map`."""
    inputs = _inputs(sphere, heights)
    for site in inputs.sites:  # A fault in any layer's file is refused, though only the body is built.
        site.source(site.layer)
    return one_piece(inputs)


def tile_data(sphere: Sphere, heights: "ArrayLike | None" = None) -> Tiles:
    """Return each tile's id, centre, area and neighbours."""
    return tiles_of(sphere.as_tiled(), _inputs(sphere, heights))


def radius_at(
    sphere: Sphere,
    latitude: "ArrayLike",
    longitude: "ArrayLike",
    heights: "ArrayLike | None" = None,
    spacing: float = 0,
) -> Floats:
    """Return the true surface's distance from the centre, for whole arrays. It builds no mesh.

    `spacing` is the degrees between the samples, so that finer detail is left out. 0 is the sphere's finest.
    """
    up = directions(*checked_lat_lon(latitude, longitude))
    radii = sphere.true_radii(_relief(sphere, heights, spacing), up.reshape(-1, 3)).reshape(up.shape[:-1])
    return radii * sphere.radius * (lengths(up * sphere.axis_scale) / lengths(up))


def world_at(
    sphere: Sphere,
    latitude: "ArrayLike",
    longitude: "ArrayLike",
    heights: "ArrayLike | None" = None,
    spacing: float = 0,
) -> World:
    """Return the height, slope, climate, biome and flow at each place. It builds no mesh."""
    up = directions(*checked_lat_lon(latitude, longitude))
    found = world_of(sphere, _relief(sphere, heights, spacing) or all_sea(sphere.steps()), up.reshape(-1, 3))
    return World(**{name: values.reshape(up.shape[:-1]) for name, values in vars(found).items()})


def preset(name: str, **settings: Any) -> Sphere:
    """Return a preset's sphere, with these settings on top."""
    found = preset_named(name)
    return found.sphere_type(**found.values_under(settings))


def _relief(sphere: Sphere, heights: "ArrayLike | None", spacing: float) -> Relief | None:
    step = radians(_SPACING.checked(spacing))
    steps = (max(step, FINEST_STEP),) * 2 if step else uniform_steps(sphere.relief_steps())
    return replace(_inputs(sphere, heights), steps=steps).relief


def _inputs(sphere: Sphere, heights: "ArrayLike | None") -> Inputs:
    files = files_here(sphere)
    if heights is not None:
        grid, read = HeightGrid(heights, "heights"), files.height_grid
        sphere = sphere.changed({"height_map": GIVEN_ARRAY})
        files = replace(
            files,
            height_grid=lambda name, path, *more: grid if path == GIVEN_ARRAY else read(name, path, *more),
        )
    return Inputs(sphere, files)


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
