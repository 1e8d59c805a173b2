"""Nodes find a direction on the sphere from a point in the object that holds it."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from ..mesh.arrays import Floats
from ..settings.sphere import Sphere

Rows = tuple[tuple[float, ...], ...]


@dataclass(frozen=True)
class SphereSpace:
    to_sphere: Rows  # 3 × 4: from the object's space to the unscaled, unmirrored sphere's
    inside: bool = False
    is_focused: bool = False  # the centre is then a property of the object, since it depends on the relief

    @classmethod
    def of(cls, sphere: Sphere, matrix: Floats | None = None) -> Self:
        """Return the space of a sphere that `matrix` places within its object."""
        placed = (np.eye(4) if matrix is None else matrix) @ np.diag([*sphere.signed_scale(), 1])
        rows = np.linalg.inv(placed)[:3] + 0.0  # adding zero turns −0.0 into 0.0, for the recipe
        return cls(tuple(tuple(row) for row in rows.tolist()), sphere.inside)

    def focused(self, matrix: Floats) -> Self:
        """Return the space of an object whose mesh this matrix has turned and moved."""
        rows = np.array(self.to_sphere)
        rows[:, :3] = rows[:, :3] @ matrix[:3, :3].T + 0.0
        return replace(self, to_sphere=tuple(map(tuple, rows.tolist())), is_focused=True)

    @property
    def facing(self) -> int:
        """Return 1 if the faces look outward, and −1 if inward."""
        return -1 if self.inside else 1
