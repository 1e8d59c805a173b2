"""A shell's inner wall at an even distance from the outer, and the true distance between two walls."""

import numpy as np

from .arrays import Bools, Floats, Ints, blocks, cross, dot, gather, lengths, runs
from .measures import face_normals_at_corners
from .surface import Loops, Surface, faces_of

_MEASURED = 3000  # vertices: those where the wall seems thinnest


def eroded(outer: Surface, thickness: float) -> tuple[Floats, Ints]:
    """For each vertex: how far out its ray stays this far from the surface, and the vertex that stops it.

    A ball stands on each vertex, and a ray ends in the first that it meets. Neighbours hand on their balls
    until none finds an earlier one. Each inner vertex stays on its own ray, so the walls cannot cross.
    """
    points = np.ascontiguousarray(outer.positions.T, float)
    radii = lengths(points.T)
    rays, reach, owners = points / radii, radii - thickness, np.arange(len(radii))
    sources, targets = np.concatenate([outer.edges, outer.edges[:, ::-1]]).T.copy()
    has_changed = np.ones(len(radii), bool)
    while has_changed.any():
        active = np.flatnonzero(has_changed[sources])
        has_changed = np.zeros(len(radii), bool)
        for block in blocks(len(active)):
            balls, to = owners[sources[active[block]]], targets[active[block]]
            along = sum(points[axis].take(balls) * rays[axis].take(to) for axis in range(3))
            depth = thickness**2 - radii[balls] ** 2 + along**2
            entries = along - np.sqrt(np.maximum(depth, 0))
            better = np.flatnonzero((depth > 0) & (entries < reach[to] - 1e-5 * thickness))
            better = better[np.argsort(-entries[better])]  # the last one written counts
            reach[to[better]], owners[to[better]], has_changed[to[better]] = (
                entries[better],
                balls[better],
                True,
            )
    # Between the balls of a coarse mesh lie flat faces.
    normals = face_normals_at_corners(outer)
    longest = np.zeros(len(radii))
    np.maximum.at(longest, sources, lengths((points[:, sources] - points[:, targets]).T))
    verts = outer.corner_verts
    slant = thickness / np.maximum(np.abs(dot(normals, rays.T[verts])), 1e-3)
    np.minimum.at(reach, verts, radii[verts] - np.minimum(slant, np.hypot(thickness, longest[verts])))
    return reach, owners


def thinnest(outer: Surface, inner: Surface, owners: Ints, counted: Bools) -> float:
    """From vertices to the other wall's triangles. The walls have the same faces.

    `owners` has the outer vertex that is nearest to each inner one.
    """
    verts = np.flatnonzero(counted)
    gaps = lengths(outer.positions[owners[verts]] - inner.positions[verts])
    verts = verts[np.argpartition(gaps, _MEASURED)[:_MEASURED]] if len(verts) > _MEASURED else verts
    tries = (
        (inner, verts, outer, owners[verts]),
        (inner, verts, outer, verts),
        (outer, owners[verts], inner, verts),
    )
    is_wanted = np.zeros(len(owners), bool)
    is_wanted[verts] = is_wanted[owners[verts]] = True
    faces = Loops(outer.face_starts, faces_of(outer, np.flatnonzero(gather(is_wanted, outer.corner_verts))))
    fans, seconds = runs(faces.firsts + 1, faces.sizes - 2)
    triangles = outer.corner_verts[
        faces.corners[np.stack([faces.firsts[fans], seconds, seconds + 1], axis=1)]
    ]
    order = np.argsort(triangles.ravel())
    corners, least = triangles.ravel()[order], np.inf
    for wall, points, other, near in tries:
        first = np.searchsorted(corners, near)
        asked, found = runs(first, np.searchsorted(corners, near, "right") - first)
        ends = other.positions[triangles[order[found] // 3].T].astype(float) - wall.positions[points[asked]]
        least = float(_from_origin(*ends).min(initial=least))
    return float(least)


def _from_origin(a: Floats, b: Floats, c: Floats) -> Floats:
    normal = cross(b - a, c - a)
    to_sides, is_over = [], np.ones(len(a), bool)
    for start, end in (a, b), (b, c), (c, a):
        step = end - start
        to_sides.append(lengths(start + step * np.clip(-dot(start, step) / dot(step, step), 0, 1)[:, None]))
        is_over &= dot(cross(start, step), normal) > 0
    return np.where(is_over, np.abs(dot(normal, a)) / (lengths(normal) + 1e-300), np.min(to_sides, axis=0))
