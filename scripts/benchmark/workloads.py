"""These workloads need files, or more than one call."""

import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import cache
from pathlib import Path

import bpy
import numpy as np

from spheres_addon import lat_lon_to_position
from spheres_addon.cli.main import main
from spheres_addon.files.cache import clear_file_caches

GENERATE = Path(__file__).parents[1] / "generate.py"
SCRATCH = tempfile.TemporaryDirectory()


@cache
def height_map() -> str:
    """Write a 16-bit PNG of 8192 × 4096, and return its path."""
    from PIL import Image

    rows = np.sin(np.arange(4096, dtype=np.float32)[:, None] / 37)
    columns = np.sin(np.arange(8192, dtype=np.float32) / 53)
    path = f"{SCRATCH.name}/heights.png"
    Image.fromarray(((rows * columns + 1) * 32767).astype(np.uint16)).save(path, compress_level=1)
    return path


def planet(resolution: int) -> None:
    clear_file_caches()
    bpy.ops.spheres.add_planet(resolution=resolution, height_map=height_map())


def assign(name: str, value: object) -> None:
    record = bpy.context.object.spheres
    setattr(getattr(record, record.type), name, value)
    assert record.built == record.accepted
    assert not record.error


def change_radius() -> None:
    assign("radius", 2)


def planet_among(others: int) -> None:
    for number in range(others):
        bpy.context.collection.objects.link(bpy.data.objects.new(f"Other {number:05}", None))
    bpy.ops.spheres.add_planet()


def _jobs(count: int) -> list[str]:
    job = '[[sphere]]\ntype = "icosphere"\nradius = {0}\nmaterial = "flat"\noutput = "{0}.glb"\n'
    (path := Path(SCRATCH.name, "jobs.toml")).write_text("".join(job.format(n + 1) for n in range(count)))
    return ["--jobs", str(path)]


def job_file(count: int) -> None:
    subprocess.run([sys.executable, GENERATE, *_jobs(count)], check=True)


def separate_commands(count: int) -> None:
    for number in range(1, count + 1):
        flags = ["--radius", str(number), "--material", "flat", "--output", f"{SCRATCH.name}/{number}.glb"]
        subprocess.run([sys.executable, GENERATE, "icosphere", *flags], check=True)


def jobs_in_this_process(count: int) -> None:
    main(_jobs(count))


def with_placed(count: int) -> None:
    """Add an active sphere with objects on it, and one more object that is selected."""
    bpy.ops.spheres.add_icosphere(resolution=16)
    markers = [bpy.data.objects.new(f"Marker {number:05}", None) for number in range(count + 1)]
    for number, marker in enumerate(markers):
        bpy.context.collection.objects.link(marker)
        if number:
            marker.parent = bpy.context.object
            marker.spheres.placed = True
            marker.location = lat_lon_to_position(number % 160 - 80, number * 7 % 360)
    bpy.context.view_layer.update()
    markers[0].select_set(True)


def place() -> None:
    bpy.ops.spheres.place(latitude=10, longitude=20)


def reopened(add: Callable[[], object]) -> None:
    """Add, save and reopen. Opening a file empties Blender's queue of notices, as a window's redraw does."""
    add()
    bpy.ops.wm.save_as_mainfile(filepath=(path := f"{SCRATCH.name}/scene.blend"))
    bpy.ops.wm.open_mainfile(filepath=path)
