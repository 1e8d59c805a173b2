"""Regions get their values from their own properties, or from a table that is joined to them by a key."""

from collections import Counter
from collections.abc import Callable, Mapping
from functools import partial
from itertools import compress, product
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..errors import Incomplete, SphereError, warn
from ..files.cache import cached_by_file
from ..files.decoding import Reading
from ..files.tabular.coded import Coded
from ..files.tabular.column_names import columns_named, key_of
from ..files.tabular.dates import is_date, time_column
from ..files.tabular.properties import STACKED_VALUE, Column, Properties, RowTimes, of_table
from ..files.tabular.tables import open_any_table, open_table_with
from ..files.times import Times, Timing
from ..files.vector.regions import Regions
from ..mesh.arrays import Floats, Ints
from .countries import countries_of_regions, country_column
from .partners import Partners, partners_of, plain_key
from .scales import Scale, ScaleOptions, scale_of
from .series import check_series, reduced

_MOST_NAMED, _MOST_KEYS = 6, 20
_NAMES = "name", "name_en", "admin", "country"
_INDICATORS = "indicator_name", "series_name", "indicator"


class RegionValues(NamedTuple):
    series: Floats  # (steps, regions)
    scale: Scale
    times: Times | None = None
    unmatched: Mapping[str, list[str]] = {}  # the rows and the regions that found no partner
    # This gives each region's text in one of the table's columns, if there is such a column.
    texts_in: Callable[[str], list[str] | None] = lambda field: None


class Join(NamedTuple):
    """This record says how a table's rows become the values of regions."""

    table: Path
    key: str  # a property and a column, as in ISO_A3=code. Countries need neither.
    reduction: str
    reduction_setting: str  # as a message names it
    timing: Timing
    reading: Reading


def values_of_regions(
    regions: Regions, field: str, join: Join | None, scale: ScaleOptions
) -> RegionValues | None:
    if join:
        return _joined(regions, field, join, scale)
    if not field:
        return None
    column = regions.properties.column("region_field", field)
    return RegionValues(column.values[None], _scale_for(scale, column))


def _scale_for(options: ScaleOptions, column: Column) -> Scale:
    if np.isnan(column.values).all():
        warn(f"no region has a value as {column.name!r}")
    return scale_of(options, column)


@cached_by_file(1)
def read_table(setting: str, file: Path, reading: Reading, key_column: str = "") -> Properties:
    what = f"{setting} {str(file)!r}"
    return of_table(
        open_table_with(what, file, reading, key_column)
        if key_column
        else open_any_table(what, file, reading)
    )


def names_of(regions: Regions) -> list[str]:
    """Return each region's name, or else its number in the file."""
    properties = regions.properties
    found = [index for name in (*_NAMES, "id") for index in columns_named(name, properties.names)]
    return properties.coded_of(found[0]).by_row() if found else list(map(str, regions.numbers))


def possible_keys(regions: Regions, table: Path, reading: Reading) -> list[str]:
    """Return the pairs of a property and a column that have values in common, the best first."""
    own, others = (
        {
            name: set(map(plain_key, each.coded_of(index).texts)) - {""}
            for index, name in enumerate(each.names)
        }
        for each in (regions.properties, read_table("region_table", table, reading))
    )
    counts = Counter(
        {f"{name}={other}": len(own[name] & others[other]) for name, other in product(own, others)}
    )
    return [key for key, count in counts.most_common(_MOST_KEYS) if count]


def _keys_of(regions: Regions, key: str) -> tuple[list[str] | None, Ints | None]:
    """Return the regions' own keys and their countries. Countries need no key of their own."""
    name, is_pair, _ = (each.strip() for each in key.partition("="))
    countries = countries_of_regions(regions.properties)
    if countries is None and not name:
        raise Incomplete("region_table needs a region_key: a property and a column, as in ISO_A3=code")
    is_by_key = countries is None or (name and (is_pair or regions.properties.has(name)))
    return regions.properties.texts("region_key, before its =,", name) if is_by_key else None, countries


def _joined(regions: Regions, field: str, join: Join, scale: ScaleOptions) -> RegionValues:
    own_name, _, other_name = (each.strip() for each in join.key.partition("="))
    rows = read_table("region_table", join.table, join.reading, other_name or own_name)
    if not (rows.names and len(rows.coded_of(0).codes)):
        raise SphereError(f"{rows.what} has no header with rows under it")
    own_texts, countries = _keys_of(regions, join.key)
    key_column = other_name or own_name or country_column(rows, field)
    column, keys, row_times = _rows_of(rows, key_column, field, join)
    of_regions, of_texts = partners_of(own_texts, countries, keys.texts)
    names = names_of(regions)
    if own_texts:
        names = [text if plain_key(text) else name for text, name in zip(own_texts, names, strict=True)]
    if not (of_texts >= 0).any():
        raise SphereError(
            f"{rows.what} has no row whose {key_column!r} is a region's {own_name or 'country'!r}: "
            f"the rows have {_first_few(keys.texts)}, and the regions {_first_few(names)}"
        )
    steps, times = row_times or (np.zeros(len(keys.codes), np.int32), None)
    bins, shape = of_texts[keys.codes], (len(times) if times else 1, len(keys.texts) + 1)
    check_series(rows.what, shape[0], shape[1])
    _check_repeats(join, rows, column, keys.texts, bins, steps)
    by_text = reduced(bins, steps, shape, column.values, "MODE" if column.classes else join.reduction)
    unmatched = {
        "rows": list(filter(None, compress(keys.texts, of_texts < 0))),
        "regions": list(compress(names, of_regions < 0)),
    }
    _warn_of_unmatched(rows.what, unmatched)
    column = column._replace(values=by_text[:, of_regions])
    texts_in = partial(_texts_by_region, rows, key_column, Partners(of_regions, of_texts))
    return RegionValues(column.values, _scale_for(scale, column), times, unmatched, texts_in)


def _texts_by_region(rows: Properties, key_column: str, partners: Partners, field: str) -> list[str] | None:
    if not rows.has(field):
        return None
    bins = partners.of_keys[rows.coded("region_key", key_column).codes].tolist()
    by_bin = dict(zip(bins, rows.texts("label_field", field), strict=True)) | {-1: ""}
    return [by_bin[each] for each in partners.of_regions.tolist()]


def _rows_of(
    rows: Properties, key_column: str, field: str, join: Join
) -> tuple[Column, Coded, RowTimes | None]:
    """Return each row's value, key and step. A column for each date gives a row for each."""
    timing, title = join.timing, _indicator_of(rows)
    takes_dates = not field or (timing.is_wanted and is_date(field))
    if takes_dates and join.reduction != "COUNT" and (stacked := rows.stacked()):
        rows, column = stacked[0], stacked[0].column("region_field", STACKED_VALUE)
        row_times = rows.row_times(timing)
        assert row_times
        row_times = row_times if timing.is_wanted else _latest(rows.what, column, row_times)
        return column._replace(name=title or column.name), rows.coded("region_key", key_column), row_times
    keys = rows.coded("region_key", key_column)
    if join.reduction == "COUNT":
        return Column("Count", np.ones(len(keys.codes))), keys, rows.row_times(timing)
    column = rows.column("region_field", field or _only_value_column(rows, key_column, timing))
    if title and is_date(column.name):
        column = column._replace(name=f"{title}, {column.name}")
    return column, keys, rows.row_times(timing)


def _indicator_of(rows: Properties) -> str:
    """Return what a table of statistics says that it measures."""
    found = (
        rows.coded_of(index).texts for index, name in enumerate(rows.names) if key_of(name) in _INDICATORS
    )
    names = list(filter(None, next(found, [])))
    return names[0] if len(names) == 1 else ""


def _latest(what: str, column: Column, rows: RowTimes) -> RowTimes:
    """Return the last step that is nearly full, since the newest years of statistics are mostly blank."""
    counts = np.bincount(rows.steps, ~np.isnan(column.values))
    index = int(np.flatnonzero(counts >= 0.8 * counts.max())[-1])
    warn(f"{what} is shown for {rows.times.labels[index]}, its last full step: time chooses another")
    return RowTimes(np.where(rows.steps == index, 0, -1), rows.times.only(index))


def _only_value_column(rows: Properties, key_column: str, timing: Timing) -> str:
    taken = {rows.index_of("region_key", key_column)}
    taken |= set(columns_named(timing.field or time_column(rows.names), rows.names))
    others = [index for index, name in enumerate(rows.names) if name and index not in taken]
    if len(found := list(filter(rows.holds_numbers, others)) or others) != 1:
        raise Incomplete(f"region_field is missing: it can be {rows.choices()}")
    return rows.names[found[0]]


def _check_repeats(
    join: Join, rows: Properties, column: Column, texts: list[str], bins: Ints, steps: Ints
) -> None:
    """Refuse a key that one step has twice. MEAN is the default, and so does not count as a choice."""
    is_gathered = join.timing.is_wanted and join.timing.step != "AUTO"
    if join.reduction == "MODE" or is_gathered or (join.reduction != "MEAN" and not column.classes):
        return
    counts = np.bincount((steps * len(texts) + bins)[(bins >= 0) & (steps >= 0)])
    if repeated := [texts[each] for each in np.unique(np.flatnonzero(counts > 1) % len(texts))]:
        reductions = "MODE" if column.classes else "AVERAGE, SUM, MAX, MODE or COUNT"
        remedy = f"keep one kind of row, or set {join.reduction_setting} to {reductions}"
        if not join.timing.is_wanted and (join.timing.field or time_column(rows.names)):
            remedy = f"give a time or turn on data_frames, or else {remedy}"
        raise Incomplete(f"{rows.what} has several rows for {_first_few(repeated)}: {remedy}")


def _first_few(texts: list[str]) -> str:
    distinct = list(dict.fromkeys(texts))
    return ", ".join(map(repr, distinct[:_MOST_NAMED])) + (" and more" if len(distinct) > _MOST_NAMED else "")


def _warn_of_unmatched(what: str, unmatched: Mapping[str, list[str]]) -> None:
    if notes := [
        f"{len(texts):,} {kind} ({_first_few(texts)})" for kind, texts in unmatched.items() if texts
    ]:
        warn(f"{what}: {' and '.join(notes)} found no partner")
