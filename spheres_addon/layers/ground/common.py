"""These settings are the same on several layers of the ground."""

from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from ...errors import warn
from ...fields.ground.relief_stack import ReliefStack
from ...form.declaration import Affects, Kind, Setting, setting
from ...form.traits import Traits
from ...frozen import frozen
from ..layer import Family, Layer, Seeded
from ..site import Site

SHAPES_LAND = Affects.MESH | Affects.BAKE | Affects.CLIMATE


def land_setting(default: Any, label: str, tooltip: str, **details: Any) -> Any:
    """Return a setting that moves the coasts or the mountains, and so the climate."""
    return setting(default, label, tooltip, affects=SHAPES_LAND, **details)


def relief_setting() -> Any:
    tooltip = "How far one height span moves the surface, in radii"
    return setting(0.05, "Relief", tooltip, soft=(-0.5, 0.5), kind=Kind.HEIGHT)


def with_source(below: Traits, *, has_sea: bool) -> Traits:
    """Return the traits with one more source of relief. Ground that is only drawn counts as one."""
    sources = max(below.sources, below.has_relief) + 1
    return replace(below, has_relief=True, sources=sources, has_sea=below.has_sea or has_sea)


def flat_sea_setting(**details: Any) -> Any:
    return land_setting(False, "Flat Sea", "Raise all ground that lies below zero to it", **details)


@frozen(kw_only=True)
class Drawing(Seeded):
    """This layer draws on the ground below it. Without one it starts from level ground."""

    family, works_on_ground = Family.GROUND, True

    relief: float = relief_setting()

    def shown_settings(self, below: Traits) -> list[Setting]:
        hidden = ("relief", "flat_sea") if below.has_relief else ()  # The source below has those.
        return [each for each in super().shown_settings(below) if each.name not in hidden]

    def level_ground(self, site: Site, *, is_sea: bool) -> ReliefStack:
        return ReliefStack.level(site.steps, self.relief, has_sea=site.form.traits.has_sea, is_sea=is_sea)


@frozen(kw_only=True)
class Weathering(Layer):
    """This layer works on the ground below it, and does nothing without one."""

    family, works_on_ground = Family.GROUND, True

    def notices(self, site: Site) -> Iterator[str]:
        if not site.below.has_relief:
            yield self._lack

    def raised(self, site: Site, below: ReliefStack | None) -> ReliefStack | None:
        if below is None:
            warn(self._lack)
        return below and self.weathered(site, below)

    @abstractmethod
    def weathered(self, site: Site, below: ReliefStack) -> ReliefStack: ...

    @property
    def _lack(self) -> str:
        return f"{self.kind} needs land before it: put a terrain, heights, a land_mask or stamps there"
