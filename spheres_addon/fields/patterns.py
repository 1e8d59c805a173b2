"""Each ball's pattern is one formula of the direction, for arrays and for nodes alike.

A formula folds the sphere by its mirrors, and so needs to know only one small piece of the pattern.
"""

from collections.abc import Callable, Mapping
from functools import cache
from math import acos, atan2, cos, pi, radians, sin, sqrt
from typing import Any, NamedTuple

import numpy as np

from ..frozen import frozen
from ..mesh.arrays import normalised
from ..shapes.geodesic import geodesic_sphere
from ..shapes.solids import icosahedron
from ..shapes.warps import triangle_warp
from .field import HEIGHT, Bounds, Field, Sampler, Steps

Point = tuple[Any, Any, Any]  # of arrays, or of sockets
MIRROR_ROWS = 35
_COS, _SIN = cos(pi / 5), sqrt(0.75 - cos(pi / 5) ** 2)
_MIRROR = -0.5, -_COS, _SIN  # With the planes x = 0 and y = 0, it bounds a 120th of an icosahedron.
_STITCHES = 108


class Marks(NamedTuple):
    height: Any  # in radii
    second: Any  # the share of the second colour
    seam: Any  # and of the third, which lies over both


@frozen()
class Pattern(Field):
    style: str
    width: float  # of a seam, in radii
    depth: float

    def marks(self, point: Point, blur: float) -> Marks:
        """Return the pattern, with edges of colour that are `blur` radians wide."""
        return _FORMULAS[self.style](self, point, blur)

    @property
    def reach(self) -> float:
        """Return the radii that a height of 1 stands for."""
        return self.depth + 0.004 * (self.style == "MIRROR")

    @property
    def bounds(self) -> Mapping[str, Bounds]:
        return {HEIGHT: Bounds(-1.0, 0.31 * (self.style == "BASEBALL"))}

    @property
    def finest(self) -> float:
        return 0.012 if self.style == "GOLF" else self.width / 4

    def sampler(self, steps: Steps) -> Sampler:
        def heights(up: Any) -> dict[str, Any]:
            rises = self.marks(tuple(np.ascontiguousarray(up.T)), 1).height
            return {HEIGHT: np.clip(rises / (self.reach or 1), *self.bounds[HEIGHT])}

        return heights


def _unit(value: Any) -> Any:
    return np.minimum(np.maximum(value, 0), 1)


def _eased(value: Any) -> Any:
    value = _unit(value)
    return value * value * (3 - value * 2)


def _within(distance: Any, limit: float, blur: float) -> Any:
    return _unit((limit - distance) / blur + 0.5)


def _dot(point: Point, other: Any) -> Any:
    first, *rest = (each * float(factor) for each, factor in zip(point, other, strict=True) if factor)
    return sum(rest, first)


def _folded(point: Point) -> Point:
    x, y, z = point[0], point[1], abs(point[2])
    for _ in range(3):
        x, y = abs(x), abs(y)
        beyond = np.minimum(_dot((x, y, z), _MIRROR), 0)
        x, y, z = (each + beyond * (-2 * part) for each, part in zip((x, y, z), _MIRROR, strict=True))
    return abs(x), abs(y), z


def _football(pattern: Pattern, point: Point, blur: float) -> Marks:
    # These are the distances of the faces of a truncated icosahedron with edges of 1.
    pentagon, hexagon = normalised(np.array([[_SIN, 0, 0.5], [0, _SIN, _COS]]))
    point = _folded(point)
    inside = _dot(point, normalised(pentagon / 2.32743844 - hexagon / 2.26728394))
    within = np.maximum(inside, 0)  # No seam between hexagons runs on into a pentagon.
    between_hexagons = point[1] + within * 9
    nearest = np.minimum(abs(inside), np.sqrt(point[1] * point[1] + within * within * 9))
    swell, other = (1 - _unit(each / 0.2) for each in (abs(inside), between_hexagons))
    puff = (1 - swell * swell) * (1 - other * other)
    height = (puff * 0.55 + _eased(nearest / pattern.width) * 0.45 - 1) * pattern.depth
    return Marks(height, _within(-inside, 0, blur), _within(nearest, pattern.width * 0.14, blur))


@cache
def _dimples() -> list[tuple[list[float], float]]:
    """Return the middles that are left of 362 when they are folded, each with the angle to its nearest."""
    solid = icosahedron("AXES")
    points = geodesic_sphere(solid, 6, 0, triangle_warp(solid, "ROUNDEST", 6, 0)).positions[:, [1, 0, 2]]
    folded = np.transpose(_folded(tuple(points.T)))
    firsts = np.flatnonzero((folded @ folded.T > 1 - 1e-9).argmax(axis=1) == np.arange(len(folded)))
    return [(folded[each].tolist(), acos(np.sort(points @ points[each])[-2])) for each in firsts]


def _golf(pattern: Pattern, point: Point, blur: float) -> Marks:
    point, bowl = _folded(point), 0
    for middle, spacing in _dimples():
        rim = cos(max(spacing - pattern.width, 0.02) / 2)
        bowl = np.maximum((_dot(point, middle) - rim) / (1 - rim), bowl)
    return Marks(bowl * _eased(bowl * 4 + 0.2) * -pattern.depth, _unit(bowl / (blur * 25)), bowl * 0)


def _along_seam(point: Point, lean: float) -> tuple[Any, Any]:
    """Return the angle across the seam of two equal flaps, and the way along it in eighths of its length.

    It is four arcs of small circles, each of which touches the next. Their middles `lean` from the poles.
    """
    x, y, z = abs(point[0]), abs(point[1]), point[2]
    radius, sine, cosine = acos(-(cos(lean) ** 2)) / 2, sin(lean), cos(lean)
    is_upper = _dot((x, y, z), (-cosine, cosine, sine)) > 0
    side, swap = is_upper * 2.0 - 1, (x - y) * is_upper
    x, y, z = y + swap, x - swap, z * side
    across = np.arccos(np.minimum(x * sine + z * cosine, 1)) - radius
    turn = np.arctan2(y, z * sine - x * cosine) / atan2(1, -cosine)
    return across * side, turn * np.sign(point[0] * point[1]) * side


def _tennis(pattern: Pattern, point: Point, blur: float) -> Marks:
    across = _along_seam(point, radians(74))[0]
    height = (_eased(abs(across) / (pattern.width * 0.75)) - 1) * pattern.depth
    return Marks(height, _within(across, 0, blur), _within(abs(across), pattern.width * 0.4, blur + 0.012))


def _baseball(pattern: Pattern, point: Point, blur: float) -> Marks:
    across, along = _along_seam(point, radians(67))
    out, lace = abs(across), pattern.width * 2.6
    # Each stitch runs slanting from a hole into the seam, and so two of them make a V.
    stitches = along * (_STITCHES / 8) + out * (0.75 / lace)
    thread = abs(stitches - np.floor(stitches) - 0.5) / 0.21
    rounded = np.maximum(thread, (out - lace) / 0.012 + 1)
    ridge = 1 - _eased(abs(out / lace - 0.5) / 1.1)
    stitch, groove = _eased(1.15 - rounded), 1 - _eased(out / pattern.width * 1.2)
    height = ((ridge - 1) * 0.45 + (stitch - groove) * 0.55) * (pattern.depth * 0.55)
    is_thread = _within(rounded, 1, blur * 60) * (1 - _within(out, pattern.width * 0.1, blur))
    return Marks(height, _within(out, pattern.width * 0.14, blur), is_thread)


def _basketball(pattern: Pattern, point: Point, blur: float) -> Marks:
    """Two great circles make four quarters, and an oval round each end of X halves those."""
    x, z = abs(point[0]), abs(point[2])
    beyond = x - z * z * 0.45 - 0.27
    outward = x - z * z * 0.9  # of the oval's gradient, which its distance must not count
    oval = abs(beyond) / np.sqrt(np.maximum(1 + z * z * 0.81 - outward * outward, 0.01))
    nearest = np.minimum(np.minimum(x, z), oval)
    height = (_eased((nearest / pattern.width - 0.2) / 0.7) - 1) * pattern.depth
    return Marks(height, _within(beyond, 0, blur), _within(nearest, pattern.width / 2, blur))


def _mirror(pattern: Pattern, point: Point, blur: float) -> Marks:
    x, y, z = point
    step, latitude = pi / MIRROR_ROWS, np.arcsin(np.minimum(np.maximum(z, -1), 1))
    row = np.rint(latitude / step * (1 - 1e-6))  # The poles belong to the last rows.
    count = np.floor(np.cos(row * step) * (2 * MIRROR_ROWS))
    turns = np.arctan2(y, x) / (2 * pi) * count + row * 0.37
    column = np.remainder(np.floor(turns), count)
    east, north = (turns - np.floor(turns) - 0.5) * np.cos(latitude) * (2 * pi) / count, latitude - row * step
    inside = np.minimum(np.cos(latitude) * pi / count - abs(east), step / 2 - abs(north))
    # A tile is flat, and was not glued on quite straight.
    tilt_east = np.remainder(column * column * 0.618 + row * 0.287, 1) - 0.5
    tilt_north = np.remainder(column * column * 0.377 + row * 0.755, 1) - 0.5
    facet = (east * east + north * north) / 2 + (east * tilt_east + north * tilt_north) * 0.025 - 0.0035
    on_tile = _eased(inside / (pattern.width / 2))
    height = facet * on_tile - (1 - on_tile) * (pattern.depth + 0.002)
    return Marks(height, np.remainder(row + column, 2), _within(inside, pattern.width / 2, blur))


_FORMULAS: dict[str, Callable[[Pattern, Point, float], Marks]] = {
    "FOOTBALL": _football,
    "GOLF": _golf,
    "TENNIS": _tennis,
    "BASEBALL": _baseball,
    "BASKETBALL": _basketball,
    "MIRROR": _mirror,
}
