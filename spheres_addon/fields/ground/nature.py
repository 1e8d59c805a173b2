"""A relief's nature is its drainage and its climate. Each is simulated when it is first asked for."""

from ...frozen import frozen
from .climate import Climate
from .erosion import Bedrock, Landscape, landscape
from .rivers import Rivers


@frozen()
class Nature:
    ground: Bedrock
    seed: int
    erosion: float
    river_amount: float

    @property
    def climate(self) -> Climate:
        return Climate(self.ground, self.seed)

    @property
    def landscape(self) -> Landscape:
        return landscape(self.ground, self.erosion)

    @property
    def rivers(self) -> Rivers | None:
        return Rivers(self.climate, self.erosion, self.river_amount) if self.river_amount else None
