"""A height map, checked against the sphere that it raises."""

import numpy as np
from numpy.typing import ArrayLike

from ..errors import SphereError, warn
from ..geometry.arrays import Array
from ..geometry.relief import Relief, averaged, padded
from .sphere import Sphere


class HeightMap:
    def __init__(self, heights: ArrayLike, name: str) -> None:
        """The first row is the northernmost, as in a picture."""
        values = np.asarray(heights)
        if values.ndim != 2 or not values.size or values.dtype.kind not in "fiu":
            raise SphereError(f"{name} must be rows and columns of numbers")
        self._values, self._name = values[::-1].astype(np.result_type(values, np.float32), copy=False), name
        self._missing = np.count_nonzero(np.isnan(self._values))
        self._range = [float(each.reduce(self._values, axis=None)) for each in (np.fmin, np.fmax)]
        if np.isinf(self._range).any():
            raise SphereError(f"{name} holds an infinite height")
        self._prepared: dict[tuple, Array] = {}

    def relief(self, sphere: Sphere) -> Relief:
        zero, gain, steps = sphere.height_zero, sphere.relief / sphere.height_span, sphere.steps()
        self._check(sphere, gain)
        if self._missing:
            warn(f"{self._name} has NaN in {self._missing:,} pixels, which count as height_zero")
        if (key := (steps, self._missing and zero)) not in self._prepared:
            values = np.nan_to_num(self._values, nan=zero) if self._missing else self._values
            self._prepared = {key: padded(averaged(values, steps))}
        return Relief(self._prepared[key], sphere.map_center, zero, gain, min(steps))

    def _check(self, sphere: Sphere, gain: float) -> None:
        known = [] if self._missing == self._values.size else self._range
        heights = known + [sphere.height_zero] * bool(self._missing)
        radii = [1 + gain * (height - sphere.height_zero) for height in heights]
        facts = (
            f"{self._name} runs from {min(heights):g} to {max(heights):g}, "
            f"with height_zero {sphere.height_zero:g} and height_span {sphere.height_span:g}"
        )
        if min(radii) <= (1 - sphere.thickness / sphere.radius if sphere.thickness else 0) + 1e-6:
            where = "inner wall" if sphere.thickness else "centre"
            raise SphereError(f"relief {sphere.relief:g} reaches the {where}: {facts}")
        if max(radii) > 1e6:
            raise SphereError(f"relief {sphere.relief:g} rises over a million radii: {facts}")
        if 0 < max(radii) - min(radii) < 1e-5:
            warn(f"relief {sphere.relief:g} is too slight to see: {facts}")
