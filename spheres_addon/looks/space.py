"""Nodes find a direction on the sphere from a point in the object that holds it."""

from dataclasses import replace
from typing import Self

import numpy as np

from ..form.form import Form
from ..frozen import frozen
from ..mesh.arrays import Floats

Rows = tuple[tuple[float, ...], ...]


def magnification_of(matrix: Floats) -> float:
    return float(abs(np.linalg.det(matrix[:3, :3])) ** (1 / 3))


@frozen()
class SphereSpace:
    to_sphere: Rows  # 3 × 4: from the object's space to the unscaled, unmirrored sphere's
    inside: bool = False
    is_moved: bool = False  # the centre is then a property of the object, since it may depend on the relief

    @classmethod
    def of(cls, sphere: Form, matrix: Floats | None = None) -> Self:
        """Return the space of a sphere that `matrix` places within its object."""
        placed = (np.eye(4) if matrix is None else matrix) @ np.diag([*sphere.signed_scale(), 1])
        rows = np.linalg.inv(placed)[:3] + 0.0  # adding zero turns −0.0 into 0.0, for the recipe
        return cls(tuple(tuple(row) for row in rows.tolist()), sphere.inside)

    def moved(self, matrix: Floats) -> Self:
        """Return the space of an object whose mesh this matrix has transformed."""
        rows, linear = np.array(self.to_sphere), matrix[:3, :3]
        # A rotation's transpose is exact, so the recipes of saved materials stay the same.
        inverse = linear.T if np.allclose(linear @ linear.T, np.eye(3), atol=1e-12) else np.linalg.inv(linear)
        rows[:, :3] = rows[:, :3] @ inverse + 0.0
        return replace(self, to_sphere=tuple(map(tuple, rows.tolist())), is_moved=True)

    @property
    def facing(self) -> int:
        """Return 1 if the faces look outward, and −1 if inward."""
        return -1 if self.inside else 1
