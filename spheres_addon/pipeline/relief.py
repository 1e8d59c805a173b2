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
from ..settings.sphere import Sphere
from ..settings.types.grid_types import PolarSolid


def relief_from_grid(sphere: Sphere, grid: HeightGrid) -> Relief:
    zero, gain = sphere.height_zero, sphere.relief / sphere.height_span
    extremes = grid.extremes + [zero] * bool(grid.missing)
    _check(sphere, grid.name, [max(each, zero) for each in extremes] if sphere.flat_sea else extremes, gain)
    if grid.missing:
        warn(f"{grid.name} has NaN in {grid.missing:,} pixels, which count as height_zero")
    heights = HeightMap(grid, _centre(sphere), zero)
    return Relief(heights, sphere.steps(), zero, gain, (min(extremes), max(extremes)), sphere.flat_sea)


def _centre(sphere: Sphere) -> float:
    """A picture that is not lat/lon has no centre to choose."""
    projection = sphere.projection()
    return projection.frame.centre if projection and sphere.height_map else sphere.map_center


def _check(sphere: Sphere, name: str, heights: list[float], gain: float) -> None:
    radii = [1 + gain * (height - sphere.height_zero) for height in heights]
    facts = (
        f"{name} runs from {min(heights):g} to {max(heights):g}, "
        f"with height_zero {sphere.height_zero:g} and height_span {sphere.height_span:g}"
    )
    if min(radii) <= (1 - sphere.thickness / sphere.radius if sphere.thickness else 0) + 1e-6:
        where = "inner wall" if sphere.thickness else "centre"
        raise SphereError(f"relief {sphere.relief:g} reaches the {where}: {facts}")
    if max(radii) > 1e6:
        raise SphereError(f"relief {sphere.relief:g} rises over a million radii: {facts}")
    if 0 < max(radii) - min(radii) < 1e-5:
        warn(f"relief {sphere.relief:g} is too slight to see: {facts}")


def relief_from_seed(sphere: Sphere) -> Relief:
    numbers = sphere.terrain_scale, sphere.terrain_detail, sphere.terrain_roughness, sphere.ocean
    flat_sea = sphere.flat_sea or sphere.terrain == "CONTINENTS"
    relief = Relief(
        Terrain(sphere.terrain, sphere.seed, *numbers), sphere.steps(), 0, sphere.relief, (-1, 1), flat_sea
    )
    if relief.bounds[0] <= 1e-6:
        raise SphereError(f"relief {sphere.relief:g} reaches the centre: a terrain runs from -1 to 1")
    return relief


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
    relief = Relief(
        heights, steps, 0, sphere.exaggeration / (sphere.body_radius or body), (low, high), sphere.flat_sea
    )
    if relief.bounds[0] <= 1e-6 or relief.bounds[1] > 1e6:
        raise SphereError(
            f"exaggeration {sphere.exaggeration:g} reaches the centre, or a million radii: "
            f"{what} runs from {low:g} to {high:g} m"
        )
    return relief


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
