"""The one way from settings to a finished surface."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from ..errors import SphereError
from ..fields.relief import Relief
from ..mesh.arrays import Floats, as_float32, blocks, dot, gather, normalised
from ..mesh.cage import fitted_cage
from ..mesh.columns import with_columns
from ..mesh.measures import face_normals_at_corners, vertex_normals
from ..mesh.shell import both_walls, with_rims, with_sharp_rims
from ..mesh.skirts import with_skirt
from ..mesh.surface import Surface, hinted, remapped
from ..mesh.triangulation import triangulated
from ..projection.charts import CHARTS, chart_layout
from ..projection.lat_lon import lat_lon_layout
from ..projection.lightmap import packed, with_charts
from ..projection.seams import reseamed, split_seams
from ..projection.tangents import along_cube_face, along_u, eastward
from ..projection.tile_uvs import tile_layout
from ..settings.groups import has_lat_lon_uvs
from ..settings.sphere import Sphere
from ..settings.types.tile_types import Tiled
from .inputs import NO_INPUTS, Inputs
from .relief import ground_of

# From this many faces, a fan or a cut tilts Blender's own normals by less than one 8-bit step of shading.
_TOO_FINE_TO_SHOW = 200_000
_COARSE = 2048  # faces


def whole_surface(sphere: Sphere, inputs: Inputs = NO_INPUTS) -> Surface:
    """In one piece, even for a planet."""
    return finished(sphere.shape, sphere, inputs)


def finished(shape: Callable[[], Surface], sphere: Sphere, inputs: Inputs) -> Surface:
    """In single precision, as Blender stores it."""
    bare, relief = _laid_out(_valued(shape(), sphere, inputs), sphere), inputs.relief
    outer_faces = bare.face_count
    bare = with_charts(bare) if sphere.lightmap else bare
    bare = fitted_cage(bare) if sphere.cage else bare
    bare, radii = _sampled(bare, sphere, relief) if relief else (bare, None)
    surface = _wall(bare, sphere, sphere.radius, relief, radii)
    if sphere.thickness:
        surface = both_walls(surface, _wall(bare, sphere, sphere.radius - sphere.thickness, None, None))
        if not (bare.closed or bare.hints.is_chunk):
            surface = triangulated(with_rims(surface)) if sphere.triangulate else with_rims(surface)
    del bare, radii
    if inputs.data and sphere.data_height:
        surface = _with_data_columns(surface, sphere, outer_faces)
    if surface.hints.is_chunk and getattr(sphere, "skirts", False):
        surface = with_skirt(surface, partial(_hem, sphere, inputs))
        surface = triangulated(surface) if sphere.triangulate else surface
    surface = packed(surface)
    surface = split_seams(surface) if sphere.split_seams else surface
    if surface.normals is not None and sphere.normals == "SMOOTH" and _is_fine(surface, sphere, relief):
        surface = hinted(surface, normals_at_borders=True)
    return with_sharp_rims(surface) if sphere.thickness else surface


def _wall(
    bare: Surface, sphere: Sphere, radius: float, relief: Relief | None, radii: Floats | None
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
        positions=as_float32(surface.positions, radius * scale),
    )


def _sampled(bare: Surface, sphere: Sphere, relief: Relief) -> tuple[Surface, Floats]:
    """With what the material needs of the relief, and each vertex's radius. A parted tile rises whole."""
    centres = bare.hints.parted_centres
    points = bare.positions if centres is None else centres
    values = relief.values(points)
    radii = relief.radii_of(values)
    ground = ground_of(relief, values, points) if sphere.kind_of_material() == "TERRAIN" else None
    if centres is not None:
        assert bare.tile_ids is not None
        tiles = np.empty(len(bare.positions), np.int32)
        tiles[bare.corner_verts] = np.repeat(bare.tile_ids, bare.face_sizes)
        radii, ground = radii[tiles], None if ground is None else ground[tiles]
    if sphere.thickness and radii.min() <= 1 - sphere.thickness / sphere.radius + 1e-6:
        raise SphereError(f"relief {sphere.relief:g} reaches the inner wall: give more thickness")
    return replace(bare, ground=ground), radii


def _valued(shape: Surface, sphere: Sphere, inputs: Inputs) -> Surface:
    if inputs.data is None:
        return shape
    shape = inputs.data.onto(shape)
    if sphere.data_height and shape.tile_ids is None:  # so that the pieces of a face rise together
        return replace(shape, tile_ids=np.arange(shape.face_count, dtype=np.int32))
    return shape


def _with_data_columns(surface: Surface, sphere: Sphere, outer_faces: int) -> Surface:
    assert surface.shares is not None and surface.tile_ids is not None
    lifts, scale = surface.shares * sphere.data_height, sphere.radius * sphere.signed_scale()
    rises = (lifts > 1e-5) & (np.arange(surface.face_count) < outer_faces)
    lifts = np.maximum(-lifts, -0.99) if sphere.inside else lifts
    surface = with_columns(
        replace(surface, normals=None, corner_normals=None, flat_faces=np.ones(surface.face_count, bool)),
        np.where(rises, surface.tile_ids, -1),
        lambda points, faces: points + normalised(points / scale) * lifts[faces, None] * scale,
    )
    surface = triangulated(surface) if sphere.triangulate else surface
    return reseamed(surface if isinstance(sphere, Tiled) else replace(surface, tile_ids=None))


def _hem(sphere: Any, inputs: Inputs, rim: Floats) -> Floats:
    """Below the lowest that any level's rim can lie: a chord from corner to corner, in the deepest valley.

    A rim is no great circle, so levels also part sideways. Skirts flare, and so cross beneath that gap.
    """
    scale, (low, high) = sphere.radius * sphere.signed_scale(), inputs.bounds
    up, sag = normalised(rim / scale), 1 - np.cos(0.9 / sphere.chunks)
    outward = normalised(up * dot(up, middle := normalised(up.mean(axis=0)))[:, None] - middle)
    flare = 0.13 / sphere.chunks
    depth = high + 2 * flare if sphere.inside else low * (1 - sag - 2 * flare)
    return normalised(up + outward * flare) * depth * scale


def _with_normals(surface: Surface, sphere: Sphere, relief: Relief | None) -> Surface:
    """A plain sphere gets none, since its normals are its positions."""
    parted = surface.hints.parted_centres is not None
    if (surface.hints.faceted or parted) and sphere.normals == "SMOOTH":
        return replace(surface, normals=vertex_normals(surface))
    if surface.hints.faceted:
        return replace(surface, corner_normals=face_normals_at_corners(surface))
    if parted:
        return replace(surface, normals=normalised(surface.positions))
    return replace(surface, normals=relief.normals(surface.positions)) if relief else surface


def _laid_out(surface: Surface, sphere: Sphere) -> Surface:
    if has_lat_lon_uvs(sphere):
        return lat_lon_layout(
            surface, sphere.map_frame(), cut=sphere.seam == "CUT", triangulate=sphere.triangulate
        )
    if sphere.uv_layout in CHARTS:
        surface = chart_layout(surface, sphere.uv_layout)
    elif sphere.uv_layout == "TILE":
        surface = tile_layout(surface)
    surface = hinted(surface, map_points=None, grid_points=None)
    return triangulated(surface) if sphere.triangulate else surface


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
    return is_split or (surface.hints.divided and surface.face_count < _TOO_FINE_TO_SHOW)


def _is_fine(surface: Surface, sphere: Sphere, relief: Relief | None) -> bool:
    """Whether Blender's own normals are as good as ours within the mesh. On relief, both are estimates."""
    is_rough = relief is not None and surface.face_count > _COARSE and not surface.hints.divided
    return is_rough or sphere.face_count() >= _TOO_FINE_TO_SHOW


def _rescaled(normals: Floats, factors: Floats) -> Floats:
    if np.ptp(np.abs(factors)) == 0:
        return as_float32(normals, np.sign(factors))
    result = np.empty(normals.shape, np.float32)
    for block in blocks(len(normals)):
        result[block] = as_float32(normalised(normals[block] * factors))
    return result
