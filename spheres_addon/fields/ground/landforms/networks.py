"""A network joins each point of a grid to the neighbour that lies most steeply below it.

The rule is local, so a tile of the network is worked out when it is first read, and always meets the next.
"""

from collections.abc import Callable
from threading import RLock
from typing import NamedTuple

import numpy as np

from ....mesh.arrays import Array, Floats, Ints
from ...cells import AROUND, dot, step_of, unit
from ...face_grids import fractions, grid_places, grid_points, hashes
from ...noise import Points, SeededRandom, rotation_of
from .landform import wave

LONGEST = 3  # steps upstream, beyond which a stream's order grows no more
_TILE, _MARGIN = 12, LONGEST + 1
_TILES_AT_ONCE, _MOST_TILES = 64, 200_000
_WAVES = (5.3, 0.7), (3.1, 0.7), (2.1, 0.6), (1.4, 0.5), (0.9, 0.4), (0.55, 0.3)  # the length, and the shear
_NO_STREAM = 7  # in place of one of the six ways
# These give all of a reading but the distance, by a code's upper five bits. The order 4 stands for no stream.
_BY_CODE = (
    np.tile([0.42, 0.2, 0.07, 0, 1, 1, 1, 1], 4),
    np.repeat([0.55, 0.8, 1, 1], 8),
    np.tile([0.0, 1, 2, 3, 0, 0, 0, 0], 4),
)


class Reading(NamedTuple):
    distance: Floats  # from the nearest stream, in cells
    raised: Floats  # how high that lies, between the deepest streams and the ridges
    crest: Floats  # how high the ridges are, up to 1
    order: Floats  # of the streams round about


class Bends:
    """Waves shear the ground in turn, so that straight lines wind. A shear cannot fold it."""

    def __init__(self, generator: SeededRandom, size: float) -> None:
        self._waves = [
            (generator.unit(3), size * length, shear * length * size / 8) for length, shear in _WAVES
        ]

    def __call__(self, points: Points, scale: float = 1.0) -> Points:
        x, y, z = points
        for (a, b, c), length, amplitude in self._waves:
            shift = wave((a * x + b * y + c * z) / (length * scale)) * (amplitude * scale)
            x, y, z = x + (b * z - c * y) * shift, y + (c * x - a * z) * shift, z + (a * y - b * x) * shift
        return np.stack([x, y, z])


class Network:
    tiles_made = 0  # by all networks, for the benchmark

    def __init__(self, side: int, generator: SeededRandom, floors: Callable[[Points], Floats]) -> None:
        """`floors` gives the heights at which its streams would lie."""
        self.side, self.cell, self._floors, self._key = side, step_of(side), floors, generator.integer()
        self.bends = Bends(generator, self.cell)  # A point lies in the grid where these take it.
        self._turn = np.array(rotation_of(generator))  # so that no two networks share their directions
        self._lock = RLock()
        self._tiles: tuple[Array, Array] = (
            np.array([np.iinfo(np.int64).max]),
            np.zeros((1, (_TILE + 1) ** 2), np.uint8),
        )

    def read(self, bent: Points) -> Reading:
        face, u, v = grid_places(np.stack([dot(row, bent) for row in self._turn]), self.side)
        i, j = (np.clip(each.astype(np.int64), 0, self.side - 1) for each in (u, v))
        u, v = u - i, v - j
        row, column = i // _TILE, j // _TILE
        codes, tiles = self._tiles_with((face << 56) + (row << 28) + column)
        width = _TILE + 1
        first = tiles * width**2 + (i - row * _TILE) * width + (j - column * _TILE)
        # A square is two triangles, with the corners a at (0, 0) or (1, 1), b at (1, 0) and c at (0, 1).
        is_far = u + v > 1
        over = np.maximum(u + v - 1, 0)
        a, b, c = np.abs(u + v - 1), u - over, v - over
        at_a, at_b, at_c = (codes.take(first + each) for each in (is_far * (width + 1), width, 1))
        way_a, way_b, way_c = at_a & 7, at_b & 7, at_c & 7
        far = is_far.view(np.uint8)
        # On a triangle's edge each of these distances depends on that edge's ends alone, so none jumps.
        squares = np.minimum(np.minimum(b * b + c * c + b * c, a * a + c * c + a * c), a * a + b * b + a * b)
        for across, is_stream in (
            (c, (way_a == 4 * far) | (way_b == 3 - 2 * far)),
            (b, (way_a == 1 + 2 * far) | (way_c == 4 - 4 * far)),
            (a, (way_b == 2) | (way_c == 5)),
        ):
            np.minimum(squares, across * across, out=squares, where=is_stream)
        found = (
            dot([table.take(each >> 3) for each in (at_a, at_b, at_c)], np.stack([a, b, c]))
            for table in _BY_CODE
        )
        return Reading(np.sqrt(squares), *found)

    def _tiles_with(self, keys: Ints) -> tuple[Ints, Ints]:
        """Return the codes of all tiles, and the index of each of these among them."""
        known, codes = self._tiles
        if (known.take(found := np.searchsorted(known, keys)) == keys).all():
            return codes, found
        with self._lock:
            known, codes = self._tiles
            if len(known) > _MOST_TILES:
                known, codes = known[-1:], codes[-1:]
            missing = np.setdiff1d(keys, known)
            made = [
                self._made(missing[at : at + _TILES_AT_ONCE]) for at in range(0, len(missing), _TILES_AT_ONCE)
            ]
            order = np.argsort(known := np.concatenate([known, missing]))
            self._tiles = known, codes = known[order], np.concatenate([codes, *made])[order]
            Network.tiles_made += len(missing)
        return codes, np.searchsorted(known, keys)

    def _made(self, keys: Ints) -> Ints:
        """Return a code for each point of these tiles: two bits of crest, three of order and three of way."""
        steps = np.arange(-_MARGIN, _TILE + _MARGIN + 1)
        face, i, j = np.broadcast_arrays(
            (keys >> 56)[:, None, None],
            (keys >> 28 & 0xFFFFFFF)[:, None, None] * _TILE + steps[:, None],
            (keys & 0xFFFFFFF)[:, None, None] * _TILE + steps,
        )
        whole = grid_points(face.ravel(), i.ravel(), j.ravel(), self.side)
        points = unit(np.stack([dot(column, whole) for column in self._turn.T]))
        points = unit(2 * points - self.bends(points))  # This nearly undoes the bends.
        heights, own = self._floors(points).reshape(i.shape), hashes(self._key, *whole).reshape(i.shape)

        def beside(values: Array, way: int) -> Array:
            return np.roll(values, np.negative(AROUND[way]), axis=(1, 2))

        # A random weight on each way makes streams on an even slope meet.
        drops = [
            (heights - beside(heights, way)) * (0.25 + fractions(own ^ beside(own, way), 0))
            for way in range(6)
        ]
        ways, orders = np.argmax(drops, axis=0), np.zeros(i.shape, int)
        gives = [beside(ways, way) == (way + 3) % 6 for way in range(6)]
        for _ in range(LONGEST):
            orders = np.max([(beside(orders, way) + 1) * gives[way] for way in range(6)], axis=0)
        # Round a corner of the icosahedron the faces' grids disagree, so no valley is cut there.
        is_at_corner = np.maximum(np.maximum(i, j), self.side - i - j) > self.side - _MARGIN - 2
        codes = np.where(
            is_at_corner,
            8 * (LONGEST + 1) + _NO_STREAM,
            8 * orders + ways + 64 * (fractions(own, 1) * 4).astype(int),
        )
        return codes[:, _MARGIN:-_MARGIN, _MARGIN:-_MARGIN].reshape(len(keys), -1).astype(np.uint8)
