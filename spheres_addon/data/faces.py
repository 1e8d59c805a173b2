"""Which face of a sphere's bare shape lies in a direction."""

from functools import cached_property

import numpy as np

from ..fields.field import in_blocks
from ..mesh.arrays import Floats, Ints
from ..mesh.surface import Surface
from ..mesh.tiling import TileFinder, tile_centres
from ..projection.coordinates import directions, lat_lon
from ..settings.sphere import Sphere
from ..settings.types.grid_types import UVSphere
from ..settings.types.tile_types import Tiled


class Faces:
    """Of the whole shape, with its tiles joined. Nothing is built until it is asked for."""

    def __init__(self, sphere: Sphere) -> None:
        self.sphere = sphere

    @cached_property
    def shape(self) -> Surface:
        return self.sphere.tiling() if isinstance(self.sphere, Tiled) else self.sphere.shape()

    @cached_property
    def _finder(self) -> TileFinder:
        return TileFinder(self.shape)

    @cached_property
    def _by_grid_cell(self) -> Ints:
        shape = self.shape
        latitudes = np.add.reduceat(lat_lon(shape.positions)[0][shape.corner_verts], shape.face_starts[:-1])
        faces = np.full(shape.face_count + 1, -1)
        faces[self._grid_cells(latitudes / shape.face_sizes, lat_lon(tile_centres(shape))[1])] = np.arange(
            shape.face_count
        )
        return faces

    def _grid_cells(self, latitudes: Floats, longitudes: Floats) -> Ints:
        assert isinstance(self.sphere, UVSphere)
        (south, north), (west, east) = self.sphere.ranges()
        (segments, rings), eastward = (
            self.sphere.density_at(self.sphere.level).values(),
            (longitudes - west + 1e-9) % 360,
        )
        row = np.clip((latitudes - south) / (north - south) * rings, 0, rings - 1).astype(int)
        column = np.minimum(eastward / (east - west) * segments, segments - 1).astype(int)
        is_inside = (
            (latitudes >= south - 1e-9) & (latitudes <= north + 1e-9) & (eastward <= east - west + 1e-8)
        )
        return np.where(is_inside, row * segments + column, -1)

    def at(self, up: Floats) -> Ints:
        """−1 outside a range."""
        if isinstance(self.sphere, UVSphere):
            return self._by_grid_cell[self._grid_cells(*lat_lon(up))]
        return self._finder.faces_at(up)

    def cells_at(self, latitudes: Floats, longitudes: Floats) -> Ints:
        """What values are kept by: the tile's id where there are tiles, and else the face."""
        if isinstance(self.sphere, Tiled):
            return self.sphere.tile_at(latitudes, longitudes)
        if isinstance(self.sphere, UVSphere):
            return self._by_grid_cell[self._grid_cells(latitudes, longitudes)]
        self._finder.expect(len(latitudes))
        return in_blocks(
            len(latitudes), lambda block: self.at(directions(latitudes[block], longitudes[block]))
        )

    def cell_centres(self) -> Floats:
        if isinstance(self.sphere, Tiled) and self.shape.tile_ids is not None:
            return self.sphere.centres(self.shape)[np.argsort(self.shape.tile_ids)]
        return tile_centres(self.shape)
