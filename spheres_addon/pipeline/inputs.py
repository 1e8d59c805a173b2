"""What a sphere's files and seeds give, read and checked before anything is built."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from ..errors import SphereError
from ..fields.height_map import HeightGrid
from ..fields.relief import Relief
from ..settings.sphere import Sphere
from .relief import relief_from_grid, relief_from_seed


@dataclass(frozen=True)
class Inputs:
    """With none of them, a sphere is smooth."""

    relief: Relief | None = None

    @property
    def bounds(self) -> tuple[float, float]:
        """The ground's least and greatest radius, as shares of the sphere's."""
        return self.relief.bounds if self.relief else (1.0, 1.0)


NO_INPUTS = Inputs()


def inputs_of(sphere: Sphere, locate: Callable[[str], Path], heights: HeightGrid | None) -> Inputs:
    """`heights` is the height map, which only Blender can read."""
    return Inputs(_relief(sphere, heights))


def _relief(sphere: Sphere, heights: HeightGrid | None) -> Relief | None:
    if heights and sphere.terrain != "NONE":
        raise SphereError("a sphere has one source of relief: give heights or terrain, not both")
    if heights:
        return relief_from_grid(sphere, heights)
    return relief_from_seed(sphere) if sphere.terrain != "NONE" else None
