"""The groups of settings as one sphere, and what a type must add."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from math import log2, pi, sqrt
from pathlib import Path
from typing import Any, ClassVar, NamedTuple

import numpy as np

from ..errors import SphereError
from ..fields.field import Steps
from ..files.image_sets import FACE, files_of
from ..mesh.arrays import Floats
from ..mesh.surface import Surface
from ..projection.coordinates import signed_scale
from ..projection.frame import MapFrame
from ..projection.image_layouts import Projection, projection_named
from .groups.conditions import has_relief, has_terrain, has_uvs, shows_data, takes_images
from .groups.data import DataSettings
from .groups.form import GameSettings, MappingSettings, MeshSettings, ShellSettings, SizeSettings
from .groups.look import IMAGE_SETTINGS, TEXTURE_SETTINGS, LookSettings
from .groups.world import ReliefSettings, WorldSettings

FACE_LIMIT = 32_000_000

# Outside this range of sizes, Blender's single-precision arithmetic on the mesh under- or overflows.
_SMALLEST, _LARGEST = 1e-9, 1e15


class Counts(NamedTuple):
    faces: int
    triangles: int  # that the faces divide into
    open_edges: int = 0


@dataclass(frozen=True, kw_only=True)
class Sphere(
    GameSettings,
    DataSettings,
    LookSettings,
    ShellSettings,
    ReliefSettings,
    WorldSettings,
    MeshSettings,
    MappingSettings,
    SizeSettings,
    ABC,
):
    type_name: ClassVar[str]
    label: ClassVar[str]
    icon: ClassVar[Any]  # one of Blender's
    in_chunks: ClassVar[bool] = False
    builds_late: ClassVar[bool] = False  # the face limit waits until a mesh is asked for
    density: ClassVar[tuple[str, ...]]  # the settings that decide the number of faces

    @abstractmethod
    def shape(self) -> Surface:
        """The bare surface, at radius 1."""

    @abstractmethod
    def counts(self) -> Counts:
        """Of the shape, without building it."""

    def shapes(self) -> dict[str, Callable[[], Surface]]:
        """The shape of each mesh, by its part's key."""
        return {"": self.shape}

    def steps(self) -> Steps:
        return (sqrt(8 * pi / self.counts().triangles),) * 2

    def face_count(self) -> int:
        """The finished mesh's faces, but for the few that a pole fan or a cut adds."""
        return self.faces_of(self.counts())

    def faces_of(self, counts: Counts) -> int:
        wall = counts.triangles if self.triangulate else counts.faces
        return 2 * wall + counts.open_edges * (1 + self.triangulate) if self.thickness else wall

    @property
    def snaps(self) -> bool:
        return bool(self.base) and self.base_fit == "SNAP"

    @property
    def base_level(self) -> float:
        """The z of its base, as Blender stores it."""
        return float(np.float32(self.radius * self.axis_scale[2] * (2 * self.base - 1)))

    def sky_rings(self) -> int:
        """Of the shell of its clouds, and of its air."""
        return min(max(round(pi / min(self.steps())), 12), 48)

    def faces_in_all(self) -> int:
        """With the parts that no file decides."""
        shells = bool(self.clouds or self.cloud_map) + bool(self.atmosphere)
        counts = self.counts()
        columns = (
            (counts.triangles + 2 * counts.faces)
            * (1 + self.triangulate)
            * bool(self.data and self.data_height)
        )
        return self.faces_of(counts) + columns + (shells and shells * 2 * self.sky_rings() ** 2)

    def raised_at(self) -> Callable[[Floats], Floats]:
        """From directions to those whose heights they take."""
        return lambda directions: directions

    def kind_of_material(self) -> str:
        if self.material != "AUTO":
            return self.material
        if self.data:
            return "DATA"
        if has_terrain(self) and not any(getattr(self, name) for name in TEXTURE_SETTINGS):
            return "TERRAIN"
        return "IMAGE" if self.images() else "FLAT" if self.bake else "NONE"

    def sources_of_relief(self) -> list[str]:
        return [
            name for name in ("height_map", "terrain", "elevation") if getattr(self, name) not in ("", "NONE")
        ]

    def has_relief(self) -> bool:
        return has_relief(self)

    def has_pole_vertices(self) -> bool:
        """If not, a lat/lon layout adds them, and with them a few faces."""
        return True

    def departure(self) -> float | None:
        """The largest distance from the true surface, for the types that know it without being built."""
        return None

    def signed_scale(self) -> Floats:
        """The factors from the bare shape to the finished one, the radius aside."""
        return signed_scale(np.array(self.axis_scale), self.inside)

    def map_frame(self) -> MapFrame:
        return MapFrame(self.map_center, self.uv_layout == "MERCATOR")

    def projection(self) -> Projection | None:
        """Of its pictures, unless they follow the UVs."""
        if self.image_layout == "UV":
            return None
        return projection_named(self.image_layout, self.map_center, self.fisheye_angle)

    def files(self, name: str, path: Path) -> list[Path]:
        """All that a setting's path stands for."""
        if name not in IMAGE_SETTINGS:
            return [path]
        return files_of(name, path, as_faces=self.image_layout == "CUBE_FACES")

    def paths(self) -> dict[str, str]:
        """Every file that is named, by setting."""
        return {
            name: path
            for name, each in self.settings().items()
            if each.is_path and (path := getattr(self, name))
        }

    def images(self) -> dict[str, str]:
        """The paths that the material uses, by setting."""
        names = TEXTURE_SETTINGS * takes_images(self) + ("night_map",) * (
            self.material != "NONE" and not shows_data(self)
        )
        return {name: path for name in names if (path := getattr(self, name))}

    def __post_init__(self) -> None:
        super().__post_init__()
        self.check()
        if not self.builds_late:
            self.check_size()

    def check_size(self) -> None:
        if (faces := self.faces_in_all()) > FACE_LIMIT:
            names = " and ".join(f"{name} {getattr(self, name)}" for name in self.density)
            raise SphereError(f"{names} would make {faces:,} faces; the limit is {FACE_LIMIT:,}")

    def check(self) -> None:
        """Refuses settings that are each allowed, but not together."""
        if not all(_SMALLEST <= self.radius * factor <= _LARGEST for factor in self.axis_scale):
            raise SphereError(
                f"radius × axis_scale must be from {_SMALLEST:g} to {_LARGEST:g}, "
                f"not {self.radius:g} × {self.axis_scale}"
            )
        if self.thickness and not 1e-6 <= self.thickness / self.radius <= 1 - 1e-6:
            raise SphereError(
                f"thickness {self.thickness:g} must be less than the radius {self.radius:g}, "
                "and at least a millionth of it"
            )
        if self.cage and (self.counts().open_edges or (self.split_seams and has_uvs(self))):
            raise SphereError("cage needs a whole, welded sphere: no split_seams, gap, or range of the globe")
        if self.base == 1 or (self.halves and self.base >= 0.5):
            raise SphereError(
                f"base {self.base:g} leaves nothing" + " of the southern half" * (self.base < 1)
            )
        if self.cage and (self.base or self.halves):
            raise SphereError("cage needs a whole sphere: no base or halves")
        if self.snaps and (self.in_chunks or hasattr(self, "sides") or getattr(self, "gap", False)):
            raise SphereError("base_fit SNAP finds no ring on chunks, parted tiles or flat sides: use CUT")
        if self.tangents and not has_uvs(self):
            raise SphereError("tangents need UVs: choose a uv_layout other than NONE")
        if self.lightmap and not has_uvs(self):
            raise SphereError("lightmap is a second UV layer: choose a uv_layout other than NONE")
        if self.bake and self.uv_layout in ("NONE", "TILE"):
            raise SphereError(
                f"bake needs UVs that do not overlap: choose a uv_layout other than {self.uv_layout}"
            )
        if self.bake and (self.bake < 8 or self.material == "NONE"):
            raise SphereError("bake needs a width of at least 8, and a material other than NONE")
        if {"roughness_map", "specular_map"} <= self.images().keys():
            raise SphereError("give roughness_map or specular_map, not both")
        if len(sources := self.sources_of_relief()) > 1:
            raise SphereError(f"a sphere has one source of relief: give {' or '.join(sources)}, not both")
        if 0 < self.graticule < 0.25:
            raise SphereError(f"graticule must be 0, or at least 0.25 degrees, not {self.graticule:g}")
        if self.data_range[0] > self.data_range[1] or self.data_range[0] == self.data_range[1] != 0:
            raise SphereError(f"data_range must go from a lower value to a higher, not {self.data_range}")
        if self.material == "DATA" and not self.data:
            raise SphereError("material DATA needs a file as data")
        if has_terrain(self) and 2**self.terrain_detail > 2**17 * self.terrain_scale:
            raise SphereError(
                f"terrain_detail {self.terrain_detail} is finer than single precision at terrain_scale "
                f"{self.terrain_scale:g}: at most {int(17 + log2(self.terrain_scale))}"
            )
        through_uvs = self.material != "CUBEMAP" and self.image_layout == "UV"
        if (
            (self.material == "IMAGE" or self.images().keys() - {"night_map"})
            and through_uvs
            and not has_uvs(self)
        ):
            raise SphereError(
                "images need UVs: give a uv_layout other than NONE, an image_layout, or material CUBEMAP"
            )
        for name, path in self.paths().items():
            if name in IMAGE_SETTINGS and FACE in path and self.image_layout != "CUBE_FACES":
                raise SphereError(f"{name} {path!r} names six faces: set image_layout to CUBE_FACES")
