"""These types have straight parts between their round ones, and so no latitudes and longitudes."""

from abc import abstractmethod
from math import ceil, pi

import numpy as np

from ...errors import SphereError
from ...fields.field import Steps
from ...fields.ground.relief import Relief
from ...form import choices
from ...form.declaration import Kind, always, declare, redeclare, setting
from ...form.form import Counts
from ...frozen import frozen
from ...mesh.arrays import Floats, dot, lengths
from ...mesh.surface import Surface
from ...shapes.rounded import capsule, rounded_box
from ..sphere import Sphere
from .grid_types import RINGS, SEGMENTS
from .solid_types import RESOLUTION

SHORTEST = 1e-5  # radii: a shorter straight part has no length
LONGEST = 25.0  # radii: a longer one gets longer faces, and not more


@frozen(kw_only=True)
class Rounded(Sphere):
    """Its surface lies one radius from its core, which is a box, a line or a point."""

    is_round = False
    fixed = frozenset(
        {"axis_scale", "seed", "seam", "map_center", "cage", "terrain_attributes", "dials", "palette"}
        | {"turbulence", "image_layout", "fisheye_angle", "per_pixel"}
        | {"ripple_period", "ripple_speed", "ripple_amplitude"}
        | {name for name, each in Sphere.own_settings().items() if each.group in ("Shell", "Figure")}
    )

    uv_layout: str = redeclare(Sphere, "uv_layout", default="EVEN", choices=choices.EVEN_LAYOUTS)
    material: str = redeclare(Sphere, "material", choices=choices.PLAIN_MATERIALS)

    @abstractmethod
    def _sides(self) -> tuple[float, ...]:
        """Return its whole extent along each axis."""

    @property
    def _cores(self) -> tuple[float, ...]:
        """Return how far the core reaches along each axis, in radii."""
        reaches = (each / 2 / self.radius - 1 for each in self._sides())
        return tuple(each if each > SHORTEST else 0.0 for each in reaches)

    def _flats(self, step: float) -> tuple[int, ...]:
        """Return the faces along each straight part, which are about as long as the round ones."""
        return tuple(max(round(min(2 * each, LONGEST) / step), int(each > 0)) for each in self._cores)

    def _check_fit(self) -> None:
        if self.radius < (least := max(self._sides()) / 2e5):
            raise SphereError(
                f"radius {self.radius:g} is too small for single precision: at least {1.01 * least:.3g}"
            )

    def true_radii(self, relief: Relief | None, directions: Floats) -> Floats:
        cores, up = np.array(self._cores), np.abs(directions)
        radii = np.full(len(up), np.linalg.norm(cores) + 1)
        for _ in range(24):  # From outside a convex shape, Newton's method comes straight down on it.
            outward = np.maximum(up * radii[:, None] - cores, 0)
            radii -= (lengths(outward) - 1) * lengths(outward) / dot(outward, up)
        return super().true_radii(relief, directions) * radii


@frozen(kw_only=True)
class Capsule(Rounded):
    """A cylinder along Z, with half a sphere at each end"""

    type_name, label, icon = "capsule", "Capsule", "MESH_CAPSULE"
    density = ("segments", "rings")

    radius: float = redeclare(Sphere, "radius", default=0.5, tooltip="Half of its width")
    height: float = setting(
        2.0, "Height", "From tip to tip", positive=True, soft=(0.01, 100), kind=Kind.LENGTH
    )
    segments: int = declare(SEGMENTS, default=24, tooltip="Faces round it", shown=always)
    rings: int = declare(
        RINGS, default=12, tooltip="Faces over both ends, rounded up to an even number", shown=always
    )

    def _sides(self) -> tuple[float, ...]:
        return 2 * self.radius, 2 * self.radius, self.height

    def check(self) -> None:
        if self.height < 2 * self.radius * (1 - SHORTEST):
            raise SphereError(
                f"height {self.height:g} is less than the width {2 * self.radius:g}: give a height of at "
                f"least {2 * self.radius:g}, or a radius of at most {self.height / 2:g}"
            )
        self._check_fit()
        super().check()

    def steps(self) -> Steps:
        return 2 * pi / self.segments, pi / (2 * ceil(self.rings / 2))

    def _grid(self) -> tuple[int, int, int]:
        return self.segments, 2 * ceil(self.rings / 2), self._flats(self.steps()[1])[2]

    def shape(self) -> Surface:
        return capsule(*self._grid(), self._cores[2], with_uvs=self.uv_layout != "NONE")

    def counts(self) -> Counts:
        segments, rings, rows = self._grid()
        return Counts(segments * (rings + rows), 2 * segments * (rings + rows - 1))


@frozen(kw_only=True)
class RoundedBox(Rounded):
    """A box with round edges and corners, all of quads"""

    type_name, label, icon = "rounded_box", "Rounded Box", "META_CUBE"
    density = ("resolution",)

    radius: float = redeclare(Sphere, "radius", default=0.5, tooltip="Of its edges and corners")
    size: tuple[float, float, float] = setting(
        (2.0, 2.0, 2.0), "Size", "Of the whole box", positive=True, soft=(0.01, 100), kind=Kind.LENGTH
    )
    resolution: int = declare(
        RESOLUTION, default=4, tooltip="Faces across a round edge, rounded up to an even number", shown=always
    )

    def _sides(self) -> tuple[float, ...]:
        return self.size

    def check(self) -> None:
        if min(self.size) < 2 * self.radius * (1 - SHORTEST):
            raise SphereError(
                f"radius {self.radius:g} is more than half of the least side: give a radius of at most "
                f"{min(self.size) / 2:g}, or a size of at least {2 * self.radius:g} on each axis"
            )
        self._check_fit()
        super().check()

    def steps(self) -> Steps:
        return (pi / 4 / ceil(self.resolution / 2),) * 2

    def shape(self) -> Surface:
        flats = self._flats(self.steps()[0])
        return rounded_box(ceil(self.resolution / 2), flats, self._cores, with_uvs=self.uv_layout != "NONE")

    def counts(self) -> Counts:
        x, y, z = (2 * ceil(self.resolution / 2) + each for each in self._flats(self.steps()[0]))
        return Counts(faces := 2 * (x * y + y * z + z * x), 2 * faces)
