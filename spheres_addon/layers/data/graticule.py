"""A graticule is a net of parallels and meridians."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Self

from ...data.lines import Stroke, graticule_lines, lines_on
from ...errors import SphereError
from ...form.declaration import (
    Affects,
    color_setting,
    setting,
)
from ...form.form import Form
from ...form.traits import Traits
from ...frozen import frozen
from ...mesh.surface import Surface
from ...part import Part, Role
from ..site import Site
from .common import Overlay, above_sheets, flat_setting, flattened, width_setting

_ROLE = Role("GRATICULE", is_on_ground=True)


@frozen(kw_only=True)
class Graticule(Overlay):
    """Parallels and meridians"""

    kind, label, icon = "graticule", "Graticule", "GRID"

    spacing: float = setting(
        30.0,
        "Grid Spacing",
        "Degrees between parallels and meridians; 0 is off",
        least=0,
        most=180,
        soft=(0, 45),
        zero_means="off",
    )
    width: float = width_setting()
    flat: bool = flat_setting()
    color: tuple[float, float, float] = color_setting((0.5, 0.5, 0.5), "Grid Color", affects=Affects.NO_CACHE)

    @property
    def needs(self) -> str:
        return "" if self.spacing else "a spacing above 0"

    def check(self, form: Form) -> None:
        if self.spacing < 0.25:
            raise SphereError(f"graticule must be 0, or at least 0.25 degrees, not {self.spacing:g}")

    def traits(self, below: Traits, form: Form) -> Traits:
        return replace(super().traits(below, form), line_top=below.line_top + self.width)

    def for_web(self) -> Self:
        return flattened(self)

    def parts(self, site: Site) -> Iterator[Part]:
        # The first only crosses other lines, and so lies level with them. A second would run within it.
        stroke = Stroke(
            self.width, above_sheets(site) + (site.below.line_top if site.number else 0), is_flat=self.flat
        )

        def build() -> Surface:
            ground = site.ground(is_embedded=self.embed_overlays)
            return lines_on(ground, graticule_lines(self.spacing), stroke, "graticule")

        yield site.overlay(_ROLE, self.plain_look(self.color), build, stroke.lift)
