"""A capsule and a rounded box are a sphere of radius 1, drawn apart round a core.

Each has exact normals, and UVs of one density: a band round its sides, and two caps above that.
"""

from dataclasses import replace

import numpy as np

from ..mesh.arrays import Array, Floats, Ints, empty_points, gather, select
from ..mesh.grids import quad_grid
from ..mesh.surface import Surface, even_starts
from ..projection.coordinates import cos_sin
from .uv_sphere import uv_sphere

GAP = 0.02  # between the islands of the UVs, as a share of the band's length
DISC = 2**0.5  # the radius of a disc with the area of half the sphere


def capsule(segments: int, rings: int, rows: int, core: float, *, with_uvs: bool) -> Surface:
    """Return a capsule whose straight part has `rows` of faces and reaches ±`core`. `rings` is even."""
    half, surface = rings // 2, uv_sphere(segments, rings + rows)
    latitudes = np.concatenate(
        [np.linspace(-90, 0, half + 1), np.zeros(rows), np.linspace(0, 90, half + 1)[1:]]
    )
    lifts = np.concatenate([np.full(half, -core), np.linspace(-core, core, rows + 1), np.full(half, core)])
    (across, up), (x, y) = cos_sin(latitudes), cos_sin(np.linspace(-180, 180, segments + 1))
    normals = surface.positions
    for axis, by_ring, by_meridian in (0, across, x), (1, across, y), (2, up, np.ones_like(x)):
        np.multiply(by_ring[1:-1, None], by_meridian[:-1], out=normals[:-2, axis].reshape(-1, segments))
    positions = normals.copy(order="F")
    positions[:, 2] += np.concatenate([np.repeat(lifts[1:-1], segments), lifts[[0, -1]]])
    surface = Surface(
        positions,
        surface.corner_verts,
        surface.face_starts,
        surface.edges,
        surface.corner_edges,
        normals=normals,
    )
    if not with_uvs:
        return surface

    # A point of a cap keeps its straight distance from the tip, which keeps every area.
    gap, reaches = GAP * 2 * np.pi, np.sqrt(2 - 2 * np.abs(up))[:, None]
    scale, middle = 1 / max(2 * np.pi, 2 * core + gap + 2 * DISC), DISC + 1j * (2 * core + gap + DISC)
    south = middle + 2 * DISC + gap + reaches[: half + 1] * (x - 1j * y)
    band = np.linspace(0, 2 * np.pi, segments + 1) + 1j * (lifts[half : half + rows + 1, None] + core)
    north = middle + reaches[half + rows :] * (x + 1j * y)
    south, band, north = ((each * scale).astype(np.complex64) for each in (south, band, north))
    fans = (south[1, 1:], south[1, :-1], south[0, 1:]), (north[-2, :-1], north[-2, 1:], north[-1, 1:])
    quads = (_at_corners(each) for each in (south[1:], band, north[:-1]))
    uvs = np.concatenate([*quads, *(np.stack(each, axis=1).ravel() for each in fans)])
    seams = _band_seams(surface, segments, rings + rows - 2, half - 1, rows)
    return replace(surface, uvs=uvs.view(np.float32).reshape(-1, 2), seams=seams)


def _at_corners(grid: Array) -> Array:
    """Return a grid's values at the corners of its quads, in the order of `quad_grid`."""
    corners = np.empty((len(grid) - 1, grid.shape[1] - 1, 4), grid.dtype)
    for index, values in enumerate((grid[:-1, :-1], grid[:-1, 1:], grid[1:, 1:], grid[1:, :-1])):
        corners[..., index] = values
    return corners.ravel()


def _band_seams(surface: Surface, columns: int, all_rows: int, first: int, rows: int) -> Array:
    """Return a mask of the edges round a band of some rows, in a mesh that starts with a wrapped grid."""
    seams = np.zeros(len(surface.edges), bool)
    along, across = np.split(seams[: (2 * all_rows + 1) * columns].reshape(-1, columns), [all_rows + 1])
    along[[first, first + rows]] = across[first : first + rows, 0] = True
    return seams


def _box_axis(half: int, flats: int, core: float) -> Floats:
    """Return each grid line's place on the core, the tangent of its bend, and its way over the surface."""
    bends = (
        np.concatenate([np.linspace(-1, 0, half + 1), np.zeros(flats), np.linspace(0, 1, half + 1)[1:]])
        * np.pi
        / 4
    )
    cores = np.concatenate([np.full(half, -core), np.linspace(-core, core, flats + 1), np.full(half, core)])
    return np.stack([cores, np.tan(bends).round(15), cores + bends + (core + np.pi / 4)])


def rounded_box(half: int, flats: tuple[int, ...], cores: tuple[float, ...], *, with_uvs: bool) -> Surface:
    """Return a box with `half` faces over each eighth of a turn, and `flats` along each straight part."""
    x, y, z = (_box_axis(half, *each) for each in zip(flats, cores, strict=True))
    nx, ny, nz = (each.shape[1] - 1 for each in (x, y, z))
    # The rim runs anticlockwise from the corner at −X and −Y.
    i = np.concatenate([np.arange(nx), np.full(ny, nx), np.arange(nx, 0, -1), np.zeros(ny, int)])
    j = np.concatenate([np.zeros(nx, int), np.arange(ny), np.full(nx, ny), np.arange(ny, 0, -1)])
    surface = _box_faces(i, j, nx, ny, nz)

    normals, start = empty_points(len(surface.positions)), 0
    inner_x, inner_y = x[:, None, 1:-1], y[:, 1:-1, None]
    sides = (x[:, None, i], y[:, None, j], z[:, :, None])
    for axes in sides, (inner_x, inner_y[:, ::-1], z[:, :1, None]), (inner_x, inner_y, z[:, -1:, None]):
        factors = 1 / np.sqrt(axes[0][1] ** 2 + axes[1][1] ** 2 + axes[2][1] ** 2)
        for axis, (core, tangent, _) in enumerate(axes):
            normal = normals[start : start + factors.size, axis].reshape(factors.shape)
            np.multiply(tangent, factors, out=normal)
            np.add(
                normal, core, out=surface.positions[start : start + factors.size, axis].reshape(factors.shape)
            )
        start += factors.size
    surface = replace(surface, normals=normals)
    if not with_uvs:
        return surface

    u, v, w = x[2], y[2], z[2]
    around = np.cumsum(np.concatenate([[0], *(np.diff(each) for each in (u, v, u, v))]))
    gap = GAP * around[-1]
    scale, top = 1 / max(around[-1], w[-1] + gap + v[-1]), u + 1j * (v[:, None] + w[-1] + gap)
    islands = around + 1j * w[:, None], top + u[-1] + gap, top
    uvs = np.concatenate([_at_corners((each * scale).astype(np.complex64)) for each in islands])
    return replace(
        surface, uvs=uvs.view(np.float32).reshape(-1, 2), seams=_band_seams(surface, len(i), nz, 0, nz)
    )


def _box_faces(i: Ints, j: Ints, nx: int, ny: int, nz: int) -> Surface:
    """Return a band round the rim (i, j), a bottom and a top, with their positions left to fill in."""
    rim, inner = len(i), (nx - 1) * (ny - 1)
    band, cap = (
        quad_grid(empty_points(rim * (nz + 1) + 2 * inner), nz, rim, wrap=True),
        quad_grid(np.empty(0), ny, nx),
    )
    parts = [(band.corner_verts, band.corner_edges, band.edges)]
    # The bottom's rows run back, so it faces down.
    for number, (row, rows) in enumerate([(0, ny - j), (nz, j)]):
        verts, on_rim = np.empty((ny + 1, nx + 1), np.int32), row * rim + np.arange(rim)
        verts[1:-1, 1:-1] = np.arange(inner).reshape(ny - 1, nx - 1) + (rim * (nz + 1) + number * inner)
        verts[rows, i] = on_rim
        left, lower = np.minimum(i, np.roll(i, -1)), np.minimum(rows, np.roll(rows, -1))
        shared = np.where(i != np.roll(i, -1), lower * nx + left, (ny + 1) * nx + lower * (nx + 1) + left)
        is_own = np.ones(len(cap.edges), bool)
        is_own[shared] = False
        edges = np.cumsum(is_own, dtype=np.int32) + np.int32(sum(len(each[2]) for each in parts) - 1)
        edges[shared] = on_rim
        own_ends = gather(verts.ravel(), select(cap.edges, is_own).ravel()).reshape(-1, 2)
        parts.append((gather(verts.ravel(), cap.corner_verts), gather(edges, cap.corner_edges), own_ends))
    corner_verts, corner_edges, all_edges = map(np.concatenate, zip(*parts, strict=True))
    return Surface(
        band.positions, corner_verts, even_starts(len(corner_verts) // 4, 4), all_edges, corner_edges
    )
