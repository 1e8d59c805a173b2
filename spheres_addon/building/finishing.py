"""This is the one way from settings to a finished surface."""

from collections.abc import Callable
from dataclasses import field, replace
from functools import partial
from typing import cast

import numpy as np

from ..data.values import Data, with_data_columns
from ..fields.field import Bounds
from ..fields.ground.relief import Relief
from ..fields.ground.relief_stack import all_sea
from ..form.conditions import has_lat_lon_uvs
from ..form.declaration import Affects
from ..form.form import Form
from ..frozen import frozen
from ..looks.bodies.pattern import PATTERN_ATTRIBUTE
from ..mesh.arrays import Floats, Ints, as_float32
from ..mesh.cage import fitted_cage
from ..mesh.closing.shell import with_rims, with_sharp_rims
from ..mesh.closing.walls import eroded
from ..mesh.closing.wedges import closed_to_axis
from ..mesh.skirts import with_skirt
from ..mesh.surface import Attribute, Surface, empty_surface, hinted
from ..mesh.topology import border_vertices, joined
from ..mesh.triangulation import triangulated
from ..part import Geometry, digest_of
from ..projection.charts import CHARTS, chart_layout
from ..projection.coordinates import cos_sin, lat_lon
from ..projection.lat_lon import lat_lon_layout
from ..projection.lightmap import packed, with_charts
from ..projection.seams import split_seams, with_uv_seams
from ..projection.tile_uvs import tile_layout
from ..settings.sphere import Sphere
from .relief import sampled
from .shading import TOO_FINE_TO_SHOW, wall_of
from .solids import check_depth, dome_of, on_base_plane, shell_of, trimmed
from .world_data import with_world_attributes

_COARSE = 2048  # faces


@frozen()
class BodyInputs:
    """This record is what a body is built from, besides its settings. With the defaults, it is smooth."""

    relief: Relief | None = None
    data: Data | None = None
    is_exact: bool = False  # Positions stay in double precision, for a mesh that gets an origin of its own.
    # A planet's even wall is found once, and kept here for all its chunks.
    even_walls: dict[Sphere, tuple[Floats, Floats]] = field(default_factory=dict)


_SMOOTH = BodyInputs()


def plain_geometry(form: Form) -> Geometry:
    """Return the geometry of a ball that has no layers, such as a shell of the sky."""
    return Geometry(partial(whole_surface, cast(Sphere, form)), digest_of(form.body_facts(Affects.MESH)))


def with_columns(bounds: Bounds, sphere: Sphere) -> Bounds:
    """Return the bounds of a relief, widened by the columns that data may raise on it."""
    height = sphere.traits.column_height
    return (
        Bounds(bounds.low - height, bounds.high)
        if sphere.inside
        else Bounds(bounds.low, bounds.high + height)
    )


def whole_surface(sphere: Sphere, inputs: BodyInputs = _SMOOTH) -> Surface:
    """Return the sphere's body in one piece, even for a planet."""
    if sphere.halves:
        return joined(*(finished(sphere.shape, sphere, inputs, half) for half in (1, -1)))
    return finished(partial(sphere.fitted_shape, inputs.relief), sphere, inputs)


def finished(shape: Callable[[], Surface], sphere: Sphere, inputs: BodyInputs, half: int = 0) -> Surface:
    """Return one mesh, in single precision. A `half` is 1 for the north, and −1 for the south."""
    surface, outer_faces = _walls(shape, sphere, inputs)
    if inputs.data and sphere.traits.column_height:
        surface = with_data_columns(surface, sphere, sphere.traits.column_height, outer_faces)
    bounds = inputs.relief.bounds if inputs.relief else Bounds(1.0, 1.0)
    if surface.hints.is_chunk and (hem := sphere.skirt_hem(with_columns(bounds, sphere))):
        surface = with_skirt(surface, hem)
        surface = triangulated(surface) if sphere.triangulate else surface
    if (sphere.base or half) and not (surface := trimmed(surface, sphere, half)).face_count:
        return empty_surface()
    surface = sphere.numbered(packed(surface))
    surface = split_seams(surface) if sphere.split_seams else surface
    if (
        surface.normals is not None
        and sphere.normals == "SMOOTH"
        and _is_fine(surface, sphere, inputs.relief)
    ):
        surface = hinted(surface, normals_at_borders=True)
    has_rims = sphere.thickness or sphere.base or half or sphere.parallels_to_close() is not None
    return with_sharp_rims(surface) if has_rims else surface


def _walls(shape: Callable[[], Surface], sphere: Sphere, inputs: BodyInputs) -> tuple[Surface, int]:
    """Return the walls and the number of outer faces. The outer faces come first."""
    bare, ring = _bare(shape, sphere, inputs)
    radii = None
    if sphere.traits.pattern:
        place = Attribute(PATTERN_ATTRIBUTE, "POINT", "FLOAT_VECTOR")
        bare = replace(bare, extras={**bare.extras, place: as_float32(bare.positions)})
    if inputs.relief:
        bare, radii = sampled(bare, sphere, inputs.relief)
    if sphere.terrain_attributes:
        bare = with_world_attributes(bare, sphere, inputs.relief or all_sea(sphere.steps()))
    is_exact = inputs.is_exact or sphere.focus_axes() is not None  # It is rounded once it has its origin.
    outer = on_base_plane(
        wall_of(bare, sphere, sphere.radius, inputs.relief, radii, is_exact=is_exact), ring, sphere
    )
    check_depth(bare, radii, sphere, inputs.relief)
    if (parallels := sphere.parallels_to_close()) is not None:
        return _closed(outer, bare, parallels, sphere), bare.face_count
    if not sphere.thickness:
        return outer, bare.face_count
    whole = partial(_eroded_whole, sphere, inputs) if bare.hints.is_chunk else None
    surface = shell_of(bare, outer, ring, sphere, inputs.relief, whole)
    if not (bare.closed or bare.hints.is_chunk):
        surface = triangulated(with_rims(surface)) if sphere.triangulate else with_rims(surface)
    return surface, bare.face_count


def _closed(wall: Surface, bare: Surface, parallels: Floats, sphere: Sphere) -> Surface:
    levels = np.rint((lat_lon(bare.positions)[0] - parallels[0]) / (parallels[1] - parallels[0])).astype(int)
    heights = cos_sin(parallels)[1] * (sphere.radius * sphere.axis_scale[2])
    solid = closed_to_axis(wall, levels.clip(0, len(parallels) - 1), heights)
    return with_uv_seams(triangulated(solid) if sphere.triangulate else solid)


def _bare(shape: Callable[[], Surface], sphere: Sphere, inputs: BodyInputs) -> tuple[Surface, Ints | None]:
    """Return the shape at radius 1 with its UVs, and the vertices of its base if that is snapped."""
    if not sphere.snaps:
        bare, ring = _laid_out(_with_data(shape(), sphere, inputs), sphere), None
    else:
        dome, ring = dome_of(_with_data(shape(), sphere, inputs), sphere)
        bare = _laid_out(dome, sphere)
        if not sphere.counts().open_edges:  # a cut seam may add a vertex to the ring
            border = border_vertices(bare)
            ring = np.union1d(ring, border[border >= len(dome.positions)])
    bare = with_charts(bare) if sphere.lightmap else bare
    return fitted_cage(bare) if sphere.cage else bare, ring


def _with_data(shape: Surface, sphere: Sphere, inputs: BodyInputs) -> Surface:
    return inputs.data.onto(shape, for_columns=bool(sphere.traits.column_height)) if inputs.data else shape


def _eroded_whole(sphere: Sphere, inputs: BodyInputs) -> tuple[Floats, Floats]:
    """Return a planet's bare vertices, and how far each one's inner wall lies. All chunks share them."""
    if sphere not in inputs.even_walls:
        bare = _laid_out(sphere.shape(), sphere)
        radii = inputs.relief.radii(bare.positions) if inputs.relief else np.ones(len(bare.positions))
        outer = replace(
            bare, positions=as_float32(bare.positions * radii[:, None], sphere.radius * sphere.signed_scale())
        )
        inputs.even_walls.clear()
        inputs.even_walls[sphere] = bare.positions.astype(np.float32), eroded(outer, sphere.thickness)[0]
    return inputs.even_walls[sphere]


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


def _is_fine(surface: Surface, sphere: Sphere, relief: Relief | None) -> bool:
    """Return whether Blender's own normals are as good as ours inside. On relief, both are estimates."""
    if not sphere.is_round:
        return False
    is_rough = relief is not None and surface.face_count > _COARSE and not surface.hints.divided
    return is_rough or sphere.face_count() >= TOO_FINE_TO_SHOW
