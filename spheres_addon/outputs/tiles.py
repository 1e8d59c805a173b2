"""Tiles are given as data, for a game or an analysis."""

import numpy as np
from numpy.typing import ArrayLike

from ..building.inputs import Inputs
from ..frozen import frozen
from ..mesh import tiling
from ..mesh.arrays import Floats, Ints, lengths
from ..projection.coordinates import lat_lon
from ..projection.public_coordinates import checked_lat_lon
from ..settings.sphere import Sphere
from ..settings.types.tile_types import Tiled


@frozen(eq=False)
class Tiles:
    """Row i of each array is the tile whose id is i."""

    ids: Ints
    positions: Floats  # (tiles, 3) the centres on the finished sphere, in its own space
    latitudes: Floats
    longitudes: Floats
    areas: Floats  # on the curved surface, before gap and relief
    neighbours: Ints  # (tiles, 4 or 6) anticlockwise on the map; a pentagon's row ends in −1
    values: Floats | None = None  # with `data`; NaN where there is none


def tiles_of(sphere: Tiled, inputs: Inputs) -> Tiles:
    relief = inputs.relief
    surface, scale = sphere.tiling(), sphere.radius * sphere.signed_scale()
    ids = surface.tile_ids
    assert ids is not None
    faces = np.argsort(ids)
    centres, across = sphere.centres(surface)[faces], tiling.neighbours(surface)[faces]
    return Tiles(
        ids[faces],
        centres * scale * (relief.radii(centres)[:, None] if relief else 1),
        *lat_lon(centres),
        sphere.solid_angles(surface)[faces] * abs(scale.prod()) * lengths(centres / scale),
        np.where(across < 0, across, ids[across]),
        inputs.data.values if inputs.data else None,
    )


def tile_at(sphere: Sphere, latitude: ArrayLike, longitude: ArrayLike) -> Ints:
    """Return the id of the tile at each place. A gap belongs to the tile that shrank from it."""
    north, east = checked_lat_lon(latitude, longitude)
    return sphere.as_tiled().tile_at(north.ravel(), east.ravel()).astype(np.int32).reshape(north.shape)


def tile_corners(sphere: Tiled, inputs: Inputs) -> list[Floats]:
    """Return each tile's corners on the finished sphere, before any gap, by id. They run as its face's do."""
    surface, relief = sphere.tiling(), inputs.relief
    assert surface.tile_ids is not None
    points = surface.positions[surface.corner_verts]
    if relief and sphere.has_gaps:  # a parted tile rises as a whole
        points = points * np.repeat(relief.radii(sphere.centres(surface)), surface.face_sizes)[:, None]
    elif relief:
        points = points * relief.radii(surface.positions)[surface.corner_verts, None]
    by_face = np.split(points * (sphere.radius * sphere.signed_scale()), surface.face_starts[1:-1])
    return list(map(by_face.__getitem__, np.argsort(surface.tile_ids).tolist()))
