"""A wall gets its true size here, with its normals and tangents."""

from dataclasses import replace

import numpy as np

from ..fields.ground.relief import Relief
from ..form.conditions import has_lat_lon_uvs
from ..mesh.arrays import Floats, as_float32, blocks, gather, normalised
from ..mesh.measures import face_normals_at_corners, vertex_normals
from ..mesh.surface import Surface, remapped
from ..projection.tangents import along_cube_face, along_u, eastward
from ..settings.sphere import Sphere

# From this many faces, a fan or a cut tilts Blender's own normals by less than one 8-bit step of shading.
TOO_FINE_TO_SHOW = 200_000
_FINE_STEP = 0.02  # radians


def wall_of(
    bare: Surface,
    sphere: Sphere,
    radius: float,
    relief: Relief | None,
    radii: Floats | None,
    *,
    is_exact: bool = False,
) -> Surface:
    surface = bare if radii is None else replace(bare, positions=bare.positions * radii[:, None])
    scale, custom_normals = sphere.signed_scale(), _needs_custom_normals(surface, sphere)
    has_tangents = sphere.tangents or sphere.bake
    if custom_normals or has_tangents:
        surface = _with_normals(surface, sphere, relief)
    if has_tangents:
        surface = replace(surface, tangents=_tangents(surface, sphere, scale))
    if not custom_normals:
        surface = replace(surface, normals=None, corner_normals=None)
    elif surface.normals is None and surface.corner_normals is None:
        surface = replace(
            surface, normals=normalised(surface.positions) if sphere.cage else surface.positions
        )
    if sphere.normals == "FLAT":
        surface = replace(surface, flat_faces=np.ones(surface.face_count, bool))

    facing = -1 if sphere.inside else 1
    return remapped(
        surface,
        {"NORMAL": lambda normals: _rescaled(normals, facing / scale)},
        positions=surface.positions * (radius * scale)
        if is_exact
        else as_float32(surface.positions, radius * scale),
    )


def _with_normals(surface: Surface, sphere: Sphere, relief: Relief | None) -> Surface:
    """Return the surface with its true normals. A plain sphere gets none, since they are its positions."""
    parted = surface.hints.separate_tile_centres is not None
    if (surface.hints.faceted or parted) and sphere.normals == "SMOOTH":
        return replace(surface, normals=vertex_normals(surface))
    if surface.hints.faceted:
        return replace(surface, corner_normals=face_normals_at_corners(surface))
    if not sphere.is_round:  # Its shape has brought them.
        return replace(surface, normals=vertex_normals(surface)) if relief else surface
    if parted:
        return replace(surface, normals=normalised(surface.positions))
    return replace(surface, normals=relief.normals(surface.positions)) if relief else surface


def _tangents(surface: Surface, sphere: Sphere, scale: Floats) -> Floats:
    if has_lat_lon_uvs(sphere):
        return eastward(surface, sphere.map_frame(), scale)
    normals = surface.corner_normals
    if normals is None:
        normals = gather(
            surface.positions if surface.normals is None else surface.normals, surface.corner_verts
        )
    return (along_cube_face if surface.hints.is_chunk else along_u)(surface, normals, scale)


def _needs_custom_normals(surface: Surface, sphere: Sphere) -> bool:
    if sphere.normals != "SMOOTH":
        return sphere.normals == "EXACT"
    is_split = surface.hints.is_chunk or (sphere.split_seams and surface.seams is not None)
    # Blender's own would bend a straight part towards the round one beside it, by a quarter of a step.
    if not (sphere.is_round or sphere.traits.has_relief) and sphere.steps()[1] > _FINE_STEP:
        return True
    return is_split or (surface.hints.divided and surface.face_count < TOO_FINE_TO_SHOW)


def _rescaled(normals: Floats, factors: Floats) -> Floats:
    if np.ptp(np.abs(factors)) == 0:
        return as_float32(normals, np.sign(factors))
    result = np.empty(normals.shape, np.float32)
    for block in blocks(len(normals)):
        result[block] = as_float32(normalised(normals[block] * factors))
    return result
