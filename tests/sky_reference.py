"""The Earth's sky by brute force: one scattering by integration, and all further ones by tracing paths."""

from functools import cache

import numpy as np
from checks import unit
from scipy.ndimage import map_coordinates

KM, TOP, ALBEDO = 6371.0, 1.0157, 0.1
G = 0.8


def middles(count):
    return (np.arange(count) + 0.5) / count


def coefficients(radii):
    """Return the scattering by gas and by dust, and the extinction, for each radius of path."""
    km = np.maximum(radii[..., None] - 1, 0) * KM
    gas, dust = np.array([5.802, 13.558, 33.1]) * np.exp(-km / 8), np.exp(-km / 1.2)
    ozone = np.array([0.65, 1.881, 0.085]) * np.maximum(1 - np.abs(km - 25) / 15, 0)
    return (each * KM / 1000 for each in (gas, 4 * dust, gas + 4.4 * dust + ozone))


def crossings(start, ray, radius):
    ahead = -np.sum(start * ray, axis=-1)
    with np.errstate(invalid="ignore"):
        half = np.sqrt(ahead**2 - np.sum(start * start, axis=-1) + radius**2)
    return ahead - half, ahead + half


@cache
def depths_to_sun():
    """The rows are the root of the height, and the columns the root of the sine above the horizon's."""
    radius = 1 + (TOP - 1) * np.linspace(0, 1, 60)[:, None, None] ** 2
    horizon = -np.sqrt(1 - radius**-2)
    sine = horizon + (1 - horizon) * np.linspace(0, 1, 150)[:, None] ** 2
    length = np.sqrt(np.maximum(TOP**2 - radius**2 * (1 - sine**2), 0)) - radius * sine
    way = length * middles(150) ** 2
    *_, extinction = coefficients(np.sqrt(radius**2 + way * (way + 2 * radius * sine)))
    return (extinction * (length * 2 * middles(150))[..., None]).mean(axis=2)


def sunlight(points, sun):
    radius = np.clip(np.linalg.norm(points, axis=-1), 1, TOP)
    horizon = -np.sqrt(1 - radius**-2)
    above = (points @ sun / radius - horizon) / (1 - horizon)
    place = np.sqrt((radius - 1) / (TOP - 1)) * 59, np.sqrt(np.abs(above)) * 149
    depths = [
        map_coordinates(depths_to_sun()[..., each], place, order=1, mode="nearest") for each in range(3)
    ]
    return np.exp(-np.stack(depths, axis=-1)) * (above > 0)[..., None]


def phases(cosine):
    return 3 / (16 * np.pi) * (1 + cosine**2), (1 - G * G) / (4 * np.pi * (1 + G * G - 2 * G * cosine) ** 1.5)


def steps_of(eyes, rays, sun, count):
    """Return the steps' points, what their gas and dust pass to the eye, and the light scattered once."""
    (near, far), (ground, _) = crossings(eyes, rays, TOP), crossings(eyes, rays, 1)
    near, far = np.maximum(near, 0), np.where(ground > 0, ground, far)
    lowest = np.clip(-np.sum(eyes * rays, axis=-1), near, far)[:, None]
    roots = np.linspace(-np.sqrt(lowest[:, 0] - near), np.sqrt(far - lowest[:, 0]), count + 1).T
    edges = lowest + roots * np.abs(roots)
    points = eyes[:, None] + rays[:, None] * (edges[:, 1:, None] + edges[:, :-1, None]) / 2
    gas, dust, extinction = coefficients(np.linalg.norm(points, axis=-1))
    depths = extinction * np.diff(edges)[..., None]
    reaching = np.exp(depths - depths.cumsum(axis=1)) * -np.expm1(-depths) / extinction
    gas, dust, (by_gas, by_dust) = gas * reaching, dust * reaching, phases((rays @ sun)[:, None, None])
    once = ((gas * by_gas + dust * by_dust) * sunlight(points, sun)).sum(axis=1)
    on_ground = unit(eyes + rays * far[:, None]) * (1 + 1e-9)
    return points, gas, dust, once, on_ground, np.exp(-depths.sum(axis=1)) * (ground > 0)[:, None] * ALBEDO


def turned(axes, cosines, random):
    aside = unit(np.cross(axes, random.normal(size=axes.shape)))
    return axes * cosines[:, None] + aside * np.sqrt(1 - cosines**2)[:, None]


def sky_radiance(eye, ray, sun, paths=3000):
    """Return the air's own light along a ray. Ground that the ray itself meets is black."""
    random, index = np.random.default_rng(1), np.arange(paths)
    points, gas, dust, once, ground, bounced = (
        np.repeat(each, paths, axis=0) for each in steps_of(eye[None], ray[None], sun, 200)
    )
    total, bounced, rays, weights = once[0], bounced * 0, np.tile(ray, (paths, 1)), np.ones((paths, 3))
    for _ in range(6):
        # Each path goes on from one step's gas or dust, or from the ground.
        choices, steps = np.concatenate([gas, dust, bounced[:, None]], axis=1), points.shape[1]
        odds = (choices * weights[:, None]).sum(axis=2) + 1e-30
        chosen = (odds.cumsum(axis=1) < (random.random(len(odds)) * odds.sum(axis=1))[:, None]).sum(axis=1)
        weights = weights * choices[index, chosen] * (odds.sum(axis=1) / odds[index, chosen])[:, None]
        is_ground, is_dust, share = (
            chosen == 2 * steps,
            chosen // steps == 1,
            random.permutation(middles(len(odds))),
        )
        of_dust = (1 + G * G - ((1 - G * G) / (1 - G + 2 * G * share)) ** 2) / (2 * G)
        of_gas = 2 * np.sinh(np.arcsinh(4 * share - 2) / 3)
        cosines = np.select([is_ground, is_dust], [np.sqrt(share), of_dust], of_gas)
        rays = turned(np.where(is_ground[:, None], ground, rays), cosines, random)
        eyes = np.where(is_ground[:, None], ground, points[index, chosen % steps])
        points, gas, dust, once, ground, bounced = steps_of(eyes, rays, sun, 20)
        lit_ground = bounced * sunlight(ground, sun) * np.maximum(ground @ sun, 0)[:, None] / np.pi
        total = total + (weights * (once + lit_ground)).mean(axis=0)
    return total
