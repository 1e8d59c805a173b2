"""Fine relief is seeded detail below the finest of the ground under it."""

from dataclasses import replace

from ...fields.ground.fine_relief import FineRelief as FineReliefField
from ...fields.ground.relief_stack import ReliefStack
from ...form.declaration import setting
from ...form.form import Form
from ...form.traits import Traits
from ...frozen import frozen
from ..layer import Seeded
from ..site import Site
from .common import Weathering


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

    @property
    def needs(self) -> str:
        return "" if self.fine_relief else "an amount above 0"

    def traits(self, below: Traits, form: Form) -> Traits:
        return replace(below, seeds_ground=True)

    def weathered(self, site: Site, below: ReliefStack) -> ReliefStack:
        start, rivers = below.smallest_feature(), below.nature.rivers if below.nature else None
        has_sea = site.form.traits.has_sea
        return below.modified(
            lambda field: FineReliefField(
                field, start, self.fine_relief, self.seed(site.form), rivers, has_sea
            ),
            is_simulated=False,
        )
