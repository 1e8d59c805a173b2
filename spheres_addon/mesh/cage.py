"""A cage whose Catmull-Clark limit surface is the unit sphere.

Each vertex moves along its own direction, so UVs and relief stay in place. The limit surface is linear in the
cage, and so, very nearly, is each of its points' distance from the centre in the vertices' radii. Those are
fitted by least squares, with conjugate gradients, at the limit points of a subdivided cage.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from .arrays import Array, Floats, Ints
from .surface import Loops, Surface
from .topology import from_faces


@dataclass(frozen=True)
class _Linear:
    """A sparse matrix: output `rows[i]` gets `weights[i]` times input `columns[i]`."""

    rows: Ints
    columns: Ints
    weights: Floats

    @classmethod
    def of(cls, *terms: tuple[Array, Array, Array | float]) -> Self:
        return cls(*map(np.concatenate, zip(*(np.broadcast_arrays(*term) for term in terms), strict=True)))

    def apply(self, points: Floats) -> Floats:
        return np.stack([np.bincount(self.rows, self.weights * axis.take(self.columns)) for axis in points])

    def transposed(self) -> "_Linear":
        return _Linear(self.columns, self.rows, self.weights)


def fitted_cage(surface: Surface) -> Surface:
    """Of a closed surface on the unit sphere."""
    # Between the vertices, the limit surface of a fine cage has no room to stray.
    levels = 2 if surface.face_count < 1000 else 1 if surface.face_count < 20_000 else 0
    steps, finer = [], surface
    for _ in range(levels or int((surface.face_sizes != 4).any())):
        matrices, finer = _subdivided(finer)
        steps += matrices
    limit = _limit(finer)
    if not levels:
        own = limit.rows < len(surface.positions)
        limit = _Linear(limit.rows[own], limit.columns[own], limit.weights[own])
    steps.append(limit)
    directions = np.ascontiguousarray(surface.positions.T)
    radii = _least_squares(steps, directions) if levels else _interpolating(steps, directions)
    return replace(surface, positions=surface.positions * radii[:, None])


def _through(steps: Iterable[_Linear], points: Floats) -> Floats:
    for step in steps:
        points = step.apply(points)
    return points


def _interpolating(steps: list[_Linear], directions: Floats) -> Floats:
    radii = np.ones(directions.shape[1])
    for _ in range(2):
        radii /= np.linalg.norm(_through(steps, directions * radii), axis=0)
    return radii


def _least_squares(steps: list[_Linear], directions: Floats) -> Floats:
    back, radii = [step.transposed() for step in reversed(steps)], np.ones(directions.shape[1])
    for _ in range(2):  # the second round takes the samples' directions from the fitted cage
        points = _through(steps, directions * radii)
        distances = np.linalg.norm(points, axis=0)
        outward, errors = points / distances, 1 - distances
        search, last = np.zeros_like(radii), np.inf
        for _ in range(6):
            gradient = (_through(back, outward * errors) * directions).sum(axis=0)
            if (size := float(gradient @ gradient)) < 1e-24:
                break
            search, last = gradient + size / last * search, size
            effect = (_through(steps, directions * search) * outward).sum(axis=0)
            length = size / (effect @ effect)
            radii, errors = radii + length * search, errors - length * effect
    return radii


def _subdivided(surface: Surface) -> tuple[list[_Linear], Surface]:
    """One Catmull-Clark step, and its quads. The points are the old vertices, then faces, then edges."""
    loops, verts, (a, b) = Loops(surface.face_starts), surface.corner_verts, surface.edges.T
    count = int(verts.max()) + 1
    own, valence = np.arange(count), np.bincount(verts)
    middles, faces = loops.spread(count + loops.faces), count + loops.faces
    first_edge = count + surface.face_count
    halves, sides = first_edge + np.arange(len(a)), first_edge + surface.corner_edges
    share = 1.0 / valence**2
    with_middles = _Linear.of((own, own, 1.0), (middles, verts, loops.spread(1 / loops.sizes)))
    moved = _Linear.of(
        (own, own, 1 - 2 / valence),
        (a, b, share[a]),
        (b, a, share[b]),
        (verts, middles, share[verts]),
        (faces, faces, 1.0),
        (halves, a, 0.25),
        (halves, b, 0.25),
        (sides, middles, 0.25),
    )
    quads = np.stack([verts, sides, middles, sides[loops.preceding]], axis=1)
    return [with_middles, moved], from_faces(np.empty((0, 3)), quads)


def _limit(quads: Surface) -> _Linear:
    """A vertex of valence n ends at (n² itself + 4 its neighbours + its diagonal ones) / n(n + 5)."""
    corners = quads.corner_verts.reshape(-1, 4)
    verts, valence = corners.ravel(), np.bincount(corners.ravel())
    own, share = np.arange(len(valence)), 1 / (valence * (valence + 5.0))
    following, opposite = (np.roll(corners, -step, axis=1).ravel() for step in (1, 2))
    return _Linear.of(
        (own, own, valence**2 * share), (verts, following, 4 * share[verts]), (verts, opposite, share[verts])
    )
