"""Polygons are filled on a flat lat/lon map. Where two regions overlap, the later one lies on top."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from ..files.decoding import library
from ..mesh.arrays import Bools, Floats, Ints, runs
from ..parallel import BLOCK

# This takes points and the edges between them. It returns the points, with any crossings, and triangles.
Triangulator = Callable[[Floats, Ints], tuple[Floats, Ints]]
_TOP_LEVEL = 2
_MOST_CROSSINGS = 2_000_000  # that are tested in the search for overlaps


def triangulate_without_blender(points: Floats, edges: Ints) -> tuple[Floats, Ints]:
    cdt = library("a layer of regions", "pythoncdt")
    distinct, which = np.unique(points, axis=0, return_inverse=True)
    edges = np.unique(np.sort(which.ravel()[edges], axis=1), axis=0)
    mesh = cdt.Triangulation(cdt.VertexInsertionOrder.AUTO, cdt.IntersectingConstraintEdges.TRY_RESOLVE, 1e-7)
    mesh.insert_vertices(distinct)
    mesh.insert_edges(edges[edges[:, 0] != edges[:, 1]].astype(np.uintc))
    mesh.erase_super_triangle()
    places = mesh.vertices_array()
    return np.stack([places["x"], places["y"]], axis=1), mesh.triangles_array()["vertices"].astype(int)


class Outline(NamedTuple):
    points: Floats
    edges: Ints
    polygons: Ints  # which each edge bounds


def outline_of(rings: Sequence[Floats], polygons: Ints, step: float) -> Outline:
    """Return closed rings, with more points where an edge is longer than the step."""
    if not (kept := [index for index, ring in enumerate(rings) if len(ring) > 3]):
        return Outline(np.empty((0, 2)), np.empty((0, 2), int), np.empty(0, int))
    rings = [rings[index] for index in kept]
    starts, ends = (np.concatenate([ring[part] for ring in rings]) for part in (np.s_[:-1], np.s_[1:]))
    counts = np.maximum(np.ceil(np.abs(ends - starts).max(axis=1) / step), 1).astype(int)
    edge, piece = runs(np.zeros(len(counts), int), counts)
    points = starts[edge] + (ends - starts)[edge] * (piece / counts[edge])[:, None]
    ring_ends = np.cumsum(counts)[np.cumsum([len(ring) - 1 for ring in rings]) - 1]
    following = np.arange(1, len(points) + 1)
    following[ring_ends - 1] = np.append(0, ring_ends[:-1])
    # The triangulation holds single precision, and the test of its triangles must see the same edges.
    return Outline(
        points.astype(np.float32).astype(float),
        np.stack([np.arange(len(points)), following], axis=1),
        np.repeat(polygons[kept], np.diff(ring_ends, prepend=0)),
    )


def _together(outlines: Sequence[Outline]) -> tuple[Outline, Ints]:
    """Return them as one, and the index of the outline that each of its polygons comes from."""
    starts = np.cumsum([0, *(len(each.points) for each in outlines)])
    counts = [each.polygons.max(initial=-1) + 1 for each in outlines]
    firsts = np.cumsum([0, *counts])
    outline = Outline(
        np.concatenate([each.points for each in outlines]),
        np.concatenate([each.edges + start for each, start in zip(outlines, starts, strict=False)]),
        np.concatenate([each.polygons + first for each, first in zip(outlines, firsts, strict=False)]),
    )
    return outline, np.repeat(np.arange(len(outlines)), counts)


def _holders(places: Floats, outline: Outline) -> tuple[Ints, Ints]:
    """Return each pair of a polygon and a place that has an odd number of its edges to the east."""
    order = np.argsort(places[:, 1])
    x, y = places[order].T
    crossings = [np.empty(0, int)]
    for start in range(0, len(outline.edges), BLOCK):
        (x0, y0), (x1, y1) = outline.points[outline.edges[start : start + BLOCK].T].transpose(0, 2, 1)
        low, high = np.searchsorted(y, np.minimum(y0, y1)), np.searchsorted(y, np.maximum(y0, y1))
        edge, place = runs(low, high - low)
        slopes = (x1 - x0) / np.where(y1 == y0, 1, y1 - y0)
        is_crossed = x0[edge] + (y[place] - y0[edge]) * slopes[edge] > x[place]
        crossings.append(outline.polygons[start + edge[is_crossed]] * len(places) + order[place[is_crossed]])
    pairs, counts = np.unique(np.concatenate(crossings), return_counts=True)
    return np.divmod(pairs[counts % 2 == 1], max(len(places), 1))


def _are_inside(places: Floats, outline: Outline) -> Bools:
    return np.bincount(_holders(places, outline)[1], minlength=len(places)) > 0


def filled(
    outline: Outline, step: float, triangulate: Triangulator, covers: Sequence[Outline] = ()
) -> tuple[Floats, Ints]:
    """Return the places and triangles of the polygons' union, less the covers. Inner points let it curve."""
    if not len(outline.points):
        return np.empty((0, 2)), np.empty((0, 3), int)
    low, high = np.floor(outline.points.min(axis=0) / step), np.ceil(outline.points.max(axis=0) / step)
    lattice = (np.mgrid[low[0] : high[0], low[1] : high[1]].reshape(2, -1).T + (0.4137, 0.5711)) * step  # noqa: RUF005
    points, edges, _ = _together([outline, *covers])[0] if covers else outline
    places, triangles = triangulate(np.vstack([points, lattice[_are_inside(lattice, outline)]]), edges)
    middles = places[triangles].mean(axis=1)
    is_kept = _are_inside(middles, outline)
    return places, triangles[is_kept & ~_are_inside(middles, _together(covers)[0]) if covers else is_kept]


def stacked(
    outlines: Sequence[Outline], meshes: Iterable[tuple[Floats, Ints]]
) -> tuple[Ints, dict[int, list[int]]]:
    """Return each region's level, at which it lies above those before it, and the regions to cut from each.

    A higher level would hide lines, and a sliver is not worth one, so those overlaps are cut.
    """
    levels, covers = np.zeros(len(outlines), int), dict[int, list[int]]()
    for later, earlier, is_sliver in _overlaps(outlines, meshes):
        if is_sliver or levels[earlier] == _TOP_LEVEL:
            covers.setdefault(earlier, []).append(later)
        else:
            levels[later] = max(levels[later], levels[earlier] + 1)
    return levels, covers


def _overlaps(
    outlines: Sequence[Outline], meshes: Iterable[tuple[Floats, Ints]]
) -> list[tuple[int, int, bool]]:
    """Return the pairs that overlap in a sample of their triangles, in the order of the later of each."""
    middles = [places[triangles].mean(axis=1) for places, triangles in meshes]
    whole, owners_of_polygons = _together(outlines)
    heights = np.sort(np.concatenate(middles)[:, 1])
    crossings = np.abs(np.diff(np.searchsorted(heights, whole.points[:, 1])[whole.edges])).sum()
    samples = [each[:: crossings // _MOST_CROSSINGS + 1] for each in middles]
    polygons, places = _holders(np.concatenate(samples), whole)
    sizes = np.array(list(map(len, samples)))
    owners = np.repeat(np.arange(len(samples)), sizes)[places]
    pairs = np.sort(np.stack([owners, owners_of_polygons[polygons]], axis=1), axis=1)[:, ::-1]
    pairs, counts = np.unique(pairs[pairs[:, 0] > pairs[:, 1]], axis=0, return_counts=True)
    are_slivers = counts < sizes[pairs].min(axis=1) / 20
    return list(zip(*pairs.T.tolist(), are_slivers.tolist(), strict=True))
