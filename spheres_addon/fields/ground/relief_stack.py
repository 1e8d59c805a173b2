"""A relief is made in steps. Sources of heights add up, and other steps work on what lies before them."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache
from typing import Self

import numpy as np

from ...errors import warnings_to
from ...frozen import frozen
from ...mesh.arrays import Floats
from ..cells import step_of
from ..combined import Normalised, Scaled, Sum
from ..field import HEIGHT, Field, Steps
from .erosion import Bedrock, Eroded
from .nature import Nature
from .relief import Relief
from .terrain import LevelGround

GRID_SIDE = 256  # of the simulation's cells. It is part of each released world.
_USUAL_DETAIL = 0.004  # radians: where fine relief starts on ground that is only stamped or painted


@frozen()
class ReliefStack:
    """The relief is made twice: for the mesh, and for the simulation, which must not depend on the mesh."""

    for_mesh: Relief
    for_cells: Callable[[], Relief]
    smallest_feature: Callable[[], float]  # in radians
    is_normalised: bool = False  # its heights run from −1 to 1
    nature: Nature | None = None  # once water has shaped it

    @classmethod
    def of_source(cls, read: Callable[[Steps], Relief], steps: Steps) -> Self:
        @cache
        def for_cells() -> Relief:
            with warnings_to(lambda message: None):  # The mesh's own reading has given them.
                return read((step_of(GRID_SIDE),) * 2)

        relief = read(steps)
        return cls(relief, for_cells, lambda: relief.field.smallest_feature)

    @classmethod
    def level(cls, steps: Steps, gain: float, *, has_sea: bool, is_sea: bool) -> Self:
        """Return the source where there is none: level ground, or the floor of a sea."""
        description = f"stamps and masks run from -1 to 1, with relief {gain:g}"
        relief = unit_relief(LevelGround(-0.3 if is_sea else 0.0), steps, gain, description, has_sea=has_sea)
        return cls(relief, lambda: relief, lambda: _USUAL_DETAIL)

    def on(self, below: "ReliefStack | None") -> "ReliefStack":
        """Return it added to what lies below."""
        if below is None:
            return self
        return ReliefStack(
            _added(below.for_mesh, self.for_mesh),
            cache(lambda: _added(below.for_cells(), self.for_cells())),
            lambda: min(below.smallest_feature(), self.smallest_feature()),
            nature=below.nature,
        )

    def modified(self, change: Callable[[Field], Field], *, is_simulated: bool = True) -> Self:
        """Return it with a change to its heights, which then run from −1 to 1."""
        stack = self.normalised()
        mesh, cells = stack.for_mesh, stack.for_cells()
        cells = replace(cells, field=change(cells.field)) if is_simulated else cells
        return replace(stack, for_mesh=replace(mesh, field=change(mesh.field)), for_cells=lambda: cells)

    def eroded(self, seed: int, erosion: float, rivers: float) -> Self:
        nature = Nature(self._bedrock(), seed, erosion, rivers)
        return replace(
            self.modified(lambda field: Eroded(field, nature.ground, erosion)),
            # Larger bumps would dam the rivers.
            smallest_feature=lambda: min(self.smallest_feature(), step_of(GRID_SIDE)),
            nature=nature,
        )

    def finished(self, seed: int) -> Relief:
        """Return the relief. The belts of its climate wander with the seed."""
        return replace(self.for_mesh, find_nature=lambda: self.nature or Nature(self._bedrock(), seed, 0, 0))

    def _bedrock(self) -> Bedrock:
        cells = self.normalised().for_cells()
        return Bedrock(cells.field, cells.shore, GRID_SIDE)

    def normalised(self) -> Self:
        """Return it with heights from −1 to 1."""
        if self.is_normalised:
            return self
        cells = _in_unit(self.for_cells(), unit := self.for_cells().unit)
        return replace(
            self, for_mesh=_in_unit(self.for_mesh, unit), for_cells=lambda: cells, is_normalised=True
        )


def unit_relief(field: Field, steps: Steps, gain: float, description: str, *, has_sea: bool) -> Relief:
    """Return a relief of heights from −1 to 1. Without a sea, its palette starts at the lowest ground."""
    relief = Relief(field, steps, 0, gain, has_sea, description)
    return relief if has_sea else replace(relief, to_palette=lambda heights: heights / 2 + 0.5, shore=-1.0)


def measured_relief(
    field: Field, steps: Steps, zero: float, gain: float, description: str, *, has_sea: bool
) -> Relief:
    """Return a relief of heights in any unit. Its palette spans them from the lowest to the highest."""
    deepest, highest = (each - zero for each in field.bounds[HEIGHT])

    def to_palette(values: Floats) -> Floats:
        rise = values - zero
        # Where nothing lies below zero, zero itself is a sea of middling depth.
        sea = -rise / deepest - 0.01 if deepest < 0 else -0.3
        return np.where(rise > 0, rise / (highest or 1), sea)

    return Relief(field, steps, zero, gain, has_sea, description, to_palette)


def all_sea(steps: Steps) -> Relief:
    """Return what stands for the relief of a smooth sphere, where its nature is asked for."""
    floor = LevelGround(-0.3)
    return Relief(floor, steps, 0, 0.0, find_nature=lambda: Nature(Bedrock(floor, 0.0, 32), 0, 0, 0))


def _in_unit(relief: Relief, unit: float) -> Relief:
    return replace(
        relief,
        field=Normalised(relief.field, relief.zero, unit),
        zero=0.0,
        gain=relief.gain * unit,
        metres=relief.metres and relief.metres * unit,
        to_palette=lambda heights: relief.to_palette(heights * unit + relief.zero),
    )


def _added(*reliefs: Relief) -> Relief:
    """Return the sum of the rises. Any sea is one for all, and fills what lies below zero in that sum."""
    reach = sum(abs(each.gain) * each.unit for each in reliefs) or 1.0
    field = Sum(
        tuple(Scaled(Normalised(each.field, each.zero, 1), HEIGHT, each.gain / reach) for each in reliefs)
    )
    steps, description = reliefs[0].steps, "; ".join(each.description for each in reliefs)
    if all(each.shore <= -1 for each in reliefs):
        return unit_relief(field, steps, reach, description, has_sea=False)
    total = measured_relief(
        field, steps, 0, reach, description, has_sea=any(each.flat_sea for each in reliefs)
    )
    metres = (each.metres * reach / abs(each.gain) for each in reliefs if each.metres and each.gain)
    return replace(total, metres=next(metres, None))
