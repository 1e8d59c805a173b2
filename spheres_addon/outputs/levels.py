"""Each level of detail is the same sphere with a quarter of the faces of the one before."""

from dataclasses import replace

from ..errors import SphereError
from ..form.form import FACE_LIMIT
from ..settings.sphere import Sphere

# Each setting is divided by this from one level to the next.
_DIVISORS = {"resolution": 2, "skew": 2, "segments": 2, "rings": 2, "nside": 2, "count": 4}


def levels_of(sphere: Sphere, count: int) -> list[Sphere]:
    sphere.check_size()
    finest = sphere.base_of_levels()
    sizes = {name: getattr(finest, name) for name in finest.density if name in _DIVISORS}
    least = {name: finest.settings()[name].least or 0 for name in sizes}
    levels = [sphere]
    while len(levels) < count:
        smaller: dict = {
            name: int(size / _DIVISORS[name] ** len(levels) + 0.5) for name, size in sizes.items()
        }
        allowed = all(size >= least[name] for name, size in smaller.items())
        if (
            not allowed
            or 2 * (level := replace(finest, **smaller).coarser(2 ** len(levels))).face_count()
            > levels[-1].face_count()
        ):
            names = " and ".join(f"{name} {size}" for name, size in sizes.items() if size)
            raise SphereError(f"lods {count} is more than {names} allows: at most {len(levels)}")
        levels.append(level.as_level_of(sphere))
    if (faces := sum(level.faces_in_all() for level in levels)) > FACE_LIMIT:
        raise SphereError(f"lods {count} would make {faces:,} faces in all; the limit is {FACE_LIMIT:,}")
    return levels
