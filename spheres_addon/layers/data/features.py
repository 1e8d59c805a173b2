"""A layer of features draws a file's points, lines or polygons on the ground, and can label them."""

from collections.abc import Callable

import numpy as np

from ...data.figure.layout import SizeKey
from ...data.rows import Sizes
from ...data.scales import as_text, round_below
from ...data.timeline import ALWAYS, NEVER, spans_of
from ...files.tabular.properties import Properties, RowTimes
from ...form.declaration import Affects, column_setting, setting
from ...frozen import frozen
from ...looks.look import Color
from ...mesh.arrays import Floats
from ..layer import Source
from ..site import Site
from .common import Overlay
from .scaled import Scaled

_GREY = 0.25, 0.25, 0.25


@frozen(kw_only=True)
class Features(Scaled[Source], Overlay[Source]):
    label_field: str = column_setting("Labels", "the text of a label", affects=Affects.LABELS)
    label_size: float = setting(
        0.03,
        "Label Size",
        "Of the letters, in radii",
        least=1e-5,
        most=1,
        soft=(0.005, 0.1),
        shown=lambda layer: layer.label_field,
        affects=Affects.LABELS,
    )

    @property
    def has_labels(self) -> bool:
        return bool(self.label_field)

    def label_texts(self, site: Site, properties: Properties) -> list[str] | None:
        """Return each feature's text, or None if the shared column is meant for another layer."""
        if not properties.has(self.label_field) and site.may_lack("label_field"):
            return None
        return properties.texts("label_field", self.label_field)

    def row_times(self, site: Site, properties: Properties | None) -> RowTimes | None:
        """Beside a film of other data, points and lines stay still unless their own column is named."""
        timing = self.timing(site)
        timing = timing._replace(finds_field=timing.is_required or not site.below.has_steps)
        return properties.row_times(timing) if properties else None

    def spans(self, site: Site, rows: RowTimes | None, count: int) -> Floats:
        """Return the first and the last step of the timeline at which each row shows."""
        if rows and self.has_steps:
            return spans_of(site.timeline, rows)
        return np.where((rows.steps >= 0 if rows else np.ones(count, bool))[:, None], ALWAYS, NEVER)

    def sizes_key(
        self, sizes: Sizes | None, outline: Callable[[float], Floats], color: Color
    ) -> SizeKey | None:
        """Return three round values, each with the `outline` for its share of the largest."""
        if sizes is None:
            return None
        least = sizes.shares[sizes.shares > 0].min()
        values = sorted({round_below(sizes.largest * max(each, least)) for each in (0.06, 0.33, 1)})
        samples = [(as_text(each, values[-1]), outline(each / sizes.largest)) for each in values]
        return SizeKey(sizes.name, samples, _GREY if self.has_scale else color)
