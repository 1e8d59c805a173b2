"""A sphere's settings ask for a relief, which is checked against the sphere that it raises."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from ..errors import SphereError, warn
from ..fields.field import HEIGHT, Field, sample
from ..fields.grids import Elevation, ElevationArray
from ..fields.height_map import HeightGrid, HeightMap
from ..fields.relief import Relief
from ..fields.terrain import Terrain
from ..files.grids.arrays import read_array
from ..files.grids.grid import EARTH_RADIUS
from ..files.paths import check_readable
from ..looks.catalogue import needs_terrain_attribute
from ..looks.terrain import terrain_attribute
from ..mesh.arrays import Floats
from ..mesh.surface import Surface
from ..settings.sphere import Sphere


def relief_from_grid(sphere: Sphere, grid: HeightGrid) -> Relief:
    heights = HeightMap(grid, _centre(sphere), sphere.height_zero)
    low, high = heights.bounds[HEIGHT]
    description = (
        f"{grid.name} runs from {low:g} to {high:g}, with relief {sphere.relief:g}, "
        f"height_zero {sphere.height_zero:g} and height_span {sphere.height_span:g}"
    )
    relief = _measured(sphere, heights, sphere.height_zero, sphere.relief / sphere.height_span, description)
    if 0 < np.ptp(relief.bounds) < 1e-5:
        warn(f"relief is too slight to see: {description}")
    if grid.missing:
        warn(f"{grid.name} has NaN in {grid.missing:,} pixels, which count as height_zero")
    return relief


def _centre(sphere: Sphere) -> float:
    """Return the longitude at the middle of the heights. An image that is not lat/lon has none to choose."""
    projection = sphere.projection()
    return projection.frame.centre if projection and sphere.height_map else sphere.map_center


def _checked(sphere: Sphere, relief: Relief) -> Relief:
    # Where some of the globe is left out, the depth is checked when the rest is built.
    if relief.bounds.low <= 1e-6 and not (sphere.base or sphere.is_partial):
        raise SphereError(f"relief reaches the centre: {relief.description}")
    if relief.bounds.high > 1e6:
        raise SphereError(f"relief rises over a million radii: {relief.description}")
    return relief


def _measured(sphere: Sphere, heights: Field, zero: float, gain: float, description: str) -> Relief:
    """Return a relief of heights in any unit. Its palette spans them from the lowest to the highest."""
    deepest, highest = (each - zero for each in heights.bounds[HEIGHT])

    def to_palette(values: Floats) -> Floats:
        rise = values - zero
        # Where nothing lies below zero, zero itself is a sea of middling depth.
        sea = -rise / deepest - 0.01 if deepest < 0 else -0.3
        return np.where(rise > 0, rise / (highest or 1), sea)

    return _checked(
        sphere, Relief(heights, sphere.steps(), zero, gain, sphere.flat_sea, description, to_palette)
    )


def relief_from_seed(sphere: Sphere) -> Relief:
    terrain = Terrain(
        sphere.terrain,
        sphere.seed,
        sphere.terrain_scale,
        sphere.terrain_detail,
        sphere.terrain_roughness,
        sphere.ocean,
    )
    has_sea = sphere.has_sea
    description = f"the terrain runs from -1 to 1, with relief {sphere.relief:g}"

    def to_palette(heights: Floats) -> Floats:
        return heights if has_sea else heights / 2 + 0.5

    return _checked(
        sphere, Relief(terrain, sphere.steps(), 0, sphere.relief, has_sea, description, to_palette)
    )


def relief_from_elevation(sphere: Sphere, file: Path) -> Relief:
    what = f"elevation {str(file)!r}"
    heights: Field
    if file.suffix.lower() == ".npy":
        check_readable("elevation", file)
        heights = ElevationArray(HeightGrid(read_array(what, file), what), sphere.map_center, 0)
        body_radius = EARTH_RADIUS
    else:
        heights = elevation = Elevation(file, sphere.elevation_field, sphere.steps())
        body_radius = elevation.body_radius
    low, high = heights.bounds[HEIGHT]
    description = f"{what} runs from {low:g} to {high:g} m, with exaggeration {sphere.exaggeration:g}"
    return _measured(
        sphere, heights, 0, sphere.exaggeration / (sphere.body_radius or body_radius), description
    )


def sampled(bare: Surface, sphere: Sphere, relief: Relief) -> tuple[Surface, Floats]:
    """Return the surface with what its look needs of the relief, and each vertex's radius."""
    centres = bare.hints.separate_tile_centres
    points = bare.positions if centres is None else centres
    values = sample(relief.sampler, points)
    radii = relief.radii_of(values[HEIGHT])
    attribute = terrain_attribute(relief, values, points) if needs_terrain_attribute(sphere) else None
    dial_heights = relief.fractions_of(values[HEIGHT]).astype(np.float32) if sphere.dials else None
    if centres is not None:  # a parted tile rises as a whole
        assert bare.tile_ids is not None
        tiles = np.empty(len(bare.positions), np.int32)
        tiles[bare.corner_verts] = np.repeat(bare.tile_ids, bare.face_sizes)
        radii = radii[tiles]
        attribute = None if attribute is None else attribute[tiles]
        dial_heights = None if dial_heights is None else dial_heights[tiles]
    return replace(bare, terrain=attribute, dial_heights=dial_heights), radii
