"""This module measures how far each kind of sphere departs from the unit sphere, on one congruent part."""

from functools import lru_cache

from ..mesh.measures import deepest, departure
from ..projection.coordinates import Range
from . import geodesic
from .cube_sphere import face_grid
from .solids import Solid
from .uv_sphere import uv_sphere
from .warps import square_warp, triangle_warp


@lru_cache(maxsize=256)
def of_geodesic(solid: Solid, spacing: str, resolution: int, skew: int) -> float:
    weights, triangles = geodesic.unlike_triangles(resolution, skew)
    return deepest(
        geodesic.first_face(solid, weights, triangle_warp(solid, spacing, resolution, skew)), triangles
    )


@lru_cache(maxsize=256)
def of_cube_sphere(spacing: str, resolution: int) -> float:
    half = range(resolution // 2, resolution)
    return departure(face_grid(resolution, square_warp(spacing, resolution), half, half))


@lru_cache(maxsize=256)
def of_uv_sphere(segments: int, rings: int, latitudes: Range, longitude_span: float) -> float:
    return departure(uv_sphere(1, rings, latitudes, (0, longitude_span / segments)))
