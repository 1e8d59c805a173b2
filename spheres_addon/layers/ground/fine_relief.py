"""Fine relief is seeded detail below the finest of the ground under it."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from ...fields.field import Field
from ...fields.ground.fine_relief import FineRelief as RoughGround
from ...fields.ground.landforms.craters import Craters
from ...fields.ground.landforms.dunes import Dunes
from ...fields.ground.landforms.valleys import Valleys
from ...fields.ground.relief_stack import ReliefStack
from ...form import choices
from ...form.conditions import shows_terrain
from ...form.declaration import Affects, Kind, setting
from ...form.form import Form
from ...form.traits import Traits
from ...frozen import frozen
from ..layer import Seeded, Tool
from ..site import Site
from .common import Weathering

COVERS = "rock", "soil", "sand", "grass", "snow"
_LANDFORMS = {"VALLEYS": Valleys, "CRATERS": Craters, "DUNES": Dunes}


def _material_setting(cover: str) -> Any:
    return setting(
        "",
        cover.title(),
        f"A material of your own, in place of the ground's {cover}",
        kind=Kind.MATERIAL,
        shown=lambda layer: layer.landforms != "ROUGH",
        is_rare=True,
        affects=Affects.NO_CACHE,
    )


@frozen(kw_only=True)
class FineRelief(Weathering, Seeded):
    """Seeded detail for a close view"""

    kind, label, icon = "fine_relief", "Fine Relief", "MOD_NOISE"

    fine_relief: float = setting(
        1.0,
        "Fine Relief",
        "Seeded detail below the source's finest. At 1 it goes on as roughly as the source ends",
        least=0,
        most=10,
        soft=(0, 2),
        zero_means="off",
    )
    landforms: str = setting("ROUGH", "Landforms", "What the detail is made of", choices=choices.LANDFORMS)
    rock: str = _material_setting("rock")
    soil: str = _material_setting("soil")
    sand: str = _material_setting("sand")
    grass: str = _material_setting("grass")
    snow: str = _material_setting("snow")

    @property
    def _own_materials(self) -> tuple[tuple[str, str], ...]:
        names = ((cover, getattr(self, cover)) for cover in COVERS if self.landforms != "ROUGH")
        return tuple(each for each in names if each[1])

    @property
    def tools(self) -> tuple[Tool, ...]:  # type: ignore[override]
        return (Tool("spheres.reload", "Update Materials", "MATERIAL"),) if self._own_materials else ()

    @property
    def needs(self) -> str:
        return "" if self.fine_relief else "an amount above 0"

    def traits(self, below: Traits, form: Form) -> Traits:
        if self.landforms == "ROUGH" or not below.has_relief:
            return replace(below, seeds_ground=True)
        return replace(
            below, seeds_ground=True, landforms=self.landforms, ground_materials=self._own_materials
        )

    def notices(self, site: Site) -> Iterator[str]:
        yield from super().notices(site)
        if self._own_materials and not (
            shows_terrain(site.form) and site.form.is_seen_up_close and not site.form.bake
        ):
            yield "your own materials show only on an adaptive sphere, with material TERRAIN and no bake"

    def weathered(self, site: Site, below: ReliefStack) -> ReliefStack:
        form, start, rivers = (
            site.form,
            below.smallest_feature(),
            below.nature.rivers if below.nature else None,
        )
        shared, relief = (start, self.fine_relief, self.seed(form)), below.normalised().for_mesh

        def detailed(source: Field) -> Field:
            if self.landforms == "ROUGH":
                return RoughGround(source, *shared, rivers, form.traits.has_sea)
            return _LANDFORMS[self.landforms](
                source,
                *shared,
                gain=max(abs(relief.gain), 1e-6),
                metre=form.metre,
                has_coast=relief.shore > -1,
                has_water=relief.shore > -1 or rivers is not None,
                rivers=rivers,
            )

        return below.modified(detailed, is_simulated=False)
