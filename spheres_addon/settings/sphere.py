"""A sphere is all the groups of settings, and the answers that its type gives about its shape."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from math import pi, sqrt
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from ..errors import SphereError
from ..fields.field import Bounds, Steps
from ..fields.relief import Relief
from ..files.image_sets import files_of
from ..mesh.arrays import Floats
from ..mesh.surface import Surface
from ..projection.coordinates import Range, signed_scale
from ..projection.frame import MapFrame
from ..projection.image_layouts import Projection, projection_named
from .framing import Framing
from .groups.conditions import (
    has_lat_lon_uvs,
    has_ocean,
    has_relief,
    has_rings,
    is_automatic,
    is_world,
    shows_data,
    takes_images,
    uses_seed,
)
from .groups.data import DataSettings
from .groups.directing import DirectingSettings
from .groups.figures import FigureSettings
from .groups.form import (
    AnimationSettings,
    GameSettings,
    MappingSettings,
    MeshSettings,
    ShellSettings,
    SizeSettings,
)
from .groups.group import Counts, SettingsGroup
from .groups.look import IMAGE_SETTINGS, TEXTURE_SETTINGS, LookSettings
from .groups.world import ReliefSettings, WorldSettings

if TYPE_CHECKING:
    from .types.tile_types import Tiled

FACE_LIMIT = 32_000_000

# These are the steradians that the whole image of a layout would cover, to a few percent.
SPHERE_AREA = 12.57
_UV_AREAS = {"CUBE_CROSS": 25.1, "CUBE_ATLAS": 13.6}


@dataclass(frozen=True, kw_only=True)
class Sphere(
    GameSettings,
    AnimationSettings,
    FigureSettings,
    DataSettings,
    LookSettings,
    ShellSettings,
    DirectingSettings,
    ReliefSettings,
    WorldSettings,
    MeshSettings,
    MappingSettings,
    SizeSettings,
    ABC,
):
    """Code that needs to know something about a type asks a method here, which the type overrides."""

    type_name: ClassVar[str]
    label: ClassVar[str]
    icon: ClassVar[Any]  # one of Blender's
    density: ClassVar[tuple[str, ...]]  # the settings that decide the number of faces
    in_chunks: ClassVar[bool] = False
    has_tiles: ClassVar[bool] = False
    has_flat_sides: ClassVar[bool] = False
    casts_shadow: ClassVar[bool] = True
    follows_crop: ClassVar[bool] = False  # a photo sphere's crop becomes its range
    is_seen_up_close: ClassVar[bool] = False  # its materials have detail for an eye on the ground
    builds_late: ClassVar[bool] = False  # the face limit waits until a mesh is asked for

    def __post_init__(self) -> None:
        super().__post_init__()
        self.check()
        if not self.builds_late:
            self.check_size()

    def check(self) -> None:
        """Refuse settings that are each allowed, but not together."""
        for group in _GROUPS:
            group.check_group(self)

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

    def shapes(self, relief: Relief | None = None) -> dict[str, Callable[[], Surface]]:
        """Return what builds the shape of each mesh, by its part's key."""
        return {"": partial(self.fitted_shape, relief)}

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

    def as_tiled(self) -> "Tiled":
        """Return the sphere itself, or refuse a type that has no tiles."""
        raise SphereError(f"{self.type_name} has no tiles: use goldberg or healpix")

    def base_of_levels(self) -> "Sphere":
        """Return the sphere whose density is divided for the coarser levels of detail."""
        return self

    def coarser(self, divisor: int) -> "Sphere":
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
        return counts.faces + sum(group.surface_faces(self, counts) for group in _GROUPS)

    def faces_in_all(self) -> int:
        """Return the faces of the surface and of all that no file decides."""
        counts = self.counts()
        return self.faces_of(counts) + sum(group.extra_faces(self, counts) for group in _GROUPS)

    def sky_rings(self) -> int:
        """Return the rings of the layer of its clouds, and of its air."""
        return min(max(round(pi / min(self.steps())), 12), 48)

    # Size and relief

    def signed_scale(self) -> Floats:
        """Return the factors from the bare shape to the finished one, apart from the radius."""
        return signed_scale(np.array(self.axis_scale), self.inside)

    @property
    def base_z(self) -> float:
        """Return the height of its base, as Blender stores it."""
        return float(np.float32(self.radius * self.axis_scale[2] * (2 * self.base - 1)))

    def sources_of_relief(self) -> list[str]:
        return [
            name for name in ("height_map", "terrain", "elevation") if getattr(self, name) not in ("", "NONE")
        ]

    @property
    def has_sea(self) -> bool:
        """Return whether its relief is level wherever the heights lie below zero."""
        return has_relief(self) and (self.flat_sea or has_ocean(self) or bool(self.land_mask))

    @property
    def is_seeded(self) -> bool:
        """Return whether another seed gives another sphere."""
        has_seeded_rings = has_rings(self) and not self.ring_map
        return uses_seed(self) or has_seeded_rings or (self.has_clouds and not self.cloud_map)

    def raised_at(self) -> Callable[[Floats], Floats]:
        """Return the function from directions to those whose heights they take."""
        return lambda directions: directions

    def true_radii(self, relief: Relief | None, directions: Floats) -> Floats:
        """Return the true surface's distances from the centre, before radius and axis scale."""
        return np.ones(len(directions)) if relief is None else relief.radii(self.raised_at()(directions))

    # Material, images and files

    def material_in_use(self) -> str:
        """Return the choice of material, with AUTO resolved."""
        if not is_automatic(self):
            return self.material
        if self.data:
            return "DATA"
        if is_world(self) and not any(getattr(self, name) for name in TEXTURE_SETTINGS):
            return "TERRAIN"
        if self.images():
            return "IMAGE"
        return "FLAT" if self.bake or self.material == "MAP" else "NONE"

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
        names = list(TEXTURE_SETTINGS) if takes_images(self) else []
        if self.material not in ("NONE", "STAR", "STARFIELD") and not shows_data(self):
            names.append("night_map")
        return {name: path for name in names if (path := getattr(self, name))}

    def paths(self) -> dict[str, str]:
        """Return every path that is given, by setting."""
        return {
            name: path
            for name, each in self.settings().items()
            if each.is_path and (path := getattr(self, name))
        }

    def files(self, name: str, path: Path) -> list[Path]:
        """Return all the files that a setting's path stands for."""
        if name not in IMAGE_SETTINGS:
            return [path]
        return files_of(name, path, as_faces=self.image_layout == "CUBE_FACES")


_GROUPS = [base for base in Sphere.__bases__ if issubclass(base, SettingsGroup)]
