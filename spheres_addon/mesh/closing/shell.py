"""This module joins two walls along their rims into a hollow solid."""

from dataclasses import replace

import numpy as np

from ..arrays import Array, as_float32, as_items, cross, gather, normalised, with_zeros
from ..surface import Change, Loops, Surface, remapped
from ..topology import joined, next_corners, reversed_faces


def both_walls(outer: Surface, inner: Surface) -> Surface:
    """Join two walls that have the same faces and winding. The inner one is flipped, and goes last."""
    return joined(outer, reversed_faces(remapped(inner, {"NORMAL": np.negative})))


def ready_for_flat_faces(wall: Surface) -> Surface:
    """Return it with its normals by corner, and with a flag for each face."""
    if wall.normals is not None:
        wall = replace(wall, normals=None, corner_normals=gather(wall.normals, wall.corner_verts))
    return replace(wall, flat_faces=np.zeros(wall.face_count, bool)) if wall.flat_faces is None else wall


def with_rims(walls: Surface) -> Surface:
    """Add a flat quad from each open edge of the outer wall to the inner. It stretches that edge's UVs."""
    verts, edges = len(walls.positions) // 2, len(walls.edges) // 2
    outer_edges = walls.corner_edges[: len(walls.corner_edges) // 2]
    starts = np.flatnonzero(gather(np.bincount(outer_edges) == 1, outer_edges))
    if not len(starts):
        return walls
    ends, faces = next_corners(walls, starts)
    a, b = walls.corner_verts[starts], walls.corner_verts[ends]

    upright = np.empty(verts, np.int32)  # each vertex of a rim starts exactly one of its edges
    upright[a] = np.arange(len(a))
    along = outer_edges[starts]
    added: dict[str, Array] = {
        "corner_verts": np.stack([b, a, a + verts, b + verts], axis=1).ravel(),
        "corner_edges": np.stack(
            [along, 2 * edges + upright[a], along + edges, 2 * edges + upright[b]], axis=1
        ).ravel(),
        "edges": np.stack([a, a + verts], axis=1),
        "face_starts": walls.face_starts[-1] + 4 * np.arange(1, len(a) + 1, dtype=np.int32),
        "flat_faces": np.ones(len(a), bool),
    }
    points = walls.positions
    onward = normalised(points[b].astype(float) - points[a])
    walls = ready_for_flat_faces(walls)
    if walls.corner_normals is not None:
        added["corner_normals"] = np.repeat(as_float32(normalised(cross(onward, points[a]))), 4, axis=0)
    if walls.uvs is not None:
        added["seams"] = np.empty(len(a), bool)
        added["seams"][upright[b]] = as_items(walls.uvs)[ends] != as_items(walls.uvs)[starts[upright[b]]]
        if walls.tangents is not None:
            runs_west = walls.uvs[ends, 0] < walls.uvs[starts, 0]
            onward[runs_west] *= -1
            added["tangents"] = np.repeat(as_float32(onward), 4, axis=0)
    corners = np.stack([ends, starts, starts, ends], axis=1).ravel()
    inherited: dict[str, Change] = {
        "CORNER": lambda data: np.concatenate([data, gather(data, corners)]),
        "FACE": lambda data: np.concatenate([data, data[faces]]),
        "EDGE": lambda data: with_zeros(data, len(data) + len(a)),
    }
    return remapped(
        walls,
        inherited,
        **{name: np.concatenate([getattr(walls, name), more]) for name, more in added.items()},
    )


def with_sharp_rims(shell: Surface) -> Surface:
    """Mark the edges of flat faces as sharp.

    Cycles blends a smooth face into a flat neighbour unless their edge is marked, and also if all edges are.
    """
    if shell.flat_faces is None or shell.flat_faces.all():
        return shell
    sharp = np.zeros(len(shell.edges), bool)
    sharp[shell.corner_edges[Loops(shell.face_starts, np.flatnonzero(shell.flat_faces)).corners]] = True
    if sharp.all() and shell.corner_normals is None:
        return replace(shell, flat_faces=np.ones(shell.face_count, bool))
    return replace(shell, sharp_edges=sharp)
