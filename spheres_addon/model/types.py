"""The sphere types. Each is one declaration here and one function in `geometry`."""

from dataclasses import dataclass

from ..geometry import departure, solids
from ..geometry.cube_sphere import cube_sphere
from ..geometry.geodesic import geodesic_sphere, triangle_count
from ..geometry.surface import Surface
from ..geometry.uv_sphere import polar_solid, uv_sphere
from ..geometry.warps import square_warp, triangle_warp
from . import choices
from .declaration import Setting, as_word, declare, setting, unknown
from .sphere import NORMALS, Sphere
from .tolerance import Tolerant, set_by_hand

SEGMENTS = Setting(32, "Segments", "Faces round the equator", least=3, soft=(3, 512), shown=set_by_hand)
RINGS = Setting(16, "Rings", "Faces from pole to pole", least=2, soft=(2, 256), shown=set_by_hand)
RESOLUTION = Setting(
    8, "Resolution", "Edges along one edge of the base solid", least=1, soft=(1, 128), shown=set_by_hand
)
SKEW = Setting(
    0,
    "Skew",
    "Steps sideways from one corner of the base solid to the next, which twists the lattice",
    least=0,
    soft=(0, 32),
)
SPACING = Setting("ROUNDEST", "Spacing", "How the vertices are spread", choices=choices.TRIANGLE_SPACINGS)


@dataclass(frozen=True, kw_only=True)
class UVSphere(Tolerant):
    """A grid of meridians and parallels, with a fan of triangles at each pole"""

    type_name, label, icon = "uv_sphere", "UV Sphere", "MESH_UVSPHERE"
    density = ("segments", "rings")

    segments: int = declare(SEGMENTS)
    rings: int = declare(RINGS)

    def _grid(self, rings: int) -> tuple[int, int]:
        return 2 * rings if self.tolerance else self.segments, rings

    def shape(self) -> Surface:
        return uv_sphere(*self._grid(self.level))

    def counts_at(self, level: int) -> tuple[int, int]:
        segments, rings = self._grid(level)
        return segments * rings, 2 * segments * (rings - 1)

    def departure_at(self, level: int) -> float:
        return departure.of_uv_sphere(*self._grid(level), (-90, 90), 360)

    def estimate_at(self, level: int) -> float:
        return self.departure_at(level)  # one column of faces is always quick


@dataclass(frozen=True, kw_only=True)
class Octasphere(Tolerant):
    """A divided octahedron, whose edges follow the seam and the equator"""

    type_name, label, icon = "octasphere", "Octasphere", "KEYFRAME"
    density = ("resolution",)

    resolution: int = declare(RESOLUTION)
    spacing: str = declare(SPACING)

    def shape(self) -> Surface:
        solid = solids.octahedron()
        return geodesic_sphere(solid, self.level, 0, triangle_warp(solid, self.spacing, self.level, 0))

    def counts_at(self, level: int) -> tuple[int, int]:
        return (8 * level**2,) * 2

    def departure_at(self, level: int) -> float:
        return departure.of_geodesic(solids.octahedron(), self.spacing, level, 0)


@dataclass(frozen=True, kw_only=True)
class Icosphere(Tolerant):
    """A divided icosahedron: the roundest sphere for its number of triangles"""

    type_name, label, icon = "icosphere", "Icosphere", "MESH_ICOSPHERE"
    density = ("resolution", "skew")

    resolution: int = declare(RESOLUTION, default=4)
    skew: int = declare(SKEW)
    spacing: str = declare(SPACING)
    orientation: str = setting(
        "POLES", "Orientation", "How the icosahedron stands", choices=choices.ORIENTATIONS
    )

    def shape(self) -> Surface:
        solid, lattice = solids.icosahedron(self.orientation), (self.level, self.skew)
        return geodesic_sphere(solid, *lattice, triangle_warp(solid, self.spacing, *lattice))

    def counts_at(self, level: int) -> tuple[int, int]:
        return (20 * triangle_count(level, self.skew),) * 2

    def departure_at(self, level: int) -> float:
        return departure.of_geodesic(solids.icosahedron(), self.spacing, level, self.skew)


@dataclass(frozen=True, kw_only=True)
class CubeSphere(Tolerant):
    """A divided cube: all quads, good for sculpting and subdivision"""

    type_name, label, icon = "cube_sphere", "Cube Sphere", "MESH_CUBE"
    density = ("resolution",)

    resolution: int = declare(RESOLUTION)
    spacing: str = declare(SPACING, default="EQUAL_AREA", choices=choices.SQUARE_SPACINGS)

    def shape(self) -> Surface:
        return cube_sphere(self.level, square_warp(self.spacing, self.level))

    def counts_at(self, level: int) -> tuple[int, int]:
        return 6 * level**2, 12 * level**2

    def departure_at(self, level: int) -> float:
        return departure.of_cube_sphere(self.spacing, level)


@dataclass(frozen=True, kw_only=True)
class PolarSolid(Sphere):
    """A flat-sided bipyramid that one lat/lon image wraps in one piece"""

    type_name, label, icon = "polar_solid", "Polar Solid", "MESH_CONE"
    density = ("segments", "rings", "sides")

    segments: int = declare(
        SEGMENTS, tooltip="Faces round the equator, rounded up to a multiple of the sides"
    )
    rings: int = declare(RINGS, tooltip="Faces from pole to pole, rounded up to an even number")
    sides: int = setting(4, "Sides", "Flat sides round the equator", least=3, soft=(3, 32))
    normals: str = declare(NORMALS, default="FLAT")

    def _grid(self) -> tuple[int, int]:
        return self.segments + -self.segments % self.sides, self.rings + self.rings % 2

    def shape(self) -> Surface:
        return polar_solid(*self._grid(), self.sides)

    def counts(self) -> tuple[int, int]:
        segments, rings = self._grid()
        return segments * rings, 2 * segments * (rings - 1)


_IN_MENU_ORDER: tuple[type[Sphere], ...] = (UVSphere, Octasphere, Icosphere, CubeSphere, PolarSolid)
SPHERE_TYPES = {cls.type_name: cls for cls in _IN_MENU_ORDER}


def sphere_type(name: str) -> type[Sphere]:
    if as_word(name) not in SPHERE_TYPES:
        raise unknown("type", name, SPHERE_TYPES)
    return SPHERE_TYPES[as_word(name)]
