"""Rings are a flat band round the equator, which shows a strip from the seed or from a picture."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, Self

import numpy as np

from ...errors import SphereError
from ...fields.rings import ring_strip
from ...form.declaration import path_setting, setting
from ...form.form import Counts, Form
from ...form.traits import Traits
from ...frozen import frozen
from ...looks import recipes
from ...looks.look import FormatSupport, GeneratedImage, Look, PlainMaterial
from ...looks.map_names import COLOR_MAP, Maps
from ...looks.maps.painting import PaintSources
from ...looks.textures import Textures
from ...mesh.arrays import Array
from ...mesh.grids import quad_grid
from ...mesh.surface import Surface
from ...part import Part, Role
from ...projection.coordinates import cos_sin
from ...projection.pixels import encoded
from ..layer import Family, Seeded
from ..site import Site

RING_MAP = "ring_map"

_ROLE = Role("RINGS", is_sky=True)
_SEGMENTS = 512
_SPACING = 1e-3  # radii between repeated rings, which would flicker where they overlap in one plane


@frozen(kw_only=True)
class Rings(Seeded):
    """Rings from the seed, or from a picture"""

    kind, label, icon, family = "rings", "Rings", "MESH_TORUS", Family.SKY

    span: tuple[float, float] = setting(
        (1.4, 2.3),
        "Edge",
        "Their edges, in radii. An inner edge of 0 is halfway out from the ground, and 0, 0 is off",
        least=0,
        most=1000,
        soft=(0, 4),
        components=("Inner", "Outer"),
        zero_means="off",
    )
    file: str = path_setting(
        "Ring Map",
        "A strip from the inner to the outer edge, whose alpha is their opacity. Without one they are seeded",
    )

    @property
    def needs(self) -> str:
        return "" if any(self.span) else "an outer edge, as ring_span"

    def after(self, twins: Sequence[Any]) -> Self:
        ring, outermost = super().after(twins), max((each.span[1] for each in twins), default=0)
        return (
            ring
            if self.owns("span") or not outermost
            else ring.changed(span=(outermost + 0.1, outermost + 0.6))
        )

    def check(self, form: Form) -> None:
        inner, outer = self.span
        if inner >= outer:
            raise SphereError(f"ring_span must go from an inner edge to an outer, not {self.span}")
        if 0 < inner <= 1:
            raise SphereError(f"the rings touch the ground: ring_span must start above 1, not at {inner:g}")

    def traits(self, below: Traits, form: Form) -> Traits:
        return replace(
            below,
            seeds_parts=below.seeds_parts or not self.file,
            needs_sun=True,
            has_wide_shadows=True,
            reach=max(below.reach, self.span[1]),
        )

    def extra_faces(self, form: Form, counts: Counts) -> int:
        return _SEGMENTS

    def parts(self, site: Site) -> Iterator[Part]:
        (inner, outer), highest = self.span, max(site.bounds.high, 1)
        inner = inner or (highest + outer) / 2
        if inner <= highest:
            raise SphereError(
                f"the rings touch the ground, which reaches {highest:.4g} radii: move ring_span outward"
            )
        look = (
            RingLook(textures=Textures(paths={RING_MAP: self.file}))
            if self.file
            else RingLook(seed=self.seed(site.form))
        )
        scale = tuple(site.form.radius * each for each in site.form.axis_scale)
        facts = inner, outer, _SPACING * site.number, scale
        yield site.free_part(_ROLE, look, partial(_band, *facts), *facts)


def _band(inner: float, outer: float, height: float, scale: tuple[float, ...]) -> Surface:
    """Return the rings as one flat band. Its u runs from the inner edge to the outer."""
    x, y = cos_sin(np.arange(_SEGMENTS) * (360 / _SEGMENTS))
    circle = np.stack([x, y, np.zeros_like(x)], axis=1) * scale
    positions = np.concatenate([circle * outer, circle * inner]).astype(np.float32)
    positions[:, 2] = height * scale[2]
    band = quad_grid(positions, 1, _SEGMENTS, wrap=True)
    is_outer = band.corner_verts < _SEGMENTS
    return replace(band, uvs=np.stack([is_outer, np.full(len(is_outer), 0.5)], axis=1).astype(np.float32))


@frozen(kw_only=True)
class RingLook(Look):
    kind = "RINGS"
    is_translucent = True

    seed: int | None = None  # unless it has a file

    def recipe(self) -> dict[str, Any]:
        return super().recipe() | {"seed": self.seed}

    def _strip(self) -> Array:
        return encoded(ring_strip(self.seed or 0), np.uint8, is_srgb=True)

    def generated_images(self) -> dict[str, GeneratedImage]:
        if self.seed is None:
            return {}
        return {RING_MAP: GeneratedImage("Rings", recipes.of_facts("rings", self.seed), self._strip)}

    @property
    def maps(self) -> tuple[str, ...]:
        return (COLOR_MAP,)

    def paint(self, sources: PaintSources) -> Maps:
        pixels = sources.images[RING_MAP].pixels if self.seed is None else self._strip()
        if len(pixels) > pixels.shape[1]:  # an upright strip has its inner edge at the top
            pixels = pixels[::-1].swapaxes(0, 1)
        return {COLOR_MAP: pixels[len(pixels) // 2 :][:1]}

    def plain_material(self) -> PlainMaterial:
        return PlainMaterial(has_alpha=True, is_matt=True, is_two_sided=True)

    def export_losses(self, support: FormatSupport) -> list[str]:
        return [] if support.materials else ["rings"]
