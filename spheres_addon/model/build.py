"""The one way from settings to a finished surface."""

from dataclasses import replace

import numpy as np

from ..geometry.arrays import Array, blocks, gather, normalised, single
from ..geometry.measures import face_normals_at_corners, vertex_normals
from ..geometry.surface import Surface
from ..geometry.triangulation import triangulated
from ..mapping.charts import CHARTS, chart_layout
from ..mapping.lat_lon import lat_lon_layout
from ..mapping.seams import split_seams
from ..mapping.tangents import along_u, eastward
from .sphere import Sphere, has_lat_lon_uvs

# From this many faces, a fan or a cut tilts Blender's own normals by less than one 8-bit step of shading.
_TOO_FINE_TO_SHOW = 200_000


def build(sphere: Sphere) -> Surface:
    """The finished mesh as arrays, in single precision as Blender stores it."""
    surface = _laid_out(sphere.shape(), sphere)
    scale = sphere.signed_scale()
    custom_normals = _needs_custom_normals(surface, sphere)
    if surface._faceted and (custom_normals or sphere.tangents):
        if sphere.normals == "SMOOTH":
            surface.normals = vertex_normals(surface)
        else:
            surface.corner_normals = face_normals_at_corners(surface)
    if sphere.tangents:
        surface.tangents = _tangents(surface, sphere, scale)
    if not custom_normals:
        surface.normals = surface.corner_normals = None
    elif not surface._faceted:
        surface.normals = surface.positions
    if sphere.normals == "FLAT":
        surface.flat_faces = np.ones(surface.face_count, bool)

    facing = -1 if sphere.inside else 1
    surface = replace(
        surface,
        positions=single(surface.positions, sphere.radius * scale),
        **surface._carried(("normals", "corner_normals"), lambda normals: _rescaled(normals, facing / scale)),
    )
    return split_seams(surface) if sphere.split_seams else surface


def _laid_out(surface: Surface, sphere: Sphere) -> Surface:
    if has_lat_lon_uvs(sphere):
        return lat_lon_layout(
            surface, sphere.map_frame(), cut=sphere.seam == "CUT", triangulate=sphere.triangulate
        )
    if sphere.uv_layout in CHARTS:
        surface = chart_layout(surface, sphere.uv_layout)
    surface = replace(surface, _map_points=None)
    return triangulated(surface) if sphere.triangulate else surface


def _tangents(surface: Surface, sphere: Sphere, scale: Array) -> Array:
    if has_lat_lon_uvs(sphere):
        return eastward(surface, sphere.map_frame(), scale)
    normals = surface.corner_normals
    if normals is None:
        normals = gather(
            surface.positions if surface.normals is None else surface.normals, surface.corner_verts
        )
    return along_u(surface, normals, scale)


def _needs_custom_normals(surface: Surface, sphere: Sphere) -> bool:
    if sphere.normals != "SMOOTH":
        return sphere.normals == "EXACT"
    is_split = sphere.split_seams and surface.seams is not None
    return is_split or (surface._divided and surface.face_count < _TOO_FINE_TO_SHOW)


def _rescaled(normals: Array, factors: Array) -> Array:
    if np.ptp(np.abs(factors)) == 0:
        return single(normals, np.sign(factors))
    result = np.empty(normals.shape, np.float32)
    for block in blocks(len(normals)):
        result[block] = single(normalised(normals[block] * factors))
    return result
