"""A spacing moves an even grid on a flat face before it is projected onto the sphere."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from ..mesh.arrays import Array, Floats, normalised
from . import cube_sphere, fitted, geodesic
from .solids import Solid, icosahedron

Coefficients = Sequence[float] | Floats

# Each entry says how many powers of the first variable go with one power of the second.
TRIANGLE_TERMS = (6, 4, 2, 1)
SQUARE_TERMS = (5, 4, 3, 2, 1)


def _polynomial(coefficients: Coefficients, terms: tuple[int, ...], x: Array, y: Array) -> Floats:
    """Evaluate by Horner's rule, which unlike a matrix product rounds alike anywhere in the array."""
    remaining = list(coefficients)
    total: Array = np.zeros(())
    for count in reversed(terms):
        in_x = remaining.pop()
        for _ in range(count - 1):
            in_x = in_x * x + remaining.pop()
        total = total * y + in_x
    return total


def fitted_triangle(coefficients: Coefficients, weights: Array) -> Floats:
    """Turn each weight b into b·(1 + p(b, o)), where o is the product of the other two."""
    others = weights[..., [1, 2, 0]] * weights[..., [2, 0, 1]]
    return weights * _polynomial([1, *coefficients], TRIANGLE_TERMS, weights, others)


def fitted_tiles(coefficients: Coefficients, weights: Array) -> Floats:
    """Warp the middles of all triangles on one face of the icosahedron.

    Even triangles would make a pentagon five sixths of a hexagon. It is grown to 1 + the first
    coefficient times a tile's mean area; the other coefficients are those of `fitted_triangle`.
    """
    count = len(weights)
    corners = icosahedron().corners[icosahedron().faces[0]]
    wanted = (1 + coefficients[0]) * 4 * np.pi / (10 * count + 2)
    nearest = weights[weights[:, 0].argmax(), None]

    def pentagon_area(push: float) -> float:
        point = normalised(fitted_triangle(coefficients[1:], _pushed(nearest, push / count)) @ corners)
        return 2.5 * np.sin(0.4 * np.pi) * float(np.sum(np.cross(point, corners[0]) ** 2))

    push = 0.1
    if count > 1:
        unpushed_area = pentagon_area(0)
        for _ in range(3):  # the area is nearly linear in the push
            push *= (wanted - unpushed_area) / (pentagon_area(push) - unpushed_area)
    return fitted_triangle(coefficients[1:], _pushed(weights, push / count))


def _pushed(weights: Array, push: float) -> Floats:
    """Add to the squared distance from each corner, which moves its surroundings out at the same area."""
    result = weights.copy(order="K")
    for corner in range(3):
        own, a, b = (weights[:, corner - step] for step in range(3))
        stretch = np.sqrt(1 + push * own / (a * a + a * b + b * b)) - 1
        result += (weights - np.eye(3)[corner]) * stretch[:, None]
    return result


def fitted_square(coefficients: Coefficients, s: Floats, t: Floats) -> Floats:
    """Warp to equal angles, after s has become s + s·(1 − s²)·q(s², t²)."""
    return np.tan(np.pi / 4 * (s + s * (1 - s * s) * _polynomial(coefficients, SQUARE_TERMS, s * s, t * t)))


def _fit_for(fits: fitted.Fits, resolution: int, skew: int = 0) -> Coefficients:
    """Return a coarse lattice's own coefficients, or for any other those of its range of sizes."""
    if own := fits.own.get((max(resolution, skew), min(resolution, skew))):
        return own
    size = geodesic.triangle_count(resolution, skew)
    return fits.shared[max((start for start in fits.shared if start**2 <= size), default=min(fits.shared))]


def triangle_warp(solid: Solid, spacing: str, resolution: int, skew: int) -> geodesic.Warp:
    if spacing == "LINEAR":
        return lambda weights: weights
    if spacing == "GEODESIC":
        return lambda weights: np.sin(weights * solid.edge_arc)
    fits = fitted.ROUNDEST_OCTAHEDRON if len(solid.faces) == 8 else fitted.ROUNDEST_ICOSAHEDRON
    return partial(fitted_triangle, _fit_for(fits, resolution, skew))


def tile_warp(resolution: int, skew: int) -> geodesic.Warp:
    return partial(fitted_tiles, _fit_for(fitted.EVEN_TILES, resolution, skew))


def _spherified(s: Floats, t: Floats) -> Floats:
    return s * np.sqrt((1 / 2 - t * t / 6) / (1 - s * s / 2 - t * t / 2 + s * s * t * t / 3))


def square_warp(spacing: str, resolution: int) -> cube_sphere.Warp:
    if spacing == "LINEAR":
        return lambda s, t: s
    if spacing == "SPHERIFIED":
        return _spherified
    if spacing == "EQUAL_ANGLE":
        return lambda s, t: np.tan(np.pi / 4 * s)
    return partial(fitted_square, _fit_for(fitted.EQUAL_AREA_CUBE, resolution))
