"""What a sphere's material depends on, and nothing more, so that equal looks can share one."""

from dataclasses import dataclass, field, replace

import numpy as np

from ..errors import SphereError, warn, warnings_to
from ..files.image_files import projection_of
from ..mesh.arrays import Floats
from ..projection.charts import cube_map_layout
from ..projection.frame import MapFrame
from ..projection.image_layouts import Projection, layout_warnings, projection_named
from ..settings.groups.conditions import has_lat_lon_uvs, has_uvs
from ..settings.groups.look import TEXTURE_SETTINGS
from ..settings.sphere import Sphere
from ..settings.types.grid_types import WHOLE_IMAGE, Panorama

Rows = tuple[tuple[float, ...], ...]


@dataclass(frozen=True)
class Ripple:
    period: float
    speed: float
    amplitude: float
    radius: float
    to_sphere: Rows


@dataclass(frozen=True)
class Look:
    kind: str  # a material's name, PANORAMA, CLOUDS or ATMOSPHERE
    images: dict[str, str] = field(hash=False)
    color: tuple[float, float, float]
    frame: MapFrame | None  # for lat/lon UVs
    per_pixel: bool
    to_sphere: Rows | None  # 3 × 4: from the object's space to the unscaled, unmirrored sphere's
    inside: bool
    bump_distance: float
    scroll: tuple[float, float] = (0.0, 0.0)  # images a second
    mask: tuple[float, float, float, float] = WHOLE_IMAGE
    joined_ripple: Ripple | None = None  # within another mesh, it finds its faces by their own material
    projection: Projection | None = None  # of pictures that are read by direction
    cells: str | None = None  # a cube's UV layout, whose cells must not bleed into each other
    alpha: bool = False
    stereo: str | None = None
    bump_is_relief: bool = False  # so that it replaces the mesh's slopes, and does not add to them
    roughness_range: tuple[float, float] = (0.0, 1.0)
    palette: str | None = None
    colormap: str | None = None
    is_tiled: bool = False  # each tile has one colour
    weather: tuple[int, float] | None = None  # the seed of clouds, and their share of the sky
    baked: Sphere | None = None  # whose true surface its pictures are made from
    uv_layout: str = field(default="", compare=False)  # only to warn of a picture's shape


def to_sphere(sphere: Sphere, matrix: Floats | None = None) -> Rows:
    """`matrix` is where the sphere stands within the object."""
    placed = (np.eye(4) if matrix is None else matrix) @ np.diag([*sphere.signed_scale(), 1])
    return tuple(tuple(row) for row in (np.linalg.inv(placed)[:3] + 0.0).tolist())


def ripple_of(sphere: Sphere, matrix: Floats | None = None) -> Ripple | None:
    if sphere.material != "RIPPLE":
        return None
    wave = sphere.ripple_period, sphere.ripple_speed, sphere.ripple_amplitude
    return Ripple(*wave, sphere.radius, to_sphere(sphere, matrix))


def look_of(sphere: Sphere, matrix: Floats | None = None) -> Look | None:
    images = sphere.images()
    if unused := [
        name for name in (*TEXTURE_SETTINGS, "night_map") if getattr(sphere, name) and name not in images
    ]:
        warn(f"material {sphere.material} does not use {' or '.join(unused)}")
    kind = sphere.kind_of_material()
    if kind == "TERRAIN" and not sphere.has_relief():
        warn("material TERRAIN needs a terrain or heights: without them, all is sea")
    if kind == "NONE":
        if sphere.material == "AUTO" and sphere.color != Sphere.color:
            warn("color shows only with material FLAT or RIPPLE")
        return None
    projection = sphere.projection() if images else None
    if kind == "IMAGE" and not images and not has_uvs(sphere):
        projection = projection_named("EQUIRECT")  # of the test grid
    if not projection and images.keys() == {"night_map"} and sphere.uv_layout in ("NONE", "TILE"):
        projection = projection_named("EQUIRECT", sphere.map_center)
    kind = "IMAGE" if projection and kind == "CUBEMAP" else kind
    is_panorama = isinstance(sphere, Panorama)
    through_uvs = is_panorama or (kind != "CUBEMAP" and (kind == "IMAGE" or bool(images)) and not projection)
    frame = sphere.map_frame() if through_uvs and has_lat_lon_uvs(sphere) else None
    per_pixel = (sphere.per_pixel or bool(projection)) and frame is not None
    bump_is_relief = "bump_map" in images and sphere.bump_map == sphere.height_map
    by_direction = per_pixel or kind in ("CUBEMAP", "TERRAIN") or bool(projection) or bump_is_relief
    depth = sphere.relief / sphere.height_span if bump_is_relief else sphere.bump_depth
    look = Look(
        kind,
        images,
        sphere.color,
        frame,
        per_pixel,
        to_sphere(sphere, matrix) if by_direction else None,
        by_direction and sphere.inside,
        depth * sphere.radius if "bump_map" in images else 0.0,
        joined_ripple=None if matrix is None else ripple_of(sphere, matrix),
        projection=projection,
        cells=sphere.uv_layout if through_uvs and sphere.uv_layout in ("CUBE_STRIP", "CUBE_CROSS") else None,
        alpha=sphere.alpha and "texture" in images,
        bump_is_relief=bump_is_relief,
        roughness_range=sphere.roughness_range,
        baked=sphere if sphere.bake and matrix is None else None,
        colormap=sphere.colormap if kind == "DATA" else None,
        palette=_palette(sphere) if kind == "TERRAIN" else None,
        is_tiled=kind == "TERRAIN" and bool(getattr(sphere, "gap", 0)),
        uv_layout=sphere.uv_layout if through_uvs and not projection else "",
    )
    if isinstance(sphere, Panorama) and frame:
        scroll = sphere.scroll_east / 360 / frame.width, sphere.scroll_north / 180 / frame.height
        stereo = sphere.stereo if images and sphere.stereo != "MONO" else None
        return replace(look, kind="PANORAMA", scroll=scroll, mask=sphere.mask, stereo=stereo)
    return look


def _palette(sphere: Sphere) -> str:
    if sphere.palette != "AUTO":
        return sphere.palette
    return "MOON" if sphere.terrain in ("CRATERS", "ROCK") else "EARTH"


def eyes(look: Look) -> tuple[int, int]:
    """The columns and rows of pictures in its texture."""
    return 1 + (look.stereo == "SIDE_BY_SIDE"), 1 + (look.stereo == "TOP_BOTTOM")


def projection_for(look: Look, name: str, size: tuple[int, int], crop: MapFrame | None) -> Projection | None:
    """How one of its pictures is read: None for through the UVs. A wrong shape is refused, or warned of."""
    what = f"{name} {look.images.get(name, 'grid')!r}" + ", for one eye," * bool(look.stereo)
    width, height = (side // count for side, count in zip(size, eyes(look), strict=True))
    if look.projection:
        return projection_of(look.projection, what, width, height, crop)
    if look.kind == "CUBEMAP":
        if not (layout := cube_map_layout(width, height)):
            raise SphereError(f"{what} is {width} × {height}, but a cube map is a 6:1 strip or a 4:3 cross")
        return Projection(layout)
    if name in look.images and look.uv_layout and (look.frame is None or look.frame.is_whole):
        for message in layout_warnings(
            what, width, height, look.uv_layout, None if look.kind == "PANORAMA" else crop
        ):
            warn(message)
    return None


def quiet_look(sphere: Sphere) -> Look | None:
    with warnings_to(lambda message: None):
        return look_of(sphere)


def is_by_direction(look: Look) -> bool:
    return look.projection is not None or look.kind in ("CUBEMAP", "TERRAIN", "DATA")
