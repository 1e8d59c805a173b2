"""Height maps, read through Blender at their full precision."""

from functools import lru_cache
from pathlib import Path

import bpy

from ...fields.height_map import HeightGrid
from ...fields.relief import Relief
from ...pipeline.relief import relief_from_grid
from ...settings.sphere import Sphere
from ..transaction import NewBlocks
from . import images


def relief_for(sphere: Sphere) -> Relief | None:
    if not sphere.height_map:
        return None
    stamp = images.stamp("height_map", sphere.height_map)
    return relief_from_grid(sphere, _read(images.resolved(sphere.height_map), stamp))


@lru_cache(maxsize=1)  # a redo should not read a large map again
def _read(path: Path, stamp: str) -> HeightGrid:
    new_blocks = NewBlocks()
    try:
        red = images.pixels_of(images.load_new("height_map", str(path), new_blocks, data=True))[
            ::-1, :, 0
        ].copy()
    finally:
        bpy.data.batch_remove(new_blocks.blocks)
    return HeightGrid(red, f"height_map {str(path)!r}")


forget = _read.cache_clear
