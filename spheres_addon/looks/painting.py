"""A look as plain pictures in the mesh's own UVs.

Each texel finds its point on the mesh, and asks the fields what lies in that direction. No ray is cast.
"""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from math import ceil
from typing import Any

import numpy as np

from ..building.finishing import whole_surface
from ..building.inputs import Inputs
from ..building.parts import GROUND, parts_of
from ..errors import SphereError
from ..fields.field import in_blocks
from ..files.image_files import ImageData
from ..mesh.arrays import BLOCK, Array, Floats, cross, dot, gather, lengths, normalised
from ..mesh.measures import shading_normals
from ..mesh.surface import Surface
from ..mesh.triangulation import triangulated
from ..outputs.levels import levels_of
from ..projection.canvas import Canvas
from ..projection.image_layouts import ASPECTS
from ..projection.pixels import encoded, resized
from ..settings.groups.conditions import has_lat_lon_uvs
from ..settings.groups.look import COLOR_SETTINGS
from ..settings.sphere import Sphere
from ..settings.types.grid_types import PolarSolid
from .appearance import (
    GLOW,
    RELIEF,
    Layer,
    cloud_layer,
    data_layer,
    fields_of,
    ground_layer,
    left_eye,
    picture_layer,
)
from .look import Look
from .palettes import PALETTES_BY_NAME, Palette
from .uv_maps import flat_maps

WIDEST, _USUAL_WIDTH = 16384, 2048
_COLORS = *COLOR_SETTINGS, GLOW
_STAND_IN_FACES = 100_000  # a denser mesh has the same UVs, to well within a texel
Maps = dict[str, Array]  # by the setting that each stands for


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


def painted(
    sphere: Sphere,
    look: Look,
    inputs: Inputs,
    pictures: Mapping[str, ImageData],
    palette: Palette | None = None,
) -> Maps:
    """Colours are sRGB if they are whole numbers, and else light. `palette` is the look's, as edited."""
    pictures = {
        name: each for name, each in pictures.items() if not (name == "bump_map" and look.bump_is_relief)
    }
    fields = fields_of(look, pictures)
    maps = flat_maps(
        sphere,
        look,
        {name: left_eye(each.pixels, look) for name, each in pictures.items() if name not in fields},
    )
    palette = palette or (PALETTES_BY_NAME[look.palette] if look.palette else None)
    if not (fields or palette or look.weather or look.baked or look.colormap):
        return maps
    details = [each.finest for each in fields.values()] + [2 * np.pi / _USUAL_WIDTH] * (
        bool(palette) or not fields
    )
    width = sphere.bake if look.baked else width_for(sphere, min(details))
    step = 2 * np.pi * _turns(sphere) / width
    layers = [picture_layer(sphere, look, fields, step)]
    if palette or (look.baked and inputs.relief):
        layers.append(ground_layer(sphere, inputs.relief, palette, step))
    if look.colormap and inputs.data:
        layers.append(data_layer(inputs.data, look.colormap))
    if look.weather:
        layers.append(cloud_layer(*look.weather, step))
    if not look.baked:
        with_axes = bool(fields.keys() & {"normal_map", "bump_map"})
        return maps | _paint(_canvas(sphere, _stand_in(sphere), width, with_axes=with_axes), sphere, layers)
    surfaces = (part.surface() for part in parts_of(sphere, inputs) if part.role in GROUND and part.surface)
    canvas = _canvas(sphere, surfaces, width, with_axes=True)
    size = canvas.height, canvas.width
    maps = {name: resized(each, *size, is_srgb=name in COLOR_SETTINGS) for name, each in maps.items()}
    is_round = not (
        getattr(sphere, "gap", 0) or isinstance(sphere, PolarSolid) or (sphere.data and sphere.data_height)
    )
    found = _paint(canvas, sphere, layers, maps.pop("normal_map", None), true_normals=is_round)
    plain = np.broadcast_to(encoded(np.array(look.color), np.uint8, is_srgb=True), (*size, 3))
    return (
        {"texture": plain}
        | {name: encoded(each, np.uint8, is_srgb=name in _COLORS) for name, each in maps.items()}
        | found
    )


def _stand_in(sphere: Sphere) -> list[Surface]:
    level, count = sphere, 1
    while level.counts().faces > _STAND_IN_FACES:
        try:
            level = levels_of(sphere, count := count + 1)[-1]
        except SphereError:  # it has no coarser level
            break
    return [whole_surface(replace(level, tangents=True, thickness=0.0, lightmap=False, halves=False))]


def _canvas(sphere: Sphere, surfaces: Iterable[Surface], width: int, *, with_axes: bool) -> Canvas:
    uvs, values = [], []
    for surface in (each for each in surfaces if each.face_count):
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


def _paint(
    canvas: Canvas,
    sphere: Sphere,
    layers: list[Layer],
    detail: Floats | None = None,
    *,
    true_normals: bool = False,
) -> Maps:
    """`detail` is a normal map of the canvas's size, to add."""
    scale = sphere.signed_scale().astype(np.float32)
    shapes: dict[str, int] = {}

    def band(rows: slice) -> Array:
        values = canvas.values(rows)
        up = normalised(values[:3].T)
        found = {name: each for layer in layers for name, each in layer(up).items()}
        relief = found.pop(RELIEF, 0)
        if len(values) > 3:
            axes, local = _axes(values[3:6].T, values[6:].T), np.zeros((3, len(up)), np.float32)
            local[2] = 1
            if true_normals:
                normals = normalised((up + relief) * (-1 / scale if sphere.inside else 1 / scale))
                local = np.stack([dot(normals, axis) for axis in axes])
            if "normal_map" in found:
                tilt = found["normal_map"] * np.sign(scale)
                local[:2] += [dot(tilt, axis) for axis in axes[:2]]
            if detail is not None:
                x, y, z = detail[rows].reshape(-1, 3).T * 2 - 1
                local[:2] += np.stack([x, y]) / np.maximum(z, 0.02)
            found["normal_map"] = (local / (lengths(local.T) * 2 + 1e-12) + 0.5).T
        shapes.update({name: each.shape[1] for name, each in found.items()})
        codes = [encoded(each, np.uint8, is_srgb=name in _COLORS).T for name, each in found.items()]
        return np.concatenate(codes).reshape(sum(shapes.values()), -1, canvas.width).swapaxes(0, 1)

    pixels = in_blocks(canvas.height, band, size=max(2 * BLOCK // canvas.width, 1), task="painting").swapaxes(
        1, 2
    )
    return dict(zip(shapes, np.split(pixels, np.cumsum(list(shapes.values()))[:-1], axis=2), strict=True))


def _axes(normals: Floats, tangents: Floats) -> tuple[Floats, Floats, Floats]:
    """Tangent, bitangent and normal, square to each other. In a margin they may have run to nothing."""
    normals = normals / (lengths(normals)[:, None] + 1e-12)
    tangents = tangents - normals * dot(tangents, normals)[:, None]
    tangents /= lengths(tangents)[:, None] + 1e-12
    return tangents, cross(normals, tangents), normals
