"""These cases measure regions, and data with steps in time."""

import json
from functools import cache, partial
from typing import Any

import bpy
import netCDF4
import numpy as np
from figures import Target, times
from measuring import Case
from workloads import SCRATCH

from spheres_addon.files.cache import clear_file_caches


@cache
def polygons(points: int) -> str:
    """Write 200 ragged regions with this many points in all."""
    chance, angles, features = np.random.default_rng(1), np.linspace(0, 2 * np.pi, points // 200, False), []
    for index in range(200):
        waves = np.arange(2, 200)[:, None]
        radii = 5 + (np.sin(waves * angles + chance.uniform(0, 7, waves.shape)) / waves).sum(axis=0)
        ring = np.column_stack(
            [radii * np.cos(angles) + index % 20 * 17 - 165, radii * np.sin(angles) + index // 20 * 15 - 68]
        )
        features.append(
            {"type": "Feature", "geometry": {"type": "Polygon", "coordinates": [ring.round(6).tolist()]}}
        )
    with open(path := f"{SCRATCH.name}/polygons{points}.json", "w", encoding="utf-8") as file:  # noqa: PTH123
        json.dump({"type": "FeatureCollection", "features": features}, file)
    return path


@cache
def year() -> str:
    axes = {"time": np.arange(365), "lat": np.arange(180) - 89.5, "lon": np.arange(360) + 0.5}
    with netCDF4.Dataset(path := f"{SCRATCH.name}/year.nc", "w") as file:
        for name, values in axes.items():
            file.createDimension(name, len(values))
            file.createVariable(name, "f4", name)[:] = values
        file.createVariable("heat", "f4", tuple(axes))[:] = np.random.default_rng(1).random((365, 180, 360))
    return path


def read_anew(kind: str, setting: str, file: Any, **settings: Any) -> Case:
    def prepare() -> None:
        file()
        clear_file_caches()

    return Case(lambda: getattr(bpy.ops.spheres, f"add_{kind}")(**{setting: file()}, **settings), prepare)


CASES = {
    "regions, 50,000 points": read_anew("icosphere", "regions", partial(polygons, 50_000)),
    "regions, 500,000 points": read_anew("icosphere", "regions", partial(polygons, 500_000)),
    "their outlines": read_anew("icosphere", "lines", partial(polygons, 500_000)),
    "one step of a grid": read_anew("goldberg", "data", year, resolution=64),
    "365 steps of a grid": read_anew("goldberg", "data", year, resolution=64, data_frames=True),
}
TARGETS = [
    Target(
        "Figures: regions of 500,000 points, time over 50,000's",
        "≤",
        13,
        times("regions, 500,000 points", "regions, 50,000 points"),
    ),
    Target(
        "Figures: the same, time over their outlines'",
        "≤",
        5,
        times("regions, 500,000 points", "their outlines"),
    ),
    Target(
        "Figures: 365 steps on 40,962 tiles, time over one step's",
        "≤",
        20,
        times("365 steps of a grid", "one step of a grid"),
    ),
]
