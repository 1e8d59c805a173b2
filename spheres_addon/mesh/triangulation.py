"""This module divides convex faces into triangles."""

from dataclasses import replace

import numpy as np

from .arrays import Array, Ints, as_items, blocks, gather, select, with_zeros
from .surface import Surface, even_starts, faces_by_size, remapped


def _fan(size: int) -> list[int]:
    return [corner for second in range(1, size - 1) for corner in (0, second, second + 1)]


def triangle_corners(surface: Surface) -> Ints | None:
    """Return the three corners of each triangle in one array, or None if the faces are those triangles."""
    if len(surface.corner_verts) == 3 * surface.face_count:
        return None
    if surface.hints.triangle_corners is not None:
        return surface.hints.triangle_corners
    return np.concatenate(
        [
            (surface.face_starts[:-1][faces, None] + np.array(_fan(size), np.int32)).ravel()
            for size, faces, _ in faces_by_size(surface)
        ]
    )


def in_triangles(surface: Surface, per_corner: Array) -> Array:
    """Return the values at each triangle's corners, as rows of three."""
    corners = triangle_corners(surface)
    return (per_corner if corners is None else gather(per_corner, corners)).reshape(-1, 3)


def _copy_columns(source: Array, columns: list[int], target: Array) -> None:
    for block in blocks(len(source)):
        for place, column in enumerate(columns):
            target[block, place] = source[block, column]


def triangulated(surface: Surface) -> Surface:
    """Divide each face into a fan from its first corner, which is also how Blender draws a quad.

    The triangles come in the order of their faces' sizes, then of their faces.
    """
    groups = list(faces_by_size(surface))
    count = len(surface.corner_verts) - 2 * surface.face_count
    if count == surface.face_count:
        return surface

    def fanned(data: Array) -> Array:
        result = np.empty((3 * count, *data.shape[1:]), data.dtype)
        free = as_items(result)
        for size, _, corners in groups:
            source, columns = as_items(data)[corners].reshape(-1, size), _fan(size)
            filled, free = np.split(free, [len(source) * len(columns)])
            _copy_columns(source, columns, filled.reshape(-1, len(columns)))
        return result

    def repeated(data: Array) -> Array:
        return np.concatenate([np.repeat(select(data, faces), size - 2) for size, faces, _ in groups])

    added = count - surface.face_count
    edges = np.concatenate([surface.edges, np.empty((added, 2), np.int32)])
    corner_edges = fanned(surface.corner_edges)
    first_edge, first_corner = len(surface.edges), 0
    for size, _, corners in groups:
        faces = surface.corner_verts[corners].reshape(-1, size)
        end = first_corner + len(faces) * 3 * (size - 2)
        sides = corner_edges[first_corner:end].reshape(len(faces), size - 2, 3)
        for diagonal in range(size - 3):
            new = edges[first_edge : first_edge + len(faces)]
            new[:, 0], new[:, 1] = faces[:, 0], faces[:, diagonal + 2]
            indices = np.arange(first_edge, first_edge + len(faces), dtype=np.int32)
            sides[:, diagonal, 2] = sides[:, diagonal + 1, 0] = indices
            first_edge += len(faces)
        first_corner = end

    return remapped(
        surface,
        {"CORNER": fanned, "FACE": repeated, "EDGE": lambda data: with_zeros(data, len(edges))},
        corner_verts=fanned(surface.corner_verts),
        face_starts=even_starts(count, 3),
        edges=edges,
        corner_edges=corner_edges,
        hints=replace(surface.hints, columns=0),
    )
