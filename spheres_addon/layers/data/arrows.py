"""Arrows show winds or currents, from a grid or a table."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ...data.arrows import Flow, arrow_outlines, arrows_on, flow_from
from ...data.figure.layout import SizeKey
from ...data.rows import Colors, RowValues
from ...data.scales import Scale, as_text, round_below, scale_of
from ...data.timeline import held_spans_of
from ...files.contents import names_in
from ...files.grids.slices import Slice, parsed_slice
from ...files.tabular.properties import Column
from ...files.times import Times
from ...form.declaration import Affects, color_setting, column_setting, path_setting, setting
from ...form.form import Form
from ...frozen import frozen
from ...mesh.arrays import Floats
from ...mesh.surface import Surface
from ...part import Part, Role
from ..layer import Resolver
from ..site import Site
from .common import Overlay, above_sheets
from .scaled import Scaled, titled

_ROLE = Role("ARROWS", is_on_ground=True)
_CLEARANCE = 0.002  # radii


class _Arrows(NamedTuple):
    flow: Flow
    colors: Colors | None


@frozen(kw_only=True)
class Arrows(Scaled[_Arrows], Overlay[_Arrows]):
    """Winds or currents"""

    kind, label, icon = "arrows", "Arrows", "FORCE_WIND"

    file: str = path_setting("Arrows", "Winds or currents, from a NetCDF grid or a table with places")
    east_field: str = column_setting("East", "the speed to the east. A pair such as u and v is found")
    north_field: str = column_setting("North", "the speed to the north")
    at: str = setting(
        "", "Slice", "A step of each further dimension of a NetCDF grid: LEVEL=850hPa", is_rare=True
    )
    spacing: float = setting(4.5, "Spacing", "Degrees between arrows", least=0.1, most=90, soft=(1, 15))
    length: float = setting(
        1.0, "Length", "Of the arrow for a high speed, in spacings", least=0.01, most=10, soft=(0.3, 2)
    )
    by_speed: bool = setting(False, "Color by Speed", "Give each arrow the colour of its speed")
    color: tuple[float, float, float] = color_setting(
        (0.02, 0.02, 0.02), "Arrow Color", shown=lambda layer: not layer.by_speed, affects=Affects.LEGEND
    )

    @property
    def has_scale(self) -> bool:
        return self.by_speed

    @property
    def has_keys(self) -> bool:
        return True

    @property
    def _size(self) -> float:
        return float(np.radians(self.spacing)) * self.length

    def columns(self, name: str, resolve: Resolver) -> list[str]:
        return names_in("arrows", resolve(self.file), self.reading)

    def check(self, form: Form) -> None:
        super().check(form)
        parsed_slice(self.at)

    def read(self, site: Site) -> _Arrows:
        east = Slice("arrows", self.east_field, at=self.at, timing=self.timing(site))
        flow = flow_from(site.files.resolve(self.file), east, self.north_field, self.spacing, self.reading)
        if not self.by_speed:
            return _Arrows(flow, None)
        scale = scale_of(self.scale_options, Column("Speed", flow.speeds, unit=flow.unit))
        return _Arrows(flow, Colors(flow.speeds, scale))

    def times(self, site: Site) -> Times | None:
        rows = site.source(self).flow.row_times
        return rows.times if rows else None

    def parts(self, site: Site) -> Iterator[Part]:
        lift = above_sheets(site) + site.below.line_top + _CLEARANCE

        def build() -> Surface:
            flow, colors = site.source(self)
            spans = (
                held_spans_of(site.timeline, flow.row_times) if self.has_steps and flow.row_times else None
            )
            values = RowValues({"speed": flow.speeds}, colors, spans)
            return arrows_on(site.ground(is_embedded=self.embed_overlays), flow, self._size, lift, values)

        yield site.overlay(_ROLE, self.look(self.color), build, lift)

    def bare_scale(self, source: _Arrows) -> Scale:
        assert source.colors
        return source.colors.scale

    def size_key(self, site: Site) -> SizeKey:
        flow = site.source(self).flow
        speeds = np.unique([round_below(flow.high_speed * each) for each in (0.5, 1.3)])
        outlines = arrow_outlines(self._size * speeds / flow.high_speed, self._size)
        samples = list(zip(map(as_text, speeds.tolist()), outlines, strict=True))
        return SizeKey(titled("Speed", flow.unit), samples, self.color)

    def places(self, site: Site) -> Floats:
        return site.source(self).flow.up
