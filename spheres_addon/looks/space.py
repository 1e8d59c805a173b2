"""Nodes find a direction on the sphere from a point in the object that holds it."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ..mesh.arrays import Floats
from ..settings.sphere import Sphere

Rows = tuple[tuple[float, ...], ...]


@dataclass(frozen=True)
class SphereSpace:
    to_sphere: Rows  # 3 × 4: from the object's space to the unscaled, unmirrored sphere's
    inside: bool = False

    @classmethod
    def of(cls, sphere: Sphere, matrix: Floats | None = None) -> Self:
        """Return the space of a sphere that `matrix` places within its object."""
        placed = (np.eye(4) if matrix is None else matrix) @ np.diag([*sphere.signed_scale(), 1])
        rows = np.linalg.inv(placed)[:3] + 0.0  # adding zero turns −0.0 into 0.0, for the recipe
        return cls(tuple(tuple(row) for row in rows.tolist()), sphere.inside)

    @property
    def facing(self) -> int:
        """Return 1 if the faces look outward, and −1 if inward."""
        return -1 if self.inside else 1
