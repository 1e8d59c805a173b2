"""Seeded rings are a strip from their inner to their outer edge."""

import numpy as np

from ..mesh.arrays import Floats
from .noise import SeededRandom, fractal, octaves, smoothstep

_WIDTH = 2048
_DARK, _BRIGHT = np.array([0.3, 0.27, 0.24]), np.array([0.86, 0.72, 0.54])


def ring_strip(seed: int) -> Floats:
    """Return linear RGBA, with one row: a faint inner ring, a dense one, a division, and an outer ring."""
    generator = SeededRandom(seed, "rings")
    place = (np.arange(_WIDTH, dtype=np.float32) + 0.5) / _WIDTH
    line = np.stack([place, 0 * place, 0 * place])
    ringlets, tint = (fractal(octaves(generator, start, 8), line, 0.8) for start in (7, 3))
    dense_from, division = generator.between(0.2, 0.32), generator.between(0.64, 0.72)
    width = generator.between(0.04, 0.07)
    depth = 0.14 + 1.7 * smoothstep(place, dense_from - 0.01, dense_from + 0.07)
    depth = np.where(
        place < division, depth, 0.1 + 0.65 * smoothstep(place, division + width, division + width + 0.012)
    )
    for _ in range(7):  # moonlets clear narrow gaps
        middle, reach = generator.between(0.02, 0.98), generator.between(0.0008, 0.004)
        depth *= smoothstep(np.abs(place - middle), reach / 2, reach)
    depth *= np.exp(1.5 * ringlets) * smoothstep(place, 0, 0.03) * smoothstep(place, 1, 0.996)
    opacity = 1 - np.exp(-1.5 * depth)
    brightness = np.clip(0.25 + 0.6 * opacity + 0.45 * tint + 0.25 * ringlets, 0, 1)[:, None]
    return np.hstack([_DARK + (_BRIGHT - _DARK) * brightness, opacity[:, None]], dtype=np.float32)[None]
