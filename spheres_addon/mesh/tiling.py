"""What can be done with any closed surface whose faces are convex tiles."""

from dataclasses import replace

import numpy as np

from .arrays import Array, Floats, Ints, blocks, cross, dot, gather, normalised
from .surface import Loops, Surface


def tile_centres(surface: Surface) -> Floats:
    corners = gather(surface.positions, surface.corner_verts)
    return normalised(np.add.reduceat(corners, surface.face_starts[:-1]))


def parted(surface: Surface, gap: float) -> Surface:
    """Each tile with corners of its own, moved towards its centre by this share of the way."""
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
        hints=replace(surface.hints, parted_centres=centres),
    )


def _corner_table(surface: Surface) -> tuple[Array, Array]:
    """A row of corners for each face, where a smaller face starts over, and which entries are its own."""
    places, sizes = np.arange(surface.face_sizes.max(), dtype=np.int32), surface.face_sizes[:, None]
    return surface.face_starts[:-1, None] + places % sizes, places < sizes


def neighbours(surface: Surface) -> Ints:
    """For each face, the face across each of its edges in turn, and then −1."""
    faces = np.repeat(np.arange(surface.face_count), surface.face_sizes)
    across = np.bincount(surface.corner_edges, faces).astype(np.int32)[surface.corner_edges] - faces
    table, own = _corner_table(surface)
    return np.where(own, across[table], -1).astype(np.int32)


def solid_angles(surface: Surface) -> Floats:
    loops, a = Loops(surface.face_starts), gather(surface.positions, surface.corner_verts)
    b, c = a[loops.following], loops.spread(tile_centres(surface))
    halves = np.arctan2(dot(cross(a - c, b - c), c), 1 + dot(a, b) + dot(b, c) + dot(c, a))
    return 2 * loops.reduce(np.add, halves)


class TileFinder:
    """Starts at a tile in the same cell of a coarse grid, and steps over edges until it is inside."""

    def __init__(self, surface: Surface) -> None:
        self._points, self._across = surface.positions, neighbours(surface)
        self._verts = surface.corner_verts[_corner_table(surface)[0]]
        self._size = max(int(np.sqrt(surface.face_count / 40)), 1)
        self._starts = np.zeros(6 * self._size**2, np.int32)
        self._starts[self._cells(tile_centres(surface))] = np.arange(surface.face_count)

    def _cells(self, directions: Floats) -> Ints:
        axis = np.abs(directions).argmax(axis=1)
        major, *others = np.take_along_axis(directions, (axis[:, None] + np.arange(3)) % 3, axis=1).T
        s, t = (
            np.minimum((each / major + 1) / 2 * self._size, self._size - 1).astype(int) for each in others
        )
        return ((2 * axis + (major < 0)) * self._size + s) * self._size + t

    def faces_at(self, directions: Floats) -> Ints:
        faces = self._starts[self._cells(directions)]
        for block in blocks(len(faces)):
            walking = np.arange(block.start, block.stop)
            while len(walking):
                towards = directions[walking, None]
                corners = self._points[self._verts[faces[walking]]] - towards
                insides = dot(np.cross(corners, np.roll(corners, -1, axis=1)), towards)
                outside = insides.min(axis=1) < 0
                walking, edges = walking[outside], insides.argmin(axis=1)[outside]
                faces[walking] = self._across[faces[walking], edges]
        return faces
