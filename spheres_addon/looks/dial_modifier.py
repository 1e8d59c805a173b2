"""One modifier on each part carries out the dials: it moves the mesh, and hands values on to the material."""

from dataclasses import replace
from typing import Any, NamedTuple, Self

from ..form.dials import DATA_STEP, GROUND_DIALS
from ..frozen import frozen
from ..mesh.arrays import Floats
from .look import Modifier
from .space import Rows

DIAL_HEIGHT = "dial_height"  # the attribute with the ground's height, from −1 to 1
DIAL_OFFSET = "dial_offset"  # on a marker or a line: from its middle to each vertex
STEP_PREFIX, STEP_COUNT = "data_step_", "data_steps"  # on faces: each step of data, and their number
STEP_PACKING = "data_packing"  # on faces: their bin, and the numbers of bins and of faces. See `with_series`.
STEP_SPAN = "data_span"  # on faces: the first and the last step at which they show
STEP_RISE = "data_rise"  # on the top of a prism: how far it rises from one end of the scale to the other
RELIEF_INPUTS = "Depth", "Height", "Built Sea Level"
UNFOLD_OFFSET, UNFOLD_TURN = "unfold_offset", "unfold_turn"
SPUN_POSITION = "spun_position"  # where each vertex is at the middle of the exposure


def attribute_of(dial: str) -> str:
    """Return the attribute that holds a dial's value for materials, with a 1 that says it is there."""
    return f"dial_{dial}"


class ReliefScale(NamedTuple):
    """This record takes dial heights to radii."""

    depth: float = 0.0  # that −1 lies below the radius
    height: float = 0.0  # that 1 lies above it
    sea_level: float = -1.0  # as it was built


@frozen(kw_only=True)
class DialModifier(Modifier):
    name = "Dials"

    dials: tuple[str, ...]
    scale: tuple[float, float, float]  # from the unit sphere to the object
    map_center: float
    relief: ReliefScale
    uvs_per_turn: tuple[float, float] | None = None  # of lat/lon UVs: for a whole turn east, and north
    constant_height: float | None = None  # for a part that has no dial heights
    never_sinks: bool = False  # a layer of the sky only makes room for higher ground
    keeps_shapes: bool = False  # markers and lines do not stretch with the map
    spins: bool = False  # it turns a whole shell with the clouds on it, so that they have motion blur
    frame: Rows = ()  # any matrix from the sphere's space to the mesh's

    def moved(self, matrix: Floats) -> Self:
        if not self.spins and {*GROUND_DIALS, DATA_STEP.name}.isdisjoint(self.dials):
            return self  # It moves nothing, and the way there and back would cost the mesh its precision.
        return replace(self, frame=tuple(map(tuple, matrix.tolist())))

    @property
    def driven_dials(self) -> tuple[str, ...]:
        return self.dials

    @property
    def follows_relief(self) -> bool:
        return "relief_amount" in self.dials

    def recipe(self) -> list[Any]:
        return [
            self.dials,
            self.uvs_per_turn is not None,
            self.constant_height,
            self.never_sinks,
            self.keeps_shapes,
            *([self.spins, self.frame] if self.spins or self.frame else []),
            *([STEP_SPAN] if "data_step" in self.dials else []),
        ]

    def inputs(self) -> dict[str, Any]:
        inputs: dict[str, Any] = {"Scale": self.scale}
        if self.follows_relief:
            inputs |= dict(zip(RELIEF_INPUTS, self.relief, strict=True))
        if "unfold" in self.dials:
            inputs["Map Center"] = self.map_center
        if "unfold" in self.dials and self.uvs_per_turn:
            inputs["UVs per Turn"] = (*self.uvs_per_turn, 0.0)
        return inputs
