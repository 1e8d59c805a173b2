"""These cases measure that a change does only the work that it needs, and that layers cost what they add."""

import itertools
from functools import cache, partial
from pathlib import Path

import bpy
import numpy as np
from cases import ours
from figures import Target, times
from mathutils import Matrix
from measuring import Case
from workloads import SCRATCH, assign

from spheres_addon import Icosphere, layers
from spheres_addon.blender.state.reconciler import create
from spheres_addon.files.cache import clear_file_caches

_numbers, _scales = itertools.count(1), itertools.cycle(["LOG", "QUANTILE", "CENTERED"])
_DENSE_WORLD = ours("world_earth_like", resolution=200, bake=2048)  # 800,000 faces


@cache
def places(seed: int) -> str:
    rows = np.random.default_rng(seed).uniform((-90, -180, 1), (90, 180, 9), (2000, 3))
    path = Path(SCRATCH.name, f"places{seed}.csv")
    np.savetxt(path, rows, "%.5f", ",", header="lat,lon,mag", comments="")
    return str(path)


def add_marked_world() -> None:
    bpy.ops.spheres.add_world_earth_like(resolution=200, markers=places(0), marker_color_field="mag")


def add_marker_layers(count: int) -> None:
    clear_file_caches()
    stack = [layers.Markers(file=places(seed), color_field="mag") for seed in range(count)]
    create(Icosphere(layers=stack), "Globe", bpy.context.collection, Matrix())


CASES = {
    "baked world, atmosphere_color": Case(
        lambda: assign("atmosphere_color", (1 / next(_numbers), 0.5, 0.5)), _DENSE_WORLD.run
    ),
    "baked world, seed": Case(lambda: assign("seed", 100 + next(_numbers)), _DENSE_WORLD.run),
    "world with markers, data_scale": Case(lambda: assign("data_scale", next(_scales)), add_marked_world),
    "world with markers, seed": Case(lambda: assign("seed", 100 + next(_numbers)), add_marked_world),
    "1 layer of markers": Case(partial(add_marker_layers, 1), partial(places, 0)),
    "20 layers of markers": Case(partial(add_marker_layers, 20), lambda: list(map(places, range(20)))),
}
TARGETS = [
    Target(
        "Changes: `atmosphere_color` on 800,000 baked faces, time over a new seed's",
        "≤",
        0.1,
        times("baked world, atmosphere_color", "baked world, seed"),
    ),
    Target(
        "Changes: the scale of 2,000 markers on 800,000 faces, time over a new seed's",
        "≤",
        0.1,
        times("world with markers, data_scale", "world with markers, seed"),
    ),
    Target(
        "Changes: 20 layers of 2,000 markers, time over one's",
        "≤",
        25,
        times("20 layers of markers", "1 layer of markers"),
    ),
]
