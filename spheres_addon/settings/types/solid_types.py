"""These types divide a regular solid."""

from functools import lru_cache
from typing import ClassVar

from ...errors import SphereError
from ...form import choices
from ...form.declaration import Setting, declare, redeclare, setting
from ...form.form import Counts
from ...frozen import frozen
from ...mesh.surface import Surface
from ...shapes import departure, solids
from ...shapes.cube_sphere import cube_sphere
from ...shapes.geodesic import geodesic_sphere, triangle_count
from ...shapes.levelling import levelled
from ...shapes.warps import square_warp, triangle_warp
from ..sphere import Sphere
from ..tolerance import SphereWithTolerance, set_by_hand

_MOST_LEVELLED = 8

RESOLUTION = Setting(
    8, "Resolution", "Edges along one edge of the base solid", least=1, soft=(1, 128), shown=set_by_hand
)
SKEW = Setting(
    0,
    "Skew",
    "Steps sideways from one corner of the base solid to the next, which twists the lattice",
    least=0,
    soft=(0, 32),
    is_rare=True,
)
SPACING = Setting(
    "ROUNDEST", "Spacing", "How the vertices are spread", choices=choices.TRIANGLE_SPACINGS, is_rare=True
)


@frozen(kw_only=True)
class Octasphere(SphereWithTolerance):
    """A divided octahedron, whose edges follow the seam and the equator"""

    type_name, label, icon = "octasphere", "Octasphere", "KEYFRAME"
    density = ("resolution",)

    resolution: int = declare(RESOLUTION)
    spacing: str = declare(SPACING)
    uv_layout: str = redeclare(Sphere, "uv_layout", choices=choices.OCTAHEDRAL_LAYOUTS)

    def shape(self) -> Surface:
        solid = solids.octahedron()
        return geodesic_sphere(solid, self.level, 0, triangle_warp(solid, self.spacing, self.level, 0))

    def counts_at(self, level: int) -> Counts:
        return Counts(8 * level**2, 8 * level**2)

    def departure_at(self, level: int) -> float:
        return departure.of_geodesic(solids.octahedron(), self.spacing, level, 0)


@frozen(kw_only=True)
class Icosphere(SphereWithTolerance):
    """A divided icosahedron: the roundest sphere for its number of triangles"""

    type_name, label, icon = "icosphere", "Icosphere", "MESH_ICOSPHERE"
    density = ("resolution", "skew")
    can_be_levelled = True

    resolution: int = declare(RESOLUTION, default=4)
    skew: int = declare(SKEW)
    spacing: str = declare(SPACING)
    orientation: str = setting(
        "POLES", "Orientation", "How the icosahedron stands", choices=choices.ORIENTATIONS, is_rare=True
    )

    def shape(self) -> Surface:
        return (
            self._dome[0] if self._dome else _icosphere(self.orientation, self.spacing, self.level, self.skew)
        )

    @property
    def _dome(self) -> tuple[Surface, float] | None:
        if not (self.base and self.base_fit == "LEVEL"):
            return None
        return _level_dome(
            self.orientation, self.spacing, self.level, self.skew, self.base, max(self.steps())
        )

    @property
    def base_level(self) -> float:
        return self._dome[1] if self._dome else super().base_level

    def counts_at(self, level: int) -> Counts:
        faces = 20 * triangle_count(level, self.skew)
        return Counts(faces, faces)

    def departure_at(self, level: int) -> float:
        return departure.of_geodesic(solids.icosahedron(), self.spacing, level, self.skew)

    def has_pole_vertices(self) -> bool:
        return self.orientation == "POLES"


def _icosphere(orientation: str, spacing: str, resolution: int, skew: int) -> Surface:
    solid = solids.icosahedron(orientation)
    return geodesic_sphere(solid, resolution, skew, triangle_warp(solid, spacing, resolution, skew))


@lru_cache(maxsize=4)
def _level_dome(
    orientation: str, spacing: str, resolution: int, skew: int, base: float, step: float
) -> tuple[Surface, float]:
    if resolution + skew > _MOST_LEVELLED:
        raise SphereError(
            f"base_fit LEVEL takes a resolution and a skew of at most {_MOST_LEVELLED} together, "
            f"not {resolution + skew}: use SNAP or CUT"
        )
    sphere = _icosphere(orientation, spacing, resolution, skew)
    if (found := levelled(sphere, solids.icosahedron(orientation), 2 * base - 1, step)) is None:
        raise SphereError(f"base_fit LEVEL can level no ring near base {base:g}: try one nearer 0.5, or SNAP")
    return found


@frozen(kw_only=True)
class CubeSphere(SphereWithTolerance):
    """A divided cube: all quads, good for sculpting and subdivision"""

    type_name, label, icon = "cube_sphere", "Cube Sphere", "MESH_CUBE"
    density: ClassVar[tuple[str, ...]] = ("resolution",)

    resolution: int = declare(RESOLUTION)
    spacing: str = declare(SPACING, default="EQUAL_AREA", choices=choices.SQUARE_SPACINGS)
    uv_layout: str = redeclare(Sphere, "uv_layout", choices=choices.CUBE_LAYOUTS)

    def shape(self) -> Surface:
        warp, is_atlas = square_warp(self.spacing, self.level), self.uv_layout == "CUBE_ATLAS"
        return cube_sphere(self.level, warp, with_grid=is_atlas)

    def counts_at(self, level: int) -> Counts:
        return Counts(6 * level**2, 12 * level**2)

    def departure_at(self, level: int) -> float:
        return departure.of_cube_sphere(self.spacing, level)

    def has_pole_vertices(self) -> bool:
        return self.level % 2 == 0
