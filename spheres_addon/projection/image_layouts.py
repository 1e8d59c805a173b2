"""This module converts between directions and coordinates in an image, for each projection.

An image is one sheet, or a cube's six. On a sheet, u and v run from 0 to 1, from the bottom left.
"""

from dataclasses import field
from math import radians

import numpy as np

from ..errors import SphereError
from ..frozen import frozen
from ..mesh.arrays import Array, Bools, Floats, Ints, cross, normalised
from .charts import CELLS, CUBE_FACES, columns_and_rows
from .frame import MapFrame, mercator_v

# An aspect is width over height.
ASPECTS = {
    "EQUIRECT": 2.0,
    "MERCATOR": 1.0,
    "OCTAHEDRAL": 1.0,
    "CUBE_STRIP": 6.0,
    "CUBE_CROSS": 4 / 3,
    "CUBE_TALL_CROSS": 3 / 4,
    "CUBE_FACES": 1.0,
    "FISHEYE": 1.0,
}
UPSIDE_DOWN_FACE = 5  # in the tall cross


@frozen()
class Projection:
    name: str
    frame: MapFrame = field(default_factory=MapFrame)  # of a lat/lon image
    angle: float = 180.0  # across a fisheye's circle

    @property
    def is_lat_lon(self) -> bool:
        return self.name in ("EQUIRECT", "MERCATOR")

    @property
    def is_cube(self) -> bool:
        return self.name.startswith("CUBE")

    @property
    def is_whole(self) -> bool:
        return self.angle == 360 if self.name == "FISHEYE" else self.frame.is_whole

    @property
    def cells(self) -> Ints:
        """Return each sheet's column and row. Six files are held as a strip."""
        return CELLS.get(self.name, CELLS["CUBE_STRIP"]) if self.is_cube else np.zeros((1, 2), int)

    @property
    def equator(self) -> float:
        """Return the equator's length, in widths of a sheet."""
        if self.name == "FISHEYE":
            return np.pi * 180 / self.angle
        return 4 if self.is_cube else 2 if self.name == "OCTAHEDRAL" else 1 / self.frame.width

    def check_shape(self, what: str, width: int, height: int) -> None:
        aspect = ASPECTS[self.name]
        slack = 0 if self.is_cube else max(aspect, 0.01 * width)  # a grid of 361 × 181 will do
        if self.frame.is_whole and abs(width - aspect * height) > slack + 1e-6:
            across, up = aspect.as_integer_ratio() if aspect != 4 / 3 else (4, 3)
            raise SphereError(
                f"{what} is {width} × {height}, but a picture in {self.name} is {across}:{up}: "
                "name the layout that it has"
            )

    def sheets(self, pixels: Array) -> list[Array]:
        """Return a view of each sheet of an image whose rows run from the bottom."""
        columns, rows = columns_and_rows(self.cells)
        height, width = len(pixels) // rows, pixels.shape[1] // columns
        views = [pixels[y * height : (y + 1) * height, x * width : (x + 1) * width] for x, y in self.cells]
        if self.name == "CUBE_TALL_CROSS":
            views[UPSIDE_DOWN_FACE] = views[UPSIDE_DOWN_FACE][::-1, ::-1]
        return views

    def directions(self, sheet: int, u: Floats, v: Floats) -> Floats:
        """Return (n, 3) directions for a u and v that broadcast to n.

        The sphere goes on just beyond a sheet's edge.
        """
        if self.is_lat_lon:
            north, east = np.radians(self.frame.latitude(v)), np.radians(self.frame.longitude(u) % 360)
            return _as_rows(np.cos(north) * np.cos(east), np.cos(north) * np.sin(east), np.sin(north))
        s, t = 2 * u - 1, 2 * v - 1
        if self.is_cube:
            scale = 1 / np.sqrt(s * s + t * t + 1)
            return _as_rows(*((s * a + t * b + c) * scale for a, b, c in CUBE_FACES[sheet].T.tolist()))
        if self.name == "FISHEYE":
            radius = np.sqrt(s * s + t * t)
            half_angle = radians(self.angle / 2)
            across = half_angle * np.sinc(radius * (half_angle / np.pi))
            return _as_rows(-t * across, s * across, np.cos(radius * half_angle))
        z = 1 - np.abs(s) - np.abs(t)
        fold = np.minimum(z, 0)
        x, y = np.copysign(1, s) * (np.abs(s) + fold), np.copysign(1, t) * (np.abs(t) + fold)
        # Each side of the square is folded about its middle, so the sphere continues beyond it.
        z = z + 2 * (np.maximum(np.abs(s) - 1, 0) + np.maximum(np.abs(t) - 1, 0))
        return normalised(_as_rows(x, y, z))

    def places(self, directions: Floats) -> tuple[Ints | int, Floats, Floats]:
        """Return the sheet, u and v.

        What a cropped map or a fisheye does not cover lies outside the sheet.
        """
        x, y, z = directions.T
        if self.is_cube:
            return _on_cube(x, y, z)
        if self.name == "OCTAHEDRAL":
            total = 2 * (np.abs(x) + np.abs(y) + np.abs(z))
            fold = np.minimum(z, 0)
            u, v = (np.copysign(np.abs(each) - fold, each) / total + 0.5 for each in (x, y))
            return 0, u, v
        across = np.sqrt(x * x + y * y)
        if self.name == "FISHEYE":
            scale = np.arctan2(across, z) / radians(self.angle) / (across + (across == 0))
            return 0, 0.5 + y * scale, 0.5 - (x + (across == 0)) * scale
        x = x + (across == 0)  # a pole gets a longitude, and −0.0 becomes 0.0 for the next two uses alike
        with np.errstate(divide="ignore"):  # arctan is twice as quick as arctan2
            turns = np.arctan(y / x) * (0.5 / np.pi) + np.signbit(x) * x.dtype.type(0.5)
            v = np.arctan(z / across) * (1 / np.pi) + 0.5
        turns += (0.5 - self.frame.centre / 360) % 1
        v = mercator_v(v) if self.frame.mercator else v
        return 0, (turns - np.floor(turns)) / self.frame.width, (v - self.frame.bottom) / self.frame.height

    def covers(self, u: Floats, v: Floats) -> Bools:
        if self.name == "FISHEYE":
            return (u - 0.5) ** 2 + (v - 0.5) ** 2 <= 0.250001
        return (u <= 1) & (v >= 0) & (v <= 1)

    def axes(self, sheet: int, u: Floats, v: Floats) -> Floats:
        """Return (n, 3, 3) axes: the tangent along growing u, the bitangent, and the direction itself."""
        up = self.directions(sheet, u, v)
        tangent = normalised(self.directions(sheet, u + 1e-6, v) - self.directions(sheet, u - 1e-6, v))
        if self.name == "CUBE_TALL_CROSS" and sheet == UPSIDE_DOWN_FACE:
            tangent *= -1
        return np.stack([tangent, cross(up, tangent), up], axis=1)


def projection_named(name: str, map_center: float = 0.0, angle: float = 180.0) -> Projection:
    """Return the projection without the numbers that it ignores, so that equal projections compare equal."""
    if name in ("EQUIRECT", "MERCATOR"):
        return Projection(name, MapFrame(map_center, name == "MERCATOR"))
    return Projection(name, angle=angle) if name == "FISHEYE" else Projection(name)


def _as_rows(*parts: Floats) -> Floats:
    return np.stack(np.broadcast_arrays(*parts)).reshape(3, -1).T


def _on_cube(x: Floats, y: Floats, z: Floats) -> tuple[Ints, Floats, Floats]:
    along_x = np.abs(x) >= np.maximum(np.abs(y), np.abs(z))
    along_z = ~along_x & (np.abs(z) >= np.abs(y))
    major = np.where(along_x, x, np.where(along_z, z, -y))
    depth = np.abs(major)
    right = np.where(along_x, y, x) / np.where(along_z, depth, major)
    up = np.where(along_z, y, z) / np.where(along_z, major, depth)
    return (major < 0) + 2 * along_z + 4 * ~(along_x | along_z), right / 2 + 0.5, up / 2 + 0.5


def layout_warnings(what: str, width: int, height: int, uv_layout: str, crop: MapFrame | None) -> list[str]:
    """Return a warning if an image that is read through the UVs seems to be made for another layout."""
    if crop:
        return [f"{what} is a cropped panorama, and is stretched: set image_layout to EQUIRECT"]
    fitting = [name for name, aspect in ASPECTS.items() if abs(width - aspect * height) < 0.5]
    is_plain_square = width == height and uv_layout not in ("CUBE_STRIP", "CUBE_CROSS")
    if not fitting or uv_layout in fitting or is_plain_square:
        return []
    size = f"{width} × {height}"
    return [f"{what} is {size}, the shape of {fitting[0]}, but is read as {uv_layout}: set image_layout"]
