"""Regions get their values from their own properties, or from a table that is joined to them by a key."""

from collections import Counter
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..errors import SphereError, warn
from ..files.properties import Column, Properties, of_table
from ..files.regions import Regions
from ..files.tables import open_table_with
from ..mesh.arrays import Floats
from ..settings.sphere import Sphere
from .scales import Scale, scale_of
from .series import check_series, reduced, warn_of_marks

_MOST_NAMED = 6


class RegionValues(NamedTuple):
    series: Floats  # (steps, regions)
    scale: Scale


def values_of_regions(sphere: Sphere, regions: Regions, table: Path | None) -> RegionValues | None:
    if table:
        column, series = _joined(sphere, regions, table)
    elif sphere.region_field:
        column = regions.properties.column("region_field", sphere.region_field)
        series = column.values[None]
    else:
        return None
    if np.isnan(series).all():
        warn(f"no region has a value as {column.name!r}")
    return RegionValues(series, scale_of(sphere, series, column.name, classes=column.classes))


def _key(text: str) -> str:
    """Return a key in its plain form. A spreadsheet drops the zeros before a numeric code."""
    return (text.lstrip("0") or "0") if text.isdigit() else text.casefold()


def _joined(sphere: Sphere, regions: Regions, file: Path) -> tuple[Column, Floats]:
    own_name, _, other_name = (each.strip() for each in sphere.region_key.partition("="))
    other_name = other_name or own_name
    own_texts = regions.properties.texts("region_key, before its =,", own_name)
    rows = of_table(open_table_with(f"region_table {str(file)!r}", file, other_name))
    row_texts = rows.texts("region_key", other_name)
    column = _value_column(sphere, rows, len(row_texts))
    steps, step_count = np.zeros(len(row_texts), int), 1
    if sphere.data_frames:
        steps, step_count = rows.steps(sphere.data_time_field)
    # Several regions may share a key, as a country's parts do.
    numbers = {
        key: number for number, key in enumerate(dict.fromkeys(_key(each) for each in own_texts if each))
    }
    bins = np.array([numbers.get(_key(each), -1) for each in row_texts], int)
    if not (bins >= 0).any():
        raise SphereError(
            f"{rows.what} has no row whose {other_name!r} is a region's {own_name!r}: "
            f"the rows have {_first_few(row_texts)}, and the regions {_first_few(own_texts)}"
        )
    _check_repeats(
        sphere,
        rows.what,
        column,
        [each for each, found in zip(zip(row_texts, steps, strict=True), bins, strict=True) if found >= 0],
    )
    row_keys = set(map(_key, row_texts))
    _warn_of_unmatched(
        rows.what,
        [each for each, found in zip(row_texts, bins, strict=True) if found < 0],
        [each for each in own_texts if not each or _key(each) not in row_keys],
    )
    warn_of_marks(rows.what, column.values)
    check_series(rows.what, step_count, len(numbers))
    reduction = "MODE" if column.classes else sphere.data_reduce
    by_key = reduced(bins, steps, (step_count, len(numbers) + 1), column.values, reduction)
    return column, by_key[:, [numbers.get(_key(each), -1) for each in own_texts]]


def _value_column(sphere: Sphere, rows: Properties, count: int) -> Column:
    if sphere.data_reduce == "COUNT":
        return Column("Count", np.ones(count))
    if not sphere.region_field:
        raise SphereError(f"region_field is missing: it can be {', '.join(rows.names)}")
    return rows.column("region_field", sphere.region_field)


def _check_repeats(sphere: Sphere, what: str, column: Column, keys: list[tuple[str, int]]) -> None:
    """Refuse a key that one step has twice. MEAN is the default, and so does not count as a choice."""
    if sphere.data_reduce == "MODE" or (sphere.data_reduce != Sphere.data_reduce and not column.classes):
        return
    counts = Counter((_key(text), step) for text, step in keys)
    if repeated := [text for text, step in keys if counts[_key(text), step] > 1]:
        remedies = "MODE" if column.classes else "AVERAGE, SUM, MAX, MODE or COUNT"
        if not sphere.data_frames:
            remedies += ", or for steps in time turn on data_frames"
        raise SphereError(
            f"{what} has several rows for {_first_few(repeated)}: set data_reduce to {remedies}"
        )


def _first_few(texts: list[str]) -> str:
    distinct = list(dict.fromkeys(texts))
    return ", ".join(map(repr, distinct[:_MOST_NAMED])) + (" and more" if len(distinct) > _MOST_NAMED else "")


def _warn_of_unmatched(what: str, rows: list[str], regions: list[str]) -> None:
    notes = [
        f"{len(texts):,} {kind} ({_first_few(texts)})"
        for kind, texts in (("rows", rows), ("regions", regions))
        if texts
    ]
    if notes:
        warn(f"{what}: {' and '.join(notes)} found no partner")
