"""A sphere's settings ask for a relief, which is checked against the sphere that it raises."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from ..errors import SphereError, warn
from ..fields.field import HEIGHT, Field, Steps, evaluate, sample
from ..fields.grids import Elevation, ElevationArray
from ..fields.height_map import HeightGrid, HeightMap
from ..fields.relief import Relief
from ..fields.terrain import Level, Terrain
from ..files.cache import cached_by_file, file_version
from ..files.grids.arrays import read_array
from ..files.grids.grid import EARTH_RADIUS
from ..looks.catalogue import needs_terrain_attribute
from ..looks.terrain import RIVER_ATTRIBUTE, terrain_attribute
from ..mesh.arrays import Floats
from ..mesh.surface import Attribute, Surface
from ..settings.sphere import Sphere


def relief_from_grid(sphere: Sphere, grid: HeightGrid, steps: Steps) -> Relief:
    heights = HeightMap(grid, _centre(sphere), sphere.height_zero)
    low, high = heights.bounds[HEIGHT]
    description = (
        f"{grid.name} runs from {low:g} to {high:g}, with relief {sphere.relief:g}, "
        f"height_zero {sphere.height_zero:g} and height_span {sphere.height_span:g}"
    )
    relief = _measured(
        sphere, heights, steps, sphere.height_zero, sphere.relief / sphere.height_span, description
    )
    if 0 < np.ptp(relief.bounds) < 1e-5:
        warn(f"relief is too slight to see: {description}")
    if grid.missing:
        warn(f"{grid.name} has NaN in {grid.missing:,} pixels, which count as height_zero")
    return relief


def _centre(sphere: Sphere) -> float:
    """Return the longitude at the middle of the heights. An image that is not lat/lon has none to choose."""
    projection = sphere.projection()
    return projection.frame.centre if projection and sphere.height_map else sphere.map_center


def checked(sphere: Sphere, relief: Relief) -> Relief:
    # Where some of the globe is left out, the depth is checked when the rest is built.
    if relief.bounds.low <= 1e-6 and not (sphere.base or sphere.is_partial):
        raise SphereError(f"relief reaches the centre: {relief.description}")
    if relief.bounds.high > 1e6:
        raise SphereError(f"relief rises over a million radii: {relief.description}")
    return relief


def _measured(
    sphere: Sphere, heights: Field, steps: Steps, zero: float, gain: float, description: str
) -> Relief:
    """Return a relief of heights in any unit. Its palette spans them from the lowest to the highest."""
    deepest, highest = (each - zero for each in heights.bounds[HEIGHT])

    def to_palette(values: Floats) -> Floats:
        rise = values - zero
        # Where nothing lies below zero, zero itself is a sea of middling depth.
        sea = -rise / deepest - 0.01 if deepest < 0 else -0.3
        return np.where(rise > 0, rise / (highest or 1), sea)

    return checked(
        sphere, Relief(heights, steps, zero, gain, sphere.flat_sea or sphere.has_sea, description, to_palette)
    )


def relief_from_seed(sphere: Sphere, steps: Steps) -> Relief:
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

    return checked(
        sphere,
        Relief(terrain, steps, 0, sphere.relief, has_sea, description, to_palette, 0.0 if has_sea else -1.0),
    )


def level_relief(sphere: Sphere, steps: Steps, *, is_sea: bool) -> Relief:
    """Return the source where there is none: level ground, or the floor of a sea."""
    ground = Level(-0.3 if is_sea else 0.0)
    description = f"stamps and masks run from -1 to 1, with relief {sphere.relief:g}"
    relief = Relief(ground, steps, 0, sphere.relief, sphere.has_sea, description)
    if is_sea or sphere.has_sea:
        return relief
    return replace(relief, to_palette=lambda heights: heights / 2 + 0.5, shore=-1.0)


@cached_by_file(1)
def _read_metres(setting: str, file: Path) -> HeightGrid:
    what = f"{setting} {str(file)!r}"
    return HeightGrid(read_array(what, file), what)


def relief_from_elevation(sphere: Sphere, file: Path, steps: Steps) -> Relief:
    what = f"elevation {str(file)!r}"
    heights: Field
    if file.suffix.lower() == ".npy":
        heights = ElevationArray(_read_metres("elevation", file), sphere.map_center, 0)
        body_radius = EARTH_RADIUS
    else:
        heights = elevation = Elevation(file, sphere.elevation_field, steps, file_version("elevation", file))
        body_radius = elevation.body_radius
    low, high = heights.bounds[HEIGHT]
    description = f"{what} runs from {low:g} to {high:g} m, with exaggeration {sphere.exaggeration:g}"
    gain = sphere.exaggeration / (sphere.body_radius or body_radius)
    return replace(_measured(sphere, heights, steps, 0, gain, description), metres=1.0)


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
    if attribute is not None and sphere.is_seen_up_close and sphere.rivers and relief.nature.rivers:
        water = evaluate(relief.nature.rivers.pixel_sampler(relief.steps), points)[:, 0].astype(np.float32)
        bare = replace(bare, extras={**bare.extras, Attribute(RIVER_ATTRIBUTE, "POINT", "FLOAT"): water})
    return replace(bare, terrain=attribute, dial_heights=dial_heights), radii
