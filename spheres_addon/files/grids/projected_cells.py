"""These cells are rectangles on a map. rasterio converts between the map and the globe."""

import re
from dataclasses import field, replace
from functools import cached_property
from typing import Any

import numpy as np

from ...errors import SphereError
from ...frozen import frozen
from ...mesh.arrays import Floats
from ...projection.coordinates import lat_lon
from .axes import Axis
from .cells import Cells, Pieces, Shape
from .grid import EARTH_RADIUS, earth_or
from .lat_lon_cells import LatLonCells
from .lattice import areas_of, lattice_of, parallelograms
from .libraries import library

# GDAL reports the first 20 points that are off a map as errors, and from then on returns them as infinite.
_ATTEMPTS = 22
_PROBES = 33  # along each side of a grid, to find where it lies


class MapProjection:
    """A projection converts between a coordinate system and degrees on that system's own body."""

    def __init__(self, what: str, crs: Any) -> None:
        self._what, self.crs, self.terms = what, crs, crs.to_dict()
        if "proj" not in self.terms:
            raise SphereError(
                f"{what} has a local coordinate system, with no place on a globe: georeference it"
            )
        body = {key: self.terms[key] for key in ("R", "a", "b", "rf", "ellps", "datum") if key in self.terms}
        self._degrees = type(crs).from_dict(proj="longlat", **body or {"datum": "WGS84"})

    @cached_property
    def body_radius(self) -> float:
        """Return the mean radius of the body, in metres."""
        found = re.search(r'(?:SPHEROID|ELLIPSOID)\["[^"]*",([\d.e+]+),([\d.e+]+)', self.crs.to_wkt())
        return (
            earth_or(float(found[1]) * (1 - 1 / (3 * float(found[2]) or np.inf))) if found else EARTH_RADIUS
        )

    @property
    def degrees_per_unit(self) -> float:
        """Return the angle that one unit of the map spans, where the map is true to scale."""
        factor = self.crs.units_factor[1]
        return float(
            np.round(np.degrees(factor), 12)
            if self.crs.is_geographic
            else np.degrees(factor / self.body_radius)
        )

    def to_globe(self, x: Floats, y: Floats) -> Floats:
        """Return longitudes and latitudes, which are NaN off the globe."""
        return self._converted(self.crs, self._degrees, x, y)

    def to_map(self, longitudes: Floats, latitudes: Floats) -> Floats:
        """Return x and y, which are NaN off the map."""
        return self._converted(self._degrees, self.crs, longitudes, np.clip(latitudes, -90, 90))

    def _converted(self, source: Any, target: Any, x: Floats, y: Floats) -> Floats:
        # GDAL's warper is not used: it fails in a Blender that is linked to another GDAL, as Debian's is.
        transform = library(self._what, "rasterio.warp").transform
        failures = library(self._what, "rasterio._err").CPLE_BaseError
        x, y = np.broadcast_arrays(x, y)
        for _ in range(_ATTEMPTS):
            try:
                found = np.array(transform(source, target, x.ravel().tolist(), y.ravel().tolist()))
                return np.where(np.isfinite(found), found, np.nan).reshape(2, *x.shape)
            except failures:
                continue
        raise SphereError(f"{self._what} has a projection that cannot be followed: convert it to lat/lon")


def cells_on_map(what: str, projection: MapProjection, rows: Axis, columns: Axis) -> Cells:
    """Return the cells between these values of a map's y and x."""
    if axes := _parallels_and_meridians(projection, rows, columns):
        return LatLonCells.checked(what, *axes)
    return ProjectedCells(projection, rows, columns)


def _parallels_and_meridians(
    projection: MapProjection, rows: Axis, columns: Axis
) -> tuple[Axis, Axis] | None:
    """Return a cylindrical map's axes in degrees. Unlike the map, they go on past the date line."""
    kind = projection.terms["proj"]
    if kind not in ("longlat", "eqc", "merc", "webmerc", "cea", "mill"):
        return None
    # Two places near the map's origin give its scale and its offset, whatever its unit and prime meridian.
    x, y = (projection.terms.get(key, 0) / projection.crs.units_factor[1] for key in ("x_0", "y_0"))
    step = 1 / projection.degrees_per_unit
    (west, east), (south, north) = projection.to_globe(np.array([x, x + step]), np.array([y, y + step]))

    def linear(axis: Axis, origin: float, start: float, rise: float) -> Axis:
        return axis.scaled(rise / step, start - origin * rise / step)

    longitudes = linear(columns, x, west, (east - west) % 360)
    if kind in ("longlat", "eqc"):
        return linear(rows, y, south, north - south), longitudes

    def latitudes_at(heights: Floats) -> Floats:
        found = projection.to_globe(np.array(x), heights)[1]
        return np.where(np.isnan(found), np.copysign(90, heights - y), found)  # rounding may pass a pole

    return Axis.around(latitudes_at(rows.centres), latitudes_at(rows.edges)), longitudes


@frozen(eq=False)
class ProjectedCells(Cells):
    is_costly = True

    projection: MapProjection
    rows: Axis
    columns: Axis
    # A turned grid's matrix takes the coordinates of a column and a row, and a 1, to the map's x and y.
    matrix: Floats = field(default_factory=lambda: np.eye(3))

    @property
    def shape(self) -> Shape:
        return len(self.rows), len(self.columns)

    @property
    def size(self) -> tuple[float, float]:
        height, width = np.hypot(*self.matrix[:2, 1::-1]) * (self.rows.widest, self.columns.widest)
        return height * self.projection.degrees_per_unit, width * self.projection.degrees_per_unit

    def resized(self, shape: Shape) -> Cells:
        return replace(self, rows=self.rows.resized(shape[0]), columns=self.columns.resized(shape[1]))

    def pieces(self, rows: slice, columns: slice, division: Shape) -> Pieces:
        def middles_with_margin(edges: Floats) -> Floats:
            edges = np.pad(edges, 1, "reflect", reflect_type="odd")
            return (edges[:-1] + edges[1:]) / 2

        down = middles_with_margin(self.rows.edges_of(rows, division[0]))
        across = middles_with_margin(self.columns.edges_of(columns, division[1]))
        middles, *steps = parallelograms(self._lattice(down, across, check=not self._is_all_on_globe))
        return Pieces(middles, areas_of(middles, *steps))

    def _lattice(self, down: Floats, across: Floats, *, check: bool) -> Floats:
        """Return the directions at these coordinates of the rows and columns.

        Some projections give a place even to the blank corners of a world map. `check` finds those, since
        such a place lies elsewhere on the map.
        """
        x, y = (a * across + b * down[:, None] + c for a, b, c in self.matrix[:2])
        longitudes, latitudes = self.projection.to_globe(x, y)
        if check:
            found_x, found_y = self._on_map(np.nan_to_num(longitudes), np.nan_to_num(latitudes))
            error = np.hypot(found_x - x, found_y - y)
            latitudes[~(error * self.projection.degrees_per_unit < 0.1)] = np.nan
        return lattice_of(latitudes, longitudes)

    def _on_map(self, longitudes: Floats, latitudes: Floats) -> tuple[Floats, Floats]:
        x, y = self.projection.to_map(longitudes, latitudes)
        if self.projection.crs.is_geographic:  # x is then a longitude too, which goes round
            turn = 360 / self.projection.degrees_per_unit
            west = self.matrix[0] @ (self.columns.centres.mean(), self.rows.centres.mean(), 1) - turn / 2
            x = (x - west) % turn + west
        return x, y

    @cached_property
    def _probes(self) -> Floats:
        down, across = (each.resized(_PROBES - 1).edges for each in (self.rows, self.columns))
        return self._lattice(down, across, check=True)

    @property
    def _is_all_on_globe(self) -> bool:
        return bool(self._probes.any(axis=0).all())

    def indices_at(self, directions: Floats) -> tuple[Floats, Floats]:
        near: Any = slice(None)
        if self._is_all_on_globe:  # a regional map may fold the far side of the globe on to itself
            middle = self._probes[:, _PROBES // 2, _PROBES // 2]
            reach = np.arccos(np.clip(middle @ self._probes.reshape(3, -1), -1, 1)).max()
            near = directions @ middle >= np.cos(min(1.2 * reach + 1e-3, np.pi)) - 1e-6
        indices = np.full((2, len(directions)), -1.0)
        if len(wanted := directions[near].astype(float)):
            latitudes, longitudes = lat_lon(wanted)
            x, y = self._on_map(longitudes, latitudes)
            across, down = (a * x + b * y + c for a, b, c in np.linalg.inv(self.matrix)[:2])
            indices[:, near] = self.columns.indices_of(across), self.rows.indices_of(down)
        columns, rows = np.nan_to_num(indices, nan=-1)
        return columns, rows
