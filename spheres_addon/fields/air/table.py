"""One image holds the light along every ray through an air, with all orders of scattering.

A ray and a sun have four dimensions, as in Bruneton and Neyret (2008), "Precomputed Atmospheric Scattering".
Here they are:

- the line, by its least height if it passes the ground, and else by its angle with that;
- the sun's elevation where the line is lowest, or meets the ground;
- the sun's azimuth there, from the line;
- the eye's place on the line, as the signed cube root of its height.

The first two are a tile's axes, and the others choose the tile. One sum along a line gives all its places.

A pixel holds the true radiance over that of even air in full sunlight. Nodes work the latter out for the
stretch that is seen, so one lookup serves the sky, and the haze before a surface at any distance.

The last row of tiles holds the light on a surface, by √height and the sine of the sun's elevation: sunlight
in its left half, and skylight in its right.
"""

from functools import lru_cache
from math import pi

import numpy as np

from ...mesh.arrays import Array, Floats
from ...parallel import in_blocks
from .diffuse_light import diffuse_light, nearest
from .medium import (
    Medium,
    between,
    columns_of,
    dust_phase,
    escaping,
    gas_phase,
    sun_place,
    sun_sines,
    sunlight,
    without_magenta,
)

PASSING_LINES, STEEP_LINES, SUNS, AZIMUTHS = 28, 36, 64, 10
PLACES = 12  # on each side of the line's lowest point
LINES = PASSING_LINES + STEEP_LINES
WIDTH, HEIGHT = 2 * PLACES * LINES, (AZIMUTHS + 1) * SUNS
# A pixel stores this root of its value, over the largest. So blending follows light that fades exponentially.
ROOT, LARGEST = 8, 4.0

_STEPS_IN_PLACE = 3
_FINE = 160, 512  # heights and suns, of the tables that are read without blending


@lru_cache(maxsize=4)
def air_table(medium: Medium) -> Array:
    """Return the pixels, in 16 bits."""
    heights = np.linspace(0, 1, _FINE[0])[:, None] ** 2
    depths, is_hidden = sunlight(medium, heights, sun_sines(_FINE[1]))
    direct = (np.exp(-depths) * ~is_hidden[..., None]).astype(np.float32)
    light = diffuse_light(medium, direct)
    heights, places = (np.linspace(0, 1, count) for count in _FINE)
    mean = _resampled(light.mean ** (1 / ROOT), heights, places) ** ROOT
    vertical, sunward = (
        _resampled(each / np.maximum(light.mean, 1e-30), heights, places) * mean * 0.75
        for each in (light.vertical, light.sunward)
    )
    sources = np.stack([direct, mean - (vertical + sunward) / 3, vertical, sunward], axis=2, dtype=np.float32)
    lines = in_blocks(LINES, lambda one: _along_line(medium, sources, one.start)[None], size=1)
    tiles = lines.transpose(2, 3, 1, 0, 4).reshape(-1, WIDTH, 3)
    return np.concatenate([tiles, _on_surfaces(medium, light.level)])


def _stored(values: Floats) -> Array:
    return ((values / LARGEST).clip(0, 1) ** (1 / ROOT) * 65535 + 0.5).astype(np.uint16)


def _resampled(table: Floats, rows: Floats, columns: Floats) -> Floats:
    for axis, places in enumerate((rows, columns)):
        before, share = between(places, table.shape[axis])
        low, high = (table.take(each, axis).astype(np.float32) for each in (before, before + 1))
        table = low + (high - low) * share.reshape(-1, *(1,) * (2 - axis))
    return table


def _on_surfaces(medium: Medium, skylight: Floats) -> Array:
    roots, sines = np.linspace(0, 1, SUNS), np.linspace(-1, 1, WIDTH // 2)
    direct = np.exp(-without_magenta(sunlight(medium, roots[:, None] ** 2, sines)[0]))
    return _stored(np.hstack([direct, _resampled(skylight ** (1 / ROOT), roots, sun_place(sines)) ** ROOT]))


def _along_line(medium: Medium, sources: Floats, line: int) -> Array:
    """Return one line's pixels, by the eye's place, the azimuth and the sun."""
    is_steep = line >= PASSING_LINES
    slope = np.sin(((line - PASSING_LINES) / (STEEP_LINES - 1)) ** 2 * (pi / 2)) if is_steep else 0.0
    lowest = 0.0 if is_steep else (line / (PASSING_LINES - 1)) ** 2 * 0.999
    # The axes are the side of the lowest point, the step, the azimuth and the sun.
    steps, at_ground, sides = (PLACES - 1) * _STEPS_IN_PLACE, slope / medium.unit, np.array([[-1], [1]])
    roots = np.linspace((-1, 0), (0, 1), steps + 1).T
    edges = sides * np.sqrt(abs(roots) ** 3 * (1 - lowest) + at_ground**2)
    along = (edges[:, :-1] + edges[:, 1:]) / 2
    heights = np.clip(lowest + along**2 - at_ground**2, 0, 1)
    suns, azimuths = sun_sines(SUNS), np.linspace(0, 1, AZIMUTHS)[:, None] ** 2 * pi
    cosines = sides[..., None] * slope * suns + np.sqrt((1 - slope**2) * (1 - suns**2)) * np.cos(azimuths)
    cosines = cosines[:, None].astype(np.float32)
    radii = _of_step(np.sqrt(1 + 2 * medium.depth * heights))
    sines = cosines * _of_step((along - sides * at_ground) * medium.unit)
    sines += (suns * (1 + 2 * medium.depth * lowest) ** 0.5).astype(np.float32)
    sines = (sines / radii).clip(-1, 1)

    found = nearest(sources, heights[..., None, None], sun_place(sines)).reshape(*sines.shape, 4, 3)
    rise = _of_step(along * medium.unit) / radii
    sunward = np.minimum((cosines - rise * sines) ** 2 / (1.000001 - sines**2), 1 - rise**2)
    ones = np.ones_like(sines)
    diffuse = np.einsum("...mc,m...->...c", found[..., 1:, :], np.array([ones, ones * rise**2, sunward]))
    columns = columns_of(heights, np.diff(edges)).reshape(-1, 3)
    gas, dust, gas_alone, dust_alone = _weights(medium, columns, is_steep)
    phases = gas_phase(cosines[..., None]), dust_phase(cosines[..., None])
    radiance = _summed(gas + dust, diffuse).astype(np.float32)
    even = np.full_like(radiance, 1e-30)
    for weights, alone, phase in zip((gas, dust), (gas_alone, dust_alone), phases, strict=True):
        radiance += _summed(weights, found[..., 0, :]) * phase
        even += alone.reshape(2, PLACES, 1, 1, 3).astype(np.float32) * phase
    return _stored(radiance / even).reshape(-1, AZIMUTHS, SUNS, 3)


def _of_step(values: Floats) -> Floats:
    return values[..., None, None].astype(np.float32)


def _weights(medium: Medium, columns: Floats, is_steep: bool) -> tuple[Floats, ...]:
    """Return what gas and dust in each step scatter to each place, and what they would in even air."""
    steps = np.arange(len(columns))
    half = len(steps) // 2
    # A place at the ray's end takes the last step, so that its ratio exists.
    ends = np.repeat([half if is_steep else 2 * half, 2 * half], PLACES)[:, None]
    starts = np.add.outer([0, half], np.arange(PLACES) * _STEPS_IN_PLACE).reshape(-1, 1)
    crossed = columns * ((steps >= np.minimum(starts, ends - 1)) & (steps < ends))[..., None]
    depths = medium.optical_depths(crossed)
    reaching = np.exp(depths - depths.cumsum(axis=1)) * escaping(depths)
    evenly = escaping(without_magenta(depths.sum(axis=1)))
    gas, dust = medium.scattering(crossed)
    return gas * reaching, dust * reaching, gas.sum(axis=1) * evenly, dust.sum(axis=1) * evenly


def _summed(weights: Floats, light: Floats) -> Floats:
    """Return the light of all steps at each place."""
    by_color = light.reshape(weights.shape[1], -1, 3)
    sums = [weights[..., each].astype(np.float32) @ by_color[..., each].copy() for each in range(3)]
    return np.stack(sums, axis=-1).reshape(2, PLACES, AZIMUTHS, SUNS, 3)
