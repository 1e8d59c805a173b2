"""This module makes a closed surface from copies of one patch. Only the patch's rim is ever searched."""

import numpy as np

from ..parallel import in_shares
from .arrays import Array, Floats, Ints, distinct, empty_points, gather
from .surface import Surface, even_starts
from .topology import find_edges


class Stitching:
    """This numbers the vertices of all copies: first those on the rims, by key, then each copy's own."""

    def __init__(self, patch: Surface) -> None:
        self.patch = patch
        self._rim_edges = np.bincount(patch.corner_edges, minlength=len(patch.edges)) == 1
        self.rim = distinct(patch.edges[self._rim_edges].ravel())
        inside = np.ones(len(patch.positions), bool)
        inside[self.rim] = False
        self.inner = np.flatnonzero(inside)

    def join(self, rim_keys: Ints) -> Surface:
        """Return the surface without positions. Rim vertices with equal keys, (copies, rim), are merged."""
        patch, copies = self.patch, len(rim_keys)
        _, self._rim_sources, rim_verts = np.unique(rim_keys.ravel(), return_index=True, return_inverse=True)
        verts = _Numbering(self.rim, rim_verts.reshape(copies, -1), self.inner)

        rim_ends = verts.of(patch.edges[self._rim_edges].ravel()).reshape(-1, 2)
        shared, which = find_edges(rim_ends[:, 0], rim_ends[:, 1])
        inner_edges = np.flatnonzero(~self._rim_edges)
        edge_numbers = _Numbering(np.flatnonzero(self._rim_edges), which.reshape(copies, -1), inner_edges)
        edges = np.empty((len(shared) + copies * len(inner_edges), 2), np.int32)
        edges[: len(shared)] = shared
        own_ends = patch.edges.take(inner_edges, axis=0).ravel()
        verts.of(own_ends, out=edges[len(shared) :].reshape(copies, len(own_ends)))

        return Surface(
            np.empty((0, 3)),
            verts.of(patch.corner_verts).ravel(),
            even_starts(copies * patch.face_count, int(patch.face_starts[1])),
            edges,
            edge_numbers.of(patch.corner_edges).ravel(),
        )

    def points(self, rim_points: Floats) -> tuple[Floats, Floats]:
        """Return positions with the rims filled in, and a (3, copies, inner) view of the rest.

        `rim_points` has the shape (copies, rim, 3).
        """
        copies, shared = len(rim_points), len(self._rim_sources)
        positions = empty_points(shared + copies * len(self.inner))
        positions[:shared] = rim_points.reshape(-1, 3)[self._rim_sources]
        return positions, positions.T[:, shared:].reshape(3, copies, len(self.inner))

    def turned(self, rim_points: Floats, weights: Array, bases: Floats) -> Floats:
        """Return all positions.

        Each copy's inner points are `weights`, (inner, 3), of its three base vectors.
        """
        positions, inner = self.points(rim_points)
        columns = np.ascontiguousarray(weights.T)

        def fill(copies: slice) -> None:
            for copy in range(copies.start, copies.stop):
                np.einsum("ka,kn->an", bases[copy], columns, out=inner[:, copy])

        in_shares(len(bases), fill, len(weights))
        return positions


class _Numbering:
    """This maps a patch's vertices or edges to those of the whole surface, for each copy.

    The copies' own items differ only by an offset, and adding is several times as quick as looking up.
    """

    def __init__(self, shared: Ints, shared_numbers: Ints, own: Ints) -> None:
        self._shared_numbers = shared_numbers
        first_own = int(shared_numbers.max()) + 1
        self._offsets = first_own + len(own) * np.arange(len(shared_numbers), dtype=np.int32)[:, None]
        # Shared items count back from the end of `shared_numbers`, so a negative rank marks them.
        self._ranks = np.empty(len(shared) + len(own), np.int32)
        self._ranks[shared] = np.arange(-len(shared), 0, dtype=np.int32)
        self._ranks[own] = np.arange(len(own), dtype=np.int32)

    def of(self, items: Ints, out: Ints | None = None) -> Ints:
        """Return the items' indices in the whole surface, as (copies, items)."""
        ranks = gather(self._ranks, items)
        numbers = np.empty((len(self._offsets), len(items)), np.int32) if out is None else out
        on_rim = (ranks < 0).nonzero()[0]

        def fill(copies: slice) -> None:
            np.add(ranks, self._offsets[copies], out=numbers[copies])
            numbers[copies, on_rim] = self._shared_numbers[copies].take(ranks[on_rim], axis=1)

        in_shares(len(numbers), fill, len(items))
        return numbers
