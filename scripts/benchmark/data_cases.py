"""These cases measure grids, tables, markers and lines."""

import json
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import Any

import bpy
import netCDF4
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
def ocean(compression: str | None) -> str:
    """Write a grid with the size of ORCA025, whose pole is moved by 20°. A third of it is land."""
    north, east = np.radians(np.mgrid[-78:89.9:1021j, -180.25:180:1442j])
    x, y, z = np.cos(north) * np.cos(east), np.cos(north) * np.sin(east), np.sin(north)
    x, z = x * np.cos(0.35) + z * np.sin(0.35), z * np.cos(0.35) - x * np.sin(0.35)
    warmth = 28 * (1 - z * z) + np.random.default_rng(1).normal(0, 0.1, z.shape)
    variables = {
        "nav_lat": (np.degrees(np.arcsin(z)), {"units": "degrees_north"}),
        "nav_lon": (np.degrees(np.arctan2(y, x)), {"units": "degrees_east"}),
        "sst": (np.ma.masked_where(np.sin(5 * x + 3 * y) > 0.5, warmth), {"coordinates": "nav_lat nav_lon"}),
    }
    path = f"{SCRATCH.name}/ocean {compression}.nc"
    with netCDF4.Dataset(path, "w") as file:
        dimensions = file.createDimension("y", 1021), file.createDimension("x", 1442)
        for name, (values, attributes) in variables.items():
            variable = file.createVariable(name, "f4", dimensions, compression)
            variable.setncatts(attributes)
            variable[:] = values
    return path


def read_whole(file: Callable[[], str]) -> None:
    with netCDF4.Dataset(file()) as dataset:
        for variable in dataset.variables.values():
            variable[:]


OCEANS = {"compressed": partial(ocean, "zlib"), "uncompressed": partial(ocean, None)}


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
    **{f"ocean, {name}": reading("goldberg", "data", file, resolution=64) for name, file in OCEANS.items()},
    **{f"netCDF4, {name}": Case(partial(read_whole, file), file) for name, file in OCEANS.items()},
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
    *(
        Target(
            f"Data: a curvilinear 1442 × 1021 on 40,962 tiles, {name}, time over netCDF4's read",
            "≤",
            5,
            times(f"ocean, {name}", f"netCDF4, {name}"),
        )
        for name in OCEANS
    ),
    Target("Data: its peak MB", "≤", 500, lambda results: results("ocean, compressed").peak / 1e6),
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
