"""Most formats hold values only on vertices. A vertex is copied wherever its corners' values differ."""

from collections.abc import Mapping
from typing import NamedTuple, TypeVar

import numpy as np

from ..mesh.arrays import Array, Bools, Floats, Ints, as_float32, blocks, gather, unit_or_up
from ..mesh.surface import Surface

Key = TypeVar("Key")
Column = tuple[str, Array]  # a domain and its values

# After this many copies of a vertex, its other corners each get their own. Only poles have so many.
_MOST_COPIES = 8


class Vertices(NamedTuple):
    of_corners: Ints
    columns: dict


def as_vertices(surface: Surface, columns: Mapping[Key, Column]) -> Vertices:
    """Return the new vertex of each corner, and each column's values on those vertices."""
    at_corners = {
        key: np.repeat(values, surface.face_sizes, axis=0) if domain == "FACE" else values
        for key, (domain, values) in columns.items()
        if domain != "POINT"
    }
    of_corners, corners = _split(surface.corner_verts, len(surface.positions), list(at_corners.values()))
    verts = gather(surface.corner_verts, corners)
    return Vertices(
        of_corners,
        {
            key: gather(at_corners[key], corners) if key in at_corners else gather(values, verts)
            for key, (_, values) in columns.items()
        },
    )


def _split(corner_verts: Ints, count: int, columns: list[Array]) -> tuple[Ints, Ints]:
    """Return the new vertex of each corner, and one corner of each new vertex."""
    of_corners, found = np.empty_like(corner_verts), list[Array]()
    waiting: Array | None = None  # At first, all corners wait.
    for _ in range(_MOST_COPIES):
        verts = corner_verts if waiting is None else corner_verts[waiting]
        # Each vertex takes the values of one waiting corner, and serves all that have the same.
        chosen = np.full(count, -1, np.int32)
        for block in blocks(len(verts)):
            chosen[verts[block]] = np.arange(block.start, block.stop) if waiting is None else waiting[block]
        numbers = np.cumsum(chosen >= 0, dtype=np.int32) + np.int32(sum(map(len, found)) - 1)
        of_corners[slice(None) if waiting is None else waiting] = gather(numbers, verts)
        found.append(chosen[chosen >= 0])
        differing = np.flatnonzero(_differs(columns, waiting, chosen, verts)).astype(np.int32)
        if not len(waiting := differing if waiting is None else waiting[differing]):
            break
    assert waiting is not None
    of_corners[waiting] = np.arange(len(waiting)) + sum(map(len, found))
    return of_corners, np.concatenate([*found, waiting])


def _differs(columns: list[Array], corners: Ints | None, chosen: Ints, verts: Ints) -> Bools:
    """Return which of these corners differ in any bit from the one that was chosen for their vertex."""
    result = np.zeros(len(verts), bool)
    for column in columns:
        rows = np.ascontiguousarray(column).reshape(len(column), -1)
        words = rows.view(np.uint64 if rows[0].nbytes % 8 == 0 else f"u{rows.itemsize}")
        at_verts = gather(words, chosen)
        for block in blocks(len(verts)):
            own = words[block] if corners is None else words.take(corners[block], axis=0)
            for is_other in (own != at_verts.take(verts[block], axis=0)).T:
                result[block] |= is_other
    return result


def placed(points: Floats, matrix: Floats) -> Floats:
    """Return points in single precision, after a 4 × 4 matrix."""
    if np.array_equal(matrix, np.eye(4)):
        return points.astype(np.float32, copy=False)
    return as_float32(points @ matrix[:3, :3].T + matrix[:3, 3])


def turned(normals: Floats, matrix: Floats) -> Floats:
    """Return normals in single precision, after a 4 × 4 matrix."""
    if np.array_equal(matrix[:3, :3], np.eye(3)):
        return normals.astype(np.float32, copy=False)
    return as_float32(unit_or_up(normals @ np.linalg.pinv(matrix[:3, :3])))


def facing_out(triangles: Ints, matrix: Floats) -> Ints:
    """Return the triangles with their fronts in front, after a matrix that may mirror them."""
    return triangles[:, ::-1] if np.linalg.det(matrix[:3, :3]) < 0 else triangles
