"""A view says where a camera stands over a sphere, and where it looks. The sun is placed likewise."""

from ..errors import SphereError
from ..form.declaration import Declared, Kind, declare, setting
from ..frozen import frozen


@frozen(kw_only=True)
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


@frozen(kw_only=True)
class SunPosition(Declared):
    """This record says where the sun stands in the sky of a place."""

    latitude: float = declare(View.settings()["latitude"])
    longitude: float = declare(View.settings()["longitude"])
    elevation: float = setting(
        90.0, "Elevation", "Degrees above the horizontal", least=-90, most=90, soft=(-20, 90)
    )
    azimuth: float = setting(
        180.0, "Azimuth", "Degrees clockwise from north", least=-720, most=720, soft=(0, 360)
    )
