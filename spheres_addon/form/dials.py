"""A dial is a custom property of a built sphere, which can be keyed and driven and rebuilds nothing."""

from ..frozen import frozen


@frozen()
class Dial:
    name: str
    default: float  # which leaves the sphere as it was built
    label: str
    tooltip: str
    least: float
    most: float
    slider_end: float
    is_in_body_material: bool = False

    @property
    def soft(self) -> tuple[float, float]:
        return max(self.least, -self.slider_end), self.slider_end


# These belong to no one layer.
RELIEF_AMOUNT = Dial(
    "relief_amount", 1.0, "Relief Amount", "A factor on the relief. 0 is a smooth sphere", 0, 1000, 3
)
SEA_LEVEL = Dial(
    "sea_level", 0.0, "Sea Level", "From the deepest floor at −1 to the highest peak at 1", -1, 1, 1, True
)
UNFOLD = Dial("unfold", 0.0, "Unfold", "At 1, the globe lies flat as its lat/lon map", 0, 1, 1, True)
DATA_STEP = Dial("data_step", 1.0, "Data Step", "The step in time that shows. Fractions blend", 1, 1e6, 365)
GROUND_DIALS = RELIEF_AMOUNT.name, SEA_LEVEL.name, UNFOLD.name  # these move the ground, and all that is on it
