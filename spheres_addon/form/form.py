"""A form is the settings of a sphere's shape, finish and material, and the answers that its type gives."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from math import pi, sqrt
from typing import Any, ClassVar, NamedTuple, Protocol, Self

import numpy as np

from ..errors import SphereError
from ..fields.field import Bounds, Steps
from ..fields.ground.relief import Relief
from ..fields.spacing import Eyes
from ..files.grids.grid import EARTH_RADIUS
from ..frozen import frozen
from ..mesh.arrays import Floats, Ints
from ..mesh.surface import Surface
from ..projection.coordinates import Range, signed_scale
from ..projection.frame import MapFrame
from ..projection.image_layouts import Projection, projection_named
from .conditions import has_lat_lon_uvs, is_automatic, seeds_body, shows_data, takes_images
from .declaration import Affects
from .dials import Dial
from .figure_settings import FigureSettings
from .framing import Framing
from .material_settings import TEXTURE_SETTINGS, MaterialSettings
from .shape_settings import (
    AnimationSettings,
    GameSettings,
    MappingSettings,
    MeshSettings,
    ShellSettings,
    SizeSettings,
)
from .traits import Traits

FACE_LIMIT = 32_000_000
LEAST_WORLD = 100_000.0  # the radius from which a sphere is taken to be in metres

# These are the steradians that the whole image of a layout would cover, to a few percent.
SPHERE_AREA = 12.57
_UV_AREAS = {"CUBE_CROSS": 25.1, "CUBE_ATLAS": 13.6}


class Counts(NamedTuple):
    """This record counts the bare shape."""

    faces: int
    triangles: int  # that the faces divide into
    open_edges: int = 0


class TileLookup(Protocol):
    """A type with tiles finds them itself."""

    def tile_at(self, latitude: Floats, longitude: Floats) -> Ints: ...

    def tiles_towards(self, up: Floats) -> Ints: ...

    def expect_searches(self, count: int) -> None: ...

    def centres(self, tiles: Surface) -> Floats: ...


@frozen(kw_only=True)
class Form(
    FigureSettings,
    GameSettings,
    AnimationSettings,
    MaterialSettings,
    ShellSettings,
    MeshSettings,
    MappingSettings,
    SizeSettings,
    ABC,
):
    """This is all that a look or a layer knows of its sphere. It sees the other layers only as `traits`.

    Code that needs to know something about a type asks a method here, which the type overrides.
    """

    type_name: ClassVar[str]
    label: ClassVar[str]
    icon: ClassVar[Any]  # one of Blender's
    density: ClassVar[tuple[str, ...]]  # the settings that decide the number of faces
    in_chunks: ClassVar[bool] = False
    has_tiles: ClassVar[bool] = False
    has_flat_sides: ClassVar[bool] = False
    is_round: ClassVar[bool] = True  # it has no straight parts, and so has latitudes and longitudes
    can_be_levelled: ClassVar[bool] = False  # for a dome, by its own symmetry
    casts_shadow: ClassVar[bool] = True
    is_unlit: ClassVar[bool] = False
    follows_crop: ClassVar[bool] = False  # a photo sphere's crop becomes its range
    is_seen_up_close: ClassVar[bool] = False  # its materials have detail for an eye on the ground
    builds_late: ClassVar[bool] = False  # the face limit waits until a mesh is asked for

    # These are the dials that are built into it, by name, for a file or a camera that cannot follow them.
    pose: tuple[tuple[str, float], ...] = ()

    # This is the transform that Blender's Apply has put into its meshes, as the rows of a 4 × 4 matrix.
    applied: tuple[tuple[float, ...], ...] = ()

    def applied_matrix(self) -> Floats:
        return np.array(self.applied) if self.applied else np.eye(4)

    def posed_value(self, dial: Dial) -> float:
        return dict(self.pose).get(dial.name, dial.default)

    # What the layers do to it

    @property
    @abstractmethod
    def traits(self) -> Traits: ...

    @abstractmethod
    def dials_in_use(self) -> dict[str, Dial]:
        """Return the dials that apply to it, by name."""

    @abstractmethod
    def body_facts(self, affecting: Affects, *, with_paths: bool = True) -> dict[str, Any]:
        """Return its `facts`, with those of the layers that are part of its body."""

    @abstractmethod
    def reduced_to(self, affecting: Affects) -> Self:
        """Return the sphere with just the settings and layers that give those facts."""

    def check_size(self) -> None:
        if (faces := self.faces_in_all()) > FACE_LIMIT:
            names = " and ".join(f"{name} {getattr(self, name)}" for name in self.density)
            raise SphereError(f"{names} would make {faces:,} faces; the limit is {FACE_LIMIT:,}")

    # The shape

    @abstractmethod
    def shape(self) -> Surface:
        """Return the bare surface, at radius 1."""

    def fitted_shape(self, relief: Relief | None) -> Surface:
        """Return the bare surface that this relief is to raise."""
        return self.shape()

    def shapes(self) -> dict[str, Callable[[], Surface]]:
        """Return what builds the shape of each chunk, by its part's key."""
        return {}

    def tiling(self) -> Surface:
        """Return the whole shape, with any parted tiles joined."""
        return self.shape()

    def steps(self) -> Steps:
        """Return the usual angles from one vertex to the next."""
        return (sqrt(8 * pi / self.counts().triangles),) * 2

    def relief_steps(self) -> Steps:
        """Return the least angles from one vertex to the next, which its relief is read for."""
        return self.steps()

    def is_fitted_to(self, latitude: float, longitude: float, altitude: float) -> bool:
        """Return whether it is as fine for an eye there as it is meant to be."""
        return True

    def focus_axes(self) -> Floats | None:
        """Return the rows east, north and up, if a place on its ground lies at its objects' origin."""
        return None

    def ranges(self) -> tuple[Range, Range]:
        """Return the latitudes and the ascending longitudes that it covers."""
        return (-90.0, 90.0), (-180.0, 180.0)

    def range_settings(self) -> dict[str, Any]:
        """Return the settings that give a UV sphere the same part of the globe."""
        return {}

    def lat_lon_grid(self) -> tuple[int, int] | None:
        """Return the segments and rings, if the faces lie between even meridians and parallels."""
        return None

    @property
    def is_partial(self) -> bool:
        """Return whether its range leaves some of the globe out."""
        return False

    @property
    def is_solid(self) -> bool:
        """Return whether any open edges are closed with flat faces."""
        return False

    def parallels_to_close(self) -> Floats | None:
        """Return the latitudes of its rings, if flat faces join its open edges to the axis."""
        return None

    @property
    def has_gaps(self) -> bool:
        """Return whether its tiles are parted. Each then rises as a whole."""
        return False

    def core_shown(self) -> tuple[float, float, float] | None:
        """Return the colour of the ball under its tiles, if it has one."""
        return None

    def has_pole_vertices(self) -> bool:
        """Return whether the poles are vertices. If not, a lat/lon layout adds them, and a few faces."""
        return True

    def departure(self) -> float | None:
        """Return the largest distance from the true surface, if that is known without building it."""
        return None

    @abstractmethod
    def as_tiled(self) -> TileLookup:
        """Return the sphere itself, or refuse a type that has no tiles."""

    def base_of_levels(self) -> Self:
        """Return the sphere whose density is divided for the coarser levels of detail."""
        return self

    def coarser(self, divisor: int) -> Self:
        """Return a level of detail with what else it needs changed, besides its density."""
        return self

    def skirt_hem(self, bounds: Bounds) -> Callable[[Floats], Floats] | None:
        """Return the function from a chunk's rim to the lower edge of its skirt, if it has skirts."""
        return None

    def framing(self) -> Framing | None:
        """Return what its own camera looks at, if it has one."""
        return None

    # Counts

    @abstractmethod
    def counts(self) -> Counts:
        """Return the counts of the shape, without building it."""

    @property
    def has_exact_counts(self) -> bool:
        return True

    def face_count(self) -> int:
        """Return the faces of the finished surface, but for the few that a pole fan or a cut adds."""
        return self.faces_of(self.counts())

    def faces_of(self, counts: Counts) -> int:
        wall = counts.triangles if self.triangulate else counts.faces
        if self.is_solid:
            return wall + counts.open_edges * self.faces_in_quad
        return 2 * wall + counts.open_edges * self.faces_in_quad if self.thickness else wall

    def faces_in_all(self) -> int:
        """Return the faces of the surface and of all that no file decides."""
        return self.face_count()

    def eyes(self) -> Eyes | None:
        """Return the places from which it is seen, if it is made for those."""
        return None

    @property
    def metre(self) -> float:
        """Return a metre in radii. A sphere too small to be a world in metres is a model of the Earth."""
        return 1 / (self.radius if self.radius >= LEAST_WORLD else EARTH_RADIUS)

    def sky_rings(self) -> int:
        """Return the rings of each shell of its sky."""
        return min(max(round(pi / min(self.steps())), 12), 48)

    # Size and relief

    def signed_scale(self) -> Floats:
        """Return the factors from the bare shape to the finished one, apart from the radius."""
        return signed_scale(np.array(self.axis_scale), self.inside)

    @property
    def base_level(self) -> float:
        """Return the height of its base on the bare shape."""
        return 2 * self.base - 1

    def base_of_ball(self, radius: float) -> float:
        """Return the `base` that cuts a ball of this many radii at the same height."""
        return min(max(self.base_level / radius + 1, 0) / 2, 0.99)

    @property
    def base_z(self) -> float:
        """Return the height of its base, as Blender stores it."""
        return float(np.float32(self.radius * self.axis_scale[2] * self.base_level))

    @property
    def is_seeded(self) -> bool:
        """Return whether another seed gives another sphere."""
        return seeds_body(self) or self.traits.seeds_parts

    def raised_at(self) -> Callable[[Floats], Floats]:
        """Return the function from directions to those whose heights they take."""
        return lambda directions: directions

    def true_radii(self, relief: Relief | None, directions: Floats) -> Floats:
        """Return the true surface's distances from the centre, before radius and axis scale."""
        return np.ones(len(directions)) if relief is None else relief.radii(self.raised_at()(directions))

    # Material and images

    def material_in_use(self) -> str:
        """Return the choice of material, with AUTO resolved."""
        if not is_automatic(self):
            return self.material
        if self.traits.face_colors:
            return "DATA"
        if self.traits.pattern:
            return "PATTERN"
        if self.traits.is_world and not any(getattr(self, name) for name in TEXTURE_SETTINGS):
            return "TERRAIN"
        if self.images():
            return "IMAGE"
        return "FLAT" if self.bake or self.material == "MAP" or self.traits.scatters else "NONE"

    def map_frame(self) -> MapFrame:
        return MapFrame(self.map_center, self.uv_layout == "MERCATOR")

    @property
    def uvs_wrap(self) -> bool:
        """Return whether the image's left and right edges meet."""
        return has_lat_lon_uvs(self) and self.map_frame().width == 1

    def uv_area(self) -> float:
        """Return the steradians that the unit square of its UVs would cover."""
        return _UV_AREAS.get(self.uv_layout, SPHERE_AREA)

    def projection(self) -> Projection | None:
        """Return the projection of its images, or None if they follow the UVs."""
        if self.image_layout == "UV":
            return None
        return projection_named(self.image_layout, self.map_center, self.fisheye_angle)

    def images(self) -> dict[str, str]:
        """Return the paths that the material uses, by setting."""
        names = TEXTURE_SETTINGS if takes_images(self) else ()
        images = {name: path for name in names if (path := getattr(self, name))}
        is_lit = self.material not in ("NONE", "STAR", "STARFIELD") and not shows_data(self)
        return images | {"night_map": night.path} if is_lit and (night := self.traits.night) else images
