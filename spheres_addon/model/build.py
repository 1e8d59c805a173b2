"""The one way from settings to a finished surface."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from ..geometry.arrays import Array, blocks, gather, normalised, single
from ..geometry.measures import face_normals_at_corners, vertex_normals
from ..geometry.relief import Relief
from ..geometry.shell import both_walls, with_rims, with_sharp_rims
from ..geometry.surface import Surface
from ..geometry.triangulation import triangulated
from ..mapping.charts import CHARTS, chart_layout
from ..mapping.lat_lon import lat_lon_layout
from ..mapping.seams import split_seams
from ..mapping.tangents import along_u, eastward
from ..mapping.tile_uvs import tile_layout
from ..progress import NOTICEABLE_FACES, advance
from .sphere import Sphere, has_lat_lon_uvs

# From this many faces, a fan or a cut tilts Blender's own normals by less than one 8-bit step of shading.
_TOO_FINE_TO_SHOW = 200_000


def build(sphere: Sphere, relief: Relief | None) -> Surface:
    """The whole finished mesh as arrays, in single precision as Blender stores it."""
    return _finished(sphere.shape, sphere, relief)


def build_parts(sphere: Sphere, relief: Relief | None) -> Iterator[tuple[str, Surface]]:
    """One mesh after another, so that only one is in the making at a time."""
    parts = sphere.parts()
    report = advance if len(parts) > 1 or sphere.face_count() > NOTICEABLE_FACES else lambda task, share: None
    task = f"building {sphere.face_count():,} faces"
    for done, (key, shape) in enumerate(parts.items()):
        report(task, done / len(parts))
        yield key, _finished(shape, sphere, relief)
    report(task, 1)


def _finished(shape: Callable[[], Surface], sphere: Sphere, relief: Relief | None) -> Surface:
    bare = _laid_out(shape(), sphere)
    surface = _wall(bare, sphere, sphere.radius, relief)
    if sphere.thickness:
        surface = both_walls(surface, _wall(bare, sphere, sphere.radius - sphere.thickness, None))
        if not (bare.closed or bare._chunk):
            surface = triangulated(with_rims(surface)) if sphere.triangulate else with_rims(surface)
    del bare
    surface = split_seams(surface) if sphere.split_seams else surface
    return with_sharp_rims(surface) if sphere.thickness else surface


def _wall(bare: Surface, sphere: Sphere, radius: float, relief: Relief | None) -> Surface:
    surface = replace(bare, positions=_raised(bare, relief) if relief else bare.positions)
    scale, custom_normals = sphere.signed_scale(), _needs_custom_normals(surface, sphere)
    if custom_normals or sphere.tangents:
        _find_normals(surface, sphere, relief)
    if sphere.tangents:
        surface.tangents = _tangents(surface, sphere, scale)
    if not custom_normals:
        surface.normals = surface.corner_normals = None
    elif surface.normals is None and surface.corner_normals is None:
        surface.normals = surface.positions
    if sphere.normals == "FLAT":
        surface.flat_faces = np.ones(surface.face_count, bool)

    facing = -1 if sphere.inside else 1
    return replace(
        surface,
        positions=single(surface.positions, radius * scale),
        **surface._carried(("normals", "corner_normals"), lambda normals: _rescaled(normals, facing / scale)),
    )


def _raised(surface: Surface, relief: Relief) -> Array:
    if surface._parted_centres is None:
        return surface.positions * relief.radii(surface.positions)[:, None]
    assert surface.tile_ids is not None
    radii = np.empty(len(surface.positions))
    radii[surface.corner_verts] = np.repeat(
        relief.radii(surface._parted_centres)[surface.tile_ids], surface.face_sizes
    )
    return surface.positions * radii[:, None]


def _find_normals(surface: Surface, sphere: Sphere, relief: Relief | None) -> None:
    """Leaves none on a plain sphere, whose normals are its positions."""
    parted = surface._parted_centres is not None
    if (surface._faceted or parted) and sphere.normals == "SMOOTH":
        surface.normals = vertex_normals(surface)
    elif surface._faceted:
        surface.corner_normals = face_normals_at_corners(surface)
    elif parted:
        surface.normals = normalised(surface.positions)
    elif relief:
        surface.normals = relief.normals(surface.positions)


def _laid_out(surface: Surface, sphere: Sphere) -> Surface:
    if has_lat_lon_uvs(sphere):
        return lat_lon_layout(
            surface, sphere.map_frame(), cut=sphere.seam == "CUT", triangulate=sphere.triangulate
        )
    if sphere.uv_layout in CHARTS:
        surface = chart_layout(surface, sphere.uv_layout)
    elif sphere.uv_layout == "TILE":
        surface = tile_layout(surface)
    surface = replace(surface, _map_points=None, _grid_points=None)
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
    is_split = surface._chunk or (sphere.split_seams and surface.seams is not None)
    return is_split or (surface._divided and surface.face_count < _TOO_FINE_TO_SHOW)


def _rescaled(normals: Array, factors: Array) -> Array:
    if np.ptp(np.abs(factors)) == 0:
        return single(normals, np.sign(factors))
    result = np.empty(normals.shape, np.float32)
    for block in blocks(len(normals)):
        result[block] = single(normalised(normals[block] * factors))
    return result
