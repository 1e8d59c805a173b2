"""A view says where a camera stands over a sphere, and where it looks."""

from dataclasses import dataclass

from ..errors import SphereError
from .declaration import Declared, Kind, setting


@dataclass(frozen=True, kw_only=True)
class View(Declared):
    latitude: float = setting(
        0.0, "Latitude", "Degrees north of the equator", least=-90, most=90, soft=(-90, 90)
    )
    longitude: float = setting(0.0, "Longitude", "Degrees east", least=-360, most=360, soft=(-180, 180))
    altitude: float = setting(
        0.0, "Altitude", "Above the ground. At 0, the whole sphere fits", kind=Kind.LENGTH, zero_means="auto"
    )
    heading: float = setting(0.0, "Heading", "Degrees clockwise from north", soft=(0, 360))
    pitch: float = setting(
        -90.0, "Pitch", "Degrees up from the horizontal", least=-90, most=90, soft=(-90, 90)
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.altitude < 0:
            raise SphereError(
                f"the view is under the ground: its altitude must be above 0, not {self.altitude:g}"
            )
