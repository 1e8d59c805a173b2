"""These types are defined by their vertices."""

from ...form.declaration import setting
from ...form.form import Counts
from ...frozen import frozen
from ...mesh.surface import Surface
from ...shapes.fibonacci import fibonacci
from ..sphere import Sphere


@frozen(kw_only=True)
class Fibonacci(Sphere):
    """Any number of evenly spread points on a golden spiral, joined into triangles"""

    type_name, label, icon = "fibonacci", "Fibonacci", "FORCE_VORTEX"
    density = ("count",)

    count: int = setting(500, "Count", "The number of vertices", least=5, soft=(5, 100_000))

    def shape(self) -> Surface:
        return fibonacci(self.count)

    def counts(self) -> Counts:
        return Counts(2 * self.count - 4, 2 * self.count - 4)
