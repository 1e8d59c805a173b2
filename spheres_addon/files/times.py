"""A file's steps in time are put in order, gathered into days or months, and named."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..errors import Incomplete, SphereError
from ..frozen import frozen
from ..mesh.arrays import Floats, Ints

MONTHS = "January February March April May June July August September October November December".split()  # noqa: SIM905
DAY = 86_400  # seconds
_UNITS = {"HOUR": "h", "DAY": "D", "MONTH": "M", "YEAR": "Y"}  # as NumPy names them
_MOST_GATHERED = 60  # steps, into which events are gathered by default


class NoTime(Incomplete):
    """Steps in time are asked for, and no file has any."""


class Timing(NamedTuple):
    """This record says which of a file's steps in time are wanted."""

    is_series: bool = False  # all are
    time: str = ""  # or just this one
    field: str = ""  # the column that has them
    step: str = "AUTO"
    finds_field: bool = True  # without a field, a column with a usual name will do
    is_required: bool = False  # a file without them is refused, and does not stay still

    @property
    def is_wanted(self) -> bool:
        return self.is_series or bool(self.time)


@frozen(eq=False)
class Times:
    moments: Floats  # ascending. Dates are seconds since 1970.
    labels: Sequence[str]
    unit: str = ""  # the period that each step stands for, if they are dates
    length: int = 1  # of that period, in its unit

    def __len__(self) -> int:
        return len(self.moments)

    @property
    def ends(self) -> Floats:
        return _as_seconds(_later(_in_unit(self.moments, self.unit), self.length))

    def only(self, index: int) -> "Times":
        return replace(self, moments=self.moments[index : index + 1], labels=[self.labels[index]])

    def index_of(self, what: str, time: str) -> int:
        """Return the step that a text names: by its label, or as a year or a date."""
        wanted = " ".join(time.casefold().split())
        for index, label in enumerate(self.labels):
            if label.casefold() == wanted or (label in MONTHS and label[:3].casefold() == wanted):
                return index
        span = f"its steps go from {self.labels[0]} to {self.labels[-1]}"
        if not (self.unit and (period := period_of(time))):
            raise SphereError(f"{what} has no step {time!r}: {span}")
        found = np.flatnonzero((self.moments < period[1]) & (self.ends > period[0]))
        if len(found) > 1:
            raise SphereError(f"{what} has {len(found):,} steps in {time}: name one, or set time_step")
        if not len(found):
            after = int(np.searchsorted(self.moments, period[0]))
            between = " and ".join(self.labels[after - 1 : after + 1]) if 0 < after < len(self) else ""
            raise SphereError(
                f"{what} has no step in {time}: {f'the nearest are {between}' if between else span}"
            )
        return int(found[0])


def period_of(text: str) -> tuple[float, float] | None:
    """Return the start and the end of a year or an ISO date, such as 2020-03."""
    if re.fullmatch(r"\d{4}(-\d\d?){0,2}([T ]\d\d(:\d\d){0,2})?", text := text.strip()):
        with suppress(ValueError):
            start = np.array([np.datetime64(re.sub(r"-(\d)(?!\d)", r"-0\1", text))])
            return float(_as_seconds(start)[0]), float(_as_seconds(_later(start, 1))[0])
    return None


def _in_unit(seconds: Floats, unit: str) -> np.ndarray:
    return np.round(seconds).astype(np.int64).astype("datetime64[s]").astype(f"datetime64[{unit}]")


def _later(dates: np.ndarray, count: int) -> np.ndarray:
    return (dates.astype(np.int64) + count).astype(dates.dtype)


def _as_seconds(dates: np.ndarray) -> Floats:
    return dates.astype("datetime64[s]").astype(np.int64).astype(float)


def numbered(count: int) -> Times:
    """Return steps that have no dates."""
    return Times(np.arange(count, dtype=float), [""] * count)


def dated(seconds: Floats, step: str, *, are_events: bool = False) -> tuple[Ints, Times]:
    """Return the step of each moment, and the steps."""
    unit = _UNITS.get(step) or _own_unit(np.sort(seconds))
    is_irregular = len(np.unique(np.diff(np.sort(seconds)))) > len(seconds) / 4
    if (
        step == "AUTO"
        and are_events
        and unit in ("m", "s")
        and is_irregular
        and len(seconds) > _MOST_GATHERED
    ):
        counts = {each: np.ptp(_in_unit(seconds, each).astype(np.int64)) for each in "hDM"}
        unit = next((each for each, count in counts.items() if count < _MOST_GATHERED), "Y")
    moments, steps = np.unique(_as_seconds(_in_unit(seconds, unit)), return_inverse=True)
    return steps, Times(moments, labels_of(moments, unit), unit)


def _own_unit(seconds: Floats) -> str:
    """Return the longest period that ascending moments stand for. A mean is often dated at its middle."""
    gaps = np.diff(seconds)
    least_gap = gaps[gaps > 0].min(initial=np.inf)
    for unit, length, spread in ("Y", 360 * DAY, 3 * DAY), ("M", 27 * DAY, 4 * DAY), ("D", DAY, 1):
        starts = _as_seconds(_in_unit(seconds, unit))
        is_regular = least_gap >= length and np.ptp(seconds - starts) < spread
        # One date alone says nothing of a period, unless it is the start of one.
        if is_regular and (np.isfinite(least_gap) or unit == "D"):
            return unit
    return next(
        (unit for unit, size in (("h", 3600), ("m", 60)) if not (np.round(seconds) % size).any()), "s"
    )


def labels_of(seconds: Floats, unit: str) -> list[str]:
    def label(iso: str) -> str:
        year, month, day, clock = re.findall(r"(-?\d+)-(\d\d)-(\d\d)T(.*)", iso)[0]
        return date_label(int(year), int(month), int(day), clock, unit)

    return list(map(label, np.datetime_as_string(_in_unit(seconds, "s")).tolist()))


def date_label(year: int, month: int, day: int, clock: str, unit: str) -> str:
    if unit in ("Y", "M"):
        return str(year) if unit == "Y" else f"{MONTHS[month - 1]} {year}"
    date = f"{day} {MONTHS[month - 1][:3]} {year}"
    return date if unit == "D" else f"{date} {clock if unit == 's' else clock[:5]}"
