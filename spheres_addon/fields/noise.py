"""This noise has three dimensions, so it has no seam and no pole on a sphere.

A seed's world may never change. So this uses only integer hashes, and the operations that IEEE 754 rounds
alike everywhere: + − × / and the square root, in the points' precision. It uses no sine, power or
matrix product.
"""

import hashlib
import itertools
import threading
from collections.abc import Sequence
from functools import cache
from math import fsum, sqrt

import numpy as np

from ..mesh.arrays import Floats, Ints
from .rows import Rows, refined

Points = Floats  # (3, n), in single precision unless the samples are too close for that
SINGLE_PRECISION_STEP = 2.0**-20  # radians
_AXIS_MULTIPLIERS = np.array([[0x2C1B3C6D], [0x297A2D39], [0x1B873593]], np.int32)
_HASH_MULTIPLIERS = np.array([[0x5BD1E995], [0x7FEB352D], [0x46CA68B1], [0x68E31DA5]], np.int32)
_scratch = threading.local()
_TO_UNIT = 2.0**-31


class SeededRandom:
    """This generator draws random numbers from a seed and a word, the same in every Python."""

    def __init__(self, seed: int, purpose: str) -> None:
        self._name = f"{seed} {purpose}"
        self._counter = itertools.count()

    def integer(self) -> int:
        """Return a random integer of 31 bits."""
        return (
            int.from_bytes(hashlib.sha256(f"{self._name} {next(self._counter)}".encode()).digest()[:4]) >> 1
        )

    def between(self, low: float, high: float) -> float:
        return low + (high - low) * self.integer() * _TO_UNIT

    def unit(self, count: int) -> list[float]:
        while True:
            parts = [self.between(-1, 1) for _ in range(count)]
            if 0.1 < (size := sqrt(fsum(each * each for each in parts))) <= 1:
                return [each / size for each in parts]


def rotation_of(generator: SeededRandom) -> tuple[tuple[float, ...], ...]:
    """Return the rows of a random rotation."""
    w, x, y, z = generator.unit(4)
    return (
        (1 - 2 * (y * y + z * z), 2 * (x * y - w * z), 2 * (x * z + w * y)),
        (2 * (x * y + w * z), 1 - 2 * (x * x + z * z), 2 * (y * z - w * x)),
        (2 * (x * z - w * y), 2 * (y * z + w * x), 1 - 2 * (x * x + y * y)),
    )


class Lattice:
    """A lattice is a grid of cubes.

    Each lattice has its own rotation and shift, so that no direction shows.
    """

    def __init__(self, generator: SeededRandom, frequency: float) -> None:
        self.frequency = frequency
        self._columns = (np.array(rotation_of(generator)).T[..., None] * frequency).astype(np.float32)
        self.shift = np.array([[generator.between(0, 1)] for _ in range(3)], np.float32)
        self._keys = np.array([[generator.integer()] for _ in range(3)], np.int32)

    def _locate(self, points: Points, cells: Floats, within: Floats, axis_hashes: Ints) -> None:
        """Fill in each point's cell, its offset within the cell, and each axis's term of the cell's hash."""
        np.multiply(self._columns[0], points[0], out=within)
        for axis in 1, 2:
            np.multiply(self._columns[axis], points[axis], out=cells)
            within += cells
        within += self.shift
        within -= np.floor(within, out=cells)
        np.copyto(axis_hashes, cells, casting="unsafe")
        axis_hashes *= _AXIS_MULTIPLIERS
        axis_hashes += self._keys

    def cell_randoms(self, points: Points) -> tuple[Floats, Floats, Floats]:
        """Return each point's cell, its offset within the cell, and the cell's four random numbers in −1..1.

        The next call overwrites all three arrays.
        """
        floats, integers = _scratch_arrays(points)
        cells, within, numbers = floats[:3], floats[3:6], floats[6:10]
        self._locate(points, cells, within, integers[:3])
        hashes = integers[0] ^ integers[1] ^ integers[2]
        hashes *= _HASH_MULTIPLIERS[1]
        hashes ^= hashes >> 15
        np.copyto(numbers, np.multiply(hashes, _HASH_MULTIPLIERS, out=integers[:4]), casting="unsafe")
        numbers *= _TO_UNIT
        return cells, within, numbers

    def noise(self, points: Points) -> Floats:
        """Return Perlin's gradient noise, within about ±1. Its standard deviation is about 0.3.

        A cell's eight corners are worked on together, in arrays of shape (z, y, x, points).
        """
        count = points.shape[1]
        floats, integers = _scratch_arrays(points)
        values: Floats
        values, term = floats[:16].reshape(2, 2, 2, 2, count)
        hashes, part = integers[:16].reshape(2, 2, 2, 2, count)
        offsets, axis_hashes = floats[16:].reshape(2, 3, count), integers[16:].reshape(2, 3, count)
        self._locate(points, offsets[1], offsets[0], axis_hashes[0])
        np.subtract(offsets[0], 1, out=offsets[1])
        np.add(axis_hashes[0], _AXIS_MULTIPLIERS, out=axis_hashes[1])
        np.bitwise_xor(axis_hashes[:, None, 2], axis_hashes[:, 1], out=part[0])
        np.bitwise_xor(part[0][:, :, None], axis_hashes[:, 0], out=hashes)
        for axis, offset in enumerate((offsets[:, 0], offsets[:, None, 1], offsets[:, None, None, 2])):
            target = term if axis else values
            np.copyto(target, np.multiply(hashes, _HASH_MULTIPLIERS[axis, 0], out=part), casting="unsafe")
            target *= offset
            if axis:
                values += term
        t, blend = offsets
        np.multiply(t, 6, out=blend)
        blend -= 15
        blend *= t
        blend += 10
        for _ in range(3):
            blend *= t
        for weight in blend[::-1]:
            low, values = values
            values -= low
            values *= weight
            values += low
        return values * (1.45 * _TO_UNIT)


def _scratch_arrays(points: Points) -> tuple[Floats, Ints]:
    """Return this thread's scratch arrays. Fresh ones would cost more in page faults than the work does."""
    count = points.shape[1]
    float_words = 22 * count * points.itemsize // 4
    if len(getattr(_scratch, "words", ())) < float_words + 22 * count:
        _scratch.words = np.empty(float_words + 22 * count, np.int32)
    floats, integers = _scratch.words[:float_words], _scratch.words[float_words:][: 22 * count]
    return floats.view(points.dtype).reshape(22, count), integers.reshape(22, count)


def octaves(generator: SeededRandom, frequency: float, count: int) -> list[Lattice]:
    return [Lattice(generator, frequency * 2**octave) for octave in range(count)]


def fractal(lattices: Sequence[Lattice], points: Points, gain: float, rows: Rows | None = None) -> Floats:
    """Return the sum of the octaves, scaled to the standard deviation of one."""
    total, weight, power = None, 1.0, 0.0
    for lattice in lattices:
        octave = rows.thinned(lattice.noise, points, lattice.frequency) if rows else lattice.noise(points)
        octave *= weight
        total = octave if total is None else refined(total, octave.shape[-1]) + octave
        power += weight * weight
        weight *= gain
    if total is None:
        return np.zeros_like(points[0])
    return refined(total / sqrt(power), rows.columns if rows else 0).ravel()


def ridged(lattices: Sequence[Lattice], points: Points, gain: float) -> tuple[Floats, Floats]:
    """Return Musgrave's ridged noise, in 0..1, and a tint. Each octave grows on the last one's crests."""
    total, tint = np.zeros_like(points[0]), np.zeros_like(points[0])
    weight, weights, support = 1.0, 0.0, np.ones_like(total)
    for octave, lattice in enumerate(lattices):
        noise = lattice.noise(points)
        crest = np.maximum(1 - 1.4 * np.abs(noise), 0)
        crest = crest * crest * support
        total += crest * weight
        if octave < 5:
            tint += noise * (0.8 * weight + 0.1)
        support, weights, weight = np.minimum(0.15 + 1.7 * crest, 1), weights + weight, weight * gain
    return total / weights, tint


def level_of(rises: Floats, ocean: float) -> float:
    """Return the rise that this share of the rises lie below."""
    ordered = np.sort(rises).tolist()
    # At either end the level lies well beyond the samples, so that no pond or island is left between them.
    return [ordered[0] - 1, *ordered[1:], ordered[-1] + 9][round(ocean * len(ordered))]


def smoothstep(values: Floats, low: float, high: float) -> Floats:
    """Return the smoothstep from 0 at `low` to 1 at `high`."""
    t = np.clip((values - low) / (high - low), 0, 1)
    return t * t * (3 - 2 * t)


def as_points(directions: Floats, steps: tuple[float, float] = (1.0, 1.0)) -> Points:
    """Return the directions in the precision that samples this far apart need."""
    return directions.T.astype(np.float64 if min(steps) < SINGLE_PRECISION_STEP else np.float32, order="C")


@cache
def even_points() -> Points:
    """Return points that each stand for an equal area. They are a spiral, made by repeating one rotation."""
    count = 8000
    turn = -0.7373688780783197, 0.6754902942615238  # the cosine and sine of the golden angle
    around = [(1.0, 0.0)]
    while len(around) < count:
        x, y = around[-1]
        around.append((x * turn[0] - y * turn[1], x * turn[1] + y * turn[0]))
    z = (2 * np.arange(count) + 1) / count - 1
    return as_points(np.column_stack([np.array(around) * np.sqrt(1 - z * z)[:, None], z]))
