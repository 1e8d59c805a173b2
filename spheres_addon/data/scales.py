"""A scale takes values to their places on a colour map, and gives a legend its round numbers."""

from dataclasses import replace
from math import ceil, floor, log10
from typing import NamedTuple

import numpy as np

from ..errors import SphereError, warn
from ..files.tabular.dates import seconds_in_unit
from ..files.tabular.numbers import numbers_listed
from ..files.tabular.properties import Column
from ..files.times import DAY, labels_of
from ..form.traits import ColorMap
from ..frozen import frozen
from ..looks.colormaps import CLASS_CODES, FIRST_CLASS
from ..mesh.arrays import Floats

MOST_CLASSES = 20
_QUANTILES = 100


class ScaleOptions(NamedTuple):
    kind: str = "LINEAR"
    range: tuple[float, float] = (0, 0)  # which means from the least value to the greatest
    center: float = 0.0
    breaks: tuple[float, ...] = ()
    classes: int = 0  # whose breaks are found from the values
    ranks_classes: bool = False  # those that have names lie along the colour map, in their order


@frozen(eq=False)
class Scale:
    title: str
    unit: str
    knots: Floats  # the values that lie evenly along the colour map, or for a LOG scale at its two ends
    kind: str = "LINEAR"  # or one of the choices of `scale`, or BREAKS or RANKS
    classes: tuple[str, ...] = ()
    class_codes: tuple[float, ...] = ()  # the values that stand for them, if not their indices
    has_gaps: bool = False  # some values are missing, or cannot be shown
    clips: tuple[bool, bool] = (False, False)  # some lie below its lower end, and above its upper
    number_format: str = "AUTO"
    colormap: ColorMap = ColorMap()

    def fractions(self, values: Floats) -> Floats:
        """Return each value's place from 0 to 1, or −1 for none. Classes count on from `FIRST_CLASS`."""
        if self.classes:
            found = self.class_places(_indices(values, self.class_codes) if self.class_codes else values)
        elif self.kind == "BREAKS":
            found = self._in_classes(values)
        elif self.knots[-1] <= self.knots[0]:
            found = np.where(np.isnan(values) | ((values <= 0) & (self.kind == "LOG")), np.nan, 1)
        elif self.kind == "LOG":
            low, high = np.log(self.knots)
            found = np.clip((np.log(np.where(values > 0, values, np.nan)) - low) / (high - low), 0, 1)
        elif self.kind == "QUANTILE":
            # Equal values take the middle of the stretch that they share.
            distinct, firsts, counts = np.unique(self.knots, return_index=True, return_counts=True)
            found = np.interp(values, distinct, (firsts + (counts - 1) / 2) / (len(self.knots) - 1))
        else:
            found = np.clip((values - self.knots[0]) / (self.knots[-1] - self.knots[0]), 0, 1)
        return np.nan_to_num(found, nan=-1).astype(np.float32)

    def class_places(self, indices: Floats) -> Floats:
        return indices / max(len(self.classes) - 1, 1) if self.kind == "RANKS" else indices + FIRST_CLASS

    def _in_classes(self, values: Floats) -> Floats:
        """A value on a break is in the upper class. None lies so near an edge that rounding could move it."""
        index = np.searchsorted(self.knots[1:-1].astype(np.float32), values.astype(np.float32), "right")
        along = (values - self.knots[index]) / np.maximum(np.diff(self.knots), 1e-30)[index]
        return (index + np.clip(along, 0.001, 0.999)) / (len(self.knots) - 1)

    def ticks(self) -> list[tuple[float, str]]:
        """Return round values within the range, each as its place and its text."""
        low, high = float(self.knots[0]), float(self.knots[-1])
        if self.kind == "BREAKS":
            count = len(self.knots) - 1
            return [(index / count, self.text_of(self.knots[index])) for index in range(1, count)]
        if high <= low:
            values = [low]
        elif self.number_format == "DATE":
            values = np.linspace(low, high, 3).tolist()
        elif self.kind == "QUANTILE":
            values = _rounded_apart(np.unique(self.knots[:: _QUANTILES // 4]))
        else:
            values = (self.kind == "LOG" and _powers(low, high)) or _multiples(low, high)
        ticks = list(zip(self.fractions(np.array(values)).tolist(), map(self.text_of, values), strict=True))
        below = [(0.0, f"≤ {self.text_of(low)}")] if self.clips[0] else []
        above = [(1.0, f"≥ {self.text_of(high)}")] if self.clips[1] else []
        return (
            below + [each for each in ticks if 0.01 * len(below) <= each[0] <= 1 - 0.01 * len(above)] + above
        )

    def text_of(self, value: float) -> str:
        if self.number_format == "DATE":
            factor = seconds_in_unit(self.knots) or 1
            span = (self.knots[-1] - self.knots[0]) * factor
            unit = "Y" if span > 3650 * DAY else "D" if span > 2 * DAY else "m"
            return labels_of(np.clip([value * factor], -6e10, 2e11), unit)[0]
        if self.number_format == "PERCENT" and self.unit != "%":
            return f"{as_text(100 * value)}%"
        return as_text(value, np.abs(self.knots).max()) + "%" * (
            self.unit == "%" and self.number_format != "NUMBER"
        )


def _indices(values: Floats, codes: tuple[float, ...]) -> Floats:
    found = np.searchsorted(codes, values).clip(max=len(codes) - 1)
    return np.where(np.take(codes, found) == values, found, np.nan)


def _rounded_apart(values: Floats) -> list[float]:
    """Round each of some ascending values to a tenth of its distance from the nearest other."""
    gaps = np.minimum(np.diff(values, prepend=-np.inf), np.diff(values, append=np.inf))
    return [round(value, 1 - floor(log10(gap))) for value, gap in zip(values.tolist(), gaps, strict=True)]


def round_below(value: float) -> float:
    """Return the greatest of 1, 2 and 5 times a power of ten that does not exceed a positive value."""
    power = 10.0 ** floor(log10(value * (1 + 1e-9)))
    return next(power * each for each in (5, 2, 1) if power * each <= value * (1 + 1e-6))


def _multiples(low: float, high: float) -> list[float]:
    power = 10.0 ** floor(log10((high - low) / 6))
    step = next(power * each for each in (1, 2, 5, 10) if (high - low) / (power * each) <= 6.5)
    return [count * step for count in range(ceil(low / step - 1e-9), floor(high / step + 1e-9) + 1)]


def _powers(low: float, high: float) -> list[float]:
    """Return powers of ten, with their doubles and fives if they are few. Too narrow a range has none."""
    exponents = range(floor(log10(low)), ceil(log10(high)) + 1)
    for factors in (1,), (1, 2, 5):
        values = [
            each
            for power in exponents
            for factor in factors
            if low * 0.999 <= (each := factor * 10.0**power) <= high * 1.001
        ]
        if len(values) >= 3:
            return values[:: ceil(len(values) / 6)]
    return []


def as_text(value: float, largest: float = 0) -> str:
    """Four digits may be a year, and are grouped only beside a larger number."""
    for size, suffix in (1e12, "T"), (1e9, "B"), (1e6, "M"):
        if size <= abs(value) < 1000 * size and value % (size / 100) == 0:
            return f"{value / size:g}{suffix}"
    if 1e-7 < abs(value) < 1e-3:
        return np.format_float_positional(float(f"{value:.12g}"))
    return f"{value + 0:,.12g}" if max(abs(value), largest) >= 10_000 else f"{value + 0:.12g}"


def breaks_in(text: str) -> tuple[float, ...]:
    """Return the numbers that the setting `breaks` lists."""
    breaks = tuple(numbers_listed("breaks", text))
    if not (np.abs(breaks) < 1e37).all() or (np.diff(breaks) <= 0).any() or len(breaks) >= MOST_CLASSES:
        raise SphereError(
            f"breaks must be up to {MOST_CLASSES - 1} rising numbers, as in 5 10 20, not {text!r}"
        )
    return breaks


def scale_of(options: ScaleOptions, column: Column) -> Scale:
    """Return the scale for a column's values, and warn of those that it cannot show."""
    title, values, classes = column.name, column.values, column.classes
    known = values[~np.isnan(values)]
    if len(classes) > len(CLASS_CODES) and not options.ranks_classes:
        warn(f"{title} has {len(classes):,} classes, and colours repeat after {len(CLASS_CODES)}")
    if classes:
        kind = "RANKS" if options.ranks_classes else "LINEAR"
        return Scale(title, "", np.zeros(2), kind, classes, column.class_codes, len(known) < values.size)
    if options.kind == "LOG" and not options.breaks and (count := np.count_nonzero(known <= 0)):
        if count == len(known):
            raise SphereError(f"{title} has no value above 0, as data_scale LOG needs")
        warn(f"{title}: data_scale LOG cannot show the {count:,} values that are 0 or less")
        known = known[known > 0]
    knots = _knots(options, known)
    scale = Scale(
        title,
        column.unit,
        knots,
        options.kind,
        has_gaps=len(known) < values.size,
        number_format="DATE" if column.are_dates else "AUTO",
    )
    if options.breaks or options.classes:
        breaks = options.breaks or _even_breaks(scale, options.classes)
        edges = [min(knots[0], breaks[0]), *breaks, max(knots[-1], breaks[-1])]
        return replace(scale, kind="BREAKS", knots=np.array(edges), has_gaps=bool(np.isnan(values).any()))
    is_clipped = any(options.range) and len(known) > 0
    return replace(scale, clips=(known.min() < knots[0], known.max() > knots[-1])) if is_clipped else scale


def _knots(options: ScaleOptions, known: Floats) -> Floats:
    if any(options.range):
        ends = np.array(options.range, float)
    else:
        ends = np.array([known.min(), known.max()] if len(known) else [options.kind == "LOG"] * 2, float)
    if options.kind == "CENTERED":
        return options.center + np.abs(ends - options.center).max() * np.array([-1, 1])
    if options.kind != "QUANTILE" or not len(known):
        return ends
    # A value that very many share, such as 0, would leave the others no colours.
    distinct, counts = np.unique(np.clip(known, *ends), return_counts=True)
    counts = np.where(
        counts > len(known) / 5, np.minimum(counts, (len(known) - counts.max()) // 20 + 1), counts
    )
    return np.quantile(np.repeat(distinct, counts), np.linspace(0, 1, _QUANTILES + 1))


def _even_breaks(scale: Scale, classes: int) -> list[float]:
    """Return round values that part the colour map into about equal stretches."""
    places, knots = np.linspace(0, 1, classes + 1), scale.knots
    if scale.kind == "LOG":
        ratio = (knots[1] / knots[0]) ** (1 / classes)
        return [
            _roundest(each, each * (1 - ratio**-0.2))
            for each in (knots[0] * ratio ** np.arange(1, classes)).tolist()
        ]
    if scale.kind == "QUANTILE" or knots[-1] <= knots[0]:
        edges = np.interp(places, np.linspace(0, 1, len(knots)), knots)
        gaps = np.minimum(np.diff(edges)[:-1], np.diff(edges)[1:])
        return [
            _roundest(edge, gap / 5) for edge, gap in zip(edges[1:-1].tolist(), gaps.tolist(), strict=True)
        ]
    middle, width = knots.mean(), np.ptp(knots) / classes
    power = 10.0 ** floor(log10(width))
    step = power * min(
        (1, 1.5, 2, 2.5, 3, 4, 5, 6, 8, 10), key=lambda each: abs(np.log(each * power / width))
    )
    first = middle - step * (classes - 2) / 2
    first = first if scale.kind == "CENTERED" else round(first / step) * step
    return [float(f"{first + step * index:.12g}") for index in range(classes - 1)]


def _roundest(value: float, slack: float) -> float:
    """Return the value with as few digits as keep it within the slack."""
    candidates = (float(f"{value:.{digits}g}") for digits in range(1, 13))
    return next((each for each in candidates if abs(each - value) <= slack), value)
