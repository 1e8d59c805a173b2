"""This module opens one slice of one variable of a NetCDF file as a grid."""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from functools import cache, partial, reduce
from pathlib import Path
from typing import Any

import numpy as np

from ...errors import SphereError, warn
from ...mesh.arrays import Floats
from ..paths import check_readable
from ..times import numbered
from .grid import OpenGrid, Quantity
from .libraries import library
from .netcdf_mappings import body_radius_of
from .netcdf_places import Placer, geographic_kind, mapping_of
from .netcdf_times import decoded_times
from .netcdf_variables import Variable, is_numeric, named_by, numbers_of, text_of, values_of, variables_in
from .slices import Dimension, Slice, indices_of, time_of, variable_of
from .units import metres_in, pascals_in

_CLASSIC, _HDF5 = b"CDF", b"\x89HDF"


def is_netcdf(file: Path) -> bool:
    with file.open("rb") as start:
        return start.read(4).startswith((_CLASSIC, _HDF5))


def variable_names(what: str, file: Path) -> list[str]:
    with _variables_of(what, file) as variables:
        return _grid_names(what, variables)


def has_classes(what: str, file: Path, chosen: Slice) -> bool:
    """Return whether the file is NetCDF, and declares the chosen variable's values as classes."""
    check_readable(chosen.setting, file)
    if not is_netcdf(file):
        return False
    with _variables_of(what, file) as variables:
        return bool(
            numbers_of(variables[variable_of(what, chosen, _grid_names(what, variables))], "flag_values")
        )


@contextmanager
def open_netcdf(what: str, file: Path, chosen: Slice) -> Iterator[OpenGrid]:
    with _variables_of(what, file) as variables:
        yield _opened(what, variables, chosen)


@contextmanager
def _variables_of(what: str, file: Path) -> Iterator[Mapping[str, Variable]]:
    try:
        # The library would take a relative path that looks like a URL for one.
        with library(what, "netCDF4").Dataset(file.absolute()) as dataset:
            variables = dict(variables_in(dataset))
            stored_bytes = sum(
                each.size * each.dtype.itemsize for each in variables.values() if is_numeric(each)
            )
            if dataset.disk_format == "NETCDF3" and stored_bytes > file.stat().st_size:
                raise SphereError(f"{what} is cut short: download it again")  # the library would read zeros
            yield variables
    except UnicodeError:
        raise SphereError(
            f"{what} has a name that NetCDF cannot read: rename it with plain letters"
        ) from None
    except (OSError, RuntimeError) as error:
        reason = getattr(error, "strerror", None) or error
        raise SphereError(f"{what} is cut short or damaged: download it again ({reason})") from None


def _opened(what: str, variables: Mapping[str, Variable], chosen: Slice) -> OpenGrid:
    variable = variables[variable_of(what, chosen, _grid_names(what, variables))]
    if not variable.size:
        raise SphereError(f"{what} has no values in {variable.name}: one of its dimensions is empty")
    for name in "scale_factor", "add_offset":
        if isinstance(variable.__dict__.get(name), str):  # the library would fail, or leave the values packed
            raise SphereError(f"{what} has text as the {name} of {variable.name}: save it as a number")
    placer = Placer(what, variable, variables)
    cells, (row_name, column_name), column_order = placer.placement()
    further = [
        _dimension(what, name, size, placer.coordinate_of(name))
        for name, size in zip(variable.dimensions, variable.shape, strict=True)
        if name not in (row_name, column_name)
    ]
    # ERA5 keeps its newest steps in a second version, and each step is in just one of them.
    versions = [each for each in further if each.name == "expver" and "expver" not in chosen.at.lower()]
    further = [each for each in further if each not in versions]
    time = time_of(what, chosen, further) if chosen.timing.is_wanted else None
    indices = indices_of(what, chosen, [each for each in further if each != time])
    row_axis, column_axis = map(variable.dimensions.index, (row_name, column_name))

    def read_rows(rows: slice, at: Mapping[str, int] | None = None) -> Floats:
        wanted = {**indices, **(at or {}), row_name: rows, column_name: slice(None)}
        choices = [wanted | {each.name: index} for each in versions for index in range(each.size)] or [wanted]
        keys = (tuple(each[name] for name in variable.dimensions) for each in choices)
        values = reduce(np.fmax, (values_of(variable, key, np.float32) for key in keys))
        values = values if row_axis < column_axis else values.T
        return values if column_order is None else values[:, column_order]

    chunks = variable.chunking()
    stored_rows = chunks[row_axis] if isinstance(chunks, list) else 1
    opened = OpenGrid(cells, _quantity(variable, variables), read_rows, stored_rows)
    if time is None:
        return opened
    coordinate = placer.coordinate_of(time.name)
    undated = np.arange(time.size), numbered(time.size)
    steps, times = undated if coordinate is None else decoded_times(what, coordinate, chosen.timing.step)
    readers = [partial(read_rows, at={time.name: index}) for index in range(time.size)]
    order = np.split(np.argsort(steps, kind="stable"), np.cumsum(np.bincount(steps))[:-1])
    return replace(opened, steps=[_mean_of([readers[at] for at in each]) for each in order], times=times)


def _mean_of(readers: list[Callable[[slice], Floats]]) -> Callable[[slice], Floats]:
    def read_rows(rows: slice) -> Floats:
        totals: Any = np.float32(0)
        counts: Any = np.float32(0)
        for values in (each(rows) for each in readers):
            totals, counts = totals + np.nan_to_num(values), counts + ~np.isnan(values)
        return totals / np.where(counts, counts, np.nan)

    return readers[0] if len(readers) == 1 else read_rows


def _quantity(variable: Variable, variables: Mapping[str, Variable]) -> Quantity:
    codes, meanings = numbers_of(variable, "flag_values"), text_of(variable, "flag_meanings").split()
    names = [each.replace("_", " ") for each in meanings] if len(meanings) == len(codes) else []
    return Quantity(
        variable.name,
        text_of(variable, "units"),
        _is_depth(variable),
        body_radius_of(mapping_of(variable, variables)),
        tuple(sorted(zip(codes, names or (f"{each:g}" for each in codes), strict=True))),
    )


def _grid_names(what: str, variables: Mapping[str, Variable]) -> list[str]:
    """Return the names of the variables that hold values, and not the places or the bounds of others."""
    helpers = {
        id(helper)
        for each in variables.values()
        for attribute in ("bounds", "climatology")
        for helper in named_by(each, attribute, variables)
    }
    names = [
        name
        for name, each in variables.items()
        if each.ndim > 1 and is_numeric(each) and id(each) not in helpers
        if not (geographic_kind(each) or name.endswith(("_bnds", "_bounds")))
    ]
    if not names:
        raise SphereError(
            f"{what} has no variable with rows and columns: "
            "remap it to a grid, or save it as a CSV with lat and lon"
        )
    return names


def _is_depth(variable: Variable) -> bool:
    if positive := text_of(variable, "positive"):
        return positive.lower() == "down"
    return text_of(variable, "standard_name").startswith(("sea_floor_depth", "depth"))


def _dimension(what: str, name: str, size: int, coordinate: Variable | None) -> Dimension:
    if coordinate is None:
        return Dimension(name, size)
    axis, units = text_of(coordinate, "axis"), text_of(coordinate, "units")
    if axis == "T" or " since " in units:
        decoded = cache(lambda: decoded_times(what, coordinate, "AUTO"))

        def label_at(index: int) -> str:
            steps, times = decoded()
            return times.labels[steps[index]]

        def index_at(date: str) -> int:
            steps, times = decoded()
            return int(np.argmax(steps == times.index_of(what, date)))

        return Dimension(name, size, ("time",), label_at, index_at)
    is_vertical = axis == "Z" or text_of(coordinate, "positive") or metres_in(units) or pascals_in(units)
    return Dimension(
        name,
        size,
        ("depth", "level", "height") if is_vertical else (),
        lambda index: f"{values_of(coordinate)[index]:g} {units}".strip(),
        partial(_nearest, what, coordinate),
    )


def _nearest(what: str, coordinate: Variable, amount: str) -> int:
    """Return the index of the coordinate that is nearest a number with a unit, such as 50m."""
    number, unit = re.findall(r"(-?[\d.]*\d)\.? ?(.*)", amount)[0]
    values, own = values_of(coordinate), text_of(coordinate, "units")
    sizes = [(size(unit), size(own)) for size in (metres_in, pascals_in)]
    factors = [1.0] if unit.lower() == own.lower() else [a / b for a, b in sizes if a and b]
    span = f"{coordinate.name} goes from {values.min():g} to {values.max():g} {own}".strip()
    if not factors or number.count(".") > 1:
        raise SphereError(f"{what} has no {amount}: its {span}")
    wanted = float(number) * factors[0]
    index = int(np.abs(values - wanted).argmin())
    if abs(values[index] - wanted) > np.abs(np.diff(values)).max(initial=1e-3):
        raise SphereError(f"{what} has nothing near {amount}: its {span}")
    if not np.isclose(values[index], wanted):
        warn(f"{what} is shown at {coordinate.name} {values[index]:g} {own}, the nearest to {amount}")
    return index
