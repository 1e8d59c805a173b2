"""This module finds the edges at which UVs are discontinuous, and splits the mesh there."""

from dataclasses import replace

import numpy as np

from ..mesh.arrays import Array, Floats, Ints, as_items, gather, with_zeros
from ..mesh.surface import Loops, Surface, faces_of, remapped
from ..mesh.topology import rejoin


def uv_seam_edges(surface: Surface, loops: Loops, vertex_uvs: Floats | None = None) -> Ints:
    """Return the edges of some faces at which the UVs part.

    Any other face has `vertex_uvs`, or is left out.
    """
    assert surface.uvs is not None
    verts, edges = surface.corner_verts[loops.corners], surface.corner_edges[loops.corners]
    here = as_items(surface.uvs)[loops.corners]
    there = here[loops.following]
    forward = verts < verts[loops.following]
    low, high = np.where(forward, here, there), np.where(forward, there, here)

    order = np.argsort(edges, kind="stable")
    twins = np.flatnonzero(np.diff(edges[order]) == 0)
    one, other = order[twins], order[twins + 1]
    moved = here != (here if vertex_uvs is None else as_items(vertex_uvs)[verts])
    parted = moved | moved[loops.following]
    parted[one] = parted[other] = False
    if not surface.closed and parted.any():
        parted &= np.bincount(surface.corner_edges)[edges] > 1
    parted[one[(low[one] != low[other]) | (high[one] != high[other])]] = True
    return edges[parted]


def with_uvs(surface: Surface, uvs: Floats, changed: Loops, vertex_uvs: Floats) -> Surface:
    """Add UVs that are `vertex_uvs` in all but the `changed` faces, and mark their seams."""
    surface = replace(surface, uvs=uvs, seams=np.zeros(len(surface.edges), bool))
    assert surface.seams is not None
    surface.seams[uv_seam_edges(surface, changed, vertex_uvs)] = True
    return surface


def with_uv_seams(surface: Surface) -> Surface:
    """Mark a seam wherever the UVs part, and keep the seams that there are."""
    if surface.uvs is None or surface.seams is None:
        return surface
    seams = surface.seams.copy()
    seams[uv_seam_edges(surface, Loops(surface.face_starts))] = True
    return replace(surface, seams=seams)


def split_vertices(surface: Surface) -> tuple[Ints, Ints, Ints]:
    """Return the corners on seams, the vertex of each after a split, and the original of each new vertex."""
    assert surface.uvs is not None
    assert surface.seams is not None
    count = len(surface.positions)
    on_seam = np.zeros(count, bool)
    on_seam[surface.edges[np.flatnonzero(surface.seams)]] = True
    corners = np.flatnonzero(gather(on_seam, surface.corner_verts))
    verts, uvs = surface.corner_verts[corners], as_items(surface.uvs)[corners]

    order = np.lexsort([uvs, verts])
    corners, verts, uvs = corners[order], verts[order], uvs[order]
    same_vertex = np.diff(verts, prepend=-1) == 0
    starts_copy = same_vertex & (uvs != np.roll(uvs, 1))
    copies = np.cumsum(starts_copy)
    is_copy = copies > np.maximum.accumulate(np.where(same_vertex, 0, copies))
    return corners, np.where(is_copy, count + copies - 1, verts), verts[starts_copy]


def split_seams(surface: Surface) -> Surface:
    """Make one vertex for each distinct pair of vertex and UV. The copies go last."""
    if surface.seams is None or not surface.seams.any():
        return surface
    corners, verts, originals = split_vertices(surface)
    corner_verts, corner_edges = surface.corner_verts.copy(), surface.corner_edges.copy()
    corner_verts[corners] = verts

    loops = Loops(surface.face_starts, faces_of(surface, np.sort(corners)))
    ends, old_edges = corner_verts[loops.corners], surface.corner_edges[loops.corners]
    edges, new_edges = rejoin(surface.edges, old_edges, ends, ends[loops.following])
    corner_edges[loops.corners] = new_edges

    def on_split_edges(data: Array) -> Array:
        result = with_zeros(data, len(edges))
        result[new_edges] = data[old_edges]
        return result

    return remapped(
        surface,
        {"POINT": lambda data: np.concatenate([data, data[originals]]), "EDGE": on_split_edges},
        corner_verts=corner_verts,
        edges=edges,
        corner_edges=corner_edges,
        hints=replace(surface.hints, rim=None),
    )
