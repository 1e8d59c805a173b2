"""These settings direct a relief: where its land lies, what stands on it, and how water wears it."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from ...errors import SphereError
from .. import choices
from ..declaration import (
    Affects,
    Declared,
    fraction_setting,
    path_setting,
    records_setting,
    required_setting,
    setting,
)
from .conditions import has_relief
from .group import SettingsGroup

if TYPE_CHECKING:
    from ..sphere import Sphere


@dataclass(frozen=True)
class Stamp(Declared):
    """A stamp is a landform at a place. Beyond twice its size, the ground is unchanged."""

    kind: str = required_setting("MOUNTAIN", "Kind", "What it puts there", choices=choices.STAMPS)
    latitude: float = required_setting(0.0, "Latitude", "Degrees north", least=-90, most=90, soft=(-90, 90))
    longitude: float = required_setting(
        0.0, "Longitude", "Degrees east", least=-360, most=360, soft=(-180, 180)
    )
    size: float = required_setting(
        8.0, "Size", "Its radius, in degrees", least=0.001, most=90, soft=(0.5, 45)
    )
    height: float = setting(
        1.0, "Height", "A factor on its natural height or depth", least=0, most=100, soft=(0, 3)
    )


@dataclass(frozen=True, kw_only=True)
class DirectingSettings(SettingsGroup):
    group = "Land and Water"

    land_mask: str = path_setting(
        "Land Mask",
        "A lat/lon picture: white is land, black is sea, and grey is left to the seed",
        takes_image=True,
    )
    stamps: tuple[Stamp, ...] = records_setting(Stamp, "Stamps", "Landforms. Later ones lie on earlier ones")
    erosion: float = fraction_setting(
        0.0, "Erosion", "How deeply valleys are cut", shown=has_relief, zero_means="off"
    )
    rivers: float = fraction_setting(
        0.0, "Rivers", "How many rivers show", shown=has_relief, zero_means="off"
    )
    fine_relief: float = setting(
        0.0,
        "Fine Relief",
        "Seeded detail below the source's finest. At 1 it goes on as roughly as the source ends",
        least=0,
        most=10,
        soft=(0, 2),
        shown=has_relief,
        zero_means="off",
    )
    terrain_attributes: bool = setting(
        False,
        "Attributes",
        "Store height, slope, biome, flow, colour and more on the vertices",
        affects=Affects.MESH,
    )

    @staticmethod
    def check_group(sphere: "Sphere") -> None:
        gain = "exaggeration" if sphere.elevation else "relief"
        if sphere.is_worn and getattr(sphere, gain) < 0:
            raise SphereError(f"erosion and rivers would run uphill: {gain} must not be negative")

    @property
    def is_worn(self) -> bool:
        """Return whether water shapes its relief."""
        return bool(self.erosion or self.rivers)
