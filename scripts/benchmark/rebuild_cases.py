"""These cases measure that a change does only the work that it needs, and that combining fields is free."""

import itertools
from dataclasses import replace
from functools import partial

import numpy as np
from cases import ours
from figures import Target, times
from measuring import Case
from workloads import assign

from spheres_addon import Icosphere
from spheres_addon.building.inputs import Inputs
from spheres_addon.building.relief import relief_from_seed
from spheres_addon.fields.combined import Constant, Sum
from spheres_addon.fields.field import HEIGHT
from spheres_addon.looks.catalogue import look_of
from spheres_addon.looks.map_names import Maps
from spheres_addon.outputs.maps import paint_maps

_numbers = itertools.count(1)
_DENSE_WORLD = ours("world_earth_like", resolution=200, bake=2048)  # 800,000 faces
_COARSE_WORLD = Icosphere(terrain="CONTINENTS", bake=2048)


def baked(*, in_sum: bool) -> Maps:
    relief = relief_from_seed(_COARSE_WORLD, _COARSE_WORLD.steps())
    if in_sum:
        relief = replace(relief, field=Sum((relief.field, Constant({HEIGHT: 0.0}))))
    return paint_maps(look_of(_COARSE_WORLD), _COARSE_WORLD, Inputs(relief), {})


def differing_pixels() -> int:
    plain, summed = baked(in_sum=False), baked(in_sum=True)
    return sum(np.count_nonzero((plain[name] != summed[name]).any(axis=2)) for name in plain)


CASES = {
    "baked world, atmosphere_color": Case(
        lambda: assign("atmosphere_color", (1 / next(_numbers), 0.5, 0.5)), _DENSE_WORLD.run
    ),
    "baked world, seed": Case(lambda: assign("seed", 100 + next(_numbers)), _DENSE_WORLD.run),
    "bake of a terrain": Case(partial(baked, in_sum=False)),
    "bake of a terrain plus zero": Case(partial(baked, in_sum=True)),
}
TARGETS = [
    Target(
        "Changes: `atmosphere_color` on 800,000 baked faces, time over a new seed's",
        "≤",
        0.1,
        times("baked world, atmosphere_color", "baked world, seed"),
    ),
    Target(
        "Changes: baking a terrain in a sum with zero, time over the terrain's",
        "≤",
        1.15,
        times("bake of a terrain plus zero", "bake of a terrain"),
    ),
    Target("Changes: the pixels that differ between those two bakes", "≤", 0, lambda _: differing_pixels()),
]
