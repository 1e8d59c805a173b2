"""A scale takes values to their places on a colour map, and gives a legend its round numbers."""

from dataclasses import dataclass
from math import ceil, floor, log10

import numpy as np

from ..errors import SphereError, warn
from ..looks.colormaps import CLASS_CODES, FIRST_CLASS
from ..mesh.arrays import Floats
from ..settings.sphere import Sphere

_QUANTILES = 100


@dataclass(frozen=True, eq=False)
class Scale:
    title: str
    unit: str
    knots: Floats  # the values that lie evenly along the colour map, or for a LOG scale at its two ends
    kind: str = "LINEAR"
    classes: tuple[str, ...] = ()
    has_gaps: bool = False  # some values are missing, or cannot be shown

    def fractions(self, values: Floats) -> Floats:
        """Return each value's place from 0 to 1, or −1 for none. Classes count on from `FIRST_CLASS`."""
        if self.classes:
            found = values + FIRST_CLASS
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

    def ticks(self) -> list[tuple[float, str]]:
        """Return round values within the range, each as its place and its text."""
        low, high = float(self.knots[0]), float(self.knots[-1])
        if high <= low:
            values = [low]
        elif self.kind == "QUANTILE":
            values = _rounded_apart(np.unique(self.knots[:: _QUANTILES // 4]))
        else:
            values = (self.kind == "LOG" and _powers(low, high)) or _multiples(low, high)
        return list(zip(self.fractions(np.array(values)).tolist(), map(_as_text, values), strict=True))


def _rounded_apart(values: Floats) -> list[float]:
    """Round each of some ascending values to a tenth of its distance from the nearest other."""
    gaps = np.minimum(np.diff(values, prepend=-np.inf), np.diff(values, append=np.inf))
    return [round(value, 1 - floor(log10(gap))) for value, gap in zip(values.tolist(), gaps, strict=True)]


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


def _as_text(value: float) -> str:
    for size, suffix in (1e12, "T"), (1e9, "B"), (1e6, "M"):
        if size <= abs(value) < 1000 * size and value % (size / 100) == 0:
            return f"{value / size:g}{suffix}"
    return f"{value + 0:,.12g}" if abs(value) >= 10_000 else f"{value + 0:.12g}"


def scale_of(
    sphere: Sphere, values: Floats, title: str, unit: str = "", classes: tuple[str, ...] = ()
) -> Scale:
    """Return the sphere's scale for these values, and warn of those that it cannot show."""
    known, kind = values[~np.isnan(values)], sphere.data_scale
    if len(classes) > len(CLASS_CODES):
        warn(f"{title} has {len(classes):,} classes, and colours repeat after {len(CLASS_CODES)}")
    if classes:
        return Scale(title, unit, np.zeros(2), classes=classes, has_gaps=len(known) < values.size)
    if kind == "LOG" and (count := np.count_nonzero(known <= 0)):
        if count == len(known):
            raise SphereError(f"{title} has no value above 0, as data_scale LOG needs")
        warn(f"{title}: data_scale LOG cannot show the {count:,} values that are 0 or less")
        known = known[known > 0]
    if any(sphere.data_range):
        knots = np.array(sphere.data_range, float)
    else:
        knots = np.array(
            [known.min(), known.max()] if len(known) else [1.0, 1.0] if kind == "LOG" else [0, 0], float
        )
    if kind == "CENTERED":
        knots = np.abs(knots).max() * np.array([-1, 1])
    elif kind == "QUANTILE" and len(known):
        knots = np.quantile(np.clip(known, *knots), np.linspace(0, 1, _QUANTILES + 1))
    return Scale(title, unit, knots, kind, has_gaps=len(known) < values.size)
