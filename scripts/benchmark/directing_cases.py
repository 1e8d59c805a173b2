"""These cases measure the simulation of a world, and stamps."""

import itertools
from functools import partial

import bpy
import numpy as np
from cases import ours
from figures import Target, times
from measuring import Case
from workloads import assign

from spheres_addon.fields.ground.climate import Climate
from spheres_addon.fields.ground.erosion import Bedrock
from spheres_addon.fields.ground.rivers import Rivers, network_of
from spheres_addon.fields.ground.terrain import Terrain
from spheres_addon.form import choices

_numbers = itertools.count(1)


def simulate(side: int) -> None:
    """Simulate a new world, from sampling its source to its rivers."""
    seed = next(_numbers)
    network_of(Rivers(Climate(Bedrock(Terrain("PLATES", seed, 1, 8, 0.5, 0.66), 0, side), seed), 0.8, 0.5))


def add_stamped(count: int) -> None:
    """Add continents with new stamps of all kinds, from 1° to 5°, anywhere."""
    chance = np.random.default_rng(next(_numbers))
    stamps = [
        {
            "name": "",
            "kind": choices.STAMPS[number % 5].key,
            "latitude": np.degrees(np.arcsin(chance.uniform(-1, 1))),
            "longitude": chance.uniform(-180, 180),
            "size": chance.uniform(1, 5),
            "height": 1,
        }
        for number in range(count)
    ]
    bpy.ops.spheres.add_icosphere(resolution=256, terrain="CONTINENTS", stamps=stamps)


_TERRA = ours("world_terra")
CASES = {
    "simulation of 655,362 cells": Case(partial(simulate, 256)),
    "simulation of 2,621,442 cells": Case(partial(simulate, 512)),
    "continents, no stamps": Case(partial(add_stamped, 0)),
    "continents, 1,000 stamps": Case(partial(add_stamped, 1000)),
    "terra, another seed": Case(lambda: assign("seed", 100 + next(_numbers)), _TERRA.run),
    "terra, another palette": Case(lambda: assign("palette", "DESERT"), _TERRA.run),
}
TARGETS = [
    Target(
        "Directing: erosion, rivers and climate on 655,362 cells, time over Blender's ico sphere's",
        "≤",
        2,
        times("simulation of 655,362 cells", "Blender ico sphere 9"),
    ),
    Target(
        "Directing: its peak MB", "≤", 500, lambda results: results("simulation of 655,362 cells").peak / 1e6
    ),
    Target(
        "Directing: four times the cells, time over that",
        "≤",
        5.5,
        times("simulation of 2,621,442 cells", "simulation of 655,362 cells"),
    ),
    Target(
        "Directing: 1,000 stamps on 1,310,720 triangles, time over none",
        "≤",
        2,
        times("continents, 1,000 stamps", "continents, no stamps"),
    ),
    Target(
        "Directing: a change of Terra's palette, time over a new seed's",
        "≤",
        0.1,
        times("terra, another palette", "terra, another seed"),
    ),
]
