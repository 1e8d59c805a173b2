"""Air is a shell round the sphere: a glow that thickens towards the limb, or a sky that scatters light."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any, Self

import numpy as np

from ...fields.air import medium
from ...form import choices
from ...form.declaration import Kind, color_setting, fraction_setting, setting
from ...form.dials import RELIEF_AMOUNT, UNFOLD, Dial
from ...form.form import Counts, Form
from ...form.traits import Traits
from ...frozen import frozen
from ...looks import air
from ...looks.look import FormatSupport, Look, PlainMaterial
from ...looks.space import SphereSpace
from ...part import Part, Role
from ..layer import Family, Layer
from ..site import Site

AIR_AMOUNT = Dial("air_amount", 1.0, "Air Amount", "A factor on the air's density", 0, 1000, 3, True)

_ROLE = Role("ATMOSPHERE", is_sky=True, surrounds_body=True)
_EARTH_BLUE = 0.16, 0.38, 1.0
_FADED_AT = 0.15  # of the dial that unfolds the globe
_HAZE = 0.12  # the opacity of exported air over the ground
_EXPORTED_HEIGHTS = 1, 0.6, 0.3  # of its shells. With more, a ray would pass Cycles' limit of clear surfaces.


def _factor(label: str, tooltip: str) -> Any:
    return setting(
        1.0, label, tooltip, least=0, most=1000, soft=(0, 10), shown=lambda layer: layer.model == "SCATTER"
    )


@frozen(kw_only=True)
class Air(Layer):
    """An atmosphere"""

    kind, label, icon, family = "air", "Air", "WORLD", Family.SKY
    may_repeat, all_dials = False, (AIR_AMOUNT,)

    height: float = fraction_setting(
        0.025,
        "Air Height",
        "The height of the air, as a share of the radius",
        kind=Kind.HEIGHT,
        zero_means="off",
    )
    model: str = setting(
        "SCATTER",
        "Air Model",
        "How the air is shown. An inside-out sphere always has Glow",
        choices=choices.AIR_MODELS,
    )
    density: float = _factor("Air Density", "A factor on the Earth's vertical optical depth of gas")
    haze: float = _factor("Haze", "A factor on the Earth's vertical optical depth of dust")
    color: tuple[float, float, float] = color_setting(_EARTH_BLUE, "Air Color")

    @classmethod
    def default_name(cls) -> str:
        return "Atmosphere"

    @property
    def needs(self) -> str:
        return "" if self.height else "a height above 0"

    def traits(self, below: Traits, form: Form) -> Traits:
        scatters = self.model == "SCATTER" and not form.inside
        return replace(below, air_depth=self.height, scatters=scatters, needs_sun=True)

    def extra_faces(self, form: Form, counts: Counts) -> int:
        return 2 * form.sky_rings() ** 2

    def posed(self, dials: Mapping[str, float], number: int) -> Self:
        has_faded = dials.get(AIR_AMOUNT.name) == 0 or dials.get(UNFOLD.name, 0) > _FADED_AT
        return self.changed(enabled=False) if has_faded else self

    def notices(self, site: Site) -> Iterator[str]:
        if site.form.traits.scatters and site.form.material_in_use() == "NONE":
            yield "scattering air lies over the ground only if that has a material: choose one"
        axes = site.form.applied_matrix()[:3, :3] * site.form.axis_scale
        shape = axes @ axes.T
        if site.form.traits.scatters and np.abs(np.triu(shape, 1)).max() > 1e-3 * shape.max():
            yield "scattering air is lopsided on an ellipsoid whose tilt is applied: undo that"

    def parts(self, site: Site) -> Iterator[Part]:
        form = site.form
        if form.traits.scatters:
            bounds, look = site.bounds.including(1), AtmosphereLook(color=self.color, has_air=True)
        else:  # The glow's space is in the sphere's radii.
            space = SphereSpace.of(form, np.diag([form.radius, form.radius, form.radius, 1]))
            bounds, look = site.bounds, AtmosphereLook(color=self.color, space=space)
        look = replace(look, amount=form.posed_value(AIR_AMOUNT))
        dials = RELIEF_AMOUNT.name, AIR_AMOUNT.name, UNFOLD.name
        shell = site.shell(bounds, self.height)
        lower = (
            site.shell(bounds, self.height * each).radius / shell.radius for each in _EXPORTED_HEIGHTS[1:]
        )
        yield replace(site.shell_part(_ROLE, shell, look, dials), inner_shells=tuple(lower))

    def properties_for(self, site: Site, part: Part) -> dict[str, tuple[float, ...]]:
        if not site.form.traits.scatters:
            return {}
        color, top = np.array(self.color), max(site.bounds.high, 1) + self.height
        values = {
            air.GAS_KEY: medium.GAS * color / _EARTH_BLUE / (color.max() or 1) * self.density,
            air.OZONE_KEY: medium.OZONE * self.density,
            # A material that is linked from a file of format 1 reads the last number.
            air.LAYER_KEY: np.array([top - 1, medium.DUST * self.haze, 1]),
            air.SCALE_KEY: 1 / (site.form.radius * site.form.signed_scale()),
            air.CENTRE_KEY: 0 - np.array(part.origin),
        }
        return {key: tuple(each.tolist()) for key, each in values.items()}


@frozen(kw_only=True)
class AtmosphereLook(Look):
    kind = "ATMOSPHERE"
    is_translucent = True
    is_emissive = True
    is_blended = True
    casts_shadow = False

    amount: float = 1.0  # of a pose. Its nodes read the dial.

    def plain_material(self) -> PlainMaterial:
        return PlainMaterial(is_matt=True, opacity=1 - (1 - _HAZE) ** (self.amount / len(_EXPORTED_HEIGHTS)))

    def export_losses(self, support: FormatSupport) -> list[str]:
        if support.nodes:
            return []
        return ["the atmosphere's glow: it is an even haze" if support.materials else "atmosphere"]
