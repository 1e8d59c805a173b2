"""These cells lie between parallels and meridians, which may be uneven or turn about another pole."""

from dataclasses import replace
from typing import Self

import numpy as np

from ...errors import SphereError
from ...frozen import frozen
from ...mesh.arrays import Floats
from ...projection.coordinates import cos_sin, directions, lat_lon
from .axes import Axis
from .cells import LEAST_AREA, Cells, Pieces, Shape


@frozen(eq=False)
class LatLonCells(Cells):
    latitudes: Axis
    longitudes: Axis
    rotation: Floats | None = None  # the matrix from the grid's own directions to the true ones

    @classmethod
    def checked(cls, what: str, latitudes: Axis, longitudes: Axis, rotation: Floats | None = None) -> Self:
        """Return the cells without the last columns that go round a second time."""
        if np.abs(latitudes.centres).max() > 90 + latitudes.widest / 2:
            raise SphereError(f"{what} has latitudes past 90: are its axes swapped, or not in degrees?")
        turned = np.abs(longitudes.centres - longitudes.edges[0])
        longitudes = longitudes.first(max(int(np.count_nonzero(turned < 360)), 1))
        if abs(longitudes.span - 360) < longitudes.widest / 2:
            latitudes, longitudes = _closed_at_poles(latitudes), _closed_round(longitudes)
        return cls(latitudes, longitudes, rotation)

    @property
    def shape(self) -> Shape:
        return len(self.latitudes), len(self.longitudes)

    @property
    def size(self) -> tuple[float, float]:
        return self.latitudes.widest, self.longitudes.widest

    @property
    def wraps(self) -> bool:
        return abs(self.longitudes.span - 360) < 1e-6

    def pieces(self, rows: slice, columns: slice, division: Shape) -> Pieces:
        parallels = np.clip(self.latitudes.edges_of(rows, division[0]), -90, 90)
        meridians = self.longitudes.edges_of(columns, division[1])
        from_axis, z = cos_sin((parallels[:-1, None] + parallels[1:, None]) / 2)
        x, y = cos_sin((meridians[:-1] + meridians[1:]) / 2)
        middles = np.stack(np.broadcast_arrays(from_axis * x, from_axis * y, z))
        if self.rotation is not None:
            middles = np.einsum("ij,jrc->irc", self.rotation, middles)
        return Pieces(middles, np.maximum(np.outer(*_area_factors(parallels, meridians)), LEAST_AREA))

    def indices_at(self, directions: Floats) -> tuple[Floats, Floats]:
        latitudes, longitudes = lat_lon(directions if self.rotation is None else directions @ self.rotation)
        west = self.longitudes.edges[[0, -1]].min()
        eastward = (longitudes.astype(float) - west + 1e-7) % 360
        return self.longitudes.indices_of(west + eastward), self.latitudes.indices_of(latitudes.astype(float))

    def resized(self, shape: Shape) -> Cells:
        return replace(
            self, latitudes=self.latitudes.resized(shape[0]), longitudes=self.longitudes.resized(shape[1])
        )

    def relative_areas(self) -> tuple[Floats, Floats]:
        rows, columns = _area_factors(np.clip(self.latitudes.edges, -90, 90), self.longitudes.edges)
        return rows / rows.max(), columns / columns.max()

    def as_world_map(self, values: Floats) -> tuple[Floats, float] | None:
        latitudes, longitudes = self.latitudes, self.longitudes
        is_whole = self.wraps and np.allclose(np.abs(latitudes.edges[[0, -1]]), 90, 0, latitudes.widest / 20)
        if not (is_whole and latitudes.is_even and longitudes.is_even and self.rotation is None):
            return None
        image = values[:: -1 if latitudes.is_ascending else 1, :: 1 if longitudes.is_ascending else -1]
        return image, float(longitudes.edges[[0, -1]].mean())


def _area_factors(parallels: Floats, meridians: Floats) -> tuple[Floats, Floats]:
    return np.abs(np.diff(np.sin(np.radians(parallels)))), np.abs(np.diff(np.radians(meridians)))


def _closed_round(longitudes: Axis) -> Axis:
    """Return an axis that goes nearly once round, made to go exactly once round."""
    start = longitudes.edges[0]
    end = start + (360 if longitudes.is_ascending else -360)
    if longitudes.is_even:
        return Axis.even(start, end, len(longitudes))
    return Axis(np.r_[longitudes.edges[:-1], end], longitudes.centres)


def _closed_at_poles(latitudes: Axis) -> Axis:
    """Return the axis with each end that stops under half a row from a pole taken on to it.

    A Gaussian grid's last row stands for the whole cap, but lies farther from the pole than half a step.
    """
    edges = latitudes.edges.copy()
    for end, inner in (0, 1), (-1, -2):
        pole = 90 * np.sign(edges[end] - edges[inner])
        if 0 < (pole - edges[end]) / (edges[end] - edges[inner]) < 0.4:
            edges[end] = pole
    return Axis.around(latitudes.centres, edges)


def rotation_to_pole(latitude: float, longitude: float, true_pole_longitude: float) -> Floats:
    """Return the rotation of a grid whose north pole lies at this place, as the CF conventions define it.

    `true_pole_longitude` is the grid's own longitude of the true north pole.
    """
    pole, origin = directions(np.array([latitude, 90 - latitude]), np.array([longitude, longitude + 180]))
    cos, sin = cos_sin(np.array(true_pole_longitude))
    turn = np.array([[cos, sin, 0], [-sin, cos, 0], [0, 0, 1]])
    return np.stack([origin, np.cross(pole, origin), pole], axis=1) @ turn
