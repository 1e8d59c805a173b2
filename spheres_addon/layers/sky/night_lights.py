"""Night lights are a picture that the body's material shows where the sun does not shine."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Self

from ...errors import SphereError
from ...form.declaration import Affects, fraction_setting, path_setting, setting
from ...form.dials import Dial
from ...form.form import Form
from ...form.traits import NightMap, Traits
from ...frozen import frozen
from ..layer import Family, Layer
from ..site import Site

NIGHT_AMOUNT = Dial("night_amount", 1.0, "Night Amount", "A factor on the night lights", 0, 1000, 3, True)


@frozen(kw_only=True)
class NightLights(Layer):
    """Cities that shine on the dark side"""

    kind, label, icon, family = "night_lights", "Night Lights", "LIGHT", Family.SKY
    may_repeat, all_dials = False, (NIGHT_AMOUNT,)

    file: str = path_setting(
        "Night Map",
        "Lights that show where the scene's sun does not shine",
        is_picture=True,
        affects=Affects.BAKE,
    )
    strength: float = setting(
        1.0, "Night Strength", "A factor on the night map", least=0, soft=(0, 5), affects=Affects.NO_CACHE
    )
    black: float = setting(
        0.0,
        "Night Black",
        "The linear level in the night map that counts as dark. About 0.04 hides moonlit deserts",
        least=0,
        most=0.99,
        soft=(0, 0.2),
        affects=Affects.BAKE,
    )

    warmth: float = fraction_setting(
        0.0,
        "Night Warmth",
        "How far the lights take the colour of street lamps, and lose the picture's blue moonlight",
        affects=Affects.BAKE,
    )

    def check(self, form: Form) -> None:
        if form.is_unlit:
            raise SphereError(f"a {form.type_name} is unlit, and so has no night_map")

    def traits(self, below: Traits, form: Form) -> Traits:
        return replace(
            below, night=NightMap(self.file, self.strength, self.black, self.warmth), needs_sun=True
        )

    def is_in_body(self, below: Traits) -> bool:
        return True

    def dials(self, form: Form, number: int) -> tuple[Dial, ...]:
        return self.all_dials if "night_map" in form.images() else ()

    def posed(self, dials: Mapping[str, float], number: int) -> Self:
        return self.changed(strength=self.strength * dials.get(NIGHT_AMOUNT.name, 1))

    def notices(self, site: Site) -> Iterator[str]:
        if "night_map" not in site.form.images():
            yield f"material {site.form.material_in_use()} does not use night_map"
