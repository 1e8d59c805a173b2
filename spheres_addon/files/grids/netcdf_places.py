"""This module finds where a NetCDF variable's cells lie, from its coordinates.

The order is that of trust: latitudes and longitudes, then a grid mapping, then bare x and y.
"""

import re
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from ...errors import SphereError, warn
from ...mesh.arrays import Floats, Ints
from .axes import Axis
from .cells import Cells
from .curvilinear_cells import CurvilinearCells
from .grid import CELL_LIMIT
from .lat_lon_cells import LatLonCells, rotation_to_pole
from .netcdf_mappings import projection_of
from .netcdf_variables import Variable, is_numeric, named_by, numbers_of, text_of, values_of
from .projected_cells import cells_on_map
from .units import metres_in

_GAP = 8  # a step this many times as long as both its neighbours is a gap in the grid
_Y_NAMES = "projection_y_coordinate", "projection_y_angular_coordinate", "grid_latitude", "y", "rlat", "yc"
_X_NAMES = "projection_x_coordinate", "projection_x_angular_coordinate", "grid_longitude", "x", "rlon", "xc"


class CellLayout(NamedTuple):
    cells: Cells
    dimensions: tuple[str, str]  # along which its rows and its columns are counted
    column_order: Ints | None = None  # if the file's columns are not in order


def geographic_kind(variable: Variable) -> str:
    """Return "lat" or "lon" for a true latitude or longitude, and else ""."""
    standard_name, units = text_of(variable, "standard_name"), text_of(variable, "units").lower()
    if standard_name.startswith(("grid_l", "projection_")) or re.fullmatch("rl(at|on)", variable.name):
        return ""
    if found := re.fullmatch(r"degrees?[ _]?(?:(n|north)|e|east)", units):
        return "lat" if found[1] else "lon"
    for name in standard_name, variable.name, text_of(variable, "long_name"):
        if found := re.fullmatch(r"(?:nav_|x|t|geo)?(lat|lon)(?:g|s|itudes?|gitudes?)?", name.lower()):
            return found[1]
    return ""


def mapping_of(variable: Variable, variables: Mapping[str, Variable]) -> Variable | None:
    """Return the grid mapping that the variable names, or else the file's only one."""
    named = named_by(variable, "grid_mapping", variables)
    others = [each for each in variables.values() if text_of(each, "grid_mapping_name")]
    return next(iter(named or (others if len(others) == 1 else [])), None)


class Placer:
    def __init__(self, what: str, variable: Variable, variables: Mapping[str, Variable]) -> None:
        self._what, self._variable, self._variables = what, variable, variables
        self._mapping = mapping_of(variable, variables)
        own = _dimension_keys(variable)
        # The coordinates that the variable names come first, since a staggered grid has several sets.
        self._candidates = [
            each
            for each in (*named_by(variable, "coordinates", variables), *variables.values())
            if each is not variable and each.ndim and is_numeric(each) and _dimension_keys(each) <= own
        ]

    def placement(self) -> CellLayout:
        latitudes, longitudes = (
            [each for each in self._candidates if geographic_kind(each) == kind] for kind in ("lat", "lon")
        )
        pairs = [(north, east) for north in latitudes for east in longitudes]
        is_rotated = self._mapping is not None and _is_rotated(self._mapping)
        for north, east in pairs:
            if north.ndim == east.ndim == 1 and north.dimensions != east.dimensions and not is_rotated:
                return self._on_parallels(north, east, None)
            if north.ndim > 1 and north.dimensions == east.dimensions:
                return self._curvilinear(north, east)
        if self._mapping is None and any(north.dimensions == east.dimensions for north, east in pairs):
            raise SphereError(
                f"{self._what} lists its cells one by one, as stations and unstructured or reduced grids do: "
                "remap it to rows and columns, or save it as a CSV with lat and lon"
            )
        return self._from_x_and_y()

    def coordinate_of(self, dimension: str) -> Variable | None:
        along = [each for each in self._candidates if each.dimensions == (dimension,)]
        return next((each for each in along if each.name == dimension), next(iter(along), None))

    def _from_x_and_y(self) -> CellLayout:
        y, x = self._y_and_x()
        mapping = self._mapping
        if mapping is not None and _is_rotated(mapping):
            return self._on_parallels(y, x, self._rotation(mapping))
        if mapping is not None and text_of(mapping, "grid_mapping_name") != "latitude_longitude":
            return self._projected(y, x, mapping)
        if y.name == "rlat" or text_of(y, "standard_name") == "grid_latitude":
            raise self._unplaced("it is rotated, but does not say where its pole is")
        if geographic_kind(y) != geographic_kind(x) and not all(map(_may_be_degrees, (y, x))):
            raise self._unplaced(f"it runs along {x.name} and {y.name}, so it is a section and not a map")
        units, north = text_of(y, "units").lower(), values_of(y)
        is_count = np.array_equal(north, np.arange(len(north)) + north[0]) and north[0] in (0, 1)
        if mapping is None and not units.startswith("deg"):
            if units or is_count or np.abs(north).max() > 90.001 or np.abs(values_of(x)).max() > 720:
                raise self._unplaced(f"{x.name} and {y.name} are not degrees, and it names no projection")
            warn(
                f"{self._what} does not say what {x.name} and {y.name} are: "
                "they are taken for longitude and latitude"
            )
        return self._on_parallels(y, x, None)

    def _y_and_x(self) -> tuple[Variable, Variable]:
        """Return the coordinates that say that they are y and x, or else those of the last two dimensions."""
        coordinates = [self.coordinate_of(name) for name in self._variable.dimensions]

        def find(axis: str, names: tuple[str, ...], usual: int) -> Variable | None:
            for each in coordinates:
                if each is not None and (
                    text_of(each, "axis") == axis
                    or {each.name.lower(), text_of(each, "standard_name")} & set(names)
                ):
                    return each
            return coordinates[usual]

        y, x = find("Y", _Y_NAMES, -2), find("X", _X_NAMES, -1)
        if y is None or x is None or y is x:
            raise self._unplaced(f"{self._variable.name} has no latitudes and longitudes")
        return y, x

    def _unplaced(self, cause: str) -> SphereError:
        return SphereError(f"{self._what} has no georeference: {cause}. Save it with its coordinates")

    def _rotation(self, mapping: Variable) -> Floats:
        pole = [
            *numbers_of(mapping, "grid_north_pole_latitude"),
            *numbers_of(mapping, "grid_north_pole_longitude"),
        ]
        if len(pole) != 2:
            raise self._unplaced("it is rotated, but does not say where its pole is")
        return rotation_to_pole(pole[0], pole[1], sum(numbers_of(mapping, "north_pole_grid_longitude")))

    def _on_parallels(self, north: Variable, east: Variable, rotation: Floats | None) -> CellLayout:
        longitudes, order = _in_order(_degrees(east))
        latitudes = self._axis(north, _degrees(north))
        meridian = (
            0 if self._mapping is None else sum(numbers_of(self._mapping, "longitude_of_prime_meridian"))
        )
        eastward = self._axis(east, longitudes).scaled(1, meridian if rotation is None else 0)
        cells = LatLonCells.checked(self._what, latitudes, eastward, rotation)
        return CellLayout(cells, (north.dimensions[0], east.dimensions[0]), order)

    def _projected(self, y: Variable, x: Variable, mapping: Variable) -> CellLayout:
        unit, metres = text_of(x, "units").lower(), metres_in(text_of(x, "units"))
        if unit.startswith("rad") and (height := numbers_of(mapping, "perspective_point_height")):
            metres = height[0]  # a satellite's coordinates are angles
        projection = projection_of(self._what, mapping, metres or 1)
        if metres is None and unit and not projection.crs.is_geographic:
            raise self._unplaced(f"{x.name} is in {text_of(x, 'units')!r}, and not in metres")
        scale = metres / projection.crs.units_factor[1] if metres else 1
        rows, columns = (self._axis(each, values_of(each)).scaled(scale) for each in (y, x))
        return CellLayout(
            cells_on_map(self._what, projection, rows, columns), (y.dimensions[0], x.dimensions[0])
        )

    def _curvilinear(self, north: Variable, east: Variable) -> CellLayout:
        """Return the cells of two-dimensional coordinates. Some models repeat those at each time step."""
        rows, columns = north.shape[-2:]
        if not 2 <= min(rows, columns) <= rows * columns <= CELL_LIMIT // 4 or not north.size:
            raise SphereError(
                f"{self._what} is a curvilinear grid of {columns} × {rows} cells: "
                f"it must have from 2 × 2 to {CELL_LIMIT // 4:,}"
            )
        first = (0,) * (north.ndim - 2) + (...,)
        latitudes, longitudes = (_degrees(each, first, np.float32) for each in (north, east))
        dimensions, last = north.dimensions[-2:], (-1,) * (north.ndim - 2) + (...,)
        if north.ndim > 2 and not all(
            np.allclose(_degrees(each, last, np.float32), start, atol=1e-3, equal_nan=True)
            for each, start in ((north, latitudes), (east, longitudes))
        ):
            raise SphereError(
                f"{self._what} has a grid that moves with time: save the one step that you want"
            )
        # Plain parallels and meridians are often stored in full, in either order.
        for down, across, names in (
            (latitudes, longitudes, dimensions),
            (latitudes.T, longitudes.T, dimensions[::-1]),
        ):
            if (down == down[:, :1]).all() and (across == across[:1]).all():
                meridians, order = _in_order(across[0].astype(float))
                axes = self._axis(north, down[:, 0].astype(float)), self._axis(east, meridians)
                return CellLayout(LatLonCells.checked(self._what, *axes), names, order)
        if np.count_nonzero(np.abs(latitudes) <= 90.001) < np.count_nonzero(np.abs(latitudes) <= 360):
            raise SphereError(f"{self._what} has latitudes past 90: are its coordinates swapped?")
        return CellLayout(CurvilinearCells(latitudes, longitudes), dimensions)

    def _axis(self, coordinate: Variable, centres: Floats) -> Axis:
        steps = np.diff(centres)
        if not (np.isfinite(centres).all() and ((steps > 0).all() or (steps < 0).all())) or _has_gap(steps):
            raise SphereError(
                f"{self._what} has gaps, repeats or disorder in its coordinate {coordinate.name}: "
                "sort the file by it, or save each piece alone"
            )
        edges = self._stated_edges(coordinate, centres)
        if edges is None and len(centres) < 2:
            raise SphereError(f"{self._what} has only one {coordinate.name}, and so is no grid: save an area")
        return Axis.around(centres, edges)

    def _stated_edges(self, coordinate: Variable, centres: Floats) -> Floats | None:
        """Return the edges from the coordinate's bounds, if each centre lies between its two."""
        for bounds in named_by(coordinate, "bounds", self._variables):
            if bounds.shape == (len(centres), 2) and is_numeric(bounds) and len(centres):
                pairs = np.sort(values_of(bounds))[:, :: 1 if centres[-1] >= centres[0] else -1]
                edges = np.r_[pairs[:, 0], pairs[-1, 1]]
                if ((centres - edges[:-1]) * (edges[1:] - centres) >= 0).all() and np.diff(edges).all():
                    return edges
        return None


def _dimension_keys(variable: Variable) -> set[tuple[str, int]]:
    return set(zip(variable.dimensions, variable.shape, strict=True))


def _is_rotated(mapping: Variable) -> bool:
    return text_of(mapping, "grid_mapping_name") == "rotated_latitude_longitude"


def _degrees(coordinate: Variable, key: object = ..., dtype: type = float) -> Floats:
    values = values_of(coordinate, key, dtype)
    return np.degrees(values) if text_of(coordinate, "units").lower().startswith("rad") else values


def _in_order(longitudes: Floats) -> tuple[Floats, Ints | None]:
    """Return the longitudes without jumps, and their new order if it differs.

    A region that is cut from a map across its seam has its eastern half first.
    """
    steps = np.diff(longitudes)
    if (np.abs(steps) > 180).any():
        longitudes = np.unwrap(longitudes, period=360)
        steps = np.diff(longitudes)
    if ((steps > 0).all() or (steps < 0).all()) and not _has_gap(steps):
        return longitudes, None
    order = np.argsort(longitudes)
    if _has_gap(steps := np.diff(longitudes[order])):  # the region goes on across the seam
        order = np.roll(order, -1 - steps.argmax())
        return longitudes[order[0]] + (longitudes[order] - longitudes[order[0]]) % 360, order
    return longitudes[order], order


def _has_gap(steps: Floats) -> bool:
    sizes = np.abs(steps)
    return bool((sizes[1:-1] > _GAP * np.maximum(sizes[:-2], sizes[2:])).any())


def _may_be_degrees(coordinate: Variable) -> bool:
    units = text_of(coordinate, "units").lower()
    return units.startswith("deg") or (not units and coordinate.name.lower() not in ("time", "depth"))
