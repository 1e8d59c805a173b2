"""A relief is a stack of fields: first the source, then the land mask, stamps, erosion and fine relief."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from ..errors import SphereError, warn, warnings_to
from ..fields.cells import step_of
from ..fields.combined import Normalised
from ..fields.erosion import Eroded, Ground
from ..fields.field import Field, Steps
from ..fields.fine_relief import FineRelief
from ..fields.height_map import HeightGrid
from ..fields.land_mask import MaskedLand
from ..fields.nature import Nature
from ..fields.relief import Relief
from ..fields.stamps import Stamped, StampValues
from ..settings.groups.conditions import has_relief, has_terrain, is_directed, uses_seed
from ..settings.sphere import Sphere
from .relief import checked, level_relief, relief_from_elevation, relief_from_grid, relief_from_seed

GRID_SIDE = 256  # of the simulation's cells. It is part of each released world.
_USUAL_DETAIL = 0.004  # radians: where fine relief starts on ground that is only stamped or painted


class ReliefFiles(NamedTuple):
    """This record holds the images that only Blender can read, and what finds the other files."""

    resolve: Callable[[str], Path]
    heights: HeightGrid | None = None
    mask: HeightGrid | None = None


def relief_of(sphere: Sphere, files: ReliefFiles, steps: Steps) -> Relief | None:
    """Return the sphere's relief for samples this far apart, or None if it is smooth."""
    if files.heights and (others := set(sphere.sources_of_relief()) - {"height_map"}):
        raise SphereError(f"a sphere has one source of relief: give heights or {others.pop()}, not both")
    if not (files.heights or has_relief(sphere)):
        if sphere.is_worn or sphere.fine_relief:
            warn("erosion, rivers and fine_relief need land: give a terrain, heights, a land_mask or stamps")
        return None
    source = _source(sphere, files, steps)
    if not is_directed(sphere):
        return replace(source, find_nature=partial(_nature, sphere, files))
    nature, unit = _nature(sphere, files), _for_cells(sphere, files).unit
    field, has_source = _directed(sphere, files, source, unit), sphere.sources_of_relief() or files.heights
    detail = source.field.smallest_feature if has_source else _USUAL_DETAIL
    if source.shore <= -1 and any(each.kind == "SEA" for each in sphere.stamps):
        warn("a SEA stamp only digs a basin in a world without water: turn on flat_sea")
    if sphere.rivers and not nature.ground.has_land:
        raise SphereError(
            "rivers need land that slopes, and this world has none: lower any ocean, or add land"
        )
    if sphere.is_worn:
        field = Eroded(field, nature.ground, sphere.erosion)
        detail = min(detail, step_of(GRID_SIDE))  # larger bumps would dam the rivers
    if sphere.fine_relief:
        field = FineRelief(field, detail, sphere.fine_relief, sphere.seed, nature.rivers, sphere.has_sea)
    stacked = replace(
        source,
        field=field,
        zero=0.0,
        gain=source.gain * unit,
        metres=source.metres and source.metres * unit,
        to_palette=lambda heights: source.to_palette(heights * unit + source.zero),
        find_nature=lambda: nature,
    )
    return checked(sphere, stacked)


def all_sea(sphere: Sphere) -> Relief:
    """Return what stands for the relief of a smooth sphere, where its nature is asked for."""
    relief = level_relief(sphere, sphere.steps(), is_sea=True)
    return replace(relief, gain=0.0, find_nature=lambda: Nature(Ground(relief.field, 0.0, 32), 0, 0, 0))


def _source(sphere: Sphere, files: ReliefFiles, steps: Steps) -> Relief:
    if files.heights:
        return relief_from_grid(sphere, files.heights, steps)
    if sphere.elevation:
        return relief_from_elevation(sphere, files.resolve(sphere.elevation), steps)
    if has_terrain(sphere):
        return relief_from_seed(sphere, steps)
    return level_relief(sphere, steps, is_sea=bool(sphere.land_mask))


def _for_cells(sphere: Sphere, files: ReliefFiles) -> Relief:
    """Return the source as the simulation reads it, which does not depend on the mesh."""
    with warnings_to(lambda message: None):  # The mesh's own reading has given them.
        return _source(sphere, files, (step_of(GRID_SIDE),) * 2)


def _directed(sphere: Sphere, files: ReliefFiles, source: Relief, unit: float) -> Field:
    """Return the source with its mask and its stamps, in heights from −1 to 1."""
    field: Field = Normalised(source.field, source.zero, unit)
    if files.mask:
        field = MaskedLand(field, files.mask, sphere.map_center, sphere.seed)
    if sphere.stamps:
        stamps = tuple(StampValues(**each.values()) for each in sphere.stamps)
        field = Stamped(field, stamps, source.shore, sphere.seed)
    return field


def _nature(sphere: Sphere, files: ReliefFiles) -> Nature:
    source = _for_cells(sphere, files)
    ground = Ground(_directed(sphere, files, source, source.unit), source.shore, GRID_SIDE)
    # The belts of the climate wander with the seed, where the sphere offers one.
    return Nature(ground, sphere.seed if uses_seed(sphere) else 0, sphere.erosion, sphere.rivers)
