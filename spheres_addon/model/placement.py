"""Where a new sphere goes."""

from dataclasses import dataclass

from . import choices
from .declaration import Declared, setting


@dataclass(frozen=True, kw_only=True)
class Placement(Declared):
    align: str = setting("WORLD", "Align", "What the sphere is aligned to", choices=choices.ALIGNMENTS)
    location: tuple[float, float, float] = setting(
        (0.0, 0.0, 0.0), "Location", "Where the centre goes", length=True
    )
    rotation: tuple[float, float, float] = setting(
        (0.0, 0.0, 0.0), "Rotation", "Turns about X, Y and Z, in degrees"
    )
