"""A painted mask says where land and sea are, and leaves the rest to its source."""

from collections.abc import Mapping
from functools import lru_cache

import numpy as np

from ...frozen import frozen
from ...mesh.arrays import Bools, Floats
from ...projection.pixels import pixel_middles, resized
from ..field import HEIGHT, Bounds, Field, Sampler, Steps, Values
from ..noise import SeededRandom, as_points, fractal, octaves, ridged, smoothstep
from .coasts import greatest_height, least_height
from .height_map import HeightGrid, HeightMap

_ROWS = 512  # The ragged coast hides anything finer.
_REACH = 0.14  # radians from a painted edge, beyond which the ground is unchanged
_STEP = np.pi / _ROWS


def _distances_to(is_target: Bools) -> Floats:
    """Return each pixel's angle to the nearest target, up to the reach: along the rows, then across."""
    rows, columns = is_target.shape
    places = np.arange(3 * columns, dtype=np.float32)
    gaps = [
        (places - np.maximum.accumulate(np.where(np.tile(each, 3), places, -1e6), axis=1))[
            :, columns:-columns
        ]
        for each in (is_target, is_target[:, ::-1])
    ]
    along = np.minimum(gaps[0], gaps[1][:, ::-1])
    widths = np.sin(pixel_middles(rows) * np.pi).astype(np.float32)[:, None]
    reach = int(_REACH / _STEP) + 2
    squares = np.where(along < columns, (along * widths) ** 2, np.float32(reach**2))
    # A meridian goes on over the pole, half a turn further round.
    beyond = np.roll(squares, columns // 2, axis=1)
    padded = np.vstack([beyond[:reach][::-1], squares, beyond[-reach:][::-1]])
    for shift in range(-reach, reach + 1):
        np.minimum(squares, padded[reach + shift :][:rows] + shift * shift, out=squares)
    return np.sqrt(np.minimum(squares, reach**2)) * _STEP


@lru_cache(maxsize=2)
def _depths_within(mask: HeightGrid) -> list[HeightGrid | None]:
    """Return the signed distances from the edge of the white, and of the black. Inside, they are positive."""
    pixels = resized(mask.unfiltered(0.5)[..., None], _ROWS, 2 * _ROWS)[::-1, :, 0]
    return [
        HeightGrid(_distances_to(~is_inside) - _distances_to(is_inside), mask.name)
        if is_inside.any()
        else None
        for is_inside in (pixels > 0.7, pixels < 0.3)
    ]


@frozen()
class MaskedLand(Field):
    source: Field
    mask: HeightGrid  # white is land, black is sea, and grey or clear is neither
    centre: float  # the longitude at the middle of the mask, in degrees
    seed: int

    is_costly = True

    @property
    def bounds(self) -> Mapping[str, Bounds]:
        return {**self.source.bounds, HEIGHT: self.source.bounds[HEIGHT].including(-1.0).including(1.0)}

    @property
    def finest(self) -> float:
        return min(self.source.finest, 0.002)

    def sampler(self, steps: Steps) -> Sampler:
        sampler, generator = self.source.sampler(steps), SeededRandom(self.seed, "mask")
        coasts, belt, ranges = (octaves(generator, *each) for each in ((4.5, 7), (2.3, 2), (11, 4)))
        in_white, in_black = (
            each and HeightMap(each, self.centre, 0).sampler((_STEP, _STEP))
            for each in _depths_within(self.mask)
        )

        def masked(directions: Floats) -> Values:
            values, points = sampler(directions), as_points(directions, steps)
            heights, ragged = values[HEIGHT], np.clip(0.11 * fractal(coasts, points, 0.64), -0.07, 0.07)
            if in_black:
                depth = _with_ragged_edge(in_black(directions)[HEIGHT], -ragged)
                lowered = np.minimum(heights, greatest_height(depth / _REACH, depth))
                heights = np.where(depth > -_REACH, lowered, heights)
            if in_white:
                depth = _with_ragged_edge(in_white(directions)[HEIGHT], ragged)
                along_belt = smoothstep(np.abs(fractal(belt, points, 0.35)), 0.17, 0)
                peaks = ridged(ranges, points, 0.5)[0] * (0.07 + 0.6 * along_belt)
                raised = np.maximum(heights, least_height(depth / _REACH, depth, peaks))
                heights = np.where(depth > -_REACH, raised, heights)
            return values | {HEIGHT: heights}

        return masked


def _with_ragged_edge(depth: Floats, ragged: Floats) -> Floats:
    return depth + ragged * smoothstep(np.abs(depth), _REACH, 0.3 * _REACH)
