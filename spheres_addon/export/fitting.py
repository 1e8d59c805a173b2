"""A surface is changed here when it is about to be exported."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import reduce
from math import ceil, sqrt

import numpy as np

from ..errors import warn
from ..looks.bodies.flat import SHADE
from ..looks.look import Look
from ..mesh.arrays import Array, Floats
from ..mesh.surface import ATTRIBUTES, Attribute, Loops, Surface, attributes_of, hinted
from ..mesh.topology import joined
from ..projection.charts import CELLS, columns_and_rows
from ..projection.pixels import encoded
from ..writers.model import MATERIAL_INDEX

EXACT_FLOATS = 1 << 24
_COLOR = Attribute("Color", "FACE", "FLOAT_COLOR", is_public=True)
_SWATCH = 4  # pixels across, so that filtering finds no other colour
_SHOWN = "uvs seams normals corner_normals tangents flat_faces sharp_edges creases lightmap_uvs".split()  # noqa: SIM905


def cells_of(uv_layout: str) -> tuple[int, int]:
    """Return the columns and rows of a layout whose cells touch without belonging together."""
    columns, rows = (
        columns_and_rows(CELLS[uv_layout]) if uv_layout in ("CUBE_STRIP", "CUBE_CROSS") else (1, 1)
    )
    return columns, rows


def within_cells(surface: Surface, uv_layout: str, size: tuple[int, int]) -> Surface:
    """Stop the UVs half a pixel inside each cell of a cube map, since a viewer blends across the cells."""
    if (cells := np.array(cells_of(uv_layout))).prod() == 1 or surface.uvs is None:
        return surface
    loops, places = Loops(surface.face_starts), surface.uvs * cells
    corners = loops.spread(np.floor(loops.reduce(np.add, places) / loops.sizes[:, None]))
    within = (places - corners - 0.5) * np.maximum(1 - cells / size, 0.5) + 0.5
    return replace(surface, uvs=((corners + within) / cells).astype(np.float32))


def face_colors(surface: Surface, look: Look | None) -> Floats | None:
    """Return each face's linear RGBA, if the look is such colours."""
    given: tuple[str, Callable[[Floats], Floats]] | None = look.face_colors() if look else None
    columns = {each.layer: values for each, values in attributes_of(surface).items()}
    if not (look and given and given[0] in columns):
        return None
    colors = given[1](columns[given[0]])
    if SHADE in columns and look.plain_material().is_unlit:
        colors[:, :3] *= 1 - columns[SHADE][:, None]
    return colors


def with_face_colors(surface: Surface, colors: Floats) -> Surface:
    return replace(surface, extras={_COLOR: colors.astype(np.float32), **surface.extras})


def _distinct_colors(colors: Floats) -> tuple[Array, Array]:
    """Return a face of each distinct colour in 8 bits, and the index of each face's colour."""
    codes = encoded(colors[:, :3], np.uint8, is_srgb=True) @ np.array([65536, 256, 1])
    return np.unique(codes, return_index=True, return_inverse=True)[1:]


def commonest(colors: Floats) -> tuple[float, ...]:
    firsts, indices = _distinct_colors(colors)
    return tuple(colors[firsts[np.bincount(indices).argmax()], :3].tolist())


def with_swatches(surface: Surface, colors: Floats) -> tuple[Surface, Array]:
    """Give each face the UV of its colour in a picture of swatches. Return that picture's pixels too."""
    firsts, swatches = _distinct_colors(colors)
    side = ceil(sqrt(len(firsts)))
    uvs = (np.stack(np.divmod(swatches, side)[::-1], axis=1) + 0.5) / side
    pixels = np.resize(encoded(colors[firsts, :3], np.uint8, is_srgb=True), (side, side, 3))
    return (
        replace(surface, uvs=np.repeat(uvs.astype(np.float32), surface.face_sizes, axis=0)),
        pixels.repeat(_SWATCH, axis=0).repeat(_SWATCH, axis=1),
    )


def with_inner_shells(surface: Surface, sizes: Iterable[float], centre: Iterable[float]) -> Surface:
    middle, surface = np.array(tuple(centre), np.float32), hinted(surface, triangle_corners=None)
    shells = (
        replace(surface, positions=(surface.positions - middle) * np.float32(each) + middle) for each in sizes
    )
    return reduce(joined, [*shells, surface])


def with_shifted_uvs(surface: Surface, across: float) -> Surface:
    if surface.uvs is None:
        return surface
    return replace(surface, uvs=surface.uvs + np.array([across % 1, 0], np.float32))


def without_private_attributes(surface: Surface) -> Surface:
    """Remove what only our own nodes read. What is left beside the shape and its shading is in `extras`."""
    data = {
        replace(each, name=""): values
        for each, values in attributes_of(surface).items()
        if each.is_public or each == MATERIAL_INDEX
    }
    unset: dict = {each.name: None for each in ATTRIBUTES if each.name not in ("positions", *_SHOWN)}
    return replace(surface, extras=data, **unset)


def with_only_floats(surface: Surface) -> Surface:
    """Restate the extras for glTF, which has only floats and forbids NaN."""
    extras: dict[Attribute, Array] = {}
    for each, values in surface.extras.items():
        if each.domain == "EDGE":
            continue
        extras[each] = values
        if values.dtype.kind == "f" and not np.isfinite(values).all():
            extras[each] = np.nan_to_num(values)
            extras[replace(each, layer=f"has_{each.layer}", data_type="FLOAT")] = ~np.isnan(values)
        if each.layer == "tile_id" and values.max() > EXACT_FLOATS:
            warn(
                f"glTF rounds _TILE_ID above {EXACT_FLOATS:,}: the id is 4096 × _TILE_ID_HIGH + _TILE_ID_LOW"
            )
            for name, part in zip(("tile_id_high", "tile_id_low"), np.divmod(values, 4096), strict=True):
                extras[replace(each, layer=name)] = part
    return replace(surface, extras=extras)
