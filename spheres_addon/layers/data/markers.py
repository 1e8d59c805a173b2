"""Markers are balls at places, which a column may size and colour."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ...data.figure.labels import Anchors
from ...data.figure.layout import SizeKey
from ...data.markers import markers_on
from ...data.rows import Colors, RowValues, Sizes, colors_from, sizes_from
from ...data.scales import Scale
from ...files.tabular.properties import RowTimes
from ...files.times import Times
from ...files.vector import features
from ...form.declaration import Affects, color_setting, column_setting, path_setting, setting
from ...frozen import frozen
from ...mesh.arrays import Floats
from ...mesh.surface import Surface
from ...part import Part, Role
from ...projection.coordinates import directions
from ..layer import Resolver
from ..site import Site
from .common import above_sheets
from .features import Features

_ROLE = Role("MARKERS", is_on_ground=True)
_ABOVE_ANY_AREA = 100  # as a label's weight, which puts it before those of regions and lines


class _Points(NamedTuple):
    file: features.Markers
    sizes: Sizes | None
    colors: Colors | None
    row_times: RowTimes | None

    @property
    def shares(self) -> Floats:
        """Return each one's share of the full width. Its area is in proportion to its value."""
        shares = np.sqrt(self.sizes.shares) if self.sizes else np.ones(len(self.file.places))
        return shares * (self.row_times.steps >= 0) if self.row_times else shares


@frozen(kw_only=True)
class Markers(Features[_Points]):
    """Balls at places"""

    kind, label, icon = "markers", "Markers", "PARTICLE_DATA"

    file: str = path_setting("Markers", "Points, from a table, GeoJSON, a shapefile, KML or GPX")
    size: float = setting(
        0.01, "Marker Size", "Across a marker, in radii", least=1e-5, most=1, soft=(0.002, 0.1)
    )
    size_field: str = column_setting("Size By", "a marker's area. The largest has the Marker Size")
    color_field: str = column_setting("Color By", "a marker's colour")
    color: tuple[float, float, float] = color_setting(
        (0.9, 0.08, 0.03), "Marker Color", shown=lambda layer: not layer.color_field, affects=Affects.LEGEND
    )

    @property
    def has_scale(self) -> bool:
        return bool(self.color_field)

    @property
    def has_keys(self) -> bool:
        return bool(self.color_field or self.size_field)

    def columns(self, name: str, resolve: Resolver) -> list[str]:
        return list(features.read_markers("markers", resolve(self.file), self.reading).properties.names)

    def read(self, site: Site) -> _Points:
        file = features.read_markers("markers", site.files.resolve(self.file), self.reading)
        sizes = sizes_from(file.properties, "marker_size_field", self.size_field)
        points = _Points(file, sizes, None, self.row_times(site, file.properties))
        colors = colors_from(
            file.properties, "marker_color_field", self.color_field, self.scale_options, points.shares > 0
        )
        return points._replace(colors=colors)

    def times(self, site: Site) -> Times | None:
        rows = site.source(self).row_times
        return rows.times if rows else None

    def parts(self, site: Site) -> Iterator[Part]:
        def build() -> Surface:
            file, sizes, colors, rows = points = site.source(self)
            spans = self.spans(site, rows, len(file.places)) if rows and self.has_steps else None
            ground, values = (
                site.ground(is_embedded=self.embed_overlays),
                RowValues(file.numbers, colors, spans),
            )
            return markers_on(ground, file, self.size, points.shares, values, is_sized=bool(sizes))

        yield site.overlay(_ROLE, self.look(self.color), build)

    def size_key(self, site: Site) -> SizeKey | None:
        angles = np.linspace(0, 2 * np.pi, 32, endpoint=False)
        disc = np.stack([np.cos(angles), np.sin(angles)], axis=1) * self.size / 2
        return self.sizes_key(site.source(self).sizes, lambda share: disc * np.sqrt(share), self.color)

    def anchors(self, site: Site) -> Anchors | None:
        points = site.source(self)
        if (texts := self.label_texts(site, points.file.properties)) is None:
            return None
        ones, sizes = np.ones(len(texts)), self.size * points.shares
        return Anchors(
            texts=[text if size > 0 else "" for text, size in zip(texts, sizes, strict=True)],
            up=self.places(site),
            weights=_ABOVE_ANY_AREA + sizes,
            lifts=ones * (self.size / 2 + site.form.traits.prism_height + above_sheets(site)),
            offsets=sizes / 2,
            sizes=ones * self.label_size,
            spans=self.spans(site, points.row_times, len(texts)),
        )

    def bare_scale(self, source: _Points) -> Scale:
        assert source.colors
        return source.colors.scale

    def places(self, site: Site) -> Floats:
        return directions(*site.source(self).file.places.T)
