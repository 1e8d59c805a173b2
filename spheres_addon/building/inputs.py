"""What a sphere's files and seeds give, read and checked before anything is built."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from ..data.faces import Faces
from ..data.values import Data, data_from
from ..errors import SphereError
from ..fields.height_map import HeightGrid
from ..fields.relief import Relief
from ..files.features import Lines, Markers, read_lines, read_markers
from ..mesh.arrays import Floats
from ..settings.sphere import Sphere
from .relief import relief_from_elevation, relief_from_grid, relief_from_seed

Locator = Callable[[str], Path]


@dataclass(frozen=True)
class Inputs:
    """With none of them, a sphere is smooth."""

    relief: Relief | None = None
    data: Data | None = None
    markers: Markers | None = None
    lines: Lines | None = None
    eroded: dict[Sphere, tuple[Floats, Floats]] = field(
        default_factory=dict
    )  # a planet's even wall, once found

    @property
    def bounds(self) -> tuple[float, float]:
        """The ground's least and greatest radius, as shares of the sphere's."""
        low, high = self.relief.bounds if self.relief else (1.0, 1.0)
        columns = self.data.faces.sphere.data_height if self.data else 0
        return (low - columns, high) if self.data and self.data.faces.sphere.inside else (low, high + columns)


NO_INPUTS = Inputs()


def inputs_of(sphere: Sphere, locate: Locator, heights: HeightGrid | None) -> Inputs:
    """`heights` is the height map, which only Blender can read."""
    return Inputs(
        _relief(sphere, locate, heights),
        data_from(Faces(sphere), locate(sphere.data)) if sphere.data else None,
        read_markers("markers", locate(sphere.markers)) if sphere.markers else None,
        read_lines("lines", locate(sphere.lines)) if sphere.lines else None,
    )


def _relief(sphere: Sphere, locate: Locator, heights: HeightGrid | None) -> Relief | None:
    if heights and (others := set(sphere.sources_of_relief()) - {"height_map"}):
        raise SphereError(f"a sphere has one source of relief: give heights or {others.pop()}, not both")
    if heights:
        return relief_from_grid(sphere, heights)
    if sphere.elevation:
        return relief_from_elevation(sphere, locate(sphere.elevation))
    return relief_from_seed(sphere) if sphere.terrain != "NONE" else None
