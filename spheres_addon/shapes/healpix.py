"""HEALPix (Górski and others, 2005) has twelve base pixels in three rows, each divided into a square grid.

Within a base pixel x runs to the north-east and y to the north-west, both from its southern corner.
Points with one x + y lie on one ring, a parallel, and x − y says how far east along it. Rings are numbered
from 0 at the north pole to 4·nside. In a polar cap, ring i has 4i pixels at 1 − |z| = i²/(3·nside²); in the
belt |z| ≤ 2/3 every ring has 4·nside, and z falls evenly. That gives all pixels one area. The four base
pixels of a row are quarter turns of the first, and ring and place along it name a vertex in all of them.
"""

import numpy as np

from ..mesh.arrays import Array, Floats, Ints
from ..mesh.grids import quad_grid
from ..mesh.stitching import Stitching
from ..mesh.surface import Surface
from ..projection.coordinates import cos_sin


def _ring(nside: int, row: int | Array, x_plus_y: Ints) -> tuple[Ints, Ints]:
    """Return the ring's number from the north pole, and a quarter of the number of pixels on it."""
    ring = (row + 2) * nside - x_plus_y
    from_pole = np.minimum(ring, 4 * nside - ring)
    return ring, np.minimum(from_pole, nside)


def _corners(nside: int, row: int, x: Array, y: Array) -> Floats:
    """Return (3, points) in the first base pixel of a row.

    Heights and radii are computed once for each ring.
    """
    ring, quarter = _ring(nside, row, np.arange(2 * nside + 1))
    from_pole = np.where(
        quarter < nside, quarter**2 / (3 * nside**2), 1 - np.abs(2 * nside - ring) * 2 / (3 * nside)
    )
    z = np.sign(2 * nside - ring) * (1 - from_pole)
    across = np.sqrt(from_pole * (2 - from_pole))
    cos, sin = cos_sin(45 * ((row != 1) + (x - y) / np.maximum(quarter, 1).take(x + y)))
    return np.stack([across.take(x + y) * cos, across.take(x + y) * sin, z.take(x + y)])


def _write_quarter_turns(points: Floats, four: Floats) -> None:
    """Write (3, points) to `four`, (3, 4, points), at each quarter turn."""
    x, y, z = points
    four[2] = z
    for turn in range(4):
        four[0, turn], four[1, turn] = x, y
        x, y = 0 - y, x


def healpix(nside: int, *, nested: bool) -> Surface:
    """Return the pixels as faces, row by row through each base pixel in turn.

    `tile_ids` has their numbers.
    """
    y, x = np.divmod(np.arange((nside + 1) ** 2), nside + 1)
    patch = quad_grid(np.empty((len(x), 0)), nside, nside)
    for corners in patch.corner_verts, patch.corner_edges:  # the shorter diagonal runs east to west
        corners[:] = np.roll(corners.reshape(-1, 4), -1, axis=1).ravel()
    stitching = Stitching(patch)
    rim, inner = stitching.rim, stitching.inner

    rows, turns = np.divmod(np.arange(12)[:, None], 4)
    ring, quarter = _ring(nside, rows, x[rim] + y[rim])
    along = ((2 * turns + (rows != 1)) * quarter + x[rim] - y[rim]) % np.maximum(8 * quarter, 1)
    surface = stitching.join(ring * 8 * nside + along)

    on_rims = np.empty((3, 12, len(rim)))
    for row in range(3):
        _write_quarter_turns(_corners(nside, row, x[rim], y[rim]), on_rims[:, 4 * row : 4 * row + 4])
    surface.positions, within = stitching.points(np.moveaxis(on_rims, 0, -1))
    for row in range(3):
        _write_quarter_turns(_corners(nside, row, x[inner], y[inner]), within[:, 4 * row : 4 * row + 4])

    bands, quarters, down, across = np.indices((3, 4, nside, nside), np.int32, sparse=True)
    surface.tile_ids = _pixel_numbers(nside, bands, quarters, across, down, nested).astype(np.int32).ravel()
    return surface


def pixel_centres(nside: int) -> Floats:
    """Return the pixels' centres in the order of the faces.

    Each is a corner of a grid that is twice as fine.
    """
    y, x = np.divmod(np.arange(nside**2), nside)
    centres = np.empty((3, 12, nside**2))
    for row in range(3):
        _write_quarter_turns(
            _corners(2 * nside, row, 2 * x + 1, 2 * y + 1), centres[:, 4 * row : 4 * row + 4]
        )
    return centres.reshape(3, -1).T


def _pixel_numbers(nside: int, row: Array, turn: Array, x: Array, y: Array, nested: bool) -> Ints:
    """Return the pixels' numbers.

    NESTED interleaves the bits of x and y. RING counts the pixels on the rings before, then eastwards.
    """
    if nested:
        bits = range(nside.bit_length())
        x_bits, y_bits = (sum((each >> bit & 1) << 2 * bit for bit in bits) for each in (x, y))
        return (4 * row + turn) * nside**2 + (x_bits + 2 * y_bits)
    ring, quarter = _ring(nside, row, x + y + 1)
    in_belt = (ring >= nside) & (ring <= 3 * nside)
    before = np.where(ring < nside, 2 * ring * (ring - 1), 12 * nside**2 - 2 * quarter * (quarter + 1))
    before = np.where(in_belt, 2 * nside * (2 * ring - nside - 1), before)
    # In the belt, every other ring starts half a pixel further east.
    along = ((row != 1) * quarter + x - y - 1 + (in_belt & (ring - nside))) // 2
    return before + (along + turn * quarter) % (4 * quarter)


def pixel_at(nside: int, latitude: Floats, longitude: Floats, *, nested: bool) -> Ints:
    """Return the pixel at each place, by counting the pixel borders passed in each of their two families.

    In the belt they are straight lines in longitude and z, of slope ±3/4; the whole base pixels passed give
    the row. In a cap they divide each quarter of a ring evenly, from its western and its eastern end.
    """
    z, quarters = np.sin(np.radians(latitude)), longitude / 90 % 4
    rising, falling = (
        np.floor(nside * (quarters + 0.5 + slope * z)).astype(np.int64) for slope in (0.75, -0.75)
    )
    belt_row = 1 + np.sign(falling // nside - rising // nside)
    belt = belt_row, np.minimum(rising, falling) // nside % 4, rising % nside, nside - 1 - falling % nside

    turn = np.minimum(quarters, 3).astype(np.int64)
    reach = nside * np.sqrt(6) * np.sin(np.radians(90 - np.abs(latitude)) / 2)
    east, west = (
        np.minimum(reach * fraction, nside - 1).astype(np.int64)
        for fraction in (quarters - turn, 1 + turn - quarters)
    )
    cap = 2 * (z < 0), turn, np.where(z < 0, east, nside - 1 - west), np.where(z < 0, west, nside - 1 - east)
    row, turn, x, y = np.where(np.abs(z) > 2 / 3, cap, belt)
    return _pixel_numbers(nside, row, turn, x, y, nested)
