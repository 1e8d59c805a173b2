"""A cube sphere is a square grid on each face of a cube, warped and projected."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from ..mesh.arrays import Array, Floats, empty_points
from ..mesh.grids import quad_grid
from ..mesh.stitching import Stitching
from ..mesh.surface import Hints, Surface, hinted
from ..parallel import in_shares
from ..projection.charts import CUBE_FACES
from ..projection.coordinates import map_points

# A warp takes even grid coordinates (s, t) in 0..1 and returns the warped s. The warped t is the same with
# the two exchanged.
Warp = Callable[[Floats, Floats], Floats]


def face_grid(resolution: int, warp: Warp, rows: range, columns: range) -> Surface:
    """Return some quads of the face about +Z, with `grid_points` in whole steps of 2 from −n to n.

    A point's value depends on nothing but its grid coordinates, so pieces and faces meet bit for bit.
    """
    s, t = (2 * np.arange(part.start, part.stop + 1) - resolution for part in (columns, rows))
    s_sizes, s_indices = np.unique(np.abs(s), return_inverse=True)
    t_sizes, t_indices = np.unique(np.abs(t), return_inverse=True)
    across, up = s_sizes[None, :] / resolution, t_sizes[:, None] / resolution
    x, y = (np.where(a == 1, 1.0, warp(a, b) + np.zeros_like(b)) for a, b in ((across, up), (up, across)))
    z = 1 / np.sqrt(1 + (x * x + y * y))

    shape = len(t), len(s)
    positions = empty_points(len(t) * len(s))
    grid_points = np.empty((3, len(t) * len(s)), np.int32).T
    for axis, (size, steps) in enumerate([(x * z, s), (y * z, t[:, None]), (z, np.array(resolution))]):
        mirrored = size.take(s_indices, axis=1).take(t_indices, axis=0)
        np.multiply(mirrored, np.sign(steps), out=positions[:, axis].reshape(shape))
        grid_points[:, axis].reshape(shape)[:] = steps

    surface = quad_grid(positions, len(rows), len(columns))
    surface.hints = Hints(grid_points=grid_points)
    # Quads are drawn with the diagonal from their first corner: aim it at the cube's corner, the short way.
    left, below = np.count_nonzero(s[:-1] + s[1:] < 0), np.count_nonzero(t[:-1] + t[1:] < 0)
    for corners in surface.corner_verts, surface.corner_edges:
        quads = corners.reshape(len(rows), len(columns), 4)
        for quadrant in quads[:below, left:], quads[below:, :left]:
            quadrant[:] = np.roll(quadrant, -1, axis=2)
    return surface


def _rotate_to_face(points: Floats, face: int, result: Array) -> Array:
    """Rotate points about +Z to a face of the cube, and write them to `result`, (3, points)."""
    for source, row in enumerate(CUBE_FACES[face]):
        axis = int(np.abs(row).argmax())
        # Subtracting from zero, unlike negating, never gives −0.
        operation = np.add if row[axis] > 0 else np.subtract
        operation(0, points[:, source], out=result[axis])
    return result.T


def cube_sphere(resolution: int, warp: Warp, *, with_grid: bool = False) -> Surface:
    """Return a cube sphere. Its sides are in cube-map order, each row by row from the bottom of its image."""
    whole = range(resolution)
    patch = face_grid(resolution, warp, whole, whole)
    stitching = Stitching(patch)
    assert patch.hints.grid_points is not None
    rim_steps = patch.hints.grid_points[stitching.rim] @ CUBE_FACES + resolution
    surface = stitching.join(rim_steps @ (2 * resolution + 1) ** np.arange(3, dtype=np.int64))

    def on_all_faces(points: Floats) -> Array:
        result, inner = stitching.points(points[stitching.rim] @ CUBE_FACES + 0.0)
        own = points.T.take(stitching.inner, axis=1).T
        in_shares(
            6,
            lambda faces: [_rotate_to_face(own, face, inner[:, face]) for face in range(6)[faces]],
            len(own),
        )
        return result

    surface.positions = on_all_faces(patch.positions)
    return hinted(
        surface,
        grid_points=on_all_faces(patch.hints.grid_points) if with_grid else None,
        map_points=partial(_map_points, surface.positions, len(stitching.inner)),
    )


def _map_points(positions: Floats, per_face: int) -> Floats:
    """Return each vertex's lat/lon UV.

    Angles are slow to find, so only the rims, one side and the top are measured, and the rest are rotated
    copies.
    """
    rims = len(positions) - 6 * per_face
    result = np.empty((len(positions), 2), np.float32)
    faces = result[rims:].reshape(6, per_face, 2)
    result[: rims + per_face] = map_points(positions[: rims + per_face])
    faces[2] = map_points(positions[rims + 2 * per_face : rims + 3 * per_face])
    np.subtract(1, faces[2], out=faces[3])
    u = faces[0, :, 0]
    for face, turn in (1, np.float32(0.5) - (u >= 0.5)), (4, -0.25), (5, 0.25):
        faces[face, :, 0], faces[face, :, 1] = u + turn, faces[0, :, 1]
    return result


def cube_chunk(resolution: int, warp: Warp, face: int, rows: range, columns: range) -> Surface:
    surface = face_grid(resolution, warp, rows, columns)
    assert surface.hints.grid_points is not None
    positions, grid_points = (
        _rotate_to_face(points, face, np.empty_like(points.T))
        for points in (surface.positions, surface.hints.grid_points)
    )
    # Subdivision Surface would round off an uncreased corner, and open a hole between the chunks.
    creases = np.zeros((len(rows) + 1, len(columns) + 1), np.float32)
    creases[:: len(rows), :: len(columns)] = 1
    on_rim = np.ones(creases.shape, bool)
    on_rim[1:-1, 1:-1] = False
    return replace(
        surface,
        positions=positions,
        creases=creases.ravel(),
        hints=Hints(grid_points=grid_points, is_chunk=True, rim=np.flatnonzero(on_rim)),
    )
