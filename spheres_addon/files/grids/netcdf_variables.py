"""This module reads a NetCDF file's variables through netCDF4, which applies their masks and packing."""

import warnings
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from ...mesh.arrays import Floats

Variable = Any  # of netCDF4
_RANGE = "valid_range", "valid_min", "valid_max"


def variables_in(group: Any, prefix: str = "") -> Iterator[tuple[str, Variable]]:
    """Yield every variable with its path, from the groups too."""
    yield from ((prefix + name, each) for name, each in group.variables.items())
    for name, inner in group.groups.items():
        yield from variables_in(inner, f"{prefix}{name}/")


def is_numeric(variable: Variable) -> bool:
    return isinstance(variable.datatype, np.dtype) and variable.datatype.kind in "fiu"


def text_of(variable: Variable, attribute: str) -> str:
    return str(variable.__dict__.get(attribute, "")).strip()


def numbers_of(variable: Variable, attribute: str) -> list[float]:
    """Return an attribute's numbers, which some writers store as text. Without any, the list is empty."""
    with suppress(ValueError):
        return np.array(variable.__dict__.get(attribute, ()), float).ravel().tolist()
    return []


def named_by(variable: Variable, attribute: str, variables: Mapping[str, Variable]) -> list[Variable]:
    """Return the variables whose names an attribute lists."""
    names = [word.strip(":,").split("/")[-1] for word in text_of(variable, attribute).split()]
    found = [each for name in names for each in variables.values() if each.name == name]
    return sorted(found, key=lambda each: each.group().path != variable.group().path)


def values_of(variable: Variable, key: Any = ..., dtype: DTypeLike = float) -> Floats:
    """Return the unpacked values, with NaN where there is no data."""
    is_packed = variable.dtype.kind != "f" and bool({"scale_factor", "add_offset"} & variable.__dict__.keys())
    # A range of floats is meant for the unpacked values, but the library would hold the packed ones to it.
    has_unpacked_range = is_packed and any(
        np.asarray(variable.__dict__.get(each, 0)).dtype.kind == "f" for each in _RANGE
    )
    variable.set_auto_mask(not has_unpacked_range)
    with warnings.catch_warnings(action="ignore"), np.errstate(over="ignore", invalid="ignore"):
        values = np.ma.filled(variable[key].astype(dtype, copy=False), np.nan)
        if has_unpacked_range:
            _mask_outside_range(variable, values)
        _mask_marks(variable, values, is_packed=is_packed, is_masked=not has_unpacked_range)
    return values


def _mask_outside_range(variable: Variable, values: Floats) -> None:
    limits = numbers_of(variable, "valid_range") or [-np.inf, np.inf]
    low, high = numbers_of(variable, "valid_min") or limits, numbers_of(variable, "valid_max") or limits
    rounding = abs(_packing(variable)[0]) / 2
    values[(values < low[0] - rounding) | (values > high[-1] + rounding)] = np.nan


def _mask_marks(variable: Variable, values: Floats, *, is_packed: bool, is_masked: bool) -> None:
    """Mask the marks for no data that the library has left, as it does one of another type."""
    scale, offset = _packing(variable)
    for attribute in "missing_value", "_FillValue":
        if is_masked and np.asarray(variable.__dict__.get(attribute)).dtype == variable.dtype:
            continue
        for mark in numbers_of(variable, attribute):
            unpacked = mark * scale + offset
            rounding = abs(scale) / 2 if is_packed else abs(unpacked) * 1e-7
            values[np.abs(values - unpacked) <= rounding] = np.nan


def _packing(variable: Variable) -> tuple[float, float]:
    scales, offsets = numbers_of(variable, "scale_factor"), numbers_of(variable, "add_offset")
    return scales[0] if scales else 1.0, offsets[0] if offsets else 0.0
