"""A lattice holds the directions of a curved grid's cells, as (3, rows, columns). Zero means no place.

A cell is taken for the parallelogram that the steps to its neighbours span.
"""

import numpy as np

from ...mesh.arrays import Floats
from .cells import LEAST_AREA

_TO_NO_PLACE = 0.8  # a squared step this long leads to the sphere's centre, and not to a neighbour


def lattice_of(latitudes: Floats, longitudes: Floats) -> Floats:
    """Return the directions in the coordinates' own precision. A place that is not finite has none."""
    has_place = (np.abs(latitudes) <= 90.001) & (np.abs(longitudes) <= 720)
    north, east = (np.radians(np.where(has_place, each, 0)) for each in (latitudes, longitudes))
    from_axis = np.cos(north) * has_place
    return np.stack([from_axis * np.cos(east), from_axis * np.sin(east), np.sin(north)])


def with_margin(lattice: Floats) -> Floats:
    """Return the lattice with one more cell on each side, where its rows and columns would go on."""
    return np.pad(lattice, ((0, 0), (1, 1), (1, 1)), "reflect", reflect_type="odd")


def inner_product(a: Floats, b: Floats) -> Floats:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


def step_at(before: Floats, here: Floats, after: Floats) -> Floats:
    """Return the mean of the steps to both neighbours, or the shorter if the other is over twice as long.

    Ocean models give their land false places, and a satellite gives space none.
    """
    back, forth = here - before, after - here
    back_squared, forth_squared = inner_product(back, back), inner_product(forth, forth)
    uses_back = back_squared <= np.minimum(4 * forth_squared, _TO_NO_PLACE)
    uses_forth = forth_squared <= np.minimum(4 * back_squared, _TO_NO_PLACE)
    if uses_back.all() and uses_forth.all():
        return (back + forth) / 2
    return (back * uses_back + forth * uses_forth) / np.where(uses_back & uses_forth, 2, 1).astype(here.dtype)


def parallelograms(lattice: Floats) -> tuple[Floats, Floats, Floats]:
    """Return the middle, the step down the rows and the step across, of each cell within the margin."""
    middles = lattice[:, 1:-1, 1:-1]
    down = step_at(lattice[:, :-2, 1:-1], middles, lattice[:, 2:, 1:-1])
    across = step_at(lattice[:, 1:-1, :-2], middles, lattice[:, 1:-1, 2:])
    return middles, down, across


def areas_of(middles: Floats, down: Floats, across: Floats) -> Floats:
    squared = inner_product(down, down) * inner_product(across, across) - inner_product(down, across) ** 2
    areas = np.maximum(np.sqrt(np.maximum(squared, 0)), LEAST_AREA)
    return areas * (inner_product(middles, middles) > 0)
