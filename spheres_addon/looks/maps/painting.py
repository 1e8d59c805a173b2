"""Maps are painted in a mesh's own UVs.

Each texel finds its point on the mesh, and asks the painters what lies in that direction. No ray is cast.
"""

import zlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from math import ceil
from typing import Any

import numpy as np

from ...fields.field import Field
from ...fields.ground.relief import Relief
from ...files.image_files import ImageData
from ...form.conditions import has_lat_lon_uvs
from ...form.form import Form
from ...frozen import frozen
from ...mesh.arrays import Array, Floats, cross, dot, gather, lengths, normalised
from ...mesh.measures import shading_normals
from ...mesh.surface import Surface
from ...mesh.triangulation import triangulated
from ...parallel import BLOCK, in_blocks
from ...projection.canvas import Canvas
from ...projection.image_layouts import ASPECTS
from ...projection.pixels import encoded
from ..map_names import NORMAL_MAP, SRGB_MAPS, Maps

# A painter takes directions, and gives each of its maps as (n, channels). Colours are linear. It gives
# NORMAL_MAP and RELIEF_TILT as tilts: the wanted normal, scaled to be 1 high, less the upward one.
Painter = Callable[[Floats], dict[str, Floats]]
RELIEF_TILT = "relief"

_WIDEST = 16384
_MOST_KEPT_TRIANGLES, _MOST_KEPT_TEXELS = 200_000, 1 << 21
_last_canvas: dict[tuple, Canvas] = {}
USUAL_STEP = 2 * np.pi / 2048  # for what has no pixels of its own


@frozen(kw_only=True)
class PaintSources:
    """This record holds all that a look is painted from."""

    sphere: Form
    images: Mapping[str, ImageData]  # by setting
    relief: Relief | None
    data: Field | None
    surfaces: Callable[[], Iterable[Surface]]  # of the sphere's body, as they are built
    proxy: Callable[[], Surface]  # a mesh with the same UVs, which is quick to build
    makes_normals: bool = True  # from the relief's tilts, which else only choose colours


def texel_step(sphere: Form, width: int) -> float:
    """Return the angle from one texel to the next, in a map of this width."""
    return 2 * np.pi * _equators_across(sphere) / width


def width_for(sphere: Form, step: float) -> int:
    """Return the width that keeps detail of this size, with whole pixels in any layout's cells."""
    width = 2 * np.pi * _equators_across(sphere) / step
    multiple = 12 if sphere.uv_layout.startswith("CUBE") else 2
    return min(multiple * ceil(max(width, 256) / multiple - 1e-6), _WIDEST - _WIDEST % multiple)


def _equators_across(sphere: Form) -> float:
    """Return the fraction of the equator that a map's width spans."""
    if has_lat_lon_uvs(sphere):
        return sphere.map_frame().width
    return {"CUBE_STRIP": 1.5, "CUBE_CROSS": 1.0, "CUBE_ATLAS": 0.78}.get(sphere.uv_layout, 0.5)


def _height_for(sphere: Form, width: int) -> int:
    aspect = ASPECTS.get(sphere.uv_layout, 1.5)
    if has_lat_lon_uvs(sphere):
        aspect *= sphere.map_frame().width / sphere.map_frame().height
    return min(max(round(width / aspect), 1), 4 * width, _WIDEST)


def canvas_of(sphere: Form, surfaces: Iterable[Surface], width: int, *, with_axes: bool) -> Canvas:
    """Return a canvas that gives each texel its point and, `with_axes`, its normal and tangent."""
    uvs, values = corners_of(sphere, surfaces, with_axes=with_axes)
    size = width, _height_for(sphere, width)
    if len(uvs) > _MOST_KEPT_TRIANGLES or size[0] * size[1] > _MOST_KEPT_TEXELS:
        return Canvas(uvs, values, *size, wraps=sphere.uvs_wrap)
    # The variants of a world have the same canvas, so the last one is kept.
    key = zlib.crc32(uvs.tobytes()), zlib.crc32(values.tobytes()), size, sphere.uvs_wrap
    if key not in _last_canvas:
        _last_canvas.clear()
        _last_canvas[key] = Canvas(uvs, values, *size, wraps=sphere.uvs_wrap)
    return _last_canvas[key]


def corners_of(sphere: Form, surfaces: Iterable[Surface], *, with_axes: bool) -> tuple[Floats, Floats]:
    """Return the UVs and the values of each triangle's corners, for a canvas."""
    uvs, values = [], []
    for surface in (each for each in surfaces if each.face_count):
        if with_axes:
            surface = replace(surface, corner_normals=shading_normals(surface))
        mesh: Any = triangulated(surface)
        columns = [gather(mesh.positions, mesh.corner_verts) / (sphere.radius * sphere.signed_scale())]
        if with_axes:
            columns += [mesh.corner_normals, mesh.tangents]
        values.append(np.hstack(columns, dtype=np.float32))
        uvs.append(mesh.uvs)
    corners = np.concatenate(values)
    return np.concatenate(uvs).reshape(-1, 3, 2), corners.reshape(-1, 3, corners.shape[1])


def paint_canvas(
    canvas: Canvas,
    sphere: Form,
    painters: Sequence[Painter],
    detail: Floats | None = None,
    *,
    true_normals: bool = False,
) -> Maps:
    """Return the painters' maps in 8 bits. A canvas with axes also gives a tangent-space normal map.

    That starts from the true surface's normals, or else from the mesh's. `detail` is a normal map of the
    canvas's size, which is added to it.
    """
    scale = sphere.signed_scale().astype(np.float32)
    channel_counts: dict[str, int] = {}

    def band(rows: slice) -> Array:
        values = canvas.values(rows)
        up = normalised(values[:3].T)
        found = {name: each for painter in painters for name, each in painter(up).items()}
        relief = found.pop(RELIEF_TILT, 0)
        if len(values) > 3:
            axes = _axes(values[3:6].T, values[6:].T)
            local = np.zeros((3, len(up)), np.float32)
            local[2] = 1
            if true_normals:
                normals = normalised((up + relief) * (-1 / scale if sphere.inside else 1 / scale))
                local = np.stack([dot(normals, axis) for axis in axes])
            if NORMAL_MAP in found:
                tilt = found[NORMAL_MAP] * np.sign(scale)
                local[:2] += [dot(tilt, axis) for axis in axes[:2]]
            if detail is not None:
                x, y, z = detail[rows].reshape(-1, 3).T * 2 - 1
                local[:2] += np.stack([x, y]) / np.maximum(z, 0.02)
            found[NORMAL_MAP] = (local / (lengths(local.T) * 2 + 1e-12) + 0.5).T
        channel_counts.update({name: each.shape[1] for name, each in found.items()})
        codes = np.concatenate([as_bytes(name, each).T for name, each in found.items()])
        return codes.reshape(len(codes), -1, canvas.width).swapaxes(0, 1)

    rows_at_once = max(2 * BLOCK // canvas.width, 1)
    pixels = in_blocks(canvas.height, band, size=rows_at_once, task="painting").swapaxes(1, 2)
    ends = np.cumsum(list(channel_counts.values()))
    return dict(zip(channel_counts, np.split(pixels, ends[:-1], axis=2), strict=True))


def as_bytes(name: str, values: Floats) -> Array:
    """Return a map's linear values in 8 bits."""
    return encoded(values, np.uint8, is_srgb=name in SRGB_MAPS)


def _axes(normals: Floats, tangents: Floats) -> tuple[Floats, Floats, Floats]:
    """Return tangent, bitangent and normal, square to each other. In a margin they may have no length."""
    normals = normals / (lengths(normals)[:, None] + 1e-12)
    tangents = tangents - normals * dot(tangents, normals)[:, None]
    tangents /= lengths(tangents)[:, None] + 1e-12
    return tangents, cross(normals, tangents), normals
