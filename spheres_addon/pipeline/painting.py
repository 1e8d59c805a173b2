"""A look as plain pictures in the mesh's own UVs.

Each texel finds its point on the mesh, and asks the fields what lies in that direction. No ray is cast.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import partial
from math import ceil
from typing import Any

import numpy as np

from ..errors import SphereError
from ..fields.field import in_blocks, slopes
from ..fields.pictures import PictureField, in_object_space
from ..files.picture_files import Picture
from ..mesh.arrays import BLOCK, Array, Floats, cross, dot, gather, lengths, normalised
from ..mesh.measures import shading_normals
from ..mesh.surface import Surface
from ..mesh.triangulation import triangulated
from ..projection.canvas import Canvas
from ..projection.picture_layouts import ASPECTS
from ..projection.pixels import decoded, encoded, grey, has_alpha, with_alpha
from ..settings.groups import COLOUR_SETTINGS, has_lat_lon_uvs
from ..settings.sphere import Sphere
from .finishing import whole_surface
from .flat_maps import flat_maps, roughness_from
from .inputs import Inputs
from .levels import levels_of
from .look import Look, eyes, projection_for

WIDEST = 16384
_STAND_IN_FACES = 100_000  # a denser mesh has the same UVs, to well within a texel
Maps = dict[str, Array]  # by the setting that each stands for
Layer = Callable[[Floats], Floats]  # from directions to (n, channels)


def canvas_size(sphere: Sphere, width: int) -> tuple[int, int]:
    aspect = ASPECTS.get(sphere.uv_layout, 1.5)
    if has_lat_lon_uvs(sphere):
        aspect *= sphere.map_frame().width / sphere.map_frame().height
    return width, min(max(round(width / aspect), 1), 4 * width, WIDEST)


def _turns(sphere: Sphere) -> float:
    """The share of the equator that the picture's width spans."""
    if has_lat_lon_uvs(sphere):
        return sphere.map_frame().width
    return {"CUBE_STRIP": 1.5, "CUBE_CROSS": 1.0, "CUBE_ATLAS": 0.78}.get(sphere.uv_layout, 0.5)


def width_for(sphere: Sphere, step: float) -> int:
    """That keeps detail of this size, with whole pixels in any layout's cells."""
    width = 2 * np.pi * _turns(sphere) / step
    multiple = 12 if sphere.uv_layout.startswith("CUBE") else 2
    return min(multiple * ceil(max(width, 256) / multiple - 1e-6), WIDEST - WIDEST % multiple)


def fields_of(look: Look, pictures: Mapping[str, Picture]) -> dict[str, PictureField]:
    """The pictures that are read by direction. A normal map gives unit normals in the sphere's space."""
    fields = {}
    for name, picture in pictures.items():
        pixels = left_eye(picture.pixels, look)
        if projection := projection_for(look, name, picture.pixels.shape[1::-1], picture.crop):
            if name != "normal_map":
                if name == "texture" and look.alpha and not has_alpha(pixels):
                    pixels = with_alpha(pixels)
                fields[name] = PictureField(projection.sheets(pixels), projection, name in COLOUR_SETTINGS)
            elif look.kind == "CUBEMAP":
                fields[name] = PictureField(projection.sheets(decoded(pixels[..., :3]) * 2 - 1), projection)
            else:
                fields[name] = in_object_space(projection.sheets(pixels), projection)
    return fields


def left_eye(pixels: Array, look: Look) -> Array:
    columns, rows = eyes(look)
    return pixels[len(pixels) - len(pixels) // rows :, : pixels.shape[1] // columns]


def painted(sphere: Sphere, look: Look, inputs: Inputs, pictures: Mapping[str, Picture]) -> Maps:
    """Colours are sRGB if they are whole numbers, and else light."""
    fields = fields_of(look, pictures)
    flat = {name: left_eye(each.pixels, look) for name, each in pictures.items() if name not in fields}
    maps = flat_maps(sphere, look, flat)
    if not fields:
        return maps
    width = width_for(sphere, min(each.finest for each in fields.values()))
    step = 2 * np.pi * _turns(sphere) / width
    layers = _layers(sphere, look, fields, step)
    canvas = _canvas(sphere, _stand_in(sphere), width, with_axes="normal_map" in layers)
    return maps | _paint(canvas, sphere, layers)


def _layers(sphere: Sphere, look: Look, fields: Mapping[str, PictureField], step: float) -> dict[str, Layer]:
    """`normal_map` gives the tilt: the normal that is wanted, less the upward one, where that is 1 high."""
    samplers = {name: each.sampler((step, step)) for name, each in fields.items()}
    layers = {name: samplers[name] for name in COLOUR_SETTINGS if name in samplers}
    for name in samplers.keys() & {"roughness_map", "specular_map"}:
        layers["roughness_map"] = partial(
            lambda name, up: roughness_from(name, samplers[name](up), look), name
        )

    def tilt(up: Floats) -> Floats:
        total = np.zeros_like(up)
        if "normal_map" in samplers:
            normals = samplers["normal_map"](up)
            rise = dot(normals, up)[:, None]
            facing = -1 if look.kind == "CUBEMAP" and sphere.inside else 1
            total += (normals - up * rise) * facing / np.maximum(rise, 0.02)
        if "bump_map" in samplers:
            reach = max(step, fields["bump_map"].finest) / 2
            total -= sphere.bump_depth * slopes(lambda at: grey(samplers["bump_map"](at)), up, reach)[1]
        return total

    return layers | ({"normal_map": tilt} if samplers.keys() & {"normal_map", "bump_map"} else {})


def _stand_in(sphere: Sphere) -> list[Surface]:
    level, count = sphere, 1
    while level.counts().faces > _STAND_IN_FACES:
        try:
            level = levels_of(sphere, count := count + 1)[-1]
        except SphereError:  # it has no coarser level
            break
    return [whole_surface(replace(level, tangents=True, thickness=0.0))]


def _canvas(sphere: Sphere, surfaces: Iterable[Surface], width: int, *, with_axes: bool) -> Canvas:
    uvs, values = [], []
    for surface in surfaces:
        if with_axes:
            surface = replace(surface, corner_normals=shading_normals(surface))
        mesh: Any = triangulated(surface)
        points = gather(mesh.positions, mesh.corner_verts) / (sphere.radius * sphere.signed_scale())
        values.append(
            np.hstack(
                [points, mesh.corner_normals, mesh.tangents] if with_axes else [points], dtype=np.float32
            )
        )
        uvs.append(mesh.uvs)
    corners = np.concatenate(values)
    return Canvas(
        np.concatenate(uvs).reshape(-1, 3, 2),
        corners.reshape(-1, 3, corners.shape[1]),
        *canvas_size(sphere, width),
        wraps=has_lat_lon_uvs(sphere) and sphere.map_frame().width == 1,
    )


def _paint(canvas: Canvas, sphere: Sphere, layers: Mapping[str, Layer]) -> Maps:
    mirror = np.sign(sphere.signed_scale()).astype(np.float32)
    shapes: dict[str, int] = {}

    def band(rows: slice) -> Array:
        values = canvas.values(rows)
        up = normalised(values[:3].T)
        found = {name: layer(up) for name, layer in layers.items()}
        if "normal_map" in found:
            axes = _axes(values[3:6].T, values[6:].T)
            tilt = found["normal_map"] * mirror
            local = np.stack([dot(tilt, axes[0]), dot(tilt, axes[1]), np.ones(len(up), np.float32)]).T
            found["normal_map"] = normalised(local) / 2 + 0.5
        shapes.update({name: each.shape[1] for name, each in found.items()})
        codes = [encoded(each, np.uint8, colour=name in COLOUR_SETTINGS).T for name, each in found.items()]
        return np.concatenate(codes).reshape(sum(shapes.values()), -1, canvas.width).swapaxes(0, 1)

    pixels = in_blocks(canvas.height, band, size=max(BLOCK // canvas.width, 1), task="painting").swapaxes(
        1, 2
    )
    return dict(zip(shapes, np.split(pixels, np.cumsum(list(shapes.values()))[:-1], axis=2), strict=True))


def _axes(normals: Floats, tangents: Floats) -> tuple[Floats, Floats, Floats]:
    """Tangent, bitangent and normal, square to each other. In a margin they may have run to nothing."""
    normals = normals / (lengths(normals)[:, None] + 1e-12)
    tangents = tangents - normals * dot(tangents, normals)[:, None]
    tangents /= lengths(tangents)[:, None] + 1e-12
    return tangents, cross(normals, tangents), normals
