"""These settings say where a new sphere goes, and where something stands on one."""

from dataclasses import dataclass

from . import choices
from .declaration import Declared, Kind, setting


@dataclass(frozen=True, kw_only=True)
class Placement(Declared):
    align: str = setting("WORLD", "Align", "What the sphere is aligned to", choices=choices.ALIGNMENTS)
    location: tuple[float, float, float] = setting(
        (0.0, 0.0, 0.0), "Location", "Where the centre goes", kind=Kind.LENGTH
    )
    rotation: tuple[float, float, float] = setting(
        (0.0, 0.0, 0.0), "Rotation", "Turns about X, Y and Z, in degrees"
    )


@dataclass(frozen=True, kw_only=True)
class GlobePosition(Declared):
    latitude: float = setting(0.0, "Latitude", "Degrees north of the equator", soft=(-90, 90))
    longitude: float = setting(0.0, "Longitude", "Degrees east, from -180 to 360", soft=(-180, 180))
    altitude: float = setting(0.0, "Altitude", "Distance above the surface", kind=Kind.LENGTH)
