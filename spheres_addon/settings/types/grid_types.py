"""These types lie on a grid of meridians and parallels."""

from dataclasses import replace
from math import pi, radians
from typing import Any, Self

import numpy as np

from ...errors import SphereError
from ...fields.field import Steps, evaluate
from ...fields.ground.relief import Relief
from ...form import choices
from ...form.declaration import Affects, Setting, always, declare, redeclare, setting
from ...form.form import Counts
from ...form.framing import WHOLE_IMAGE, Framing
from ...form.material_settings import TEXTURE_SETTINGS
from ...frozen import frozen
from ...mesh.arrays import Floats, dot
from ...mesh.measures import area_vectors
from ...mesh.surface import Surface
from ...projection.coordinates import NEAR, Range
from ...projection.frame import MERCATOR_LIMIT, MapFrame
from ...shapes import departure
from ...shapes.uv_sphere import polar_solid, uv_sphere
from ..sphere import Sphere
from ..tolerance import SphereWithTolerance, set_by_hand

SEGMENTS = Setting(32, "Segments", "Faces from west to east", least=3, soft=(3, 512), shown=set_by_hand)
RINGS = Setting(16, "Rings", "Faces from south to north", least=2, soft=(2, 256), shown=set_by_hand)

RANGE_SETTINGS = "lat_min", "lat_max", "lon_min", "lon_max"

_FINEST_STEP = 2e-5  # degrees that single precision can still tell apart


def _bound(default: float, label: str, tooltip: str, most: int) -> Any:
    reach = abs(default)
    return setting(default, label, tooltip, group="Range", least=-most, most=most, soft=(-reach, reach))


@frozen(kw_only=True)
class UVSphere(SphereWithTolerance):
    """A grid of meridians and parallels, with a fan of triangles at each pole"""

    type_name, label, icon = "uv_sphere", "UV Sphere", "MESH_UVSPHERE"
    density, level_name = ("segments", "rings"), "rings"

    segments: int = declare(SEGMENTS)
    rings: int = declare(RINGS)
    lat_min: float = _bound(-90.0, "South", "The lowest latitude, in degrees", 90)
    lat_max: float = _bound(90.0, "North", "The highest latitude, in degrees", 90)
    lon_min: float = _bound(
        -180.0, "West", "The first longitude, in degrees. Above the last, the span crosses the date line", 360
    )
    lon_max: float = _bound(180.0, "East", "The last longitude, in degrees", 360)
    uv_fit: str = setting(
        "WORLD", "UV Fit", "How a part of a sphere lies on the image", group="Range", choices=choices.UV_FITS
    )
    solid: bool = setting(
        False,
        "Solid",
        "Close a partial sphere with flat faces: across its latitudes, and from its longitudes to the axis",
        group="Range",
    )

    @property
    def is_solid(self) -> bool:
        return self.solid and not self.thickness

    def parallels_to_close(self) -> Floats | None:
        if not (self.solid and self.is_partial):
            return None
        return np.linspace(*self.ranges()[0], self._grid(self.level)[1] + 1)

    def ranges(self) -> tuple[Range, Range]:
        """Return the latitudes and the ascending longitudes. A latitude very near a pole is at that pole."""
        south, north = (
            float(np.copysign(90, each)) if np.radians(90 - abs(each)) <= 2 * NEAR else each
            for each in (self.lat_min, self.lat_max)
        )
        span = self.lon_max - self.lon_min
        span = 360 if abs(span - 360) < 1e-4 else span % 360 if span < 0 else span
        return (south, north), (self.lon_min, self.lon_min + span)

    def range_settings(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in (*RANGE_SETTINGS, "uv_fit")}

    def lat_lon_grid(self) -> tuple[int, int] | None:
        return self._grid(self.level)

    @property
    def is_partial(self) -> bool:
        return self.counts().open_edges > 0

    def check(self) -> None:
        super().check()
        (south, north), (west, east) = self.ranges()
        if north - south < 2 * _FINEST_STEP:
            raise SphereError(f"lat_min {self.lat_min:g} must be below lat_max {self.lat_max:g}")
        if not 3 * _FINEST_STEP <= east - west <= 360 + 1e-9:
            raise SphereError(
                f"lon_min {self.lon_min:g} to lon_max {self.lon_max:g} must span over 0° and at most 360°"
            )
        if self.solid and self.is_partial and (self.thickness or self.snaps):
            raise SphereError("solid takes no thickness and no base_fit but CUT: turn one of them off")
        if self.map_frame().height == 0:
            raise SphereError(f"lat_min to lat_max lies beyond {MERCATOR_LIMIT:.2f}°, where MERCATOR ends")

    def map_frame(self) -> MapFrame:
        if self.uv_fit == "WORLD":
            return super().map_frame()
        frame = MapFrame.around(*self.ranges(), mercator=self.uv_layout == "MERCATOR")
        return (
            replace(frame, centre=frame.centre + self.map_center, width=1.0)
            if frame.width > 1 - 1e-9
            else frame
        )

    def _grid(self, rings: int) -> tuple[int, int]:
        return 2 * rings if self.tolerance else self.segments, rings

    def density_at(self, level: int) -> dict[str, Any]:
        return dict(zip(self.density, self._grid(level), strict=True))

    def shape(self) -> Surface:
        return uv_sphere(*self._grid(self.level), *self.ranges())

    def counts_at(self, level: int) -> Counts:
        segments, rings = self._grid(level)
        latitudes, (west, east) = self.ranges()
        poles = sum(abs(latitude) == 90 for latitude in latitudes)
        open_edges = segments * (2 - poles)
        if east - west <= 360 - 1e-9:  # a wedge is open along two meridians
            open_edges += 2 * rings
        return Counts(segments * rings, segments * (2 * rings - poles), open_edges)

    def steps(self) -> Steps:
        (segments, rings), ((south, north), (west, east)) = self._grid(self.level), self.ranges()
        return radians(east - west) / segments, radians(north - south) / rings

    def departure_at(self, level: int) -> float:
        latitudes, (west, east) = self.ranges()
        return departure.of_uv_sphere(*self._grid(level), latitudes, east - west)

    def estimate_at(self, level: int) -> float:
        return self.departure_at(level) if level < 10_000 else super().estimate_at(level)


@frozen(kw_only=True)
class Panorama(UVSphere):
    """A 360° picture or movie, unlit, seen from inside"""

    type_name, label, icon = "panorama", "Panorama", "WORLD"
    casts_shadow, follows_crop, is_unlit = False, True, True
    fixed = frozenset(
        {"tolerance", "cage", "uv_layout", "inside", "material", "color", "bump_depth", *TEXTURE_SETTINGS[1:]}
        | {"palette", "roughness_range", "bake", "solid"}
        | {"turbulence", "ripple_period", "ripple_speed", "ripple_amplitude"}
    )

    radius: float = redeclare(UVSphere, "radius", default=10.0)
    segments: int = declare(SEGMENTS, default=64)
    rings: int = declare(RINGS, default=32)
    uv_fit: str = redeclare(UVSphere, "uv_fit", default="RANGE")
    inside: bool = redeclare(UVSphere, "inside", default=True)
    material: str = redeclare(UVSphere, "material", default="IMAGE")
    texture: str = redeclare(UVSphere, "texture", tooltip="A 360° image or movie", group="Shape")
    image_layout: str = redeclare(UVSphere, "image_layout", group="Shape")
    fisheye_angle: float = redeclare(UVSphere, "fisheye_angle", group="Shape")
    stereo: str = setting(
        "MONO",
        "Stereo",
        "How the texture holds both eyes' pictures",
        choices=choices.STEREO,
        affects=Affects.NO_CACHE,
    )
    per_pixel: bool = redeclare(UVSphere, "per_pixel", default=True)
    scroll_east: float = setting(
        0.0,
        "Scroll East °/s",
        "Degrees a second that the picture moves",
        group="Material",
        soft=(-90, 90),
        affects=Affects.NO_CACHE,
    )
    scroll_north: float = setting(
        0.0,
        "Scroll North °/s",
        "Degrees a second that the picture moves",
        group="Material",
        soft=(-90, 90),
        affects=Affects.NO_CACHE,
    )
    mask: tuple[float, float, float, float] = setting(
        WHOLE_IMAGE,
        "Mask",
        "The left, bottom, right and top, in UV, of a still window outside which the surface is transparent",
        group="Material",
        least=0,
        most=1,
        soft=(0, 1),
        components=("Left", "Bottom", "Right", "Top"),
        affects=Affects.NO_CACHE,
    )
    camera: bool = setting(
        False, "Camera", "Add a camera at the centre, framed on the mask", affects=Affects.NO_CACHE
    )

    def check(self) -> None:
        super().check()
        left, bottom, right, top = self.mask
        if left >= right or bottom >= top:
            raise SphereError(f"mask {self.mask} has no area: give u0 < u1 and v0 < v1")
        if self.stereo != "MONO" and self.image_layout == "CUBE_FACES":
            raise SphereError("stereo needs both eyes in one file, which image_layout CUBE_FACES has not")

    def material_in_use(self) -> str:
        return "PANORAMA"

    def framing(self) -> Framing | None:
        return Framing(self.map_frame(), self.mask, self.axis_scale, self.radius) if self.camera else None

    def base_of_levels(self) -> Self:
        """Leave out the camera, since one serves all levels."""
        return replace(self, camera=False)


@frozen(kw_only=True)
class PolarSolid(Sphere):
    """A flat-sided bipyramid that one lat/lon image wraps in one piece"""

    type_name, label, icon = "polar_solid", "Polar Solid", "MESH_CONE"
    density = ("segments", "rings", "sides")
    fixed = frozenset({"cage"})
    has_flat_sides = True

    segments: int = declare(
        SEGMENTS, tooltip="Faces round the equator, rounded up to a multiple of the sides", shown=always
    )
    rings: int = declare(RINGS, tooltip="Faces from pole to pole, rounded up to an even number", shown=always)
    sides: int = setting(4, "Sides", "Flat sides round the equator", least=3, soft=(3, 32))
    normals: str = redeclare(Sphere, "normals", default="FLAT")

    def _grid(self) -> tuple[int, int]:
        return self.segments + -self.segments % self.sides, self.rings + self.rings % 2

    def shape(self) -> Surface:
        return polar_solid(*self._grid(), self.sides)

    def counts(self) -> Counts:
        segments, rings = self._grid()
        return Counts(segments * rings, 2 * segments * (rings - 1))

    def steps(self) -> Steps:
        segments, rings = self._grid()
        return 2 * pi / segments, pi / rings

    def true_radii(self, relief: Relief | None, directions: Floats) -> Floats:
        solid = polar_solid(self.sides, 2, self.sides)
        normals = area_vectors(solid)
        first_corners = solid.positions[solid.corner_verts[solid.face_starts[:-1]]]
        planes = normals / dot(normals, first_corners)[:, None]
        return super().true_radii(relief, directions) / evaluate(
            lambda up: (up @ planes.T).max(axis=1), directions
        )
