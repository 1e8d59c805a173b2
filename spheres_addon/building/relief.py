"""The relief that a sphere's settings ask for, checked against the sphere that it raises."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from ..errors import SphereError, warn
from ..fields.field import Field, evaluate
from ..fields.grids import Elevation
from ..fields.height_map import HeightGrid, HeightMap
from ..fields.relief import Relief
from ..fields.terrain import Terrain
from ..files.grid_files import EARTH_RADIUS, read_array
from ..files.paths import check_readable
from ..mesh.arrays import Floats, dot, lengths
from ..mesh.measures import area_vectors
from ..mesh.surface import Surface
from ..settings.sphere import Sphere
from ..settings.types.grid_types import PolarSolid, UVSphere


def relief_from_grid(sphere: Sphere, grid: HeightGrid) -> Relief:
    zero, gain = sphere.height_zero, sphere.relief / sphere.height_span
    extremes = grid.extremes + [zero] * bool(grid.missing)
    low, high = min(extremes), max(extremes)
    facts = (
        f"{grid.name} runs from {low:g} to {high:g}, "
        f"with relief {sphere.relief:g}, height_zero {zero:g} and height_span {sphere.height_span:g}"
    )
    heights = HeightMap(grid, _centre(sphere), zero)
    relief = _checked(
        sphere, Relief(heights, sphere.steps(), zero, gain, (low, high), sphere.flat_sea, facts)
    )
    if 0 < np.ptp(relief.bounds) < 1e-5:
        warn(f"relief is too slight to see: {facts}")
    if grid.missing:
        warn(f"{grid.name} has NaN in {grid.missing:,} pixels, which count as height_zero")
    return relief


def _centre(sphere: Sphere) -> float:
    """A picture that is not lat/lon has no centre to choose."""
    projection = sphere.projection()
    return projection.frame.centre if projection and sphere.height_map else sphere.map_center


def _checked(sphere: Sphere, relief: Relief) -> Relief:
    """Of a part of the globe, only the part that is built can be refused, when it is."""
    if relief.bounds[0] <= 1e-6 and not (
        sphere.base or (isinstance(sphere, UVSphere) and sphere.counts().open_edges)
    ):
        raise SphereError(f"relief reaches the centre: {relief.facts}")
    if relief.bounds[1] > 1e6:
        raise SphereError(f"relief rises over a million radii: {relief.facts}")
    return relief


def relief_from_seed(sphere: Sphere) -> Relief:
    numbers = sphere.terrain_scale, sphere.terrain_detail, sphere.terrain_roughness, sphere.ocean
    terrain, flat_sea = (
        Terrain(sphere.terrain, sphere.seed, *numbers),
        sphere.flat_sea or sphere.terrain == "CONTINENTS",
    )
    facts = f"the terrain runs from -1 to 1, with relief {sphere.relief:g}"
    return _checked(sphere, Relief(terrain, sphere.steps(), 0, sphere.relief, (-1, 1), flat_sea, facts))


def relief_from_elevation(sphere: Sphere, file: Path) -> Relief:
    what, steps, body = f"elevation {str(file)!r}", sphere.steps(), EARTH_RADIUS
    heights: Field
    if file.suffix.lower() == ".npy":
        check_readable("elevation", file)
        heights = HeightMap(HeightGrid(metres := read_array(what, file), what), sphere.map_center, 0)
    else:
        heights = Elevation(file, sphere.elevation_field)
        metres, body = heights.metres(grid := heights.grid(steps)), grid.body_radius
    low, high = (float(each.reduce(metres, axis=None, initial=0)) for each in (np.fmin, np.fmax))
    gain = sphere.exaggeration / (sphere.body_radius or body)
    facts = f"{what} runs from {low:g} to {high:g} m, with exaggeration {sphere.exaggeration:g}"
    return _checked(sphere, Relief(heights, steps, 0, gain, (low, high), sphere.flat_sea, facts))


def ground_of(relief: Relief, values: Floats, points: Floats) -> Floats:
    """For the TERRAIN material: the height in −1..1 with the sea below 0, the tint, and |sin latitude|."""
    ground = np.zeros((len(points), 3), np.float32)
    if values.ndim == 2:
        ground[:, 0], ground[:, 1] = values[:, 0] if relief.flat_sea else values[:, 0] / 2 + 0.5, values[:, 1]
    else:
        rise, (low, high) = values - relief.zero, (each - relief.zero for each in relief.extremes)
        ground[:, 0] = np.where(rise > 0, rise / (high or 1), -rise / low - 0.01 if low < 0 else -0.3)
    ground[:, 2] = np.abs(points[:, 2]) / lengths(points)
    return ground


def true_radii(sphere: Sphere, relief: Relief | None, directions: Floats) -> Floats:
    """Before radius and axis scale."""
    radii = np.ones(len(directions)) if relief is None else relief.radii(sphere.raised_at()(directions))
    if isinstance(sphere, PolarSolid):
        solid = replace(sphere, segments=sphere.sides, rings=2).shape()
        normals = area_vectors(solid)
        planes = normals / dot(normals, solid.positions[solid.corner_verts[solid.face_starts[:-1]]])[:, None]
        radii /= evaluate(lambda up: (up @ planes.T).max(axis=1), directions)
    return radii


def sampled(bare: Surface, sphere: Sphere, relief: Relief) -> tuple[Surface, Floats]:
    """With what the material needs of the relief, and each vertex's radius. A parted tile rises whole."""
    centres = bare.hints.parted_centres
    points = bare.positions if centres is None else centres
    values = relief.values(points)
    radii = relief.radii_of(values)
    ground = ground_of(relief, values, points) if sphere.kind_of_material() == "TERRAIN" else None
    if centres is not None:
        assert bare.tile_ids is not None
        tiles = np.empty(len(bare.positions), np.int32)
        tiles[bare.corner_verts] = np.repeat(bare.tile_ids, bare.face_sizes)
        radii, ground = radii[tiles], None if ground is None else ground[tiles]
    return replace(bare, ground=ground), radii
