"""Stamps put landforms at chosen places."""

from dataclasses import replace

from ...errors import warn
from ...fields.ground.relief_stack import ReliefStack
from ...fields.ground.stamps import Stamped, StampValues
from ...form import choices
from ...form.declaration import (
    Declared,
    records_setting,
    required_setting,
    setting,
)
from ...form.form import Form
from ...form.traits import Traits
from ...frozen import frozen
from ..layer import Tool
from ..site import Site
from .common import SHAPES_LAND, Drawing, flat_sea_setting


@frozen()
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


@frozen(kw_only=True)
class Stamps(Drawing):
    """Islands, seas, mountains, craters and pads at chosen places"""

    kind, label, icon = "stamps", "Stamps", "PINNED"
    tools = (Tool("spheres.pick", "Place Stamp", "EYEDROPPER", {"stamp": True}),)

    stamps: tuple[Stamp, ...] = records_setting(
        Stamp, "Stamps", "Landforms. Later ones lie on earlier ones", affects=SHAPES_LAND
    )
    flat_sea: bool = flat_sea_setting()

    @property
    def needs(self) -> str:
        return "" if self.stamps else "a stamp"

    def traits(self, below: Traits, form: Form) -> Traits:
        return replace(below, has_relief=True, has_sea=below.has_sea or self.flat_sea, seeds_ground=True)

    def raised(self, site: Site, below: ReliefStack | None) -> ReliefStack:
        ground = below or self.level_ground(site, is_sea=False)
        shore, stamps = ground.for_mesh.shore, tuple(StampValues(**each.values()) for each in self.stamps)
        if shore <= -1 and any(each.kind == "SEA" for each in stamps):
            warn("a SEA stamp only digs a basin in a world without water: turn on flat_sea")
        return ground.modified(lambda field: Stamped(field, stamps, shore, self.seed(site.form)))
