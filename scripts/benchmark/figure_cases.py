"""These cases measure regions, and data with steps in time."""

import json
import subprocess
import sys
from functools import cache, partial
from pathlib import Path
from typing import Any

import bpy
import netCDF4
import numpy as np
from figures import Results, Target, times
from measuring import Case
from workloads import SCRATCH

from spheres_addon.data.countries import COUNTRIES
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


@cache
def days(count: int) -> str:
    """Write a value for each of the 177 large countries on each day."""
    shapes = json.loads(COUNTRIES.read_bytes())["objects"]["countries"]["geometries"][:177]
    chance, dates = np.random.default_rng(1), (14_610 + np.arange(count)).astype("datetime64[D]")
    with (path := Path(SCRATCH.name, f"days{count}.csv")).open("w", encoding="utf-8") as file:
        file.write("country,date,value\n")
        for code in (each["properties"]["iso_a3"] for each in shapes):
            file.writelines(f"{code},{date},{100 * chance.random():.4f}\n" for date in dates.astype(str))
    return str(path)


@cache
def towns(count: int) -> str:
    chance = np.random.default_rng(1)
    places = np.degrees(np.arcsin(chance.uniform(-1, 1, count))), chance.uniform(-180, 180, count)
    rows = (
        f"{lat:.3f},{lon:.3f},Town {index}\n" for index, (lat, lon) in enumerate(zip(*places, strict=True))
    )
    (path := Path(SCRATCH.name, f"towns{count}.csv")).write_text("lat,lon,name\n" + "".join(rows), "utf-8")
    return str(path)


def megabytes_of_countries(results: Results) -> float:
    path = Path(SCRATCH.name, "countries.glb")
    flags = ["--preset", "globe", "--region-table", days(1), "--label-field", "name", "--output", str(path)]
    subprocess.run([sys.executable, "-m", "spheres_addon", *flags], check=True, capture_output=True)
    return path.stat().st_size / 1e6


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
    "one day of countries": read_anew("icosphere", "region_table", partial(days, 1), data_frames=True),
    "ten years of countries": read_anew("icosphere", "region_table", partial(days, 3653), data_frames=True),
    **{
        f"{count:,} labels": read_anew(
            "icosphere", "markers", partial(towns, count), label_field="name", label_size=0.002
        )
        for count in (2000, 20_000)
    },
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
    Target(
        "Figures: ten years of days for 177 countries, time over one day's",
        "≤",
        10,
        times("ten years of countries", "one day of countries"),
    ),
    Target(
        "Figures: the peak MB that they add",
        "≤",
        50,
        lambda results: (results("ten years of countries").peak - results("one day of countries").peak) / 1e6,
    ),
    Target("Figures: 20,000 labels, time over 2,000's", "≤", 13, times("20,000 labels", "2,000 labels")),
    Target("Figures: MB of a Globe with values, borders and labels as GLB", "≤", 3, megabytes_of_countries),
]
