"""The spacings: how an even grid on a flat face is moved before it is projected onto the sphere."""

import numpy as np

from . import cube_sphere, geodesic
from .arrays import Array
from .solids import Solid


def triangle_warp(solid: Solid, spacing: str) -> geodesic.Warp:
    if spacing == "GEODESIC":
        return lambda weights: np.sin(weights * solid.edge_arc)
    return lambda weights: weights


def _spherified(s: Array, t: Array) -> Array:
    return s * np.sqrt((1 / 2 - t * t / 6) / (1 - s * s / 2 - t * t / 2 + s * s * t * t / 3))


SQUARE_WARPS: dict[str, cube_sphere.Warp] = {
    "LINEAR": lambda s, t: s,
    "SPHERIFIED": _spherified,
    "EQUAL_ANGLE": lambda s, t: np.tan(np.pi / 4 * s),
}
