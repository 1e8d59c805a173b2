"""The faces of these types are numbered tiles."""

from abc import abstractmethod
from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from typing import Any, ClassVar, Self

import numpy as np

from ...errors import SphereError
from ...form import choices
from ...form.declaration import Affects, always, color_setting, declare, redeclare, setting
from ...form.form import SPHERE_AREA, Counts
from ...frozen import frozen
from ...mesh import tiling
from ...mesh.arrays import Floats, Ints
from ...mesh.surface import Surface
from ...parallel import in_blocks
from ...projection.coordinates import directions, lat_lon
from ...shapes import healpix
from ...shapes.geodesic import triangle_count
from ...shapes.goldberg import goldberg
from ...shapes.warps import tile_warp
from ..sphere import Sphere
from .solid_types import RESOLUTION, SKEW

CORE_RESOLUTION = 16  # of an icosphere
_WIDEST_GAP = 0.999
_HAIRLINE = 0.001  # the gap between stepped tiles, whose walls must not coincide


def _is_parted(values: Any) -> bool:
    return bool(values.gap or values.stepped)


@frozen(kw_only=True)
class Tiled(Sphere):
    has_tiles = True
    tile_uv_area: ClassVar[float] = (
        1.0  # the fraction of the unit square that a tile fills in the layout TILE
    )

    # A coarser level of detail gives each face the id of this sphere's tile at its middle.
    finest: "Tiled | None" = None

    def as_level_of(self, finest: Sphere) -> Self:
        return replace(self, finest=finest.as_tiled())

    def numbered(self, surface: Surface) -> Surface:
        if self.finest is None or surface.tile_ids is None:
            return surface
        tiles = self.tiling()
        assert tiles.tile_ids is not None
        ids = self.finest.tiles_towards(self.centres(tiles))[np.argsort(tiles.tile_ids)].astype(np.int32)
        return replace(
            surface, tile_ids=np.where(surface.tile_ids < 0, surface.tile_ids, ids[surface.tile_ids])
        )

    def as_tiled(self) -> "Tiled":
        return self

    def uv_area(self) -> float:
        if self.uv_layout == "TILE":
            return SPHERE_AREA / self.counts().faces / self.tile_uv_area
        return super().uv_area()

    def centres(self, tiles: Surface) -> Floats:
        return tiling.tile_centres(tiles)

    def solid_angles(self, tiles: Surface) -> Floats:
        return tiling.solid_angles(tiles)

    @abstractmethod
    def tile_at(self, latitude: Floats, longitude: Floats) -> Ints: ...

    def tiles_towards(self, up: Floats) -> Ints:
        return self.tile_at(*lat_lon(up.astype(float)))

    def expect_searches(self, count: int) -> None:
        """Build any tables that this many searches for tiles would repay."""


@frozen(kw_only=True)
class Goldberg(Tiled):
    """Twelve pentagons and any number of hexagons, all of nearly one area"""

    type_name, label, icon = "goldberg", "Goldberg", "SEQ_CHROMA_SCOPE"
    density = ("resolution", "skew")
    tile_uv_area = 0.65

    resolution: int = declare(
        RESOLUTION, default=4, tooltip="Steps from one pentagon to the next", shown=always
    )
    skew: int = declare(
        SKEW, tooltip="Steps sideways from one pentagon to the next, which twists the lattice"
    )
    gap: float = setting(
        0.0, "Gap", "The share by which each tile shrinks", least=0, most=_WIDEST_GAP, soft=(0, 0.9)
    )
    stepped: bool = setting(
        False,
        "Stepped",
        "Keep the tiles apart even with no gap, so that relief raises each as a whole",
        shown=lambda values: not values.gap,
    )
    core: bool = setting(
        False,
        "Core",
        "Add a ball under parted tiles, so that the sky does not show between them. Halves have none",
        shown=_is_parted,
        affects=Affects.NO_CACHE,
    )
    core_color: tuple[float, float, float] = color_setting(
        (0.02, 0.02, 0.025),
        "Core Color",
        shown=lambda values: values.core and _is_parted(values),
        affects=Affects.NO_CACHE,
    )
    uv_layout: str = redeclare(Sphere, "uv_layout", default="TILE", choices=choices.TILE_LAYOUTS)

    def tiling(self) -> Surface:
        return goldberg(self.resolution, self.skew, tile_warp(self.resolution, self.skew))

    def shape(self) -> Surface:
        return tiling.parted(self.tiling(), self.gap or _HAIRLINE) if self.has_gaps else self.tiling()

    def counts(self) -> Counts:
        total = triangle_count(self.resolution, self.skew)
        return Counts(10 * total + 2, 40 * total - 4, 60 * total if self.has_gaps else 0)

    @property
    def has_gaps(self) -> bool:
        return _is_parted(self)

    def faces_in_all(self) -> int:
        return super().faces_in_all() + (20 * CORE_RESOLUTION**2 if self.core_shown() else 0)

    def core_shown(self) -> tuple[float, float, float] | None:
        return self.core_color if self.core and self.has_gaps and not self.halves else None

    def has_pole_vertices(self) -> bool:
        return False

    def raised_at(self) -> Callable[[Floats], Floats]:
        if not self.has_gaps:
            return super().raised_at()
        finder, centres = _finder(self.resolution, self.skew), tiling.tile_centres(self.tiling())
        finder.expect(10**6)
        return lambda directions: centres[finder.faces_at(directions)]

    def tile_at(self, latitude: Floats, longitude: Floats) -> Ints:
        self.expect_searches(len(latitude))
        return in_blocks(
            len(latitude), lambda block: self.tiles_towards(directions(latitude[block], longitude[block]))
        )

    def tiles_towards(self, up: Floats) -> Ints:
        return _finder(self.resolution, self.skew).faces_at(up)

    def expect_searches(self, count: int) -> None:
        _finder(self.resolution, self.skew).expect(count)


@lru_cache(maxsize=1)
def _finder(resolution: int, skew: int) -> tiling.TileFinder:
    return tiling.TileFinder(Goldberg(resolution=resolution, skew=skew).tiling())


@frozen(kw_only=True)
class Healpix(Tiled):
    """The equal-area pixels of astronomy and climate data, with their standard numbers"""

    type_name, label, icon = "healpix", "HEALPix", "MESH_GRID"
    density = ("nside",)

    nside: int = setting(
        4, "Nside", "Pixels along each side of the twelve base pixels", least=1, soft=(1, 128)
    )
    ordering: str = setting(
        "RING", "Ordering", "How the pixels are numbered", choices=choices.ORDERINGS, is_rare=True
    )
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
        """Return the areas of the true pixels, whose sides are curves."""
        return np.full(tiles.face_count, 4 * np.pi / tiles.face_count)

    def tile_at(self, latitude: Floats, longitude: Floats) -> Ints:
        return healpix.pixel_at(self.nside, latitude, longitude, nested=self.ordering == "NESTED")
