"""These settings say where a new sphere goes, and where something stands on one."""

import numpy as np

from ..form import choices
from ..form.declaration import Declared, Kind, setting
from ..frozen import frozen
from ..mesh.arrays import Floats


@frozen(kw_only=True)
class Placement(Declared):
    align: str = setting("WORLD", "Align", "What the sphere is aligned to", choices=choices.ALIGNMENTS)
    location: tuple[float, float, float] = setting(
        (0.0, 0.0, 0.0), "Location", "Where the centre goes", kind=Kind.LENGTH
    )
    rotation: tuple[float, float, float] = setting(
        (0.0, 0.0, 0.0), "Rotation", "Turns about X, Y and Z, in degrees"
    )

    def matrix(self) -> Floats:
        matrix = np.eye(4)
        for axis, angle in enumerate(np.radians(self.rotation)):
            turn, (one, other) = np.eye(4), ((axis + 1) % 3, (axis + 2) % 3)
            turn[one, one] = turn[other, other] = np.cos(angle)
            turn[other, one], turn[one, other] = np.sin(angle), -np.sin(angle)
            matrix = turn @ matrix
        matrix[:3, 3] = self.location
        return matrix


@frozen(kw_only=True)
class GlobePosition(Declared):
    latitude: float = setting(0.0, "Latitude", "Degrees north of the equator", soft=(-90, 90))
    longitude: float = setting(0.0, "Longitude", "Degrees east, from -180 to 360", soft=(-180, 180))
    altitude: float = setting(0.0, "Altitude", "Distance above the surface", kind=Kind.LENGTH)
