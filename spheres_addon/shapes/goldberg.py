"""A Goldberg polyhedron has a tile for each vertex of a geodesic sphere, with a corner in each triangle.

This is the geodesic sphere's dual: triangle t becomes vertex t, vertex v becomes tile v, and each edge keeps
its number. The corners are the triangles' middles, warped so that the tiles' areas are even.
"""

import numpy as np

from ..mesh.arrays import Array, Floats, Ints, empty_points, gather
from ..mesh.stitching import Stitching
from ..mesh.surface import Surface, even_starts
from .geodesic import Warp, geodesic_topology, lattice_patch
from .solids import icosahedron

PENTAGONS = 12


def goldberg(resolution: int, skew: int, warp: Warp) -> Surface:
    """Return a Goldberg polyhedron. The pentagons are the first tiles."""
    patch = lattice_patch(resolution, skew)
    surface = _dual(geodesic_topology(icosahedron(), Stitching(patch))[0])
    surface.positions = tile_corners(patch, warp)
    surface.tile_ids = np.arange(surface.face_count, dtype=np.int32)
    return surface


def tile_corners(patch: Surface, warp: Warp) -> Floats:
    """Return the middles of the patch's triangles, on each face of the icosahedron in turn."""
    triangles = patch.corner_verts.reshape(-1, 3).T
    middles = np.stack([weights.take(triangles).sum(axis=0) for weights in patch.positions.T]).T
    weights = warp(middles / (3 * patch.face_count))
    bases = icosahedron().corners[icosahedron().faces]
    columns = np.ascontiguousarray(
        weights.T / np.linalg.norm(np.einsum("nk,ka->an", weights, bases[0]), axis=0)
    )
    corners = empty_points(len(bases) * patch.face_count)
    for basis, target in zip(bases, corners.T.reshape(3, len(bases), -1).swapaxes(0, 1), strict=True):
        np.einsum("ka,kn->an", basis, columns, out=target)
    return corners


def _dual(triangles: Surface) -> Surface:
    """Return the dual, without positions. The first twelve vertices have five edges, and all others six.

    Edge e has the halves 2e and 2e + 1, one for each direction, and each half leaves exactly one corner.
    From a corner, the half that arrives there, reversed, leaves the next corner anticlockwise round the same
    vertex. Six such steps walk round all tiles at once; a pentagon's sixth repeats its first, and is dropped.
    """
    verts = triangles.corner_verts.reshape(-1, 3)
    count = triangles.face_count // 2 + 2
    corners = np.arange(verts.size, dtype=np.int32)
    halves = 2 * triangles.corner_edges.reshape(-1, 3) + (verts > np.roll(verts, -1, axis=1))
    corner_of = np.empty_like(corners)
    corner_of[halves.ravel()] = corners
    arriving = np.roll(halves, 1, axis=1).ravel()

    corner = np.empty(count, np.int32)
    corner[verts.ravel()] = corners
    tile_verts, tile_edges = np.empty((2, count, 6), np.int32)
    for step in range(6):
        half = gather(arriving, corner)
        tile_verts[:, step], tile_edges[:, step] = corner // 3, half >> 1
        corner = gather(corner_of, half ^ 1)

    def flattened(rows: Array) -> Ints:
        row = rows.ravel()[PENTAGONS:]
        row[: 5 * PENTAGONS] = rows[:PENTAGONS, :5].flatten()
        return row

    starts = even_starts(count, 6) - np.int32(PENTAGONS)
    starts[:PENTAGONS] = 5 * np.arange(PENTAGONS)
    edges = (corner_of // 3).reshape(-1, 2)
    return Surface(np.empty((0, 3)), flattened(tile_verts), starts, edges, flattened(tile_edges))
