"""This module edits a few faces of a large surface. The rest is copied once, and mostly keeps its indices."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from .arrays import Array, Bools, Ints, as_items, gather, matching, runs, starts_of
from .surface import Attribute, Loops, Surface, attributes_of, remapped, with_attributes
from .topology import edge_keys

_ORIGIN = Attribute("origin", "POINT", "INT")


def patch_of(surface: Surface, faces: Ints) -> Surface:
    """Return these faces alone. Each vertex, and any later copy of it, records its original index."""
    loops = Loops(surface.face_starts, faces)
    verts, corner_verts = np.unique(surface.corner_verts[loops.corners], return_inverse=True)
    edges, corner_edges = np.unique(surface.corner_edges[loops.corners], return_inverse=True)
    rows = {"POINT": verts, "EDGE": edges, "FACE": faces, "CORNER": loops.corners}
    patch = remapped(
        surface,
        {domain: partial(gather, indices=each) for domain, each in rows.items()},
        corner_verts=corner_verts.astype(np.int32),
        corner_edges=corner_edges.astype(np.int32),
        face_starts=starts_of(loops.sizes),
        edges=np.searchsorted(verts, surface.edges[edges]).astype(np.int32),
    )
    return replace(patch, extras={**patch.extras, _ORIGIN: verts})


def spliced(surface: Surface, kept: Bools, patch: Surface, is_lost: Bools, shared: Ints) -> Surface:
    """Return the `kept` faces, and then the patch in place of all others.

    `is_lost` marks the vertices that go, and their edges go too. A vertex of the patch is its origin if that
    stays and lies at the same place. `shared` has the edges that the patch may have in common with the rest.
    """
    origins = patch.extras[_ORIGIN]
    is_new = is_lost[origins] | (patch.positions != surface.positions[origins]).any(axis=1)
    verts = np.where(is_new, len(is_lost) + np.cumsum(is_new) - 1, origins).astype(np.int32)
    found = matching(edge_keys(*verts[patch.edges].T)[:, None], edge_keys(*surface.edges[shared].T)[:, None])
    edges = np.where(found < 0, len(surface.edges) + np.cumsum(found < 0) - 1, np.pad(shared, (0, 1))[found])
    ends_lost = gather(is_lost, surface.edges.ravel())
    points = _Compaction(is_lost, is_new)
    sides = _Compaction(ends_lost.view(np.uint16) > 0, found < 0)
    bounds = np.flatnonzero(np.diff(kept, prepend=False, append=False)).reshape(-1, 2)
    joiners: dict[str, Callable[[Array, Array], Array]] = {
        "POINT": points.rows,
        "EDGE": sides.rows,
        "FACE": partial(_concatenate_ranges, bounds),
        "CORNER": partial(_concatenate_ranges, surface.face_starts[bounds]),
    }
    others = attributes_of(patch)
    return with_attributes(
        surface,
        {each: joiners[each.domain](values, others[each]) for each, values in attributes_of(surface).items()},
        corner_verts=points.renumber(joiners["CORNER"](surface.corner_verts, verts[patch.corner_verts])),
        corner_edges=sides.renumber(joiners["CORNER"](surface.corner_edges, edges[patch.corner_edges])),
        face_starts=starts_of(joiners["FACE"](surface.face_sizes, patch.face_sizes)),
        edges=points.renumber(sides.rows(surface.edges, verts[patch.edges])),
        hints=replace(surface.hints, columns=0, rim=None),
    )


def _concatenate_ranges(bounds: Ints, values: Array, added: Array) -> Array:
    if 200 * len(bounds) > len(values):  # too many to copy one by one
        return np.concatenate(
            [values[runs(bounds[:, 0], np.diff(bounds)[:, 0])[1]], added], dtype=values.dtype
        )
    return np.concatenate([*(values[start:end] for start, end in bounds.tolist()), added], dtype=values.dtype)


class _Compaction:
    """Rows are added at the end, and then the last ones move into the places of those that are lost."""

    def __init__(self, is_lost: Bools, is_added: Bools) -> None:
        lost = np.flatnonzero(is_lost)
        total = len(is_lost) + np.count_nonzero(is_added)
        self._is_added = is_added
        self._count = total - len(lost)
        self._holes = lost[lost < self._count]
        stays = np.ones(len(lost), bool)
        stays[lost[lost >= self._count] - self._count] = False
        self._moved_rows = np.flatnonzero(stays)
        self._new_indices = np.zeros(len(lost), np.int32)
        self._new_indices[self._moved_rows] = self._holes

    def rows(self, values: Array, of_patch: Array) -> Array:
        result = np.ascontiguousarray(np.concatenate([values, of_patch[self._is_added]], dtype=values.dtype))
        items = as_items(result)
        items[self._holes] = items[self._count :][self._moved_rows]
        return result[: self._count]

    def renumber(self, indices: Ints) -> Ints:
        """Replace the indices of the rows that have moved, in place."""
        flat = indices.reshape(-1)
        moved = np.flatnonzero(flat >= self._count)
        flat[moved] = self._new_indices.take(flat[moved] - self._count)
        return indices
