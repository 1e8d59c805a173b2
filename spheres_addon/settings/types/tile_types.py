"""The types whose faces are numbered tiles."""

from abc import abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import ClassVar

import numpy as np

from ...errors import SphereError
from ...fields.field import in_blocks
from ...mesh import tiling
from ...mesh.arrays import Floats, Ints
from ...mesh.surface import Surface
from ...projection.coordinates import directions
from ...shapes import healpix
from ...shapes.geodesic import triangle_count
from ...shapes.goldberg import goldberg
from ...shapes.warps import tile_warp
from .. import choices
from ..declaration import declare, redeclare, setting
from ..sphere import Counts, Sphere
from .solid_types import RESOLUTION, SKEW

_WIDEST_GAP = 0.999


@dataclass(frozen=True, kw_only=True)
class Tiled(Sphere):
    def tiling(self) -> Surface:
        """The shape with its tiles joined."""
        return self.shape()

    def centres(self, tiles: Surface) -> Floats:
        return tiling.tile_centres(tiles)

    def solid_angles(self, tiles: Surface) -> Floats:
        return tiling.solid_angles(tiles)

    @abstractmethod
    def tile_at(self, latitude: Floats, longitude: Floats) -> Ints: ...


@dataclass(frozen=True, kw_only=True)
class Goldberg(Tiled):
    """Twelve pentagons and any number of hexagons, all of nearly one area"""

    type_name, label, icon = "goldberg", "Goldberg", "SEQ_CHROMA_SCOPE"
    density = ("resolution", "skew")

    resolution: int = declare(RESOLUTION, default=4, tooltip="Steps from one pentagon to the next")
    skew: int = declare(
        SKEW, tooltip="Steps sideways from one pentagon to the next, which twists the lattice"
    )
    gap: float = setting(
        0.0, "Gap", "The share by which each tile shrinks", least=0, most=_WIDEST_GAP, soft=(0, 0.9)
    )
    uv_layout: str = redeclare(Sphere, "uv_layout", default="TILE", choices=choices.TILE_LAYOUTS)

    def tiling(self) -> Surface:
        return goldberg(self.resolution, self.skew, tile_warp(self.resolution, self.skew))

    def shape(self) -> Surface:
        return tiling.parted(self.tiling(), self.gap) if self.gap else self.tiling()

    def counts(self) -> Counts:
        total = triangle_count(self.resolution, self.skew)
        return Counts(10 * total + 2, 40 * total - 4, 60 * total if self.gap else 0)

    def has_pole_vertices(self) -> bool:
        return False

    def raised_at(self) -> Callable[[Floats], Floats]:
        if not self.gap:
            return super().raised_at()
        finder, centres = _finder(self.resolution, self.skew), tiling.tile_centres(self.tiling())
        finder.expect(10**6)
        return lambda directions: centres[finder.faces_at(directions)]

    def tile_at(self, latitude: Floats, longitude: Floats) -> Ints:
        finder = _finder(self.resolution, self.skew)
        finder.expect(len(latitude))
        return in_blocks(
            len(latitude), lambda block: finder.faces_at(directions(latitude[block], longitude[block]))
        )


@lru_cache(maxsize=1)
def _finder(resolution: int, skew: int) -> tiling.TileFinder:
    return tiling.TileFinder(Goldberg(resolution=resolution, skew=skew).tiling())


@dataclass(frozen=True, kw_only=True)
class Healpix(Tiled):
    """The equal-area pixels of astronomy and climate data, with their standard numbers"""

    type_name, label, icon = "healpix", "HEALPix", "MESH_GRID"
    density = ("nside",)

    nside: int = setting(
        4, "Nside", "Pixels along each side of the twelve base pixels", least=1, soft=(1, 128)
    )
    ordering: str = setting("RING", "Ordering", "How the pixels are numbered", choices=choices.ORDERINGS)
    uv_layout: str = redeclare(Sphere, "uv_layout", choices=choices.TILE_LAYOUTS)

    builds_late: ClassVar[bool] = True  # its pixels can be looked up at sizes that no mesh could have

    def check(self) -> None:
        super().check()
        if self.nside > 8192:
            self.check_size()
        if self.ordering == "NESTED" and self.nside.bit_count() > 1:
            raise SphereError(f"ordering NESTED needs an nside that is a power of two, not {self.nside}")

    def shape(self) -> Surface:
        self.check_size()
        return healpix.healpix(self.nside, nested=self.ordering == "NESTED")

    def counts(self) -> Counts:
        return Counts(12 * self.nside**2, 24 * self.nside**2)

    def centres(self, tiles: Surface) -> Floats:
        return healpix.pixel_centres(self.nside)

    def solid_angles(self, tiles: Surface) -> Floats:
        """Of the true pixels, whose sides are curves."""
        return np.full(tiles.face_count, 4 * np.pi / tiles.face_count)

    def tile_at(self, latitude: Floats, longitude: Floats) -> Ints:
        return healpix.pixel_at(self.nside, latitude, longitude, nested=self.ordering == "NESTED")
