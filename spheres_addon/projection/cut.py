"""The CUT seam divides the faces that it crosses."""

import numpy as np

from ..mesh.arrays import Array, Floats, Ints, dot, normalised, starts_of
from ..mesh.surface import Loops, Surface
from ..mesh.topology import divide_faces


def seam_normal(centre: float) -> Floats:
    """Return the normal of the plane that holds the seam."""
    return np.array([np.sin(np.radians(centre)), -np.cos(np.radians(centre)), 0.0])


def crossed_faces(surface: Surface, suspects: Loops, u: Floats) -> tuple[Loops, Array]:
    """Return the faces whose wrapped `u` passes 1, and each corner's side: ±1, or 0 on the seam or a pole."""
    sides = (u > 1).astype(np.int8) - (u < 1)
    crossed = (suspects.count(sides > 0) > 0) & (suspects.count(sides < 0) > 0)
    return Loops(surface.face_starts, suspects.faces[crossed]), sides[suspects.spread(crossed)]


def cut_faces(surface: Surface, loops: Loops, sides: Ints, centre: float) -> Surface:
    """Divide each of these convex faces in two along the seam."""
    crossing = np.flatnonzero(sides * sides[loops.following] < 0)
    edges, which = np.unique(surface.corner_edges[loops.corners[crossing]], return_inverse=True)
    a, b = surface.positions[surface.edges[edges].T]
    # The sum is the same from either end, so that two chunks of a planet find the very same point.
    from_a, from_b = (np.abs(dot(end, seam_normal(centre)))[:, None] for end in (a, b))
    points = (a * from_b + b * from_a) / (from_a + from_b)
    points = points if surface.hints.faceted else normalised(points)

    verts = np.insert(surface.corner_verts[loops.corners], crossing + 1, len(surface.positions) + which)
    owners = loops.spread(np.arange(len(loops.faces)))
    owners = np.insert(owners, crossing + 1, owners[crossing])
    sides = np.insert(sides, crossing + 1, 0)
    halves = sides <= 0, sides >= 0
    sizes = np.concatenate([np.bincount(owners[half]) for half in halves])
    verts = np.concatenate([verts[half] for half in halves])

    added = verts >= len(surface.positions)
    corners = surface.positions[np.where(added, 0, verts)]
    corners[added] = points[verts[added] - len(surface.positions)]
    return divide_faces(surface, points, np.tile(loops.faces, 2), sizes, verts[_widest_first(corners, sizes)])


def _widest_first(corners: Array, sizes: Ints) -> Ints:
    """Return an order that starts each piece where its diagonals are shortest, for the roundest fan."""
    pieces = Loops(starts_of(sizes))
    longest = np.zeros(len(corners))
    other = pieces.following
    for step in range(2, sizes.max() - 1):
        other = pieces.following[other]
        diagonal = corners[other] - corners
        longest = np.maximum(longest, dot(diagonal, diagonal) * pieces.spread(step < sizes - 1))
    # Diagonals that are equal but for rounding count as equal, so that every machine picks the same.
    best = longest <= pieces.spread(pieces.reduce(np.minimum, longest)) * (1 + 1e-6)
    firsts, indices = pieces.spread(pieces.firsts), np.arange(len(corners))
    start = pieces.spread(pieces.reduce(np.minimum, np.where(best, indices, len(corners))))
    return firsts + (indices - firsts + start - firsts) % pieces.spread(sizes)
