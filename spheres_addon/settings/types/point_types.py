"""These types are defined by their vertices."""

from dataclasses import dataclass

from ...mesh.surface import Surface
from ...shapes.fibonacci import fibonacci
from ..declaration import setting
from ..groups.group import Counts
from ..sphere import Sphere


@dataclass(frozen=True, kw_only=True)
class Fibonacci(Sphere):
    """Any number of evenly spread points on a golden spiral, joined into triangles"""

    type_name, label, icon = "fibonacci", "Fibonacci", "FORCE_VORTEX"
    density = ("count",)

    count: int = setting(500, "Count", "The number of vertices", least=5, soft=(5, 100_000))

    def shape(self) -> Surface:
        return fibonacci(self.count)

    def counts(self) -> Counts:
        return Counts(2 * self.count - 4, 2 * self.count - 4)
