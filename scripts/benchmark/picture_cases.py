"""These cases measure converting and reading large images."""

from functools import cache, partial

import bpy
import numpy as np
from figures import Results, Target, peaks, times
from measuring import Case
from PIL import Image
from workloads import SCRATCH

from spheres_addon import convert, lat_lon_to_position
from spheres_addon.files.cache import clear_file_caches
from spheres_addon.projection.image_layouts import ASPECTS


@cache
def sky(rows: int) -> np.ndarray:
    return np.tile(np.random.default_rng(1).random((rows, 64, 3), np.float32), (1, rows // 32, 1))


def peer_to_faces() -> None:
    import py360convert

    py360convert.e2c(sky(2048), face_w=1024, cube_format="list")


@cache
def huge_height_map() -> str:
    """Write a height map of 21600 × 10800 floats, and return its path."""
    rows, columns = (np.sin(np.arange(count, dtype=np.float32) / 900) for count in (10800, 21600))
    Image.fromarray(rows[:, None] * columns).save(path := f"{SCRATCH.name}/huge.tif")
    return path


def with_huge_height_map() -> None:
    clear_file_caches()
    bpy.ops.spheres.add_icosphere(height_map=huge_height_map())


def round_trip_error(results: Results) -> float:
    pixels = lat_lon_to_position(
        90 - (np.arange(512)[:, None] + 0.5) * 180 / 512, np.arange(1024) * 360 / 1024
    )
    errors = []
    for name in ASPECTS:
        there = convert(pixels, "EQUIRECT", name, fisheye_angle=360)
        errors.append(np.abs(convert(there, name, "EQUIRECT", 1024, fisheye_angle=360) - pixels).max())
    return 100 * max(errors) / 2


CASES = {
    "convert 4096 to faces": Case(lambda: convert(sky(2048), "EQUIRECT", "CUBE_FACES"), partial(sky, 2048)),
    "py360convert, repeated": Case(peer_to_faces, peer_to_faces),
    "convert 16384 to a strip": Case(
        lambda: convert(sky(8192), "EQUIRECT", "CUBE_STRIP"), partial(sky, 8192)
    ),
    "height map of 21600 on 320 faces": Case(with_huge_height_map, huge_height_map),
    "Blender's pixels of that height map": Case(
        lambda: bpy.data.images.load(huge_height_map()).pixels.foreach_get(
            np.empty(21600 * 10800 * 4, np.float32)
        ),
        huge_height_map,
    ),
}
_INPUT, _OUTPUT = 16384 * 8192 * 12, 6 * 4096**2 * 12
TARGETS = [
    Target(
        "Pictures: 4096 × 2048 to six faces, speed over py360convert's",
        "≥",
        2,
        times("py360convert, repeated", "convert 4096 to faces"),
    ),
    Target("Pictures: worst error there and back, in percent", "≤", 0.5, round_trip_error),
    Target(
        "Pictures: memory for 16384 × 8192, over input plus output",
        "≤",
        2.5,
        lambda results: (results("convert 16384 to a strip").peak + _INPUT) / (_INPUT + _OUTPUT),
    ),
    Target(
        "Pictures: memory for a 21600 × 10800 height map, over Blender's loader's",
        "≤",
        0.33,
        peaks("height map of 21600 on 320 faces", "Blender's pixels of that height map"),
    ),
]
