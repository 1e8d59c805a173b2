"""A grid may have further dimensions, such as time and depth. One slice of them is shown."""

import re
from collections.abc import Callable, Sequence
from math import prod
from typing import NamedTuple

from ...errors import Incomplete, SphereError, warn
from ..times import Timing


class Slice(NamedTuple):
    """This record holds the settings that choose one slice of a file."""

    setting: str  # which names the file
    field: str = ""
    band: int = 1
    at: str = ""
    timing: Timing = Timing()

    @property
    def is_series(self) -> bool:
        return self.timing.is_series


class Dimension(NamedTuple):
    name: str
    size: int
    aliases: tuple[str, ...] = ()  # the usual names of its kind, in lower case
    describe: Callable[[int], str] = lambda index: ""  # gives an index's coordinate with its unit, if it can
    find: Callable[[str], int] | None = None  # gives the index of a date, or of a number with a unit


def parsed_slice(text: str) -> list[tuple[str, int | str]]:
    """Return the names in a text such as "TIME=7, DEPTH=50m", each with a step or a coordinate."""
    date, amount = r"\d{4}-\d[\d:T-]*(?: \d\d:[\d:]+)?", r"-?\d[\d.]* ?[^\W\d]+\b(?!\s*=)"
    pair = rf"\s*([^=,;]+?)\s*=\s*({date}|{amount}|\d{{1,12}})(?:\s*[,;]|\s+|$)"
    found = [(name, int(value) if value.isdigit() else value) for name, value in re.findall(pair, text)]
    if re.sub(pair, "", text).strip() or any(value == 0 for _, value in found):
        raise SphereError(
            "data_at must be names with steps from 1, dates or numbers with units, "
            f'as in "TIME=7, DEPTH=50m", not {text!r}'
        )
    return found


def check_no_slice(what: str, chosen: Slice) -> None:
    if chosen.at.strip():
        raise SphereError(f"{what} has no named dimensions, which only NetCDF has: leave data_at out")


def band_of(what: str, chosen: Slice, count: int) -> int:
    """Return the index of the chosen band, among this many."""
    if chosen.band > count:
        raise SphereError(f"{what} has no band {chosen.band}: data_band can be from 1 to {count}")
    return chosen.band - 1


def indices_of(what: str, chosen: Slice, dimensions: Sequence[Dimension]) -> dict[str, int]:
    """Return an index for each dimension. `data_band` counts through those that `data_at` does not name."""
    if empty := [each.name for each in dimensions if not each.size]:
        raise SphereError(f"{what} has no data: its dimension {empty[0]} is empty")
    indices: dict[str, int] = {}
    for name, number in parsed_slice(chosen.at):
        dimension = _named(what, name, dimensions)
        if dimension.name in indices:
            raise SphereError(f"data_at names {dimension.name} twice")
        indices[dimension.name] = _index_in(what, dimension, name, number)
    rest = [each for each in dimensions if each.name not in indices]
    sizes = [each.size for each in rest]
    band = band_of(f"{what}, at {chosen.at.strip()}," if indices else what, chosen, prod(sizes))
    for dimension in reversed(rest):  # the last dimension counts fastest
        band, indices[dimension.name] = divmod(band, dimension.size)
    # A bare number may have been meant as a coordinate, as in depth=50.
    counted = [_named(what, name, dimensions) for name, at in parsed_slice(chosen.at) if isinstance(at, int)]
    if prod(sizes) > 1 or any(each.find and "time" not in each.aliases for each in counted):
        _warn_of_slice(what, chosen, [each for each in dimensions if each.size > 1], indices)
    return indices


def _index_in(what: str, dimension: Dimension, name: str, wanted: int | str) -> int:
    if isinstance(wanted, str) and dimension.find:
        return dimension.find(wanted)
    if isinstance(wanted, str) or wanted > dimension.size:
        raise SphereError(
            f"{what} has no {name}={wanted}: data_at counts the steps of {dimension.name}, "
            f"from 1 to {dimension.size}" + ", or takes a date or a unit" * bool(dimension.find)
        )
    return wanted - 1


def time_of(what: str, chosen: Slice, dimensions: Sequence[Dimension]) -> Dimension | None:
    """Return the dimension that has the wanted steps: time, or else the only one that is left to choose."""
    named = {_named(what, name, dimensions).name for name, _ in parsed_slice(chosen.at)}
    rest = [each for each in dimensions if each.name not in named]
    several = [each for each in rest if each.size > 1]
    times = [each for each in several or rest if "time" in (*each.aliases, each.name.casefold())]
    if len(found := times or (several if chosen.is_series else [])) > 1:
        raise SphereError(
            f"{what} has no one dimension of time, for data_frames: name just the others in data_at"
        )
    return next(iter(found), None)


def _named(what: str, name: str, dimensions: Sequence[Dimension]) -> Dimension:
    for matches in (
        [each for each in dimensions if each.name == name],
        [each for each in dimensions if each.name.casefold() == name.casefold()],
        [each for each in dimensions if name.casefold() in each.aliases],
    ):
        if len(matches) == 1:
            return matches[0]
    names = ", ".join(f"{each.name} (1 to {each.size})" for each in dimensions)
    raise SphereError(
        f"{what} has no dimension {name!r}: data_at can {f'name {names}' if names else 'be left out'}"
    )


def _warn_of_slice(what: str, chosen: Slice, dimensions: list[Dimension], indices: dict[str, int]) -> None:
    def described(dimension: Dimension) -> str:
        index = indices[dimension.name]
        coordinate = dimension.describe(index)
        return f"{dimension.name}={index + 1}" + (f" ({coordinate})" if coordinate else "")

    shown = ", ".join(map(described, dimensions))
    if chosen.setting != "data":
        warn(f"{what} has several slices, and only the first is used: {shown}")
    elif dimensions:
        warn(f"{what} is shown at {shown}: data_at chooses the slice")


def variable_of(what: str, chosen: Slice, names: Sequence[str]) -> str:
    """Return the name that the chosen field stands for. A NetCDF group's path may be left out."""
    wanted = chosen.field.strip()
    for matches in (
        [name for name in names if name == wanted or not wanted],
        [name for name in names if wanted.casefold() in (name.casefold(), name.split("/")[-1].casefold())],
    ):
        if len(matches) == 1:
            return matches[0]
    problem = f"has no variable {chosen.field!r}" if wanted and not matches else "has several variables"
    error = SphereError if wanted else Incomplete
    raise error(f"{what} {problem}: {chosen.setting}_field can be {', '.join(names) or 'left out'}")
