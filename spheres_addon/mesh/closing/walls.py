"""This module offsets a shell's inner wall evenly, and measures the true distance between two walls."""

import numpy as np

from ..arrays import Bools, Floats, Ints, blocks, cross, dot, gather, lengths, runs
from ..measures import face_normals_at_corners
from ..surface import Loops, Surface, faces_of

_MEASURED_VERTICES = 3000  # those where the wall seems thinnest


def eroded(outer: Surface, thickness: float) -> tuple[Floats, Ints]:
    """Return how far each vertex's ray runs before it is this near the surface, and the vertex that stops it.

    A ball stands on each vertex, and a ray ends in the first that it meets. Neighbours hand on their balls
    until none finds an earlier one. Each inner vertex stays on its own ray, so the walls cannot cross.
    """
    points = np.ascontiguousarray(outer.positions.T, float)
    radii = lengths(points.T)
    rays = points / radii
    reach = radii - thickness
    owners = np.arange(len(radii))
    sources, targets = np.concatenate([outer.edges, outer.edges[:, ::-1]]).T.copy()
    has_changed = np.ones(len(radii), bool)
    while has_changed.any():
        active = np.flatnonzero(has_changed[sources])
        has_changed = np.zeros(len(radii), bool)
        for block in blocks(len(active)):
            balls, receivers = owners[sources[active[block]]], targets[active[block]]
            along = sum(points[axis].take(balls) * rays[axis].take(receivers) for axis in range(3))
            discriminants = thickness**2 - radii[balls] ** 2 + along**2
            entries = along - np.sqrt(np.maximum(discriminants, 0))
            better = np.flatnonzero((discriminants > 0) & (entries < reach[receivers] - 1e-5 * thickness))
            better = better[np.argsort(-entries[better])]  # the last one written counts
            improved = receivers[better]
            reach[improved] = entries[better]
            owners[improved] = balls[better]
            has_changed[improved] = True
    # The balls of a coarse mesh leave gaps, so the flat faces between them limit the rays too.
    normals = face_normals_at_corners(outer)
    longest = np.zeros(len(radii))
    np.maximum.at(longest, sources, lengths((points[:, sources] - points[:, targets]).T))
    verts = outer.corner_verts
    slant = thickness / np.maximum(np.abs(dot(normals, rays.T[verts])), 1e-3)
    np.minimum.at(reach, verts, radii[verts] - np.minimum(slant, np.hypot(thickness, longest[verts])))
    return reach, owners


def thinnest(outer: Surface, inner: Surface, owners: Ints, counted: Bools) -> float:
    """Return the least distance from a vertex to the other wall's triangles. The walls have the same faces.

    `owners` has the outer vertex that is nearest to each inner one.
    """
    verts = np.flatnonzero(counted)
    gaps = lengths(outer.positions[owners[verts]] - inner.positions[verts])
    if len(verts) > _MEASURED_VERTICES:
        verts = verts[np.argpartition(gaps, _MEASURED_VERTICES)[:_MEASURED_VERTICES]]
    comparisons = (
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
    corners = triangles.ravel()[order]
    least = np.inf
    for wall, points, other, near in comparisons:
        first = np.searchsorted(corners, near)
        asked, found = runs(first, np.searchsorted(corners, near, "right") - first)
        ends = other.positions[triangles[order[found] // 3].T].astype(float) - wall.positions[points[asked]]
        least = float(_distances_from_origin(*ends).min(initial=least))
    return float(least)


def _distances_from_origin(a: Floats, b: Floats, c: Floats) -> Floats:
    normal = cross(b - a, c - a)
    to_sides = []
    is_over = np.ones(len(a), bool)
    for start, end in (a, b), (b, c), (c, a):
        step = end - start
        to_sides.append(lengths(start + step * np.clip(-dot(start, step) / dot(step, step), 0, 1)[:, None]))
        is_over &= dot(cross(start, step), normal) > 0
    return np.where(is_over, np.abs(dot(normal, a)) / (lengths(normal) + 1e-300), np.min(to_sides, axis=0))
