"""Regions are filled polygons, coloured by their own properties or by a table."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np

from ...data.countries import COUNTRIES
from ...data.figure.labels import Anchors, highest_near, middles_of
from ...data.joining import Join, RegionValues, names_of, possible_keys, read_table, values_of_regions
from ...data.lines import Stroke, borders_in, lines_on
from ...data.regions import SHEET_CLEARANCE, Filled, Prisms, filled_regions, regions_on
from ...data.scales import Scale
from ...data.series import values_at
from ...data.timeline import on_timeline
from ...files.decoding import Reading
from ...files.times import Times
from ...files.vector import features, regions
from ...form import choices
from ...form.declaration import (
    Affects,
    Kind,
    color_setting,
    column_setting,
    fraction_setting,
    path_setting,
    setting,
)
from ...form.dials import DATA_STEP
from ...form.form import Form
from ...form.traits import Traits
from ...frozen import frozen
from ...mesh.arrays import Floats
from ...mesh.surface import Surface
from ...part import Part, Role
from ...projection.coordinates import directions
from ..layer import Resolver
from ..site import Site
from .common import above_sheets, reduce_setting
from .features import Features

_ROLE, _BORDERS = Role("REGIONS", is_on_ground=True), Role("BORDERS", is_on_ground=True)
_LEAST_LABELLED = 0.8  # of the square of the letters' size, for the area of one of our own countries


class _Polygons(NamedTuple):
    file: regions.Regions
    values: RegionValues | None
    filled: Callable[[], Filled]


def _has_table(layer: Any) -> bool:
    return bool(layer.table)


def _has_borders(layer: Any) -> bool:
    return layer.has_borders


@frozen(kw_only=True)
class Regions(Features[_Polygons]):
    """Filled polygons, such as countries"""

    kind, label, icon = "regions", "Regions", "MOD_BUILD"

    file: str = path_setting(
        "Regions", "Polygons, from GeoJSON, TopoJSON, a shapefile or KML. By default, the countries"
    )
    table: str = path_setting("Table", "The regions' values, as CSV, .xlsx or JSON")
    sheet: str = setting("", "Sheet", "Of the table, if it is a workbook", shown=_has_table, is_rare=True)
    key: str = setting(
        "",
        "Key",
        "What joins a table: a property and a column, as in GEOID=fips. Countries need none",
        kind=Kind.COLUMN,
        shown=_has_table,
    )
    field: str = column_setting("Color By", "a region's value")
    reduce: str = reduce_setting(shown=_has_table)
    height: float = setting(
        0.0,
        "Region Height",
        "Raise each as a prism: the top of the range by this share of the radius",
        least=0,
        most=100,
        soft=(0, 0.5),
        kind=Kind.HEIGHT,
        zero_means="off",
    )
    color: tuple[float, float, float] = color_setting(
        (0.8, 0.76, 0.64), "Region Color", shown=lambda layer: not layer.has_scale, affects=Affects.NO_CACHE
    )
    opacity: float = fraction_setting(
        1.0,
        "Opacity",
        "Of the colours, over what lies below",
        shown=lambda layer: layer.has_scale,
        affects=Affects.BAKE,
    )
    borders: str = setting("AUTO", "Borders", "Draw a line round each region", choices=choices.BORDERS)
    border_width: float = setting(
        0.0016,
        "Border Width",
        "In radii",
        least=1e-5,
        most=1,
        soft=(0.0002, 0.01),
        shown=_has_borders,
        is_rare=True,
    )
    border_color: tuple[float, float, float] = color_setting(
        (0.12, 0.12, 0.12), "Border Color", shown=_has_borders, is_rare=True, affects=Affects.NO_CACHE
    )
    under_data: bool = setting(
        False,
        "Under Data",
        "Show only its borders where an earlier layer colours the sphere, and it has no values itself",
        shown=lambda layer: not layer.has_scale,
        is_rare=True,
    )

    @property
    def needs(self) -> str:
        return ""

    @property
    def has_scale(self) -> bool:
        return bool(self.field or self.table)

    @property
    def has_own_file(self) -> bool:
        return bool(self.file or self.table)

    @property
    def may_have_time(self) -> bool:
        return bool(self.table)

    @property
    def has_borders(self) -> bool:
        return not self.height and (self.borders == "ON" or (self.borders == "AUTO" and not self.file))

    @property
    def _table_reading(self) -> Reading:
        return self.reading._replace(source=self.sheet or ("" if self.file else self.source))

    def _file_and_reading(self, resolve: Resolver) -> tuple[Path, Reading]:
        """With a table, the encoding is that table's, and the polygons' file tells its own."""
        if not self.file:
            return COUNTRIES, Reading(encoding="utf-8")
        return resolve(self.file), self.reading._replace(encoding="") if self.table else self.reading

    def _regions(self, resolve: Resolver) -> regions.Regions:
        return regions.read_regions("regions", *self._file_and_reading(resolve))

    def by_short_names(self, values: Mapping[str, Any]) -> Self:
        """Clearing `regions` turns it off, since its table is no table of countries. A file turns it on."""
        changed = self.changed(**values)
        is_switched = changed.table and self.key and bool(changed.file) != bool(self.file)
        return changed.changed(enabled=bool(changed.file)) if is_switched else changed

    def columns(self, name: str, resolve: Resolver) -> list[str]:
        if not self.table:
            return list(self._regions(resolve).properties.names)
        if name == "key":
            return possible_keys(self._regions(resolve), resolve(self.table), self._table_reading)
        own = self._regions(resolve).properties.names if name == "label_field" else ()
        return [
            *own,
            *filter(None, read_table("region_table", resolve(self.table), self._table_reading).names),
        ]

    def _is_filled(self, below: Traits) -> bool:
        return not (
            self.under_data and below.face_colors and not (self.file or self.has_scale or self.height)
        )

    def traits(self, below: Traits, form: Form) -> Traits:
        return replace(
            super().traits(below, form),
            prism_height=max(below.prism_height, self.height),
            sheets=below.sheets + self._is_filled(below),
            line_top=below.line_top + self.border_width * self.has_borders,
        )

    def notices(self, site: Site) -> Iterator[str]:
        yield from super().notices(site)
        if self.height and self.borders == "ON":
            yield "prisms have no borders"
        for name, short_name in ("frames", "data_frames"), ("time", "time"):
            if getattr(self, name) and not self.table and not site.shares(name):
                yield f"{short_name} needs a region_table, whose rows are the steps"

    def read(self, site: Site) -> _Polygons:
        file = self._regions(site.files.resolve)
        values = values_of_regions(
            file, self.field, self._join(site) if self.table else None, self.scale_options
        )

        @cache
        def filled() -> Filled:
            ground = site.ground(is_embedded=self.embed_overlays)
            return filled_regions(ground, file, site.files.triangulate, as_prisms=bool(self.height))

        return _Polygons(file, values, filled)

    def _join(self, site: Site) -> Join:
        name = "data_reduce" if site.follows("reduce") else "this layer's own reduce"
        table = site.files.resolve(self.table)
        return Join(table, self.key, self.reduce, name, self.timing(site), self._table_reading)

    def times(self, site: Site) -> Times | None:
        values = site.source(self).values if self.table else None
        return values.times if values else None

    @property
    def joins(self) -> bool:
        return bool(self.table)

    def unmatched(self, site: Site) -> Mapping[str, list[str]]:
        values = site.source(self).values if self.table else None
        return values.unmatched if values else {}

    def _values(self, site: Site) -> RegionValues | None:
        if (values := site.source(self).values) and values.times and self.has_steps:
            return values._replace(series=on_timeline(site.timeline, values.times, values.series))
        return values

    def _prisms(self, site: Site) -> Prisms:
        return Prisms(SHEET_CLEARANCE * (1 + site.below.sheets), self.height)

    def parts(self, site: Site) -> Iterator[Part]:
        def build() -> Surface:
            file, _, filled = site.source(self)
            ground, values = site.ground(is_embedded=self.embed_overlays), self._values(site)
            with_steps = bool(self.has_steps and values and values.times)
            return regions_on(ground, file, filled(), values, self._prisms(site), with_steps=with_steps)

        if self._is_filled(site.below):
            look = self.look(self.color, self.opacity, has_sides=bool(self.height))
            yield replace(
                site.overlay(_ROLE, look, build, site.below.sheets), facts=partial(self._tooltips, site)
            )
        if self.has_borders:
            yield self._borders(site)

    def _borders(self, site: Site) -> Part:
        stroke = Stroke(self.border_width, above_sheets(site), "STRAIGHT", is_flat=True)

        def build() -> Surface:
            lines = borders_in(features.read_lines("regions", *self._file_and_reading(site.files.resolve)))
            return lines_on(
                site.ground(is_embedded=self.embed_overlays), lines._replace(features=None), stroke, "borders"
            )

        part = site.overlay(_BORDERS, self.plain_look(self.border_color), build, stroke.lift)
        return replace(part, key=f"{site.name}_Borders")

    def _tooltips(self, site: Site) -> dict[str, Any]:
        file, values = site.source(self).file, self._values(site)
        shown: list[Any] = [None] * len(file.numbers)
        if values:
            classes = values.scale.classes
            now = values_at(values.series, site.form.posed_value(DATA_STEP), can_blend=not classes).tolist()
            shown = [None if np.isnan(each) else classes[int(each)] if classes else each for each in now]
        rows = zip(file.numbers, names_of(file), shown, strict=True)
        return {"regions": [{"region": number, "name": name, "value": value} for number, name, value in rows]}

    def anchors(self, site: Site) -> Anchors | None:
        if not (self.has_own_file or self.owns("label_field")) and site.shares("label_field"):
            return None  # The plain countries are only the ground for the layer that is meant.
        file, values, filled = site.source(self)
        in_table = values and not file.properties.has(self.label_field) and values.texts_in(self.label_field)
        if (texts := in_table or self.label_texts(site, file.properties)) is None or not len(
            filled().triangles
        ):
            return None
        up, areas = middles_of(filled(), count := len(file.rings))
        lifts = self._prisms(site).lifts(values, count, at_highest=True)
        least = 0 if self.file else _LEAST_LABELLED * self.label_size**2
        return Anchors(
            texts=[text if area > least else "" for text, area in zip(texts, areas, strict=True)],
            up=up,
            weights=areas,
            lifts=highest_near(up, lifts, 7 * self.label_size) if self.height else lifts,
            offsets=np.full(count, np.nan),
            sizes=np.full(count, self.label_size),
            spans=self.spans(site, None, count),
        )

    def bare_scale(self, source: _Polygons) -> Scale:
        assert source.values
        return source.values.scale

    def places(self, site: Site) -> Floats | None:
        if not self.has_own_file:
            return None
        file, values, _ = site.source(self)
        places = directions(*np.array([rings[0][0] for rings in file.rings]).T[::-1])
        return places[~np.isnan(values.series).all(axis=0)] if values else places
