"""Light that has been scattered before lights the air again, and the ground.

It depends only on the height and on the sun's elevation. On a grid of those, rays gather the light that was
scattered once. What each point passes on to every other is a matrix, so one linear system gives all further
orders. Only the first order keeps its directions, since the later ones are nearly even.
"""

from math import pi
from typing import NamedTuple

import numpy as np

from ...mesh.arrays import Floats
from ...parallel import each_block
from .medium import (
    GROUND_ALBEDO,
    Medium,
    between,
    columns_of,
    dust_phase,
    escaping,
    gas_phase,
    sun_place,
    sun_sines,
)

_HEIGHTS, _SUNS = 13, 48
_SKY_RAYS, _GROUND_RAYS, _AZIMUTHS, _STEPS = 9, 5, 6, 16


class DiffuseLight(NamedTuple):
    """Each array is by √height, the sun's place, and colour, for a sun of strength 1."""

    mean: Floats  # the radiance, over all directions
    # These say how far it crowds along the vertical, and along the level line towards the sun.
    vertical: Floats
    sunward: Floats
    level: Floats  # the radiance of a white, level surface in the shade


class _Rays(NamedTuple):
    """This record holds the steps of the rays from one height. The last step of each is the ground."""

    sines: Floats  # of each ray's elevation
    shares: Floats  # of all directions
    heights: Floats
    distances: Floats
    gas: Floats  # the share of each step's light that it scatters to the ray's start
    dust: Floats
    ground: Floats  # the transmittance from the ground, or 0 if the ray misses that


def diffuse_light(medium: Medium, direct: Floats) -> DiffuseLight:
    """Return all orders of scattering. `direct` is a fine table of the sunlight."""
    heights = np.linspace(0, 1, _HEIGHTS) ** 2 * 0.999 + 1e-5
    gathered = each_block(_HEIGHTS, lambda one: _gathered(medium, heights[one.start], direct), size=1)
    once, passed_on = map(np.array, zip(*(each for _, each in gathered), strict=True))
    # The unknowns are the mean at each height, and then the light on the ground.
    known = np.concatenate([once[:, 0], once[:1, 3]]).reshape(-1, 3)
    matrix = np.concatenate([passed_on[:, 0], passed_on[:1, 1]]).reshape(len(known), -1, 3)
    solved = np.stack(
        [np.linalg.solve(np.eye(len(known)) - matrix[..., each], known[:, each]) for each in range(3)],
        axis=-1,
    ).clip(0)
    level = once[:, 3] + (passed_on[:, 1] * solved).sum(axis=2)
    return DiffuseLight(solved.reshape(-1, _SUNS, 3)[:-1], once[:, 1], once[:, 2], level)


def _gathered(medium: Medium, height: float, direct: Floats) -> tuple[Floats, Floats]:
    """Return the light at one height that was scattered once, and the factors on each unknown."""
    rays, radius = _rays_from(medium, height), (1 + 2 * medium.depth * height) ** 0.5
    # The axes are the sun, the azimuth, the ray and the step.
    suns, azimuths = sun_sines(_SUNS)[:, None, None], (np.arange(_AZIMUTHS)[:, None] + 0.5) * (pi / _AZIMUTHS)
    sunward = np.cos(azimuths) * np.sqrt(1 - rays.sines**2)
    cosines, shares = suns * rays.sines + np.sqrt(1 - suns**2) * sunward, rays.shares / _AZIMUTHS
    sines = (radius * suns[..., None] + cosines[..., None] * rays.distances).astype(np.float32)
    sines = (sines / np.sqrt(1 + 2 * medium.depth * rays.heights, dtype=np.float32)).clip(-1, 1)
    places = sun_place(sines)
    lit = nearest(direct, rays.heights, places)
    # So few rays would make too much or too little of the dust's narrow lobe.
    lobe = dust_phase(cosines) / (4 * pi * (dust_phase(cosines) * shares).sum(axis=(1, 2), keepdims=True))
    radiance = lit[..., -1, :] * np.maximum(sines[..., -1:], 0) * rays.ground * (GROUND_ALBEDO / pi)
    for weights, phase in (rays.gas, gas_phase(cosines)), (rays.dust, lobe):
        radiance += np.einsum("sarkc,rkc->sarc", lit, weights) * phase[..., None]
    upward, sideways = rays.sines**2, 1 - rays.sines**2 - sunward**2
    moments = np.broadcast_arrays(1, upward - sideways, sunward**2 - sideways, 4 * np.maximum(rays.sines, 0))
    once = np.einsum("mar,sarc->msc", np.array(moments) * shares, radiance)
    return once, _passed_on(rays, places)


def _passed_on(rays: _Rays, places: Floats) -> Floats:
    """Return the factors on the unknowns, for the mean and the level light under each sun."""
    (before, share), steps = between(places, _SUNS), rays.heights.size
    cells = before + _SUNS * np.arange(_SUNS)[:, None, None, None]
    cells += _SUNS**2 * np.arange(steps).reshape(rays.heights.shape)
    by_sun = np.bincount(
        np.concatenate([cells, cells + 1], axis=None),
        np.concatenate([1 - share, share], axis=None),
        steps * _SUNS**2,
    ).reshape(steps, -1)
    nearness = np.maximum(1 - abs(np.sqrt(rays.heights)[..., None] * (_HEIGHTS - 1) - np.arange(_HEIGHTS)), 0)
    by_height = np.zeros((*rays.heights.shape, _HEIGHTS + 1, 3))
    by_height[:, :, :-1] = nearness[..., None] * (rays.gas + rays.dust)[:, :, None]
    by_height[:, -1, -1] = rays.ground * GROUND_ALBEDO
    weights = np.array([rays.shares, rays.shares * 4 * np.maximum(rays.sines, 0)]) / _AZIMUTHS
    by_height = np.einsum("mr,rkhc->mhcrk", weights, by_height).reshape(-1, steps)
    factors = (by_height.astype(np.float32) @ by_sun.astype(np.float32)).reshape(2, -1, 3, _SUNS, _SUNS)
    return factors.transpose(0, 3, 1, 4, 2).reshape(2, _SUNS, -1, 3)


def _rays_from(medium: Medium, height: float) -> _Rays:
    radius = (1 + 2 * medium.depth * height) ** 0.5
    horizon, sines, shares = -((1 - radius**-2) ** 0.5), [], []
    for count, end in (_SKY_RAYS, 1), (_GROUND_RAYS, -1):  # Rays crowd round the horizon, which is brightest.
        nodes, weights = np.polynomial.legendre.leggauss(count)
        sines.append(horizon + (end - horizon) * ((nodes + 1) / 2) ** 2)
        shares.append(abs(end - horizon) * weights * (nodes + 1) / 4)
    sine = np.concatenate(sines)
    start, meets_ground = (sine * radius / medium.unit)[:, None], (sine < horizon)[:, None]
    least = height - start**2
    end = np.where(meets_ground, -np.sqrt(np.abs(least)), np.sqrt(1 - least))
    # Steps crowd round the ray's lowest point.
    lowest = np.clip(0, start, end)
    first, last = -np.sqrt(lowest - start), np.sqrt(end - lowest)
    roots = first + (last - first) * np.linspace(0, 1, _STEPS + 1)
    edges = np.hstack([lowest + roots * np.abs(roots), end])
    along = (edges[:, :-1] + edges[:, 1:]) / 2
    heights = np.clip(least + along**2, 0, 1)
    columns = columns_of(heights, np.diff(edges))
    depths = medium.optical_depths(columns)
    reaching = np.exp(depths - depths.cumsum(axis=1)) * escaping(depths)
    gas, dust = ((each * reaching).astype(np.float32) for each in medium.scattering(columns))
    distances = (along - start) * medium.unit
    return _Rays(sine, np.concatenate(shares), heights, distances, gas, dust, reaching[:, -1] * meets_ground)


def nearest(table: Floats, heights: Floats, places: Floats) -> Floats:
    """Return a fine table's values. Its axes are √height and the sun's place."""
    rows, columns = table.shape[:2]
    starts = np.rint(np.sqrt(heights) * (rows - 1)).astype(np.intp) * columns
    return table.reshape(rows * columns, -1).take((places * (columns - 1) + 0.5).astype(np.intp) + starts, 0)
