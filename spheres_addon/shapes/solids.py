"""These regular solids have triangular faces, and their corners on the unit sphere."""

from functools import cache
from itertools import combinations

import numpy as np

from ..frozen import frozen
from ..mesh.arrays import Array, Ints, normalised
from ..projection.coordinates import cos_sin

GOLDEN_RATIO = (1 + 5**0.5) / 2


@frozen(eq=False)
class Solid:
    corners: Array
    faces: Ints  # (faces, 3), anticlockwise from outside
    beyond: Ints  # (faces, 3): the far corner of the face across the edge opposite each corner

    @property
    def edge_arc(self) -> float:
        one, other = self.corners[self.faces[0, :2]]
        return float(np.arccos(one @ other))


def _solid(corners: Array) -> Solid:
    corners = normalised(corners)
    cosines = corners @ corners.T - 2 * np.eye(len(corners))
    joined = cosines > cosines.max() - 1e-9
    faces = [
        (a, b, c) if np.linalg.det(corners[[a, b, c]]) > 0 else (a, c, b)
        for a, b, c in combinations(range(len(corners)), 3)
        if joined[a, b] and joined[b, c] and joined[c, a]
    ]
    third = {(face[k], face[k - 2]): face[k - 1] for face in faces for k in range(3)}
    beyond = [[third[face[k - 1], face[k - 2]] for k in range(3)] for face in faces]
    return Solid(corners, np.array(faces), np.array(beyond))


@cache
def octahedron() -> Solid:
    return _solid(np.array([[0, 0, 1], [-1, 0, 0], [0, -1, 0], [1, 0, 0], [0, 1, 0], [0, 0, -1]], float))


@cache
def icosahedron(orientation: str = "POLES") -> Solid:
    """Return the icosahedron in one of two orientations.

    `POLES` has a corner at each pole and a northern edge at 180°. `AXES` has the three golden rectangles in
    the planes of the axes.
    """
    if orientation == "AXES":
        rectangle = np.array([[0, y, z * GOLDEN_RATIO] for y in (-1, 1) for z in (-1, 1)])
        return _solid(np.concatenate([np.roll(rectangle, turn, axis=1) for turn in range(3)]))
    x, y = cos_sin(np.concatenate([np.arange(-180.0, 180, 72), np.arange(-144.0, 180, 72)]))
    belt = np.stack([x, y, np.repeat([0.5, -0.5], 5)], axis=1)
    return _solid(np.vstack([[0, 0, 1], belt, [0, 0, -1]]))
