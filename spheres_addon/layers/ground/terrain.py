"""A terrain is a source of relief that is made from the sphere's seed."""

from dataclasses import replace
from functools import partial
from math import log2

from ...errors import SphereError
from ...fields.ground import terrain
from ...fields.ground.relief_stack import ReliefStack, unit_relief
from ...form import choices
from ...form.declaration import (
    fraction_setting,
)
from ...form.form import Form
from ...form.traits import Traits
from ...frozen import frozen
from ..layer import Family, Seeded
from ..site import Site
from .common import SHAPES_LAND, flat_sea_setting, land_setting, relief_setting, with_source


@frozen(kw_only=True)
class Terrain(Seeded):
    """Continents, mountains, craters or rock, from the seed"""

    kind, label, icon, family = "terrain", "Terrain", "RNDCURVE", Family.GROUND

    style: str = land_setting("CONTINENTS", "Style", "What the seed makes", choices=choices.TERRAINS)
    relief: float = relief_setting()
    ocean: float = fraction_setting(
        0.6,
        "Ocean",
        "The share of the area that is level sea",
        shown=lambda layer: layer.has_ocean,
        affects=SHAPES_LAND,
    )
    scale: float = land_setting(
        1.0, "Feature Size", "The size of the largest features", least=0.001, most=100, soft=(0.1, 3)
    )
    detail: int = land_setting(
        8,
        "Detail",
        "Octaves, each half the size of the one before. Single precision holds 16",
        least=1,
        most=16,
        soft=(1, 12),
    )
    roughness: float = fraction_setting(
        0.5, "Roughness", "How much each octave keeps of the one before", affects=SHAPES_LAND
    )
    flat_sea: bool = flat_sea_setting(shown=lambda layer: not layer.has_ocean)

    @property
    def has_ocean(self) -> bool:
        return self.style in ("CONTINENTS", "PLATES")

    @property
    def needs(self) -> str:
        return "a style" if self.style == "NONE" else ""

    def check(self, form: Form) -> None:
        if 2**self.detail > 2**17 * self.scale:
            raise SphereError(
                f"terrain_detail {self.detail} is finer than single precision at terrain_scale "
                f"{self.scale:g}: at most {int(17 + log2(self.scale))}"
            )

    def traits(self, below: Traits, form: Form) -> Traits:
        return replace(
            with_source(below, has_sea=self.flat_sea or self.has_ocean),
            is_world=True,
            is_barren=below.is_barren if below.has_relief else self.style in ("CRATERS", "ROCK"),
            seeds_ground=True,
        )

    def raised(self, site: Site, below: ReliefStack | None) -> ReliefStack:
        field = terrain.Terrain(
            self.style, self.seed(site.form), self.scale, self.detail, self.roughness, self.ocean
        )
        description = f"the terrain runs from -1 to 1, with relief {self.relief:g}"
        read = partial(
            unit_relief, field, gain=self.relief, description=description, has_sea=site.form.traits.has_sea
        )
        return ReliefStack.of_source(read, site.steps).on(below)
