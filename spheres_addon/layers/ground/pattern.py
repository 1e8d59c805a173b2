"""A pattern gives a ball's seams or dimples, and its colours."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from ...errors import SphereError
from ...fields import patterns
from ...fields.ground.relief_stack import ReliefStack, unit_relief
from ...form import choices
from ...form.declaration import Affects, Kind, setting
from ...form.form import Form
from ...form.traits import ShownPattern, Traits
from ...frozen import frozen
from ..layer import Family, Layer
from ..site import Site
from .common import with_source


@frozen(kw_only=True)
class Pattern(Layer):
    """The seams, dimples and colours of a ball"""

    kind, label, icon, family = "pattern", "Pattern", "SHADING_TEXTURE", Family.GROUND
    may_repeat, suits_any_shape = False, True

    style: str = setting("FOOTBALL", "Style", "Which ball", choices=choices.PATTERNS)
    colors: str = setting(
        "",
        "Colors",
        "In hexadecimal, such as #fff #c00 #333: the panels', the other panels' and the seam's. "
        "Any that are left out are the ball's own",
        kind=Kind.WORDS,
        affects=Affects.BAKE,
    )
    seam_width: float = setting(
        0.03,
        "Seam Width",
        "In radii. On a golf ball, the ground between dimples",
        least=0.001,
        most=0.2,
        soft=(0.005, 0.15),
    )
    depth: float = setting(
        0.015, "Depth", "Of seams and dimples, in radii", least=0, most=0.3, soft=(0, 0.05)
    )

    @property
    def needs(self) -> str:
        return "a style" if self.style == "NONE" else ""

    @property
    def _field(self) -> patterns.Pattern:
        return patterns.Pattern(self.style, self.seam_width, self.depth)

    def _codes(self) -> tuple[str, ...]:
        words = [each.removeprefix("#") for each in re.findall(r"[^\s,;]+", self.colors)]
        if len(words) > 3 or not all(re.fullmatch(r"(?i)[0-9a-f]{3}|[0-9a-f]{6}", each) for each in words):
            raise SphereError(
                f"pattern_colors must be up to three colours such as #ff8800, not {self.colors!r}"
            )
        return tuple(each if len(each) == 6 else re.sub("(.)", r"\1\1", each) for each in words)

    def check(self, form: Form) -> None:
        self._codes()

    def _is_in_mesh(self, form: Form) -> bool:
        """Return whether a seam is at least two faces wide."""
        return bool(self._field.reach) and not form.has_gaps and max(form.steps()) <= 2 * self._field.finest

    def traits(self, below: Traits, form: Form) -> Traits:
        is_in_mesh = self._is_in_mesh(form)
        traits = with_source(below, has_sea=False) if is_in_mesh else below
        return replace(traits, pattern=ShownPattern(self._field, self._codes(), is_in_mesh))

    def notices(self, site: Site) -> Iterator[str]:
        if site.form.material_in_use() != "PATTERN":
            lost = "colours show" if self._is_in_mesh(site.form) else "shading and colours show"
            yield f"the pattern's {lost} only with material AUTO, and with no data over it"

    def raised(self, site: Site, below: ReliefStack | None) -> ReliefStack | None:
        if not self._is_in_mesh(site.form):
            return below
        description = f"the pattern has the depth {self.depth:g}"
        read = partial(
            unit_relief, self._field, gain=self._field.reach, description=description, has_sea=False
        )
        return ReliefStack.of_source(read, site.steps).on(below)
