"""Lines are routes and outlines, which a column may widen and colour."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple, Self

import numpy as np

from ...data.figure.labels import Anchors
from ...data.figure.layout import SizeKey
from ...data.lines import Stroke, line_middles, lines_on
from ...data.rows import Colors, RowValues, Sizes, colors_from, sizes_from
from ...data.scales import Scale
from ...files.tabular.properties import RowTimes
from ...files.times import Times
from ...files.vector import features
from ...form import choices
from ...form.declaration import Affects, color_setting, column_setting, path_setting, setting
from ...form.form import Form
from ...form.traits import Traits
from ...frozen import frozen
from ...mesh.arrays import Floats
from ...mesh.surface import Surface
from ...part import Part, Role
from ...projection.coordinates import directions
from ..layer import Resolver
from ..site import Site
from .common import above_sheets, flat_setting, flattened, width_setting
from .features import Features

_ROLE = Role("LINES", is_on_ground=True)


class _Strokes(NamedTuple):
    file: features.Lines
    sizes: Sizes | None
    colors: Colors | None
    row_times: RowTimes | None

    @property
    def shares(self) -> Floats | None:
        """Return each one's share of the full width, if they differ."""
        shares = self.sizes.shares if self.sizes else None
        return (self.row_times.steps >= 0) * (1.0 if shares is None else shares) if self.row_times else shares


@frozen(kw_only=True)
class Lines(Features[_Strokes]):
    """Routes and outlines"""

    kind, label, icon = "lines", "Lines", "CURVE_DATA"

    file: str = path_setting(
        "Lines", "Lines and outlines from GeoJSON, a shapefile, KML or GPX, or a table of routes"
    )
    width: float = width_setting()
    flat: bool = flat_setting()
    path: str = setting(
        "AUTO", "Path", "The way from one point of a line to the next", choices=choices.LINE_PATHS
    )
    arc_height: float = setting(
        0.0,
        "Arc Height",
        "Lift a line's middle by this share of its length",
        least=0,
        most=10,
        soft=(0, 0.5),
        zero_means="off",
    )
    width_field: str = column_setting("Width By", "a line's width. The widest has the Line Width")
    color_field: str = column_setting("Color By", "a line's colour")
    color: tuple[float, float, float] = color_setting(
        (1.0, 0.72, 0.12), "Line Color", shown=lambda layer: not layer.color_field, affects=Affects.LEGEND
    )

    @property
    def has_scale(self) -> bool:
        return bool(self.color_field)

    @property
    def has_keys(self) -> bool:
        return bool(self.color_field or self.width_field)

    def columns(self, name: str, resolve: Resolver) -> list[str]:
        properties = features.read_lines("lines", resolve(self.file), self.reading).properties
        return list(properties.names) if properties else []

    def traits(self, below: Traits, form: Form) -> Traits:
        return replace(super().traits(below, form), line_top=below.line_top + self.width)

    def for_web(self) -> Self:
        return self if self.arc_height else flattened(self)

    def notices(self, site: Site) -> Iterator[str]:
        yield from super().notices(site)
        if site.is_unused("label_field") and not self.label_field:
            yield "the sphere's label_field does not reach lines: give the layer its own"

    def read(self, site: Site) -> _Strokes:
        file = features.read_lines("lines", site.files.resolve(self.file), self.reading)
        sizes = sizes_from(file.properties, "line_width_field", self.width_field)
        strokes = _Strokes(file, sizes, None, self.row_times(site, file.properties))
        is_shown = None if strokes.shares is None else strokes.shares > 0
        colors = colors_from(
            file.properties, "line_color_field", self.color_field, self.scale_options, is_shown
        )
        return strokes._replace(colors=colors)

    def times(self, site: Site) -> Times | None:
        rows = site.source(self).row_times
        return rows.times if rows else None

    def size_key(self, site: Site) -> SizeKey | None:
        box = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * (self.width / 2)
        key = self.sizes_key(site.source(self).sizes, lambda share: box * share, self.color)
        return key and key._replace(length=22)

    def parts(self, site: Site) -> Iterator[Part]:
        lift = above_sheets(site) + site.below.line_top

        def build() -> Surface:
            file, _, colors, rows = strokes = site.source(self)
            spans = self.spans(site, rows, len(rows.steps)) if rows and self.has_steps else None
            # A border is not about its region's statistics, which would be most of an exported file.
            private = (
                file.numbers.keys() - {self.color_field, self.width_field}
                if file.is_polygon_border.all()
                else ()
            )
            values = RowValues(file.numbers, colors, spans, private)
            stroke = Stroke(self.width, lift, self.path, self.arc_height, strokes.shares, values, self.flat)
            return lines_on(site.ground(is_embedded=self.embed_overlays), file, stroke, "lines")

        yield site.overlay(_ROLE, self.look(self.color), build, lift)

    def anchors(self, site: Site) -> Anchors | None:
        file, _, _, row_times = site.source(self)
        if not file.properties or (texts := self.label_texts(site, file.properties)) is None:
            return None
        up, lengths, rows = line_middles(file, self.path)
        ones, traits = np.ones(len(up)), site.form.traits
        arcs = np.where(file.is_polygon_border[file.is_first], 0, self.arc_height * lengths)
        # A feature may have many lines, and only its longest is labelled.
        longest = np.zeros(len(texts))
        np.maximum.at(longest, rows, lengths)
        return Anchors(
            texts=[
                texts[row] if length == longest[row] else ""
                for row, length in zip(rows, lengths, strict=True)
            ],
            up=up,
            weights=lengths,
            lifts=arcs + traits.line_top + traits.prism_height + above_sheets(site),
            offsets=ones * self.width / 2,
            sizes=ones * self.label_size,
            spans=self.spans(site, row_times, len(texts))[rows],
        )

    def bare_scale(self, source: _Strokes) -> Scale:
        assert source.colors
        return source.colors.scale

    def places(self, site: Site) -> Floats:
        return directions(*site.source(self).file.places.T)
