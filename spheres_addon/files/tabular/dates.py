"""A column of times is read, however its dates are spelt."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime, time

import numpy as np

from ...errors import Incomplete, NotInstalled, SphereError, warn
from ...mesh.arrays import Floats, Ints
from ..decoding import library
from ..times import DAY, MONTHS, Times, dated, labels_of
from .column_names import key_of
from .numbers import decimal_mark, looks_like_number, number_in

_DAY_AND_MONTH = re.compile(r"(\d{1,2})([./-]) ?(\d{1,2})\2 ?(\d{4}|\d\d)(?!\d)(.*)")
_MONTH_AND_YEAR = re.compile(r"(?P<month>0?[1-9]|1[0-2])[./-](?P<year>[12]\d{3})")
_YEAR_AND_MONTH = re.compile(r"(?P<year>[12]\d{3})(?:[/-]|(?=\d\d))(?P<month>0?[1-9]|1[0-2])")
_NAMED_MONTH = re.compile(  # as Excel writes Jan-20 and 03-Jan-20
    r"(?i)(?:(?P<day>\d\d?)\W|(?=[a-z]+-))(?P<month>[a-z]{3,9})\W(?P<year>\d\d)(?P<rest> .*|)"
)
_YEAR = re.compile(r"(?:[XYF]|YR)?([12]\d{3})(?:\.0+| \[YR\d{4}\])?")
_SEASON = re.compile(r"([12]\d{3})[/–-](\d\d){1,2}")
_PERIOD = re.compile(
    r"(?i)(?=.*?(?P<year>\d{4}))(?:\d{4}[ /-]?)?(?P<kind>[QMWHS])(?P<number>\d\d?)(?:[ /-]\d{4})?"
)
_MONTHS_IN = {"Q": 3, "M": 1, "H": 6, "S": 6}
_DAYS_TO_1970 = 25_569
_FILLER = datetime(2000, 1, 1, tzinfo=UTC)  # which gives what a date leaves out
_TIME_NAMES = "date datetime time timestamp time_period period date_rep day week month year when".split()  # noqa: SIM905


def time_column(names: Sequence[str]) -> str:
    """Return the column whose name says best that it holds times, if there is one."""
    by_key = {key_of(name): name for name in reversed(names)}
    # A day or a month beside a year is only a part of a date.
    usual = [each for each in _TIME_NAMES if "year" not in by_key or each not in ("day", "week", "month")]
    return next((by_key[each] for each in usual if each in by_key), "")


def is_date(name: str) -> bool:
    """Return whether a column's name is a year or a date."""
    patterns = _YEAR, _PERIOD, _YEAR_AND_MONTH, _MONTH_AND_YEAR, _DAY_AND_MONTH
    return any(each.fullmatch(name) for each in patterns) or bool(re.fullmatch(r"\d{4}-\d\d-\d\d", name))


def seconds_in_unit(numbers: Floats) -> float:
    """Return the seconds in one unit of Unix times, or 0 for numbers that cannot be such times."""
    fitting = (each for each in (1, 1e-3) if (abs(numbers * each - 2.1e9) < 2e9).all())
    return next(fitting, 0)


def steps_of(what: str, texts: Sequence[str], date_order: str, step: str) -> tuple[Ints, Times]:
    """Return the step of each distinct text, and the steps."""
    try:
        seconds, unit = _seconds(what, texts, date_order)
    except _NoDate as error:
        if step != "AUTO":
            raise SphereError(
                f"{what} has {_oddest(texts, error)!r}, which is no date, as time_step needs"
            ) from None
        moments, firsts, ranks = np.unique(_ranks(what, texts, error), return_index=True, return_inverse=True)
        return ranks, Times(moments, [texts[each] for each in firsts])
    steps, times = dated(seconds, unit if step == "AUTO" else step, are_events=True)
    if step == "AUTO" and (_are_seasons(texts) or all(map(_PERIOD.fullmatch, texts))):
        times = replace(times, labels=[texts[each] for each in np.unique(steps, return_index=True)[1]])
        if period := _PERIOD.fullmatch(texts[0]):
            months = _MONTHS_IN.get(period["kind"].upper())
            times = replace(times, unit="M" if months else "D", length=months or 7)
    return steps, times


class _NoDate(Exception):
    pass


def _oddest(texts: Sequence[str], error: _NoDate) -> str:
    """Return the text that spoils the column. A year is no date only among texts that are no years."""
    return (
        next((each for each in texts if not _YEAR.fullmatch(each)), "")
        if _YEAR.fullmatch(str(error))
        else str(error)
    )


def _ranks(what: str, texts: Sequence[str], error: _NoDate) -> list[float]:
    """Return a number for each text that is no date. Names keep the file's order."""
    if all(map(looks_like_number, texts)):
        return [number_in(each, decimal_mark(texts)) for each in texts]
    if all(months := list(map(_month_named, texts))):
        return list(map(float, months))
    if len({re.sub(r"\d+", "0", each) for each in texts}) == 1:  # They differ only in their numbers.
        ranked = sorted(texts, key=lambda each: [int(digits) for digits in re.findall(r"\d+", each)])
        if not _DAY_AND_MONTH.match(texts[0]):
            return list(map({each: float(rank) for rank, each in enumerate(ranked)}.__getitem__, texts))
    if any(re.search(r"\d", each) for each in texts):
        warn(f"{what}: {_oddest(texts, error)!r} is no date, so the steps keep the file's order")
    return list(map(float, range(len(texts))))


def _month_named(text: str) -> int:
    word = text.rstrip(".").capitalize()
    return next((at for at, each in enumerate(MONTHS, 1) if len(word) > 2 and each.startswith(word)), 0)


def _are_seasons(texts: Sequence[str]) -> bool:
    """Return whether they are such as 2019/20. One such as 2011-12 alone is a month."""
    found = list(map(_SEASON.fullmatch, texts))
    return len(texts) > 1 and all(each and (int(each[1]) + 1) % 100 == int(each[2]) for each in found)


def _seconds(what: str, texts: Sequence[str], date_order: str) -> tuple[Floats, str]:
    """Return the seconds since 1970, and the `time_step` that their spelling implies."""
    years = list(filter(None, map((_SEASON if _are_seasons(texts) else _YEAR).fullmatch, texts)))
    if len(years) == len(texts):
        return np.array([_start(int(each[1])) for each in years]), "YEAR"
    months = list(
        filter(None, (_YEAR_AND_MONTH.fullmatch(at) or _MONTH_AND_YEAR.fullmatch(at) for at in texts))
    )
    if len(months) == len(texts):
        return np.array([_start(int(each["year"]), int(each["month"])) for each in months]), "MONTH"
    if all(re.fullmatch(r"\d{9,13}(\.\d*)?", each) for each in texts):
        numbers = np.array(list(map(float, texts)))
        if factor := seconds_in_unit(numbers):
            return numbers * factor, "AUTO"
    if all(re.fullmatch(r"[2-6]\d{4}(\.\d+)?", each) for each in texts):  # A spreadsheet counts days.
        return (np.array(list(map(float, texts))) - _DAYS_TO_1970) * DAY, "AUTO"
    orders = _possible_orders(what, texts, date_order)
    readings = [_seconds_of([_date(what, each, order) for each in texts]) for order in orders]
    return _chosen_reading(what, texts, readings), "AUTO"


def _start(year: int, month: int = 1) -> float:
    return datetime(year, month, 1, tzinfo=UTC).timestamp()


def _possible_orders(what: str, texts: Sequence[str], date_order: str) -> list[str]:
    found = list(filter(None, map(_DAY_AND_MONTH.match, texts)))
    day_first = next((each[0] for each in found if int(each[1]) > 12), None)
    month_first = next((each[0] for each in found if int(each[3]) > 12), None)
    if day_first and month_first:
        raise SphereError(
            f"{what} has the day first in {day_first!r}, but the month first in {month_first!r}"
        )
    if against := {"DAY_FIRST": month_first, "MONTH_FIRST": day_first}.get(date_order):
        raise SphereError(f"{what} has {against!r}, which is no date with date_order {date_order}")
    if date_order or month_first:
        return [date_order or "MONTH_FIRST"]
    # Only those who put the day first write dates with points.
    is_day_first = day_first or all(each[2] == "." for each in found)
    return ["DAY_FIRST"] if is_day_first else ["DAY_FIRST", "MONTH_FIRST"]


def _seconds_of(dates: list[datetime]) -> Floats:
    """Return the moments in UTC. Local midnights stand for their days, wherever those begin."""
    are_days = all(each.time() == time() for each in dates)
    return np.array(
        [each.replace(tzinfo=UTC if are_days else each.tzinfo or UTC).timestamp() for each in dates]
    )


def _date(what: str, text: str, order: str) -> datetime:
    with suppress(ValueError):
        return _period(text) or datetime.fromisoformat(text)
    if re.fullmatch(r"\d{4}-\d\d-\d\d", text):
        raise SphereError(f"{what} has the date {text!r}, which does not exist")
    # In GMT+0100, the library would take the offset for that of GMT from the local time.
    plain = re.sub(r"(?:GMT|UTC)(?=[-+]\d)| \([A-Za-z ]+\)$", "", text)
    if found := _DAY_AND_MONTH.match(plain):
        day, month = found.group(1, 3) if order == "DAY_FIRST" else found.group(3, 1)
        plain = f"{month}/{day}/{_whole_year(found[4])}{found[5]}"
    elif found := _NAMED_MONTH.fullmatch(plain):
        plain = f"{found['day'] or 1} {found['month']} {_whole_year(found['year'])}{found['rest']}"
    elif not re.search(r"\d{4}", text) or re.fullmatch(r"[-+]?\d*[.,]?\d*", text):
        raise _NoDate(text)  # It has no year, or is a bare number.

    def offset_of(zone: str | None, offset: int | None) -> int:
        if zone and offset is None:  # Letters such as CST stand for several zones.
            warn(f"{what}: the time zone {zone} is taken for UTC")
        return offset or 0

    try:
        return library(what, "dateutil.parser").parse(plain, default=_FILLER, tzinfos=offset_of)
    except NotInstalled:
        raise
    except (ValueError, OverflowError):
        raise _NoDate(text) from None


def _whole_year(digits: str) -> str:
    return digits if len(digits) > 2 else ("20" if digits < "50" else "19") + digits


def _period(text: str) -> datetime | None:
    """Return the start of a quarter, a half, a month or a week, such as 2020-Q3."""
    if not (found := _PERIOD.fullmatch(text)):
        return None
    year, kind, number = int(found["year"]), found["kind"].upper(), int(found["number"])
    if kind == "W":
        return datetime.fromisocalendar(year, number, 1).replace(tzinfo=UTC)
    return datetime(year, 1 + _MONTHS_IN[kind] * (number - 1), 1, tzinfo=UTC)


def _chosen_reading(what: str, texts: Sequence[str], readings: list[Floats]) -> Floats:
    """Return the only reading, or the only one whose steps are even. Refuse dates that leave it open."""
    if not (differs := readings[0] != readings[-1]).any():
        return readings[0]
    if len(even := [each for each in readings if _is_even(np.unique(each))]) == 1:
        return even[0]
    index = int(differs.argmax())
    dates = labels_of(np.array([each[index] for each in readings]), "D")
    raise Incomplete(
        f"{what} has {texts[index]!r}, which may be {' or '.join(dates)}: "
        "set date_order to DAY_FIRST or MONTH_FIRST"
    )


def _is_even(seconds: Floats) -> bool:
    gaps = np.diff(seconds)
    return len(gaps) > 1 and bool(np.ptp(gaps) <= (3 * DAY if gaps.min() >= 28 * DAY else 0))
