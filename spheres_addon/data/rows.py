"""Each marker or line is a row of its file, whose columns give its size, its colour and its attributes."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..errors import SphereError, warn
from ..files.paths import as_text
from ..files.tabular.properties import Properties
from ..looks.bodies.flat import SHADE
from ..looks.dial_modifier import STEP_SPAN
from ..mesh.arrays import Array, Bools, Floats, Ints
from ..mesh.surface import ATTRIBUTES, Attribute, Surface
from .scales import Scale, ScaleOptions, scale_of
from .series import with_spans

_TAKEN = {"id", "material_index", "normal", STEP_SPAN, SHADE, *(each.layer for each in ATTRIBUTES)} - {
    "value"
}


class Colors(NamedTuple):
    """This record holds the value that colours each marker or each line."""

    values: Floats
    scale: Scale


def colors_from(
    properties: Properties | None, setting: str, field: str, scale: ScaleOptions, is_shown: Bools | None
) -> Colors | None:
    if not (properties and field):
        return None
    column = properties.column(setting, field)
    shown = column if is_shown is None else column._replace(values=column.values[is_shown])
    return Colors(column.values, scale_of(scale, shown))


class Sizes(NamedTuple):
    """This record holds the value that sizes each marker or each line."""

    name: str
    shares: Floats  # of the largest, or 0 for one that has no size
    largest: float


def sizes_from(properties: Properties | None, setting: str, field: str) -> Sizes | None:
    if not (properties and field):
        return None
    name, values = properties.names[properties.index_of(setting, field)], properties.numbers(setting, field)
    if not (is_shown := values > 0).any():
        raise SphereError(f"{properties.what} has no value above 0 as {field!r}, for {setting}")
    if count := np.count_nonzero(~is_shown):
        warn(f"{properties.what}: {count:,} have no value above 0 as {field!r}, and are left out")
    largest = float(values[is_shown].max())
    return Sizes(name, np.where(is_shown, values, 0) / largest, largest)


class RowValues(NamedTuple):
    """This record holds what a mesh takes from its file's rows."""

    numbers: Mapping[str, Floats] = {}  # by column
    colors: Colors | None = None
    spans: Floats | None = None  # the first and the last step of the timeline at which each shows
    private: Collection[str] = ()  # the columns that an export leaves out


def with_row_values(surface: Surface, values: RowValues, rows: Ints) -> Surface:
    """Return the surface with the values of the row that each vertex belongs to."""
    extras: dict[Attribute, Array] = {}
    for name, numbers in values.numbers.items():
        layer = as_text(name).replace("\0", "").lstrip("._").encode()[:56].decode(errors="ignore") or "number"
        while layer in _TAKEN or layer.upper() in (each.layer.upper() for each in extras):
            layer += "_"
        attribute = Attribute(layer, "POINT", "FLOAT", is_public=name not in values.private)
        extras[attribute] = np.clip(numbers, -3e38, 3e38).astype(np.float32)[rows]
    of_faces, colors = rows[surface.corner_verts[surface.face_starts[:-1]]], values.colors
    fractions = colors and colors.scale.fractions(colors.values)[of_faces]
    return with_spans(replace(surface, extras=extras, value_fractions=fractions), values.spans, of_faces)
