"""This module fits a cage whose Catmull-Clark limit surface is the unit sphere.

Each vertex moves along its own direction, so UVs and relief stay in place. The limit surface is linear in the
cage, and so, very nearly, is each of its points' distance from the centre in the vertices' radii. Those are
fitted by least squares, with conjugate gradients, at the limit points of a subdivided cage.
"""

from collections.abc import Iterable
from dataclasses import replace
from typing import Self

import numpy as np

from ..frozen import frozen
from .arrays import Array, Floats, Ints
from .surface import Loops, Surface
from .topology import from_faces


@frozen()
class _SparseMatrix:
    """In this sparse matrix, output `rows[i]` gets `weights[i]` times input `columns[i]`."""

    rows: Ints
    columns: Ints
    weights: Floats

    @classmethod
    def of(cls, *terms: tuple[Array, Array, Array | float]) -> Self:
        return cls(*map(np.concatenate, zip(*(np.broadcast_arrays(*term) for term in terms), strict=True)))

    def apply(self, points: Floats) -> Floats:
        return np.stack([np.bincount(self.rows, self.weights * axis.take(self.columns)) for axis in points])

    def transposed(self) -> "_SparseMatrix":
        return _SparseMatrix(self.columns, self.rows, self.weights)


def fitted_cage(surface: Surface) -> Surface:
    """Return the subdivision cage for a closed surface on the unit sphere."""
    # A fine cage needs fewer samples, since its limit surface has no room to stray between the vertices.
    levels = 2 if surface.face_count < 1000 else 1 if surface.face_count < 20_000 else 0
    subdivisions = levels
    if not levels and (surface.face_sizes != 4).any():
        subdivisions = 1  # the limit formula needs quads
    steps: list[_SparseMatrix] = []
    finer = surface
    for _ in range(subdivisions):
        matrices, finer = _subdivided(finer)
        steps += matrices
    limit = _limit_matrix(finer)
    if not levels:
        is_original = limit.rows < len(surface.positions)
        limit = _SparseMatrix(limit.rows[is_original], limit.columns[is_original], limit.weights[is_original])
    steps.append(limit)
    directions = np.ascontiguousarray(surface.positions.T)
    radii = _least_squares_radii(steps, directions) if levels else _interpolating_radii(steps, directions)
    return replace(surface, positions=surface.positions * radii[:, None])


def _apply_all(steps: Iterable[_SparseMatrix], points: Floats) -> Floats:
    for step in steps:
        points = step.apply(points)
    return points


def _interpolating_radii(steps: list[_SparseMatrix], directions: Floats) -> Floats:
    radii = np.ones(directions.shape[1])
    for _ in range(2):
        radii /= np.linalg.norm(_apply_all(steps, directions * radii), axis=0)
    return radii


def _least_squares_radii(steps: list[_SparseMatrix], directions: Floats) -> Floats:
    transposes = [step.transposed() for step in reversed(steps)]
    radii = np.ones(directions.shape[1])
    for _ in range(2):  # the second round takes the samples' directions from the fitted cage
        points = _apply_all(steps, directions * radii)
        distances = np.linalg.norm(points, axis=0)
        outward = points / distances
        errors = 1 - distances
        search: Floats = np.zeros_like(radii)
        last_squared_norm = np.inf
        for _ in range(6):
            gradient = (_apply_all(transposes, outward * errors) * directions).sum(axis=0)
            squared_norm = float(gradient @ gradient)
            if squared_norm < 1e-24:
                break
            search = gradient + squared_norm / last_squared_norm * search
            last_squared_norm = squared_norm
            effect = (_apply_all(steps, directions * search) * outward).sum(axis=0)
            step_length = squared_norm / (effect @ effect)
            radii = radii + step_length * search
            errors = errors - step_length * effect
    return radii


def _subdivided(surface: Surface) -> tuple[list[_SparseMatrix], Surface]:
    """Return the matrices of one Catmull-Clark step, and the quads that it makes.

    The new points are the old vertices, then one for each face, then one for each edge.
    """
    loops = Loops(surface.face_starts)
    verts = surface.corner_verts
    a, b = surface.edges.T
    count = int(verts.max()) + 1
    valence = np.bincount(verts)
    old_points = np.arange(count)
    face_points = count + loops.faces
    corner_face_points = loops.spread(face_points)
    first_edge_point = count + surface.face_count
    edge_points = first_edge_point + np.arange(len(a))
    corner_edge_points = first_edge_point + surface.corner_edges
    weights = 1.0 / valence**2
    add_face_points = _SparseMatrix.of(
        (old_points, old_points, 1.0), (corner_face_points, verts, loops.spread(1 / loops.sizes))
    )
    smooth = _SparseMatrix.of(
        (old_points, old_points, 1 - 2 / valence),
        (a, b, weights[a]),
        (b, a, weights[b]),
        (verts, corner_face_points, weights[verts]),
        (face_points, face_points, 1.0),
        (edge_points, a, 0.25),
        (edge_points, b, 0.25),
        (corner_edge_points, corner_face_points, 0.25),
    )
    quads = np.stack(
        [verts, corner_edge_points, corner_face_points, corner_edge_points[loops.preceding]], axis=1
    )
    return [add_face_points, smooth], from_faces(np.empty((0, 3)), quads)


def _limit_matrix(quads: Surface) -> _SparseMatrix:
    """Return the matrix that takes each vertex to the limit surface.

    A vertex of valence n ends at (n² itself + 4 its neighbours + its diagonal ones) / n(n + 5).
    """
    corners = quads.corner_verts.reshape(-1, 4)
    verts = corners.ravel()
    valence = np.bincount(verts)
    own = np.arange(len(valence))
    weights = 1 / (valence * (valence + 5.0))
    following, opposite = (np.roll(corners, -step, axis=1).ravel() for step in (1, 2))
    return _SparseMatrix.of(
        (own, own, valence**2 * weights),
        (verts, following, 4 * weights[verts]),
        (verts, opposite, weights[verts]),
    )
