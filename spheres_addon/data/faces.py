"""These classes find the face of a sphere's bare shape that lies in a direction.

Values are kept by bin. A bin is a tile's id where there are tiles, and else a face's index.
"""

from functools import cached_property

import numpy as np

from ..form.form import Form
from ..mesh.arrays import Floats, Ints
from ..mesh.surface import Surface
from ..mesh.tiling import TileFinder, corner_table, tile_centres
from ..parallel import in_blocks
from ..projection.coordinates import directions, lat_lon


class Faces:
    """The general finder searches the whole shape, with its tiles joined. It builds that on first use."""

    def __init__(self, sphere: Form) -> None:
        self.sphere = sphere

    @cached_property
    def shape(self) -> Surface:
        return self.sphere.tiling()

    @cached_property
    def corners(self) -> Ints:
        """Return each face's vertices as a row. A smaller face's row starts over."""
        return self.shape.corner_verts[corner_table(self.shape)[0]]

    @cached_property
    def _finder(self) -> TileFinder:
        return TileFinder(self.shape)

    def at(self, up: Floats) -> Ints:
        """Return the face in each direction, or −1 outside the sphere's range."""
        return self._finder.faces_at(up)

    def bins_at(self, latitudes: Floats, longitudes: Floats) -> Ints:
        """Return the bin at each place, or −1 outside the sphere's range."""
        self.expect(len(latitudes))
        return in_blocks(
            len(latitudes), lambda block: self.at(directions(latitudes[block], longitudes[block]))
        )

    def bins_towards(self, up: Floats) -> Ints:
        """Return the bin in each direction, or −1 outside the sphere's range."""
        return self.at(up)

    def expect(self, count: int) -> None:
        """Build the tables for this many searches, before several threads need them."""
        self._finder.expect(count)

    def bin_centres(self) -> Floats:
        return tile_centres(self.shape)


class _TileFaces(Faces):
    """A tiled type looks up its own tiles."""

    def bins_at(self, latitudes: Floats, longitudes: Floats) -> Ints:
        return self.sphere.as_tiled().tile_at(latitudes, longitudes)

    def bins_towards(self, up: Floats) -> Ints:
        return self.sphere.as_tiled().tiles_towards(up)

    def expect(self, count: int) -> None:
        self.sphere.as_tiled().expect_searches(count)

    def bin_centres(self) -> Floats:
        assert self.shape.tile_ids is not None
        return self.sphere.as_tiled().centres(self.shape)[np.argsort(self.shape.tile_ids)]


class _GridFaces(Faces):
    """Between even meridians and parallels, a face is found by arithmetic."""

    def __init__(self, sphere: Form, segments: int, rings: int) -> None:
        super().__init__(sphere)
        self._segments, self._rings = segments, rings

    def at(self, up: Floats) -> Ints:
        return self.bins_at(*lat_lon(up))

    def expect(self, count: int) -> None:
        _ = self._faces_in_grid_order

    def bins_at(self, latitudes: Floats, longitudes: Floats) -> Ints:
        return self._faces_in_grid_order[self._grid_indices(latitudes, longitudes)]

    @cached_property
    def _faces_in_grid_order(self) -> Ints:
        """Return the faces row by row, and then −1 for the index −1."""
        shape = self.shape
        corner_latitudes = lat_lon(shape.positions)[0][shape.corner_verts]
        latitudes = np.add.reduceat(corner_latitudes, shape.face_starts[:-1]) / shape.face_sizes
        _, longitudes = lat_lon(tile_centres(shape))
        faces = np.full(shape.face_count + 1, -1)
        faces[self._grid_indices(latitudes, longitudes)] = np.arange(shape.face_count)
        return faces

    def _grid_indices(self, latitudes: Floats, longitudes: Floats) -> Ints:
        (south, north), (west, east) = self.sphere.ranges()
        segments, rings = self._segments, self._rings
        eastward = (longitudes - west + 1e-9) % 360
        row = np.clip((latitudes - south + 1e-9) / (north - south) * rings, 0, rings - 1).astype(int)
        column = np.minimum(eastward / (east - west) * segments, segments - 1).astype(int)
        is_inside = (
            (latitudes >= south - 1e-9) & (latitudes <= north + 1e-9) & (eastward <= east - west + 1e-8)
        )
        return np.where(is_inside, row * segments + column, -1)


def face_finder(sphere: Form) -> Faces:
    if grid := sphere.lat_lon_grid():
        return _GridFaces(sphere, *grid)
    return _TileFaces(sphere) if sphere.has_tiles else Faces(sphere)
