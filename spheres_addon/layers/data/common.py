"""These settings are the same on several layers of data: how they are lit, printed and read."""

from dataclasses import replace
from typing import Any, Self

from ...data.regions import SHEET_CLEARANCE
from ...files.decoding import Reading, check_encoding
from ...files.tabular.no_data import marks_in
from ...files.times import Timing
from ...form import choices
from ...form.declaration import Affects, Kind, column_setting, setting
from ...form.form import Form
from ...form.traits import Traits
from ...frozen import frozen
from ...looks.bodies.flat import FlatLook, UnlitLook
from ...looks.look import Color, Look
from ..layer import Family, Layer, Source
from ..site import Site

_THIN = 0.004  # radii


def width_setting() -> Any:
    return setting(0.002, "Line Width", "Across a line, in radii", least=1e-5, most=1, soft=(0.0005, 0.02))


def flat_setting() -> Any:
    return setting(False, "Flat", "Ribbons in place of tubes, as thin unlit lines are in glTF", is_rare=True)


def flattened(layer: Any) -> Any:
    """Return thin unlit lines as ribbons. They look the same, and take a third of the room."""
    return layer.changed(flat=True) if layer.is_unlit and layer.width <= _THIN else layer


def reduce_setting(**details: Any) -> Any:
    tooltip = "For the values that fall on one face, tile or region"
    return setting("MEAN", "Reduce", tooltip, choices=choices.REDUCTIONS, **details)


def above_sheets(site: Site) -> float:
    """Return the radii by which a line must rise to clear the sheets. It clears one by itself."""
    return SHEET_CLEARANCE * max(site.form.traits.sheets - 1, 0)


@frozen(kw_only=True)
class DataLayer(Layer[Source]):
    family = Family.DATA

    lit: bool = setting(
        False,
        "Lit",
        "Light it like a surface. Off, it has exactly its legend's colours",
        is_rare=True,
        affects=Affects.BAKE,
    )

    @property
    def is_unlit(self) -> bool:
        return not self.lit

    def traits(self, below: Traits, form: Form) -> Traits:
        return replace(below, has_data=True, has_true_colors=below.has_true_colors or not self.lit)

    def plain_look(self, color: Color, *, has_sides: bool = False) -> Look:
        return FlatLook(color=color) if self.lit else UnlitLook(color=color, has_sides=has_sides)


@frozen(kw_only=True)
class Overlay(DataLayer[Source]):
    """This layer is drawn on the ground, and can be printed with it."""

    embed_overlays: bool = setting(
        False, "Embed", "Sink it halfway into the mesh, for printing. An STL always has this", is_rare=True
    )

    @property
    def is_embedded(self) -> bool:
        return self.embed_overlays

    def embedded(self) -> Self:
        return self.changed(embed_overlays=True)


def _may_have_time(layer: Any) -> bool:
    return layer.may_have_time


def _wants_time(layer: Any) -> bool:
    return layer.wants_time


def _file_setting(default: str, label: str, tooltip: str, **details: Any) -> Any:
    return setting(default, label, tooltip, shown=lambda layer: layer.has_own_file, is_rare=True, **details)


@frozen(kw_only=True)
class FromFile(DataLayer[Source]):
    """This layer reads a file, which may have steps in time."""

    frames: bool = setting(
        False, "Every Step", "Keep every step in time, for the dial Data Step", shown=_may_have_time
    )
    time: str = setting(
        "",
        "Time",
        "The one step to show, as a year or a date: 2015, 2020-03",
        kind=Kind.WORDS,
        shown=_may_have_time,
    )
    time_field: str = column_setting("Time Field", "a table's step in time", shown=_wants_time)
    time_step: str = setting(
        "AUTO",
        "Time Step",
        "The periods that rows are gathered into",
        choices=choices.TIME_STEPS,
        shown=_wants_time,
    )

    source: str = _file_setting(
        "", "Source", "The sheet, the TopoJSON object or the zipped layer within the file"
    )
    encoding: str = _file_setting("", "Encoding", "Of the text, such as cp1250, if the guess is wrong")
    decimal: str = _file_setting(
        "AUTO", "Decimal", "The mark before a fraction", choices=choices.DECIMAL_MARKS
    )
    no_data: str = _file_setting(
        "",
        "No Data",
        "The numbers that mark a missing value in a table, or none. By default, usual ones such as -9999",
        kind=Kind.WORDS,
    )
    date_order: str = _file_setting(
        "AUTO", "Date Order", "For dates that can be read two ways", choices=choices.DATE_ORDERS
    )

    @property
    def has_own_file(self) -> bool:
        return True

    @property
    def may_have_time(self) -> bool:
        return True

    @property
    def wants_time(self) -> bool:
        return self.may_have_time and bool(self.frames or self.time)

    @property
    def has_steps(self) -> bool:
        return self.may_have_time and self.frames and not self.time

    @property
    def reading(self) -> Reading:
        decimal = {"POINT": ".", "COMMA": ","}.get(self.decimal, "")
        return Reading(self.source, self.encoding, decimal, self.no_data, self.date_order.replace("AUTO", ""))

    def timing(self, site: Site) -> Timing:
        """A layer that only follows a shared setting stays still if its file has no time."""
        is_own = (self.frames and self.owns("frames")) or bool(self.time and self.owns("time"))
        is_required = is_own or not site.shares("frames")
        return Timing(self.has_steps, self.time, self.time_field, self.time_step, is_required=is_required)

    def check(self, form: Form) -> None:
        check_encoding(self.encoding)
        marks_in(self.no_data)

    def traits(self, below: Traits, form: Form) -> Traits:
        return replace(super().traits(below, form), has_steps=below.has_steps or self.has_steps)
