"""A spacing moves an even grid on a flat face before it is projected onto the sphere."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

from ..mesh.arrays import Array, Floats, normalised
from . import cube_sphere, fitted, geodesic
from .solids import Solid, icosahedron

Numbers = Any  # arrays, or the sockets of nodes: the fitted warps serve both
Coefficients = Sequence[Numbers] | Floats

# Each entry says how many powers of the first variable go with one power of the second.
TRIANGLE_TERMS = (6, 4, 2, 1)
SQUARE_TERMS = (5, 4, 3, 2, 1)


def _polynomial(coefficients: Coefficients, terms: tuple[int, ...], x: Numbers, y: Numbers) -> Numbers:
    """Evaluate by Horner's rule, which unlike a matrix product rounds alike anywhere in the array."""
    remaining, total = list(coefficients), None
    for count in reversed(terms):
        in_x = remaining.pop()
        for _ in range(count - 1):
            in_x = x * in_x + remaining.pop()
        total = in_x if total is None else y * total + in_x
    return total


def fitted_weights(coefficients: Coefficients, weights: Numbers, others: Numbers) -> Numbers:
    """Turn each weight b into b·(1 + p(b, o)), where o is the product of the other two."""
    return weights * _polynomial([1, *coefficients], TRIANGLE_TERMS, weights, others)


def fitted_triangle(coefficients: Coefficients, weights: Array) -> Floats:
    return fitted_weights(coefficients, weights, weights[..., [1, 2, 0]] * weights[..., [2, 0, 1]])


def fitted_tiles(coefficients: Coefficients, weights: Array) -> Floats:
    """Warp the middles of all triangles on one face of the icosahedron.

    The first coefficient is for `pentagon_push`, and the others are those of `fitted_triangle`.
    """
    count = len(weights)
    corners = icosahedron().corners[icosahedron().faces[0]]
    nearest = weights[weights[:, 0].argmax(), None]

    def squared_reach(push: float) -> float:
        point = normalised(fitted_triangle(coefficients[1:], _pushed(nearest, push / count)) @ corners)
        return float(np.sum(np.cross(point, corners[0]) ** 2))

    push = pentagon_push(coefficients[0], count, squared_reach) if count > 1 else 0.1
    return fitted_triangle(coefficients[1:], _pushed(weights, push / count))


def pentagon_push(
    excess: Numbers, triangles: Numbers, squared_reach: Callable[[Numbers], Numbers]
) -> Numbers:
    """Return the push that grows a pentagon to 1 + `excess` times a tile's mean area.

    Even `triangles` on a face would make it five sixths of a hexagon. `squared_reach` takes a push, and gives
    the squared distance from the pentagon's middle to a corner.
    """
    wanted, area_factor = (1 + excess) * 4 * np.pi / (10 * triangles + 2), 2.5 * np.sin(0.4 * np.pi)
    push, unpushed = 0.1, squared_reach(0) * area_factor
    for _ in range(3):  # the area is nearly linear in the push
        push = push * ((wanted - unpushed) / (squared_reach(push) * area_factor - unpushed))
    return push


def corner_stretch(push: Numbers, own: Numbers, a: Numbers, b: Numbers) -> Numbers:
    """Return the fraction by which a point moves away from the corner whose weight is `own`."""
    return np.sqrt(1 + push * own / (a * a + a * b + b * b)) - 1


def _pushed(weights: Array, push: float) -> Floats:
    """Add to the squared distance from each corner, which moves its surroundings out at the same area."""
    result = weights.copy(order="K")
    for corner in range(3):
        stretch = corner_stretch(push, *(weights[:, corner - step] for step in range(3)))
        result += (weights - np.eye(3)[corner]) * stretch[:, None]
    return result


def fitted_square(coefficients: Coefficients, s: Numbers, t: Numbers) -> Numbers:
    """Warp to equal angles, after s has become s + s·(1 − s²)·q(s², t²)."""
    return np.tan(np.pi / 4 * (s + s * (1 - s * s) * _polynomial(coefficients, SQUARE_TERMS, s * s, t * t)))


def fit_for(fits: fitted.Fits, resolution: int, skew: int = 0) -> Coefficients:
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
    return partial(fitted_triangle, fit_for(fits, resolution, skew))


def tile_warp(resolution: int, skew: int) -> geodesic.Warp:
    return partial(fitted_tiles, fit_for(fitted.EVEN_TILES, resolution, skew))


def _spherified(s: Floats, t: Floats) -> Floats:
    return s * np.sqrt((1 / 2 - t * t / 6) / (1 - s * s / 2 - t * t / 2 + s * s * t * t / 3))


def square_warp(spacing: str, resolution: int) -> cube_sphere.Warp:
    if spacing == "LINEAR":
        return lambda s, t: s
    if spacing == "SPHERIFIED":
        return _spherified
    if spacing == "EQUAL_ANGLE":
        return lambda s, t: np.tan(np.pi / 4 * s)
    return partial(fitted_square, fit_for(fitted.EQUAL_AREA_CUBE, resolution))
