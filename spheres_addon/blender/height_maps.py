"""Height maps, read through Blender at their full precision."""

from functools import lru_cache
from pathlib import Path

import bpy

from ..geometry.relief import Relief
from ..model.height_map import HeightMap
from ..model.sphere import Sphere
from . import images
from .transaction import Made


def relief_for(sphere: Sphere) -> Relief | None:
    if not sphere.height_map:
        return None
    stamp = images.stamp("height_map", sphere.height_map)
    return _read(images.resolved(sphere.height_map), stamp).relief(sphere)


@lru_cache(maxsize=1)  # a redo should not read a large map again
def _read(path: Path, stamp: str) -> HeightMap:
    made = Made()
    try:
        red = images.pixels_of(images.load_new("height_map", str(path), made, data=True))[::-1, :, 0].copy()
    finally:
        bpy.data.batch_remove(made.blocks)
    return HeightMap(red, f"height_map {str(path)!r}")


forget = _read.cache_clear
