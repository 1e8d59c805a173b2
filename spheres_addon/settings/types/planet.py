"""A planet is a cube sphere in chunks."""

from collections.abc import Callable
from functools import partial
from itertools import product

import numpy as np

from ...errors import SphereError
from ...fields.field import Bounds
from ...form.declaration import redeclare, setting
from ...form.form import Counts
from ...frozen import frozen
from ...mesh.arrays import Floats, dot, normalised
from ...mesh.surface import Surface
from ...shapes.cube_sphere import cube_chunk
from ...shapes.warps import square_warp
from .solid_types import CubeSphere

# The cube's faces in cube-map order, each named after the axis of Blender's that it faces.
FACE_NAMES = "PX", "NX", "PZ", "NZ", "NY", "PY"


@frozen(kw_only=True)
class Planet(CubeSphere):
    """A cube sphere in chunks, under one empty and with one material"""

    type_name, label, icon = "planet", "Planet", "WORLD_DATA"
    density, in_chunks = ("chunks", "resolution"), True
    fixed = frozenset({"tolerance", "cage"})

    chunks: int = setting(2, "Chunks", "Objects along each edge of the cube", least=1, most=128, soft=(1, 8))
    resolution: int = redeclare(CubeSphere, "resolution", default=32, tooltip="Edges along one chunk's edge")

    skirts: bool = setting(
        False,
        "Skirts",
        "A wall down from each chunk's rim, which hides the crack to another level of detail",
        group="Game",
    )

    def faces_of(self, counts: Counts) -> int:
        skirts = 24 * self.chunks * self.level * self.faces_in_quad if self.skirts else 0
        return super().faces_of(counts) + skirts

    def check(self) -> None:
        super().check()
        if self.skirts and self.thickness:
            raise SphereError("skirts would pass through a shell's inner wall: give skirts or thickness")

    @property
    def level(self) -> int:
        return self.chunks * self.resolution

    def shapes(self) -> dict[str, Callable[[], Surface]]:
        warp = square_warp(self.spacing, self.level)
        spans = [range(start, start + self.resolution) for start in range(0, self.level, self.resolution)]
        return {
            f"{name}_{row}_{column}": partial(cube_chunk, self.level, warp, face, rows, columns)
            for (face, name), (row, rows), (column, columns) in product(
                enumerate(FACE_NAMES), enumerate(spans), enumerate(spans)
            )
        }

    def skirt_hem(self, bounds: Bounds) -> Callable[[Floats], Floats] | None:
        return partial(self._hem, bounds) if self.skirts else None

    def _hem(self, bounds: Bounds, rim: Floats) -> Floats:
        """Return points below the lowest that any level's rim can lie: a chord in the deepest valley.

        A rim is no great circle, so levels also part sideways. Skirts flare, and so cross beneath that gap.
        """
        scale = self.radius * self.signed_scale()
        up = normalised(rim / scale)
        middle = normalised(up.mean(axis=0))
        outward = normalised(up * dot(up, middle)[:, None] - middle)
        sag, flare = 1 - np.cos(0.9 / self.chunks), 0.13 / self.chunks
        depth = bounds.high + 2 * flare if self.inside else bounds.low * (1 - sag - 2 * flare)
        return normalised(up + outward * flare) * depth * scale
