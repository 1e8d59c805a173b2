"""This is Blender's Noise Texture for arrays, so that a painted map has the detail that the nodes add."""

from itertools import product

import numpy as np

from ..mesh.arrays import Array, Floats
from .noise import Points

_ROTATIONS = 14, 11, 25, 16, 4, 14, 24
_EDGES = [(0, 1)] * 4 + [(0, 2)] * 4 + [(1, 2)] * 4 + [(1, 0), (1, 2)] * 2
# Perlin's sixteen gradients lead to the middles of a cube's edges. Each row is one of their components.
_GRADIENTS = np.array(
    [
        np.eye(3)[u] * (1 - 2 * (code & 1)) + np.eye(3)[v] * (1 - (code & 2))
        for code, (u, v) in enumerate(_EDGES)
    ],
    np.float32,
).T.copy()


def _hashed(*keys: Array) -> Array:
    """Return Jenkins's lookup3 hash of three arrays of 32-bit words."""
    start = np.uint32(0xDEADBEEF + 4 * len(keys) + 13)
    words = [each + start for each in keys]
    for step, bits in enumerate(_ROTATIONS):
        target, source = words[(step + 2) % 3], words[(step + 1) % 3]
        target ^= source
        target -= (source << np.uint32(bits)) | (source >> np.uint32(32 - bits))
    return words[2]


def _perlin(points: Points) -> Floats:
    cells = np.floor(points)
    within, keys = points - cells, cells.astype(np.int32).view(np.uint32)
    blend = within * within * within * (within * (within * 6 - 15) + 10)
    sides = [(keys, within, 1 - blend), (keys + np.uint32(1), within - 1, blend)]
    total = np.zeros_like(points[0])
    for corner in product(sides, repeat=3):
        key, offset, weight = ([side[part][axis] for axis, side in enumerate(corner)] for part in range(3))
        codes = _hashed(*key) & np.uint32(15)
        total += sum(map(np.multiply, _GRADIENTS.take(codes, axis=1), offset)) * (
            weight[0] * weight[1] * weight[2]
        )
    return total * 0.982


def noise_texture(points: Points, detail: int, roughness: float) -> Floats:
    """Return it for scaled points, with a mean of 0."""
    weights = [roughness**octave for octave in range(detail + 1)]
    layers = (_perlin(points * 2**octave) * each for octave, each in enumerate(weights))
    return sum(layers, np.zeros_like(points[0])) / (2 * sum(weights))
