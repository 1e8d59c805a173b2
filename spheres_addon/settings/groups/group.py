"""Each group of settings owns its checks, and counts the faces that it adds."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from ..declaration import Declared

if TYPE_CHECKING:
    from ..sphere import Sphere


class Counts(NamedTuple):
    """This record counts the bare shape."""

    faces: int
    triangles: int  # that the faces divide into
    open_edges: int = 0


@dataclass(frozen=True, kw_only=True)
class SettingsGroup(Declared):
    """Its methods take the whole sphere, since a group's rules may name the settings of other groups."""

    @staticmethod
    def check_group(sphere: "Sphere") -> None:
        """Refuse values that are each allowed, but not together."""

    @staticmethod
    def surface_faces(sphere: "Sphere", counts: Counts) -> int:
        """Return how many faces the group adds to the surface of a shape with these counts."""
        return 0

    @staticmethod
    def extra_faces(sphere: "Sphere", counts: Counts) -> int:
        """Return how many faces it may add above the surface, apart from those that a file decides."""
        return 0
