"""Craters of every size lie in rolling dust. Most are worn soft, and a few are fresh and stony."""

from collections.abc import Callable

import numpy as np

from ....frozen import frozen
from ....mesh.arrays import Floats, Ints
from ...cells import dot
from ...field import HEIGHT, Steps, Values
from ...noise import Lattice, Points, SeededRandom, smoothstep
from .landform import STONY, Landform, Samples

_RATIO = 1.4  # from one size to the next. Each doubling then covers as much ground as on the Moon.
_LEAST_CELL, _MOST_CELL = 2.0, 60_000.0  # metres. A crater is about 0.4 cells wide.
_RIM = 0.58  # of the way to where the ejecta end


@frozen()
class Craters(Landform):
    def shaper(self, steps: Steps) -> Callable[[Samples], Values]:
        source, generator = self.source.sampler(steps), SeededRandom(self.seed, "small craters")
        lattices, cell = [], _LEAST_CELL * self.metre
        while cell < min(10 * self.start, _MOST_CELL * self.metre):
            lattices.append(Lattice(generator, 1 / cell))
            cell *= _RATIO
        dust = self.rolling("dust", 14_000, (0.06, 0.06, 0.05, 0.03, 0.03, 0.02, 0.02, 0.03, 0.04))

        def shaped(samples: Samples) -> Values:
            values, rises = source(samples.points.T), dust(samples)
            stony = np.zeros_like(rises)
            for lattice in lattices:
                chosen, shown = samples.showing(0.6 / lattice.frequency)
                hit, depths, stones = _craters_of(lattice, samples.points.take(chosen, axis=1))
                rises[chosen[hit]] += depths * shown[hit]
                stony[chosen[hit]] += stones * shown[hit]
            heights = self.changed(values, rises * self.strength)
            return values | {HEIGHT: heights, STONY: np.minimum(stony, 1) * self.freedom(values)}

        return shaped


def _craters_of(lattice: Lattice, points: Points) -> tuple[Ints, Floats, Floats]:
    """Return the points that a crater reaches, and for each its rise in radii and how stony it is.

    Each cell holds a ball, and where that meets the ground lies a crater with its ejecta.
    """
    cells, within, numbers = lattice.cell_randoms(points)
    reach = 0.39 + 0.105 * numbers[3]
    offsets = within - 0.5 - numbers[:3] * (0.5 - reach)
    squares = dot(offsets, offsets)
    hit = np.flatnonzero(squares < reach * reach)
    up = (cells.take(hit, axis=1) + within.take(hit, axis=1) - lattice.shift) / lattice.frequency
    off, reach = dot(offsets.take(hit, axis=1), up), reach[hit]
    across = np.maximum(reach * reach - off * off, 1e-12)
    out = np.sqrt(np.clip((squares[hit] - off * off) / across, 0, 1))
    age = reach * 977 - np.floor(reach * 977)
    freshness = (1 - age) * (1 - age) * (1 - age)
    bowl, apron = np.minimum(out / _RIM, 1), np.minimum((1 - out) / (1 - _RIM), 1)
    sharp = bowl * bowl - 1 + 0.22 * apron * apron * apron * bowl * bowl
    soft = smoothstep(out, 0, _RIM * 1.15) * (1 + 0.16 * smoothstep(out, 1, _RIM * 0.8)) - 1
    profile = soft + (sharp - soft) * smoothstep(freshness, 0.1, 0.6)
    width = 2 * _RIM * np.sqrt(across) / lattice.frequency
    depths = profile * width * (0.03 + 0.18 * freshness) / (1 + 60 * width)
    return hit, depths, smoothstep(freshness, 0.45, 0.95) * apron * (0.4 + 0.6 * bowl)
