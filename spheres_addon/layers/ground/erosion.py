"""Rain cuts valleys into the ground, and runs off as rivers."""

from collections.abc import Iterator
from dataclasses import replace

from ...errors import SphereError
from ...fields.ground.relief_stack import ReliefStack
from ...form.conditions import shows_terrain
from ...form.declaration import (
    Affects,
    fraction_setting,
)
from ...form.form import Form
from ...form.traits import Traits
from ...frozen import frozen
from ..site import Site
from .common import Weathering

_WATER = Affects.MESH | Affects.BAKE | Affects.RIVERS


@frozen(kw_only=True)
class Erosion(Weathering):
    """Valleys and rivers"""

    kind, label, icon = "erosion", "Erosion", "MOD_OCEAN"

    erosion: float = fraction_setting(
        0.5, "Erosion", "How deeply valleys are cut", zero_means="off", affects=_WATER
    )
    rivers: float = fraction_setting(0.0, "Rivers", "How many rivers show", zero_means="off", affects=_WATER)

    @property
    def needs(self) -> str:
        return "" if self.erosion or self.rivers else "erosion or rivers above 0"

    def traits(self, below: Traits, form: Form) -> Traits:
        has_rivers = below.has_relief and bool(self.rivers)
        return replace(below, has_rivers=has_rivers, is_world=below.is_world or has_rivers, seeds_ground=True)

    def notices(self, site: Site) -> Iterator[str]:
        yield from super().notices(site)
        if not (self.rivers and site.below.has_relief):
            return
        if not site.form.traits.has_rivers:
            yield "rivers show only on the last layer of erosion"
        elif not shows_terrain(site.form):
            yield "rivers show only with material TERRAIN, and with no texture or opaque data over it"

    def weathered(self, site: Site, below: ReliefStack) -> ReliefStack:
        if below.for_mesh.gain < 0:
            gain = "exaggeration" if below.for_mesh.metres else "relief"
            raise SphereError(f"erosion and rivers would run uphill: {gain} must not be negative")
        eroded = below.eroded(site.form.seed, self.erosion, self.rivers)
        if self.rivers and not (eroded.nature and eroded.nature.ground.has_land):
            raise SphereError(
                "rivers need land that slopes, and this world has none: lower any ocean, or add land"
            )
        return eroded
