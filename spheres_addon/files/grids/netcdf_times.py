"""A NetCDF file's times are decoded, in any of CF's calendars."""

import warnings

import numpy as np

from ...errors import warn
from ...mesh.arrays import Floats, Ints
from ..times import DAY, MONTHS, Times, date_label, dated
from .libraries import library
from .netcdf_variables import Variable, text_of, values_of

_MONTHS_IN = {"month": 1, "year": 12}


def decoded_times(what: str, coordinate: Variable, step: str) -> tuple[Ints, Times]:
    """Return the step of each of the coordinate's values, and the steps."""
    values, units = values_of(coordinate), text_of(coordinate, "units")
    if " since " in units:
        try:
            return _dated(_dates(what, values, units, text_of(coordinate, "calendar") or "standard"), step)
        except (ValueError, OverflowError, TypeError, AttributeError):
            warn(f"{what} has times in {units!r}, which cannot be read as dates")
    elif "year" in (units.lower().rstrip("s"), coordinate.name.lower()) and (values >= 1000).all():
        return _dated(np.array([[year, 1, 1, 0] for year in values], int), "YEAR")
    moments, steps = np.unique(values, return_inverse=True)
    return steps, Times(moments, [f"{each:g}" for each in moments])


def _dates(what: str, values: Floats, units: str, calendar: str) -> Ints:
    """Return a row of year, month, day and second for each value."""
    unit, _, origin = units.partition(" since ")
    # The library counts only in units of one length, which months and years are not.
    months = _MONTHS_IN.get(unit.strip().lower().rstrip("s"))
    if origin.strip().startswith("0000") and calendar in ("standard", "gregorian"):
        calendar = "proleptic_gregorian"  # Climatologies use the year 0, which the other calendar lacks.
    with warnings.catch_warnings(action="ignore"):  # of years before 1
        dates = library(what, "cftime").num2date(
            values * (not months), f"days since {origin}" if months else units, calendar.lower()
        )
    rows = np.array(
        [(at.year, at.month, at.day, 3600 * at.hour + 60 * at.minute + at.second) for at in dates]
    )
    if months:
        years, month = np.divmod(rows[:, 1] - 1 + np.floor(values * months + 0.01).astype(int), 12)
        rows[:, 0], rows[:, 1] = rows[:, 0] + years, month + 1
    return rows


def _dated(dates: Ints, step: str) -> tuple[Ints, Times]:
    years, months, days, clocks = dates.T
    month = (years - 1970) * 12 + months - 1
    start, end = (
        each.astype("datetime64[M]").astype("datetime64[s]").astype(float) for each in (month, month + 1)
    )
    seconds = start + (days - 1) * DAY + clocks
    is_real = seconds < end  # A calendar of 360 days has a 30th of February.
    steps, times = dated(seconds[is_real] if is_real.any() else seconds, step)
    if not is_real.all():
        squeezed = np.where(is_real, seconds, end - 1000 + (seconds - end) / 1000)
        steps, times = _with_odd_days(dates, squeezed, times.unit)
    if years.max() <= 1 and times.unit == "M" and len(times) <= 12:  # It is a mean of many years.
        firsts = np.unique(steps, return_index=True)[1]
        times = Times(times.moments, [MONTHS[each - 1] for each in months[firsts]])
    return steps, times


def _with_odd_days(dates: Ints, seconds: Floats, unit: str) -> tuple[Ints, Times]:
    """Return steps in which the days that our calendar lacks lie in the last minutes of their month."""
    if unit in ("Y", "M"):
        return dated(seconds, "YEAR" if unit == "Y" else "MONTH")
    labels = [
        date_label(year, month, day, f"{clock // 3600:02}:{clock // 60 % 60:02}:{clock % 60:02}", unit)
        for year, month, day, clock in dates.tolist()
    ]
    earliest = {label: moment for moment, label in sorted(zip(seconds.tolist(), labels, strict=True))[::-1]}
    moments, firsts, steps = np.unique([earliest[each] for each in labels], True, True)
    return steps, Times(moments, [labels[each] for each in firsts], unit)
