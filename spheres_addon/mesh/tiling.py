"""These functions work on any closed surface whose faces are convex tiles."""

from dataclasses import replace

import numpy as np

from .arrays import Array, Floats, Ints, blocks, cross, dot, gather, normalised
from .surface import Loops, Surface


def tile_centres(surface: Surface) -> Floats:
    corners = gather(surface.positions, surface.corner_verts)
    return normalised(np.add.reduceat(corners, surface.face_starts[:-1]))


def parted(surface: Surface, gap: float) -> Surface:
    """Give each tile corners of its own, moved towards its centre by the fraction `gap`."""
    centres, corners = tile_centres(surface), gather(surface.positions, surface.corner_verts)
    own = np.arange(len(corners), dtype=np.int32)
    edges = np.stack([own, own + 1], axis=1)
    edges[surface.face_starts[1:] - 1, 1] = surface.face_starts[:-1]
    positions = normalised(corners * (1 - gap) + np.repeat(centres * gap, surface.face_sizes, axis=0))
    return replace(
        surface,
        positions=positions,
        corner_verts=own,
        edges=edges,
        corner_edges=own.copy(),
        hints=replace(surface.hints, separate_tile_centres=centres),
    )


def corner_table(surface: Surface) -> tuple[Array, Array]:
    """Return a row of corners for each face, and a mask of the entries that are not padding.

    A smaller face is padded by starting over.
    """
    columns, sizes = np.arange(surface.face_sizes.max(), dtype=np.int32), surface.face_sizes[:, None]
    return surface.face_starts[:-1, None] + columns % sizes, columns < sizes


def neighbours(surface: Surface) -> Ints:
    """Return, for each face, the face across each of its edges in turn, padded with −1."""
    faces = np.repeat(np.arange(surface.face_count), surface.face_sizes)
    across = np.bincount(surface.corner_edges, faces).astype(np.int32)[surface.corner_edges] - faces
    table, own = corner_table(surface)
    return np.where(own, across[table], -1).astype(np.int32)


def solid_angles(surface: Surface) -> Floats:
    loops = Loops(surface.face_starts)
    a = gather(surface.positions, surface.corner_verts)
    b, c = a[loops.following], loops.spread(tile_centres(surface))
    halves = np.arctan2(dot(cross(a - c, b - c), c), 1 + dot(a, b) + dot(b, c) + dot(c, a))
    return 2 * loops.reduce(np.add, halves)


class TileFinder:
    """A search starts at a tile in the same bin of a cube, and steps over edges until it is inside."""

    def __init__(self, surface: Surface) -> None:
        verts = surface.corner_verts[corner_table(surface)[0]].T
        points = surface.positions
        self._across = neighbours(surface)
        self._sides = np.stack(
            [cross(points[a], points[b]).T for a, b in zip(verts, np.roll(verts, -1, axis=0), strict=True)]
        )
        size = max(int(np.sqrt(surface.face_count / 40)), 1)
        starts: Ints = np.zeros(6 * size**2, np.int32)
        starts[cube_bins(tile_centres(surface), size)] = np.arange(surface.face_count)
        self._grid = size, starts  # as one, since threads share it

    def expect(self, count: int) -> None:
        """Refine the grid so that most searches start in their own tile, if `count` searches repay it."""
        if (size := int(np.sqrt(min(count / 10, 16 * len(self._across)) / 6))) > 2 * self._grid[0]:
            face, s, t = np.indices((6, size, size)).reshape(3, -1)
            local = np.stack([np.ones(len(s)), (2 * s + 1) / size - 1, (2 * t + 1) / size - 1], axis=1)
            middles = np.take_along_axis(local, (np.arange(3) - face[:, None] // 2) % 3, axis=1)
            self._grid = size, self.faces_at(middles * (1 - face[:, None] % 2 * 2))

    def faces_at(self, directions: Floats) -> Ints:
        size, starts = self._grid
        faces = np.empty(len(directions), np.int32)
        for block in blocks(len(faces)):
            walking = np.arange(block.start, block.stop)
            x, y, z = np.ascontiguousarray(directions[block].T)
            here = starts[cube_bins(directions[block], size)].astype(np.intp)
            while len(walking):
                faces[walking] = here
                insides = np.stack(
                    [a.take(here) * x + b.take(here) * y + c.take(here) * z for a, b, c in self._sides]
                )
                outside = np.flatnonzero(insides.min(axis=0) < -1e-15)
                here = self._across[here[outside], insides[:, outside].argmin(axis=0)].astype(np.intp)
                walking, x, y, z = (each[outside] for each in (walking, x, y, z))
        return faces


def cube_bins(directions: Floats, size: int) -> Ints:
    """Return the bin that each direction meets, on a cube with `size` × `size` bins on each side."""
    x, y, z = directions.T
    along_x = np.abs(x) >= np.maximum(np.abs(y), np.abs(z))
    along_y = ~along_x & (np.abs(y) >= np.abs(z))
    major, *others = (
        np.where(along_x, a, np.where(along_y, b, c)) for a, b, c in ((x, y, z), (y, z, x), (z, x, y))
    )
    s, t = (np.minimum((each / major + 1) / 2 * size, size - 1).astype(int) for each in others)
    return ((4 - 4 * along_x - 2 * along_y + (major < 0)) * size + s) * size + t
