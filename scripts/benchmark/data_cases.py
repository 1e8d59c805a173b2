"""These cases measure grids, tables, markers and lines."""

import json
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import Any

import bpy
import numpy as np
import rasterio
from figures import Target, times
from measuring import Case
from workloads import SCRATCH

from spheres_addon.files.cache import clear_file_caches


@cache
def huge_grid() -> str:
    path = f"{SCRATCH.name}/grid.tif"
    wave = (4000 * np.sin(np.arange(21600) / 900)).astype(np.int16)
    transform = rasterio.Affine(1 / 60, 0, -180, 0, -1 / 60, 90)
    with (
        rasterio.Env(GDAL_CACHEMAX=1 << 22),
        rasterio.open(
            path, "w", "GTiff", 21600, 10800, 1, "EPSG:4326", transform, "int16", tiled=True
        ) as file,
    ):
        for row in range(0, 10800, 1200):
            file.write(np.tile(wave, (1200, 1)), 1, window=((row, row + 1200), (0, 21600)))
    return path


def decimated() -> None:
    with rasterio.open(huge_grid()) as file:
        file.read(1, out_shape=(540, 1080), resampling=rasterio.enums.Resampling.average)


@cache
def table(rows: int) -> str:
    numbers = np.random.default_rng(1).uniform(-1, 1, (rows, 3)) * (90, 180, 1000)
    path = f"{SCRATCH.name}/{rows}.csv"
    np.savetxt(path, numbers, "%.5f", ",", header="lat,lon,value", comments="")
    return path


@cache
def countries(points: int) -> str:
    """Write a GeoJSON file of polygons with 500 points each, and return its path."""
    turns = np.linspace(0, 2 * np.pi, 500)
    middles = np.random.default_rng(1).uniform(-1, 1, (points // 500, 1, 2)) * (170, 75)
    rings = (middles + 5 * np.stack([np.cos(turns), np.sin(turns)], axis=1)).round(5)
    path = Path(SCRATCH.name, f"{points}.geojson")
    path.write_text(json.dumps({"type": "MultiPolygon", "coordinates": rings[:, None].tolist()}))
    return str(path)


def reading(kind: str, setting: str, file: Callable[[], str], **settings: Any) -> Case:
    def run() -> None:
        clear_file_caches()
        getattr(bpy.ops.spheres, f"add_{kind}")(**settings, **{setting: file()})

    return Case(run, file)


CASES = {
    "elevation 21600": reading("icosphere", "elevation", huge_grid, resolution=64),
    "rasterio, decimated": Case(decimated, huge_grid),
    "a million rows": reading("goldberg", "data", partial(table, 10**6), resolution=32),
    "NumPy loadtxt": Case(lambda: np.loadtxt(table(10**6), delimiter=",", skiprows=1), partial(table, 10**6)),
    **{
        f"markers, {count}": reading("icosphere", "markers", partial(table, count))
        for count in (10_000, 100_000)
    },
    **{
        f"lines, {count}": reading("icosphere", "lines", partial(countries, count))
        for count in (50_000, 500_000)
    },
}
TARGETS = [
    Target(
        "Data: 21600 × 10800 on 81,920 faces, time over rasterio's read",
        "≤",
        1.5,
        times("elevation 21600", "rasterio, decimated"),
    ),
    Target("Data: its peak GB", "≤", 1, lambda results: results("elevation 21600").peak / 1e9),
    Target(
        "Data: a million rows into 10,242 tiles, time over `loadtxt`'s",
        "≤",
        3,
        times("a million rows", "NumPy loadtxt"),
    ),
    Target("Data: 100,000 markers, time over 10,000's", "≤", 13, times("markers, 100000", "markers, 10000")),
    Target(
        "Data: outlines of 500,000 points, time over 50,000's",
        "≤",
        13,
        times("lines, 500000", "lines, 50000"),
    ),
]
