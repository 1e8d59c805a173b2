"""This lists every sphere type, in the menu's order."""

from ...errors import SphereError
from ...form.declaration import as_word, unknown
from ..sphere import Sphere
from .adaptive import AdaptiveSphere
from .grid_types import Panorama, PolarSolid, UVSphere
from .planet import Planet
from .point_types import Fibonacci
from .rounded_types import Capsule, RoundedBox
from .solid_types import CubeSphere, Icosphere, Octasphere
from .tile_types import Goldberg, Healpix

_IN_MENU_ORDER: tuple[type[Sphere], ...] = (
    UVSphere,
    Octasphere,
    Icosphere,
    CubeSphere,
    PolarSolid,
    Goldberg,
    Healpix,
    Fibonacci,
    Panorama,
    Planet,
    AdaptiveSphere,
    Capsule,
    RoundedBox,
)
SPHERE_TYPES = {cls.type_name: cls for cls in _IN_MENU_ORDER}


def sphere_type(name: str) -> type[Sphere]:
    if as_word(name) not in SPHERE_TYPES:
        raise unknown("type", name, SPHERE_TYPES)
    return SPHERE_TYPES[as_word(name)]


def check_not_foreign(cls: type[Sphere], name: str) -> None:
    """Refuse another type's setting. It is no misspelling, so the nearest name would be a poor hint."""
    if name not in cls.settings() and any(name in other.settings() for other in _IN_MENU_ORDER):
        own = [key for key, each in cls.settings().items() if each.group == "Shape"]
        raise SphereError(f"{cls.type_name} has no setting {name}: its shape has {', '.join(own)}")
