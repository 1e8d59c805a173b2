"""Levels of detail: the same sphere with a quarter of the faces at each step."""

from dataclasses import replace

import numpy as np

from ..errors import SphereError
from ..mesh.arrays import Floats, dot, normalised
from ..settings.sphere import FACE_LIMIT, Sphere
from ..settings.tolerance import SphereWithTolerance
from ..settings.types.grid_types import Panorama
from ..settings.types.planet import Planet

# What each setting is divided by from one level to the next.
_DIVISORS = {"resolution": 2, "skew": 2, "segments": 2, "rings": 2, "nside": 2, "count": 4}


def levels_of(sphere: Sphere, count: int) -> list[Sphere]:
    sphere.check_size()
    finest = sphere.resolved() if isinstance(sphere, SphereWithTolerance) else sphere
    if isinstance(finest, Panorama):  # one camera serves all levels
        finest = replace(finest, camera=False)
    sizes = {name: getattr(finest, name) for name in finest.density if name in _DIVISORS}
    least, levels = {name: finest.settings()[name].least or 0 for name in sizes}, [sphere]
    while len(levels) < count:
        smaller: dict = {
            name: int(size / _DIVISORS[name] ** len(levels) + 0.5) for name, size in sizes.items()
        }
        allowed = all(size >= least[name] for name, size in smaller.items())
        if not allowed or 2 * (level := replace(finest, **smaller)).face_count() > levels[-1].face_count():
            names = " and ".join(f"{name} {size}" for name, size in sizes.items() if size)
            raise SphereError(f"lods {count} is more than {names} allows: at most {len(levels)}")
        levels.append(level)
    if (faces := sum(level.faces_in_all() for level in levels)) > FACE_LIMIT:
        raise SphereError(f"lods {count} would make {faces:,} faces in all; the limit is {FACE_LIMIT:,}")
    return levels


def skirt_hem(sphere: Planet, bounds: tuple[float, float], rim: Floats) -> Floats:
    """Below the lowest that any level's rim can lie: a chord from corner to corner, in the deepest valley.

    A rim is no great circle, so levels also part sideways. Skirts flare, and so cross beneath that gap.
    """
    scale, (low, high) = sphere.radius * sphere.signed_scale(), bounds
    up, sag = normalised(rim / scale), 1 - np.cos(0.9 / sphere.chunks)
    outward = normalised(up * dot(up, middle := normalised(up.mean(axis=0)))[:, None] - middle)
    flare = 0.13 / sphere.chunks
    depth = high + 2 * flare if sphere.inside else low * (1 - sag - 2 * flare)
    return normalised(up + outward * flare) * depth * scale
