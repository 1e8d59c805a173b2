"""Tangents: at each corner, the direction on the surface in which u grows."""

import numpy as np

from ..geometry.arrays import Array, blocks, dot, gather, normalised, single
from ..geometry.surface import Surface
from .poles import pole_corners


def onto_surface(directions: Array, points: Array, normals: Array | None, scale: Array) -> Array:
    """Float32 unit tangents: the directions, slid along the radius into the tangent plane, then scaled."""
    result = np.empty(directions.shape, np.float32)
    for block in blocks(len(result)):
        along = directions[block]
        if normals is not None:
            lift = dot(along, normals[block]) / dot(points[block], normals[block])
            along = along - lift[:, None] * points[block]
        result[block] = single(normalised(along * scale))
    return result


def eastward(surface: Surface, centre: float, scale: Array) -> Array:
    """For lat/lon layouts, on the unscaled surface. Each corner at a pole points east of its own u."""
    assert surface.uvs is not None
    poles = pole_corners(surface)
    pole_verts = surface.corner_verts[poles]
    longitudes = np.radians(centre) + (surface.uvs[poles, 0].astype(float) - 0.5) * 2 * np.pi
    at_poles = np.stack([-np.sin(longitudes), np.cos(longitudes), np.zeros(len(poles))], axis=1)
    points = surface.positions
    east = np.zeros_like(points)
    east[:, 0], east[:, 1] = -points[:, 1], points[:, 0]
    east[pole_verts] = 1, 0, 0

    if surface.corner_normals is not None:
        east = gather(east, surface.corner_verts)
        east[poles] = at_poles
        return onto_surface(east, gather(points, surface.corner_verts), surface.corner_normals, scale)
    tangents = gather(onto_surface(east, points, surface.normals, scale), surface.corner_verts)
    normals = None if surface.normals is None else surface.normals[pole_verts]
    tangents[poles] = onto_surface(at_poles, points[pole_verts], normals, scale)
    return tangents
