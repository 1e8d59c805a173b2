"""The sphere types. Each is one declaration here and one function in `geometry`."""

from dataclasses import dataclass

from ..geometry import solids
from ..geometry.cube_sphere import cube_sphere
from ..geometry.geodesic import geodesic_sphere, triangle_count
from ..geometry.surface import Surface
from ..geometry.uv_sphere import polar_solid, uv_sphere
from ..geometry.warps import SQUARE_WARPS, triangle_warp
from . import choices
from .declaration import Setting, as_word, declare, setting, unknown
from .sphere import NORMALS, Sphere

SEGMENTS = Setting(32, "Segments", "Faces round the equator", least=3, soft=(3, 512))
RINGS = Setting(16, "Rings", "Faces from pole to pole", least=2, soft=(2, 256))
RESOLUTION = Setting(8, "Resolution", "Edges along one edge of the base solid", least=1, soft=(1, 128))
SPACING = Setting("GEODESIC", "Spacing", "How the vertices are spread", choices=choices.TRIANGLE_SPACINGS)


@dataclass(frozen=True, kw_only=True)
class UVSphere(Sphere):
    """A grid of meridians and parallels, with a fan of triangles at each pole"""

    type_name, label, icon = "uv_sphere", "UV Sphere", "MESH_UVSPHERE"
    density = ("segments", "rings")

    segments: int = declare(SEGMENTS)
    rings: int = declare(RINGS)

    def shape(self) -> Surface:
        return uv_sphere(self.segments, self.rings)

    def counts(self) -> tuple[int, int]:
        return self.segments * self.rings, 2 * self.segments * (self.rings - 1)


@dataclass(frozen=True, kw_only=True)
class Octasphere(Sphere):
    """A divided octahedron, whose edges follow the seam and the equator"""

    type_name, label, icon = "octasphere", "Octasphere", "KEYFRAME"
    density = ("resolution",)

    resolution: int = declare(RESOLUTION)
    spacing: str = declare(SPACING)

    def shape(self) -> Surface:
        solid = solids.octahedron()
        return geodesic_sphere(solid, self.resolution, 0, triangle_warp(solid, self.spacing))

    def counts(self) -> tuple[int, int]:
        return (8 * self.resolution**2,) * 2


@dataclass(frozen=True, kw_only=True)
class Icosphere(Sphere):
    """A divided icosahedron: the roundest sphere for its number of triangles"""

    type_name, label, icon = "icosphere", "Icosphere", "MESH_ICOSPHERE"
    density = ("resolution",)

    resolution: int = declare(RESOLUTION, default=4)
    spacing: str = declare(SPACING)
    orientation: str = setting(
        "POLES", "Orientation", "How the icosahedron stands", choices=choices.ORIENTATIONS
    )

    def shape(self) -> Surface:
        solid = solids.icosahedron(self.orientation)
        return geodesic_sphere(solid, self.resolution, 0, triangle_warp(solid, self.spacing))

    def counts(self) -> tuple[int, int]:
        return (20 * triangle_count(self.resolution, 0),) * 2


@dataclass(frozen=True, kw_only=True)
class CubeSphere(Sphere):
    """A divided cube: all quads, good for sculpting and subdivision"""

    type_name, label, icon = "cube_sphere", "Cube Sphere", "MESH_CUBE"
    density = ("resolution",)

    resolution: int = declare(RESOLUTION)
    spacing: str = declare(SPACING, default="EQUAL_ANGLE", choices=choices.SQUARE_SPACINGS)

    def shape(self) -> Surface:
        return cube_sphere(self.resolution, SQUARE_WARPS[self.spacing])

    def counts(self) -> tuple[int, int]:
        return 6 * self.resolution**2, 12 * self.resolution**2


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
