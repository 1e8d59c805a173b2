"""This module makes rectangular grids of quads, with their edges."""

import numpy as np

from .arrays import Array, Floats
from .surface import Surface, even_starts


def _fill_rows(target: Array, first_row: Array, step: int, rows: int) -> None:
    offsets = np.arange(rows, dtype=np.int32)[:, None] * np.int32(step)
    row = first_row.astype(np.int32).ravel()
    np.add(row, offsets, out=target.reshape(-1)[: rows * len(row)].reshape(rows, len(row)))


def quad_grid(positions: Floats, rows: int, columns: int, *, wrap: bool = False, fans: int = 0) -> Surface:
    """Return `rows` × `columns` quads over vertices that run row by row, rightwards and then up.

    The edges along the rows come first. With `wrap` the last column joins the first. The arrays end
    with room for `fans` rows of triangles and their spokes, which the caller fills.
    """
    width = columns if wrap else columns + 1
    left = np.arange(columns)
    right = (left + 1) % width
    along, across = (rows + 1) * columns, rows * width
    quads, triangles = rows * columns, fans * columns

    corner_verts = np.empty(4 * quads + 3 * triangles, np.int32)
    _fill_rows(corner_verts, np.stack([left, right, right + width, left + width], axis=1), width, rows)
    edges = np.empty((along + across + fans * width, 2), np.int32)
    _fill_rows(edges, np.stack([left, right], axis=1), width, rows + 1)
    _fill_rows(edges[along:], np.arange(width)[:, None] + [0, width], width, rows)
    corner_edges = np.empty_like(corner_verts)
    sides = np.stack([left, along + right, left + columns, along + left], axis=1)
    _fill_rows(corner_edges, sides, columns, rows)
    if not wrap:  # each row has one more edge across it than along it
        extra_edges = np.arange(rows, dtype=np.int32)[:, None]
        corner_edges[: 4 * quads].reshape(rows, 4 * columns)[:, 1::2] += extra_edges

    starts = even_starts(quads + triangles, 4)
    starts[quads:] -= np.arange(triangles + 1, dtype=np.int32)
    return Surface(positions, corner_verts, starts, edges, corner_edges)
