"""What a sphere's files and seeds give, read and checked before anything is built."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from ..fields.height_map import HeightGrid
from ..fields.relief import Relief
from ..settings.sphere import Sphere
from .relief import relief_from_grid


@dataclass(frozen=True)
class Inputs:
    """With none of them, a sphere is smooth."""

    relief: Relief | None = None


NO_INPUTS = Inputs()


def inputs_of(sphere: Sphere, locate: Callable[[str], Path], heights: HeightGrid | None) -> Inputs:
    """`heights` is the height map, which only Blender can read."""
    return Inputs(relief_from_grid(sphere, heights) if heights else None)
