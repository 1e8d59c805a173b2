"""A grid may have further dimensions, such as time and depth. One slice of them is shown."""

import re
from collections.abc import Callable, Sequence
from math import prod
from typing import NamedTuple

from ...errors import SphereError, warn


class Layer(NamedTuple):
    """This record holds the settings that choose one layer of a file."""

    setting: str  # which names the file
    field: str = ""
    band: int = 1
    at: str = ""
    is_series: bool = False  # every step in time is wanted


class Dimension(NamedTuple):
    name: str
    size: int
    aliases: tuple[str, ...] = ()  # the usual names of its kind, in lower case
    describe: Callable[[int], str] = lambda index: ""  # gives an index's coordinate with its unit, if it can


def parsed_slice(text: str) -> list[tuple[str, int]]:
    """Return the names and numbers in a text such as "TIME=7, DEPTH=1"."""
    pair = r"\s*([^=,;]+?)\s*=\s*(\d{1,12})(?:\s*[,;]|\s+|$)"
    found = [(name, int(number)) for name, number in re.findall(pair, text)]
    if re.sub(pair, "", text).strip() or any(number < 1 for _, number in found):
        raise SphereError(f'data_at must be names with numbers from 1, as in "TIME=7, DEPTH=1", not {text!r}')
    return found


def check_no_slice(what: str, layer: Layer) -> None:
    if layer.at.strip():
        raise SphereError(f"{what} has no named dimensions, which only NetCDF has: leave data_at out")


def band_of(what: str, layer: Layer, count: int) -> int:
    """Return the index of the chosen band, among this many."""
    if layer.band > count:
        raise SphereError(f"{what} has no band {layer.band}: data_band can be from 1 to {count}")
    return layer.band - 1


def indices_of(what: str, layer: Layer, dimensions: Sequence[Dimension]) -> dict[str, int]:
    """Return an index for each dimension. `data_band` counts through those that `data_at` does not name."""
    if empty := [each.name for each in dimensions if not each.size]:
        raise SphereError(f"{what} has no data: its dimension {empty[0]} is empty")
    indices: dict[str, int] = {}
    for name, number in parsed_slice(layer.at):
        dimension = _named(what, name, dimensions)
        if dimension.name in indices:
            raise SphereError(f"data_at names {dimension.name} twice")
        if number > dimension.size:
            raise SphereError(
                f"{what} has no {name}={number}: data_at counts the steps of {dimension.name}, "
                f"from 1 to {dimension.size}"
            )
        indices[dimension.name] = number - 1
    rest = [each for each in dimensions if each.name not in indices]
    sizes = [each.size for each in rest]
    band = band_of(f"{what}, at {layer.at.strip()}," if indices else what, layer, prod(sizes))
    for dimension in reversed(rest):  # the last dimension counts fastest
        band, indices[dimension.name] = divmod(band, dimension.size)
    if prod(sizes) > 1:
        _warn_of_slice(what, layer, [each for each in dimensions if each.size > 1], indices)
    return indices


def time_of(what: str, layer: Layer, dimensions: Sequence[Dimension]) -> Dimension:
    """Return the dimension that a series steps through: time, or else the only one that is left to choose."""
    chosen = {_named(what, name, dimensions).name for name, _ in parsed_slice(layer.at)}
    rest = [each for each in dimensions if each.name not in chosen and each.size > 1]
    if len(found := [each for each in rest if "time" in (*each.aliases, each.name.casefold())] or rest) != 1:
        raise SphereError(
            f"{what} has no one dimension of time, for data_frames: name just the others in data_at"
        )
    return found[0]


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


def _warn_of_slice(what: str, layer: Layer, dimensions: list[Dimension], indices: dict[str, int]) -> None:
    def described(dimension: Dimension) -> str:
        index = indices[dimension.name]
        coordinate = dimension.describe(index)
        return f"{dimension.name}={index + 1}" + (f" ({coordinate})" if coordinate else "")

    shown = ", ".join(map(described, dimensions))
    if layer.setting != "data":
        warn(f"{what} has several slices, and only the first is used: {shown}")
    elif len(dimensions) > 1:
        warn(f"{what} is shown at {shown}: choose the slice with data_at")


def variable_of(what: str, layer: Layer, names: Sequence[str]) -> str:
    """Return the name that the layer's field stands for. A NetCDF group's path may be left out."""
    wanted = layer.field.strip()
    for matches in (
        [name for name in names if name == wanted or not wanted],
        [name for name in names if wanted.casefold() in (name.casefold(), name.split("/")[-1].casefold())],
    ):
        if len(matches) == 1:
            return matches[0]
    problem = f"has no variable {layer.field!r}" if wanted and not matches else "has several variables"
    raise SphereError(f"{what} {problem}: {layer.setting}_field can be {', '.join(names) or 'left out'}")
